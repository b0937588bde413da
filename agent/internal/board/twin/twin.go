// Package twin is a board in software: the AXI DMA and the core at register level, bit for bit,
// with or without simulated optics.
//
// A transfer runs when the driver waits for it: the DMA reads the device's view of memory, streams
// it through the Core, and writes the replies back. The twin is strict where a board is: what the
// driver does not sync, load or reset, it gets stale or as junk.
package twin

import (
	"context"
	"time"

	"periph.io/x/conn/v3/spi"

	"github.com/lightloop/lightloop/agent/internal/board"
	"github.com/lightloop/lightloop/agent/internal/regs"
)

// Core is the reservoir core: NewCore's model, or the Verilog.
type Core interface {
	board.Registers
	// Stream gives one reply for each beat. Unless last is set, the packet was cut off before
	// its TLAST and the core stays busy.
	Stream(in, out []uint32, last bool) error
	Close() error
}

// Converters is the DAC, the optics and the ADC, with their latency: one tick for each element.
type Converters interface {
	Convert(codes, readings []int16)
}

// Optics is a simulated bench. It keeps the time, since its drift depends on it.
type Optics interface {
	Converters
	board.Clock
	Bias() spi.Conn
}

// Board implements board.Board.
type Board struct {
	name  string
	dma   dma
	bias  spi.Conn
	clock board.Clock
}

// New puts a DMA and memory around a core. bench is nil on a board without optics.
func New(name string, core Core, bench Optics) *Board {
	b := &Board{name: name, clock: new(stopwatch)}
	b.dma = dma{core: core, memory: newMemory(), lengthBits: 26}
	b.dma.reset()
	if bench != nil {
		b.bias, b.clock = bench.Bias(), bench
	}
	return b
}

// Digital is a twin without optics.
func Digital() *Board { return New("twin digital", NewCore(nil), nil) }

// Bench is a twin on the given optics.
func Bench(name string, bench Optics) *Board { return New(name, NewCore(bench), bench) }

// Name implements board.Board.
func (b *Board) Name() string { return b.name }

// Core implements board.Board.
func (b *Board) Core() board.Registers { return corePort{&b.dma} }

// DMA implements board.Board.
func (b *Board) DMA() board.Registers { return &b.dma }

// Memory implements board.Board.
func (b *Board) Memory() board.Memory { return b.dma.memory }

// Bias implements board.Board.
func (b *Board) Bias() spi.Conn { return b.bias }

// Clock implements board.Board.
func (b *Board) Clock() board.Clock { return b.clock }

// Close implements board.Board.
func (b *Board) Close() error { return b.dma.core.Close() }

// Wait runs the pending transfer. If no interrupt follows, the limit passes in simulated time.
func (b *Board) Wait(ctx context.Context, limit time.Duration) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := b.dma.move(); err != nil {
		return err
	}
	if !b.dma.interrupting() {
		b.clock.Sleep(limit)
		return board.ErrTimeout
	}
	return nil
}

// corePort lets the DMA see ENABLE, which decides the fate of the beats left in the core.
type corePort struct{ dma *dma }

func (p corePort) Read(offset uint32) uint32 { return p.dma.core.Read(offset) }

func (p corePort) Write(offset, value uint32) {
	if offset == regs.Enable && value <= 1 {
		p.dma.enableCore(value == 1)
	}
	p.dma.core.Write(offset, value)
}

// stopwatch is the clock where there are no converter ticks to count.
type stopwatch struct{ now time.Duration }

func (s *stopwatch) Now() time.Duration    { return s.now }
func (s *stopwatch) Sleep(d time.Duration) { s.now += d }
