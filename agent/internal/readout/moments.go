package readout

import (
	"slices"

	"github.com/lightloop/lightloop/agent/internal/kernel"
)

// Moments is all that a linear fit needs to know about a set of rows.
type Moments struct {
	Weight  float64   // the number of rows, less what has decayed
	Mean    []float64 // of each column
	Scatter []float64 // the summed products of the columns, each less its mean: the upper triangle, row by row
}

// NewMoments describes no rows of width columns.
func NewMoments(width int) *Moments {
	return &Moments{Mean: make([]float64, width), Scatter: make([]float64, width*(width+1)/2)}
}

// Clone returns a copy that shares nothing.
func (m *Moments) Clone() *Moments {
	return &Moments{m.Weight, slices.Clone(m.Mean), slices.Clone(m.Scatter)}
}

// Fold weights m's rows by decay and pools them with other's. A decay of 1 merges the two.
func (m *Moments) Fold(other *Moments, decay float64) {
	m.pool(decay, other.Weight, other.Mean, other.row)
}

// pool adds the other rows' own scatter, and that which comes of the gap between the two means.
func (m *Moments) pool(decay, weight float64, mean []float64, scatter func(i int) []float64) {
	kept := m.Weight * decay
	m.Weight = kept + weight
	share := 0.0
	if m.Weight > 0 {
		share = weight / m.Weight
	}
	gap := slices.Clone(mean)
	kernel.Axpy(gap, -1, m.Mean)
	kernel.Axpy(m.Mean, share, gap)
	for i := range gap {
		kernel.Blend(m.row(i), decay, 1, scatter(i))
		kernel.Axpy(m.row(i), kept*share*gap[i], gap[i:])
	}
}

// Variance returns a column's mean squared distance from its mean, or 0 without rows.
func (m *Moments) Variance(column int) float64 {
	if m.Weight == 0 {
		return 0
	}
	return m.row(column)[0] / m.Weight
}

// row returns the scatter of column i with itself and each later column.
func (m *Moments) row(i int) []float64 {
	width := len(m.Mean)
	return m.Scatter[i*width-i*(i-1)/2:][:width-i]
}

// across returns, in a new slice, the scatter of one column with each column of a span.
func (m *Moments) across(column int, s Span) []float64 {
	scatter := make([]float64, s.len())
	for k := range scatter {
		i, j := min(column, s.From+k), max(column, s.From+k)
		scatter[k] = m.row(i)[j-i]
	}
	return scatter
}
