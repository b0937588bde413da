package fabric

import (
	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/board"
	"github.com/lightloop/lightloop/agent/internal/regs"
)

// foldEvery is far fewer beats than could wrap a 32-bit counter.
const foldEvery = 1 << 28

// tally widens the fabric's 32-bit counters.
type tally struct {
	api.Counters
	unfolded int // beats since the last fold
}

func (t *tally) note(core board.Registers, beats int) {
	t.Transfers++
	if t.unfolded += beats; t.unfolded >= foldEvery {
		t.fold(core)
	}
}

func (t *tally) fold(core board.Registers) {
	widen := func(total *uint64, offset uint32) { *total += uint64(core.Read(offset) - uint32(*total)) }
	widen(&t.DACClips, regs.DACClips)
	widen(&t.TrimClips, regs.TrimClips)
	widen(&t.FIRClips, regs.FIRClips)
	widen(&t.Drains, regs.Drains)
	low := core.Read(regs.SamplesLow) // latches the high word
	t.Samples = uint64(core.Read(regs.SamplesHigh))<<32 | uint64(low)
	t.unfolded = 0
}

// Counters reads the fabric's counters, beside the driver's own.
func (d *Driver) Counters() api.Counters {
	d.tally.fold(d.core)
	return d.tally.Counters
}
