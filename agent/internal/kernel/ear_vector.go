//go:build amd64 || arm

package kernel

//go:noescape
func cascadeVector(taps []float32, chain []Sections, x, floor float32) (done int)

//go:noescape
func adaptVector(x, next, state []float32, controls *Controls, limit float32) (done int)

//go:noescape
func smoothVector(second, first, x []float32, rate, floor float32) (done int)
