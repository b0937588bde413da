package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

const (
	benchNodes = 400
	benchWidth = 430 // states, lagged inputs and a target
)

// A limit does one kind of work as fast as the machine can, and returns how much it did.
type limit func(rounds int) int

// copyPeak counts the bytes read and written by a copy within the first-level cache.
func copyPeak(rounds int) int {
	var buffer [2][4096]byte
	for i := range rounds / 8 {
		copy(buffer[i&1][:], buffer[^i&1][:])
	}
	return rounds / 8 * 2 * len(buffer[0])
}

// A workload is one call of a kernel, and the work that it cannot do without.
type workload struct {
	name  string
	limit limit
	work  int
	call  func()
}

func sampleWorkloads(rng *rand.Rand) []workload {
	const n, channels = benchNodes, 64
	x, dst, beats := harshSamples(rng, 2*n), make([]int16, n), make([]uint32, n)
	floats, weights, sums := generate(channels*n, rng.Float32), generate(benchWidth, rng.Int32), make([]int64, 1)
	short, long := NewFIR([]int16{12000, 4000}), NewFIR(generate(n, func() int16 { return int16(rng.IntN(1000) - 500) }))
	return []workload{
		{"Mask1", copyPeak, 12 * n, func() { Mask(beats, floats, floats[:n], floats[n:2*n]) }},
		{"Mask64", copyPeak, (4*channels + 8) * n, func() { Mask(beats, floats, floats, floats[:n]) }},
		{"Span", copyPeak, 4 * n, func() { Span(beats) }},
		{"Low", copyPeak, 6 * n, func() { Low(dst, beats) }},
		{"Join", copyPeak, 8 * n, func() { Join(beats, x, x[n:]) }},
		{"Affine", copyPeak, 6 * n, func() { Affine(dst, x, x[n:], 40000, 5) }},
		{"Sine", copyPeak, 6 * n, func() { Sine(dst, x) }},
		{"Dots", copyPeak, 6 * benchWidth, func() { Dots(sums, x, 0, weights) }},
		{"FIR2", copyPeak, 4 * n, func() { short.Apply(dst, x) }},
		{"FIR400", integerPeak, n * n, func() { long.Apply(dst, x) }},
	}
}

func matrixWorkloads(rng *rand.Rand) (loads []workload) {
	for _, n := range []int{benchWidth, 980} {
		gram, rows := NewGram(n), harshSamples(rng, 2*gramDepth*n)
		// An exact product takes two multiplications, since their sums have only 32 bits.
		loads = append(loads, workload{fmt.Sprint("Gram", n), integerPeak, len(rows) * (n + 1), func() { gram.Add(rows) }})
	}
	for _, n := range []int{420, 970} {
		var a Matrix
		a.Resize(n, n)
		values := generate(n, rng.Float64)
		values[0] = float64(2 * n)
		loads = append(loads, workload{fmt.Sprint("Cholesky", n), floatPeak, n * n * n / 6, func() {
			for i := range n {
				copy(a.Row(i)[i:], values)
			}
			Cholesky(a)
		}})
	}
	const n = 256
	a, c := Matrix{n, n, n, generate(n*n, rng.Float64)}, NewMatrix(n, n)
	return append(loads, workload{fmt.Sprint("MulAdd", n), floatPeak, n * n * n, func() { MulAdd(c, 1, a, a) }})
}

// BenchmarkKernel times each kernel. Its share of the limit compares the best of several short
// runs of each, so that neither a busy neighbour nor a change of clock speed skews it.
func BenchmarkKernel(b *testing.B) {
	defer func() { level = widest() }()
	rng := rand.New(rand.NewPCG(1, 2))
	for _, w := range slices.Concat(sampleWorkloads(rng), matrixWorkloads(rng)) {
		for level = plain; level <= widest(); level++ {
			b.Run(fmt.Sprint(w.name, "/level", level), func(b *testing.B) {
				for b.Loop() {
					w.call()
				}
				if level > plain && integerPeak(1) > 0 {
					w.reportShare(b)
				}
			})
		}
	}
}

func (w workload) reportShare(b *testing.B) {
	calls := 1 + int(float64(b.N)*100e-6/b.Elapsed().Seconds())
	best, peak := math.Inf(1), 0.0
	for range 50 {
		start := time.Now()
		peak = max(peak, float64(w.limit(20000))/time.Since(start).Seconds())
		start = time.Now()
		for range calls {
			w.call()
		}
		best = min(best, time.Since(start).Seconds()/float64(calls))
	}
	b.ReportMetric(best*1e9, "best-ns")
	b.ReportMetric(100*float64(w.work)/best/peak, "%limit")
}
