// Package fabric is the driver: the core's registers and the AXI DMA, on any board.Board.
//
// A transfer is one packet of beats out and as many replies back (docs/fabric.md). There are two
// pairs of buffers, so the next packet can be written, and the last one's replies read, while one
// is in flight:
//
//	fill Beats() -> Start -> (other work) -> Finish -> replies
//
// Any failure resets the fabric, which then holds no loop state but keeps its settings.
package fabric

import (
	"context"
	"slices"

	"periph.io/x/conn/v3/spi"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/board"
	"github.com/lightloop/lightloop/agent/internal/kernel"
	"github.com/lightloop/lightloop/agent/internal/regs"
)

// Driver drives one board. It is not safe for concurrent use.
type Driver struct {
	board board.Board
	core  board.Registers
	dma   dma

	path  Path
	loop  Loop
	epoch int64
	tally tally
}

// Path is the way from a DAC code to its reading.
type Path struct {
	Modulator bool // else the sin² table
	Latency   int  // converter ticks
	Replay    int  // codes replayed after a pause
}

// Trim turns readings into trimmed codes: round(Gain·r / 2¹⁵) + Offset.
type Trim struct{ Gain, Offset int32 }

// Loop is the feedback, in the units of the registers.
type Loop struct {
	Delay        int
	Taps         []int16
	Gain, Offset int32
}

// Open checks that the board holds the fabric that this driver knows, and resets it. The path is
// then the table, and the trim changes nothing.
func Open(b board.Board) (*Driver, error) {
	d := &Driver{board: b, core: b.Core(), dma: dma{board: b, registers: b.DMA()}}
	if id := d.core.Read(regs.ID); id != regs.Identity {
		return nil, api.Errorf(api.Incompatible, "the fabric's ID is %#08x, not Lightloop's %#08x: load lightloop.bit", id, regs.Identity)
	}
	if version := d.core.Read(regs.Version); version != regs.Revision {
		return nil, api.Errorf(api.Incompatible, "the fabric is version %d and this agent drives version %d: install the bitstream and the agent of one release", version, regs.Revision)
	}
	if err := d.reset(); err != nil {
		return nil, err
	}
	if err := d.SetPath(Path{Latency: 1}); err != nil {
		return nil, err
	}
	return d, d.SetTrim(Trim{Gain: 1 << regs.GainShift})
}

// Name says which board computes.
func (d *Driver) Name() string { return d.board.Name() }

// Bias reaches the bias DAC. It is nil on a board without optics.
func (d *Driver) Bias() spi.Conn { return d.board.Bias() }

// Clock is the board's.
func (d *Driver) Clock() board.Clock { return d.board.Clock() }

// Epoch grows whenever the fabric's loop state becomes undefined.
func (d *Driver) Epoch() int64 { return d.epoch }

// reset follows "Recovery" in docs/fabric.md.
func (d *Driver) reset() error {
	d.epoch++
	d.core.Write(regs.Enable, 0)
	if err := d.dma.reset(); err != nil {
		return err
	}
	d.core.Write(regs.Status, regs.StatusRefused|regs.StatusBadOp)
	d.core.Write(regs.Enable, 1)
	return nil
}

// SetPath selects the nonlinearity.
func (d *Driver) SetPath(p Path) error {
	if p == d.path {
		return nil
	}
	d.path = Path{}
	d.epoch++
	modulator := uint32(0)
	if p.Modulator {
		modulator = 1
	}
	d.core.Write(regs.Modulator, modulator)
	d.core.Write(regs.Latency, uint32(p.Latency))
	d.core.Write(regs.Replay, uint32(p.Replay))
	if d.refused() {
		return api.Errorf(api.Hardware, "the fabric refused the path %+v", p)
	}
	d.path = p
	return nil
}

