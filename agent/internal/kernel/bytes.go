package kernel

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// Bytes is the memory of values, which is also their little-endian form on the wire and on disk.
func Bytes[T int16 | float64](values []T) []byte {
	if cpu.IsBigEndian {
		panic("Lightloop needs a little-endian processor")
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(values[0])))
}
