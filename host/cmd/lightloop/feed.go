package main

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/client"
	"github.com/lightloop/lightloop/host/internal/dataset"
)

// eachBatch is readAll, followed by the table's notes on what it skipped or guessed.
func (a *app) eachBatch(table *dataset.Table, rows int, take func(*dataset.Batch) error) error {
	if err := a.readAll(table, rows, take); err != nil {
		return err
	}
	for _, note := range table.Summary().Notes {
		a.note("%s", note)
	}
	return nil
}

// readAll reads the rest of a table, so many rows at most at a time. A batch stays valid until
// the call after the next.
func (a *app) readAll(table *dataset.Table, rows int, take func(*dataset.Batch) error) error {
	bar := a.newBar()
	defer bar.clear()
	var batches [2]dataset.Batch
	for turn := 0; ; turn ^= 1 {
		err := table.Read(&batches[turn], rows)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = take(&batches[turn])
		}
		if err != nil {
			return err
		}
		bar.show(api.Progress{Stage: "reading", Fraction: table.Progress()})
	}
}

// batchRows is the rows in a batch that fits the cache and a chunk, when a row or its answer
// takes so many bytes.
func batchRows(rowBytes int) int { return min(api.MaxChunk/5/rowBytes, 4096) }

// upload sends files to a job that needs all its rows first, each as a run of its own. first is
// the table of paths[0], already open.
func (a *app) upload(ctx context.Context, job *client.Job, shape api.Shape, first *dataset.Table, paths []string, options dataset.Options) error {
	send := func(table *dataset.Table) error {
		columns, err := selectColumns(table, shape, len(shape.Columns()))
		if err != nil {
			return err
		}
		if err := table.Agrees(first); err != nil {
			return err
		}
		start := true
		err = a.readAll(table, batchRows(8*columns.width), func(b *dataset.Batch) error {
			_, err := job.Feed(ctx, api.Chunk{Rows: api.Floats(columns.arrange(b), columns.width), Start: start})
			start = false
			return err
		})
		if err == nil {
			a.note("%s", table.Summary().Short())
		}
		return err
	}
	if err := send(first); err != nil {
		return err
	}
	for _, path := range paths[1:] {
		table, err := dataset.Open(path, options)
		if err != nil {
			return err
		}
		if err := errors.Join(send(table), table.Close()); err != nil {
			return err
		}
	}
	return nil
}

// errand is a batch that the agent is working on.
type errand struct {
	batch   *dataset.Batch
	answers api.Answers
	done    chan error
}

// exchange sends a table's rows to a job, and hands take each batch with its answers. The agent
// works on one batch while the last is written and the next is read. rowBytes is the
// size of a row or of its answer, whichever is larger.
func (a *app) exchange(ctx context.Context, job *client.Job, table *dataset.Table, rowBytes int, take func(*dataset.Batch, api.Answers) error) error {
	var flying *errand
	advance := func(next *dataset.Batch) error {
		landed := flying
		flying = nil
		if landed != nil {
			if err := <-landed.done; err != nil {
				return err
			}
		}
		if next != nil {
			flying = dispatch(ctx, job, next)
		}
		if landed == nil {
			return nil
		}
		return take(landed.batch, landed.answers)
	}
	err := a.eachBatch(table, batchRows(rowBytes), advance)
	return cmp.Or(err, advance(nil))
}

func dispatch(ctx context.Context, job *client.Job, b *dataset.Batch) *errand {
	e := &errand{batch: b, done: make(chan error, 1)}
	go func() {
		var err error
		e.answers, err = job.Feed(ctx, api.Chunk{Rows: api.Floats(b.Values, len(b.Values)/b.Rows)})
		if err == nil && (e.answers.Values == nil || len(e.answers.Flags) != b.Rows) {
			err = errUnanswered
		}
		e.done <- err
	}()
	return e
}
