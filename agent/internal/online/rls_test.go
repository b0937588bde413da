package online

import (
	"fmt"
	"math"
	"testing"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/kernel"
	"github.com/lightloop/lightloop/agent/internal/looptest"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
	"github.com/lightloop/lightloop/agent/internal/series"
)

// rls is textbook recursive least squares in float64, updated after every row.
type rls struct {
	p       kernel.Matrix
	w, gain []float64
	decay   float64
}

func newRLS(features int, penalty, decay float64) *rls {
	r := &rls{kernel.NewMatrix(features, features), make([]float64, features), make([]float64, features), decay}
	for i := range features {
		r.p.Row(i)[i] = 1 / penalty
	}
	return r
}

func (r *rls) learn(x []float64, y float64) {
	for i := range r.gain {
		r.gain[i] = kernel.Dot(r.p.Row(i), x)
	}
	norm := r.decay + kernel.Dot(r.gain, x)
	kernel.Axpy(r.w, (y-kernel.Dot(r.w, x))/norm, r.gain)
	for i, g := range r.gain {
		kernel.Blend(r.p.Row(i), 1/r.decay, -g/norm/r.decay, r.gain)
	}
}

// bestRLS is the least error from a row on, among several starting penalties chosen with hindsight.
// It sees the states and lags that the engine sees, and a constant.
func bestRLS(t testing.TB, loop *reservoir.Loop, m *series.Model, k task, from int) float64 {
	var features [][]float64
	codes := make([]int16, m.Layout().Lags.To)
	check(0, check(series.NewRunner(loop, m))(t).Run(t.Context(), k.rows, k.width(), func(f series.Frame) error {
		for r := range f.Rows {
			f.Features(codes, r)
			x := []float64{1}
			for _, code := range codes {
				x = append(x, float64(code)/(1<<13))
			}
			features = append(features, x)
		}
		return nil
	}))(t)
	best := math.Inf(1)
	for _, penalty := range []float64{1e-6, 1e-4, 1e-2, 1, 100} {
		r, predictions := newRLS(len(features[0]), penalty, 1-1.0/api.DefaultMemory), make([]float64, k.count())
		for row, x := range features {
			predictions[row] = kernel.Dot(r.w, x)
			if known := row - k.Horizon; known >= m.Warmup && !math.IsNaN(k.actual(known)) {
				r.learn(features[known], k.actual(known))
			}
		}
		if mse := k.mse(predictions, from, k.count()); mse < best {
			best = mse
		}
	}
	return best
}

// overRLS is the engine's squared error over that of RLS, both from nothing, after the first fifth of the rows.
func overRLS(t testing.TB, k task, nodes int) float64 {
	loop, blank, from := looptest.Digital(t), untrained(t, k, nodes), k.count()/5
	answers := newRig(t, loop, api.Stream{Learn: true}, blank).run(t, k)
	return k.mse(answers.Predictions, from, k.count()) / bestRLS(t, loop, blank.Model, k, from)
}

func TestLearningIsAsGoodAsRLS(t *testing.T) {
	for _, k := range []task{narma(6000, 1), henon(6000, 1)} {
		if ratio := overRLS(t, k, 60); !(ratio < 1.05) {
			t.Errorf("on %v the error is %.3f times that of RLS", k.Shape, ratio)
		}
	}
}

func TestALargeLoopSoonLearnsAsWellAsASmallerOne(t *testing.T) {
	k, loop := narma(3500, 11), looptest.Digital(t)
	errorWith := func(nodes int) float64 {
		return k.mse(newRig(t, loop, learning, untrained(t, k, nodes)).run(t, k).Predictions, 2500, 3500)
	}
	if small, large := errorWith(400), errorWith(950); !(large < small) {
		t.Errorf("the squared error is %.3g with 400 nodes and %.3g with 950", small, large)
	}
}

func BenchmarkAgainstRLS(b *testing.B) {
	for _, nodes := range []int{400, 950} {
		for _, k := range []task{narma(10_000, 2), henon(10_000, 2)} {
			b.Run(fmt.Sprint(k.Targets[0], "/", nodes), func(b *testing.B) {
				for b.Loop() {
					b.ReportMetric(overRLS(b, k, nodes), "mse/rls")
				}
			})
		}
	}
}
