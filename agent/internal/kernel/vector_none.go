//go:build !amd64 && !arm && !arm64

package kernel

func widest() uint8 { return plain }

func maskVector(_ []uint32, _, _, _ []float32) int                       { return 0 }
func halfVector([]int16, []uint32, uint32) int                           { return 0 }
func joinVector(_ []uint32, _, _ []int16) int                            { return 0 }
func dotsVector([]int16, []int32) (int, int64)                           { return 0, 0 }
func gramVector(_ []int64, _, _ []uint32, _, _, _ int) int               { return 0 }
func dotVector(_, _ []float64) (int, float64)                            { return 0, 0 }
func blendVector(_, _ []float64, _, _ float64) int                       { return 0 }
func stripVector(_, _, _ []float64, _, _, _, _, _, _ int, _ float64) int { return 0 }
func rowVector(_, _, _ []float64, _, _, _, _, _, _ int, _ float64) int   { return 0 }
