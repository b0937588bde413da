package forecast

import (
	"math"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/online"
)

// flattery is, for each target, how many times too small the model's errors are on rows that it was
// fitted to. If it was fitted to these, their last fifth, of so many rows, was once held out and
// scored rmse. Far more rows than the window leave nothing to correct.
func (s *study) flattery(rmse []float64, fifth int) []float64 {
	factors := slices.Repeat([]float64{1}, len(s.columns))
	horizon := s.model.Shape.Horizon
	for t, r := range s.ranges {
		var squares, count float64
		for row := s.count - fifth; row < s.count && row >= horizon; row++ {
			if actual := s.target(row, t); actual >= r.Least && actual <= r.Most {
				miss := actual - s.own[(row-horizon)*len(s.columns)+t]
				squares, count = squares+miss*miss, count+1
			}
		}
		if squares > 0 {
			const most = 3 // beyond which the held-out score has more to do with one odd row than with the fit
			factors[t] = min(max(rmse[t]/math.Sqrt(squares/count), 1), most)
		}
	}
	return factors
}

// trial is one method's path from each origin.
type trial struct {
	paths    [][]float64
	flattery []float64 // nil if the method was not fitted to the rows that judge it
}

// misses gives the size of each known error of a trial at one step, counted from 1.
func (s *study) misses(tried trial, step, t int) (misses []float64) {
	factor := 1.0
	if tried.flattery != nil {
		factor = tried.flattery[t]
	}
	for i, origin := range s.origins[:len(s.origins)-1] {
		if actual := s.target(origin+step, t); actual >= s.ranges[t].Least && actual <= s.ranges[t].Most {
			misses = append(misses, factor*math.Abs(actual-tried.paths[i][(step-1)*len(s.columns)+t]))
		}
	}
	return misses
}

// nmse is over all origins, steps and targets, against each target's variance in training. It is 0 without origins.
func (s *study) nmse(tried trial) float64 {
	var squares, count float64
	for t, column := range s.columns {
		deviation := max(s.model.Scales[column].Deviation, s.ranges[t].Grid().Step)
		for step := 1; step <= s.steps; step++ {
			for _, miss := range s.misses(tried, step, t) {
				squares, count = squares+(miss/deviation)*(miss/deviation), count+1
			}
		}
	}
	return squares / max(count, 1)
}

// choose forecasts by the method whose trial erred least.
func (s *study) choose(trials map[string]trial, rmse []float64, coverage float64) *api.Future {
	future := &api.Future{Flag: s.lastFlag, Origins: len(s.origins) - 1, NMSE: map[string]float64{}}
	best := math.Inf(1)
	for _, method := range []string{api.Recursive, api.Direct} {
		if trials[method].paths == nil {
			continue
		}
		nmse := s.nmse(trials[method])
		if future.Origins > 0 {
			future.NMSE[method] = nmse
		}
		if future.Method == "" || nmse < best {
			future.Method, best = method, nmse
		}
	}
	var widths []float64
	for step := 1; step <= s.steps; step++ {
		for t, column := range s.columns {
			misses := s.misses(trials[future.Method], step, t)
			slices.Sort(misses)
			// With too few errors for the conformal rank, they are taken to be normal and to add up as in a random walk.
			walked := rmse[t] * math.Sqrt(max(float64(step)/float64(s.model.Shape.Horizon), 1))
			width := online.Deviations(coverage) * min(walked, math.Sqrt2*s.model.Scales[column].Deviation)
			if rank := int(math.Ceil(coverage * float64(len(misses)+1))); rank <= len(misses) {
				width = misses[rank-1]
			} else if future.Guessed = true; len(misses) > 0 {
				width = max(width, misses[len(misses)-1])
			}
			widths = append(widths, width)
		}
	}
	future.Values, future.Widths = api.Floats(trials[future.Method].paths[future.Origins], len(s.columns)), api.Floats(widths, len(s.columns))
	return future
}
