//go:build !amd64

package kernel

func modulateVector(_, _, _ []float64, _, _, _, _ float64) int { return 0 }
