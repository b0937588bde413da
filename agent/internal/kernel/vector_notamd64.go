//go:build !amd64

package kernel

const gramLanes = 4

func sineVector(_, _ []int16, _ *float64) int { return 0 }
