// Package classify gives one label to a whole sequence.
//
//	sound  -> resample -> level, trim -> cochlea -> cube root -> cosine transform \
//	                                                                               Item
//	series -> fill gaps                                                           /
//
//	Item -> Encoder (slopes, scaling) -> the loop, from rest -> Pooling -> Readout -> class scores
//
// Training spools the items in a Set, searches a few settings by leave-one-out error on a sample of
// them, and then fits a ridge readout on all. The same pipeline without the loop is fitted beside it.
package classify

import (
	"errors"
	"fmt"
	"math"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/cochlea"
)

// earRate is the paper's sample rate, and the highest that the ear is run at.
const earRate = 12000

// largest keeps sums of squares within float64, and differences within float32.
const largest = 1e30

// Front says how a sequence becomes frames. A model stores it.
type Front struct {
	Rate     int  `json:"rate"`     // of the ear; 0 for series
	Paper    bool `json:"paper"`    // frames are the bare cochleagram of the padded sound
	Channels int  `json:"channels"` // in a frame
}

// SoundFront suits recordings of the given rate. It never invents a band that they lack, unless it is the paper's.
func SoundFront(rate int, paper bool) Front {
	if paper {
		return Front{Rate: earRate, Paper: true, Channels: len(cochlea.Centres(earRate))}
	}
	rate = min(rate, earRate)
	return Front{Rate: rate, Channels: (len(cochlea.Centres(rate)) + channelsPerCosine - 1) / channelsPerCosine}
}

// String describes the front end for people.
func (f Front) String() string {
	if f.Rate == 0 {
		return fmt.Sprintf("%d-channel series", f.Channels)
	}
	return fmt.Sprintf("sound at %d Hz, %d ear channels", f.Rate, len(cochlea.Centres(f.Rate)))
}

// Item is a sequence after the front end.
type Item struct {
	Frames  []float32 `json:"frames"`  // row after row
	Weights []float32 `json:"weights"` // how much each frame counts in pooling; all are positive
	Flag    api.Flag  `json:"-"`
}

// Listener takes sequences in pieces and makes an item of each.
type Listener struct {
	front     Front
	rate      int // of the resampler's input
	resampler *cochlea.Resampler
	values    []float32 // the sequence so far
	low, high float32   // of its samples as they came: resampling would make an offset ring at the ends
	problem   error
}

// NewListener waits for a first sequence.
func NewListener(front Front) *Listener { return &Listener{front: front, low: largest, high: -largest} }

// Write takes the next rows of a sequence. Its errors mean that the data is of the wrong kind
// altogether; what is wrong with only this sequence waits for End.
func (l *Listener) Write(values []float64, columns, rate int) error {
	switch sound := l.front.Rate != 0; {
	case sound && (rate == 0 || columns != 1):
		return api.Errorf(api.BadData, "the model is for sound, and this is a %d-channel series: give it WAV files", columns)
	case !sound && rate != 0:
		return api.Errorf(api.BadData, "the model is for %v, and this is sound: give it a .ts or .tsv file", l.front)
	case !sound && columns != l.front.Channels:
		return api.Errorf(api.BadData, "the model is for %v, and this sequence has %d channels", l.front, columns)
	case l.problem != nil:
	case sound:
		l.problem = l.writeSound(values, rate)
	default:
		l.problem = l.writeSeries(values)
	}
	return nil
}

func (l *Listener) writeSound(values []float64, rate int) error {
	if rate < api.MinRate || rate > api.MaxRate {
		return fmt.Errorf("its sample rate of %d Hz is outside %d to %d", rate, api.MinRate, api.MaxRate)
	}
	if rate != l.rate {
		l.rate, l.resampler = rate, cochlea.NewResampler(rate, l.front.Rate)
	}
	samples := make([]float32, len(values))
	for i, v := range values {
		if !(math.Abs(v) <= largest) {
			return errors.New("it has a sample that is not a finite number")
		}
		x := float32(v)
		samples[i] = x
		if x < l.low {
			l.low = x
		}
		if x > l.high {
			l.high = x
		}
	}
	if l.values = l.resampler.Write(l.values, samples); len(l.values) > api.MaxSeconds*l.front.Rate {
		return fmt.Errorf("it is longer than the limit of %d s: cut it into pieces", api.MaxSeconds)
	}
	return nil
}

func (l *Listener) writeSeries(values []float64) error {
	if len(l.values)+len(values) > api.MaxSequenceValues {
		return fmt.Errorf("it has more than the limit of %d values: cut it into pieces, or take fewer samples", api.MaxSequenceValues)
	}
	for _, v := range values {
		if math.Abs(v) > largest {
			return fmt.Errorf("it has the value %g, beyond the limit of ±%g", v, largest)
		}
		l.values = append(l.values, float32(v))
	}
	return nil
}

// End gives the item, or says why this sequence is of no use. Either way the next may follow.
func (l *Listener) End() (Item, error) {
	if l.resampler != nil {
		l.values = l.resampler.Flush(l.values)
	}
	values, problem, swing := l.values, l.problem, l.high-l.low
	l.values, l.problem, l.low, l.high = nil, nil, largest, -largest
	switch {
	case problem != nil:
		return Item{}, problem
	case l.front.Rate == 0:
		return seriesItem(values, l.front.Channels)
	case len(values) == 0:
		return Item{}, errors.New("it is empty")
	case len(values) < minFrames*(l.front.Rate/frameRate):
		return Item{}, fmt.Errorf("it is shorter than %d ms", minFrames*1000/frameRate)
	case swing < 2*silence:
		return Item{}, errors.New("it is silent")
	}
	return l.front.hear(values), nil
}

// seriesItem drops the empty rows that pad a sequence's end, and fills each other gap with the value before it.
func seriesItem(values []float32, channels int) (Item, error) {
	missing := func(i int) bool { return math.IsNaN(float64(values[i])) }
	end := len(values)
	for end > 0 && missing(end-1) {
		end--
	}
	if end == 0 {
		return Item{}, errors.New("it is empty")
	}
	rows := (end + channels - 1) / channels
	item := Item{Frames: values[:rows*channels], Weights: evenWeights(rows)}
	for c := range channels {
		held := c
		for held < end && missing(held) {
			held += channels
		}
		if held >= end {
			return Item{}, fmt.Errorf("its channel %d has no value", c+1)
		}
		for i := c; i < len(item.Frames); i += channels {
			if missing(i) {
				values[i], item.Flag = values[held], api.Missing
			}
			held = i
		}
	}
	return item, nil
}

func evenWeights(rows int) []float32 {
	weights := make([]float32, rows)
	for i := range weights {
		weights[i] = 1
	}
	return weights
}
