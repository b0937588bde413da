package classify

import (
	"context"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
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
	var answers, plain []int
	if m.Loop, answers, err = t.develop(t.Start, all, kept, held); err != nil {
		return nil, nil, err
	}
	if m.Plain, plain, err = t.develop(t.plain(), all, kept, held); err != nil {
		return nil, nil, err
	}
	for i, e := range held {
		m.Held.Add(set.Classes[e.class], api.Verdict{Label: set.Classes[answers[i]], Plain: set.Classes[plain[i]]})
	}
	m.Canary, err = t.newCanary(m.Loop, all)
	return m, notes, err
}

// develop gives a pipeline for all the entries, and the answers on the held ones of a pipeline that saw only the kept.
func (t *trainer) develop(start Recipe, all, kept, held []entry) (*Pipeline, []int, error) {
	chosen, err := t.search(start, kept, efforts[t.Tune])
	if err != nil {
		return nil, nil, err
	}
	answers, err := t.answer(chosen, kept, held)
	// A set so small that the search saw all it could is worth searching again, whole.
	if err == nil && len(chosen.sample) == len(kept) && !t.Hurried() {
		chosen, err = t.search(start, all, efforts[t.Tune])
	}
	if err != nil {
		return nil, nil, err
	}
	p, err := t.fit(chosen, all)
	return p, answers, err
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
	r := Recipe{Slopes: t.Start.Slopes, Pooling: t.Start.Pooling}
	r.Pooling.Inputs = false
	r, _ = t.shrink(r)
	return r
}
