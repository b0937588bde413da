package readout

import (
	"slices"

	"github.com/lightloop/lightloop/agent/internal/kernel"
)

// RidgeSlope is Ridge together with its derivative by the logarithm of the first penalties, so many
// of them. The derivative shares the factorisation, and says which way those penalties should move.
func (m *Moments) RidgeSlope(features, targets Span, penalty []float64, moving int) (fit, slope *Fit, err error) {
	u := factors.Get().(*kernel.Matrix)
	defer factors.Put(u)
	if !m.factor(u, features, penalty) {
		return nil, nil, ErrSingular
	}
	fit, slope = &Fit{Features: features, Targets: targets}, &Fit{Features: features, Targets: targets}
	for t := targets.From; t < targets.To; t++ {
		weights := m.across(t, features)
		m.solve(fit, *u, weights, m.Mean[t])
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
