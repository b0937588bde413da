package zynq

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/lightloop/lightloop/agent/internal/board"
)

// The maps of the UIO device, in the order of its node's reg.
const (
	coreMap = iota
	dmaMap
	bufferMap
)

// uio is an open and locked UIO device (Linux, Documentation/driver-api/uio-howto.rst).
type uio struct {
	*os.File
	folder string // in sysfs
	// armed is set while an interrupt may have been counted that no wait has taken.
	armed bool
}

func (s system) openUIO() (*uio, error) {
	found := s.folders("sys/class/uio/uio*", "name", name)
	if len(found) == 0 {
		return nil, fmt.Errorf("no UIO device is named %q: boot with uio_pdrv_genirq.of_id=generic-uio, and %s", name, addFragment)
	}
	file, err := openDevice(s.path("dev", filepath.Base(found[0])), os.O_RDWR)
	if err != nil {
		return nil, err
	}
	if err := lock(file); err != nil {
		return nil, errors.Join(fmt.Errorf("another process holds %s (%w): stop lightloopd first", file.Name(), err), file.Close())
	}
	return &uio{File: file, folder: found[0], armed: true}, nil
}

func openDevice(path string, flag int) (*os.File, error) {
	file, err := os.OpenFile(path, flag, 0)
	if errors.Is(err, fs.ErrPermission) {
		return nil, fmt.Errorf("%w: install the layer's 60-lightloop.rules, and run as the user lightloop", err)
	}
	return file, err
}

func (b *Board) mapRegisters() (string, error) {
	var err error
	if b.device, err = b.system.openUIO(); err != nil {
		return "", err
	}
	b.held = append(b.held, b.device)
	core, _, err := b.mapUIO(coreMap)
	if err != nil {
		return "", err
	}
	dma, _, err := b.mapUIO(dmaMap)
	if err != nil {
		return "", err
	}
	b.core, b.dma = connect(core, dma)
	return b.device.Name(), nil
}

// mapUIO gives one map and its bus address. UIO maps are strongly ordered and never cached.
func (b *Board) mapUIO(index int) (words []uint32, address uint32, err error) {
	folder := filepath.Join(b.device.folder, fmt.Sprintf("maps/map%d", index))
	address, errAddress := number(folder, "addr")
	size, errSize := number(folder, "size")
	if errAddress != nil || errSize != nil || text(folder, "offset") != "0x0" {
		return nil, 0, fmt.Errorf("%s is missing or does not start on a page: %s", folder, includeNodes)
	}
	words, err = b.mapWords(b.device.File, index*os.Getpagesize(), size)
	return words, address, err
}

// mapWords maps size bytes of a file until the board is closed.
func (b *Board) mapWords(file *os.File, offset int, size uint32) ([]uint32, error) {
	data, err := mmap(file, offset, int(size))
	if err != nil {
		return nil, fmt.Errorf("mapping %s: %w", file.Name(), err)
	}
	b.held = append(b.held, data)
	return unsafe.Slice((*uint32)(unsafe.Pointer(&data[0])), len(data)/4), nil
}

// window is a mapped block of registers. Atomic loads and stores are the one way to have the
// compiler keep every access, at 32 bits and in order.
type window []uint32

func (w window) Read(offset uint32) uint32  { return atomic.LoadUint32(&w[offset/4]) }
func (w window) Write(offset, value uint32) { atomic.StoreUint32(&w[offset/4], value) }

// connect gives the driver its registers. Only the emulated board's build replaces it.
var connect = func(core, dma window) (board.Registers, board.Registers) { return core, dma }

// wait unmasks the line and waits for it. The kernel masks it again at each interrupt.
func (u *uio) wait(ctx context.Context, limit time.Duration) error {
	if u.armed {
		pending(u.File) // its cause may be gone; if not, the line fires again below
	}
	u.armed = true
	var word [4]byte
	binary.NativeEndian.PutUint32(word[:], 1)
	if _, err := u.Write(word[:]); err != nil {
		return fmt.Errorf("unmasking the interrupt: %w", err)
	}
	if err := u.SetReadDeadline(time.Now().Add(limit)); err != nil {
		return err
	}
	cut := make(chan error, 1)
	stop := context.AfterFunc(ctx, func() { cut <- u.SetReadDeadline(time.Unix(1, 0)) })
	_, err := u.Read(word[:])
	if !stop() {
		return errors.Join(ctx.Err(), <-cut)
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		// Past a deadline Go does not try to read, so a process that was held up looks once more.
		if !pending(u.File) {
			return board.ErrTimeout
		}
		err = nil
	}
	u.armed = err != nil
	return err
}
