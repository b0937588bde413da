//go:build !amd64 && !arm64

package kernel

// On a board the fabric does this work, so only the hosts of the twin have vector forms of it.

func spanVector([]uint32) int                             { return 0 }
func affineVector(_, _, _ []int16, _, _ int32) (int, int) { return 0, 0 }
func firVector(_, _ []int16, _ []int32) (int, int)        { return 0, 0 }
