package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func expectNear(t *testing.T, got float32, want float64, what ...any) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= 1e-4*(1+math.Abs(want))) {
		t.Fatalf("%v is %g, want %g", what, got, want)
	}
}

func TestCascadeIsAChainOfFilters(t *testing.T) {
	atEachLevel(t, func(t *testing.T, rng *rand.Rand) {
		small := func() [EarLanes]float32 {
			return [EarLanes]float32(generate(EarLanes, func() float32 { return rng.Float32()/2 - 0.25 }))
		}
		chain := fenced(t, generate(3, func() Sections {
			return Sections{Zero1: small(), Zero2: small(), Pole1: small(), Pole2: small(), TapGain: small()}
		}))
		taps := fenced(t, make([]float32, len(chain)*EarLanes))
		past := make([][4]float64, len(taps)) // each section's last two inputs and outputs
		for sample := range 50 {
			x := float64(rng.Float32() - 0.5)
			Cascade(taps, chain, float32(x))
			for k, p := range past {
				s, i := &chain[k/EarLanes], k%EarLanes
				y := x + float64(s.Zero1[i])*p[0] + float64(s.Zero2[i])*p[1] - float64(s.Pole1[i])*p[2] - float64(s.Pole2[i])*p[3]
				expectNear(t, taps[k], max(y*float64(s.TapGain[i]), 0), "sample", sample, "tap", k)
				past[k], x = [4]float64{x, p[0], y, p[2]}, y
			}
		}
	})
}

func TestAdapt(t *testing.T) {
	atEachLevel(t, func(t *testing.T, rng *rand.Rand) {
		for _, n := range sizes {
			controls, stride := Controls{{2, 0.3}, {1, 0.2}, {0.5, 0.1}, {3, 0.05}}, ControlStride(n)
			in, state := generate(n, rng.Float32), fenced(t, generate(4*stride, rng.Float32))
			x, next := fenced(t, slices.Clone(in)), fenced(t, make([]float32, 4*stride))
			Adapt(x, next, state, &controls)
			want := make([]float64, len(next))
			for i, v := range in {
				for k, c := range controls {
					at := k*stride + EarLanes + i
					v *= 1 - state[at]
					want[at] = float64(min(c.Drive*v+c.Keep*(state[at-1]+state[at]+state[at+1]), 0.9))
				}
				expectNear(t, x[i], float64(v), "output", i, "of", n)
			}
			for at := range want {
				expectNear(t, next[at], want[at], "state", at, "for", n)
			}
		}
	})
}

func TestSmooth(t *testing.T) {
	atEachLevel(t, func(t *testing.T, rng *rand.Rand) {
		for _, n := range sizes {
			a, b, x := generate(n, rng.Float32), generate(n, rng.Float32), fenced(t, generate(n+1, rng.Float32))
			first, second := fenced(t, slices.Clone(a)), fenced(t, slices.Clone(b))
			Smooth(second, first, x, 0.25)
			for i := range n {
				expectNear(t, first[i], float64(0.75*a[i]+0.25*max(x[i]-x[i+1], 0)), "first", i, "of", n)
				expectNear(t, second[i], float64(0.75*b[i]+0.25*a[i]), "second", i, "of", n)
			}
		}
	})
}
