package readout

import (
	"errors"
	"fmt"
	"slices"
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
	fit, _, err := m.RidgeSlope(features, targets, penalty, 0)
	return fit, err
}

// RidgeSlope is Ridge together with its derivative by the logarithm of the first penalties, so many
// of them. The derivative shares the factorisation, and says which way those penalties should move.
// With none moving, it has no weights.
func (m *Moments) RidgeSlope(features, targets Span, penalty []float64, moving int) (fit, slope *Fit, err error) {
	if width := len(m.Mean); !features.within(width) || !targets.within(width) || len(penalty) != features.len() {
		return nil, nil, fmt.Errorf("features %v, targets %v and %d penalties do not suit %d columns",
			features, targets, len(penalty), width)
	}
	u := factors.Get().(*kernel.Matrix)
	defer factors.Put(u)
	if !m.factor(u, features, penalty) {
		return nil, nil, ErrSingular
	}
	fit, slope = &Fit{Features: features, Targets: targets}, &Fit{Features: features, Targets: targets}
	for t := targets.From; t < targets.To; t++ {
		weights := m.across(t, features)
		m.solve(fit, *u, weights, m.Mean[t])
		if moving == 0 {
			continue
		}
		pull := make([]float64, len(weights))
		for i, p := range penalty[:moving] {
			pull[i] = -p * weights[i]
		}
		m.solve(slope, *u, pull, 0)
	}
	return fit, slope, nil
}

// factor leaves in u the Cholesky factor of the penalised scatter, if it has one.
func (m *Moments) factor(u *kernel.Matrix, features Span, penalty []float64) bool {
	u.Resize(features.len(), features.len())
	for i, p := range penalty {
		row := u.Row(i)[i:]
		copy(row, m.row(features.From+i))
		row[0] += p
	}
	return kernel.Cholesky(*u)
}

// solve turns the right-hand side of a target with this mean into weights, and adds them to fit.
func (m *Moments) solve(fit *Fit, u kernel.Matrix, side []float64, mean float64) {
	kernel.Solve(u, side)
	fit.Weights = append(fit.Weights, side)
	fit.Intercept = append(fit.Intercept, mean-kernel.Dot(side, fit.Features.of(m.Mean)))
}

// Penalties gives each of the features the same penalty: strength times their summed variance.
func (m *Moments) Penalties(features Span, strength float64) []float64 {
	variance := 1.0 // one code², so that constant features are penalised too
	for column := features.From; column < features.To; column++ {
		variance += m.Variance(column)
	}
	return slices.Repeat([]float64{strength * variance}, features.len())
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
