package kernel

const (
	stripRows  = 8  // of a product, computed together
	blockDepth = 64 // terms of a product added in one pass, so that those rows of b stay in the cache
)

// Matrix is a view of the caller's storage, in which rows start Stride apart.
type Matrix struct {
	Rows, Cols, Stride int
	Data               []float64
}

// NewMatrix returns a matrix of zeros whose rows follow one another without gaps.
func NewMatrix(rows, cols int) Matrix { return Matrix{rows, cols, cols, make([]float64, rows*cols)} }

// Resize gives m a new shape, reusing its storage if it can, and leaves its elements undefined.
// Each row starts a cache line, which makes products faster.
func (m *Matrix) Resize(rows, cols int) {
	m.Rows, m.Cols = rows, cols
	m.Stride = roundUp(cols, 8) | 8 // An odd number of lines spreads a column over the cache.
	if size := rows * m.Stride; size > len(m.Data) {
		m.Data = make([]float64, size)
	}
}

// Row returns row i.
func (m Matrix) Row(i int) []float64 { return m.Data[i*m.Stride:][:m.Cols] }

// View returns the block whose first element is at row i and column j.
func (m Matrix) View(i, j, rows, cols int) Matrix {
	return Matrix{rows, cols, m.Stride, m.Data[min(i*m.Stride+j, len(m.Data)):]}
}

// MulAdd adds alpha·a·b to c.
func MulAdd(c Matrix, alpha float64, a, b Matrix) {
	(&product{c, b, a.Data, a.Stride, 1, alpha}).add(false)
}

// TransMulAdd adds alpha·aᵀ·b to c.
func TransMulAdd(c Matrix, alpha float64, a, b Matrix) {
	(&product{c, b, a.Data, 1, a.Stride, alpha}).add(false)
}

// RankUpdate adds alpha·aᵀ·a to the upper triangle of c, and leaves the lower one undefined.
func RankUpdate(c Matrix, alpha float64, a Matrix) {
	(&product{c, a, a.Data, 1, a.Stride, alpha}).add(true)
}

// product is the job of adding alpha·a·b to c. Two strides let a be transposed or not.
type product struct {
	c, b           Matrix
	a              []float64 // row i and column k is at i*aStride + k*aStep
	aStride, aStep int
	alpha          float64
}

func (p *product) add(upper bool) {
	for k := 0; k < p.b.Rows; k += blockDepth {
		for i := 0; i < p.c.Rows; i += stripRows {
			j := 0
			if upper {
				j = i
			}
			p.addStrip(i, min(stripRows, p.c.Rows-i), j, k, min(blockDepth, p.b.Rows-k))
		}
	}
}

// addStrip adds depth terms, from the kth, to some rows of c from row i and column j.
func (p *product) addStrip(i, rows, j, k, depth int) {
	cols := p.c.Cols - j
	if cols == 0 || depth == 0 {
		return
	}
	cStride, bStride := p.c.Stride, p.b.Stride
	c := p.c.Data[i*cStride+j:][:(rows-1)*cStride+cols]
	a := p.a[i*p.aStride+k*p.aStep:][:(rows-1)*p.aStride+(depth-1)*p.aStep+1]
	b := p.b.Data[k*bStride+j:][:(depth-1)*bStride+cols]
	done := 0
	if rows == stripRows {
		done = stripVector(c, a, b, cStride, p.aStride, p.aStep, bStride, cols, depth, p.alpha)
	}
	for r := 0; r < rows && done < cols; r++ {
		addRow(c[r*cStride:][done:cols], p.alpha, a[r*p.aStride:], p.aStep, b[done:], bStride, depth)
	}
}

func addRow(c []float64, alpha float64, a []float64, aStep int, b []float64, bStride, depth int) {
	j := rowVector(c, a, b, 0, 0, aStep, bStride, len(c), depth, alpha)
	for ; j+4 <= len(c); j += 4 {
		var s0, s1, s2, s3 float64
		for k := range depth {
			x, y := a[k*aStep], b[k*bStride+j:][:4]
			s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
		}
		c[j], c[j+1], c[j+2], c[j+3] = c[j]+alpha*s0, c[j+1]+alpha*s1, c[j+2]+alpha*s2, c[j+3]+alpha*s3
	}
	for ; j < len(c); j++ {
		var sum float64
		for k := range depth {
			sum += a[k*aStep] * b[k*bStride+j]
		}
		c[j] += alpha * sum
	}
}
