package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

// sizes lie on both sides of every vector and tile.
var sizes = []int{0, 1, 2, 3, 4, 7, 8, 9, 15, 16, 17, 31, 32, 33, 47, 63, 64, 65, 81, 129, 190, 224, 401, 1000}

// atEachLevel runs test on the plain forms and on each vector unit that this processor has.
func atEachLevel(t *testing.T, test func(t *testing.T, rng *rand.Rand)) {
	defer func() { level = widest() }()
	for level = plain; level <= widest(); level++ {
		t.Run(fmt.Sprint("level", level), func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) })
	}
}

func generate[T any](n int, next func() T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = next()
	}
	return values
}

// harshSamples are random, with many at either limit.
func harshSamples(rng *rand.Rand, n int) []int16 {
	return generate(n, func() int16 {
		return []int16{math.MinInt16, math.MaxInt16, int16(rng.Uint32()), int16(rng.Uint32()) >> 6}[rng.IntN(4)]
	})
}

func expect[T comparable](t *testing.T, got, want []T, what ...any) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%v: %d values, want %d", what, len(got), len(want))
	}
	for i := range want {
		if got[i] != want[i] {
			t.Fatalf("%v: value %d of %d is %v, want %v", what, i, len(want), got[i], want[i])
		}
	}
}

// expectClamped checks samples and their count of clamps against exact values.
func expectClamped(t *testing.T, got []int16, clipped int, exact []int64, what ...any) {
	t.Helper()
	want, clamps := make([]int16, len(exact)), 0
	for i, v := range exact {
		if want[i] = int16(min(max(v, math.MinInt16), math.MaxInt16)); int64(want[i]) != v {
			clamps++
		}
	}
	expect(t, got, want, what...)
	if clipped != clamps {
		t.Fatalf("%v: %d of %d clipped, want %d", what, clipped, len(got), clamps)
	}
}
