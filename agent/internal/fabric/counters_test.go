package fabric

import (
	"testing"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/board"
	"github.com/lightloop/lightloop/agent/internal/regs"
)

// aged is a core that has counted so much, and shows it 32 bits at a time.
type aged struct {
	board.Registers
	api.Counters
}

func (a *aged) Read(offset uint32) uint32 {
	return uint32(map[uint32]uint64{
		regs.SamplesLow: a.Samples, regs.SamplesHigh: a.Samples >> 32, regs.Drains: a.Drains,
		regs.DACClips: a.DACClips, regs.TrimClips: a.TrimClips, regs.FIRClips: a.FIRClips,
	}[offset])
}

// Nobody asks for the counters during 3.6 hours at 1 MS/s, in which the fabric's wrap three times.
// `make test-arm` runs this where an int has 32 bits.
func TestCountersOutlast32Bits(t *testing.T) {
	core := new(aged)
	d := Driver{core: core}
	for n := uint64(MaxBeats); n < 3<<32+MaxBeats; n += MaxBeats {
		core.Counters = api.Counters{Samples: n, DACClips: n - 1, TrimClips: n - 2, FIRClips: n - 3, Drains: n / 2, Transfers: n / MaxBeats}
		d.tally.note(core, MaxBeats)
	}
	if got := d.Counters(); got != core.Counters {
		t.Errorf("counted %+v, want %+v", got, core.Counters)
	}
}
