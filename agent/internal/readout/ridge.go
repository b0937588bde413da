package readout

import (
	"errors"
	"fmt"
	"sync"

	"github.com/lightloop/lightloop/agent/internal/kernel"
)

// ErrSingular means that the rows and the penalty do not settle the weights.
var ErrSingular = errors.New("the readout's equations are singular: use more rows or a larger penalty")

// Span is the columns from From up to, but not including, To.
type Span struct{ From, To int }

func (s Span) len() int                   { return s.To - s.From }
func (s Span) of(row []float64) []float64 { return row[s.From:s.To] }
func (s Span) within(width int) bool      { return 0 <= s.From && s.From <= s.To && s.To <= width }

// Fit estimates each target as its intercept plus its weights times the features.
type Fit struct {
	Features, Targets Span
	Weights           [][]float64 // [target][feature]
	Intercept         []float64
}

// factors keeps the solver's storage between calls, since a search makes hundreds.
var factors = sync.Pool{New: func() any { return new(kernel.Matrix) }}

// Ridge minimises the summed squared error plus each feature's penalty times its squared weight.
// The intercept is free. Ridge only reads m, so calls may overlap.
func (m *Moments) Ridge(features, targets Span, penalty []float64) (*Fit, error) {
	if width := len(m.Mean); !features.within(width) || !targets.within(width) || len(penalty) != features.len() {
		return nil, fmt.Errorf("features %v, targets %v and %d penalties do not suit %d columns",
			features, targets, len(penalty), width)
	}
	u := factors.Get().(*kernel.Matrix)
	defer factors.Put(u)
	u.Resize(features.len(), features.len())
	for i, p := range penalty {
		row := u.Row(i)[i:]
		copy(row, m.row(features.From+i))
		row[0] += p
	}
	if !kernel.Cholesky(*u) {
		return nil, ErrSingular
	}
	fit := &Fit{Features: features, Targets: targets}
	for t := targets.From; t < targets.To; t++ {
		weights := m.across(t, features)
		kernel.Solve(*u, weights)
		fit.Weights = append(fit.Weights, weights)
		fit.Intercept = append(fit.Intercept, m.Mean[t]-kernel.Dot(weights, features.of(m.Mean)))
	}
	return fit, nil
}

// SquaredError returns, for each target, the fit's summed squared error over the rows that m describes.
func (m *Moments) SquaredError(fit *Fit) []float64 {
	features := fit.Features
	sums := make([]float64, len(fit.Weights))
	for k, weights := range fit.Weights {
		t := fit.Targets.From + k
		spread := m.row(t)[0] - 2*kernel.Dot(weights, m.across(t, features))
		for i, w := range weights {
			row := m.row(features.From + i)
			spread += w * (w*row[0] + 2*kernel.Dot(weights[i+1:], row[1:]))
		}
		miss := fit.Intercept[k] + kernel.Dot(weights, features.of(m.Mean)) - m.Mean[t]
		sums[k] = max(spread, 0) + m.Weight*miss*miss // Rounding can take a perfect fit below zero.
	}
	return sums
}
