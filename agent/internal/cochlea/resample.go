package cochlea

import (
	"math"

	"gonum.org/v1/gonum/blas/blas32"
)

const (
	// lobes is the half-width of the low-pass, in samples of the lower rate. With the Blackman window,
	// whose transition is 5.5/(2·lobes) of that rate, the band is flat to 0.41 and down 74 dB from 0.5.
	lobes  = 32
	cutoff = 0.5 - 5.5/(4*lobes)
	// maxPhases bounds the table. Every pair of usual rates needs fewer, and is exact;
	// an odd pair has its output times rounded down to 1/maxPhases of an input sample.
	maxPhases = 1024
)

// Resampler changes the sample rate with a windowed sinc, adding no delay.
type Resampler struct {
	up, down int         // the ratio of the rates, in lowest terms
	filters  [][]float32 // for evenly spaced times between two input samples, made on first use
	half     int         // taps on each side
	pending  []float32   // input from the first tap of the next output on
	offset   int         // the time of the next output past its middle tap, in 1/up of a sample
}

// NewResampler converts between two positive rates. Equal rates pass unchanged.
func NewResampler(from, to int) *Resampler {
	common := from
	for rest := to; rest != 0; {
		common, rest = rest, common%rest
	}
	r := &Resampler{up: to / common, down: from / common}
	r.half = int(math.Ceil(lobes * r.stretch()))
	r.filters = make([][]float32, min(r.up, maxPhases))
	r.pending = make([]float32, r.half-1)
	return r
}

// stretch is the length of a sample of the lower rate, in input samples.
func (r *Resampler) stretch() float64 { return max(1, float64(r.down)/float64(r.up)) }

// Write appends to out all the output that in completes.
func (r *Resampler) Write(out, in []float32) []float32 {
	if r.up == r.down {
		return append(out, in...)
	}
	r.pending = append(r.pending, in...)
	start, taps := 0, 2*r.half
	for start+taps <= len(r.pending) {
		filter := r.filter(r.offset * len(r.filters) / r.up)
		out = append(out, blas32.Implementation().Sdot(taps, filter, 1, r.pending[start:], 1))
		r.offset += r.down
		start, r.offset = start+r.offset/r.up, r.offset%r.up
	}
	r.pending = r.pending[:copy(r.pending, r.pending[start:])]
	return out
}

// Flush appends the rest of the output, as if silence followed, and is ready for another recording.
func (r *Resampler) Flush(out []float32) []float32 {
	if r.up == r.down {
		return out
	}
	out = r.Write(out, make([]float32, r.half))
	r.pending, r.offset = make([]float32, r.half-1), 0
	return out
}

func (r *Resampler) filter(phase int) []float32 {
	if r.filters[phase] != nil {
		return r.filters[phase]
	}
	middle := float64(r.half-1) + float64(phase)/float64(len(r.filters))
	band := 2 * cutoff / r.stretch()
	filter := make([]float32, 2*r.half)
	for i := range filter {
		t := math.Pi * (float64(i) - middle)
		sinc := band
		if t != 0 {
			sinc = math.Sin(band*t) / t
		}
		turn := t / float64(r.half)
		filter[i] = float32(sinc * (0.42 + 0.5*math.Cos(turn) + 0.08*math.Cos(2*turn)))
	}
	r.filters[phase] = filter
	return filter
}
