// Package axidma names the registers of AMD's AXI DMA v7.1 in direct mode (product guide PG021).
package axidma

// The two channels: memory to stream, and stream to memory.
const (
	MM2S = 0x00
	S2MM = 0x30
)

// Offsets within a channel.
const (
	Control = 0x00
	Status  = 0x04
	Address = 0x18
	Length  = 0x28 // bytes; a write starts the transfer, and S2MM reads back what it wrote
)

// Bits of Control.
const (
	Run   = 1 << 0
	Reset = 1 << 2 // resets both channels, and clears itself
)

// Bits of Status. An error halts its channel until a reset.
const (
	Halted        = 1 << 0
	Idle          = 1 << 1
	ScatterGather = 1 << 3
	InternalError = 1 << 4
	SlaveError    = 1 << 5
	DecodeError   = 1 << 6
	Errors        = 0x770 // those three, and the same for descriptors
)

// Interrupts are enabled in Control, and pending in Status until written with a one.
const (
	OnComplete = 1 << 12
	OnError    = 1 << 14
	Interrupts = 0x7000
)
