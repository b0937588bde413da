package kernel

import "math"

// Dot returns the inner product of a and the start of b.
func Dot(a, b []float64) (sum float64) {
	for i, v := range b[:len(a)] {
		sum += a[i] * v
	}
	return sum
}

// Axpy adds a times the start of x to y.
func Axpy(y []float64, a float64, x []float64) {
	for i, v := range x[:len(y)] {
		y[i] += a * v
	}
}

// Matrix is a view of the caller's storage, in which rows start Stride apart.
type Matrix struct {
	Rows, Cols, Stride int
	Data               []float64
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) Matrix { return Matrix{rows, cols, cols, make([]float64, rows*cols)} }

// Row returns row i.
func (m Matrix) Row(i int) []float64 { return m.Data[i*m.Stride:][:m.Cols] }

// View returns the block whose first element is at row i and column j.
func (m Matrix) View(i, j, rows, cols int) Matrix {
	return Matrix{rows, cols, m.Stride, m.Data[min(i*m.Stride+j, len(m.Data)):]}
}

// MulAdd adds alpha·a·b to c.
func MulAdd(c Matrix, alpha float64, a, b Matrix) {
	for i := range c.Rows {
		for k, v := range a.Row(i) {
			Axpy(c.Row(i), alpha*v, b.Row(k))
		}
	}
}

// TransMulAdd adds alpha·aᵀ·b to c.
func TransMulAdd(c Matrix, alpha float64, a, b Matrix) {
	for i := range c.Rows {
		for k := range a.Rows {
			Axpy(c.Row(i), alpha*a.Row(k)[i], b.Row(k))
		}
	}
}

// RankUpdate adds alpha·aᵀ·a to the upper triangle of c, and leaves the lower one undefined.
func RankUpdate(c Matrix, alpha float64, a Matrix) {
	for i := range c.Rows {
		for k := range a.Rows {
			Axpy(c.Row(i)[i:], alpha*a.Row(k)[i], a.Row(k)[i:])
		}
	}
}

// Cholesky replaces the upper triangle of a by U, where a = UᵀU, and leaves the lower one undefined.
// It reports whether a was positive definite.
func Cholesky(a Matrix) bool {
	for i := range a.Rows {
		row := a.Row(i)[i:]
		for k := range i {
			Axpy(row, -a.Row(k)[i], a.Row(k)[i:])
		}
		if !(row[0] > 0) {
			return false
		}
		scale := 1 / math.Sqrt(row[0])
		for j := range row {
			row[j] *= scale
		}
	}
	return true
}

// Solve replaces b by the x for which UᵀU·x = b, given the U that Cholesky left.
func Solve(u Matrix, b []float64) {
	for i := range u.Rows {
		row := u.Row(i)
		b[i] /= row[i]
		Axpy(b[i+1:u.Rows], -b[i], row[i+1:])
	}
	for i := u.Rows - 1; i >= 0; i-- {
		row := u.Row(i)
		b[i] = (b[i] - Dot(row[i+1:], b[i+1:])) / row[i]
	}
}

// Scale multiplies y by a.
func Scale(y []float64, a float64) {
	for i := range y {
		y[i] *= a
	}
}

// Resize gives m a new shape and zeros, reusing its storage if it can. Each row starts a cache line.
func (m *Matrix) Resize(rows, cols int) {
	m.Rows, m.Cols = rows, cols
	m.Stride = (cols+7)&^7 | 8 // An odd number of lines spreads a column over all the cache's sets.
	if size := rows * m.Stride; size > cap(m.Data) {
		m.Data = make([]float64, size)
	} else {
		m.Data = m.Data[:size]
		clear(m.Data)
	}
}
