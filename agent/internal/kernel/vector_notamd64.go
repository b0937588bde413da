//go:build !amd64

package kernel

const gramLanes = 4

func sineVector(_, _ []int16, _ *int16) int { return 0 }

func waveVector(_ []float32, _ []int16, _, _ *float32) int { return 0 }
func digitiseVector(_ []int16, _, _, _ []float32) int      { return 0 }
func gaussVector(_ []float32, _ *uint32, _, _ float32) int { return 0 }
