package series

import (
	"math"
	"slices"

	"github.com/lightloop/lightloop/agent/internal/readout"
)

// Choice is how one target's readout is fitted. A penalty is relative: it is multiplied by the
// rows and the summed variance of its features.
type Choice struct {
	LastValue    bool    `json:"last_value"` // the linear part repeats the target, in place of a ridge
	LagPenalty   float64 `json:"lag_penalty"`
	Reservoir    bool    `json:"reservoir"` // the states earned their place
	StatePenalty float64 `json:"state_penalty"`
	StatesOnly   bool    `json:"states_only"` // the paper's readout: no lags and no guards
	Error        float64 `json:"error"`       // NMSE on the folds
}

// Choose picks a target's penalties on later rows than those fitted. The plain models come first,
// and the states must beat them by more the less they are penalised, since a lightly penalised
// readout wins on validation more easily than afterwards.
func Choose(m *Model, e Evidence, target int, statesOnly bool) Choice {
	judge := func(fit func(*readout.Moments) (*readout.Fit, error)) float64 {
		var squares, rows float64
		for _, fold := range e.Folds {
			fitted, err := fit(fold.Fit)
			if err != nil {
				return math.Inf(1)
			}
			squares += fold.Judge.SquaredError(fitted)[0]
			rows += fold.Judge.Weight
		}
		return squares / rows / e.All.Variance(m.Layout().Targets.From+target)
	}

	best := Choice{LagPenalty: 1, Error: math.Inf(1)}
	for decade := 2; decade >= -12; decade-- {
		c := Choice{LagPenalty: math.Pow10(decade)}
		if c.Error = judge(c.ridge(m, target)); c.Error < best.Error {
			best = c
		}
	}
	if slices.Contains(m.Shape.Inputs, m.Shape.Targets[target]) {
		c := Choice{LagPenalty: best.LagPenalty, LastValue: true}
		if c.Error = judge(c.linear(m, target)); c.Error < best.Error {
			best = c
		}
	}

	bar := best.Error
	if statesOnly {
		bar = math.Inf(1)
	}
	c := best
	c.Reservoir, c.StatesOnly = true, statesOnly
	for decade := 2; decade >= -11; decade-- {
		c.StatePenalty = math.Pow10(decade)
		c.Error = judge(c.joint(m, target))
		charged := c.Error
		if !statesOnly {
			charged *= 1 + 0.03*float64(max(-3-decade, 0))
		}
		if charged < bar {
			best, bar = c, charged
		}
	}
	return best
}

type fitter = func(*readout.Moments) (*readout.Fit, error)

func targetSpan(m *Model, target int) readout.Span {
	column := m.Layout().Targets.From + target
	return readout.Span{From: column, To: column + 1}
}

// penalties appends the absolute penalty of each feature of a span.
func penalties(dst []float64, moments *readout.Moments, features readout.Span, relative float64) []float64 {
	variance := 1.0 // one code², so that constant features are penalised too
	for column := features.From; column < features.To; column++ {
		variance += moments.Variance(column)
	}
	return append(dst, slices.Repeat([]float64{relative * moments.Weight * variance}, features.To-features.From)...)
}

func (c Choice) ridge(m *Model, target int) fitter {
	lags := m.Layout().Lags
	return func(moments *readout.Moments) (*readout.Fit, error) {
		return moments.Ridge(lags, targetSpan(m, target), penalties(nil, moments, lags, c.LagPenalty))
	}
}

func (c Choice) linear(m *Model, target int) fitter {
	if !c.LastValue {
		return c.ridge(m, target)
	}
	lags := m.Layout().Lags
	weights := make([]float64, lags.To-lags.From)
	weights[len(weights)-len(m.Shape.Inputs)+m.Shape.TargetColumns()[target]] = 1
	return func(*readout.Moments) (*readout.Fit, error) {
		return &readout.Fit{Features: lags, Targets: targetSpan(m, target), Weights: [][]float64{weights}, Intercept: []float64{0}}, nil
	}
}

func (c Choice) joint(m *Model, target int) fitter {
	layout := m.Layout()
	return func(moments *readout.Moments) (*readout.Fit, error) {
		penalty := penalties(nil, moments, layout.States, c.StatePenalty)
		if !c.StatesOnly {
			penalty = penalties(penalty, moments, layout.Lags, c.LagPenalty)
		}
		return moments.Ridge(readout.Span{To: len(penalty)}, targetSpan(m, target), penalty)
	}
}

// Fit solves for a target's readout and its baseline. The correction has no limit yet.
func (c Choice) Fit(m *Model, moments *readout.Moments, target int) (r Readout, baseline Weights, err error) {
	solve := func(fit fitter) Weights {
		fitted, failed := fit(moments)
		if failed != nil {
			err = failed
			return Weights{}
		}
		return Weights{fitted.Weights[0], fitted.Intercept[0]}
	}
	baseline = solve(c.ridge(m, target))
	r = Readout{Linear: solve(c.linear(m, target)), Limit: math.Inf(1), Choice: c}
	if c.StatesOnly {
		r.Linear = Weights{Values: make([]float64, len(r.Linear.Values))}
	}
	if !c.Reservoir {
		return r, baseline, err
	}
	joint := solve(c.joint(m, target))
	r.Correction = Weights{make([]float64, m.Layout().Lags.To), joint.Intercept - r.Linear.Intercept}
	copy(r.Correction.Values, joint.Values)
	for i, w := range r.Linear.Values {
		r.Correction.Values[m.Design.Nodes+i] -= w
	}
	return r, baseline, err
}
