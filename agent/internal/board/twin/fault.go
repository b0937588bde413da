package twin

// Fault spoils one transfer.
type Fault struct {
	Stall         bool   // the streams stop for good
	MM2S, S2MM    uint32 // the channel stops with these error bits
	After         int    // beats that pass before either of those
	Short         int    // the packet ends this many beats early
	LoseInterrupt bool
}

// Inject sets the fault of the next transfer.
func (b *Board) Inject(f Fault) { b.dma.fault = f }

// SetLengthBits gives the DMA another width of length register. Vivado's default is 14.
func (b *Board) SetLengthBits(bits int) { b.dma.lengthBits = bits }

func (f Fault) stops() bool { return f.Stall || f.MM2S|f.S2MM != 0 }

// stop ends a transfer in mid-packet, and leaves its last replies in the core.
func (d *dma) stop(in, out []uint32) error {
	fault := d.fault
	d.fault = Fault{}
	passed := min(fault.After, len(in))
	d.backlog = min(passed, 2*earlyBeats)
	if fault.MM2S != 0 {
		d.mm2s.fail(fault.MM2S)
	}
	if fault.S2MM != 0 {
		d.s2mm.fail(fault.S2MM)
	}
	return d.core.Stream(in[:passed], out[:passed], false)
}
