package twin

import (
	"github.com/lightloop/lightloop/agent/internal/board"
	"github.com/lightloop/lightloop/agent/internal/regs/axidma"
)

// earlyBeats is how many beats S2MM accepts with no transfer armed (PG022).
const earlyBeats = 4

type channel struct {
	control, status, address, length uint32
	active                           bool
}

// dma is the AXI DMA in direct mode. What PG021 leaves undefined raises InternalError.
type dma struct {
	core       Core
	memory     *memory
	lengthBits int
	fault      Fault

	mm2s, s2mm  channel
	resetting   bool // a reset takes one poll, and writes are lost until then
	coreEnabled bool
	backlog     int // replies of an abandoned packet, still in the core
	intake      int // those of them that S2MM has swallowed
}

func (d *dma) reset() {
	d.mm2s = channel{status: axidma.Halted}
	d.s2mm = d.mm2s
	d.intake = min(d.backlog, earlyBeats)
	d.backlog -= d.intake
}

func (d *dma) enableCore(on bool) {
	d.coreEnabled = on
	if !on {
		d.backlog = 0
	}
}

func (d *dma) channelAt(offset uint32) (*channel, uint32) {
	if offset >= axidma.S2MM {
		return &d.s2mm, offset - axidma.S2MM
	}
	return &d.mm2s, offset
}

func (d *dma) Read(offset uint32) uint32 {
	c, register := d.channelAt(offset)
	switch register {
	case axidma.Control:
		if d.resetting {
			d.resetting = false
			return axidma.Reset
		}
		return c.control
	case axidma.Status:
		status := c.status
		if c.control&axidma.Run != 0 {
			c.status &^= axidma.Halted // starting takes one poll too
		}
		return status
	case axidma.Address:
		return c.address
	case axidma.Length:
		return c.length
	}
	return 0
}

func (d *dma) Write(offset, value uint32) {
	if d.resetting {
		return
	}
	c, register := d.channelAt(offset)
	switch register {
	case axidma.Control:
		c.setControl(value)
		if value&axidma.Reset != 0 {
			d.reset()
			d.resetting = true
		}
	case axidma.Status:
		c.status &^= value & axidma.Interrupts
	case axidma.Address:
		c.address = value
	case axidma.Length:
		d.start(c, value&(1<<d.lengthBits-1))
	}
}

func (c *channel) setControl(value uint32) {
	c.control = value
	if c.status&axidma.Errors != 0 {
		c.control &^= axidma.Run
	}
	if c.control&axidma.Run == 0 {
		c.status = c.status&^axidma.Idle | axidma.Halted
		c.active = false
	}
}

func (d *dma) start(c *channel, length uint32) {
	switch {
	case length == 0 || c.status&axidma.Halted != 0:
	case c.active, c.address%(4*board.Alignment) != 0, length%4 != 0,
		c == &d.mm2s && !d.s2mm.active:
		c.fail(axidma.InternalError)
	case d.memory.at(c.address, length) == nil:
		c.fail(axidma.DecodeError)
	default:
		c.length, c.active = length, true
		c.status &^= axidma.Idle
	}
}

func (c *channel) fail(bits uint32) {
	c.status |= bits | axidma.OnError
	c.setControl(c.control)
}

func (c *channel) complete(beats int) {
	c.length, c.active = uint32(4*beats), false
	c.status |= axidma.Idle | axidma.OnComplete
}

// move runs the transfer that both channels are set for, if there is one.
func (d *dma) move() error {
	if !d.mm2s.active || !d.s2mm.active || !d.coreEnabled {
		return nil
	}
	in := d.memory.at(d.mm2s.address, d.mm2s.length)
	out := d.memory.at(d.s2mm.address, d.s2mm.length)
	if d.intake+d.backlog+len(in) > len(out) {
		d.s2mm.fail(axidma.InternalError) // the packet overruns its buffer
		return nil
	}
	if d.fault.stops() {
		return d.stop(in, out)
	}
	in = in[:len(in)-d.fault.Short]
	d.fault.Short = 0
	d.mm2s.complete(len(in))
	d.s2mm.complete(len(in))
	return d.core.Stream(in, out[:len(in)], true)
}

func (d *dma) interrupting() bool {
	pending := d.mm2s.status&d.mm2s.control | d.s2mm.status&d.s2mm.control
	if d.fault.LoseInterrupt {
		d.fault.LoseInterrupt = false
		return false
	}
	return pending&axidma.Interrupts != 0
}
