// Package optics simulates all that lies between the fabric's DAC codes and its ADC readings:
//
//	code -> modulator, sin²θ -> detector's response -> + noise -> ADC -> latency -> reading
//	           ^ bias DAC, drift, faults
//
// Time is simulated: it moves by one microsecond with each converter tick, and in Sleep.
package optics

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/lightloop/lightloop/agent/internal/kernel"
)

const (
	tick = time.Microsecond
	// block is how many ticks share one state of the drift, and one batch of noise. Both grids
	// are fixed, so results do not depend on how ticks are cut into calls.
	block = 1024
)

// Optics is one running bench. It is not safe for concurrent use.
type Optics struct {
	bench Bench
	now   time.Duration
	slow  slowState
	bias  biasDAC
	curve kernel.Wave   // the light that a code gives, in ADC codes
	until time.Duration // when curve must next be worked out

	taps  []float32 // oldest first
	light []float32 // the last len(taps)-1 samples, then room for a block
	code  [1]int16  // what the DAC holds

	source *kernel.Gauss
	noise  [block]float32
	used   int // of noise

	pipe []int16 // the readings still to come, then room for a block
}

// New starts a bench that Load accepts. The seed chooses the detector's noise and the random walk.
func New(b Bench, seed uint64) *Optics {
	random := rand.New(rand.NewPCG(seed, 0x6f7074696373))
	o := &Optics{bench: b, taps: b.Detector.response(), source: kernel.NewGauss(random), used: block}
	slices.Reverse(o.taps)
	o.slow.random = random
	o.bias.optics = o
	o.light = make([]float32, len(o.taps)-1+block)
	o.pipe = make([]int16, b.Detector.Latency+block)
	o.Sleep(0)
	o.Convert(make([]int16, b.Detector.Latency), make([]int16, b.Detector.Latency))
	o.now = 0
	return o
}

// Now is the simulated time since New.
func (o *Optics) Now() time.Duration { return o.now }

// Sleep lets time pass with no ticks, while the detector settles on the code that the DAC holds.
func (o *Optics) Sleep(d time.Duration) {
	o.now += max(d, 0)
	o.update()
	history := len(o.taps) - 1
	o.curve.Sample(o.light[history:], o.code[:])
	for i := range history {
		o.light[i] = o.light[history]
	}
}

// Convert runs one tick for each code. The reading of tick t + latency answers the code of tick t.
func (o *Optics) Convert(codes, readings []int16) {
	for len(codes) > 0 {
		if o.now >= o.until {
			o.update()
		}
		if o.used == block {
			o.source.Fill(o.noise[:], float32(o.bench.Detector.Noise))
			o.used = 0
		}
		n := min(len(codes), block-o.used, int((o.until-o.now+tick-1)/tick))
		o.convert(codes[:n], readings[:n])
		codes, readings = codes[n:], readings[n:]
	}
}

// convert runs ticks that share one curve and one batch of noise.
func (o *Optics) convert(codes, readings []int16) {
	n, history, latency := len(codes), len(o.taps)-1, o.bench.Detector.Latency
	o.code[0] = codes[n-1]
	o.curve.Sample(o.light[history:], codes)
	kernel.Digitise(o.pipe[latency:][:n], o.light, o.taps, o.noise[o.used:])
	copy(readings, o.pipe)
	copy(o.pipe[:latency], o.pipe[n:])
	copy(o.light[:history], o.light[n:])
	o.used += n
	o.now += time.Duration(n) * tick
}

// Truth is the state of a bench at one moment: reading = Dark + Span·sin²(Phase + code/CodesPerRadian).
type Truth struct {
	Phase, CodesPerRadian float64
	Dark, Span            float64 // Dark includes the light that passes at the null
}

// Truth is for tests to judge the agent by. The agent itself must measure.
func (o *Optics) Truth() Truth {
	if o.now >= o.until {
		o.update()
	}
	return o.slow.truth
}

// update works out the curve for the present time, and for how long it holds.
func (o *Optics) update() {
	t := o.advance()
	// Dark + Span·sin²θ = Dark + Span/2 + Span/2·sin(2θ - π/2), and a turn of that sine is π of θ.
	turns := t.Phase/math.Pi - 0.25
	o.curve = kernel.Wave{
		TurnsPerCode: float32(1 / (math.Pi * t.CodesPerRadian)),
		Turns:        float32(turns - math.Round(turns)),
		Amplitude:    float32(t.Span / 2),
		Mean:         float32(t.Dark + t.Span/2),
	}
}
