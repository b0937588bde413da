package main

import (
	"math"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/internal/dataset"
	"github.com/lightloop/lightloop/host/internal/output"
)

// ledger writes predict's rows. It holds each prediction back until the row that it estimates has
// been read, to put the actual value beside it.
type ledger struct {
	output.Records
	table   *dataset.Table
	horizon int64
	actuals []int // each target's place in a batch's row, or -1

	read, written int64
	newest        dataset.Stamp
	predictions   []float64 // held back
	flags         []api.Flag
	trace         api.Trace
	scratch       []float64
	text          []byte
}

// perTarget names a column of the output, once for each target.
func perTarget(column string, targets []string) []string {
	if len(targets) == 1 {
		return []string{column}
	}
	var names []string
	for _, target := range targets {
		names = append(names, column+"_"+target)
	}
	return names
}

// flagTexts spares spelling a flag for every row.
var flagTexts = func() (texts [256]string) {
	for flag := range texts {
		texts[flag] = api.FlagText(api.Flag(flag))
	}
	return texts
}()

func (a *app) newLedger(shape api.Shape, table *dataset.Table, columns []string) *ledger {
	header := []string{"row"}
	if table.HasTime() {
		header = append(header, "time")
	}
	header = slices.Concat(header, perTarget("prediction", shape.Targets), perTarget("actual", shape.Targets), []string{"flag"})
	l := &ledger{Records: a.records(header...), table: table, horizon: int64(shape.Horizon)}
	for _, target := range shape.Targets {
		l.actuals = append(l.actuals, slices.Index(columns, target))
	}
	return l
}

func (l *ledger) add(b *dataset.Batch, answers api.Answers) error {
	l.scratch = answers.Values.Values(l.scratch)
	l.predictions, l.flags = append(l.predictions, l.scratch...), append(l.flags, answers.Flags...)
	width, held := len(b.Values)/b.Rows, 0
	for r := range b.Rows {
		if l.table.HasTime() {
			l.newest = b.Times[r]
		}
		if l.read++; l.read <= l.horizon {
			continue
		}
		if err := l.write(held, l.newest, b.Values[r*width:]); err != nil {
			return err
		}
		held++
	}
	l.predictions, l.flags = slices.Delete(l.predictions, 0, held*len(l.actuals)), slices.Delete(l.flags, 0, held)
	return nil
}

// finish writes the estimates of rows past the end.
func (l *ledger) finish() error {
	for held := range l.flags {
		if err := l.write(held, l.table.After(l.newest, int(l.written+1+l.horizon-l.read)), nil); err != nil {
			return err
		}
	}
	return nil
}

func (l *ledger) write(held int, time dataset.Stamp, row []float64) error {
	l.written++
	l.Int(l.written + l.horizon)
	if l.table.HasTime() {
		l.text = l.table.AppendTime(l.text[:0], time)
		l.Bytes(l.text)
	}
	predictions := l.predictions[held*len(l.actuals):][:len(l.actuals)]
	for _, prediction := range predictions {
		l.Float(prediction)
	}
	for t, place := range l.actuals {
		actual := math.NaN()
		if row != nil && place >= 0 {
			actual = row[place]
		}
		l.Float(actual)
		if t == 0 && len(l.trace.Actual) < api.MaxTrace && l.flags[held]&api.Warming == 0 {
			l.trace.Actual, l.trace.Prediction = append(l.trace.Actual, actual), append(l.trace.Prediction, predictions[0])
		}
	}
	l.Text(flagTexts[l.flags[held]])
	return l.EndRow()
}
