package online

import (
	"cmp"
	"math"
	"slices"

	"github.com/lightloop/lightloop/agent/internal/kernel"
	"github.com/lightloop/lightloop/agent/internal/readout"
	"github.com/lightloop/lightloop/agent/internal/series"
)

// A block is an eighth of the rows remembered, within these bounds. A refit ends each.
const (
	fewestRows = 8
	mostRows   = 256
)

// learner is least squares with exponential forgetting, solved afresh after each block from exact
// sums, so that rounding cannot build up as it does in recursive least squares.
//
// Its model is a blend: from the anchor, which it began with, towards a ridge on the lags, and from
// that towards a ridge on the states too. Each goes only as far as recent rows reward, so a fit that
// is young, or spoilt, is not used.
type learner struct {
	model  *series.Model
	anchor *series.Model
	home   *series.Model // the model before the grids first had to widen, if they have
	scout  scout
	layout series.Layout
	decay  float64 // a row

	block         *readout.Stats
	due           int64 // rows in it at the next refit
	folded        int64 // rows in the moments, however faint
	moments       *readout.Moments
	linear, joint ridge
	pupils        []pupil // for each target

	row []int16
	x   []float64
}

// pupil is what the learner knows of one target, in codes.
type pupil struct {
	grid          series.Grid
	fresh, states blend   // from the anchor to the ridges; from the linear one to the joint one
	square        float64 // the usual squared error
	limit         float64 // the linear ridge's worst error, decaying
}

func newLearner(m *series.Model, rows int64, rmse []float64, memory int) *learner {
	layout := m.Layout()
	l := &learner{layout: layout, decay: 1 - 1/float64(memory), scout: newScout(len(m.Scales)), block: readout.NewStats(layout.Width()),
		row: make([]int16, layout.Width()), x: make([]float64, layout.Lags.To), pupils: make([]pupil, len(rmse))}
	const untried = 1e-4 // strength
	trained := m.Readouts[0].Choice
	l.linear = ridge{own: layout.Lags, strength: cmp.Or(trained.LagPenalty*float64(rows), untried)}
	l.joint = ridge{own: layout.States, strength: cmp.Or(trained.StatePenalty*float64(rows), untried)}
	for t := range l.pupils {
		l.pupils[t] = pupil{grid: series.Grid{Step: 1}, square: rmse[t] * rmse[t]}
	}
	l.start(m)
	return l
}

// start forgets all rows, and makes m the anchor.
func (l *learner) start(m *series.Model) {
	l.model, l.anchor, l.due, l.folded = m, m, fewestRows, 0
	l.block.Reset()
	l.moments = readout.NewMoments(l.layout.Width())
	l.linear, l.joint = l.linear.restarted(), l.joint.restarted()
	for t, column := range m.Shape.TargetColumns() {
		old, grid := l.pupils[t], m.Scales[column].Grid()
		finer := old.grid.Step / grid.Step
		l.pupils[t] = pupil{grid: grid, square: min(old.square*finer*finer, math.MaxInt32)}
	}
}

// take learns a row, unless none of its targets is present and in range. Any other such target is
// replaced by its prediction, which teaches nothing.
func (l *learner) take(features []int16, targets []float64) bool {
	for i, feature := range features {
		l.x[i] = float64(feature)
	}
	taken := false
	for t, target := range targets {
		code := l.pupils[t].grid.Code(target)
		if series.Present(target) && math.Abs(code) <= math.MaxInt16 {
			taken = true
		} else {
			code = math.NaN()
		}
		l.row[len(features)+t] = int16(clamp(math.Round(l.lesson(t, code)), -math.MaxInt16, math.MaxInt16))
	}
	if !taken {
		return false
	}
	copy(l.row, features)
	l.block.Add(l.row)
	if l.block.Rows() >= l.due {
		l.refit()
	}
	return true
}

