package kernel

// These multiply and add with nothing else to do, and return how many times.

func integerPeak(rounds int) (done int)
func floatPeak(rounds int) (done int)
