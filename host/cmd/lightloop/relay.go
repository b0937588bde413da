package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/client"
	"github.com/lightloop/lightloop/host/internal/dataset"
	"github.com/lightloop/lightloop/host/internal/output"
)

// reportPeriod is how often a stream says how it is doing.
const reportPeriod = 10 * time.Second

// relay passes a table's rows to a stream job, and writes each answer as soon as it has it.
type relay struct {
	output.Records
	*layout
	table   *dataset.Table
	shape   api.Shape
	targets []int // among the columns sent
	rows    int64

	sent, predictions, widths, anomalies []float64
	text                                 []byte
}

// streamRecords calls the value in the line just read `actual` only if that is the value predicted.
// The header waits for the first Flush.
func (a *app) streamRecords(table *dataset.Table, shape api.Shape, late int) output.Records {
	value := "observed"
	if shape.Horizon == 0 && late == 0 {
		value = "actual"
	}
	if label, classes := api.RowClasses(shape.Targets); classes != nil {
		return a.records(answerHeader(table, []string{label}, "prediction", value)...)
	}
	return a.records(answerHeader(table, shape.Targets, "prediction", "lower", "upper", value, "anomaly")...)
}

// relay runs a stream until its input ends or the user stops it. Either way the job is finished,
// so that what it learned is saved. further names any column of row numbers.
func (a *app) relay(ctx context.Context, c *client.Client, request api.Stream, shape api.Shape, table *dataset.Table, out output.Records, further ...string) error {
	columns, err := selectColumns(table, shape, len(shape.Inputs), further...)
	if err != nil {
		return err
	}
	r := &relay{Records: out, layout: columns, table: table, shape: shape, targets: shape.TargetColumns()}
	if request.Learn {
		a.noteAbsentTargets(table, shape)
	}
	job, err := c.Open(ctx, "stream", request)
	if err != nil {
		return err
	}
	err = cmp.Or(r.Flush(), a.relayRows(ctx, job, r))
	if _, refused := errors.AsType[*api.Error](err); refused {
		return err // the agent has ended the job
	}
	if errors.Is(err, context.Canceled) {
		err = nil
	} else {
		for _, note := range table.Summary().Notes {
			a.note("%s", note)
		}
	}
	result, unsaved := job.Finish(context.WithoutCancel(ctx), nil)
	if unsaved == nil && result.Running != nil {
		a.noteRunning(r.rows, *result.Running, request.Learn)
	}
	return cmp.Or(err, unsaved)
}

func (a *app) noteAbsentTargets(table *dataset.Table, shape api.Shape) {
	targets := shape.Columns()[len(shape.Inputs):] // the others are required, as inputs
	if label, classes := api.RowClasses(shape.Targets); classes != nil {
		targets = []string{label}
	}
	for _, target := range targets {
		if _, err := table.Find(target); err != nil {
			a.note("note: there is no column %q, so nothing can be learned of it", target)
		}
	}
}

func (a *app) relayRows(ctx context.Context, job *client.Job, r *relay) error {
	var batch dataset.Batch
	most := batchRows(max(8*r.width, api.AnswerBytes(len(r.targets))))
	for report := time.Now().Add(reportPeriod); ; {
		_, err := interruptible(ctx, func() (any, error) { return nil, r.table.Read(&batch, most) })
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		r.sent = r.arrange(&batch)
		chunk := api.Chunk{Rows: api.Floats(r.sent, r.width), Report: time.Now().After(report)}
		answers, err := job.Feed(context.WithoutCancel(ctx), chunk)
		if err != nil {
			return err
		}
		if err := r.write(&batch, answers); err != nil {
			return err
		}
		if answers.Running != nil {
			report = time.Now().Add(reportPeriod)
			a.noteRunning(r.rows, *answers.Running, false)
		}
	}
}

func (r *relay) write(b *dataset.Batch, answers api.Answers) error {
	if answers.Values == nil || answers.Widths == nil || answers.Anomalies == nil || len(answers.Flags) != b.Rows {
		return errUnanswered
	}
	r.predictions, r.widths, r.anomalies = answers.Values.Values(r.predictions), answers.Widths.Values(r.widths), answers.Anomalies.Values(r.anomalies)
	for i, flag := range answers.Flags {
		r.rows++
		r.Int(r.rows + int64(r.shape.Horizon))
		if r.table.HasTime() {
			r.text = r.table.AppendTime(r.text[:0], r.table.After(b.Times[i], r.shape.Horizon))
			r.Bytes(r.text)
		}
		if row, at := r.sent[i*r.width:], i*len(r.targets); r.classes != nil {
			r.Text(api.Likeliest(r.classes, r.predictions[at:]))
			r.Text(api.Likeliest(r.classes, row[r.targets[0]:]))
		} else {
			r.writeNumbers(row, at)
		}
		r.Text(flagTexts[flag])
		if err := r.EndRow(); err != nil {
			return err
		}
	}
	return r.Flush()
}

func (r *relay) writeNumbers(row []float64, at int) {
	writeEstimates(r.Records, r.predictions[at:][:len(r.targets)], r.widths[at:])
	for _, column := range r.targets {
		r.Float(row[column])
	}
	writeAnomalies(r.Records, r.anomalies[at:][:len(r.targets)])
}

func (a *app) noteRunning(rows int64, running api.Running, saved bool) {
	words := []string{fmt.Sprintf("%d rows", rows)}
	if running.Learned+running.Passed > 0 {
		words[0] += fmt.Sprintf(", %d learned, %d passed over", running.Learned, running.Passed)
	}
	if running.ErrorRate != nil {
		words, running.Scores = append(words, fmt.Sprintf("error rate %.4g", *running.ErrorRate)), nil
	}
	for i, s := range running.Scores {
		words = append(words, fmt.Sprintf("%s: running NMSE %.4g (last value %.4g, ridge on lags %.4g), %.1f%% inside their intervals",
			s.Target, s.NMSE, s.LastValue, s.Linear, 100*running.Covered[i]))
	}
	if saved && running.Learned > 0 {
		words = append(words, "saved")
	}
	a.note("%s", strings.Join(words, "; "))
	if running.Unsaved != "" {
		a.note("note: %s", running.Unsaved)
	}
}
