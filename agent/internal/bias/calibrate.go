package bias

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/fabric"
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
	c.Curve = api.Curve{Codes: codes, Measured: levels}
	for _, code := range codes {
		c.Curve.Fitted = append(c.Curve.Fitted, fitted.at(code))
	}
	l.pattern.tune(fitted[slope])
	return nil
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

// sweepBias follows the phase across the bias DAC's codes, and fits the stretch where it is straight.
func (l *Lock) sweepBias(ctx context.Context, c *api.Calibration) error {
	codes := spread(sweepPoints, 0)
	phases := make([]float64, sweepPoints)
	for i, code := range codes {
		if err := l.dac.set(int(code)); err != nil {
			return err
		}
		m, err := l.measure(ctx, idleHold)
		if err != nil {
			return err
		}
		if err := m.check(); err != nil {
			return err
		}
		phases[i] = m.curve[phase]
		if i > 0 {
			phases[i] = phases[i-1] + math.Remainder(phases[i]-phases[i-1], math.Pi)
		}
	}
	floats.AddConst(c.Phase.Value-phases[sweepPoints/2], phases)

	first, last, err := straightPart(phases)
	if err != nil {
		return err
	}
	x, y := codes[first:last+1], phases[first:last+1]
	atZero, perCode := stat.LinearRegression(x, y, nil, false)
	c.BiasCurve = api.Curve{Codes: codes, Measured: phases}
	for _, code := range codes {
		c.BiasCurve.Fitted = append(c.BiasCurve.Fitted, atZero+perCode*min(max(code, x[0]), x[len(x)-1]))
	}
	misfit := floats.Distance(y, c.BiasCurve.Fitted[first:last+1], 2) / math.Sqrt(float64(len(x)-2))
	relative := misfit / math.Sqrt(float64(len(x)-1)*stat.Variance(x, nil)) / math.Abs(perCode)
	vpi := math.Pi / 2 / perCode
	c.BiasVpi = api.Estimate{Value: vpi, Sigma: math.Abs(vpi) * relative}
	c.Rails = [2]int{int(x[0]), int(x[len(x)-1])}
	return nil
}

// straightPart finds the longest run of like steps in the phase, which must be long enough to unwind in.
func straightPart(phases []float64) (first, last int, err error) {
	rises := floats.SubTo(make([]float64, len(phases)-1), phases[1:], phases[:len(phases)-1])
	// Rails may flatten most of the steps and a jump may swell a few, so take the fourth largest.
	usual := slices.SortedFunc(slices.Values(rises), func(a, b float64) int { return cmp.Compare(b*b, a*a) })[3]
	start, alike := 0, 0
	for i, rise := range rises {
		if math.Abs(rise-usual) > math.Abs(usual)/3 {
			start = i + 1
			continue
		}
		alike++
		if i+1-start > last-first {
			first, last = start, i+1
		}
	}
	// A step at either end may have met a rail part of the way.
	if first > 0 && first < last {
		first++
	}
	if last < len(rises) && first < last {
		last--
	}
	const needed = math.Pi + 4*railGuard
	switch span := math.Abs(phases[last] - phases[first]); {
	case span >= needed:
		return first, last, nil
	case floats.Max(phases)-floats.Min(phases) < reach:
		err = refuse("the bias DAC does not move the phase: check its cable, its supply and its SPI mode")
	case alike == len(rises)-1 && last-first < len(rises)/2:
		err = refuse("the phase jumps at the bias DAC's midscale: set twos_complement to match its TC/SB pin")
	default:
		err = refuse("the bias DAC's range is too small: it spans %.2f Vπ, and unwinding needs %.2f; raise its amplifier's gain", span/(math.Pi/2), needed/(math.Pi/2))
	}
	return first, last, err
}
