package forecast

import (
	"math"
	"testing"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/series"
)

// zeros is a study of a series that stays at 0, with 99 origins and a model that always errs by 1.
func zeros() *study {
	m := &series.Model{Shape: api.Shape{Inputs: []string{"x"}, Targets: []string{"x"}, Horizon: 1}, Scales: []series.Scale{{Deviation: 1}}}
	s := &study{model: m, steps: 1, rows: make([]float64, 100), count: 100, columns: []int{0}, ranges: []series.Scale{{Least: -1, Most: 1}}}
	for row := range s.count {
		s.origins, s.own = append(s.origins, row), append(s.own, 1)
	}
	return s
}

// erring misses by scale at the first origin, twice that at the second, and so on.
func erring(scale float64) (tried trial) {
	for origin := range 100 {
		tried.paths = append(tried.paths, []float64{scale * float64(origin+1)})
	}
	return tried
}

func TestAWidthIsTheConformalRankOfTheBetterMethod(t *testing.T) {
	future := zeros().choose(map[string]trial{api.Recursive: erring(2), api.Direct: erring(1)}, []float64{1}, 0.9)
	if width := future.Widths.Values(nil)[0]; future.Method != api.Direct || width != 90 || future.Guessed {
		t.Errorf("got %+v with the width %g", future, width)
	}
}

func TestErrorsOnFittedRowsAreNotTakenAtFaceValue(t *testing.T) {
	s, recursive := zeros(), erring(1)
	for rmse, want := range map[float64]float64{0.5: 1, 2: 2, 100: 3} {
		if got := s.flattery([]float64{rmse}, 20)[0]; math.Abs(got-want) > 1e-12 {
			t.Errorf("a held-out error of %g gives %g, want %g", rmse, got, want)
		}
	}
	recursive.flattery = []float64{2}
	if future := s.choose(map[string]trial{api.Recursive: recursive, api.Direct: erring(1.5)}, []float64{2}, 0.9); future.Method != api.Direct {
		t.Errorf("got %+v", future)
	}
	if width := s.choose(map[string]trial{api.Recursive: recursive}, []float64{2}, 0.9).Widths.Values(nil)[0]; width != 180 {
		t.Errorf("the width is %g, want 180", width)
	}
}

func TestOnlyTheTrainingRowsEndAsTheCanary(t *testing.T) {
	m, canary := zeros().model, series.Canary{Inputs: []float64{2, math.NaN()}}
	if !canary.Ends([]float64{1, 2, math.NaN()}, m) || canary.Ends([]float64{2, math.NaN(), 3}, m) || canary.Ends([]float64{2}, m) {
		t.Error("it mistook the rows")
	}
}
