//go:build unix

package kernel

import (
	"os"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// fenced copies data to the very end of mapped memory, where any access beyond it faults.
func fenced[T any](t *testing.T, data []T) []T {
	page, size := os.Getpagesize(), len(data)*int(unsafe.Sizeof(data[0]))
	if size == 0 {
		return data
	}
	end := roundUp(size, page)
	memory, err := unix.Mmap(-1, 0, end+page, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(memory) })
	if err := unix.Mprotect(memory[end:], unix.PROT_NONE); err != nil {
		t.Fatal(err)
	}
	return append(unsafe.Slice((*T)(unsafe.Pointer(&memory[end-size])), len(data))[:0], data...)
}
