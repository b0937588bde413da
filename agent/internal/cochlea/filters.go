package cochlea

import (
	"math"
	"math/cmplx"
)

// The constants of Slaney's "Lyon's Cochlear Model" (Apple Technical Report 13, 1988).
const (
	breakHz    = 1000.0 // bandwidths are constant below this frequency and proportional above it
	earQ       = 8.0
	step       = 0.25 // bandwidths from one stage to the next
	zeroOffset = 1.5  // steps from a stage's poles up to its zeros
	sharpness  = 5.0  // how much narrower the zeros are than the poles
	cornerHz   = 300  // of the outer ear's high-pass
)

// frontStages is the number of stages ahead of the first channel: the outer and the middle ear.
const frontStages = 2

// quadratic is 1 + q[0]/z + q[1]/z².
type quadratic [2]float64

// resonance has its roots at a frequency, in cycles a sample, with quality q.
func resonance(frequency, q float64) quadratic {
	radius := math.Exp(-math.Pi * frequency / q)
	angle := 2 * math.Pi * frequency * math.Sqrt(1-1/(4*q*q))
	return quadratic{-2 * radius * math.Cos(angle), radius * radius}
}

// at gives the magnitude at a frequency in cycles a sample.
func (q quadratic) at(frequency float64) float64 {
	z := cmplx.Rect(1, 2*math.Pi*frequency)
	return cmplx.Abs(z*z + complex(q[0], 0)*z + complex(q[1], 0))
}

// stage is the filter gain·zeros/poles.
type stage struct {
	gain         float64
	zeros, poles quadratic
}

// newStage gives the stage the wanted magnitude at a frequency in cycles a sample.
func newStage(zeros, poles quadratic, magnitude, frequency float64) stage {
	return stage{magnitude * poles.at(frequency) / zeros.at(frequency), zeros, poles}
}

func bandwidth(hz float64) float64 { return math.Hypot(hz, breakHz) / earQ }

// place is the position along the cochlea in steps: the integral of 1/bandwidth.
func place(hz float64) float64 { return math.Asinh(hz/breakHz) * earQ / step }

// topHz leaves room under the Nyquist frequency for the first stage's zeros.
func topHz(rate int) float64 {
	nyquist := float64(rate) / 2
	return nyquist - bandwidth(nyquist)*step*(zeroOffset-1)
}

// Centres gives the channels' frequencies in Hz at a sample rate, from high to low.
// They end where the poles would stop resonating, at a quality of one half.
func Centres(rate int) []float64 {
	top, bottom := place(topHz(rate)), place(breakHz/math.Sqrt(4*earQ*earQ-1))
	centres := make([]float64, int(top-bottom))
	for i := range centres {
		centres[i] = breakHz * math.Sinh((top-float64(i+1))*step/earQ)
	}
	return centres
}

// designStages gives the front stages and then one stage for each channel.
func designStages(rate int) []stage {
	fs, centres := float64(rate), Centres(rate)
	quality := func(hz float64) float64 { return hz / bandwidth(hz) }
	stages := []stage{
		newStage(quadratic{-math.Exp(-2 * math.Pi * cornerHz / fs)}, quadratic{}, 1, 0.25),
		newStage(quadratic{0, -1}, resonance(topHz(rate)/fs, quality(centres[0])), 1, 0.25),
	}
	for i, hz := range centres {
		notch := hz + bandwidth(hz)*step*zeroOffset
		zeros := resonance(notch/fs, sharpness*notch/bandwidth(hz))
		// These gains make up for the differentiator in the middle ear.
		k := max(i, 1)
		stages = append(stages, newStage(zeros, resonance(hz/fs, quality(hz)), centres[k-1]/centres[k], 0))
	}
	return stages
}
