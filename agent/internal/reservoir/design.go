package reservoir

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/regs"
)

// Design is a reservoir in radians and normalised light, so that it serves on any bench. With the
// light p = sin²θ, node i = k mod Nodes and the scaled input row z:
//
//	θ[k] = Gain·(Taps ∗ (p − rest))[k − Delay] + InputScale·Σ Mask[c·Nodes+i]·z[c] + NodeBias·Bias[i] + Phase
type Design struct {
	Nodes    int       `json:"nodes" toml:"nodes"`
	Delay    int       `json:"delay" toml:"delay"`
	Gain     float64   `json:"gain" toml:"gain"`
	Phase    float64   `json:"phase" toml:"phase"`
	Centred  bool      `json:"centred" toml:"centred"`   // rest is sin²Phase, else 0
	Filtered bool      `json:"filtered" toml:"filtered"` // the states are Taps ∗ p, else p
	Taps     []float64 `json:"taps" toml:"taps"`

	Input      Transform `json:"input" toml:"input"`
	Lags       int       `json:"lags" toml:"lags"` // input rows that the readout sees; 0 chooses
	InputScale float64   `json:"input_scale" toml:"input_scale"`
	NodeBias   float64   `json:"node_bias" toml:"node_bias"`
	Pattern    Pattern   `json:"mask" toml:"mask"`
	Mask       []float64 `json:"mask_weights" toml:"mask_weights,omitempty"` // empty until Draw
	Bias       []float64 `json:"bias_weights" toml:"bias_weights,omitempty"`
}

// Transform names how an input column becomes z.
type Transform string

// The transforms.
const (
	ZScore Transform = "zscore" // mean 0, deviation 1
	Root   Transform = "sqrt"   // the same, of the root of the height above the lowest value
	Peak   Transform = "peak"   // divided by the largest magnitude
	Raw    Transform = "raw"
)

// Pattern names how a mask is drawn.
type Pattern string

// The patterns.
const (
	Uniform Pattern = "uniform" // in [-1, 1]
	Binary  Pattern = "binary"  // ±1
	// Banded is Uniform, weakened on most of each half of the nodes. The strongly driven nodes
	// supply nonlinearity and the others memory.
	Banded Pattern = "banded"
)

const (
	// DefaultNodes is the paper's.
	DefaultNodes = 400
	// MaxGain leaves the GAIN register room for a Vπ 30% above nominal.
	MaxGain = 9
	// MaxTap is the largest that Q2.14 holds.
	MaxTap = float64(math.MaxInt16) / (1 << regs.TapShift)

	maxWeight = 1e12 // keeps the mask's float32 sums finite
)

// Default is a good design for series whose nature is unknown.
func Default(nodes int) Design {
	const loopGain, phase = 0.68, 0.553
	delay := 3*nodes/2 - 1
	if delay > regs.MaxDelay {
		delay = nodes - 1
	}
	return Design{
		Nodes: nodes, Delay: max(delay, regs.MinDelay), Taps: []float64{1},
		Gain: loopGain / math.Sin(2*phase), Phase: phase, Centred: true,
		Input: ZScore, InputScale: 0.562, Pattern: Banded,
	}
}

// Paper is the design of Kumar et al., with their G = 0.58, γ = 0.5 and φ = 0.1π. They do not give
// their filter, mask or scaling; these reproduce their results. The filter's group delay is left
// uncompensated, since that is what mixes the nodes.
func Paper(nodes int) Design {
	const gain = math.Pi / 2 * 0.58
	return Design{
		Nodes: nodes, Delay: max(nodes, regs.MinDelay), Taps: bandPass(regs.MaxTaps, 0.001, 0.45),
		Gain: gain, Phase: 0.1 * math.Pi, Filtered: true,
		Input: Peak, InputScale: gain * 0.5, Pattern: Uniform,
	}
}

// bandPass is a Hamming-windowed filter with gain 1 in mid-band. Edges are fractions of the
// sample rate, and count is even.
func bandPass(count int, low, high float64) []float64 {
	taps := make([]float64, count)
	gain := 0.0
	for j := range taps {
		t := float64(j) - float64(count-1)/2
		window := 0.54 + 0.46*math.Cos(2*math.Pi*t/float64(count-1))
		taps[j] = window * (math.Sin(2*math.Pi*high*t) - math.Sin(2*math.Pi*low*t)) / (math.Pi * t)
		gain += taps[j] * math.Cos(math.Pi*(low+high)*t)
	}
	for j := range taps {
		taps[j] /= gain
	}
	return taps
}

