package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAffine(t *testing.T) {
	atEachLevel(t, func(t *testing.T, rng *rand.Rand) {
		for _, n := range sizes {
			for round, gain := range []int32{0, 1, -1, 32767, 32768, -32768, 131071, -131071, 20001, -70001} {
				offset := []int32{0, 1, -1, 524287, -524287, 40000, -999}[rng.IntN(7)]
				x, add, exact := fenced(t, harshSamples(rng, n)), []int16(nil), make([]int64, n)
				if (round+n)%2 == 0 {
					add = fenced(t, harshSamples(rng, n))
				}
				for i := range exact {
					exact[i] = int64(math.Floor(float64(gain)*float64(x[i])/32768+0.5)) + int64(offset)
				}
				for i, v := range add {
					exact[i] += int64(v)
				}
				expectClamped(t, x, Affine(x, x, add, gain, offset), exact, gain, offset)
			}
		}
	})
}

func TestSineAtEveryCode(t *testing.T) {
	codes, want := make([]int16, 1<<16), make([]int16, 1<<16)
	for i := range codes {
		codes[i] = int16(i * 12345)
		want[i] = int16(math.Round(30720 * math.Sin(2*math.Pi*float64(codes[i])/65536)))
	}
	atEachLevel(t, func(t *testing.T, _ *rand.Rand) {
		for _, n := range append(sizes, len(codes)) {
			got := fenced(t, make([]int16, n))
			Sine(got, fenced(t, codes[:n]))
			expect(t, got, want[:n])
		}
	})
}

func TestFIR(t *testing.T) {
	atEachLevel(t, func(t *testing.T, rng *rand.Rand) {
		filters := [][]int16{
			{16384}, {math.MinInt16}, {777}, {0, 0}, {9000, -3000}, {0, 0, 0, 5, 0, 0, 0, 0, 0, 16384},
			harshSamples(rng, 3), harshSamples(rng, 33),
			slices.Repeat([]int16{math.MinInt16}, 6), slices.Repeat([]int16{math.MaxInt16}, 7),
			generate(400, func() int16 { return int16(rng.IntN(1601) - 800) }),
		}
		for _, taps := range filters {
			fir := NewFIR(taps)
			for _, n := range append(sizes, firBlock+37) {
				x, exact := fenced(t, harshSamples(rng, n+len(taps)-1)), make([]int64, n)
				copy(x, slices.Repeat([]int16{math.MinInt16}, n/4))
				for i := range exact {
					for j, tap := range taps {
						exact[i] += int64(tap) * int64(x[i+len(taps)-1-j])
					}
					exact[i] = (exact[i] + 1<<13) >> 14
				}
				got := fenced(t, make([]int16, n))
				expectClamped(t, got, fir.Apply(got, x), exact, len(taps), taps[0])
			}
		}
	})
}

func TestDots(t *testing.T) {
	atEachLevel(t, func(t *testing.T, rng *rand.Rand) {
		for _, n := range sizes {
			weights := generate(n, func() int32 { return []int32{math.MinInt32, math.MaxInt32, int32(rng.Uint32())}[rng.IntN(3)] })
			stride, got, want := n+3, make([]int64, 3), make([]int64, 3)
			rows := fenced(t, harshSamples(rng, 2*stride+n))
			for r := range want {
				for i, w := range weights {
					want[r] += int64(w) * int64(rows[r*stride+i])
				}
			}
			Dots(got, rows, stride, fenced(t, weights))
			expect(t, got, want, n)
		}
	})
}

func TestGram(t *testing.T) {
	atEachLevel(t, func(t *testing.T, rng *rand.Rand) {
		const count = 2*2*gramDepth + 37
		for _, width := range []int{1, 3, 11, 12, 13, 15, 16, 17, 47, 48, 53} {
			rows := harshSamples(rng, count*width)
			for i := range rows { // The first columns stay at the values that come nearest to overflow.
				if extremes := []int16{math.MinInt16, math.MaxInt16, -1, -32513}; i%width < min(width/2, 4) {
					rows[i] = extremes[i%width]
				}
			}
			g := NewGram(width)
			g.block = fenced(t, g.block)
			g.Add(rows[:301*width])
			g.Reset()
			for rest := fenced(t, rows); len(rest) > 0; {
				n := min(rng.IntN(9)*width, len(rest))
				g.Add(rest[:n])
				rest = rest[n:]
			}
			for i := range width {
				want := make([]int64, 1+width-i)
				for row := range slices.Chunk(rows, width) {
					want[0] += int64(row[i])
					for j, v := range row[i:] {
						want[1+j] += int64(row[i]) * int64(v)
					}
				}
				sum, products := g.Column(i)
				expect(t, append([]int64{sum}, products...), want, width, i)
			}
		}
	})
}
