package main

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/client"
	"github.com/lightloop/lightloop/host/internal/dataset"
	"github.com/lightloop/lightloop/host/internal/output"
	"github.com/lightloop/lightloop/host/internal/plot"
)

// ledger writes predict's rows. It holds each prediction back until the row that it estimates has
// been read, to put the actual value beside it.
type ledger struct {
	output.Records
	table   *dataset.Table
	horizon int64
	targets []int // each one's place in a batch's row, or -1

	read, written       int64
	newest              dataset.Stamp
	predictions, widths []float64 // held back
	flags               []api.Flag
	anomalies           []float64 // of the batch in hand
	trace               api.Trace
	scratch             []float64
	text                []byte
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
	for _, column := range []string{"prediction", "lower", "upper", "actual", "anomaly"} {
		header = append(header, api.PerTarget(column, shape.Targets)...)
	}
	l := &ledger{Records: a.records(append(header, "flag")...), table: table, horizon: int64(shape.Horizon)}
	for _, target := range shape.Targets {
		l.targets = append(l.targets, slices.Index(columns, target))
	}
	return l
}

// predictRows writes a prediction for each row of a table.
func (a *app) predictRows(ctx context.Context, job *client.Job, shape api.Shape, table *dataset.Table) error {
	columns := shape.Columns()
	if err := table.SelectNamed(columns, len(shape.Inputs)); err != nil {
		return err
	}
	l := a.newLedger(shape, table, columns)
	err := a.exchange(ctx, job, table, len(columns), max(8*len(columns), api.AnswerBytes(len(shape.Targets))), l.add)
	if err == nil {
		err = l.finish()
	}
	if err := errors.Join(err, l.Flush()); err != nil || a.plot == "" {
		return err
	}
	return plot.Trace(a.plot, shape.Targets[0], l.trace.Actual, l.trace.Prediction)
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
		return errors.New("the agent did not answer every row")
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
		if row != nil && place >= 0 {
			actual = row[place]
		}
		l.Float(actual)
		if t == 0 && len(l.trace.Actual) < api.MaxTrace && l.flags[held]&api.Warming == 0 {
			l.trace.Actual, l.trace.Prediction = append(l.trace.Actual, actual), append(l.trace.Prediction, predictions[0])
		}
	}
	for _, anomaly := range anomalies {
		l.Float(math.Round(1000*anomaly) / 1000)
	}
	l.Text(flagTexts[l.flags[held]])
	return l.EndRow()
}

// writeEstimates adds the cells of the columns prediction, lower and upper. The bounds are rounded
// outwards, to a thousandth of the width or finer: more digits would say nothing, and take time.
func writeEstimates(out output.Records, predictions, widths []float64) {
	for _, prediction := range predictions {
		out.Float(prediction)
	}
	for t, prediction := range predictions {
		out.Float(-roundUp(widths[t]-prediction, widths[t]))
	}
	for t, prediction := range predictions {
		out.Float(roundUp(prediction+widths[t], widths[t]))
	}
}

func roundUp(bound, width float64) float64 {
	if !(width > 1e-15) {
		return bound
	}
	power := int(math.Float64bits(width)>>52) - 1022
	scale := math.Pow10(max(0, 4-power*3/10)) // ten powers of two are three of ten
	return math.Ceil(bound*scale) / scale
}
