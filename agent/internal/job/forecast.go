package job

import (
	"context"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/forecast"
	"github.com/lightloop/lightloop/agent/internal/model"
	"github.com/lightloop/lightloop/agent/internal/online"
)

type forecasting struct {
	spooled
	service *Service
	request api.Forecast
	model   *model.Model
	warden  *warden
}

// Forecast opens a job that continues the rows it is fed.
func (s *Service) Forecast(ctx context.Context, request api.Forecast) (Job, error) {
	settled, err := api.Stream{Coverage: request.Coverage}.Settled()
	if err != nil {
		return nil, err
	}
	request.Coverage = settled.Coverage
	f := &forecasting{service: s, request: request}
	if f.model, err = s.loadSeries(request.Model); err != nil {
		return nil, err
	}
	if err := forecast.Check(f.model.Series.Shape, request.Steps); err != nil {
		return nil, err
	}
	if f.warden, err = s.guard(ctx, request.Model, f.model); err != nil {
		return nil, err
	}
	f.spooled, err = s.newSpooled(f.model.Series.Shape)
	return f, err
}

func (f *forecasting) Finish(ctx context.Context, monitor *Monitor) (api.Result, error) {
	leave, err := f.service.queue.enter(ctx, monitor, forecast.Bytes(f.model.Series, f.data.Rows, f.request.Steps))
	if err != nil {
		return api.Result{}, err
	}
	defer leave()
	m := f.model
	record := forecast.Record{RMSE: online.Errors(m.Series, m.Scores), Canary: m.Canary}
	future, err := forecast.Make(ctx, f.service.Loop, m.Series, record, f.data, f.request.Steps, f.request.Coverage,
		func(fraction float64) { monitor.Report(api.Progress{Stage: "validating", Fraction: fraction}) })
	if err != nil {
		return api.Result{}, err
	}
	flags := []api.Flag{future.Flag}
	err = f.warden.vouch(ctx, flags)
	future.Flag = flags[0]
	return api.Result{Future: future}, err
}
