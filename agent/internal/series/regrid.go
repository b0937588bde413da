package series

import "slices"

// Regrid returns the same predictor on other grids: scales differ from the model's only in Below
// and Above. It shares the design with m.
func (m *Model) Regrid(scales []Scale) *Model {
	next := *m
	next.Scales, next.Readouts, next.Baselines = scales, slices.Clone(m.Readouts), slices.Clone(m.Baselines)
	for t, column := range m.Shape.TargetColumns() {
		gain, offset := m.Scales[column].Grid().into(scales[column].Grid())
		r := &next.Readouts[t]
		r.Linear = m.regrid(r.Linear, scales, 0, gain, offset)
		r.Correction = m.regrid(r.Correction, scales, m.Design.Nodes, gain, 0)
		r.Limit *= gain
		next.Baselines[t] = m.regrid(m.Baselines[t], scales, 0, gain, offset)
	}
	return &next
}

// regrid converts weights, whose lags follow so many states, and then takes their sum through gain and offset.
func (m *Model) regrid(w Weights, scales []Scale, states int, gain, offset float64) Weights {
	w.Values = slices.Clone(w.Values)
	for i, weight := range w.Values {
		if i >= states {
			c := (i - states) % len(m.Shape.Inputs)
			stretch, shift := scales[c].Grid().into(m.Scales[c].Grid())
			w.Intercept += weight * shift
			weight *= stretch
		}
		w.Values[i] = weight * gain
	}
	w.Intercept = w.Intercept*gain + offset
	return w
}

// into gives the line from g's codes to other's.
func (g Grid) into(other Grid) (gain, offset float64) {
	return g.Step / other.Step, (g.Middle - other.Middle) / other.Step
}

// Regrid moves the remembered rows from the grids of some inputs' scales to those of others.
func (p *Position) Regrid(from, to []Scale) {
	if slices.Equal(from, to) {
		return
	}
	for i, code := range p.Recent.Codes {
		old := from[i%len(from)].Grid()
		p.Recent.Codes[i] = to[i%len(to)].Grid().Code(old.Middle + old.Step*code)
	}
}
