package kernel

import "math"

// modulateSeries is the Taylor series of sin(2a)/2a in a², highest power first. For |a| ≤ π/2 the
// light that it gives is within 2e-8, and the slope within 2e-7.
var modulateSeries = [9]float64{
	65536.0 / 355687428096000, -16384.0 / 1307674368000, 4096.0 / 6227020800, -1024.0 / 39916800,
	256.0 / 362880, -64.0 / 5040, 16.0 / 120, -4.0 / 6, 1,
}

// Modulate replaces each angle by sin(2a)/2, where a is scale·angle + shift clamped to ±reach, and
// writes the derivative by the angle to slopes. reach is at most π/2.
func Modulate(angles, slopes []float64, scale, shift, reach float64) {
	slopes = slopes[:len(angles)]
	for i := modulateVector(angles, slopes, modulateSeries[:], scale, shift, reach, 1e100); i < len(angles); i++ {
		a, live := scale*angles[i]+shift, scale
		if math.Abs(a) > reach {
			a, live = math.Copysign(reach, a), 0
		}
		square, sum, derivative := a*a, 0.0, 0.0
		for _, term := range &modulateSeries {
			sum, derivative = sum*square+term, derivative*square+sum
		}
		angles[i], slopes[i] = a*sum, live*(sum+2*square*derivative)
	}
}
