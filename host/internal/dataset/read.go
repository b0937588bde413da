package dataset

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/lightloop/lightloop/host/internal/dataset/cell"
	"github.com/lightloop/lightloop/host/internal/dataset/source"
)

// Batch is a run of rows. Read reuses its slices.
type Batch struct {
	Rows   int
	Values []float64 // row-major, the selected columns; NaN is missing
	Times  []Stamp   // one a row if the table HasTime, else empty
}

func (b *Batch) reset() { b.Rows, b.Values, b.Times = 0, b.Values[:0], b.Times[:0] }

// Read fills b with between 1 and maxRows rows, or returns io.EOF with none.
// The rows before a bad one are delivered before its error is.
func (t *Table) Read(b *Batch, maxRows int) error {
	b.reset()
	if t.err == nil && t.time.newestFirst {
		t.err = t.readReversed(b, maxRows)
	} else if t.err == nil {
		t.err = t.readForwards(b, maxRows)
	}
	switch {
	case b.Rows > 0:
		t.count(b)
		return nil
	case errors.Is(t.err, io.EOF):
		return io.EOF
	}
	return t.named(t.err)
}

func (t *Table) count(b *Batch) {
	t.rows += int64(b.Rows)
	for _, s := range b.Times {
		t.time.pass(s, t.opts.Live)
	}
	for k, i := range t.selected {
		if i != absent && slices.Index(t.selected, i) == k {
			t.Columns[i].tally.add(b.Values[k:], len(t.selected))
		}
	}
}

