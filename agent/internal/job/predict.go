package job

import (
	"context"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/model"
	"github.com/lightloop/lightloop/agent/internal/series"
)

func (s *Service) loadSeries(name string) (*model.Model, error) {
	m, err := s.Store.Load(name)
	if err == nil && m.Series == nil {
		return nil, api.Errorf(api.Invalid, "model %q is a classifier, and this needs a model of a series", name)
	}
	return m, err
}

// unfinished is the Finish and Close of the jobs that answer as they are fed.
type unfinished struct{}

func (unfinished) Finish(context.Context, *Monitor) (api.Result, error) { return api.Result{}, nil }
func (unfinished) Close()                                               {}

type prediction struct {
	unfinished
	shape     api.Shape
	warden    *warden
	runner    *series.Runner
	predictor *series.Predictor

	rows, predictions []float64
}

// Predict opens a job that answers each row with its predictions and its flag.
func (s *Service) Predict(ctx context.Context, request api.Use) (Job, error) {
	m, err := s.loadSeries(request.Model)
	if err != nil {
		return nil, err
	}
	p := &prediction{shape: m.Series.Shape, predictor: series.NewPredictor(m.Series)}
	if p.warden, err = s.guard(ctx, request.Model, m); err != nil {
		return nil, err
	}
	p.runner, err = series.NewRunner(s.Loop, m.Series)
	return p, err
}

func (p *prediction) Feed(ctx context.Context, chunk api.Chunk) (api.Answers, error) {
	targets := len(p.shape.Targets)
	rows, width, err := measure(chunk, 8*targets, len(p.shape.Inputs), len(p.shape.Columns()))
	if err != nil {
		return api.Answers{}, err
	}
	if chunk.Start {
		p.runner.Reset()
	}
	p.rows = chunk.Rows.Values(p.rows)
	p.predictions = slices.Grow(p.predictions[:0], rows*targets)[:rows*targets]
	flags := make([]api.Flag, 0, rows)
	err = p.runner.Run(ctx, p.rows, width, func(f series.Frame) error {
		p.predictor.Predict(p.predictions[f.First*targets:], f)
		flags = append(flags, f.Flags...)
		return nil
	})
	if err != nil {
		return api.Answers{}, err
	}
	values := api.Floats(p.predictions, targets)
	return api.Answers{Values: &values, Flags: flags}, p.warden.vouch(ctx, flags)
}

type evaluation struct {
	spooled
	warden *warden
	trace  bool
}

// Evaluate opens a job that scores a model on other rows.
func (s *Service) Evaluate(ctx context.Context, request api.Use) (Job, error) {
	m, err := s.loadSeries(request.Model)
	if err != nil {
		return nil, err
	}
	e := &evaluation{trace: request.Trace}
	if e.warden, err = s.guard(ctx, request.Model, m); err != nil {
		return nil, err
	}
	e.spooled, err = s.newSpooled(m.Series.Shape)
	return e, err
}

func (e *evaluation) Finish(ctx context.Context, monitor *Monitor) (api.Result, error) {
	report, err := series.Evaluate(ctx, e.warden.loop, e.warden.model.Series, e.data, monitor.rows("scoring", e.data.Rows))
	if err != nil {
		return api.Result{}, err
	}
	return scored(report, e.trace, nil), e.warden.vouch(ctx, nil)
}
