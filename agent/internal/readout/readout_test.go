package readout

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/lightloop/lightloop/agent/internal/kernel"
)

// noise returns rows of uniform integers within spread of centre.
func noise(seed uint64, rows, width, centre, spread int) []int16 {
	rng := rand.New(rand.NewPCG(seed, 0))
	data := make([]int16, rows*width)
	for i := range data {
		data[i] = int16(centre + rng.IntN(2*spread+1) - spread)
	}
	return data
}

func momentsOf(data []int16, width int) *Moments {
	s := NewStats(width)
	s.Add(data)
	return s.Moments()
}

// twoPass is the textbook's way to the moments of weighted rows.
func twoPass(data []int16, width int, weight func(row int) float64) *Moments {
	m := NewMoments(width)
	rows := slices.Collect(slices.Chunk(data, width))
	for r := range rows {
		m.Weight += weight(r)
	}
	for r, row := range rows {
		for i, v := range row {
			m.Mean[i] += weight(r) * float64(v) / m.Weight
		}
	}
	for r, row := range rows {
		for i, a := range row {
			for j, b := range row[i:] {
				m.row(i)[j] += weight(r) * (float64(a) - m.Mean[i]) * (float64(b) - m.Mean[i+j])
			}
		}
	}
	return m
}

func evenly(int) float64 { return 1 }

// near compares to a tolerance relative to the largest wanted value.
func near(t *testing.T, what string, got, want []float64) {
	t.Helper()
	tolerance := 1e-11 * max(slices.Max(want), -slices.Min(want))
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= tolerance) {
			t.Fatalf("%s[%d] = %v, want %v", what, i, got[i], want[i])
		}
	}
}

func sameMoments(t *testing.T, got, want *Moments) {
	t.Helper()
	near(t, "weight", []float64{got.Weight}, []float64{want.Weight})
	near(t, "mean", got.Mean, want.Mean)
	near(t, "scatter", got.Scatter, want.Scatter)
}

func TestMomentsKeepASmallSpreadAboutALargeMean(t *testing.T) {
	for _, c := range []struct{ centre, spread int }{{0, 32767}, {32766, 1}, {-32767, 1}} {
		data := noise(1, 777, 19, c.centre, c.spread)
		sameMoments(t, momentsOf(data, 19), twoPass(data, 19, evenly))
	}
}

func TestChunksDoNotMatter(t *testing.T) {
	data := noise(2, 700, 21, 5, 32000)
	want := momentsOf(data, 21)
	s := NewStats(21)
	for _, rows := range []int{1, 7, 128, 333} {
		s.Reset()
		for chunk := range slices.Chunk(data, rows*21) {
			s.Add(chunk)
			if rows == 7 {
				s.Moments()
			}
		}
		if !reflect.DeepEqual(s.Moments(), want) {
			t.Errorf("chunks of %d rows changed the moments", rows)
		}
	}
}

func TestRowsBeyondTheIntegersCarryOver(t *testing.T) {
	data := noise(3, 350, 5, 100, 30000)
	s := NewStats(5)
	s.limit = 100
	s.Add(data)
	if s.Rows() != 350 {
		t.Errorf("%d rows, want 350", s.Rows())
	}
	sameMoments(t, s.Moments(), twoPass(data, 5, evenly))
}

func TestFoldWeightsOlderRowsByTheDecay(t *testing.T) {
	older, newer := noise(4, 60, 9, 9000, 500), noise(5, 40, 9, -700, 3000)
	m := NewMoments(9)
	m.Fold(NewStats(9).Moments(), 0.5)
	m.Fold(momentsOf(older, 9), 0.5)
	before := m.Clone()
	s := NewStats(9)
	s.limit = 25
	s.Add(newer)
	s.FoldInto(m, 0.25)
	sameMoments(t, before, twoPass(older, 9, evenly))
	want := twoPass(slices.Concat(older, newer), 9, func(row int) float64 {
		if row < 60 {
			return 0.25
		}
		return 1
	})
	sameMoments(t, m, want)
	near(t, "variance", []float64{m.Variance(3)}, []float64{want.row(3)[0] / 55})
}

