package classify

import (
	"math"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/regs"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
)

// Recipe is the settings of a pipeline.
type Recipe struct {
	Design  *reservoir.Design // its mask is drawn with the seed, unless it has one
	Slopes  Slopes
	Pooling Pooling
}

// unitMask makes an input scale the rms drive in radians: a uniform mask has a variance of a third.
var unitMask = math.Sqrt(3)

// DefaultRecipe is where a search starts. The loop sits in the middle of the modulator's slope, and the
// nodes' biases spread them from there along the curve.
func DefaultRecipe(front Front, nodes int) Recipe {
	if front.Paper {
		// G = 0.5, γ = 300 and φ = 0.35, on the raw cochleagram with a mask that is not scaled down.
		d := reservoir.Paper(nodes)
		d.Gain, d.Phase = math.Pi/2*0.5, 0.35
		d.InputScale = d.Gain * 300 * paperUnit * math.Sqrt(float64(front.Channels))
		return Recipe{&d, Slopes{}, Pooling{Parts: 1}}
	}
	d := reservoir.Default(nodes)
	d.Phase, d.Pattern = math.Pi/4, reservoir.Uniform
	if front.Rate != 0 {
		d.Gain, d.InputScale, d.NodeBias = 0.5, 0.65*unitMask, math.Pi/4
		return Recipe{&d, Slopes{Span: 2}, Pooling{Parts: 3}}
	}
	d.Gain, d.InputScale, d.NodeBias = 0.9, 0.5*unitMask, 0.4
	return Recipe{&d, Slopes{Span: 1}, Pooling{Parts: 4, Spread: true, Range: true, Inputs: true}}
}

// change is one step of a search.
type change func(*Recipe)

func each[T any](set func(*Recipe, T), values ...T) (changes []change) {
	for _, v := range values {
		changes = append(changes, func(r *Recipe) { set(r, v) })
	}
	return changes
}

// changes lists what a search may try, the likeliest gains first. Sound keeps its slopes and a moderate
// drive: validation on known voices would trade them for an edge that new voices lose.
func changes(front Front, start Recipe) []change {
	slopes := func(r *Recipe, v Slopes) { r.Slopes = v }
	parts := func(r *Recipe, v int) { r.Pooling.Parts = v }
	scale := func(r *Recipe, v float64) { r.Design.InputScale = v * unitMask }
	gain := func(r *Recipe, v float64) { r.Design.Gain = v }
	delay := func(r *Recipe, v int) { r.Design.Delay = min(max(v, regs.MinDelay), regs.MaxDelay) }
	var pooling, loop []change
	if front.Rate != 0 {
		pooling = each(parts, 1, 3, 5)
	} else {
		pooling = slices.Concat(each(slopes, Slopes{}, Slopes{Span: 1}, start.Slopes), each(parts, 1, 2, 4, maxParts),
			each(func(r *Recipe, v bool) { r.Pooling.Spread = v }, false, true),
			each(func(r *Recipe, v bool) { r.Pooling.Range = v }, false, true))
	}
	switch {
	case start.Design == nil:
	case front.Rate != 0:
		loop = slices.Concat(each(gain, 0.2, 0.5, 0.8), each(scale, 0.5, 0.65))
	default:
		nodes := start.Design.Nodes
		loop = slices.Concat(each(delay, nodes, nodes+1, reservoir.Default(nodes).Delay), each(scale, 0.12, 0.3, 0.5, 0.8), each(gain, 0.5, 0.75, 0.9, 0.98),
			each(func(r *Recipe, v bool) { r.Pooling.Inputs = v }, false, true))
	}
	return append(pooling, loop...)
}

// key tells apart the recipes of one search.
type key struct {
	slopes      Slopes
	delay       int
	pooling     Pooling
	gain, scale float64
}

func (r Recipe) key() key {
	k := key{slopes: r.Slopes, pooling: r.Pooling}
	if d := r.Design; d != nil {
		k.delay, k.gain, k.scale = d.Delay, d.Gain, d.InputScale
	}
	return k
}

func (r Recipe) with(c change) Recipe {
	if r.Design != nil {
		r.Design = new(*r.Design)
	}
	c(&r)
	return r
}

// effort bounds a search by counts, not by the clock, so that it finds the same on any machine.
type effort struct {
	items  int // in the sample
	rounds int // through all the changes
	rows   int // through the loop, over all trials
}

var efforts = map[string]effort{
	api.TuneOff:   {items: 500},
	api.TuneQuick: {items: 500, rounds: 2, rows: 1_000_000},
	api.TuneFull:  {items: 1000, rounds: 5, rows: 20_000_000},
}

// sample gives the leading entries that a search looks at, and their rows. It takes fewer of long sequences.
func (e effort) sample(entries []entry, classes int) (sample []entry, rows int) {
	const enough, plenty = 100, 100 // items; rows for each of e.items
	for i, entry := range entries {
		if i == e.items || i >= max(enough, 2*classes) && rows > plenty*e.items {
			return entries[:i], rows
		}
		rows += entry.rows
	}
	return entries, rows
}

// choice is a recipe with its leave-one-out results on a sample.
type choice struct {
	Recipe
	validation
	sample []entry
}

// leastGain is the fraction by which a change must lower the error. Less is as likely luck.
const leastGain = 0.02

// search changes one setting at a time, and keeps each change that lowers the leave-one-out error.
func (t *trainer) search(start Recipe, entries []entry, e effort) (choice, error) {
	if t.set.Front.Paper {
		return choice{Recipe: start}, nil
	}
	sample, rows := e.sample(entries, len(t.set.Classes))
	best, err := t.try(start, sample)
	if err != nil {
		return best, err
	}
	if start.Design == nil {
		e.rows *= 20 // rows are that much cheaper without the loop
	}
	tried := map[key]bool{start.key(): true}
	steps := slices.Repeat(changes(t.set.Front, start), e.rounds)
	for i, step := range steps {
		recipe := best.with(step)
		if tried[recipe.key()] || !t.suits(recipe) {
			continue
		}
		if len(tried) > e.rows/rows || t.Hurried() {
			break
		}
		tried[recipe.key()] = true
		t.Report(api.Progress{Stage: "tuning", Fraction: float64(i) / float64(len(steps)), Best: best.miss})
		next, err := t.try(recipe, sample)
		if err != nil {
			return best, err
		}
		if next.miss < (1-leastGain)*best.miss {
			best = next
		}
	}
	return best, nil
}

func (t *trainer) try(recipe Recipe, sample []entry) (choice, error) {
	p, err := t.assemble(recipe, sample)
	if err != nil {
		return choice{}, err
	}
	d, err := t.dual(p, sample)
	if err != nil {
		return choice{}, err
	}
	v, err := d.validate()
	return choice{recipe, v, sample}, err
}
