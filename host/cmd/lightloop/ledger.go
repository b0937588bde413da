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
	targets []int // each one's place in a batch's row

	read, written       int64
	newest              dataset.Stamp
	predictions, widths []float64 // held back
	flags               []api.Flag
	anomalies           []float64 // of the batch in hand
	trace               api.Trace
	scratch             []float64
	text                []byte
}

func (a *app) newLedger(shape api.Shape, table *dataset.Table) *ledger {
	header := answerHeader(table, shape.Targets, "prediction", "lower", "upper", "actual", "anomaly")
	return &ledger{Records: a.records(header...), table: table, horizon: int64(shape.Horizon), targets: shape.TargetColumns()}
}

// orUnknown decodes an array of the answers, or gives count NaNs if the agent sent none.
func orUnknown(array *api.Array, buffer []float64, count int) []float64 {
	if array == nil {
		return slices.Repeat([]float64{math.NaN()}, count)
	}
	return array.Values(buffer)
}

func (l *ledger) add(b *dataset.Batch, answers api.Answers) error {
	n := len(l.targets)
	l.scratch = answers.Values.Values(l.scratch)
	l.predictions, l.flags = append(l.predictions, l.scratch...), append(l.flags, answers.Flags...)
	l.scratch = orUnknown(answers.Widths, l.scratch, b.Rows*n)
	l.widths, l.anomalies = append(l.widths, l.scratch...), orUnknown(answers.Anomalies, l.anomalies, b.Rows*n)
	if len(l.predictions) != n*len(l.flags) || len(l.widths) != len(l.predictions) || len(l.anomalies) != b.Rows*n {
		return errUnanswered
	}
	width, held := len(b.Values)/b.Rows, 0
	for r := range b.Rows {
		if l.table.HasTime() {
			l.newest = b.Times[r]
		}
		if l.read++; l.read <= l.horizon {
			continue
		}
		if err := l.write(held, l.newest, b.Values[r*width:], l.anomalies[r*n:][:n]); err != nil {
			return err
		}
		held++
	}
	l.predictions, l.widths, l.flags = slices.Delete(l.predictions, 0, held*n), slices.Delete(l.widths, 0, held*n), slices.Delete(l.flags, 0, held)
	return nil
}

// finish writes the estimates of rows past the end.
func (l *ledger) finish() error {
	unknown := orUnknown(nil, nil, len(l.targets))
	for held := range l.flags {
		if err := l.write(held, l.table.After(l.newest, int(l.written+1+l.horizon-l.read)), nil, unknown); err != nil {
			return err
		}
	}
	return nil
}

func (l *ledger) write(held int, time dataset.Stamp, row, anomalies []float64) error {
	l.written++
	l.Int(l.written + l.horizon)
	if l.table.HasTime() {
		l.text = l.table.AppendTime(l.text[:0], time)
		l.Bytes(l.text)
	}
	predictions := l.predictions[held*len(l.targets):][:len(l.targets)]
	writeEstimates(l.Records, predictions, l.widths[held*len(l.targets):])
	for t, place := range l.targets {
		actual := math.NaN()
		if row != nil {
			actual = row[place]
		}
		l.Float(actual)
		if t == 0 && len(l.trace.Actual) < api.MaxTrace && l.flags[held]&api.Warming == 0 {
			l.trace.Actual, l.trace.Prediction = append(l.trace.Actual, actual), append(l.trace.Prediction, predictions[0])
		}
	}
	writeAnomalies(l.Records, anomalies)
	l.Text(flagTexts[l.flags[held]])
	return l.EndRow()
}
