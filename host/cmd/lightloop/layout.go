package main

import (
	"slices"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/internal/dataset"
)

// layout turns a table's batches into the rows of a model's chunks. The two are the same, except
// that a column of labels becomes a column for each class.
type layout struct {
	inputs, width int      // columns of a chunk
	classes       []string // if the targets stand for some
	spread        []float64
}

// selectColumns has a table read a model's inputs, its targets and any further columns. Those after
// the first required ones may be absent.
func selectColumns(table *dataset.Table, shape api.Shape, required int, further ...string) (*layout, error) {
	names := shape.Columns()
	l := &layout{inputs: len(shape.Inputs), width: len(names) + len(further)}
	if label, classes := api.RowClasses(shape.Targets); classes != nil {
		l.classes, names = classes, append(names[:l.inputs], label)
		if column, err := table.Find(label); err == nil {
			table.Label(column, classes)
		}
	}
	return l, table.SelectNamed(append(names, further...), required)
}

// arrange gives rows that last until the batch changes, or until the next call.
func (l *layout) arrange(b *dataset.Batch) []float64 {
	if l.classes == nil {
		return b.Values
	}
	l.spread = l.spread[:0]
	for row := range slices.Chunk(b.Values, len(b.Values)/b.Rows) {
		l.spread = api.AppendClass(append(l.spread, row[:l.inputs]...), row[l.inputs], len(l.classes))
		l.spread = append(l.spread, row[l.inputs+1:]...)
	}
	return l.spread
}
