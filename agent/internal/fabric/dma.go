package fabric

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/board"
	"github.com/lightloop/lightloop/agent/internal/regs/axidma"
)

const (
	// MaxBeats is the longest packet. Memory holds three pairs of such buffers: two that take
	// turns, and one for probes.
	MaxBeats = board.MemoryWords / 6 / board.Alignment * board.Alignment

	probePair = 2
	// A packet takes 22 ms at 1 MS/s. The rest is for a busy or emulated CPU.
	transferLimit = 2 * time.Second
	pollLimit     = 100 * time.Millisecond
	pollPause     = 10 * time.Microsecond
)

var channels = [...]struct {
	name       string
	base       uint32
	interrupts uint32
}{
	{"MM2S", axidma.MM2S, axidma.OnError},
	{"S2MM", axidma.S2MM, axidma.OnError | axidma.OnComplete},
}

// dma runs the AXI DMA in direct mode, one packet at a time (PG021, "Direct Register Mode").
type dma struct {
	board     board.Board
	registers board.Registers
	pair      int // whose buffers the next packet uses
	replies   int // where in memory those of the packet in flight go
	count     int
}

func (d *dma) beats() []uint32 {
	return d.board.Memory().Words()[2*d.pair*MaxBeats:][:MaxBeats]
}

// aside switches to the probes' buffers, and returns the way back.
func (d *dma) aside() func() {
	pair := d.pair
	d.pair = probePair
	return func() { d.pair = pair }
}

func (d *dma) reset() error {
	d.registers.Write(axidma.MM2S+axidma.Control, axidma.Reset)
	if !d.clears(axidma.MM2S+axidma.Control, axidma.Reset) {
		return api.Errorf(api.Hardware, "the DMA does not come out of reset: check that FCLK0 runs and that the bitstream is loaded")
	}
	for _, c := range channels {
		if d.registers.Read(c.base+axidma.Status)&axidma.ScatterGather != 0 {
			return api.Errorf(api.Incompatible, "the DMA was built for scatter-gather: rebuild the bitstream with it in direct mode")
		}
		d.registers.Write(c.base+axidma.Control, axidma.Run|c.interrupts)
		if !d.clears(c.base+axidma.Status, axidma.Halted) {
			return api.Errorf(api.Hardware, "the DMA's %s channel stays halted: check that the bitstream has both channels", c.name)
		}
	}
	return nil
}

func (d *dma) clears(offset, bit uint32) bool {
	clock := d.board.Clock()
	deadline := clock.Now() + pollLimit
	for d.registers.Read(offset)&bit != 0 {
		if clock.Now() > deadline {
			return false
		}
		clock.Sleep(pollPause)
	}
	return true
}

func (d *dma) start(first, count int) error {
	if count < 1 || first+count > MaxBeats {
		return fmt.Errorf("a packet of %d beats from beat %d does not fit the DMA buffer", count, first)
	}
	memory := d.board.Memory()
	beats := 2*d.pair*MaxBeats + first
	d.replies, d.count = beats+MaxBeats, count
	if err := errors.Join(memory.Send(beats, count), memory.Expect(d.replies, count)); err != nil {
		return api.Errorf(api.Hardware, "syncing the DMA buffer: %w", err)
	}
	// S2MM is armed first, so that no reply arrives before it has a place.
	d.registers.Write(axidma.S2MM+axidma.Address, memory.Bus()+uint32(4*d.replies))
	d.registers.Write(axidma.S2MM+axidma.Length, uint32(4*count))
	d.registers.Write(axidma.MM2S+axidma.Address, memory.Bus()+uint32(4*beats))
	d.registers.Write(axidma.MM2S+axidma.Length, uint32(4*count))
	if d.pair != probePair {
		d.pair ^= 1
	}
	return nil
}

func (d *dma) finish(ctx context.Context) ([]uint32, error) {
	waited := d.board.Wait(ctx, transferLimit)
	if waited != nil && !errors.Is(waited, board.ErrTimeout) {
		return nil, fmt.Errorf("waiting for the DMA: %w", waited)
	}
	if err := d.outcome(waited == nil); err != nil {
		return nil, err
	}
	d.registers.Write(axidma.S2MM+axidma.Status, axidma.Interrupts)
	memory := d.board.Memory()
	if err := memory.Receive(d.replies, d.count); err != nil {
		return nil, api.Errorf(api.Hardware, "syncing the DMA buffer: %w", err)
	}
	return memory.Words()[d.replies:][:d.count], nil
}

// outcome says what went wrong with the packet in flight, if anything did.
func (d *dma) outcome(interrupted bool) error {
	var status [len(channels)]uint32
	for i, c := range channels {
		status[i] = d.registers.Read(c.base + axidma.Status)
		if status[i]&axidma.Errors != 0 {
			return api.Errorf(api.Hardware, "DMA %s (status %#x): %s", c.name, status[i], explain(status[i]))
		}
	}
	switch complete := status[1]&axidma.OnComplete != 0; {
	case !complete && interrupted:
		return api.Errorf(api.Hardware, "an interrupt came before the DMA had finished: check that no other device shares its line")
	case !complete:
		return api.Errorf(api.Hardware, "the DMA stalled for %v on %d beats (MM2S status %#x, S2MM %#x): check the fabric's clock, and that the DMA's length register is 26 bits wide",
			transferLimit, d.count, status[0], status[1])
	case !interrupted:
		return api.Errorf(api.Hardware, "the DMA finished but its interrupt never came: check the interrupt number in the device tree")
	}
	if got := int(d.registers.Read(axidma.S2MM+axidma.Length) / 4); got != d.count {
		return api.Errorf(api.Hardware, "short DMA transfer, %d of %d beats: check that the DMA's length register is 26 bits wide", got, d.count)
	}
	return nil
}

func explain(status uint32) string {
	switch {
	case status&axidma.DecodeError != 0:
		return "decode error, no memory at the buffer's address: check the buffer in the device tree and the HP port's address map"
	case status&axidma.SlaveError != 0:
		return "slave error, the memory refused the access: check that the HP port is enabled"
	case status&axidma.InternalError != 0:
		return "internal error, a packet longer than its buffer: reload the bitstream"
	}
	return "descriptor error: rebuild the bitstream with the DMA in direct mode"
}
