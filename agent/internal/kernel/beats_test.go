package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestMask(t *testing.T) {
	atEachLevel(t, func(t *testing.T, rng *rand.Rand) {
		const rows = 3
		normal := func(n int, scale float64) []float32 {
			return fenced(t, generate(n, func() float32 { return float32(scale * rng.NormFloat64()) }))
		}
		for _, nodes := range sizes[1:] {
			for _, channels := range []int{0, 1, 2, 13} {
				inputs, weights, bias := normal(rows*channels, 1), normal(channels*nodes, 9000), normal(nodes, 9000)
				got, want := fenced(t, make([]uint32, rows*nodes)), make([]uint32, rows*nodes)
				for i := range want {
					sum := bias[i%nodes]
					for c := range channels {
						sum += float32(weights[c*nodes+i%nodes] * inputs[i/nodes*channels+c])
					}
					want[i] = uint32(uint16(int16(min(max(math.RoundToEven(float64(sum)), -32768), 32767))))
				}
				Mask(got, inputs, weights, bias)
				expect(t, got, want, nodes, channels)
			}
		}
	})
}

func TestMaskAtHalvesAndOverflows(t *testing.T) {
	atEachLevel(t, func(t *testing.T, _ *rand.Rand) {
		const huge, copies = 3e38, 5
		bias := []float32{0.5, 1.5, -0.5, -1.5, 32767.5, 0, 0, 7}
		first := slices.Repeat([]float32{0, 0, 0, 0, 0, huge, -huge, huge}, copies)
		second := slices.Repeat([]float32{0, 0, 0, 0, 0, 0, 0, -huge}, copies)
		got := make([]uint32, copies*len(bias))
		Mask(got, []float32{huge, huge}, append(first, second...), slices.Repeat(bias, copies))
		expect(t, got, slices.Repeat([]uint32{0, 2, 0, 0xfffe, 0x7fff, 0x7fff, 0x8000, 0}, copies))
	})
}

func TestJoinLowAndHigh(t *testing.T) {
	atEachLevel(t, func(t *testing.T, rng *rand.Rand) {
		for _, n := range sizes {
			want, low, high := generate(n, rng.Uint32), make([]int16, n), make([]int16, n)
			for i, beat := range want {
				low[i], high[i] = int16(beat), int16(beat>>16)
			}
			beats, got := fenced(t, make([]uint32, n)), fenced(t, make([]int16, n))
			Join(beats, fenced(t, low), fenced(t, high))
			expect(t, beats, want, "join")
			Low(got, beats)
			expect(t, got, low, "low")
			High(got, beats)
			expect(t, got, high, "high")
		}
	})
}

func TestSpan(t *testing.T) {
	atEachLevel(t, func(t *testing.T, rng *rand.Rand) {
		for _, n := range sizes {
			beats := fenced(t, generate(n, func() uint32 { return 3<<16 | rng.Uint32()>>16 }))
			for want := n; want >= min(n, 1); want-- {
				if want < n {
					beats[want] ^= 1 << (16 + want%16)
				}
				if got := Span(beats); got != want {
					t.Fatalf("%d of %d beats, want %d", got, n, want)
				}
			}
		}
	})
}
