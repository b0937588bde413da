// Package board is the seam between the driver and whatever it drives: a Zynq, the twin, or the
// Verilog under a simulator. Nothing above this package knows which it has.
package board

import (
	"context"
	"errors"
	"time"

	"periph.io/x/conn/v3/spi"
)

// ErrTimeout is what Wait returns when no interrupt came.
var ErrTimeout = errors.New("no interrupt in time")

// Board is one fabric and its surroundings, open to one user. It is not safe for concurrent use.
type Board interface {
	// Name says what computes, for reports: "zynq", "twin lab".
	Name() string
	// Core is the register block of fpga/registers.toml.
	Core() Registers
	// DMA is the AXI DMA's register block.
	DMA() Registers
	// Memory is what the DMA can reach.
	Memory() Memory
	// Wait blocks until the DMA's interrupt line is high, the limit passes, or ctx ends. The line
	// is level-triggered: clear its cause in the DMA before waiting again.
	Wait(ctx context.Context, limit time.Duration) error
	// Bias reaches the MAX5316 bias DAC. It is nil on a board without optics.
	Bias() spi.Conn
	Clock() Clock
	Close() error
}

// Registers is a block of 32-bit registers, addressed by byte offset.
type Registers interface {
	Read(offset uint32) uint32
	Write(offset, value uint32)
}

// Memory is a physically contiguous buffer that is not coherent with the CPU's caches. Ranges are
// in words and start at a multiple of Alignment.
type Memory interface {
	// Words is the CPU's view.
	Words() []uint32
	// Bus is the address that the DMA uses for the first word.
	Bus() uint32
	// Send hands a range that the CPU wrote to the DMA, for reading.
	Send(first, count int) error
	// Expect hands a range to the DMA, for writing.
	Expect(first, count int) error
	// Receive takes back a range that the DMA wrote.
	Receive(first, count int) error
}

const (
	// MemoryWords is the least that Memory holds.
	MemoryWords = 1 << 17
	// Alignment is 64 bytes in words: a multiple of the cache line and of the DMA's bus width.
	Alignment = 16
)

// Clock is the board's time. The twin's moves only with converter ticks and Sleep.
type Clock interface {
	// Now is the time since the board was opened.
	Now() time.Duration
	Sleep(d time.Duration)
}
