package forecast

import (
	"context"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
	"github.com/lightloop/lightloop/agent/internal/series"
)

// run takes the rows through the loop, and shows them to direct, unless that is nil. It gives the
// model's own path from each origin, if the model can make them.
func (s *study) run(ctx context.Context, loop *reservoir.Loop, direct *direct, progress func(float64)) (paths [][]float64, err error) {
	runner, err := series.NewRunner(loop, s.model)
	if err != nil {
		return nil, err
	}
	predictor, width, targets := series.NewPredictor(s.model), len(s.model.Scales), len(s.columns)
	s.own = make([]float64, s.count*targets)
	next := 0
	for i, origin := range s.origins {
		progress(float64(i) / float64(len(s.origins)))
		err := runner.Run(ctx, s.rows[next*width:(origin+1)*width], width, func(f series.Frame) error {
			predictor.Predict(s.own[(next+f.First)*targets:], f)
			predictor.Steer(s.own[(next+f.First)*targets:], f)
			direct.take(f)
			s.lastFlag = f.Flags[f.Rows-1]
			return nil
		})
		if err != nil {
			return nil, err
		}
		if next = origin + 1; !canRecurse(s.model.Shape, s.steps) {
			continue
		}
		// The last rows up to the origin have already estimated the first steps.
		known := s.own[(next-s.model.Shape.Horizon)*targets:][:min(s.model.Shape.Horizon, s.steps)*targets]
		path, err := s.recurse(ctx, runner, predictor, slices.Clone(known))
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// recurse completes a path by feeding the model its own estimates, and leaves the runner where it was.
func (s *study) recurse(ctx context.Context, runner *series.Runner, predictor *series.Predictor, path []float64) ([]float64, error) {
	origin, targets, inputs := runner.Save(), len(s.columns), len(s.model.Shape.Inputs)
	var rows []float64
	for fed := 0; ; {
		for i := fed * targets; i < len(path); i++ {
			path[i] = s.confine(path[i], i/targets+1, i%targets)
		}
		count := min(len(path)/targets-fed, s.steps-len(path)/targets)
		if count == 0 {
			return path, runner.Load(origin)
		}
		rows = slices.Grow(rows[:0], count*inputs)[:count*inputs]
		for i, v := range path[fed*targets:][:count*targets] {
			if column := s.columns[i%targets]; column < inputs {
				rows[i/targets*inputs+column] = v
			}
		}
		end := len(path)
		path = append(path, make([]float64, count*targets)...)
		err := runner.Run(ctx, rows, inputs, func(f series.Frame) error {
			predictor.Predict(path[end+f.First*targets:], f)
			s.lastFlag |= f.Flags[0] & api.LockLost
			return nil
		})
		if err != nil {
			return nil, err
		}
		fed += count
	}
}
