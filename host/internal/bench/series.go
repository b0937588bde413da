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
	rows       int     // washout and test included
	draw       func(seed uint64, rows int) []float64
	// also adds a run's further scores, if there are any, to the report's details.
	also func(request api.Train, result api.Result, add func(name string, nmse float64)) error
}

func (t seriesTask) run(ctx context.Context, s Setup) (Report, error) {
	var scores []float64
	var result api.Result
	details := map[string]float64{}
	add := func(name string, nmse float64) { details[name] += t.measure(nmse) / float64(s.Runs) }
	apart, err := t.tuneApart(ctx, s)
	if err != nil {
		return Report{}, err
	}
	for run := range s.Runs {
		s.during(run)(api.Progress{Stage: "sending"})
		request := t.request(s, run)
		if s.TuningRows > 0 {
			request.Design, request.Tune = apart.Design, api.TuneOff
		}
		if result, err = train(ctx, s, request, s.during(run), t.draw(request.Seed, t.rows)); err != nil {
			return Report{}, err
		}
		score := result.Scores[0]
		scores = append(scores, t.measure(score.NMSE))
		add("last_value", score.LastValue)
		add("ridge_on_lags", score.Linear)
		if t.also != nil {
			if err := t.also(request, result, add); err != nil {
				return Report{}, err
			}
		}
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
	report.TuningRows, report.Details = apart.TuningRows+result.TuningRows, details
	report.Details["nodes"] = float64(result.Model.Nodes)
	return report, nil
}

// tuneApart tunes one design for all the runs, on a series that none of them sees, if that was asked for.
func (t seriesTask) tuneApart(ctx context.Context, s Setup) (api.Result, error) {
	const fewest, most = 100, 100_000
	if s.TuningRows == 0 {
		return api.Result{}, nil
	}
	if s.TuningRows < fewest || s.TuningRows > most {
		return api.Result{}, fmt.Errorf("--tuning-rows is %d; use %d to %d", s.TuningRows, fewest, most)
	}
	request := t.request(s, s.Runs) // the seed after the last run's
	request.Trace = false
	return train(ctx, s, request, s.Progress, t.draw(request.Seed, washout+s.TuningRows+t.shape.Horizon+t.testRows))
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

// train gives the agent some runs of one system, and waits for its scores.
func train(ctx context.Context, s Setup, request api.Train, progress func(api.Progress), runs ...[]float64) (api.Result, error) {
	job, err := s.Client.Open(ctx, "train", request)
	if err != nil {
		return api.Result{}, err
	}
	width := len(request.Columns())
	for _, values := range runs {
		if _, err := job.Feed(ctx, api.Chunk{Rows: api.Floats(values[:width], width), Start: true}); err != nil {
			return api.Result{}, err
		}
		if err := job.FeedAll(ctx, values[width:], width); err != nil {
			return api.Result{}, err
		}
	}
	return job.FinishOrCancel(ctx, progress)
}
