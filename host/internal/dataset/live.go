package dataset

import (
	"errors"
	"io"
	"slices"

	"github.com/lightloop/lightloop/host/internal/dataset/cell"
	"github.com/lightloop/lightloop/host/internal/dataset/clock"
	"github.com/lightloop/lightloop/host/internal/dataset/source"
)

// openLive reads the header and no further, since the writer may be waiting for
// an answer. Until the first row arrives, the names alone give the kinds.
func (t *Table) openLive() error {
	t.body.start = max(t.opts.header, 0)
	row, err := t.body.next(true)
	if errors.Is(err, io.EOF) {
		return errors.New("it is empty; send a header, then rows")
	} else if err != nil {
		return err
	}
	row = row.Clone()
	isValue := func(text []byte) bool { return t.class(text).IsValue() }
	isData := slices.ContainsFunc(row.Cells, isValue) && (t.class(row.Cells[0]) != cell.Text || len(row.Cells) > 1 && !t.hasNumberedHeader(row))
	if t.opts.header < 0 || t.opts.header == 0 && isData {
		t.findShape([]*source.Row{row})
		t.head.width = len(row.Cells)
		t.nameColumns()
		return t.surveyLive(row)
	}
	t.head.header, t.head.above = row, []*source.Row{row}
	t.nameColumns()
	t.time.clock = clock.New("")
	for i := range t.Columns {
		c := &t.Columns[i]
		c.numeric = true
		if len(t.Columns) > 1 && (c.hasTimeName() || i == 0 && c.bareName() == "t" || t.opts.time != "" && fold(t.opts.time) == fold(c.Name)) {
			c.Kind, t.time.present = Time, t.opts.time != none
		} else if name := c.bareName(); i == 0 && len(t.Columns) > 1 && (!c.named || len(name) > 1 && indexNames[name]) {
			c.Kind = Index
		}
	}
	return nil
}

// hasNumberedHeader tells time,1,2 from a row of data that starts with a label.
func (t *Table) hasNumberedHeader(row *source.Row) bool {
	first := Column{Name: string(row.Cells[0])}
	return first.hasTimeName()
}

// Survey waits until the columns' kinds rest on a row of data, and not on names alone. If no row
// comes, Read will say so.
func (t *Table) Survey() error {
	if t.surveyed {
		return nil
	}
	if err := t.awaitFirstRow(); err != nil && !errors.Is(err, io.EOF) {
		return t.inFile(err)
	}
	return nil
}

// awaitFirstRow passes over a row of units, and surveys the first row of data.
func (t *Table) awaitFirstRow() error {
	for {
		row, err := t.body.next(true)
		if err != nil {
			return err
		}
		if !t.isUnits(row) {
			return t.surveyLive(row.Clone())
		}
		t.head.above = append(t.head.above, row.Clone())
	}
}

// surveyLive takes one row as the whole sample.
func (t *Table) surveyLive(row *source.Row) error {
	t.body.sample, t.body.beyond = []*source.Row{row}, false
	for i := range t.Columns {
		t.Columns[i].numeric = false
	}
	if err := t.survey(); err != nil {
		return err
	}
	for i := range t.Columns {
		if c := &t.Columns[i]; c.Kind == Empty { // so far
			c.Kind, c.numeric = Number, true
		}
	}
	for _, i := range t.where(t.isSelected) {
		if c := &t.Columns[i]; c.doubt != nil && c.classes == nil {
			return c.doubt
		}
	}
	return nil
}