// Channels is the width of an input row, once the mask is drawn.
func (d Design) Channels() int { return len(d.Mask) / d.Nodes }

// Draw returns the design with a mask and node biases, keeping any that it has.
func (d Design) Draw(channels int, seed uint64) (Design, error) {
	if err := d.Check(); err != nil {
		return d, err
	}
	if len(d.Mask) == 0 {
		d.Mask = d.drawMask(channels, rand.New(rand.NewPCG(seed, 1)))
	} else if d.Channels() != channels {
		return d, api.Errorf(api.Invalid, "the design's mask_weights are for %d inputs and the data has %d: choose the same inputs, or delete mask_weights", d.Channels(), channels)
	}
	if len(d.Bias) == 0 {
		random := rand.New(rand.NewPCG(seed, 2))
		d.Bias = make([]float64, d.Nodes)
		for i := range d.Bias {
			d.Bias[i] = 2*random.Float64() - 1
		}
	}
	return d, nil
}

func (d Design) drawMask(channels int, random *rand.Rand) []float64 {
	mask := make([]float64, channels*d.Nodes)
	half := max(d.Nodes/2, 1)
	for k := range mask {
		weight := 2*random.Float64() - 1
		if d.Pattern == Binary {
			weight = math.Copysign(1, weight)
		}
		if d.Pattern == Banded && 100*(k%d.Nodes%half) >= 37*half {
			weight *= 0.153
		}
		mask[k] = weight / math.Sqrt(float64(channels)) // the drive does not grow with the channels
	}
	return mask
}

// Check refuses a design that the fabric cannot run.
func (d Design) Check() error {
	switch {
	case d.Nodes < 1 || d.Nodes > api.MaxNodes:
		return badDesign("nodes is %d; use 1 to %d", d.Nodes, api.MaxNodes)
	case d.Delay < regs.MinDelay || d.Delay > regs.MaxDelay:
		return badDesign("delay is %d; use %d to %d", d.Delay, regs.MinDelay, regs.MaxDelay)
	case len(d.Taps) < 1 || len(d.Taps) > regs.MaxTaps:
		return badDesign("it has %d taps; use 1 to %d", len(d.Taps), regs.MaxTaps)
	case !within(MaxTap, d.Taps...):
		return badDesign("every tap must be above -2 and below 2; scale them down and raise gain")
	case !within(MaxGain, d.Gain):
		return badDesign("gain is %g; use -%d to %d radians for full light", d.Gain, MaxGain, MaxGain)
	case !within(2*math.Pi, d.Phase):
		return badDesign("phase is %g; give it in radians, from -2π to 2π", d.Phase)
	case !slices.Contains([]Transform{ZScore, Root, Peak, Raw}, d.Input):
		return badDesign("input is %q; use zscore, sqrt, peak or raw", d.Input)
	case !slices.Contains([]Pattern{Uniform, Binary, Banded}, d.Pattern):
		return badDesign("mask is %q; use uniform, binary or banded", d.Pattern)
	case d.Lags < 0 || d.Lags > api.MaxLags:
		return badDesign("lags is %d; use 0 to %d", d.Lags, api.MaxLags)
	case len(d.Mask)%d.Nodes != 0 || len(d.Bias) != 0 && len(d.Bias) != d.Nodes:
		return badDesign("%d mask_weights and %d bias_weights do not fit %d nodes; give one a node, or delete them", len(d.Mask), len(d.Bias), d.Nodes)
	case !within(maxWeight, d.InputScale, d.NodeBias) || !within(1e3, d.Mask...) || !within(1e3, d.Bias...):
		return badDesign("input_scale and node_bias must be within ±%g, and their weights within ±1000", maxWeight)
	}
	return nil
}

func badDesign(format string, args ...any) error {
	return api.Errorf(api.Invalid, "the design is outside the fabric's limits: "+format, args...)
}

// within is false for NaN too.
func within(limit float64, values ...float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return !(math.Abs(v) <= limit) })
}
