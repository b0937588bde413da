package client

import (
	"context"
	"errors"
	"io"

	"github.com/lightloop/lightloop/agent/api"
)

// Job is a job on the agent.
type Job struct {
	client *Client
	id     api.JobID
}

// Open starts a job. kind is the method that opens it, such as "train" with an api.Train.
func (c *Client) Open(ctx context.Context, kind string, request any) (*Job, error) {
	j := &Job{client: c}
	if err := c.Call(ctx, kind, request, &j.id); err != nil {
		return nil, err
	}
	return j, nil
}

// Job refers to a job that some connection opened, to wait for it or cancel it.
func (c *Client) Job(id int64) *Job { return &Job{c, api.JobID{Job: id}} }

// ID is the job's number on the agent.
func (j *Job) ID() int64 { return j.id.Job }

// Feed sends one chunk, of at most api.ChunkRows rows. An error ends the job.
func (j *Job) Feed(ctx context.Context, chunk api.Chunk) (answers api.Answers, err error) {
	chunk.Job = j.id.Job
	err = j.client.Call(ctx, "feed", chunk, &answers)
	return answers, err
}

// FeedAll sends any number of rows to a job that gives no answers.
func (j *Job) FeedAll(ctx context.Context, values []float64, columns int) error {
	for most := api.ChunkRows(8*columns) * columns; len(values) > 0; values = values[min(most, len(values)):] {
		if _, err := j.Feed(ctx, api.Chunk{Rows: api.Floats(values[:min(most, len(values))], columns)}); err != nil {
			return err
		}
	}
	return nil
}

// Finish says that all rows are sent, and waits for the result. progress may be nil.
func (j *Job) Finish(ctx context.Context, progress func(api.Progress)) (api.Result, error) {
	return j.poll(ctx, "finish", progress)
}

// FinishOrCancel is Finish, but if ctx ends the job is cancelled. Otherwise it would outlive the
// connection.
func (j *Job) FinishOrCancel(ctx context.Context, progress func(api.Progress)) (api.Result, error) {
	lasting := context.WithoutCancel(ctx)
	defer context.AfterFunc(ctx, func() { _ = j.Cancel(lasting, false) })()
	return j.Finish(lasting, progress)
}

// Wait waits for the result of a job that is finishing.
func (j *Job) Wait(ctx context.Context, progress func(api.Progress)) (api.Result, error) {
	return j.poll(ctx, "wait", progress)
}

func (j *Job) poll(ctx context.Context, method string, progress func(api.Progress)) (api.Result, error) {
	for ; ; method = "wait" {
		var outcome api.Outcome
		if err := j.client.Call(ctx, method, j.id, &outcome); err != nil {
			return api.Result{}, err
		}
		if outcome.Result != nil {
			return *outcome.Result, nil
		}
		if progress != nil {
			progress(outcome.Progress)
		}
	}
}

// Cancel ends the job. With keep, it only ends its tuning.
func (j *Job) Cancel(ctx context.Context, keep bool) error {
	return j.client.Call(ctx, "cancel", api.Cancel{Job: j.id.Job, Keep: keep}, nil)
}

// Import stores a model from the file that Export gave.
func (c *Client) Import(ctx context.Context, request api.Import, file io.Reader) (api.Result, error) {
	j, err := c.Open(ctx, "models.import", request)
	if err != nil {
		return api.Result{}, err
	}
	buffer := make([]byte, api.MaxChunk)
	for {
		n, err := file.Read(buffer)
		if n > 0 {
			if _, err := j.Feed(ctx, api.Chunk{Rows: api.Array{Type: "uint8", Shape: []int{n, 1}, Data: buffer[:n]}}); err != nil {
				return api.Result{}, err
			}
		}
		if errors.Is(err, io.EOF) {
			return j.Finish(ctx, nil)
		}
		if err != nil {
			return api.Result{}, errors.Join(err, j.Cancel(ctx, false))
		}
	}
}
