package reservoir

import (
	"math"

	"github.com/lightloop/lightloop/agent/internal/bias"
	"github.com/lightloop/lightloop/agent/internal/fabric"
	"github.com/lightloop/lightloop/agent/internal/regs"
)

// program is a design in the fabric's units. The conversions to float64 in this file keep products
// from being fused with sums, so that every CPU makes the same codes.
type program struct {
	loop       fabric.Loop
	mask, bias []float32 // DAC codes

	codesPerRadian float64
	angle          float64 // θ when the filtered sample and the input are zero
}

func compile(d Design) program {
	taps := make([]int16, len(d.Taps))
	sum := 0
	for j, tap := range d.Taps {
		taps[j] = int16(math.Round(tap * (1 << regs.TapShift)))
		sum += int(taps[j])
	}
	// A trimmed code of zero is half the light. The curve repeats every π, and the DAC is centred on π/4.
	feedback := d.Gain * float64(sum) / (1 << regs.TapShift) * (0.5 - d.Rest())
	return program{
		loop:  fabric.Loop{Delay: d.Delay, Taps: taps},
		mask:  make([]float32, len(d.Mask)),
		bias:  make([]float32, len(d.Bias)),
		angle: float64(feedback) + math.Remainder(d.Phase-math.Pi/4, math.Pi) + math.Pi/4,
	}
}

// aim fits the program to where the modulator is now, and says whether the masks changed.
func (p *program) aim(d *Design, at bias.Point) bool {
	p.loop.Offset = int32(math.Round((p.angle - at.Phase) * at.CodesPerRadian))
	if p.codesPerRadian == at.CodesPerRadian {
		return false
	}
	p.codesPerRadian = at.CodesPerRadian
	p.loop.Gain = int32(math.Round(d.Gain * at.CodesPerRadian / regs.LightSpan * (1 << regs.GainShift)))
	for k, weight := range d.Mask {
		p.mask[k] = float32(weight * d.InputScale * at.CodesPerRadian)
	}
	for i, weight := range d.Bias {
		p.bias[i] = float32(weight * d.NodeBias * at.CodesPerRadian)
	}
	return true
}

// Rest is the light that is taken off before feeding back.
func (d Design) Rest() float64 {
	if d.Centred {
		return d.idleLight()
	}
	return 0
}

func (d Design) idleLight() float64 {
	sine := math.Sin(d.Phase)
	return float64(sine * sine)
}

// start is the state in which every run begins.
func (p *program) start(d Design) fabric.State {
	return fabric.Steady(p.loop, int16(math.Round((d.idleLight()-0.5)*regs.LightSpan)))
}
