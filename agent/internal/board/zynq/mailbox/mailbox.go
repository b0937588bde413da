//go:build qemu && linux

// Package mailbox carries register accesses from the emulated board to the process that plays its
// fabric. Under QEMU a register window is shared RAM, where a read, or a write of the value already
// there, leaves no trace. So each window holds a queue of accesses instead.
package mailbox

import (
	"sync/atomic"
	"syscall"

	"github.com/lightloop/lightloop/agent/internal/board"
)

// The words of a window. The queue has two for each access: its offset and its value.
const (
	posted = iota // accesses that the guest has queued
	served        // those that the host has made
	answer        // what the last read gave
	queue

	slots = 1024
	read  = 1 << 31 // marks an offset
)

// Box is one window, as either side has it mapped.
type Box []uint32

func (b Box) load(word uint32) uint32  { return atomic.LoadUint32(&b[word]) }
func (b Box) store(word, value uint32) { atomic.StoreUint32(&b[word], value) }

// Pause lets the other side run. Go's own sleep would take a millisecond.
func Pause() { _ = syscall.Nanosleep(&syscall.Timespec{Nsec: 100_000}, nil) }

// settle waits until at most the given number of accesses are queued.
func (b Box) settle(left uint32) {
	for b.load(posted)-b.load(served) > left {
		Pause()
	}
}

func (b Box) Write(offset, value uint32) {
	b.settle(slots - 1)
	count := b.load(posted)
	slot := queue + 2*(count%slots)
	b.store(slot, offset)
	b.store(slot+1, value)
	b.store(posted, count+1)
}

func (b Box) Read(offset uint32) uint32 {
	b.Write(offset|read, 0)
	b.settle(0)
	return b.load(answer)
}

// After gives registers whose accesses follow those queued in first, and are over when they return.
func (b Box) After(first Box) board.Registers { return ordered{b, first} }

type ordered struct{ box, first Box }

func (o ordered) Read(offset uint32) uint32 {
	o.first.settle(0)
	return o.box.Read(offset)
}

func (o ordered) Write(offset, value uint32) {
	o.first.settle(0)
	o.box.Write(offset, value)
	o.box.settle(0)
}

// Serve makes the next queued access, and reports whether there was one.
func (b Box) Serve(registers board.Registers) bool {
	count := b.load(served)
	if count == b.load(posted) {
		return false
	}
	slot := queue + 2*(count%slots)
	if offset := b.load(slot); offset&read != 0 {
		b.store(answer, registers.Read(offset&^read))
	} else {
		registers.Write(offset, b.load(slot+1))
	}
	b.store(served, count+1)
	return true
}
