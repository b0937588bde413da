package twin

import "github.com/lightloop/lightloop/agent/internal/regs"

// dropped tags the ticks of replays and drains, beside the opcodes that tag the others.
const dropped = ^uint32(0)

// burst is a row of ticks with one tag.
type burst struct {
	tag   uint32
	ticks int
}

// analogue is what is on its way through the converters.
type analogue struct {
	flying   []burst // always LATENCY ticks in all, oldest first
	owedRuns int     // run samples among them
	newest   uint32  // the tag of the last tick
	lastCode int16
	readings [regs.MaxDelay]int16
}

func (c *core) optical() bool { return c.setting(regs.Modulator) == 1 }

func (c *core) beginPacket() {
	c.flying = append(c.flying[:0], burst{dropped, int(c.setting(regs.Latency))})
	c.newest = dropped
}

// tick sends codes to the DAC, and retires the readings of earlier ticks that arrive meanwhile.
func (c *core) tick(tag uint32, codes []int16) {
	if len(codes) == 0 {
		return
	}
	c.flying = append(c.flying, burst{tag, len(codes)})
	c.newest, c.lastCode = tag, codes[len(codes)-1]
	if tag == regs.OpRun {
		c.owedRuns += len(codes)
	}
	readings := c.readings[:len(codes)]
	c.converters.Convert(codes, readings)
	for len(readings) > 0 {
		oldest := &c.flying[0]
		n := min(oldest.ticks, len(readings))
		if oldest.tag == regs.OpRun {
			c.owedRuns -= n
		}
		if oldest.tag != dropped {
			c.retire(oldest.tag, readings[:n])
		}
		readings = readings[n:]
		if oldest.ticks -= n; oldest.ticks == 0 {
			c.flying = append(c.flying[:0], c.flying[1:]...)
		}
	}
}

func (c *core) replay() {
	if c.optical() && c.newest != regs.OpRun {
		c.tick(dropped, c.codes.last(int(c.setting(regs.Replay))))
	}
}

func (c *core) drain() {
	if c.newest == dropped {
		return
	}
	codes := c.scratch[:c.setting(regs.Latency)]
	fill(codes, c.lastCode)
	c.tick(dropped, codes)
	c.drains++
}