// lesson judges each estimate of a target on the row in x, and gives the value to learn: y, drawn
// in if it is wild, or the prediction if it is NaN.
func (l *learner) lesson(t int, y float64) float64 {
	p, r, lags := &l.pupils[t], &l.anchor.Readouts[t], l.x[l.layout.Lags.From:]
	anchor := kernel.Dot(r.Linear.Values, lags) + r.Linear.Intercept
	if len(r.Correction.Values) > 0 {
		anchor += clamp(kernel.Dot(r.Correction.Values, l.x)+r.Correction.Intercept, -r.Limit, r.Limit)
	}
	if !l.fitted() {
		return p.temper(y, anchor)
	}
	linear, joint := apply(l.linear.fit, t, l.x), apply(l.joint.fit, t, l.x)
	fresh := p.states.mix(linear, joint)
	prediction := p.fresh.mix(anchor, fresh)
	tempered := p.temper(y, prediction)
	if !math.IsNaN(y) {
		l.linear.judge(l.x, t, linear, tempered)
		l.joint.judge(l.x, t, joint, tempered)
		e := tempered - prediction
		weight := 1 / (1 + e*e/(4*p.square+1)) // one rare event must not sway the blends for the ordinary rows after it
		p.states.judge(linear, joint, tempered, weight)
		p.fresh.judge(anchor, fresh, tempered, weight)
		p.limit = max(p.limit*l.decay, math.Abs(tempered-linear))
	}
	return tempered
}

func (l *learner) fitted() bool { return l.linear.fit != nil && l.joint.fit != nil }

// temper bounds the pull of one row. Errors that stay large soon loosen the bound, as after a real change.
func (p *pupil) temper(y, prediction float64) float64 {
	const (
		wild  = 20  // times the usual error
		usual = 256 // rows
	)
	if math.IsNaN(y) {
		return prediction
	}
	bound := wild * math.Sqrt(p.square+1)
	e := clamp(y-prediction, -bound, bound)
	p.square += (e*e - p.square) / usual
	return prediction + e
}

// refit folds the block into the moments, and makes the next model.
func (l *learner) refit() {
	if l.block.Rows() == 0 {
		return
	}
	l.folded += l.block.Rows()
	l.block.FoldInto(l.moments, math.Pow(l.decay, float64(l.block.Rows())))
	l.block.Reset()
	l.due = int64(clamp(l.moments.Weight/8, fewestRows, mostRows))

	ofLags := l.linear.penalty(l.moments, l.folded)
	l.linear.refit(l.moments, l.layout.Targets, ofLags)
	l.joint.refit(l.moments, l.layout.Targets, append(l.joint.penalty(l.moments, l.folded), ofLags...))
	if !l.fitted() {
		return
	}
	next := *l.anchor
	next.Readouts, next.Baselines = slices.Clone(next.Readouts), slices.Clone(next.Baselines)
	for t := range l.pupils {
		l.pupils[t].fresh.settle()
		l.pupils[t].states.settle()
		l.mix(&next.Readouts[t], &next.Baselines[t], t)
	}
	l.model = &next
}

// mix turns the anchor's weights for a target into the blend's.
func (l *learner) mix(r *series.Readout, baseline *series.Weights, t int) {
	p := &l.pupils[t]
	linear := series.Weights{Values: l.linear.fit.Weights[t], Intercept: l.linear.fit.Intercept[t]}
	if l.moments.Weight > float64(8*len(linear.Values)) {
		*baseline = linear
	}
	if p.fresh.share == 0 {
		return
	}
	correction := series.Weights{Values: slices.Clone(l.joint.fit.Weights[t]), Intercept: l.joint.fit.Intercept[t] - linear.Intercept}
	kernel.Axpy(correction.Values[l.layout.Lags.From:], -1, linear.Values)
	keep, add := 1-p.fresh.share, p.fresh.share*p.states.share
	if len(r.Correction.Values) == 0 || keep == 0 {
		r.Limit = 0
	}
	r.Limit = keep*r.Limit + add*p.limit
	r.Linear, r.Correction = weigh(keep, r.Linear, p.fresh.share, linear), weigh(keep, r.Correction, add, correction)
	r.Choice = series.Choice{Reservoir: true, LagPenalty: l.linear.strength / l.moments.Weight, StatePenalty: l.joint.strength / l.moments.Weight}
}

// weigh is keep·old + add·fresh, where old may be empty.
func weigh(keep float64, old series.Weights, add float64, fresh series.Weights) series.Weights {
	values := make([]float64, len(fresh.Values))
	copy(values, old.Values)
	kernel.Blend(values, keep, add, fresh.Values)
	return series.Weights{Values: values, Intercept: keep*old.Intercept + add*fresh.Intercept}
}
