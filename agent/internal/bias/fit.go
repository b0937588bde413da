package bias

import (
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// curve is the reading at each code: mean + amplitude·sin 2(phase + slope·code). That is sin²θ
// with θ = π/4 + phase at code 0.
type curve [unknowns]float64

const (
	phase     = iota // rad from quadrature, within ±π/2
	amplitude        // ADC codes
	mean             // ADC codes
	slope            // rad for each loop DAC code
	unknowns
)

// fitter fits curves to readings at fixed codes by least squares. The curve is linear in its mean
// and in the sine and cosine of its phase, and is linearised in its slope about a guess. All that
// does not depend on the readings is worked out once, since the lock fits a hundred times a second.
type fitter struct {
	guess   curve
	design  *mat.Dense // a row for each code: cosine, sine, 1, derivative by the relative slope
	inverse mat.Dense  // its pseudo-inverse
	spread  curve      // the variances for an amplitude of 1 and readings of variance 1
}

func newFitter(codes []float64, guess curve) *fitter {
	f := &fitter{guess: guess, design: mat.NewDense(len(codes), unknowns, nil)}
	for i, code := range codes {
		angle := 2 * guess[slope] * code
		f.design.SetRow(i, []float64{math.Cos(angle), math.Sin(angle), 1, angle * math.Cos(angle+2*guess[phase])})
	}
	var normal, covariance mat.Dense
	normal.Mul(f.design.T(), f.design)
	_ = covariance.Inverse(&normal) // a poor inverse shows as a misfit, which every caller checks
	f.inverse.Mul(&covariance, f.design.T())

	sin, cos := math.Sincos(2 * guess[phase])
	along := func(a, b float64) float64 {
		return a*a*covariance.At(0, 0) + 2*a*b*covariance.At(0, 1) + b*b*covariance.At(1, 1)
	}
	f.spread = curve{along(cos, -sin) / 4, along(sin, cos), covariance.At(2, 2), covariance.At(3, 3) * square(guess[slope])}
	return f
}

// fit gives the curve and the rms of what it leaves, for each degree of freedom.
func (f *fitter) fit(levels []float64) (c curve, misfit float64) {
	var x [unknowns]float64
	for j := range x {
		for i, weight := range f.inverse.RawRowView(j) {
			x[j] += weight * levels[i]
		}
	}
	for i, rest := range levels {
		for j, term := range f.design.RawRowView(i) {
			rest -= term * x[j]
		}
		misfit += rest * rest
	}
	size := max(math.Hypot(x[0], x[1]), 1)
	c = curve{math.Atan2(x[0], x[1]) / 2, size, x[2], f.guess[slope] * (1 + x[3]/size)}
	return c, math.Sqrt(misfit / float64(len(levels)-unknowns))
}

// variance gives that of each unknown of c, when each reading has the variance given.
func (f *fitter) variance(c curve, each float64) curve {
	relative := each / square(c[amplitude])
	return curve{f.spread[phase] * relative, f.spread[amplitude] * each, f.spread[mean] * each, f.spread[slope] * relative}
}

// guessSlope uses the identity r(c-d) + r(c+d) = 2·cos(2·slope·d)·r(c) + constant, on evenly
// spaced codes. It gives NaN or 0 if the readings are nothing like a sine.
func guessSlope(codes, levels []float64) float64 {
	const d = 4 // far enough apart to stand above the noise, and near enough for Vπ down to 4096
	centre := levels[d : len(levels)-d]
	sides := make([]float64, len(centre))
	for i := range sides {
		sides[i] = levels[i] + levels[i+2*d]
	}
	_, twoCos := stat.LinearRegression(centre, sides, nil, false)
	return math.Acos(twoCos/2) / (2 * (codes[d] - codes[0]))
}

// levelVariance is that of the mean of count readings. Rounding averages out only if there is
// noise to dither it.
func levelVariance(noise float64, count int) float64 {
	return noise/float64(count) + math.Exp(-4*noise)/12
}
