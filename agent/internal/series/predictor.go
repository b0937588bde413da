package series

import (
	"math"

	"github.com/lightloop/lightloop/agent/internal/kernel"
)

// Predictor applies a model's readouts to frames. One goroutine uses it at a time.
type Predictor struct {
	nodes          int
	heads          []head
	ofStates, lags []int64
}

// head is a Readout with its correction in integers, whose sums are exact on every CPU.
type head struct {
	Readout
	baseline Weights
	grid     Grid
	weights  []int32
	unit     float64
	newest   int     // the place of the target's last value among the lags
	usual    float64 // squared error, for the guard
}

// NewPredictor takes the model's readouts as they are now.
func NewPredictor(m *Model) *Predictor {
	p := &Predictor{nodes: m.Design.Nodes}
	for t, grid := range m.targetGrids() {
		h := head{Readout: m.Readouts[t], baseline: m.Baselines[t], grid: grid, unit: 1e-200, newest: lastValue(m, t)}
		h.usual = usualSquare(h.Choice, m.Scales[m.Shape.TargetColumns()[t]])
		for _, w := range h.Correction.Values {
			h.unit = max(h.unit, math.Abs(w)/(1<<30))
		}
		h.weights = make([]int32, len(h.Correction.Values))
		for i, w := range h.Correction.Values {
			h.weights[i] = int32(math.Floor(w/h.unit + 0.5))
		}
		p.heads = append(p.heads, h)
	}
	return p
}

// Predict fills dst with a row of targets for each row of the frame, from the readouts alone.
func (p *Predictor) Predict(dst []float64, f Frame) {
	p.ofStates, p.lags = resize(p.ofStates, f.Rows), resize(p.lags, f.Rows)
	for t := range p.heads {
		h := &p.heads[t]
		corrected := len(h.weights) > 0
		if corrected {
			kernel.Dots(p.ofStates, f.States, p.nodes, h.weights[:p.nodes])
			kernel.Dots(p.lags, f.clipped, f.stride, h.weights[p.nodes:])
		}
		for r := range f.Rows {
			code := h.Linear.apply(&f, r)
			if corrected {
				code += clamp(h.unit*float64(p.ofStates[r]+p.lags[r])+h.Correction.Intercept, -h.Limit, h.Limit)
			}
			dst[r*len(p.heads)+t] = h.grid.Middle + h.grid.Step*code
		}
	}
}

// Baseline is what the ridge on lags alone predicts for a target on row r of the frame.
func (p *Predictor) Baseline(f *Frame, r, target int) float64 {
	h := &p.heads[target]
	return h.grid.Middle + h.grid.Step*h.baseline.apply(f, r)
}

// apply weighs the unclipped lags of row r.
func (w *Weights) apply(f *Frame, r int) float64 {
	return kernel.Dot(w.Values, f.codes[r*f.stride:]) + w.Intercept
}
