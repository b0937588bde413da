//go:build qemu && linux

package zynq

import (
	"github.com/lightloop/lightloop/agent/internal/board"
	"github.com/lightloop/lightloop/agent/internal/board/zynq/mailbox"
)

// The core's writes may queue, as there are hundreds of taps. The DMA's may not: one that clears
// the interrupt must have lowered the line before the next wait.
func init() {
	connect = func(core, dma window) (board.Registers, board.Registers) {
		return mailbox.Box(core), mailbox.Box(dma).After(mailbox.Box(core))
	}
}
