// Package series fits and runs models of time series.
//
//	rows -> Encoder -+- drive -> reservoir -> states -+-> Frame -> Readout -> predictions
//	                 +- the recent inputs, as codes --+        \-> statistics -> Choice -> Readout
//
// A prediction is a linear model of the recent inputs, plus a bounded correction that the states
// supply. The correction sees only clipped inputs and the linear part sees them whole, so outside
// the training range the model behaves like the linear one. Where the target is an input too, a Guard
// then moves each answer towards the last value or the ridge on lags while those do better.
package series

import (
	"math"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/readout"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
)

// Model is all that prediction needs.
type Model struct {
	Shape  api.Shape        `json:"shape"`
	Design reservoir.Design `json:"design"` // with its mask drawn and its lags chosen
	Scales []Scale          `json:"scales"` // for each of the shape's columns
	Warmup int              `json:"warmup"` // rows

	Readouts  []Readout `json:"readouts"`  // for each target
	Baselines []Weights `json:"baselines"` // for each target: the ridge on lags alone
}

// Weights is an affine map from codes to a code of the target's Grid.
type Weights struct {
	Values    []float64 `json:"values"`
	Intercept float64   `json:"intercept"`
}

// Readout predicts one target.
type Readout struct {
	Linear     Weights `json:"linear"`     // of the lags
	Correction Weights `json:"correction"` // of the states, then the lags; empty if they added nothing
	Limit      float64 `json:"limit"`      // of the correction's magnitude
	Choice     Choice  `json:"choice"`
}

// Layout is the columns of a row of statistics.
type Layout struct{ States, Lags, Targets readout.Span }

// Layout puts the states first, then the lagged input rows, oldest first, then the targets.
func (m *Model) Layout() Layout {
	nodes := m.Design.Nodes
	features := nodes + m.Design.Lags*len(m.Shape.Inputs)
	return Layout{
		States:  readout.Span{From: 0, To: nodes},
		Lags:    readout.Span{From: nodes, To: features},
		Targets: readout.Span{From: features, To: features + len(m.Shape.Targets)},
	}
}

// Width is the number of columns.
func (l Layout) Width() int { return l.Targets.To }

func (m *Model) targetGrids() []Grid {
	var grids []Grid
	for _, column := range m.Shape.TargetColumns() {
		grids = append(grids, m.Scales[column].Grid())
	}
	return grids
}

// Check refuses a model whose parts do not fit each other, as one from a file may not.
func (m *Model) Check() error {
	if err := m.Shape.Check(); err != nil {
		return err
	}
	if err := m.Design.Check(); err != nil {
		return err
	}
	layout, targets := m.Layout(), len(m.Shape.Targets)
	lags := layout.Lags.To - layout.Lags.From
	sound := m.Design.Channels() == len(m.Shape.Inputs) && len(m.Design.Bias) > 0 &&
		lags > 0 && lags <= api.MaxLags && m.Warmup >= 0 && m.Warmup <= api.MaxRows &&
		len(m.Scales) == len(m.Shape.Columns()) && len(m.Readouts) == targets && len(m.Baselines) == targets
	for _, s := range m.Scales {
		sound = sound && allPresent(s.Least, s.Most, s.Mean, s.Deviation/4, s.RootMean, s.RootDeviation, s.Below/4, s.Above/4) &&
			s.Least <= s.Most && s.Below >= 0 && s.Above >= 0
	}
	for t := 0; sound && t < targets; t++ {
		r := m.Readouts[t]
		sound = r.Linear.fits(lags) && m.Baselines[t].fits(lags) && !math.IsNaN(r.Limit) &&
			(r.Correction.fits(0) || r.Correction.fits(layout.Lags.To))
	}
	if !sound {
		return api.Errorf(api.Damaged, "its weights do not fit its design")
	}
	return nil
}

func (w Weights) fits(count int) bool {
	return len(w.Values) == count && allPresent(w.Values...) && Present(w.Intercept)
}

func allPresent(values ...float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return !Present(v) })
}
