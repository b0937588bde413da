package kernel

// Dot returns the inner product of a and the start of b.
func Dot(a, b []float64) float64 {
	b = b[:len(a)]
	i, sum := dotVector(a, b)
	for ; i < len(a); i++ {
		sum += a[i] * b[i]
	}
	return sum
}

// Blend multiplies y by keep, and adds a times the start of x.
func Blend(y []float64, keep, a float64, x []float64) {
	x = x[:len(y)]
	for i := blendVector(y, x, keep, a); i < len(y); i++ {
		y[i] = keep*y[i] + a*x[i]
	}
}

// Axpy adds a times the start of x to y.
func Axpy(y []float64, a float64, x []float64) { Blend(y, 1, a, x) }

// Scale multiplies y by a.
func Scale(y []float64, a float64) { Blend(y, 0, a, y) }
