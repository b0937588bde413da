package bias

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/fabric"
	"github.com/lightloop/lightloop/agent/internal/regs"
)

const (
	sweepPoints = 65
	sweepHold   = 192 // readings a point, each way
	// The loop DAC must reach past the trough and the peak, and resolve 2e-4 rad.
	leastVpi, mostVpi = nominalVpi / 4, nominalVpi * 3 / 2
)

// calibrate measures the bench in the order in which each part needs the last: the timing, the
// curve through the loop DAC, and then, by the phase of that curve, the bias DAC.
func (l *Lock) calibrate(ctx context.Context) (api.Calibration, error) {
	c := api.Calibration{Optics: true}
	if err := l.dac.set(midscale); err != nil {
		return c, err
	}
	for _, part := range []func(context.Context, *api.Calibration) error{l.measureTiming, l.sweepSignal, l.sweepBias} {
		if err := part(ctx, &c); err != nil {
			return c, err
		}
	}
	return c, nil
}

func (l *Lock) setPath(latency, replay int) error {
	l.path = fabric.Path{Modulator: true, Latency: latency, Replay: replay}
	return l.driver.SetPath(l.path)
}

// spread gives codes evenly spaced over the 16 bits from first. Only the last is one short.
func spread(count int, first float64) []float64 {
	codes := floats.Span(make([]float64, count), first, first+math.MaxUint16+1)
	codes[count-1]--
	return codes
}

// checkSteady refuses a staircase that met a glitch, which would pass for noise and bend the result.
// From first on, each reading of each step must lie near what is usual for it. The noise is judged
// from differences after settled, which a glitch hardly changes.
func checkSteady(readings []int16, length, settled, first int, usual func(step, i int) float64) error {
	const apart, slack = 8, 200 // ticks; ADC codes
	var worst, differences, count float64
	for step := range len(readings) / length {
		r := readings[step*length:][:length]
		for i := first; i < length; i++ {
			worst = max(worst, math.Abs(float64(r[i])-usual(step, i)))
		}
		for i := settled + apart; i < length; i++ {
			differences, count = differences+math.Abs(float64(r[i])-float64(r[i-apart])), count+1
		}
	}
	if worst > gate*differences/count+slack {
		return refuse("the light jumped by %.0f ADC codes during a sweep: check that the laser is steady, and that the bias settles within settle_microseconds", worst)
	}
	return nil
}

// sweepSignal fits the curve. It sweeps up and then down, so that drift does not pass for Vπ.
func (l *Lock) sweepSignal(ctx context.Context, c *api.Calibration) error {
	codes := spread(sweepPoints, math.MinInt16)
	back := slices.Clone(codes)
	slices.Reverse(back)
	readings, err := l.staircase(ctx, slices.Concat(codes, back), l.pattern.skip+sweepHold)
	if err != nil {
		return err
	}
	both := make([]float64, 2*sweepPoints)
	noise, count := average(both, readings, l.pattern.skip)
	levels := make([]float64, sweepPoints)
	for i := range levels {
		levels[i] = (both[i] + both[len(both)-1-i]) / 2
	}
	skip := l.pattern.skip
	if err := checkSteady(readings, skip+sweepHold, skip, skip, func(step, _ int) float64 { return levels[min(step, len(both)-1-step)] }); err != nil {
		return err
	}
	if max(floats.Max(levels), -floats.Min(levels))+2*math.Sqrt(noise) >= math.MaxInt16 {
		return errClips
	}
	fitted, variance, err := fitSweep(codes, levels, levelVariance(noise, 2*count))
	if err != nil {
		return err
	}
	vpi := math.Pi / 2 / fitted[slope]
	c.Vpi = api.Estimate{Value: vpi, Sigma: vpi * math.Sqrt(variance[slope]) / fitted[slope]}
	c.Phase = api.Estimate{Value: math.Mod(fitted[phase]+math.Pi/4+math.Pi, math.Pi), Sigma: math.Sqrt(variance[phase])}
	c.Span = api.Estimate{Value: 2 * fitted[amplitude], Sigma: 2 * math.Sqrt(variance[amplitude])}
	c.Dark = api.Estimate{Value: fitted[mean] - fitted[amplitude], Sigma: math.Sqrt(variance[mean] + variance[amplitude])}
	c.Noise = api.Estimate{Value: math.Sqrt(noise), Sigma: math.Sqrt(noise / float64(2*len(both)*count))}
	c.Curve = fitted.beside(codes, levels)
	l.pattern.tune(fitted[slope])
	return nil
}

// sweepTable reads the fabric's table, to show beside the curve that it is meant to be.
func (l *Lock) sweepTable(ctx context.Context) error {
	codes := spread(sweepPoints, math.MinInt16)
	readings, err := l.staircase(ctx, codes, 2)
	if err != nil {
		return err
	}
	levels := make([]float64, sweepPoints)
	average(levels, readings, 0)
	l.calibration.Curve = curve{amplitude: regs.LightSpan / 2, slope: 1 / l.point.CodesPerRadian}.beside(codes, levels)
	return nil
}

func (c curve) beside(codes, levels []float64) api.Curve {
	fitted := make([]float64, len(codes))
	for i, code := range codes {
		fitted[i] = c[mean] + c[amplitude]*math.Sin(2*(c[phase]+c[slope]*code))
	}
	return api.Curve{Codes: codes, Measured: levels, Fitted: fitted}
}

// fitSweep is Gauss-Newton, for levels that each have the variance given.
func fitSweep(codes, levels []float64, each float64) (c, variance curve, err error) {
	c[slope] = guessSlope(codes, levels)
	var f *fitter
	var misfit float64
	for range 5 {
		if !(c[slope] > 0) {
			return c, c, refuse("the readings do not follow a sin² curve of the loop DAC's codes: check the converters' coding and that the laser is steady")
		}
		f = newFitter(codes, c)
		c, misfit = f.fit(levels)
	}
	switch vpi := math.Pi / 2 / c[slope]; {
	case !(misfit < distortion*c[amplitude]+2*math.Sqrt(each)):
		err = refuse("the readings lie %.0f ADC codes rms off the nearest sin² curve: check the converters' coding, that no amplifier saturates, and that the laser is steady", misfit)
	case vpi < leastVpi || vpi > mostVpi:
		err = refuse("Vπ is %.0f loop DAC codes, outside %d to %d: change the gain of the loop DAC's amplifier", vpi, leastVpi, mostVpi)
	case c[amplitude] < leastAmplitude:
		err = tooDim(2 * c[amplitude])
	}
	return c, f.variance(c, max(each, misfit*misfit)), err
}