// SetTrim sets the trim.
func (d *Driver) SetTrim(t Trim) error {
	d.core.Write(regs.TrimGain, uint32(t.Gain))
	d.core.Write(regs.TrimOffset, uint32(t.Offset))
	if d.refused() {
		return api.Errorf(api.Hardware, "the fabric refused the trim %+v", t)
	}
	return nil
}

// SetLoop sets the feedback, writing only what changed. Another delay or number of taps leaves
// the loop state undefined.
func (d *Driver) SetLoop(l Loop) error {
	old := d.loop
	sameTaps := slices.Equal(l.Taps, old.Taps)
	if sameTaps && l.Delay == old.Delay && l.Gain == old.Gain && l.Offset == old.Offset && old.Delay != 0 {
		return nil
	}
	d.loop = Loop{}
	if l.Delay != old.Delay || len(l.Taps) != len(old.Taps) || old.Delay == 0 {
		d.epoch++
		d.core.Write(regs.Delay, uint32(l.Delay))
		d.core.Write(regs.TapCount, uint32(len(l.Taps)))
		sameTaps = false
	}
	if !sameTaps {
		for index, tap := range l.Taps {
			d.core.Write(regs.Tap, uint32(index)<<regs.TapIndexShift|uint32(uint16(tap)))
		}
	}
	d.core.Write(regs.Gain, uint32(l.Gain))
	d.core.Write(regs.Offset, uint32(l.Offset))
	if d.refused() {
		return api.Errorf(api.Hardware, "the fabric refused delay %d, %d taps, gain %d and offset %d", l.Delay, len(l.Taps), l.Gain, l.Offset)
	}
	d.loop = Loop{l.Delay, append(old.Taps[:0], l.Taps...), l.Gain, l.Offset}
	return nil
}

func (d *Driver) refused() bool {
	if d.core.Read(regs.Status)&regs.StatusRefused == 0 {
		return false
	}
	d.core.Write(regs.Status, regs.StatusRefused)
	return true
}

// Beats is the buffer of the next packet, MaxBeats long.
func (d *Driver) Beats() []uint32 { return d.dma.beats() }

// Start sends count beats of Beats from first, which is a multiple of board.Alignment.
func (d *Driver) Start(first, count int) error {
	return d.recoverFrom(d.dma.start(first, count))
}

// Finish waits for the packet in flight. Its replies stay valid through the next Start.
func (d *Driver) Finish(ctx context.Context) ([]uint32, error) {
	replies, err := d.dma.finish(ctx)
	d.tally.note(d.core, len(replies))
	return replies, d.recoverFrom(err)
}

func (d *Driver) recoverFrom(err error) error {
	if err == nil {
		return nil
	}
	d.tally.Faults++
	if again := d.reset(); again != nil {
		return api.Errorf(api.Hardware, "%w; then %w", err, again)
	}
	return err
}

// Probe sends codes through the nonlinearity with the loop open, and gives the untrimmed readings.
// It has buffers of its own, so it disturbs neither Beats nor the last replies.
func (d *Driver) Probe(ctx context.Context, codes, readings []int16) error {
	defer d.dma.aside()()
	for len(codes) > 0 {
		n := min(len(codes), MaxBeats)
		pack(d.Beats(), regs.OpProbe, codes[:n])
		if err := d.Start(0, n); err != nil {
			return err
		}
		replies, err := d.Finish(ctx)
		if err != nil {
			return err
		}
		kernel.Low(readings[:n], replies)
		codes, readings = codes[n:], readings[n:]
	}
	return nil
}

// pack writes one beat for each value, and returns the rest of beats.
func pack(beats []uint32, op uint32, values []int16) []uint32 {
	for i, value := range values {
		beats[i] = op<<16 | uint32(uint16(value))
	}
	return beats[len(values):]
}

// Close stops the fabric and releases the board.
func (d *Driver) Close() error {
	d.core.Write(regs.Enable, 0)
	_ = d.dma.reset() // the board must be released even if its DMA is stuck
	return d.board.Close()
}
