// Package zynq is the real board: a Zynq-7000 under Linux, described by the device tree nodes of
// petalinux/meta-lightloop.
//
// One UIO device named "lightloop" maps the core, the AXI DMA and the DMA's buffer, and carries the
// interrupt. A register access to a fabric that is not loaded, or has no clock, can hang the whole
// chip. So Open learns both from the kernel, and makes no access itself.
package zynq

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"periph.io/x/conn/v3/spi"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/board"
)

// Config says what is attached to the board.
type Config struct {
	// Optics opens the bias DAC.
	Optics bool
	// SPIMode is the bias DAC's clock polarity and phase, 0 to 3.
	SPIMode int
}

// Board is an open Zynq.
type Board struct {
	system    system
	device    *uio
	core, dma board.Registers
	memory    board.Memory
	bias      spi.Conn
	clock     clock
	held      []io.Closer
}

// Open takes the board for this process alone, and records each step in the checkup.
func Open(config Config, checkup *api.Checkup) (*Board, error) {
	return system("/").open(config, checkup)
}

func (s system) open(config Config, checkup *api.Checkup) (*Board, error) {
	if !s.isZynq() {
		return nil, ErrNotZynq
	}
	b := &Board{system: s, clock: clock{time.Now()}}
	checkup.Run("device tree", s.checkNode)
	checkup.Run("UIO", b.mapRegisters)
	checkup.Run("buffer", b.mapMemory)
	checkup.Run("FPGA", s.checkLoaded)
	checkup.Run("clock", s.checkClocked)
	if config.Optics {
		checkup.Run("SPI", func() (string, error) { return b.openBias(spi.Mode(config.SPIMode)) })
	}
	if err := checkup.Err(); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

// Name implements board.Board.
func (b *Board) Name() string { return "zynq" }

// Core implements board.Board.
func (b *Board) Core() board.Registers { return b.core }

// DMA implements board.Board.
func (b *Board) DMA() board.Registers { return b.dma }

// Memory implements board.Board.
func (b *Board) Memory() board.Memory { return b.memory }

// Bias implements board.Board.
func (b *Board) Bias() spi.Conn { return b.bias }

// Clock implements board.Board.
func (b *Board) Clock() board.Clock { return b.clock }

// Wait implements board.Board.
func (b *Board) Wait(ctx context.Context, limit time.Duration) error {
	return b.device.wait(ctx, limit)
}

// Close gives up everything, the lock last.
func (b *Board) Close() error {
	var err error
	for _, held := range slices.Backward(b.held) {
		err = errors.Join(err, held.Close())
	}
	b.held = nil
	return err
}

type clock struct{ opened time.Time }

func (c clock) Now() time.Duration  { return time.Since(c.opened) }
func (clock) Sleep(d time.Duration) { time.Sleep(d) }