func residual(fit *Fit, k int, row []int16) float64 {
	r := float64(row[fit.Targets.From+k]) - fit.Intercept[k]
	for i, w := range fit.Weights[k] {
		r -= w * float64(row[fit.Features.From+i])
	}
	return r
}

func TestRidgeIsAtTheMinimumAndKnowsItsError(t *testing.T) {
	const width = 70
	data, later := noise(6, 200, width, 300, 1000), noise(7, 90, width, -50, 2000)
	penalty := make([]float64, 65)
	for i := range penalty {
		penalty[i] = 1e6 * float64(i+1)
	}
	fit, err := momentsOf(data, width).Ridge(Span{2, 67}, Span{68, 70}, penalty)
	if err != nil {
		t.Fatal(err)
	}
	squares := make([]float64, 2)
	for k, weights := range fit.Weights {
		// At the minimum the residuals' pull on each weight balances its penalty, and they sum to zero.
		pull, want := make([]float64, 66), make([]float64, 66)
		for row := range slices.Chunk(data, width) {
			r := residual(fit, k, row)
			for i, w := range weights {
				pull[i] += r * float64(row[2+i])
				want[i] = penalty[i] * w
			}
			pull[65] += r
		}
		near(t, "pull", pull, want)
		for row := range slices.Chunk(later, width) {
			squares[k] += math.Pow(residual(fit, k, row), 2)
		}
	}
	near(t, "squared error", momentsOf(later, width).SquaredError(fit), squares)
}

func TestRidgeSlopeMatchesASmallChangeOfPenalty(t *testing.T) {
	const step = 1e-4
	m, features, targets := momentsOf(noise(9, 80, 12, 40, 900), 12), Span{1, 12}, Span{0, 1}
	penalty := m.Penalties(features, 3)
	at := func(change float64) (fit, slope []float64) {
		moved := slices.Clone(penalty)
		kernel.Scale(moved[:7], math.Exp(change))
		f, s, err := m.RidgeSlope(features, targets, moved, 7)
		if err != nil {
			t.Fatal(err)
		}
		return append(f.Weights[0], f.Intercept[0]), append(s.Weights[0], s.Intercept[0])
	}
	below, _ := at(-step)
	above, _ := at(step)
	_, slope := at(0)
	for i, got := range slope {
		if want := (above[i] - below[i]) / (2 * step); !(math.Abs(got-want) <= 1e-5*math.Abs(want)) {
			t.Errorf("slope %d is %v, want %v", i, got, want)
		}
	}
}

func TestRidgeRefuses(t *testing.T) {
	m := momentsOf(noise(8, 50, 4, 7, 0), 4)
	for _, p := range []float64{0, math.NaN()} {
		if _, err := m.Ridge(Span{0, 3}, Span{3, 4}, []float64{1, p, 1}); !errors.Is(err, ErrSingular) {
			t.Errorf("a constant column with penalty %v gave %v", p, err)
		}
	}
	for _, s := range []Span{{-1, 2}, {2, 5}, {3, 0}, {0, 2}} {
		if _, err := m.Ridge(s, Span{3, 4}, []float64{1, 1, 1}); err == nil {
			t.Errorf("features %v were accepted", s)
		}
	}
}

func BenchmarkRidge(b *testing.B) {
	for _, n := range []int{70, 420, 970} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			m, penalty := momentsOf(noise(1, 256, n+1, 0, 30000), n+1), slices.Repeat([]float64{1e6}, n)
			for b.Loop() {
				if _, err := m.Ridge(Span{0, n}, Span{n, n + 1}, penalty); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkOnline is what learning adds to each block of 128 rows, before its solve.
func BenchmarkOnline(b *testing.B) {
	const width = 421
	data, s, m := noise(1, 128, width, 0, 30000), NewStats(width), NewMoments(width)
	for b.Loop() {
		s.Add(data)
		s.FoldInto(m, 0.99)
		s.Reset()
	}
}
