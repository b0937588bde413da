// Package online answers rows as they come, and may learn from them afterwards.
//
//	rows -> Track: loop state -> prediction and interval ------------> answers
//	                                  | a claim waits for its target
//	                                  +-> anomaly, interval, score
//	                                  +-> learner -> every so many rows, the next model
//
// An Engine holds a model, and a Track the memory of one sensor. Everything happens at fixed row
// counts, so the answers do not depend on how the rows are cut into calls.
package online

import (
	"context"
	"math"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
	"github.com/lightloop/lightloop/agent/internal/series"
)

// Engine runs one model for any number of tracks. One goroutine uses it, and them, at a time.
type Engine struct {
	loop    *reservoir.Loop
	request api.Stream
	columns []int // of the targets
	classes bool  // the targets stand for classes

	model     *series.Model
	predictor *series.Predictor
	rmse      []float64 // that the model is known to have
	gauge     gauge
	learner   *learner // nil if it does not learn
	schooling int64    // rows that a model from nothing must learn before its answers count
	score     score

	answers Answers
	scratch []float64
}

// Answers has a value for each target of each row, as api.Intervals describes, and a flag for each row.
type Answers struct {
	Predictions, Widths, Anomalies []float64
	Flags                          []api.Flag
}

// New takes a settled request, and a model with the rows that it was fitted to and its scores, if any.
func New(loop *reservoir.Loop, request api.Stream, m *series.Model, rows int64, scores []api.Score) (*Engine, error) {
	if err := admit(request, m); err != nil {
		return nil, err
	}
	_, classes := api.RowClasses(m.Shape.Targets)
	e := &Engine{loop: loop, request: request, columns: m.Shape.TargetColumns(), classes: classes != nil, rmse: Errors(m, scores),
		gauge: newGauge(request.Coverage, m.Shape.Horizon+request.Late), score: newScore(len(m.Shape.Targets))}
	e.adopt(m)
	if rows == 0 {
		e.schooling = 2 * int64(m.Layout().Lags.To) // a fit is at its wildest with as many rows as features
	}
	if request.Learn {
		e.learner = newLearner(m, rows, e.rmse, request.Memory)
	}
	return e, nil
}

// admit refuses a request that a model cannot serve. It needs only the model's shape and design.
func admit(request api.Stream, m *series.Model) error {
	for _, target := range m.Shape.Targets {
		if (request.Late > 0 || request.Numbered) && slices.Contains(m.Shape.Inputs, target) {
			return api.Errorf(api.Invalid, "the target %q is an input too, so it cannot come late", target)
		}
	}
	return nil
}

// Errors is the rms error to expect of each target: its score's, or else its deviation.
func Errors(m *series.Model, scores []api.Score) (errors []float64) {
	for t, column := range m.Shape.TargetColumns() {
		rmse := m.Scales[column].Deviation
		if t < len(scores) && series.Present(scores[t].RMSE) {
			rmse = min(rmse, math.Abs(scores[t].RMSE)) // one wild row must not count for much
		}
		errors = append(errors, rmse)
	}
	return errors
}

// Bytes is roughly the memory that an engine takes with so many tracks. It needs only the model's
// shape and design.
func Bytes(request api.Stream, m *series.Model, tracks int) int64 {
	const buffers = 96 << 10
	mask, width := int64(len(m.Design.Mask)), int64(m.Layout().Width())
	bytes := 8*mask + int64(tracks)*(buffers+4*mask+ringFor(request, m).bytes())
	if request.Learn {
		bytes += 16 * width * width // the block's sums, the moments, and their factor
	}
	return bytes
}

// Model is the model that the next row will meet. It is never changed, only replaced.
func (e *Engine) Model() *series.Model { return e.model }

func (e *Engine) adopt(m *series.Model) {
	if m != e.model {
		e.model, e.predictor = m, series.NewPredictor(m)
	}
}

// Flush fits the rows that have been taken since the last fit.
func (e *Engine) Flush() {
	if e.learner != nil {
		e.learner.refit()
		e.adopt(e.learner.model)
	}
}

// Answer takes rows of the inputs alone, or of all the shape's columns and then, if the request is
// Numbered, a row number. The answers are valid until the next call.
func (e *Engine) Answer(ctx context.Context, t *Track, rows []float64, width int) (Answers, error) {
	a, size := &e.answers, len(rows)/width*len(e.columns)
	a.Predictions, a.Widths, a.Anomalies = resize(a.Predictions, size), resize(a.Widths, size), resize(a.Anomalies, size)
	a.Flags = a.Flags[:0]
	for len(rows) > 0 {
		part := rows
		if e.learner != nil {
			part = rows[:min(len(rows), e.learner.scout.room()*width)]
		}
		if err := e.run(ctx, t, part, width); err != nil {
			return Answers{}, err
		}
		if e.learner != nil {
			e.learner.survey(part, width)
			e.adopt(e.learner.model)
		}
		rows = rows[len(part):]
	}
	return *a, nil
}

