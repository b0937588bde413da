package server

import (
	"context"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/job"
)

var methods = map[string]func(ctx context.Context, c *connection, argument []byte) (any, error){}

// boardless lists the methods that work though the board does not.
var boardless = []string{"doctor", "pair", "models.list", "models.export"}

func init() {
	handle("status", func(_ context.Context, c *connection, _ api.None) (api.Status, error) { return c.Status() })
	handle("doctor", func(ctx context.Context, c *connection, _ api.None) (api.Checkup, error) { return c.Doctor(ctx), nil })
	handle("pair", pair)
	serve("calibrate", (*job.Service).Calibrate)

	serve("models.list", (*job.Service).Names)
	serve("models.show", (*job.Service).Show)
	serve("models.remove", (*job.Service).Remove)
	serve("models.restore", (*job.Service).Restore)
	serve("models.export", (*job.Service).Export)
	opens("models.import", (*job.Service).Import)

	opens("train", (*job.Service).Train)
	opens("predict", (*job.Service).Predict)
	opens("evaluate", (*job.Service).Evaluate)
	opens("states", (*job.Service).States)
	opens("stream", (*job.Service).Stream)
	opens("forecast", (*job.Service).Forecast)
	opens("sweep", (*job.Service).Sweep)
	opens("classes.train", (*job.Service).TrainClasses)
	opens("classes.predict", (*job.Service).Classify)

	handle("feed", feed)
	handle("finish", finish)
	handle("wait", wait)
	handle("cancel", cancel)
}

// handle adds a method.
func handle[Request, Result any](name string, method func(context.Context, *connection, Request) (Result, error)) {
	methods[name] = func(ctx context.Context, c *connection, argument []byte) (any, error) {
		var request Request
		if len(argument) > 0 {
			if err := api.Unmarshal(argument, &request, true); err != nil {
				return nil, api.Errorf(api.Invalid, "the argument of %s: %.200s", name, err.Error())
			}
		}
		return method(ctx, c, request)
	}
}

// serve adds a method of the service.
func serve[Request, Result any](name string, method func(*job.Service, context.Context, Request) (Result, error)) {
	handle(name, func(ctx context.Context, c *connection, request Request) (Result, error) {
		return method(c.service, ctx, request)
	})
}

// opens adds a method that opens a job.
func opens[Request any](name string, open func(*job.Service, context.Context, Request) (job.Job, error)) {
	handle(name, func(ctx context.Context, c *connection, request Request) (api.JobID, error) {
		opened, err := open(c.service, ctx, request)
		if err != nil {
			return api.JobID{}, err
		}
		return c.jobs.add(c, name, opened)
	})
}

// feed ends the job if it fails: nobody knows how many of the rows were taken.
func feed(ctx context.Context, c *connection, chunk api.Chunk) (api.Answers, error) {
	t, err := c.jobs.owned(c, chunk.Job)
	if err != nil {
		return api.Answers{}, err
	}
	answers, err := t.feed(ctx, chunk)
	if err != nil {
		c.jobs.drop(t)
	}
	return answers, err
}

func finish(ctx context.Context, c *connection, id api.JobID) (api.Outcome, error) {
	t, err := c.jobs.owned(c, id.Job)
	if err != nil {
		return api.Outcome{}, err
	}
	c.jobs.finish(t)
	return c.jobs.wait(ctx, t)
}

func wait(ctx context.Context, c *connection, id api.JobID) (api.Outcome, error) {
	t, err := c.jobs.find(id.Job)
	if err != nil {
		return api.Outcome{}, err
	}
	return c.jobs.wait(ctx, t)
}

func cancel(_ context.Context, c *connection, request api.Cancel) (api.None, error) {
	t, err := c.jobs.find(request.Job)
	switch {
	case err != nil:
	case request.Keep:
		t.monitor.Hurry()
	default:
		t.cancel()
		if _, err := c.jobs.owned(c, t.id); err == nil {
			c.jobs.drop(t)
		}
	}
	return api.None{}, err
}
