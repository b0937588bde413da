package online

import (
	"context"
	"math"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
	"github.com/lightloop/lightloop/agent/internal/series"
)

const (
	// ScaleRows is how many rows set the scales of a model that starts from nothing.
	ScaleRows   = 100
	blankWarmup = 50
)

// Blank answers the first rows of a stream that has no model, until it has seen enough to scale one.
type Blank struct {
	shape   api.Shape
	design  reservoir.Design
	columns []int
	inputs  stillness
	sample  []float64 // the last input rows that were not stuck
	targets [][]float64
	last    []float64
}

// NewBlank takes a request whose new shape passed its check, and a design whose mask is drawn.
func NewBlank(request api.Stream, design reservoir.Design) (*Blank, error) {
	shape := request.New.Shape
	design, err := series.WithLags(design, len(shape.Inputs), blankWarmup)
	if err != nil {
		return nil, err
	}
	targets := len(shape.Targets)
	b := &Blank{shape: shape, design: design, columns: shape.TargetColumns(),
		targets: make([][]float64, targets), last: slices.Repeat([]float64{math.NaN()}, targets)}
	return b, admit(request, b.Outline())
}

// Take answers a row of all the shape's columns with each target's last value, which is NaN at
// first, and says whether the model can now be made.
func (b *Blank) Take(row []float64, a *Answers) (ready bool) {
	ready = true
	for t, column := range b.columns {
		prediction, v := b.last[t], row[column]
		if series.Present(v) {
			if v != b.last[t] && len(b.targets[t]) < ScaleRows {
				b.targets[t] = append(b.targets[t], v)
			}
			if b.last[t] = v; b.shape.Horizon > 0 {
				prediction = v
			}
		}
		a.Predictions, a.Widths, a.Anomalies = append(a.Predictions, prediction), append(a.Widths, math.NaN()), append(a.Anomalies, math.NaN())
		ready = ready && (len(b.targets[t]) > 1 || b.classes())
	}
	a.Flags = append(a.Flags, api.Warming)
	inputs := row[:len(b.shape.Inputs)]
	if b.inputs.moving(inputs) {
		b.sample = append(b.sample[max(len(b.sample)-(ScaleRows-1)*len(inputs), 0):], inputs...)
	}
	return ready && len(b.sample) == ScaleRows*len(inputs)
}

func (b *Blank) classes() bool {
	_, classes := api.RowClasses(b.shape.Targets)
	return classes != nil
}

// Outline is the model's shape and design, which is all that is known of it at first.
func (b *Blank) Outline() *series.Model { return &series.Model{Shape: b.shape, Design: b.design} }

// Sample is the input rows that the scales rest on.
func (b *Blank) Sample() []float64 { return b.sample }

// Rows is values of the named columns as data, with no targets.
func Rows(columns []string, values []float64) series.Data {
	return series.Data{Shape: api.Shape{Inputs: columns}, Source: series.Memory(values), Rows: len(values) / len(columns)}
}

// Model repeats each target that is an input, and gives the mean of any other.
func (b *Blank) Model(ctx context.Context) (*series.Model, error) {
	m := b.Outline()
	m.Warmup = max(blankWarmup, b.design.Lags-1)
	if err := addScales(ctx, m, Rows(b.shape.Inputs, b.sample)); err != nil {
		return nil, err
	}
	inputs := len(b.shape.Inputs)
	for t, column := range b.columns {
		linear := series.Weights{Values: make([]float64, b.design.Lags*inputs)}
		switch {
		case column < inputs:
			linear.Values[len(linear.Values)-inputs+column] = 1
		case b.classes():
			m.Scales = append(m.Scales, series.Scale{Most: 1, Mean: 0.5, Deviation: 0.5})
		default:
			if err := addScales(ctx, m, Rows(b.shape.Targets[t:][:1], b.targets[t])); err != nil {
				return nil, err
			}
			linear.Intercept = m.Scales[column].Grid().Code(m.Scales[column].Mean)
		}
		m.Readouts, m.Baselines = append(m.Readouts, series.Readout{Linear: linear}), append(m.Baselines, linear)
	}
	return m, nil
}

// addScales measures each column, with room on both sides: a few rows do not show the whole range.
func addScales(ctx context.Context, m *series.Model, d series.Data) error {
	const room = 3 // ranges
	profiles, err := series.Profiles(ctx, d)
	for _, p := range profiles {
		p.Below, p.Above = room*(p.Most-p.Least), room*(p.Most-p.Least)
		m.Scales = append(m.Scales, p.Scale)
	}
	return err
}
