package bias

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/lightloop/lightloop/agent/api"
)

// sweepBias follows the phase across the bias DAC's codes, and fits the stretch where it is straight.
func (l *Lock) sweepBias(ctx context.Context, c *api.Calibration) error {
	codes := spread(sweepPoints, 0)
	phases := make([]float64, sweepPoints)
	for i, code := range codes {
		m, err := l.measureAt(ctx, int(code), idleHold)
		if err != nil {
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
	return l.checkBetween(ctx, int(x[len(x)/2]), perCode)
}

// checkBetween tries codes between those of the sweep, which cannot see a DAC with coarse steps,
// nor one so strong that the phase goes round between two points.
func (l *Lock) checkBetween(ctx context.Context, from int, perCode float64) error {
	var first float64
	for _, by := range []int{0, 383, 895} {
		m, err := l.measureAt(ctx, from+by, idleHold)
		if err != nil {
			return err
		}
		if by == 0 {
			first = m.curve[phase]
		}
		if off := math.Remainder(m.curve[phase]-first-perCode*float64(by), math.Pi); math.Abs(off) > reach {
			return refuse("small steps of the bias DAC land %.2f rad from where large ones predict: lower its amplifier's gain, and check that it takes all 16 bits", off)
		}
	}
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
