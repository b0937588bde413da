package dataset

import (
	"errors"
	"fmt"
	"io"
	"math"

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
	return t.inFile(t.err)
}

func (t *Table) count(b *Batch) {
	t.rows += int64(b.Rows)
	for _, s := range b.Times {
		t.time.pass(s, t.opts.Live)
	}
	for k, i := range t.selected {
		if i != absent {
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
	if err == nil && !when.Known() && len(t.selected) > 0 && t.sum.add(values[len(b.Values)]) {
		if dismissed, err := t.dismissSum(line); dismissed || err != nil {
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
	t.untimed = t.untimed || !when.Known()
	if t.time.present {
		b.Times = append(b.Times, when)
	}
	return nil
}

// forgive appends missing values in place of a bad row.
func (t *Table) forgive(line int64, err error, values []float64) []float64 {
	const told = 10
	if t.bad.add(line, 1); t.bad.count <= told {
		t.opts.OnBadRow(t.inFile(err))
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
