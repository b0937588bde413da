package kernel

//go:noescape
func modulateVector(angles, slopes, series []float64, scale, shift, reach, steep float64) (done int)
