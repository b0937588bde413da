package kernel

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
	c := &modulateSeries
	for i, angle := range angles {
		a, live := scale*angle+shift, scale
		if a > reach {
			a, live = reach, 0
		} else if a < -reach {
			a, live = -reach, 0
		}
		q := a * a
		angles[i] = a * (c[8] + q*(c[7]+q*(c[6]+q*(c[5]+q*(c[4]+q*(c[3]+q*(c[2]+q*(c[1]+q*c[0]))))))))
		slopes[i] = live * (1 + q*(3*c[7]+q*(5*c[6]+q*(7*c[5]+q*(9*c[4]+q*(11*c[3]+q*(13*c[2]+q*(15*c[1]+q*17*c[0]))))))))
	}
}
