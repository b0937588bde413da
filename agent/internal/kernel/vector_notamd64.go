//go:build !amd64

package kernel

const gramLanes = 4

func sineVector(_, _ []int16, _ *int16) int { return 0 }
