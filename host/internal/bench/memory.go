package bench

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/internal/plot"
)

func init() {
	Tasks["memory"] = Task{"Linear memory capacity: how many past inputs the states alone recall", 1, []string{"tune", "budget"}, memory}
}

const (
	memoryTrainRows = 5000
	memoryTestRows  = 2000
	longestLag      = 2 * api.MaxNodes
	forgotten       = 0.01 // the share of an input's variance that counts as none
)

// memory sums, over the lags from 1, the share of the variance of a white input that a readout of
// the states recovers on test rows. Without noise, no reservoir's sum passes its nodes.
func memory(ctx context.Context, s Setup) (Report, error) {
	var capacities []float64
	var result api.Result
	for run := range s.Runs {
		request := seriesTask{shape: api.Shape{Inputs: []string{"u"}}, testRows: memoryTestRows}.request(s, run)
		request.StatesOnly, request.Trace = true, false
		r := recall{s, request, rand.New(rand.NewPCG(request.Seed, 11)), s.during(run)}
		var err error
		if result, err = r.tune(ctx); err != nil {
			return Report{}, err
		}
		curve, err := r.curve(ctx, result.Design)
		if err != nil {
			return Report{}, err
		}
		capacities = append(capacities, floats.Sum(curve))
		if s.Plot != "" && run == 0 {
			panel := plot.Panel{Title: fmt.Sprintf("Memory capacity %.1f", capacities[0]), XLabel: "lag, rows", YLabel: "variance recalled", Series: []plot.Series{{Y: curve}}}
			if err := plot.Save(s.Plot, panel); err != nil {
				return Report{}, err
			}
		}
	}
	report := summarise("capacity", capacities)
	report.TuningRows, report.Details["nodes"] = result.TuningRows, float64(result.Model.Nodes)
	return report, nil
}

// recall is one run of the task.
type recall struct {
	setup    Setup
	request  api.Train
	random   *rand.Rand
	progress func(api.Progress)
}

// tune settles the one design that all lags share. Its target is a sum of past inputs with random
// signs, whose error falls as their mean recall rises.
func (r recall) tune(ctx context.Context) (api.Result, error) {
	signs := make([]float64, cmp.Or(r.request.Nodes, 400))
	for i := range signs {
		signs[i] = float64(2*r.random.IntN(2) - 1)
	}
	r.request.Targets = []string{"sum"}
	return r.train(ctx, func(row, past []float64) []float64 {
		return append(row, floats.Dot(signs, past[len(past)-len(signs):]))
	})
}

// curve measures the recall of as many lags at a time as a model has targets, until none is left.
func (r recall) curve(ctx context.Context, design string) (curve []float64, err error) {
	r.request.Design, r.request.Tune = design, api.TuneOff
	r.request.Targets = make([]string, api.MaxTargets)
	for len(curve) < longestLag {
		first := len(curve) + 1
		for i := range r.request.Targets {
			r.request.Targets[i] = fmt.Sprint("lag ", first+i)
		}
		result, err := r.train(ctx, func(row, past []float64) []float64 {
			for i := range api.MaxTargets {
				row = append(row, past[len(past)-first-i])
			}
			return row
		})
		if err != nil {
			return nil, err
		}
		for _, score := range result.Scores {
			curve = append(curve, max(1-score.NMSE, 0))
		}
		if floats.Max(curve[first-1:]) < forgotten {
			break
		}
	}
	return curve, nil
}

// train draws a fresh input. targets appends each row's, given the inputs before that row.
func (r recall) train(ctx context.Context, targets func(row, past []float64) []float64) (api.Result, error) {
	var rows, past []float64
	for len(past) < longestLag+washout+memoryTrainRows+memoryTestRows {
		u := 2*r.random.Float64() - 1
		if len(past) >= longestLag {
			rows = targets(append(rows, u), past)
		}
		past = append(past, u)
	}
	return train(ctx, r.setup, r.request, r.progress, rows)
}
