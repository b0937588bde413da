// Package readout fits the linear readout from sums over the rows, so that memory does not grow with them.
//
//	rows of int16 -> Stats (exact integers) -> Moments (centred floats, which pool and decay) -> Ridge -> Fit
//
// The caller lays out a row's columns, usually as states, lagged inputs and targets.
package readout

import (
	"math"

	"github.com/lightloop/lightloop/agent/internal/kernel"
)

// exactRows is how many rows share one set of integer sums. A product needs 31 bits, so these fill 63.
const exactRows = 1 << 32

// Stats gathers exact sums over rows. They do not depend on how the rows are cut into calls.
type Stats struct {
	width int
	gram  *kernel.Gram
	rows  int64    // in gram
	limit int64    // exactRows, except in tests
	past  *Moments // of the rows that came before gram's, if any
}

// NewStats returns empty statistics for rows of width columns.
func NewStats(width int) *Stats {
	return &Stats{width: width, gram: kernel.NewGram(width), limit: exactRows}
}

// Add takes any number of whole rows.
func (s *Stats) Add(rows []int16) {
	for len(rows) >= s.width {
		if s.rows == s.limit {
			past := s.Moments()
			s.Reset()
			s.past = past
		}
		n := int(min(int64(len(rows)/s.width), s.limit-s.rows))
		s.gram.Add(rows[:n*s.width])
		s.rows += int64(n)
		rows = rows[n*s.width:]
	}
}

// Rows counts the rows added.
func (s *Stats) Rows() int64 {
	if s.past != nil {
		return s.rows + int64(s.past.Weight)
	}
	return s.rows
}

// Reset forgets all rows.
func (s *Stats) Reset() {
	s.gram.Reset()
	s.rows, s.past = 0, nil
}

// Moments describes the rows so far.
func (s *Stats) Moments() *Moments {
	m := NewMoments(s.width)
	s.FoldInto(m, 1)
	return m
}

// FoldInto is m.Fold(s.Moments(), decay), without the matrix in between.
//
// It first moves each column by its mean to the nearest integer, which is exact, so that the floats
// only have a mean of at most a half to remove. Terms may wrap on the way, but their total fits.
func (s *Stats) FoldInto(m *Moments, decay float64) {
	if s.past != nil {
		m.Fold(s.past, decay)
		decay = 1
	}
	sums, whole, rest := make([]int64, s.width), make([]int64, s.width), make([]int64, s.width)
	mean, fraction, scatter := make([]float64, s.width), make([]float64, s.width), make([]float64, s.width)
	rows := float64(max(s.rows, 1))
	for i := range sums {
		sums[i], _ = s.gram.Column(i)
		mean[i] = float64(sums[i]) / rows
		whole[i] = int64(math.Round(mean[i]))
		rest[i] = sums[i] - whole[i]*s.rows
		fraction[i] = float64(rest[i]) / rows
	}
	m.pool(decay, float64(s.rows), mean, func(i int) []float64 {
		_, products := s.gram.Column(i)
		row, sumsAfter, wholeAfter := scatter[:len(products)], sums[i:][:len(products)], whole[i:][:len(products)]
		a, b := whole[i], rest[i]
		for j, product := range products {
			row[j] = float64(product - a*sumsAfter[j] - b*wholeAfter[j])
		}
		kernel.Axpy(row, -float64(b), fraction[i:])
		return row
	})
}
