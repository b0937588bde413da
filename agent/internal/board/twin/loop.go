package twin

import (
	"github.com/lightloop/lightloop/agent/internal/kernel"
	"github.com/lightloop/lightloop/agent/internal/regs"
)

// Stream follows docs/fabric.md. A sample depends on nothing newer than D samples ago, so up to D
// of them go through each stage together.
func (c *core) Stream(in, out []uint32, last bool) error {
	if c.fir == nil {
		c.fir = kernel.NewFIR(c.taps[:c.setting(regs.TapCount)])
	}
	if len(in) > 0 {
		c.status |= regs.StatusBusy
	}
	c.out = out
	c.beginPacket()
	for len(in) > 0 {
		room := int(c.setting(regs.Delay)) - c.owedRuns
		beats := in[:kernel.Span(in[:min(len(in), room)])]
		in = in[len(beats):]
		switch op := beats[0] >> 16; op {
		case regs.OpRun:
			c.run(beats)
		case regs.OpProbe:
			codes := c.scratch[:len(beats)]
			kernel.Low(codes, beats)
			c.expose(regs.OpProbe, codes)
		default:
			c.drain()
			c.load(op, beats)
		}
	}
	c.drain()
	if last {
		c.status &^= regs.StatusBusy
	}
	return nil
}

func (c *core) run(beats []uint32) {
	c.replay()
	inputs := c.scratch[:len(beats)]
	kernel.Low(inputs, beats)
	delayed := c.filtered.last(int(c.setting(regs.Delay)) - c.owedRuns)[:len(beats)]
	codes := c.codes.push(len(beats))
	c.dacClips += uint32(kernel.Affine(codes, delayed, inputs, c.setting(regs.Gain), c.setting(regs.Offset)))
	c.expose(regs.OpRun, codes)
}

// expose sends codes through the nonlinearity. Their readings come to retire, now or later.
func (c *core) expose(op uint32, codes []int16) {
	if c.optical() {
		c.tick(op, codes)
		return
	}
	readings := c.readings[:len(codes)]
	kernel.Sine(readings, codes)
	c.retire(op, readings)
}

func (c *core) retire(op uint32, readings []int16) {
	if op == regs.OpProbe {
		c.echo(readings)
		return
	}
	n := len(readings)
	raw, filtered := c.raw.push(n), c.filtered.push(n)
	c.trimClips += uint32(kernel.Affine(raw, readings, nil, c.setting(regs.TrimGain), c.setting(regs.TrimOffset)))
	c.firClips += uint32(c.fir.Apply(filtered, c.raw.last(n+int(c.setting(regs.TapCount))-1)))
	kernel.Join(c.out[:n], raw, filtered)
	c.out = c.out[n:]
	c.samples += uint64(n)
}

func (c *core) load(op uint32, beats []uint32) {
	values := c.scratch[:len(beats)]
	switch op {
	case regs.OpLoadDelay:
		values = c.filtered.push(len(beats))
	case regs.OpLoadHistory:
		values = c.raw.push(len(beats))
	case regs.OpLoadCode:
		values = c.codes.push(len(beats))
	default:
		c.status |= regs.StatusBadOp
	}
	kernel.Low(values, beats)
	c.echo(values)
}

var zeros [regs.MaxDelay]int16

// echo writes replies whose upper half is zero.
func (c *core) echo(values []int16) {
	kernel.Join(c.out[:len(values)], values, zeros[:len(values)])
	c.out = c.out[len(values):]
}
