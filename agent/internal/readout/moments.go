package readout

import (
	"slices"

	"github.com/lightloop/lightloop/agent/internal/kernel"
)

// Moments is all that a linear fit needs to know about a set of rows.
type Moments struct {
	Weight  float64   // the number of rows, less what has decayed
	Mean    []float64 // of each column
	Scatter []float64 // width × width: the summed products of the columns, each less its mean
}

// NewMoments describes no rows of width columns.
func NewMoments(width int) *Moments {
	return &Moments{Mean: make([]float64, width), Scatter: make([]float64, width*width)}
}

// Clone returns a copy that shares nothing.
func (m *Moments) Clone() *Moments {
	return &Moments{m.Weight, slices.Clone(m.Mean), slices.Clone(m.Scatter)}
}

// Fold weights m's rows by decay and pools them with other's. A decay of 1 merges the two.
func (m *Moments) Fold(other *Moments, decay float64) {
	kept := m.Weight * decay
	m.Weight = kept + other.Weight
	share := 0.0
	if m.Weight > 0 {
		share = other.Weight / m.Weight
	}
	gap := slices.Clone(other.Mean)
	kernel.Axpy(gap, -1, m.Mean)
	kernel.Axpy(m.Mean, share, gap)
	for i := range gap {
		row := m.row(i)
		kernel.Blend(row, decay, 1, other.row(i))
		kernel.Axpy(row, kept*share*gap[i], gap)
	}
}

// Variance returns a column's mean squared distance from its mean, or 0 without rows.
func (m *Moments) Variance(column int) float64 {
	if m.Weight == 0 {
		return 0
	}
	return m.row(column)[column] / m.Weight
}

func (m *Moments) row(i int) []float64 {
	width := len(m.Mean)
	return m.Scatter[i*width:][:width]
}

// mirror copies the upper triangle to the lower, a cache line's worth of columns at a time.
func (m *Moments) mirror() {
	const band = 8
	width := len(m.Mean)
	for from := 0; from < width; from += band {
		for j := from + 1; j < width; j++ {
			row := m.row(j)[from:min(from+band, j)]
			for i := range row {
				row[i] = m.Scatter[(from+i)*width+j]
			}
		}
	}
}
