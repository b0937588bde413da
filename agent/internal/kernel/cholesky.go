package kernel

import "math"

// Cholesky replaces the upper triangle of a by U, where a = UᵀU, and leaves the lower one undefined.
// It reports whether a was positive definite.
func Cholesky(a Matrix) bool {
	// Each row loses its products with all the finished rows above it: those of earlier blocks
	// when each block ends, those of its own block a strip at a time, and those of its own strip singly.
	p := product{a, a, a.Data, 1, a.Stride, -1}
	for block := 0; block < a.Rows; block += blockDepth {
		for i := block; i < a.Rows; i += stripRows {
			rows := min(stripRows, a.Rows-i)
			p.addStrip(i, rows, i, block, min(i-block, blockDepth))
			if i < block+blockDepth && !p.finishStrip(i, rows) {
				return false
			}
		}
	}
	return true
}

// finishStrip works from the strip's first column, not each row's diagonal, to keep vectors aligned.
func (p *product) finishStrip(i, rows int) bool {
	for r := range rows {
		p.addStrip(i+r, 1, i, i, r)
		row := p.c.Row(i + r)[i:]
		if !(row[r] > 0) {
			return false
		}
		Scale(row, 1/math.Sqrt(row[r]))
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
