package zynq

import (
	"context"
	"errors"
	"io"
	"os"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/lightloop/lightloop/agent/internal/board"
)

// line gives a device whose other end the test plays: it reads unmasks and writes counts.
func line(t *testing.T) (device *uio, kernel *os.File) {
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_NONBLOCK, 0)
	must(t, err)
	device, kernel = &uio{File: os.NewFile(uintptr(fds[0]), "uio")}, os.NewFile(uintptr(fds[1]), "kernel")
	t.Cleanup(func() { must(t, errors.Join(device.Close(), kernel.Close())) })
	return device, kernel
}

// onUnmask runs f once the next wait has unmasked the line.
func onUnmask(t *testing.T, kernel *os.File, f func()) {
	go func() {
		var word [4]byte
		if _, err := io.ReadFull(kernel, word[:]); err != nil || word != [4]byte{1} {
			t.Errorf("the unmask was % x, %v", word, err)
		}
		f()
	}()
}

func fire(t *testing.T, kernel *os.File) {
	if _, err := kernel.Write([]byte{7, 0, 0, 0}); err != nil {
		t.Error(err)
	}
}

func TestCancelledWaitLeavesTheNextAlone(t *testing.T) {
	device, kernel := line(t)
	ctx, cancel := context.WithCancel(t.Context())
	onUnmask(t, kernel, cancel)
	if err := device.wait(ctx, time.Hour); !errors.Is(err, context.Canceled) {
		t.Fatalf("a cancelled wait gave %v", err)
	}
	onUnmask(t, kernel, func() { fire(t, kernel) })
	must(t, device.wait(t.Context(), time.Hour))
}

func TestLateInterruptIsNotTakenForTheNext(t *testing.T) {
	device, kernel := line(t)
	for range 2 {
		if err := device.wait(t.Context(), time.Millisecond); !errors.Is(err, board.ErrTimeout) {
			t.Fatalf("a silent line gave %v", err)
		}
		fire(t, kernel)
	}
}

func TestInterruptCountsThoughTheProcessOverslept(t *testing.T) {
	device, kernel := line(t)
	fire(t, kernel)
	must(t, device.wait(t.Context(), -time.Second))
}
