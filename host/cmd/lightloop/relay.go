package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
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
	table   *dataset.Table
	shape   api.Shape
	targets []int    // among the columns sent
	classes []string // if the targets stand for some
	width   int      // of a chunk
	rows    int64

	sent, predictions, widths, anomalies []float64
	text                                 []byte
}

// relay runs a stream until its input ends or the user stops it. Either way the job is finished,
// so that what it learned is saved.
func (a *app) relay(ctx context.Context, c *client.Client, request api.Stream, shape api.Shape, table *dataset.Table, lateRow string) error {
	r := &relay{table: table, shape: shape, targets: shape.TargetColumns()}
	if err := r.selectColumns(lateRow); err != nil {
		return err
	}
	if _, err := table.Find(shape.Targets[0]); err != nil && request.Learn && r.classes == nil && r.targets[0] >= len(shape.Inputs) {
		a.note("note: there is no column %q, so nothing can be learned of it", shape.Targets[0])
	}
	job, err := c.Open(ctx, "stream", request)
	if err != nil {
		return err
	}
	r.Records = a.records(r.header(request)...)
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
		chunk := api.Chunk{Rows: r.arrange(&batch), Report: time.Now().After(report)}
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

// selectColumns has the table read the inputs, those targets that it has, and any row numbers.
func (r *relay) selectColumns(lateRow string) error {
	names, inputs := r.shape.Columns(), len(r.shape.Inputs)
	r.width = len(names)
	label, classes := api.RowClasses(r.shape.Targets)
	if r.classes = classes; classes != nil {
		names = append(names[:inputs], label)
		if column, err := r.table.Find(label); err == nil {
			r.table.Label(column, classes)
		}
	}
	if lateRow != "" {
		column, err := r.table.Find(lateRow)
		if err != nil {
			return err
		}
		names, r.width = append(names, r.table.Columns[column].Name), r.width+1
	}
	return r.table.SelectNamed(names, inputs)
}

// arrange gives a batch the columns of a chunk, in which each class has its own.
func (r *relay) arrange(b *dataset.Batch) api.Array {
	if r.classes == nil {
		r.sent = b.Values
		return api.Floats(r.sent, r.width)
	}
	r.sent = r.sent[:0]
	for row := range slices.Chunk(b.Values, len(b.Values)/b.Rows) {
		label := len(r.shape.Inputs)
		r.sent = append(api.AppendClass(append(r.sent, row[:label]...), row[label], len(r.classes)), row[label+1:]...)
	}
	return api.Floats(r.sent, r.width)
}

// header calls the value in the line just read `actual` only if that is the value predicted.
func (r *relay) header(request api.Stream) []string {
	value := "observed"
	if r.shape.Horizon == 0 && request.Late == 0 {
		value = "actual"
	}
	if r.classes != nil {
		return answerHeader(r.table, r.shape.Targets[:1], "prediction", value) // one label stands for all the targets
	}
	return answerHeader(r.table, r.shape.Targets, "prediction", "lower", "upper", value, "anomaly")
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
