package online

import (
	"math"

	"github.com/lightloop/lightloop/agent/internal/kernel"
	"github.com/lightloop/lightloop/agent/internal/readout"
)

// ridge is a fit that moves its own penalty downhill on the rows that follow each refit.
type ridge struct {
	own readout.Span // the features whose penalty it moves
	// strength times their summed variance is that penalty. Like a prior, it does not grow with the rows.
	strength   float64
	first      float64      // the strength that it began with
	fit, slope *readout.Fit // nil before the first refit

	// Over the rows since then, with e the fit's error and s the slope's value: Σe·s, Σs², Σe².
	along, slopes, errors, rows float64
}

// restarted has forgotten all but its strength.
func (r *ridge) restarted() ridge { return ridge{own: r.own, strength: r.strength, first: r.strength} }

// judge notes how far the fit's estimate of a target was from y.
func (r *ridge) judge(x []float64, target int, estimate, y float64) {
	e, s := y-estimate, apply(r.slope, target, x)
	r.along, r.slopes, r.errors, r.rows = r.along+e*s, r.slopes+s*s, r.errors+e*e, r.rows+1
}

func apply(fit *readout.Fit, target int, x []float64) float64 {
	return kernel.Dot(fit.Weights[target], x[fit.Features.From:]) + fit.Intercept[target]
}

// penalty takes a damped Newton step on the logarithm of the strength, and gives the penalty of
// each of its own features. Until it has learned as many rows as it has of those, the step cannot
// pass the first strength: so few rows favour a strong penalty, from whose plateau it would take
// thousands more to come down.
func (r *ridge) penalty(m *readout.Moments, learned int64) []float64 {
	const (
		damping   = 8     // the inverse variance of a likely step
		weakest   = 1e-13 // a row: float64 can still factor the equations
		strongest = 10    // beyond which there is no slope to come back by
	)
	if r.errors > 0 {
		next := r.strength * math.Exp(clamp(r.along/(r.slopes+damping*r.errors/r.rows), -1, 1))
		if learned < int64(r.own.To-r.own.From) {
			next = min(next, max(r.first, r.strength))
		}
		r.strength = next
	}
	r.along, r.slopes, r.errors, r.rows = 0, 0, 0, 0
	r.strength = clamp(r.strength, weakest*m.Weight, strongest)
	return m.Penalties(r.own, r.strength)
}

// refit solves over its own features and those that follow them with the rest of the penalties.
// If it cannot, it keeps the last fit and will try a stronger penalty.
func (r *ridge) refit(m *readout.Moments, targets readout.Span, penalties []float64) {
	features := readout.Span{From: r.own.From, To: r.own.From + len(penalties)}
	if fit, slope, err := m.RidgeSlope(features, targets, penalties, r.own.To-r.own.From); err == nil {
		r.fit, r.slope = fit, slope
	} else {
		r.strength *= 100
	}
}

// blend is how far to go from one estimate towards another, judged on recent rows that neither had seen.
type blend struct {
	share         float64
	along, across float64 // with d the second estimate less the first: Σ(y − first)·d and Σd²
}

func (b *blend) mix(first, second float64) float64 { return first + b.share*(second-first) }

func (b *blend) judge(first, second, y, weight float64) {
	b.along += weight * (y - first) * (second - first)
	b.across += weight * (second - first) * (second - first)
}

// settle sets the share by least squares, and then halves the weight of the rows so far.
func (b *blend) settle() {
	if b.across > 0 {
		b.share = clamp(b.along/b.across, 0, 1)
	}
	b.along, b.across = b.along/2, b.across/2
}

func clamp(v, low, high float64) float64 { return min(max(v, low), high) }
