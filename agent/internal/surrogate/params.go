// Package surrogate trains a design by gradient, through a model of the loop in floats and through
// the ridge solve.
//
//	Design -> params -> loop.forward -> states -> evidence -> loss
//	            ^ Adam <- loop.backward <- ∂loss/∂states <-----'
//
// The model is only a guide: the caller scores what it trains on the real loop.
package surrogate

import (
	"math"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/kernel"
	"github.com/lightloop/lightloop/agent/internal/regs"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
)

// quadrature is the angle of half light, and the middle of the DAC's range. This package measures
// angles from it, so that the light less a half is sin(2a)/2.
const quadrature = math.Pi / 4

// Bench is what the calibration says about the path from the DAC to the ADC.
type Bench struct {
	Response []float64 // to one sample of light; it sums to 1
	Noise    float64   // rms, as a fraction of full light
	Reach    float64   // of the DAC either side of quadrature: at most π/2
}

// BenchOf simplifies a calibration. Rounding counts as noise, and the faint tail of the response
// joins the last tap that is kept.
func BenchOf(c api.Calibration) Bench {
	const rounding, faint = 0.5 / regs.LightSpan, 2e-4
	if len(c.Response) == 0 { // No calibration has succeeded, so the real loop will refuse.
		return Bench{Response: []float64{1}}
	}
	response := slices.Clone(c.Response)
	for last := len(response) - 1; last > 0 && math.Abs(response[last]) < faint; last-- {
		response[last-1] += response[last]
		response = response[:last]
	}
	return Bench{response, math.Hypot(c.LightNoise(), rounding), min(math.MaxInt16/c.Vpi.Value, 1) * math.Pi / 2}
}

// params are the numbers that are trained, or their gradient.
//
// They hold the angle at which each node rests, in place of its bias. A change of bias would move
// every node downstream; a change of rest moves one, which suits gradient descent far better.
type params struct {
	all                    []float64 // backs the others
	mask, rest, gain, taps []float64 // mask is channel-major; gain has one element
}

func newParams(d reservoir.Design) params {
	rest, gain := len(d.Mask), len(d.Mask)+d.Nodes
	all := make([]float64, gain+1+len(d.Taps))
	return params{all, all[:rest], all[rest:gain], all[gain : gain+1], all[gain+1:]}
}

// paramsOf finds where a design's nodes come to rest with no input.
func paramsOf(d reservoir.Design, b Bench) params {
	p := newParams(d)
	kernel.Axpy(p.mask, d.InputScale, d.Mask)
	p.gain[0] = d.Gain
	copy(p.taps, d.Taps)
	level := 0.5 // of the light that is fed back at quadrature
	if d.Centred {
		level -= math.Pow(math.Sin(d.Phase), 2)
	}
	offset := d.Phase - quadrature
	for _, tap := range d.Taps {
		offset += d.Gain * tap * level
	}
	for range 400 {
		for i, fed := range p.fedAtRest(d.Delay, b) {
			p.rest[i] += (fed + offset + d.NodeBias*d.Bias[i] - p.rest[i]) / 2 // Half steps do not oscillate.
		}
	}
	return p
}

// design returns d with p's values.
func (p params) design(d reservoir.Design, b Bench) reservoir.Design {
	d.Phase, d.Centred, d.InputScale, d.NodeBias = quadrature, true, 1, 1
	d.Gain, d.Taps, d.Mask = p.gain[0], slices.Clone(p.taps), slices.Clone(p.mask)
	d.Bias = slices.Clone(p.rest)
	kernel.Axpy(d.Bias, -1, p.fedAtRest(d.Delay, b))
	return d
}

// fedAtRest returns the angle that feedback brings to each node while all are at rest.
func (p params) fedAtRest(delay int, b Bench) []float64 {
	nodes := len(p.rest)
	fed := make([]float64, nodes)
	for i, angle := range p.rest {
		light := p.gain[0] * math.Sin(2*angle) / 2
		for j, tap := range p.taps {
			for k, response := range b.Response {
				fed[(i+delay+j+k)%nodes] += tap * response * light
			}
		}
	}
	return fed
}
