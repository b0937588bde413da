package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// wholeFloats are small integers, so that every order of summing them gives the same answer.
func wholeFloats(t *testing.T, rng *rand.Rand, n int) []float64 {
	return fenced(t, generate(n, func() float64 { return float64(rng.IntN(201) - 100) }))
}

// gappedMatrix has three elements after each row but the last, which no kernel may change.
func gappedMatrix(t *testing.T, rng *rand.Rand, rows, cols int) Matrix {
	return Matrix{rows, cols, cols + 3, wholeFloats(t, rng, max(rows*(cols+3)-3, 0))}
}

func TestDotAndBlend(t *testing.T) {
	atEachLevel(t, func(t *testing.T, rng *rand.Rand) {
		for _, n := range sizes {
			x, y, want, dot := wholeFloats(t, rng, n), wholeFloats(t, rng, n), make([]float64, n), 0.0
			for i := range x {
				dot += x[i] * y[i]
				want[i] = (y[i]/2 - 3*x[i] + 7*x[i]) * 5
			}
			expect(t, []float64{Dot(x, y)}, []float64{dot}, "dot", n)
			Blend(y, 0.5, -3, x)
			Axpy(y, 7, x)
			Scale(y, 5)
			expect(t, y, want, "blend")
		}
	})
}

func TestProducts(t *testing.T) {
	atEachLevel(t, func(t *testing.T, rng *rand.Rand) {
		for _, cols := range sizes[:20] {
			for _, shape := range [][2]int{{1, 5}, {8, 1}, {8, 0}, {19, 2}, {16, blockDepth + 3}} {
				rows, depth := shape[0], shape[1]
				a, b, c := gappedMatrix(t, rng, rows, depth), gappedMatrix(t, rng, depth, cols), gappedMatrix(t, rng, rows, cols)
				transposed, want := gappedMatrix(t, rng, depth, rows), slices.Clone(c.Data)
				for i := range rows {
					for k := range depth {
						for j, v := range b.Row(k) {
							want[i*c.Stride+j] += (2*a.Row(i)[k] - 3*transposed.Row(k)[i]) * v
						}
					}
				}
				MulAdd(c, 2, a, b)
				TransMulAdd(c, -3, transposed, b)
				expect(t, c.Data, want, rows, cols, depth)
			}
		}
	})
}

func TestCholeskySolves(t *testing.T) {
	atEachLevel(t, func(t *testing.T, rng *rand.Rand) {
		for _, n := range []int{0, 1, 7, 8, 9, blockDepth - 1, blockDepth + 1, 2*blockDepth + 13} {
			rows, want, got := gappedMatrix(t, rng, 2*n, n), wholeFloats(t, rng, n), make([]float64, n)
			for k := range rows.Rows {
				Axpy(got, Dot(rows.Row(k), want), rows.Row(k))
			}
			a := gappedMatrix(t, rng, n, n)
			for i := range n {
				clear(a.Row(i))
				Scale(a.Row(i)[:i], math.NaN()) // The lower triangle must not matter.
			}
			RankUpdate(a, 1, rows)
			if !Cholesky(a) {
				t.Fatalf("order %d was refused", n)
			}
			Solve(a, got)
			for i := range want {
				if !(math.Abs(got[i]-want[i]) < 1e-9) {
					t.Fatalf("order %d: x[%d] = %v, want %v", n, i, got[i], want[i])
				}
			}
		}
	})
}

func TestCholeskyRefusesAnIndefiniteMatrix(t *testing.T) {
	const n = blockDepth + 9
	a := NewMatrix(n, n)
	for i := range n {
		a.Row(i)[i] = 1
	}
	a.Row(0)[n-1] = 1.01
	if Cholesky(a) {
		t.Error("it was factored")
	}
}
