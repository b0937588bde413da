package kernel

import (
	"math"
	"math/rand/v2"
)

// WavePad is how many elements past their work Wave.Sample and Digitise may touch in the buffers
// that say so. Running the last few elements through the same vector code as the rest keeps results
// independent of how the work is cut up.
const WavePad = 32

// Wave is Mean + Amplitude·sin 2π(Turns + TurnsPerCode·code).
type Wave struct {
	TurnsPerCode, Turns, Amplitude, Mean float32
}

// Sample writes the wave at each code to dst, which needs WavePad spare elements.
func (w *Wave) Sample(dst []float32, codes []int16) {
	for i, code := range codes {
		turns := w.Turns + w.TurnsPerCode*float32(code)
		dst[i] = w.Mean + w.Amplitude*float32(math.Sin(2*math.Pi*float64(turns)))
	}
}

// Digitise filters light, which starts with len(taps)-1 samples of history, adds noise, and rounds
// and clamps len(noise) readings into dst. Both dst and light need WavePad spare elements.
func Digitise(dst []int16, light, taps, noise []float32) {
	for i, sum := range noise {
		for j, tap := range taps {
			sum += tap * light[i+len(taps)-1-j]
		}
		dst[i] = int16(min(max(math.RoundToEven(float64(sum)), math.MinInt16), math.MaxInt16))
	}
}

// Gauss is a source of white Gaussian noise.
type Gauss struct{ random *rand.Rand }

// NewGauss seeds a source from random.
func NewGauss(random *rand.Rand) *Gauss {
	return &Gauss{rand.New(rand.NewPCG(random.Uint64(), random.Uint64()))}
}

// Fill fills dst with noise of the given rms.
func (g *Gauss) Fill(dst []float32, rms float32) {
	for i := range dst {
		dst[i] = rms * float32(g.random.NormFloat64())
	}
}
