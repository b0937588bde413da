package kernel

import (
	"math"
	"math/bits"
	"math/rand/v2"
)

// These loops are the twin's optics. Every product is rounded before it is added, so all their
// forms give the same bits on every processor.

// whole, added to a float32 below 2²² and taken off again, rounds it to an integer.
const whole = 3 << 22

// Wave is Mean + Amplitude·sin 2π(Turns + TurnsPerCode·code).
type Wave struct {
	TurnsPerCode, Turns, Amplitude, Mean float32
}

// sinTurns are the odd terms of a polynomial within 1e-7 of sin 2πt for t from -1/2 to 1/2.
var sinTurns = [...]float32{6.28318279, -41.3414193, 81.5961374, -76.579674, 41.2036821, -12.2687614}

// Sample writes the wave at each code to dst.
func (w *Wave) Sample(dst []float32, codes []int16) {
	c := &sinTurns
	for i := waveVector(dst[:len(codes)], codes, &w.TurnsPerCode, &c[0]); i < len(codes); i++ {
		t := float32(w.TurnsPerCode*float32(codes[i])) + w.Turns
		t -= float32(t+whole) - whole
		square, sum := t*t, c[len(c)-1]
		for j := len(c) - 2; j >= 0; j-- {
			sum = float32(sum*square) + c[j]
		}
		dst[i] = float32(sum*float32(t*w.Amplitude)) + w.Mean
	}
}

// Digitise fills dst with noise plus filtered light, rounded and clamped. The taps and the
// len(dst)+len(taps)-1 samples of light are both oldest first.
func Digitise(dst []int16, light, taps, noise []float32) {
	light, noise = light[:len(dst)+len(taps)-1], noise[:len(dst)]
	for i := digitiseVector(dst, light, taps, noise); i < len(dst); i++ {
		sum := noise[i]
		for j, x := range light[i:][:len(taps)] {
			sum += float32(taps[j] * x)
		}
		dst[i] = int16(math.RoundToEven(float64(min(max(sum, math.MinInt16), math.MaxInt16))))
	}
}

// gaussLanes is how many generators a Gauss takes turns with.
const gaussLanes = 16

// Gauss is a source of white noise. Each value is the sum of twelve random bytes, bent by a cubic
// that gives it the kurtosis of a Gaussian. It reaches 6.7 times its rms, and each lane's xoshiro128+
// generator has a period of 2¹²⁸ - 1.
type Gauss struct{ state [4][gaussLanes]uint32 }

// NewGauss seeds a source from random.
func NewGauss(random *rand.Rand) *Gauss {
	g := new(Gauss)
	for word := range g.state {
		for lane := range gaussLanes {
			g.state[word][lane] = random.Uint32()
		}
	}
	return g
}

// Fill fills dst, whose length is a multiple of 16, with noise of the given rms.
func (g *Gauss) Fill(dst []float32, rms float32) {
	// The sum has a mean of 1530 and an rms of 256. Cornish and Fisher's term is (x³ - 3x)/240.
	linear, cubic := rms*((1-3.0/240)/256), rms*(1.0/240/(256*256*256))
	if gaussVector(dst, &g.state[0][0], linear, cubic) == len(dst) {
		return
	}
	for lane := range gaussLanes {
		a, b, c, d := g.state[0][lane], g.state[1][lane], g.state[2][lane], g.state[3][lane]
		for i := lane; i < len(dst); i += gaussLanes {
			var pairs uint32
			for range 3 {
				pairs += (a+d)&0xff00ff + (a+d)>>8&0xff00ff
				c, d = c^a, d^b
				a, b, c, d = a^d, b^c, c^b<<9, bits.RotateLeft32(d, 11)
			}
			x := float32(int32(pairs&0xffff+pairs>>16) - 1530)
			dst[i] = x * (float32(float32(x*x)*cubic) + linear)
		}
		g.state[0][lane], g.state[1][lane], g.state[2][lane], g.state[3][lane] = a, b, c, d
	}
}
