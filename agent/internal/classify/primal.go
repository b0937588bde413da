package classify

import (
	"math"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/kernel"
	"github.com/lightloop/lightloop/agent/internal/readout"
)

// framePenalties are the choices of the paper's readout, as fractions of a state's mean scatter.
var framePenalties = []float64{1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2}

// primal is ridge regression on exact sums over rows of features, each followed by 1 for its class
// and 0 for the others. Its memory does not grow with the rows.
type primal struct {
	features, targets readout.Span
	stats             *readout.Stats
	rows              []int16 // waiting to be added: the sums are faster in batches
}

func newPrimal(features, classes int) *primal {
	width := features + classes
	return &primal{features: readout.Span{To: features}, targets: readout.Span{From: features, To: width}, stats: readout.NewStats(width)}
}

// add takes whole rows of one class.
func (p *primal) add(rows []int16, class int) {
	const batch = 256
	for row := range slices.Chunk(rows, p.features.To) {
		start := len(p.rows)
		p.rows = append(append(p.rows, row...), make([]int16, p.targets.To-p.targets.From)...)
		p.rows[start+p.targets.From+class] = 1
		if len(p.rows) == batch*p.targets.To {
			p.stats.Add(p.rows)
			p.rows = p.rows[:0]
		}
	}
}

// drain describes the rows so far, and forgets them.
func (p *primal) drain() *readout.Moments {
	p.stats.Add(p.rows)
	m := p.stats.Moments()
	p.stats.Reset()
	p.rows = p.rows[:0]
	return m
}

// readout equals dual's for the same features and penalty.
func (p *primal) readout(kinds []int, penalty float64) (Readout, error) {
	m := p.drain()
	p.stats = nil // the factor needs its memory
	each := balance(kinds, m.Variance)
	for f, scale := range each {
		each[f] = penalty / scale
	}
	fit, err := m.Ridge(p.features, p.targets, each)
	if err != nil {
		return Readout{}, err
	}
	return Readout{Weights: fit.Weights, Intercept: fit.Intercept}, nil
}

// fitFrames is the paper's readout: every frame's states are fitted to its word's class. The mean of
// the frames' scores is then the score of their mean. A fifth of the words chooses the penalty.
func (t *trainer) fitFrames(p *Pipeline, entries []entry) error {
	sums := newPrimal(p.nodes(), len(t.set.Classes))
	kept, held := t.set.holdOut(entries)
	early, _, err := t.sumFrames(p, kept, sums)
	if err != nil {
		return err
	}
	late, means, err := t.sumFrames(p, held, sums)
	if err != nil {
		return err
	}
	ridge := func(fraction float64) (*readout.Fit, error) {
		scatter := 1.0
		for f := range p.nodes() {
			scatter += early.Variance(f) * early.Weight / float64(p.nodes())
		}
		return early.Ridge(sums.features, sums.targets, slices.Repeat([]float64{fraction * scatter}, p.nodes()))
	}
	best, ones := validation{miss: math.Inf(1)}, slices.Repeat([]float64{1}, len(t.set.Classes))
	for _, fraction := range framePenalties {
		fit, err := ridge(fraction)
		if err != nil {
			return err
		}
		if miss := kernel.Dot(late.SquaredError(fit), ones); miss < best.miss {
			best = validation{penalty: fraction, miss: miss}
			for _, mean := range means {
				best.scores = append(best.scores, Readout{Weights: fit.Weights, Intercept: fit.Intercept}.scores(mean))
			}
		}
	}
	early.Fold(late, 1)
	fit, err := ridge(best.penalty)
	if err == nil {
		p.Readout = Readout{fit.Weights, fit.Intercept, sharpen(best.scores, held)}
	}
	return err
}

// sumFrames describes the entries' frames, and gives each entry's mean.
func (t *trainer) sumFrames(p *Pipeline, entries []entry, sums *primal) (*readout.Moments, [][]int16, error) {
	r, err := p.open(t.loop)
	if err != nil {
		return nil, nil, err
	}
	var means [][]int16
	var states []int16
	err = t.set.each(entries, func(e entry, item Item) error {
		inputs, _ := p.Encoder.encode(item)
		for range attempts {
			states = states[:0]
			flag, err := r.run(t.ctx, inputs, func(block []int16) { states = append(states, block...) })
			if err != nil {
				return err
			}
			if flag&api.LockLost == 0 {
				pool := p.Pooling.start(p.nodes(), item.Weights)
				pool.add(states)
				means = append(means, pool.result())
				sums.add(states, e.class)
				return nil
			}
		}
		return errUnlocked
	})
	return sums.drain(), means, err
}
