package classify

import (
	"context"
	"fmt"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
)

const (
	// maxFitBytes lets two trainings, and the garbage collector's slack, share a board of 512 MB.
	maxFitBytes = 100 << 20
	// maxWeights in a readout keeps a model within its file's limit.
	maxWeights = 200_000
)

// Options say how to train.
type Options struct {
	Start   Recipe
	Tune    string
	Seed    uint64
	Hurried func() bool // ends the tuning, with the best so far
	Report  func(api.Progress)
}

type trainer struct {
	Options
	ctx  context.Context
	loop *reservoir.Loop
	set  *Set
}

// Train tunes and fits a model on four fifths of each class and scores it on the rest. It then fits
// the model that it returns on everything.
func Train(ctx context.Context, loop *reservoir.Loop, set *Set, options Options) (m *Model, notes []string, err error) {
	t := &trainer{options, ctx, loop, set}
	if err := set.check(set.entries); err != nil {
		return nil, nil, err
	}
	if notes, err = t.makeRoom(); err != nil {
		return nil, nil, err
	}
	all := set.shuffled(set.entries, t.Seed)
	kept, held := set.holdOut(all)
	m = &Model{Front: set.Front, Classes: set.Classes, Held: api.NewTally(set.Classes)}
	var answers [2][]int
	for i, start := range []Recipe{t.Start, t.plain()} {
		chosen, err := t.search(start, kept, efforts[t.Tune])
		if err != nil {
			return nil, nil, err
		}
		if answers[i], err = t.answer(chosen, kept, held); err != nil {
			return nil, nil, err
		}
		// A set so small that the search saw all it could is worth searching again, whole.
		if len(chosen.sample) == len(kept) && !t.Hurried() {
			if chosen, err = t.search(start, all, efforts[t.Tune]); err != nil {
				return nil, nil, err
			}
		}
		if *[]**Pipeline{&m.Loop, &m.Plain}[i], err = t.fit(chosen, all); err != nil {
			return nil, nil, err
		}
	}
	for i, e := range held {
		m.Held.Add(set.Classes[e.class], api.Verdict{Label: set.Classes[answers[0][i]], Plain: set.Classes[answers[1][i]]})
	}
	m.Canary, err = t.newCanary(m.Loop, all)
	return m, notes, err
}

// Score runs one experiment, beside the same without the loop and without its feedback.
func Score(ctx context.Context, loop *reservoir.Loop, set *Set, split api.Split, options Options) (score api.SplitScore, err error) {
	t := &trainer{options, ctx, loop, set}
	t.Seed = split.Seed
	train, test := set.shuffled(set.inGroups(split.Train), t.Seed), set.inGroups(split.Test)
	if err := set.check(train); err != nil {
		return score, err
	}
	if len(test) == 0 {
		return score, api.Errorf(api.BadData, "a split has no sequence to test on")
	}
	if _, err := t.makeRoom(); err != nil {
		return score, err
	}
	run := func(start Recipe, e effort) (choice, float64, error) {
		chosen, err := t.search(start, train, e)
		if err != nil {
			return chosen, 0, err
		}
		answers, err := t.answer(chosen, train, test)
		wrong := 0
		for i, answer := range answers {
			if answer != test[i].class {
				wrong++
			}
		}
		return chosen, float64(wrong) / float64(len(test)), err
	}
	var chosen choice
	if chosen, score.Error, err = run(t.Start, efforts[t.Tune]); err != nil {
		return score, err
	}
	score.Tuning = len(chosen.sample)
	if _, score.NoFeedback, err = run(chosen.with(func(r *Recipe) { r.Design.Gain = 0 }), efforts[api.TuneOff]); err != nil {
		return score, err
	}
	_, score.NoReservoir, err = run(t.plain(), efforts[t.Tune])
	return score, err
}

// plain is where the search without the reservoir starts.
func (t *trainer) plain() Recipe {
	r, _ := t.shrink(Recipe{Span: t.Start.Span, Pooling: t.Start.Pooling})
	return r
}

func (t *trainer) features(r Recipe) int {
	if r.Design == nil {
		return r.Pooling.features(inputWidth(t.set.Front.Channels, r.Span))
	}
	return r.Pooling.features(r.Design.Nodes)
}

// fitBytes is the memory that each way of fitting needs.
func fitBytes(items, features int) (dual, primal int64) {
	n, d := int64(items), int64(features)
	return 8*n*n + 2*n*d, 24 * d * d
}

// suits says whether a recipe can be fitted and stored, and agrees with a mask that it has.
func (t *trainer) suits(r Recipe) bool {
	if d := r.Design; d != nil && len(d.Mask) > 0 && d.Channels() != inputWidth(t.set.Front.Channels, r.Span) {
		return false
	}
	dual, primal := fitBytes(t.set.Len(), t.features(r))
	return min(dual, primal) <= maxFitBytes && t.features(r)*len(t.set.Classes) <= maxWeights
}

// shrink pools more coarsely until the recipe suits. The limits on nodes, inputs and classes are
// such that a single mean always fits.
func (t *trainer) shrink(r Recipe) (_ Recipe, suits bool) {
	for !t.suits(r) {
		switch {
		case r.Pooling.Parts > 2 || r.Pooling.Parts == 2 && !r.Pooling.Extent:
			r.Pooling.Parts--
		case r.Pooling.Extent:
			r.Pooling.Extent = false
		default:
			return r, false
		}
	}
	return r, true
}

// makeRoom fits the starting recipe to its mask and to the board.
func (t *trainer) makeRoom() (notes []string, err error) {
	d, channels := t.Start.Design, t.set.Front.Channels
	if len(d.Mask) > 0 && d.Channels() == channels {
		t.Start.Span = 0
	}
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
