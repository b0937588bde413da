package classify

import (
	"context"
	"math"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
)

const (
	canaryItems  = 4
	canaryValues = 8192 // the most of each item
	// Besides noise, the scores may move by an rms of canaryShift in log odds, which turns only close
	// calls, and by no more than canaryScore.
	canaryShift, canaryScore = 0.5, 0.05
)

// Canary is the start of a few training items with the model's scores for them. A bench that has
// changed can ruin a model with no other sign than that these come out differently.
type Canary struct {
	Items     []Item    `json:"items"`
	Expected  []float64 `json:"expected"`  // by item, then class
	Tolerance float64   `json:"tolerance"` // rms
}

func (t *trainer) newCanary(p *Pipeline, entries []entry) (c Canary, err error) {
	channels := t.set.Front.Channels
	err = t.set.each(entries[:canaryItems], func(e entry, item Item) error {
		rows := min(e.rows, canaryValues/channels)
		c.Items = append(c.Items, Item{Frames: item.Frames[:rows*channels], Weights: item.Weights[:rows]})
		return nil
	})
	var again []float64
	for _, scores := range []*[]float64{&c.Expected, &again} {
		if err == nil {
			*scores, err = c.sing(t.ctx, t.loop, p)
		}
		if err == nil && *scores == nil {
			err = errUnlocked
		}
	}
	c.Tolerance = math.Hypot(3*c.distance(again), min(canaryShift/p.Readout.Sharpness, canaryScore))
	return c, err
}

// Verify runs the canary. It reports false, and no error, if the lock did not hold for it.
func (m *Model) Verify(ctx context.Context, loop *reservoir.Loop) (bool, error) {
	scores, err := m.Canary.sing(ctx, loop, m.Loop)
	if scores == nil {
		return false, err
	}
	if distance := m.Canary.distance(scores); !(distance <= m.Canary.Tolerance) {
		return false, api.Errorf(api.Incompatible, "its canary's scores are off by %.3g rms, where %.3g is allowed", distance, m.Canary.Tolerance)
	}
	return true, nil
}

// sing gives the items' scores, or nil if the lock did not hold.
func (c Canary) sing(ctx context.Context, loop *reservoir.Loop, p *Pipeline) (scores []float64, err error) {
	r, err := p.open(loop)
	if err != nil {
		return nil, err
	}
	for _, item := range c.Items {
		features, flag, err := r.pooled(ctx, item)
		if err != nil || flag&api.LockLost != 0 {
			return nil, err
		}
		scores = append(scores, p.Readout.scores(features)...)
	}
	return scores, nil
}

func (c Canary) distance(scores []float64) (rms float64) {
	for i, score := range scores {
		rms = math.Hypot(rms, (score-c.Expected[i])/math.Sqrt(float64(len(scores))))
	}
	return rms
}

func (c Canary) fits(m *Model) bool {
	return len(c.Items) == canaryItems && len(c.Expected) == canaryItems*len(m.Classes) &&
		!slices.ContainsFunc(c.Items, func(item Item) bool {
			return len(item.Weights) == 0 || len(item.Frames) > canaryValues || len(item.Frames) != len(item.Weights)*m.Front.Channels
		})
}
