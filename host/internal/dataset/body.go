package dataset

import (
	"errors"
	"io"

	"github.com/lightloop/lightloop/host/internal/dataset/source"
)

// The sample ends at whichever of these it reaches first.
const (
	sampleRows  = 1000
	sampleCells = 100_000
	sampleBytes = 4 << 20
)

// body yields the rows below the header, without blank lines and comments.
type body struct {
	src        *source.Source
	live       bool
	keepBlanks bool
	single     bool // there is one column, so a lone empty cell is a row
	labelled   int  // if the first column is text, which may start with #: the cells in a row
	start      int64
	sample     []*source.Row // the file's first rows
	whole      bool          // there are no others
	queue      []*source.Row // rows to give before the source's next
	cleared    int64         // rows before this line are known not to be a footer
	beyond     bool          // the source has been read past the sample
	blanks     incidents     // blank lines with data after them
	pending    incidents     // blank lines since the last row
	comments   incidents
}

// incidents counts something that happens on some lines.
type incidents struct{ count, first int64 }

func (i *incidents) add(line, count int64) {
	if i.count == 0 {
		i.first = line
	}
	i.count += count
}

// takeSample keeps the first rows, and returns those that are not blank.
func (b *body) takeSample() (filled []*source.Row, err error) {
	for cells, size := 0, 0; len(filled) < sampleRows && cells < sampleCells && size < sampleBytes; {
		row, err := b.src.Next(true)
		if b.whole = errors.Is(err, io.EOF); b.whole {
			break
		} else if err != nil {
			return nil, err
		}
		row = row.Clone()
		b.sample, cells, size = append(b.sample, row), cells+1+len(row.Cells), size+len(row.Raw)
		if row.Filled() > 0 {
			filled = append(filled, row)
		}
	}
	return filled, nil
}

// rewind goes back to the first row of data.
func (b *body) rewind() error {
	b.queue, b.blanks, b.pending, b.comments = b.sample, incidents{}, incidents{}, incidents{}
	if !b.beyond {
		return nil
	}
	b.beyond = false
	err := b.src.Rewind()
	for i := 0; i < len(b.sample) && err == nil; i++ {
		_, err = b.src.Next(true)
	}
	return err
}

// scan visits the rows of the sample, and then later rows for as long as more says so.
func (b *body) scan(visit func(*source.Row), more func() bool) error {
	if err := b.rewind(); err != nil {
		return err
	}
	for _, row := range b.sample {
		if b.admits(row) {
			visit(row)
		}
	}
	for b.queue = nil; !b.live && more(); {
		row, err := b.next(true)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		visit(row)
	}
	return b.rewind()
}

func (b *body) next(wait bool) (row *source.Row, err error) {
	for {
		if len(b.queue) > 0 {
			row, b.queue = b.queue[0], b.queue[1:]
		} else {
			b.beyond = true
			if row, err = b.src.Next(wait); err != nil {
				return nil, err
			}
		}
		// Nearly every row starts with a digit, and follows one that did.
		if first := row.Cell(0); len(first) > 0 && isDigit(first[0]) && b.pending.count == 0 && row.Line >= b.start || b.admits(row) {
			return row, nil
		}
	}
}

// admits reports whether row may be data, and counts it if not.
func (b *body) admits(row *source.Row) bool {
	switch {
	case row.Line < b.start:
		return false
	case row.Filled() == 0 && !b.keepBlanks && (!b.single || len(row.Cells) != 1):
		b.pending.add(row.Line, 1)
		return false
	case source.IsComment(row) && len(row.Cells) != b.labelled:
		b.comments.add(row.Line, 1)
		return false
	}
	if b.pending.count > 0 {
		b.blanks.add(b.pending.first, b.pending.count)
		b.pending = incidents{}
	}
	return true
}

// trailing reports whether no wanted row follows, and at most limit others. If
// so it drops them and gives their number. If not, next will give them as before.
func (b *body) trailing(limit int, wanted func(*source.Row) bool) (count int, ok bool, err error) {
	var rows []*source.Row
	for len(rows) <= limit {
		row, err := b.next(true)
		if errors.Is(err, io.EOF) {
			return len(rows), true, nil
		} else if err != nil {
			return 0, false, err
		}
		if rows = append(rows, row.Clone()); wanted(row) {
			break
		}
	}
	b.queue, b.cleared = append(rows, b.queue...), rows[len(rows)-1].Line
	return 0, false, nil
}
