// Package cochlea turns sound into a cochleagram: a row of channel levels every few milliseconds.
//
//	samples -> Resampler -> Ear: filter cascade -> rectifier -> four gain controls
//	                             -> difference of neighbours -> low-pass -> every nth row
//
// The ear is Lyon's passive model (ICASSP 1982) with Slaney's filter design. Both parts take their
// input in pieces of any size, and their memory does not grow with its length.
package cochlea

import (
	"math"

	"github.com/lightloop/lightloop/agent/internal/kernel"
)

// The gain controls, in the order the signal meets them.
var controls = [...]struct{ target, seconds float64 }{
	{0.0032, 0.64}, {0.0016, 0.16}, {0.0008, 0.04}, {0.0004, 0.01},
}

const (
	// smoothing is the time constant of the output low-pass, in frames.
	smoothing = 3
	// hiss is the level of a noise added to the input, 240 dB under full scale. It keeps the filters'
	// states from becoming subnormal, and so very slow, in digital silence.
	hiss = 1e-12
)

// Ear is the state of one listener.
type Ear struct {
	channels, decimation int

	chain         []kernel.Sections
	controls      kernel.Controls
	gains         [2][]float32 // the controls' states: that of turn is read, and the other written
	turn          uint8
	taps          []float32
	first, second []float32 // the low-pass
	rate          float32

	phase    int     // samples into the frame
	previous float32 // the outer ear delays by one sample
	noise    uint32
}

// NewEar returns an ear at rest that gives one frame for every decimation samples, which must be at least 2.
func NewEar(rate, decimation int) *Ear {
	stages := designStages(rate)
	blocks := (len(stages) + kernel.EarLanes - 1) / kernel.EarLanes
	lanes := blocks * kernel.EarLanes
	e := &Ear{
		channels:   len(stages) - frontStages,
		decimation: decimation,
		chain:      make([]kernel.Sections, blocks),
		taps:       make([]float32, lanes, lanes+kernel.EarLanes),
		first:      make([]float32, lanes),
		second:     make([]float32, lanes),
		rate:       float32(fraction(smoothing * float64(decimation))),
	}
	for i := range e.gains {
		e.gains[i] = make([]float32, len(controls)*kernel.ControlStride(lanes))
	}
	gain := 1.0
	for i, s := range stages {
		gain *= s.gain
		block, lane := &e.chain[i/kernel.EarLanes], i%kernel.EarLanes
		block.TapGain[lane] = float32(gain)
		block.Zero1[lane], block.Zero2[lane] = float32(s.zeros[0]), float32(s.zeros[1])
		block.Pole1[lane], block.Pole2[lane] = float32(s.poles[0]), float32(s.poles[1])
	}
	for i, c := range controls {
		moved := fraction(c.seconds * float64(rate))
		e.controls[i].Drive, e.controls[i].Keep = float32(moved/c.target), float32((1-moved)/3)
	}
	return e
}

// fraction is how far a one-pole filter with this time constant moves in one sample.
func fraction(samples float64) float64 { return -math.Expm1(-1 / samples) }

// Hear appends to frames a row for each frame that samples completes, its channels from high to low.
func (e *Ear) Hear(frames, samples []float32) []float32 {
	for _, x := range samples {
		if e.phase == e.decimation-1 {
			// Read before the frame's last sample: the model's low-pass lags by two, kernel.Smooth by one.
			frames = append(frames, e.second[:e.channels]...)
		}
		e.advance(x)
		if e.phase++; e.phase == e.decimation {
			e.phase = 0
		}
	}
	return frames
}

func (e *Ear) advance(x float32) {
	e.noise = e.noise*1664525 + 1013904223
	kernel.Cascade(e.taps, e.chain, e.previous+float32(int32(e.noise))*(hiss/(1<<31)))
	e.previous = x
	if e.phase == 0 {
		// Slaney's toolbox, and so every published figure, blanks the front stages once a frame.
		clear(e.taps[:frontStages])
	}
	next := e.gains[e.turn^1]
	kernel.Adapt(e.taps, next, e.gains[e.turn], &e.controls)
	e.turn ^= 1
	for first := kernel.EarLanes; first < len(next); first += kernel.ControlStride(len(e.taps)) {
		end := first + frontStages + e.channels
		next[first-1], next[end] = next[first], next[end-1] // each end is its own neighbour
	}
	kernel.Smooth(e.second, e.first, e.taps[frontStages-1:cap(e.taps)], e.rate)
}
