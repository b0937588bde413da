package kernel

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"
)

// plainly runs f on the plain Go forms.
func plainly(f func()) {
	defer func(was uint8) { level = was }(level)
	level = plain
	f()
}

func TestWave(t *testing.T) {
	atEachLevel(t, func(t *testing.T, rng *rand.Rand) {
		for _, n := range sizes {
			w := Wave{TurnsPerCode: rng.Float32() / 30000, Turns: rng.Float32() - 0.5, Amplitude: 30000, Mean: 100}
			codes := fenced(t, generate(n, func() int16 { return int16(rng.Uint32()) }))
			got, want := fenced(t, make([]float32, n)), make([]float32, n)
			w.Sample(got, codes)
			plainly(func() { w.Sample(want, codes) })
			expect(t, got, want, n)
			for i, code := range codes {
				exact := 100 + 30000*math.Sin(2*math.Pi*(float64(w.Turns)+float64(w.TurnsPerCode)*float64(code)))
				if math.Abs(float64(got[i])-exact) > 0.05 {
					t.Fatalf("%+v at %d is %g, want %g", w, code, got[i], exact)
				}
			}
		}
	})
}

func TestDigitise(t *testing.T) {
	atEachLevel(t, func(t *testing.T, rng *rand.Rand) {
		normal := func(n int, scale float64) []float32 {
			return fenced(t, generate(n, func() float32 { return float32(scale * rng.NormFloat64()) }))
		}
		for _, n := range sizes {
			for _, length := range []int{1, 2, 14} {
				light, taps, noise := normal(n+length-1, 20000), normal(length, 0.5), normal(n, 64)
				got, want := fenced(t, make([]int16, n)), make([]int16, n)
				for i, sum := range noise {
					for j, tap := range taps {
						sum += float32(tap * light[i+j])
					}
					want[i] = int16(min(max(math.RoundToEven(float64(sum)), -32768), 32767))
				}
				Digitise(got, light, taps, noise)
				expect(t, got, want, n, length)
			}
		}
	})
}

func TestGaussIsTheSameAtEachLevel(t *testing.T) {
	atEachLevel(t, func(t *testing.T, rng *rand.Rand) {
		g := NewGauss(rng)
		same := *g
		for _, n := range []int{16, 0, 1024, 48} {
			got, want := fenced(t, make([]float32, n)), make([]float32, n)
			g.Fill(got, 64)
			plainly(func() { same.Fill(want, 64) })
			expect(t, got, want, n)
		}
	})
}

func TestGaussIsWhiteAndGaussian(t *testing.T) {
	const n = 1 << 18
	noise, x := make([]float32, n), make([]float64, n)
	NewGauss(rand.New(rand.NewPCG(1, 2))).Fill(noise, 3)
	tail := 0.0
	for i := range x {
		if x[i] = float64(noise[i]) / 3; math.Abs(x[i]) > 3 {
			tail++
		}
	}
	check := func(what string, got, want, variance float64) {
		if math.Abs(got-want) > 4.5*math.Sqrt(variance/n) {
			t.Errorf("the %s is %g, want %g", what, got, want)
		}
	}
	check("mean", stat.Mean(x, nil), 0, 1)
	check("variance", stat.Variance(x, nil), 1, 2)
	check("skew", stat.Skew(x, nil), 0, 6)
	check("excess kurtosis", stat.ExKurtosis(x, nil), 0, 24)
	check("part beyond 3σ", tail/n, 0.0027, 0.0027)
	for _, lag := range []int{1, 2, 3, 8, 15, 16, 17, 32, 48, 64, 400, 1024} {
		check("autocorrelation", stat.Correlation(x[lag:], x[:n-lag], nil), 0, 1)
	}
}
