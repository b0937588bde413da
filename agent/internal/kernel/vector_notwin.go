//go:build !amd64 && !arm64

package kernel

// On a board the fabric does this work, so only the hosts of the twin have vector forms of it.

func spanVector([]uint32) int                              { return 0 }
func affineVector(_, _, _ []int16, _, _ int32) (int, int)  { return 0, 0 }
func firVector(_, _ []int16, _ []int32) (int, int)         { return 0, 0 }
func waveVector(_ []float32, _ []int16, _, _ *float32) int { return 0 }
func digitiseVector(_ []int16, _, _, _ []float32) int      { return 0 }
func gaussVector(_ []float32, _ *uint32, _, _ float32) int { return 0 }
