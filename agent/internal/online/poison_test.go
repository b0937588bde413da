package online

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/board/twin/optics"
	"github.com/lightloop/lightloop/agent/internal/looptest"
	"github.com/lightloop/lightloop/agent/internal/series"
)

// spoilt replaces some columns of every row.
func spoilt(k task, columns []int, value func(row int, v float64) float64) task {
	for row := range k.count() {
		for _, c := range columns {
			v := &k.rows[row*k.width()+min(c, k.width()-1)]
			*v = value(row, *v)
		}
	}
	return k
}

func always(v float64) func(int, float64) float64 { return func(int, float64) float64 { return v } }

func sometimes(wild float64) func(int, float64) float64 {
	return func(row int, v float64) float64 {
		if row%100 == 50 {
			return wild
		}
		return v
	}
}

func TestLearningCannotBePoisoned(t *testing.T) {
	loop, random := looptest.Digital(t), rand.New(rand.NewPCG(6, 6))
	input, target, both := []int{0}, []int{1}, []int{0, 1}
	poisons := []struct {
		name    string
		rows    int
		columns []int
		value   func(int, float64) float64
	}{
		{"NaN", 1000, both, always(math.NaN())},
		{"NaN inputs", 1000, input, always(math.NaN())},
		{"infinities", 1000, both, sometimes(math.Inf(-1))},
		{"stuck input", 20_000, input, always(0.3)},
		{"stuck target", 20_000, target, always(0.3)},
		{"input stuck far away", 2000, input, always(-9999)},
		{"target stuck far away", 2000, target, always(-9999)},
		{"wild inputs", 1000, input, sometimes(1e30)},
		{"wild targets", 1000, target, sometimes(1e9)},
		{"one outlier within the grid", 100, target, sometimes(1.4)},
		{"wild noise", 2000, both, func(int, float64) float64 { return 1e6 * random.NormFloat64() }},
		{"constant rows", 1_000_000, both, always(0.25)},
	}
	for _, source := range []func(int, uint64) task{narma, henon} {
		first, last := source(3000, 2), source(1400, 4)
		for start, model := range map[string]*series.Training{"trained": train(t, loop, source(3000, 1), 40), "new": untrained(t, first, 40)} {
			errorAfter := func(middle task) float64 {
				r := newRig(t, loop, learning, model)
				r.run(t, join(first, middle))
				a := r.run(t, last)
				check(0, r.Model().Check())(t)
				return last.mse(a.Predictions, 400, 1400)
			}
			healthy := errorAfter(first.slice(0, 0))
			for _, p := range poisons {
				if got := errorAfter(spoilt(source(p.rows, 3), p.columns, p.value)); !(got < 1.25*healthy) {
					t.Errorf("%v, %s model, after %s: the squared error is %.2f times the usual", first.Shape, start, p.name, got/healthy)
				}
			}
		}
	}
}

func TestNothingIsLearnedWhileTheLockIsLost(t *testing.T) {
	bench := check(optics.Load("lab"))(t)
	calibrating := optics.New(bench, 1)
	looptest.On(t, calibrating)
	// 100 nodes take 0.1 ms a row, so the laser is off from about row 3000 to row 5000.
	bench.Faults = []optics.Fault{{Kind: optics.LaserOff, At: calibrating.Now().Seconds() + 0.3, Lasts: 0.2}}
	k := narma(30_000, 1)
	r := newRig(t, looptest.On(t, optics.New(bench, 1)), learning, untrained(t, k, 100))
	a := r.run(t, k)
	lost := slices.IndexFunc(a.Flags, func(flag api.Flag) bool { return flag&api.LockLost != 0 })
	if lost < 2000 {
		t.Fatalf("the lock was lost at row %d", lost)
	}
	back := lost + slices.Index(a.Flags[lost:], 0)
	if back < lost+1000 || back > 29_000 || r.Running().Passed < int64(back-lost) {
		t.Fatalf("the lock was lost from row %d to %d, and %d rows were passed over", lost, back, r.Running().Passed)
	}
	if before, after := k.mse(a.Predictions, lost-1000, lost), k.mse(a.Predictions, back, back+1000); !(after < 1.25*before) {
		t.Errorf("the squared error was %.3g, and is %.3g after the relock", before, after)
	}
}

// BenchmarkTenMillionRows sets the error over the last million rows against that over the second.
func BenchmarkTenMillionRows(b *testing.B) {
	const million = 1_000_000
	for b.Loop() {
		r := newRig(b, looptest.Digital(b), learning, untrained(b, narma(200, 0), 400))
		k, errors := narma(million, 1), []float64{}
		for range 10 {
			errors = append(errors, k.mse(r.run(b, k).Predictions, 100, million))
		}
		b.ReportMetric(errors[9]/errors[1], "last/second")
		b.ReportMetric(r.Running().Scores[0].NMSE, "nmse")
	}
}
