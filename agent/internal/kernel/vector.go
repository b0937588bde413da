//go:build amd64 || arm || arm64

package kernel

//go:noescape
func maskVector(beats []uint32, inputs, weights, bias []float32) (done int)

//go:noescape
func halfVector(dst []int16, beats []uint32, shift uint32) (done int)

//go:noescape
func joinVector(beats []uint32, low, high []int16) (done int)

//go:noescape
func dotsVector(row []int16, weights []int32) (done int, sum int64)

//go:noescape
func gramVector(sums []int64, a, b []uint32, cols, stride, depth int) (done int)

//go:noescape
func dotVector(a, b []float64) (done int, sum float64)

//go:noescape
func blendVector(y, x []float64, keep, a float64) (done int)

//go:noescape
func stripVector(c, a, b []float64, cStride, aStride, aStep, bStride, cols, depth int, alpha float64) (done int)

//go:noescape
func rowVector(c, a, b []float64, cStride, aStride, aStep, bStride, cols, depth int, alpha float64) (done int)
