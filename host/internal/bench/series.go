package bench

import (
	"context"
	"fmt"
	"math"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/internal/plot"
)

// washout is the rows at the start of a series that are neither fitted nor scored.
const washout = 200

// seriesTask predicts the last rows of a series from a fit to the others.
type seriesTask struct {
	shape      api.Shape
	testRows   int
	rooted     bool    // the metric is NRMSE, not NMSE
	paperGamma float64 // the paper's input scale for this task's raw values
	rows       func(seed uint64) []float64
}

func (t seriesTask) run(ctx context.Context, s Setup) (Report, error) {
	var scores []float64
	var lastValue, linear float64
	var result api.Result
	for run := range s.Runs {
		s.during(run)(api.Progress{Stage: "sending"})
		request := t.request(s, run)
		var err error
		if result, err = train(ctx, s, request, t.rows(request.Seed), s.during(run)); err != nil {
			return Report{}, err
		}
		score := result.Scores[0]
		scores = append(scores, t.measure(score.NMSE))
		lastValue += t.measure(score.LastValue) / float64(s.Runs)
		linear += t.measure(score.Linear) / float64(s.Runs)
		if request.Trace {
			if err := plot.Trace(s.Plot, score.Target, result.Trace.Actual, result.Trace.Prediction); err != nil {
				return Report{}, err
			}
		}
	}
	metric := "nmse"
	if t.rooted {
		metric = "nrmse"
	}
	report := summarise(metric, scores)
	report.TuningRows = result.TuningRows
	report.Details["nodes"] = float64(result.Model.Nodes)
	report.Details["last_value"], report.Details["ridge_on_lags"] = lastValue, linear
	return report, nil
}

func (t seriesTask) measure(nmse float64) float64 {
	if t.rooted {
		return math.Sqrt(nmse)
	}
	return nmse
}

func (t seriesTask) request(s Setup, run int) api.Train {
	request := api.Train{Shape: t.shape, Plan: s.Plan, Tune: s.Tune, Budget: s.Budget,
		TestRows: t.testRows, Warmup: washout, StatesOnly: s.Paper, Trace: s.Plot != "" && run == 0}
	request.Seed += uint64(run)
	if s.Paper && t.paperGamma != 0 {
		const paperGain = math.Pi / 2 * 0.58 // it multiplies the input too
		request.Design += fmt.Sprintf("\ninput = \"raw\"\ninput_scale = %g\n", paperGain*t.paperGamma)
	}
	return request
}

func train(ctx context.Context, s Setup, request api.Train, values []float64, progress func(api.Progress)) (api.Result, error) {
	job, err := s.Client.Open(ctx, "train", request)
	if err != nil {
		return api.Result{}, err
	}
	if err := job.FeedAll(ctx, values, len(request.Columns())); err != nil {
		return api.Result{}, err
	}
	return job.Finish(ctx, progress)
}
