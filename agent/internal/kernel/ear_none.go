//go:build !amd64 && !arm

package kernel

func cascadeVector(_ []float32, _ []Sections, _, _ float32) int { return 0 }
func adaptVector(_, _, _ []float32, _ *Controls, _ float32) int { return 0 }
func smoothVector(_, _, _ []float32, _, _ float32) int          { return 0 }
