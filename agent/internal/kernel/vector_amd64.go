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
func sineVector(dst, codes []int16, quarter *int16) (done int)

//go:noescape
func waveVector(dst []float32, codes []int16, wave, terms *float32) (done int)

//go:noescape
func digitiseVector(dst []int16, light, taps, noise []float32) (done int)

//go:noescape
func gaussVector(dst []float32, state *uint32, linear, cubic float32) (done int)
