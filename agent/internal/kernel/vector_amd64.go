package kernel

import "golang.org/x/sys/cpu"

const (
	avx2   = 1
	avx512 = 2

	gramLanes = 16 // gramVector takes columns in multiples of this
)

func widest() uint8 {
	switch x := &cpu.X86; {
	case !x.HasAVX2 || !x.HasFMA || !x.HasBMI2:
		return plain
	case x.HasAVX512BW && x.HasAVX512DQ && x.HasAVX512VL && x.HasAVX512VNNI:
		return avx512
	}
	return avx2
}

//go:noescape
func sineVector(dst, codes []int16, terms *float64) (done int)
