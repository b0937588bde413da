package zynq

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/lightloop/lightloop/agent/internal/board"
)

// mapMemory takes a u-dma-buf if there is one, since the CPU may cache it, and otherwise the
// reserved range, which needs no module from outside the kernel.
func (b *Board) mapMemory() (string, error) {
	kind, open := "uncached, through UIO", b.mapReserved
	if exists(b.system.path(udmabuf)) {
		kind, open = "cached, through u-dma-buf", b.mapCached
	}
	var err error
	if b.memory, err = open(); err != nil {
		return "", err
	}
	words := len(b.memory.Words())
	if words < board.MemoryWords {
		return "", fmt.Errorf("it holds %d bytes and the driver needs %d: raise its size in the device tree", 4*words, 4*board.MemoryWords)
	}
	return fmt.Sprintf("%d KiB at %#08x, %s", words/256, b.memory.Bus(), kind), nil
}

// uncached memory has nothing to hand over: it is strongly ordered, like the registers that start
// a transfer.
type uncached struct {
	words []uint32
	bus   uint32
}

func (m uncached) Words() []uint32      { return m.words }
func (m uncached) Bus() uint32          { return m.bus }
func (uncached) Send(int, int) error    { return nil }
func (uncached) Expect(int, int) error  { return nil }
func (uncached) Receive(int, int) error { return nil }

func (b *Board) mapReserved() (board.Memory, error) {
	words, bus, err := b.mapUIO(bufferMap)
	if err != nil {
		return nil, err
	}
	if !b.system.reserved(bus, uint32(4*len(words))) {
		return nil, fmt.Errorf("%#08x is not in a no-map range of reserved-memory, so the DMA would overwrite Linux: %s", bus, includeNodes)
	}
	return uncached{words, bus}, nil
}

const udmabuf = "sys/class/u-dma-buf/" + name

// The directions of u-dma-buf's sync command.
const (
	toDevice   = 1
	fromDevice = 2
)

// cached memory is cleaned and invalidated by u-dma-buf (github.com/ikwzm/udmabuf).
type cached struct {
	uncached
	forDevice, forCPU *os.File
}

func (m cached) Send(first, count int) error    { return sync(m.forDevice, toDevice, first, count) }
func (m cached) Expect(first, count int) error  { return sync(m.forDevice, fromDevice, first, count) }
func (m cached) Receive(first, count int) error { return sync(m.forCPU, fromDevice, first, count) }

// sync writes the offset in bits 63:32, the size in 31:4, the direction in 3:2, and a 1.
func sync(attribute *os.File, direction, first, count int) error {
	size := (4*count + 15) &^ 15
	_, err := attribute.WriteAt(fmt.Appendf(nil, "0x%08x%08x", 4*first, size|direction<<2|1), 0)
	return err
}

func (b *Board) mapCached() (board.Memory, error) {
	folder := b.system.path(udmabuf)
	var failed error
	open := func(path string, flag int) *os.File {
		file, err := openDevice(path, flag)
		if err == nil {
			b.held = append(b.held, file)
		} else if failed == nil {
			failed = err
		}
		return file
	}
	device := open(b.system.path("dev", name), os.O_RDWR) // O_SYNC would turn the cache off
	forDevice := open(filepath.Join(folder, "sync_for_device"), os.O_WRONLY)
	forCPU := open(filepath.Join(folder, "sync_for_cpu"), os.O_WRONLY)
	bus, errBus := number(folder, "phys_addr")
	size, errSize := number(folder, "size")
	if err := errors.Join(failed, errBus, errSize); err != nil {
		return nil, err
	}
	if text(folder, "dma_coherent") == "1" {
		return nil, errors.New("the u-dma-buf is marked dma-coherent, which the HP port is not: remove that property from its node")
	}
	words, err := b.mapWords(device, 0, size)
	return cached{uncached{words, bus}, forDevice, forCPU}, err
}
