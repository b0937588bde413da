package classify

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
)

// Model is a trained classifier.
type Model struct {
	Front   Front      `json:"front"`
	Classes []string   `json:"classes"`
	Loop    *Pipeline  `json:"loop"`
	Plain   *Pipeline  `json:"plain"` // without the reservoir, to score beside it
	Held    *api.Tally `json:"held"`  // the answers on the sequences held out in training
	Canary  Canary     `json:"canary"`
}

// Recipe gives the model's settings, mask included.
func (m *Model) Recipe() Recipe { return Recipe{m.Loop.Design, m.Loop.Encoder.Slopes, m.Loop.Pooling} }

// Summary describes the model in a line.
func (m *Model) Summary() string {
	d := m.Loop.Design
	accuracy, _ := m.Held.Accuracy()
	return fmt.Sprintf("%v, slope span %d, trend span %d, nodes %d, delay %d, gain %.3g, input × %.3g, %v; held-out accuracy %.2f%%",
		m.Front, m.Loop.Encoder.Span, m.Loop.Encoder.Trend, d.Nodes, d.Delay, d.Gain, d.InputScale, m.Loop.Pooling, 100*accuracy)
}

// Check refuses a model whose parts do not fit each other.
func (m *Model) Check() error {
	f := m.Front
	series := f.Rate == 0 && !f.Paper && f.Channels >= 1 && f.Channels <= api.MaxInputs
	switch {
	case !series && (f.Rate < api.MinRate || f != SoundFront(f.Rate, f.Paper)):
		return api.Errorf(api.Damaged, "its front end is not one that this agent has")
	case len(m.Classes) < 2 || len(m.Classes) > api.MaxClasses || slices.ContainsFunc(m.Classes, func(c string) bool { return len(c) > api.MaxName }):
		return api.Errorf(api.Damaged, "its classes are too few, too many or too long")
	case m.Loop == nil || m.Plain == nil || m.Loop.Design == nil || m.Plain.Design != nil:
		return api.Errorf(api.Damaged, "it lacks a pipeline")
	}
	if err := m.Loop.Design.Check(); err != nil {
		return err
	}
	if !m.Loop.fits(m) || !m.Plain.fits(m) || !m.Canary.fits(m) || !m.heldFits() {
		return api.Errorf(api.Damaged, "its parts do not fit each other")
	}
	return nil
}

func (m *Model) heldFits() bool {
	t, n := m.Held, len(m.Classes)
	return t != nil && t.Sequences > 0 && slices.Equal(t.Classes, m.Classes) && len(t.Confusion) == n &&
		!slices.ContainsFunc(t.Confusion, func(row []int) bool { return len(row) != n })
}

func (p *Pipeline) fits(m *Model) bool {
	e, r, classes := p.Encoder, p.Readout, len(m.Classes)
	width := e.width(m.Front.Channels)
	if d := p.Design; d != nil && (d.Channels() != width || len(d.Bias) == 0) {
		return false
	}
	return min(e.Span, e.Trend) >= 0 && max(e.Span, e.Trend) <= api.MaxSequenceValues && len(e.Mean) == width && len(e.Scale) == width &&
		p.Pooling.Parts >= 1 && p.Pooling.Parts <= maxParts &&
		len(r.Intercept) == classes && len(r.Weights) == classes && finite(r.Intercept...) && finite(r.Sharpness) &&
		!slices.ContainsFunc(r.Weights, func(w []float64) bool { return len(w) != sum(p.kinds()) || !finite(w...) })
}

func finite(values ...float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return !(math.Abs(v) <= largest) })
}

// Judge labels items under one model. One goroutine uses it at a time.
type Judge struct {
	model       *Model
	loop, plain runner
}

// NewJudge opens a stream on the loop.
func NewJudge(loop *reservoir.Loop, m *Model) (*Judge, error) {
	r, err := m.Loop.open(loop)
	return &Judge{m, r, runner{Pipeline: m.Plain}}, err
}

// Label gives the verdict on an item.
func (j *Judge) Label(ctx context.Context, item Item) (api.Verdict, error) {
	features, flag, err := j.loop.pooled(ctx, item)
	if err != nil {
		return api.Verdict{}, err
	}
	plain, _, err := j.plain.pooled(ctx, item)
	if err != nil {
		return api.Verdict{}, err
	}
	if j.model.Front.Rate != 0 {
		flag &^= api.Clipped // sound is levelled, so only a sharp onset clips, as it did in training
	}
	scores := j.loop.Readout.scores(features)
	class := winner(scores)
	return api.Verdict{
		Label: j.model.Classes[class], Confidence: chance(scores, class, j.loop.Readout.Sharpness),
		Plain: j.model.Classes[winner(j.plain.Readout.scores(plain))], Flag: flag | item.Flag,
	}, nil
}