// run takes rows during which the grids stay as they are.
func (e *Engine) run(ctx context.Context, t *Track, rows []float64, width int) error {
	if err := e.align(t); err != nil {
		return err
	}
	return t.runner.Run(ctx, rows, width, func(f series.Frame) error {
		at, targets := len(e.answers.Flags)*len(e.columns), len(e.columns)
		e.answers.Flags = append(e.answers.Flags, f.Flags...)
		predictions := e.answers.Predictions[at:][:f.Rows*targets]
		e.predictor.Predict(predictions, f)
		if e.learner == nil { // a learner has its own blend
			e.predictor.Steer(predictions, f)
		}
		for r := range f.Rows {
			e.step(t, &f, r, rows[(f.First+r)*width:][:width], at+r*targets)
			if e.learner != nil && e.learner.model != e.model {
				e.adopt(e.learner.model)
				e.scratch = resize(e.scratch, len(predictions))
				e.predictor.Predict(e.scratch, f)
				copy(predictions[(r+1)*targets:], e.scratch[(r+1)*targets:])
			}
		}
		return nil
	})
}

// step answers row r of a frame, at a place in the answers, and only then looks at its targets.
func (e *Engine) step(t *Track, f *series.Frame, r int, row []float64, at int) {
	flag, slot := f.Flags[r], t.push()
	t.waiting[slot].trusted = flag&(api.Warming|api.LockLost) == 0
	t.waiting[slot].young = e.score.learned < e.schooling
	if t.waiting[slot].young {
		e.answers.Flags[at/len(e.columns)] |= api.Warming
	}
	claims := t.claimsAt(slot)
	for i, column := range e.columns {
		if column < len(row) && e.model.Shape.Horizon > 0 && series.Present(row[column]) {
			t.Last[i] = row[column]
		}
		claims[i] = claim{Prediction: e.answers.Predictions[at+i], Width: t.Widths[i], Last: t.Last[i], Linear: e.predictor.Baseline(f, r, i)}
		e.answers.Widths[at+i], e.answers.Anomalies[at+i] = t.Widths[i], math.NaN()
	}
	if e.learner != nil {
		moving := t.inputs.moving(row[:len(e.model.Shape.Inputs)])
		t.waiting[slot].fit = moving && flag&^api.Missing == 0
		f.Features(t.featuresAt(slot), r)
	}
	if len(row) >= len(e.model.Scales) {
		e.observe(t, row, e.answers.Anomalies[at:])
	}
}

// observe settles the claims that a row's targets answer.
func (e *Engine) observe(t *Track, row, anomalies []float64) {
	late := e.request.Late
	if e.request.Numbered {
		behind := float64(t.Rows) - row[len(row)-1]
		if !(behind >= 0 && behind <= float64(late) && behind == math.Trunc(behind)) {
			e.score.unplaced(row, e.columns)
			return
		}
		late = int(behind)
	}
	slot, claimed := t.back(e.model.Shape.Horizon + late)
	trusted, claims := t.waiting[slot].trusted, t.claimsAt(slot)
	scored := trusted && !t.waiting[slot].young
	known := false
	for i, column := range e.columns {
		actual := row[column]
		if !series.Present(actual) {
			continue
		}
		if t.Last[i] = actual; !claimed {
			continue
		}
		known, anomalies[i] = true, math.Abs(actual-claims[i].Prediction)/claims[i].Width
		if trusted {
			t.Widths[i] = e.gauge.next(t.Widths[i], anomalies[i], t.steps[i])
		}
		if scored {
			e.score.add(i, actual, claims[i], anomalies[i])
		}
	}
	if known && scored && e.classes {
		e.score.classify(row, e.columns, claims)
	}
	if known && e.learner != nil {
		e.teach(t, slot, row)
	}
}

// teach offers the learner a waiting row, with those of its targets that are not stuck.
func (e *Engine) teach(t *Track, slot int, row []float64) {
	e.scratch = e.scratch[:0]
	for i, column := range e.columns {
		target := row[column]
		if series.Present(target) && !e.classes && !t.targets[i].moving(row[column:][:1]) {
			target = math.NaN()
		}
		e.scratch = append(e.scratch, target)
	}
	if t.waiting[slot].fit && e.learner.take(t.featuresAt(slot), e.scratch) {
		e.score.learned++
	} else {
		e.score.passed++
	}
}

func resize[T any](values []T, count int) []T { return slices.Grow(values[:0], count)[:count] }
