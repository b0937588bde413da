package classify

import (
	"fmt"

	"github.com/lightloop/lightloop/agent/api"
)

const (
	// maxFitBytes lets two trainings share a board of 512 MB.
	maxFitBytes = 100 << 20
	// TrainBytes is roughly the most memory that Train or Score takes: a fit, and the lists of entries.
	TrainBytes = maxFitBytes + 32<<20
	// maxWeights in a readout keeps a model within its file's limit.
	maxWeights = 200_000
	// maxWidth does the same for a mask. It allows one slope of the most channels.
	maxWidth = 2 * api.MaxInputs
	// trendsInSequence sets the longer slope's span, as a fraction of a series' mean length.
	trendsInSequence = 24
)

func (t *trainer) features(r Recipe) int {
	inputs := r.Slopes.width(t.set.Front.Channels)
	if r.Design == nil {
		return sum(r.Pooling.kinds(inputs, inputs))
	}
	return sum(r.Pooling.kinds(r.Design.Nodes, inputs))
}

// fitBytes is the memory that each way of fitting needs.
func fitBytes(items, features int) (dual, primal int64) {
	n, d := int64(items), int64(features)
	return 8*n*n + 2*n*d, 24 * d * d
}

// suits says whether a recipe can be fitted and stored, and agrees with a mask that it has.
func (t *trainer) suits(r Recipe) bool {
	if d := r.Design; d != nil && len(d.Mask) > 0 && d.Channels() != r.Slopes.width(t.set.Front.Channels) {
		return false
	}
	dual, primal := fitBytes(t.set.Len(), t.features(r))
	return min(dual, primal) <= maxFitBytes && t.features(r)*len(t.set.Classes) <= maxWeights
}

// shrink pools more coarsely until the recipe suits. The limits on nodes, inputs and classes are
// such that a single mean always fits.
func (t *trainer) shrink(r Recipe) (_ Recipe, suits bool) {
	for !t.suits(r) {
		switch p := &r.Pooling; {
		case p.Spread:
			p.Spread = false
		case p.Parts > 2:
			p.Parts--
		case p.Range || p.Inputs:
			p.Range, p.Inputs = false, false
		case p.Parts == 2:
			p.Parts = 1
		default:
			return r, false
		}
	}
	return r, true
}

// startingSlopes adds a trend to a series' slope, if there is room, or else takes as many as a given mask has inputs for.
func (t *trainer) startingSlopes() Slopes {
	s, d, channels := t.Start.Slopes, t.Start.Design, t.set.Front.Channels
	switch masked := len(d.Mask) > 0; {
	case masked && d.Channels() == channels:
		return Slopes{}
	case t.set.Front.Rate != 0 || s != Slopes{Span: 1} || 3*channels > maxWidth || masked && d.Channels() != 3*channels:
		return s
	}
	rows := 0.0
	for _, e := range t.set.entries {
		rows += float64(e.rows)
	}
	s.Trend = max(int(rows/float64(t.set.Len()))/trendsInSequence, 2)
	return s
}

// makeRoom fits the starting recipe to its mask and to the board.
func (t *trainer) makeRoom() (notes []string, err error) {
	d, channels := t.Start.Design, t.set.Front.Channels
	t.Start.Slopes = t.startingSlopes()
	smaller, suits := t.shrink(t.Start)
	if !suits {
		return nil, api.Errorf(api.Invalid, "the design's mask_weights are for %d inputs, and this data gives %d, or %d with slopes: delete mask_weights", d.Channels(), channels, 2*channels)
	}
	if smaller.Pooling != t.Start.Pooling {
		notes = append(notes, fmt.Sprintf("%d features for %d sequences of %d classes would not fit the board's memory (%d MiB for a fit, %d weights in a model), so the states are pooled into %d; fewer --nodes would allow finer pooling",
			t.features(t.Start), t.set.Len(), len(t.set.Classes), maxFitBytes>>20, maxWeights, t.features(smaller)))
	}
	t.Start = smaller
	return notes, nil
}
