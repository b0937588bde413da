//go:build amd64 || arm64

package kernel

//go:noescape
func spanVector(beats []uint32) (done int)

//go:noescape
func affineVector(dst, x, add []int16, gain, offset int32) (done, clipped int)

//go:noescape
func firVector(dst, x []int16, steps []int32) (done, clipped int)

//go:noescape
func waveVector(dst []float32, codes []int16, wave, terms *float32) (done int)

//go:noescape
func digitiseVector(dst []int16, light, taps, noise []float32) (done int)

//go:noescape
func gaussVector(dst []float32, state *uint32, linear, cubic float32) (done int)
