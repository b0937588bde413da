package job

import (
	"context"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/model"
	"github.com/lightloop/lightloop/agent/internal/series"
)

func (s *Service) loadSeries(name string) (*model.Model, error) {
	m, err := s.Store.Load(name)
	if err == nil && m.Series == nil {
		return nil, errClassifier(name)
	}
	return m, err
}

func errClassifier(name string) error {
	return api.Errorf(api.Invalid, "model %q is a classifier, and this needs a model of a series", name)
}

// Predict opens a stream that does not learn.
func (s *Service) Predict(ctx context.Context, request api.Use) (Job, error) {
	return s.Stream(ctx, api.Stream{Model: request.Model, Coverage: request.Coverage})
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