func (t *Table) readForwards(b *Batch, maxRows int) error {
	if !t.surveyed {
		if err := t.awaitFirstRow(); err != nil {
			return err
		}
	}
	for b.Rows < maxRows {
		row, err := t.body.next(b.Rows == 0)
		if err == nil {
			err = t.take(row, b)
		} else if errors.Is(err, source.ErrNotYet) {
			return nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// take adds a row to b, unless it turns out to be no part of the data.
func (t *Table) take(row *source.Row, b *Batch) error {
	var when Stamp
	values, err := t.parse(row, b.Values)
	if err == nil && t.time.parts != nil {
		when, err = t.stamp(row)
	}
	line, cells := row.Line, len(row.Cells) // looking ahead will overwrite the row
	startsWithWord := len(row.Cell(0)) > 0 && row.Cells[0][0] >= 'A'
	if err != nil || cells < t.need || row.Unended || startsWithWord || !when.Known() && t.time.parts != nil {
		if dismissed, err := t.dismiss(row, err != nil); dismissed || err != nil {
			return err
		}
	}
	if err == nil && cells < t.need && cells > 0 {
		if t.short.add(line, 1); t.src.Separator == source.Spaces {
			err = fmt.Errorf("line %d has %d of %d values, and spaces do not show which are missing; write NaN for them", line, cells, t.need)
		}
	}
	if err != nil {
		if t.opts.OnBadRow == nil {
			return err
		}
		values = t.forgive(line, err, b.Values)
	}
	b.Rows, b.Values, t.previous = b.Rows+1, values, cells
	if t.time.present {
		b.Times = append(b.Times, when)
	}
	return nil
}

// forgive appends missing values in place of a bad row.
func (t *Table) forgive(line int64, err error, values []float64) []float64 {
	const told = 10
	if t.bad.add(line, 1); t.bad.count <= told {
		t.opts.OnBadRow(t.named(err))
	}
	for range t.selected {
		values = append(values, math.NaN())
	}
	return values
}

// parse appends the selected cells of a row to values.
func (t *Table) parse(row *source.Row, values []float64) ([]float64, error) {
	if len(row.Cells) > t.head.width && t.spills(row) {
		return nil, fmt.Errorf("line %d has %d cells where %d were expected: %.80q; put quotes around a value that holds the separator, or give --separator or --header",
			row.Line, len(row.Cells), t.head.width, row)
	}
	for _, i := range t.selected {
		if i == absent {
			values = append(values, math.NaN())
			continue
		}
		v, err := t.value(&t.Columns[i], row.Cell(i), row.Line)
		if err != nil {
			return nil, err
		}
		values = append(values, v)
	}
	return values, nil
}

// spills reports whether a row's extra cells are its own values, pushed along
// by a separator inside one of them, rather than a note beside it.
func (t *Table) spills(row *source.Row) bool {
	last := len(t.Columns) - 1
	return t.src.Separator != 0 && len(row.Cell(last+1)) > 0 &&
		(t.class(row.Cell(last+1)).IsValue() || t.Columns[last].Kind == Text && t.class(row.Cell(last)).IsValue())
}

// footerRows is the most rows that may follow the data.
const footerRows = 100

// dismiss reports whether an unusual row is a repeat of the header, a last row
// that was cut off, or the start of a footer. It notes what it leaves out.
func (t *Table) dismiss(row *source.Row, failed bool) (bool, error) {
	isData := t.isData(row)
	if (failed || !isData) && t.repeatsHeader(row) {
		t.repeated.add(row.Line, 1)
		return true, nil
	}
	if row.Unended && isData && t.isCut(row, failed) || row.Unended && t.opts.Live && len(row.Cells) < t.need {
		t.noteEnd(row, 1)
		return true, nil
	}
	if isData || t.opts.Live || t.previous == 0 || row.Line < t.body.cleared {
		return false, nil
	}
	row = row.Clone()
	rest, isEnd, err := t.body.trailing(footerRows, t.isData)
	if isEnd {
		t.noteEnd(row, 1+rest)
	}
	return isEnd, err
}

func (t *Table) noteEnd(row *source.Row, count int) {
	switch {
	case count > 1:
		t.note("left out the last %d rows, from line %d, which are not data: %.60q", count, row.Line, row)
	case t.class(row.Cell(0)).IsValue() || row.Unended && isDigit(row.String()[0]):
		t.note("left out the last row, line %d, which is cut off: %.60q", row.Line, row)
	default:
		t.note("left out the last row, line %d, which is not data: %.60q", row.Line, row)
	}
}

func (t *Table) repeatsHeader(row *source.Row) bool {
	text := row.String()
	return slices.ContainsFunc(t.head.above, func(above *source.Row) bool { return above.String() == text })
}

var totals = cell.Words("total totals sum summe gesamt mean average avg median min max minimum maximum std count grandtotal")

// isTotal reports whether a row is labelled as one that sums up the others.
func isTotal(row *source.Row) bool {
	label := row.Cell(0)
	return len(label) > 2 && len(label) < 16 && label[0] >= 'A' && totals[fold(string(label))]
}

// isData reports whether a row has the frame of one, whatever its values: its
// time, or else something other than words where a number should lead it.
func (t *Table) isData(row *source.Row) bool {
	if row.Filled() == 0 {
		return true
	}
	first := row.Cell(0)
	if len(row.Cells) < t.need && t.short.count == 0 && t.src.Separator != 0 || isTotal(row) {
		return false
	}
	if t.time.parts != nil {
		when, _ := t.stamp(row) // a bad time is unknown too
		return when.Known()
	}
	lead := slices.IndexFunc(t.Columns, func(c Column) bool { return c.numeric })
	if lead < 0 || t.class(row.Cell(lead)) == cell.Text {
		return false
	}
	return len(row.Cell(lead)) > 0 || t.class(first) != cell.Text || row.Filled() > 1
}

// isCut reports whether the file, which has no last line end, stops within its
// last value: the value is broken, or it is shorter than all those above it.
func (t *Table) isCut(row *source.Row, failed bool) bool {
	if len(row.Cells) != t.need || t.need == 0 {
		return len(row.Cells) < t.need
	}
	last, p := row.Cells[t.need-1], &t.Columns[t.need-1].profile
	if failed {
		return strings.Trim(string(last), `"+-.,0123456789eE`) == "" && t.class(last) == cell.Text
	}
	return t.previous > t.need && t.head.width > t.need && t.Columns[len(t.Columns)-1].Kind != Text ||
		p.numbers > enoughCells && t.class(last).IsValue() && decimals(last) < p.decimals
}
