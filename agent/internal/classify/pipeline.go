package classify

import (
	"context"
	"math"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/kernel"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
)

// attempts is how often a sequence is run before a lost lock is reported. Each run starts from
// rest, so a relock in the middle of one costs only that run.
const attempts = 3

var errUnlocked = api.Errorf(api.Hardware, "the bias lock keeps being lost: see `lightloop status` and `lightloop doctor`")

// Pipeline is the way from an item to a score for each class.
type Pipeline struct {
	Encoder Encoder           `json:"encoder"`
	Design  *reservoir.Design `json:"design,omitempty"` // without one, the inputs stand for the states
	Pooling Pooling           `json:"pooling"`
	Readout Readout           `json:"readout"`
}

// Readout is linear. It is fitted to give 1 for the true class and 0 for the others.
type Readout struct {
	Weights   [][]float64 `json:"weights"` // by class, then feature
	Intercept []float64   `json:"intercept"`
	Sharpness float64     `json:"sharpness"` // the scores times this are log odds
}

func (r Readout) scores(features []int16) []float64 {
	x := make([]float64, len(features))
	for i, v := range features {
		x[i] = float64(v)
	}
	scores := slices.Clone(r.Intercept)
	for class, weights := range r.Weights {
		scores[class] += kernel.Dot(weights, x)
	}
	return scores
}

func winner(scores []float64) int { return max(slices.Index(scores, slices.Max(scores)), 0) }

// chance is the softmax of the sharpened scores, at one class.
func chance(scores []float64, class int, sharpness float64) float64 {
	sum := 0.0
	for _, s := range scores {
		sum += math.Exp(sharpness * (s - scores[class]))
	}
	return 1 / sum
}

// sharpen finds the sharpness under which held-out scores best predict whether their winner is
// right. Each outcome is doubted a little, as in Platt's scaling, so few items never give certainty.
func sharpen(scores [][]float64, entries []entry) float64 {
	doubt := 1 / float64(len(entries)+2)
	best, least := 1.0, math.Inf(1)
	for sharpness := 0.5; sharpness < 1000; sharpness *= 1.1 {
		loss := 0.0
		for i, s := range scores {
			p, right := min(chance(s, winner(s), sharpness), 1-1e-12), doubt
			if winner(s) == entries[i].class {
				right = 1 - doubt
			}
			loss -= right*math.Log(p) + (1-right)*math.Log1p(-p)
		}
		if loss < least {
			best, least = sharpness, loss
		}
	}
	return best
}

func (p *Pipeline) nodes() int {
	if p.Design == nil {
		return len(p.Encoder.Mean)
	}
	return p.Design.Nodes
}

func (p *Pipeline) kinds() []int { return p.Pooling.kinds(p.nodes(), len(p.Encoder.Mean)) }

// runner puts items through a pipeline, one at a time.
type runner struct {
	*Pipeline
	stream *reservoir.Stream
}

func (p *Pipeline) open(loop *reservoir.Loop) (r runner, err error) {
	r.Pipeline = p
	if p.Design != nil {
		r.stream, err = loop.Open(*p.Design)
	}
	return r, err
}

// run hands emit the states, from a loop at rest.
func (r runner) run(ctx context.Context, inputs []float32, emit func(states []int16)) (flag api.Flag, err error) {
	if r.stream == nil {
		emit(codes(inputs))
		return 0, ctx.Err()
	}
	r.stream.Reset()
	err = r.stream.Run(ctx, inputs, func(b reservoir.Block) error {
		if !b.Locked {
			flag |= api.LockLost
		}
		emit(b.States)
		return nil
	})
	return flag, err
}

// pooled gives the item's features.
func (r runner) pooled(ctx context.Context, item Item) ([]int16, api.Flag, error) {
	inputs, clipped := r.Encoder.encode(item)
	var states *pool
	flag := api.LockLost
	for attempt := 0; attempt < attempts && flag != 0; attempt++ {
		var err error
		states = r.Pooling.start(r.nodes(), item.Weights)
		if flag, err = r.run(ctx, inputs, states.add); err != nil {
			return nil, flag, err
		}
	}
	features := states.result()
	if r.Pooling.Inputs {
		beside := Pooling{Parts: r.Pooling.Parts}.start(len(r.Encoder.Mean), item.Weights)
		beside.add(codes(inputs))
		features = append(features, beside.result()...)
	}
	return features, flag | clipped, nil
}

// eachPooled visits the entries' features, for training, where a lost lock is an error.
func (t *trainer) eachPooled(p *Pipeline, entries []entry, visit func(entry, []int16)) error {
	r, err := p.open(t.loop)
	if err != nil {
		return err
	}
	return t.set.each(entries, func(e entry, item Item) error {
		features, flag, err := r.pooled(t.ctx, item)
		if err == nil && flag&api.LockLost != 0 {
			err = errUnlocked
		}
		if err == nil {
			visit(e, features)
		}
		return err
	})
}
