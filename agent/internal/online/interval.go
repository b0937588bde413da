package online

import "math"

// gauge keeps a width at a quantile of the recent errors, by online conformal quantile tracking
// on the logarithm: a miss widens the interval and a hit narrows it, in the ratio that balances
// at the coverage asked for. After n values the share of misses is within
// log(last width / first width) / (n·rate) of its aim, whatever the series does, unless the floor
// has held the width up.
type gauge struct {
	widen, narrow float64
	deviations    float64 // of a normal error that give the coverage
}

// newGauge is for errors that are known so many rows after their prediction.
func newGauge(coverage float64, delay int) gauge {
	const (
		rate     = 0.1
		patience = 10 // rows of delay beyond which that rate would overshoot
	)
	step := rate / max(float64(delay)/patience, 1)
	return gauge{math.Exp(step * coverage), math.Exp(step * (coverage - 1)), Deviations(coverage)}
}

// Deviations is the half-width that covers a share of a normal error, in standard deviations.
func Deviations(coverage float64) float64 { return math.Sqrt2 * math.Erfinv(coverage) }

// next is the width after a value with this anomaly score. It is never below floor.
func (g gauge) next(width, anomaly, floor float64) float64 {
	const widest = 1e100
	switch {
	case anomaly > 1 && width < widest:
		return width * g.widen
	case anomaly <= 1 && width*g.narrow > floor:
		return width * g.narrow
	}
	return width
}
