package kernel

//go:noescape
func waveVector(dst []float32, codes []int16, wave, terms *float32) (done int)

//go:noescape
func digitiseVector(dst []int16, light, taps, noise []float32) (done int)

//go:noescape
func gaussVector(dst []float32, state *uint32, linear, cubic float32) (done int)
