//go:build amd64 || arm64

package kernel

//go:noescape
func spanVector(beats []uint32) (done int)

//go:noescape
func affineVector(dst, x, add []int16, gain, offset int32) (done, clipped int)

//go:noescape
func firVector(dst, x []int16, steps []int32) (done, clipped int)
