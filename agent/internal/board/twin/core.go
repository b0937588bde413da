package twin

import (
	"github.com/lightloop/lightloop/agent/internal/kernel"
	"github.com/lightloop/lightloop/agent/internal/regs"
)

// junk fills whatever docs/fabric.md calls undefined.
const junk = 0x5a5a

// core is the register side of the model. Its loop is in loop.go.
type core struct {
	converters Converters
	settings   [regs.TrimOffset/4 + 1]int32
	status     uint32
	taps       [regs.MaxTaps]int16
	fir        *kernel.FIR // built from taps when the next packet needs it

	samples                               uint64
	samplesHigh                           uint32
	dacClips, trimClips, firClips, drains uint32

	filtered, raw, codes tape
	analogue
	out     []uint32 // the replies still to be written
	scratch [regs.MaxDelay]int16
}

// NewCore models the core in Go. converters may be nil.
func NewCore(converters Converters) Core {
	c := &core{
		converters: converters,
		filtered:   newTape(regs.MaxDelay),
		raw:        newTape(regs.MaxTaps),
		codes:      newTape(regs.MaxReplay),
	}
	for offset, setting := range regs.Settings {
		c.settings[offset/4] = setting.Reset
	}
	c.forget()
	return c
}

func (c *core) Close() error { return nil }

func (c *core) setting(offset uint32) int32 { return c.settings[offset/4] }

func (c *core) Read(offset uint32) uint32 {
	switch offset {
	case regs.ID:
		return regs.Identity
	case regs.Version:
		return regs.Revision
	case regs.Capabilities:
		sizes := uint32(regs.MaxTaps<<regs.CapabilitiesTapsShift | regs.MaxDelay<<regs.CapabilitiesDelayShift)
		if c.converters == nil {
			return sizes
		}
		return sizes | regs.CapabilitiesConverters
	case regs.Status:
		return c.status
	case regs.SamplesLow:
		c.samplesHigh = uint32(c.samples >> 32)
		return uint32(c.samples)
	case regs.SamplesHigh:
		return c.samplesHigh
	case regs.DACClips:
		return c.dacClips
	case regs.TrimClips:
		return c.trimClips
	case regs.FIRClips:
		return c.firClips
	case regs.Drains:
		return c.drains
	}
	if _, ok := regs.Settings[offset]; ok {
		return uint32(c.setting(offset))
	}
	return 0
}

func (c *core) Write(offset, value uint32) {
	if !c.accept(offset, value) {
		c.status |= regs.StatusRefused
	}
}

func (c *core) accept(offset, value uint32) bool {
	busy := c.status&regs.StatusBusy != 0
	switch offset {
	case regs.Status:
		c.status &^= value &^ regs.StatusBusy
		return true
	case regs.Tap:
		index := value >> regs.TapIndexShift
		if busy || index >= regs.MaxTaps {
			return false
		}
		c.taps[index], c.fir = int16(value), nil
		return true
	}
	limits, ok := regs.Settings[offset]
	number := int32(value)
	if !ok || number < limits.Min || number > limits.Max || limits.Idle && busy {
		return false
	}
	if offset == regs.Modulator && number == 1 && c.converters == nil {
		return false
	}
	c.settings[offset/4] = number
	c.afterWrite(offset)
	return true
}

func (c *core) afterWrite(offset uint32) {
	switch offset {
	case regs.Enable:
		if c.setting(regs.Enable) == 0 {
			c.status &^= regs.StatusBusy
			c.forget()
		}
	case regs.TapCount:
		fill(c.taps[:c.setting(regs.TapCount)], junk)
		c.fir = nil
		c.forget()
	case regs.Modulator, regs.Replay, regs.Delay:
		c.forget()
	}
}

func (c *core) forget() {
	c.filtered.spoil()
	c.raw.spoil()
	c.codes.spoil()
}
