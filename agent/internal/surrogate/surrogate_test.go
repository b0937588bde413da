package surrogate

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/lightloop/lightloop/agent/internal/kernel"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
)

var (
	clean = Bench{Response: []float64{1}, Reach: math.Pi / 2}
	leaky = Bench{Response: []float64{0.6, 0.3, 0.1}, Noise: 1e-3, Reach: 0.6} // and it clips
)

// products asks for the first channel times its own value three rows before.
func products(rows, channels int) Rows {
	random := rand.New(rand.NewPCG(1, 2))
	inputs := kernel.NewMatrix(rows, channels)
	for i := range inputs.Data {
		inputs.Data[i] = random.NormFloat64()
	}
	target := make([]float64, rows)
	for row := range target {
		if target[row] = math.NaN(); row >= 20 && row%50 != 0 {
			target[row] = inputs.Row(row)[0] * inputs.Row(row - 3)[0]
		}
	}
	return Rows{Inputs: inputs, Plain: inputs, Lags: 3, Target: target}
}

func design(t testing.TB, nodes, delay, channels int, taps ...float64) reservoir.Design {
	d := reservoir.Default(nodes)
	d.Delay, d.Taps, d.Pattern, d.InputScale, d.NodeBias = delay, taps, reservoir.Uniform, 0.2, 0.1
	d, err := d.Draw(channels, 7)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	filtered := design(t, 37, 16, 2, 0.7, 0.4, -0.2)
	filtered.Filtered = true
	for name, c := range map[string]struct {
		design reservoir.Design
		bench  Bench
	}{
		"shift register":        {design(t, 20, 21, 1, 1), clean},
		"short delay, filtered": {filtered, leaky},
		"long delay, two lanes": {design(t, 101, 230, 1, 0.8, 0.3), leaky},
	} {
		trainer := Narrow.NewTrainer(c.design, c.bench, 1)
		for _, l := range trainer.lanes {
			l.onStates = 1e-4
		}
		b, j := trainer.draw(products(90, c.design.Channels())), jitter{0.01, -0.02, 5}
		b.total *= 2
		trainer.gradient(b, j)
		exact := append([]float64(nil), trainer.grad.all...)
		size := math.Sqrt(kernel.Dot(exact, exact) / float64(len(exact)))
		for i := len(exact) - 1; i >= 0; i -= 1 + (len(exact)-i)/8 { // every tap and the gain, and a spread of the rest
			const h = 1e-6
			at := &trainer.params.all[i]
			*at += h
			above := trainer.gradient(b, j)
			*at -= 2 * h
			slope := (above - trainer.gradient(b, j)) / (2 * h)
			*at += h
			if !(math.Abs(slope-exact[i]) < 1e-5*size) {
				t.Errorf("%s: parameter %d has gradient %g, but slope %g", name, i, exact[i], slope)
			}
		}
	}
}

// definition computes a design's light a sample at a time, as its documentation says.
func definition(d reservoir.Design, b Bench, inputs kernel.Matrix) []float64 {
	n := inputs.Rows * d.Nodes
	light, read := make([]float64, n), make([]float64, n)
	for k := range n {
		i := k % d.Nodes
		angle := d.Phase + d.NodeBias*d.Bias[i] + d.InputScale*d.Mask[i]*inputs.Row(k / d.Nodes)[0]
		for j, tap := range d.Taps {
			angle += d.Gain * tap * (read[max(k-d.Delay-j, 0)] - d.Rest())
		}
		light[k] = math.Pow(math.Sin(min(max(angle, quadrature-b.Reach), quadrature+b.Reach)), 2)
		for j, response := range b.Response {
			read[k] += response * light[max(k-j, 0)]
		}
	}
	return read
}

func TestLoopAndRoundTripKeepToTheDesign(t *testing.T) {
	bench := leaky
	bench.Noise = 0
	inputs := products(200, 1).Inputs
	for _, centred := range []bool{true, false} {
		d := design(t, 23, 17, 1, 0.5, 0.2)
		d.Centred = centred
		trainer := Narrow.NewTrainer(d, bench, 1)
		states := trainer.loop.forward(trainer.params, inputs, jitter{})
		want, again := definition(d, bench, inputs), definition(trainer.Design(), bench, inputs)
		for k := len(want) - d.Nodes; k < len(want); k++ {
			if math.Abs(again[k]-want[k]) > 1e-9 {
				t.Fatalf("sample %d is %g after the round trip, and was %g", k, again[k], want[k])
			}
			// States are measured from rest, so compare how they move.
			if got := states.Data[k] - states.Data[k-d.Nodes]; math.Abs(got-(want[k]-want[k-d.Nodes])) > 1e-6 {
				t.Fatalf("sample %d moved by %g, want %g", k, got, want[k]-want[k-d.Nodes])
			}
		}
	}
}

func TestPlentifulRowsTrainOneLaneAndEarnNoMoreCredit(t *testing.T) {
	loss := func(m Method, rows int) float64 {
		trainer := m.NewTrainer(design(t, 120, 121, 1, 1), clean, 1)
		b := trainer.draw(products(300, 1))
		b.total = rows
		return trainer.gradient(b, jitter{}) / float64(len(trainer.lanes))
	}
	few, many := MethodFor(5000), MethodFor(50_000)
	if few.Lanes(400) != 4 || many.Lanes(400) != 1 {
		t.Errorf("400 nodes are %d lanes for few rows and %d for many", few.Lanes(400), many.Lanes(400))
	}
	if loss(few, 2000) == loss(few, 50_000) || loss(many, 1000) == loss(many, 2000) || loss(many, 2000) != loss(many, 50_000) {
		t.Error("only the wide method's evidence should stop growing, and at 2000 rows")
	}
}

func TestTrainingLearnsAndRepeats(t *testing.T) {
	rows := products(300, 1)
	var designs []reservoir.Design
	for range 2 {
		trainer := Narrow.NewTrainer(design(t, 16, 17, 1, 1), clean, 1)
		miss := func() float64 {
			trainer.gradient(trainer.draw(rows), jitter{})
			misses := trainer.lanes[0].misses
			return kernel.Dot(misses, misses) / float64(len(misses))
		}
		before := miss()
		for range 200 {
			trainer.Step(rows, 1)
		}
		if after := miss(); !(after < before/20) {
			t.Errorf("the squared error went from %g to %g", before, after)
		}
		designs = append(designs, trainer.Design())
	}
	if !reflect.DeepEqual(designs[0], designs[1]) {
		t.Error("one seed gave two designs")
	}
}

func BenchmarkStep(b *testing.B) {
	rows := products(1200, 1)
	rows.Lags = 32
	trainer := Narrow.NewTrainer(design(b, 400, 404, 1, 1), clean, 1)
	for b.Loop() {
		trainer.Step(rows, 1)
	}
}
