package bias

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/regs"
)

const (
	// slowHold outlasts the longest latency and replay, and leaves settledHold readings after them.
	slowHold    = regs.MaxLatency + regs.MaxReplay + settledHold
	settledHold = 32
	edges       = 128
	// leastReplay allows for a memory too faint to measure.
	leastReplay = 4
)

// measureTiming finds the latency and the impulse response from steps between the darkest and the
// brightest code, where the phase hardly matters, and sets the path and the pattern by them.
func (l *Lock) measureTiming(ctx context.Context, c *api.Calibration) error {
	if err := l.setPath(1, l.path.Replay); err != nil {
		return err
	}
	dark, bright, err := l.findExtremes(ctx)
	if err != nil {
		return err
	}
	rest, sigma, err := l.stepResponse(ctx, dark, bright)
	if err != nil {
		return err
	}
	late := slices.IndexFunc(rest, func(r float64) bool { return r < 1-max(gate*sigma, 0.002) })
	if c.Latency = 1 + late; late < 0 || c.Latency > regs.MaxLatency {
		return refuse("the converters' latency is more than the fabric's limit of %d ticks: shorten the analogue path", regs.MaxLatency)
	}
	rest = extend(rest[late:], sigma)
	if len(rest) > regs.MaxReplay {
		return refuse("the analogue path remembers more than the %d samples that the fabric can replay: widen the detector's bandwidth, and check that the laser is steady", regs.MaxReplay)
	}
	before := 1.0
	for _, r := range rest {
		c.Response, before = append(c.Response, before-r), r
	}
	c.ResponseSigma = math.Sqrt2 * sigma
	l.pattern.skip = 1 + outlasts(rest, 2e-4)
	l.pattern.rise = 1 + outlasts(rest, 0.1)
	return l.setPath(c.Latency, max(len(rest), leastReplay))
}

func (l *Lock) findExtremes(ctx context.Context) (dark, bright float64, err error) {
	codes := spread(17, math.MinInt16)
	readings, err := l.staircase(ctx, codes, slowHold)
	if err != nil {
		return 0, 0, err
	}
	levels := make([]float64, len(codes))
	average(levels, readings, slowHold-settledHold)
	if span := floats.Max(levels) - floats.Min(levels); span < leastAmplitude {
		return 0, 0, tooDim(span)
	}
	return codes[floats.MinIdx(levels)], codes[floats.MaxIdx(levels)], nil
}

// stepResponse gives the part of a step that is still to come at each tick, and its uncertainty.
func (l *Lock) stepResponse(ctx context.Context, dark, bright float64) (rest []float64, sigma float64, err error) {
	readings, err := l.staircase(ctx, slices.Repeat([]float64{dark, bright}, edges/2+1), slowHold)
	if err != nil {
		return nil, 0, err
	}
	readings = readings[2*slowHold:] // the first edge starts from who knows where
	cycle := make([]float64, 2*slowHold)
	for i, r := range readings {
		cycle[i%len(cycle)] += float64(r) / (edges / 2)
	}
	// Rising edges less falling ones run from minus the final value to plus it.
	rest = floats.SubTo(make([]float64, slowHold), cycle[slowHold:], cycle[:slowHold])
	final := stat.Mean(rest[slowHold-settledHold:], nil)
	if final < leastAmplitude {
		return nil, 0, tooDim(final)
	}
	if err := checkSteady(readings, slowHold, slowHold-settledHold, 0, func(step, i int) float64 { return cycle[step%2*slowHold+i] }); err != nil {
		return nil, 0, err
	}
	for i, r := range rest {
		rest[i] = (final - r) / (2 * final)
	}
	noise, _ := average(make([]float64, edges), readings, slowHold-settledHold)
	return rest, math.Sqrt(levelVariance(noise, edges)) / final, nil
}

// extend replaces the tail of a step response, from where it sinks into the noise, with the decay
// seen until there. It ends with 0, once less than an ADC code is left.
func extend(rest []float64, sigma float64) []float64 {
	rest = rest[:outlasts(rest, 5*sigma)]
	if n := len(rest); n > 0 {
		sum := floats.Norm(rest, 1)
		decay := sum / (1 + sum - math.Abs(rest[n-1])) // each over the one before, starting from 1
		for r := rest[n-1] * decay; math.Abs(r) > 1e-5 && len(rest) <= regs.MaxReplay; r *= decay {
			rest = append(rest, r)
		}
	}
	return append(rest, 0)
}

// outlasts counts the ticks until rest stays within a limit.
func outlasts(rest []float64, limit float64) int {
	n := len(rest)
	for n > 0 && math.Abs(rest[n-1]) <= limit {
		n--
	}
	return n
}
