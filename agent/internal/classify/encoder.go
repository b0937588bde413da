package classify

import (
	"math"

	"github.com/lightloop/lightloop/agent/api"
)

const (
	// inputLimit bounds an encoded input, where their rms is 1, so that a wild value cannot swamp the rest.
	inputLimit = 7.99
	inputCodes = 4096 // for an input of 1, as an int16
	// paperUnit is the cochleagram level that the paper's pipeline encodes as 1.
	paperUnit = 1e-3

	// Sound's coefficients fall steeply in size. Evening them out only in part keeps the order of their
	// importance, and slopes count for more than their size because they vary less between speakers.
	soundEvening = 0.3
	soundSlope   = 3
)

// Slopes are each channel's changes from so many rows before to as many rows after. A 0 leaves one out.
type Slopes struct {
	Span  int `json:"span"`
	Trend int `json:"trend"` // a second, longer span
}

// width is the number of inputs that a frame gives.
func (s Slopes) width(channels int) int { return channels * (1 + min(s.Span, 1) + min(s.Trend, 1)) }

// Encoder makes the loop's inputs from frames: the channels and then their slopes, less Mean and times Scale.
type Encoder struct {
	Slopes
	Mean  []float32 `json:"mean"`
	Scale []float32 `json:"scale"`
}

// newEncoder centres the entries' inputs and gives them a mean square of 1.
func newEncoder(set *Set, entries []entry, slopes Slopes) (Encoder, error) {
	channels := set.Front.Channels
	width := slopes.width(channels)
	e := Encoder{Slopes: slopes, Mean: make([]float32, width), Scale: make([]float32, width)}
	if set.Front.Paper {
		for c := range e.Scale {
			e.Scale[c] = 1 / paperUnit
		}
		return e, nil
	}
	means, scatters, rows := make([]float64, width), make([]float64, width), 0.0
	err := set.each(entries, func(_ entry, item Item) error {
		for row := e.widen(item); len(row) > 0; row = row[width:] {
			rows++
			for c, v := range row[:width] {
				gap := float64(v) - means[c]
				means[c] += gap / rows
				scatters[c] += gap * (float64(v) - means[c])
			}
		}
		return nil
	})
	sizes, total := make([]float64, width), 0.0 // each input's deviation once it is encoded
	for c, scatter := range scatters {
		switch deviation := math.Sqrt(scatter / rows); {
		case deviation < 1/largest:
		case set.Front.Rate == 0:
			sizes[c] = 1
		case c < channels:
			sizes[c] = math.Pow(deviation, 1-soundEvening)
		default:
			sizes[c] = math.Pow(soundSlope*deviation, 1-soundEvening)
		}
		total += sizes[c] * sizes[c] / float64(width)
	}
	for c, size := range sizes {
		if e.Mean[c] = float32(means[c]); size > 0 {
			e.Scale[c] = float32(size / math.Sqrt(total*scatters[c]/rows))
		}
	}
	if err == nil && total == 0 {
		err = api.Errorf(api.BadData, "every value of every sequence is the same, so there is nothing to learn from")
	}
	return e, err
}

// widen gives new rows of the frames with their changes.
func (e Encoder) widen(item Item) []float32 {
	rows := len(item.Weights)
	channels := len(item.Frames) / rows
	out := make([]float32, 0, rows*len(e.Mean))
	for t := range rows {
		out = append(out, item.Frames[t*channels:][:channels]...)
		for _, span := range [...]int{e.Span, e.Trend} {
			if span == 0 {
				continue
			}
			before, after := item.Frames[max(t-span, 0)*channels:], item.Frames[min(t+span, rows-1)*channels:]
			for c := range channels {
				out = append(out, after[c]-before[c])
			}
		}
	}
	return out
}

// encode also says whether it had to clip an input.
func (e Encoder) encode(item Item) (inputs []float32, flag api.Flag) {
	inputs = e.widen(item)
	for row := inputs; len(row) > 0; row = row[len(e.Mean):] {
		for c, mean := range e.Mean {
			z := (row[c] - mean) * e.Scale[c]
			if !(z >= -inputLimit && z <= inputLimit) {
				z, flag = float32(math.Copysign(inputLimit, float64(z))), api.Clipped
			}
			row[c] = z
		}
	}
	return inputs, flag
}

// codes lets inputs be pooled and fitted as states are.
func codes(inputs []float32) []int16 {
	out := make([]int16, len(inputs))
	for i, z := range inputs {
		out[i] = int16(z * inputCodes)
	}
	return out
}
