//go:build !amd64

package kernel

func integerPeak(int) int { return 0 }
func floatPeak(int) int   { return 0 }
