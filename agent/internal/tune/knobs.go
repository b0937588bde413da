package tune

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lightloop/lightloop/agent/internal/kernel"
	"github.com/lightloop/lightloop/agent/internal/regs"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
	"github.com/lightloop/lightloop/agent/internal/surrogate"
)

// knobs is a point of the search. Each runs from 0 to 1.
type knobs [knobCount]float64

const (
	knobGain = iota
	knobPhase
	knobInputScale
	knobNodeBias
	knobSmoothing // of the taps
	knobFocus     // the weight of the other inputs beside the target's own past

	// These choose among alternatives.
	knobDelay
	knobPattern
	knobTransform
	knobCount
)

// anchors are tried first. They span the kinds of reservoir that series tend to need.
var anchors = []knobs{
	{0.27, 0.3, 0.73, 0.6, 0.6, 0.6, 0.3, 0.1, 0.9}, // short memory, strongly nonlinear
	{0.3, 0.6, 0.15, 0.3, 0, 0.6, 0.9, 0.5, 0.1},    // long memory, weakly nonlinear
	{0.85, 0.8, 0.6, 0.6, 0, 0.6, 0.1, 0.9, 0.1},    // slow averages
	{0.1, 0.5, 0.65, 0.9, 0, 0.8, 0.9, 0.1, 0.9},    // almost a function of one row
	{0.12, 0.5, 0.33, 0.9, 0, 0.8, 0.9, 0.1, 0.9},   // short memory, gently curved
}

func randomKnobs(random *rand.Rand) *knobs {
	var k knobs
	for i := range k {
		k[i] = random.Float64()
	}
	return &k
}

// nudged moves each knob by about spread, and now and then takes another alternative.
func (k knobs) nudged(spread float64, random *rand.Rand) *knobs {
	for i := range k {
		if i < knobDelay {
			k[i] = min(max(k[i]+spread*random.NormFloat64(), 0), 1)
		} else if random.Float64() < 1.5*spread {
			k[i] = random.Float64()
		}
	}
	return &k
}

func logRange(knob, low, high float64) float64 { return low * math.Pow(high/low, knob) }

func pick[T any](knob float64, choices ...T) T { return choices[int(knob*float64(len(choices)))] }

// designOf turns the knobs of a design with the nodes and the lags of the best so far.
func (t *tuner) designOf(k knobs) (reservoir.Design, error) {
	nodes := t.best.Nodes
	d := reservoir.Default(nodes)
	d.Lags = t.best.Lags
	d.Phase = 0.3 + 0.485*k[knobPhase]
	kept := 1 - logRange(k[knobGain], 0.8, 0.015) // of a small signal, on each way round
	d.Gain = kept / math.Sin(2*d.Phase)
	d.InputScale = logRange(k[knobInputScale], 0.04, 1) * math.Sqrt(1-kept*kept) // The knob sets a node's swing.
	d.NodeBias = logRange(k[knobNodeBias], 0.01, 0.8)
	d.Delay = pick(k[knobDelay], delayOf(nodes, 0), delayOf(nodes, 1), delayOf(nodes, surrogate.Narrow.Lanes(nodes)), d.Delay)
	d.Pattern = pick(k[knobPattern], reservoir.Uniform, reservoir.Binary, reservoir.Banded)
	d.Input = pick(k[knobTransform], reservoir.ZScore, reservoir.Root)
	if smoothing := 2*k[knobSmoothing] - 1; smoothing > 0 {
		d.Taps = lowPass(logRange(smoothing, 0.5, 8))
	}
	d, err := equalised(d, t.bench.Response).Draw(len(t.seen.Inputs), t.Seed)
	if err == nil {
		t.focus(d, logRange(k[knobFocus], 0.1, 1))
	}
	return d, err
}

// delayOf makes each node feed the one so many places on, or back if the delay line is too short.
func delayOf(nodes, shift int) int {
	if nodes+shift > regs.MaxDelay {
		return nodes - shift
	}
	return max(nodes+shift, regs.MinDelay)
}

// lowPass decays by e in so many samples, and has a gain of 1.
func lowPass(samples float64) []float64 {
	taps := make([]float64, int(4*samples)+1)
	sum := 0.0
	for j := range taps {
		taps[j] = math.Exp(-float64(j) / samples)
		sum += taps[j]
	}
	kernel.Scale(taps, 1/sum)
	return taps
}

// focus weakens the mask of each input but the target, and keeps the size of the drive.
func (t *tuner) focus(d reservoir.Design, weight float64) {
	own := slices.Index(t.seen.Inputs, t.seen.Targets[0])
	if own < 0 {
		return
	}
	others := float64(d.Channels() - 1)
	kernel.Scale(d.Mask, weight*math.Sqrt((1+others)/(1+others*weight*weight)))
	kernel.Scale(d.Mask[own*d.Nodes:][:d.Nodes], 1/weight)
}

// equalised adds taps that undo a detector's leak, so that the loop behaves as designed. A response
// with no short and stable inverse is left alone.
func equalised(d reservoir.Design, response []float64) reservoir.Design {
	const most, negligible = 12, 4e-3
	if len(response) == 1 || response[0] < 0.3 {
		return d
	}
	// Long division of the taps by the response, scaled to leave the first tap as it is.
	taps := append(slices.Clone(d.Taps), make([]float64, most)...)
	for j := range taps {
		kernel.Axpy(taps[j+1:min(j+len(response), len(taps))], -taps[j]/response[0], response[1:])
	}
	last := len(taps) - 1
	for last > 0 && math.Abs(taps[last]) < negligible*taps[0] {
		last--
	}
	undone := d
	undone.Taps, undone.Gain = taps[:last+1], d.Gain/response[0]
	if last == len(taps)-1 || undone.Check() != nil {
		return d
	}
	return undone
}
