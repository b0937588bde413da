package series

import (
	"cmp"
	"context"
	"math"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
)

// Tally sums the errors on one target.
type Tally struct {
	actual                   spread
	model, lastValue, linear float64 // summed squares
}

// Add takes one row's actual value and the three estimates of it.
func (t *Tally) Add(actual, model, lastValue, linear float64) {
	t.actual.add(actual)
	t.model += (model - actual) * (model - actual)
	t.lastValue += (lastValue - actual) * (lastValue - actual)
	t.linear += (linear - actual) * (linear - actual)
}

// Score divides by the variance of the rows scored, or by that in training if they were all equal.
func (t *Tally) Score(target string, trained Scale) api.Score {
	rows := max(t.actual.count, 1)
	total := rows * cmp.Or(t.actual.variance(), trained.Deviation*trained.Deviation, 1)
	return api.Score{
		Target: target, Rows: int64(t.actual.count),
		NMSE: t.model / total, NRMSE: math.Sqrt(t.model / total), RMSE: math.Sqrt(t.model / rows),
		LastValue: t.lastValue / total, Linear: t.linear / total,
	}
}

// Report is how a model did on rows that it was not fitted to.
type Report struct {
	Scores   []api.Score
	Trace    api.Trace
	Unlocked int // rows left out because the lock was lost
}

// examiner scores every row with a known target, unless it is warming up or unlocked.
type examiner struct {
	model       *Model
	from        int // the first row to score
	predictor   *Predictor
	columns     []int
	last        []float64 // each target's latest known value
	tallies     []Tally
	predictions []float64
	report      Report
}

func newExaminer(m *Model) *examiner {
	targets := len(m.Shape.Targets)
	e := &examiner{model: m, predictor: NewPredictor(m), columns: m.Shape.TargetColumns(),
		last: make([]float64, targets), tallies: make([]Tally, targets)}
	e.forget()
	return e
}

func (e *examiner) forget() {
	for t, column := range e.columns {
		e.last[t] = e.model.Scales[column].Mean
	}
}

func (e *examiner) remember(row []float64) {
	for t, column := range e.columns {
		if Present(row[column]) {
			e.last[t] = row[column]
		}
	}
}

func (e *examiner) take(f Frame, b Block) {
	if b.Fresh {
		e.forget()
	}
	width, targets := len(b.Rows)/f.Rows, len(e.columns)
	e.predictions = resize(e.predictions, f.Rows*targets)
	e.predictor.Predict(e.predictions, f)
	e.predictor.Steer(e.predictions, f)
	for r, flag := range f.Flags {
		if e.model.Shape.Horizon > 0 { // at horizon 0, the last value is the row before's
			e.remember(b.Rows[r*width:])
		}
		if flag&api.LockLost != 0 {
			e.report.Unlocked++
		}
		for t, column := range e.columns {
			if actual := b.Ahead[r*width+column]; Present(actual) && b.First+r >= e.from && flag&(api.Warming|api.LockLost) == 0 {
				e.add(t, actual, e.predictions[r*targets+t], e.predictor.Baseline(&f, r, t))
			}
		}
		e.remember(b.Rows[r*width:])
	}
}

func (e *examiner) add(target int, actual, prediction, linear float64) {
	e.tallies[target].Add(actual, prediction, e.last[target], linear)
	if trace := &e.report.Trace; target == 0 && len(trace.Actual) < api.MaxTrace {
		trace.Actual, trace.Prediction = append(trace.Actual, actual), append(trace.Prediction, prediction)
	}
}

func (e *examiner) finish() (Report, error) {
	for t, name := range e.model.Shape.Targets {
		score := e.tallies[t].Score(name, e.model.Scales[e.columns[t]])
		switch {
		case score.Rows == 0 && e.report.Unlocked > 0:
			return Report{}, errUnlocked
		case score.Rows == 0:
			return Report{}, api.Errorf(api.BadData, "no row to score has a value of %q: the first %d rows of a run warm the loop up, and its last %d have no future; give more rows",
				name, e.model.Warmup, e.model.Shape.Horizon)
		}
		e.report.Scores = append(e.report.Scores, score)
	}
	return e.report, nil
}

var errUnlocked = api.Errorf(api.Hardware, "the bias lock was lost, so too few rows could be used: `lightloop status` gives the cause")

// Evaluate scores a model on all of the data.
func Evaluate(ctx context.Context, loop *reservoir.Loop, m *Model, d Data, progress func(row int)) (Report, error) {
	runner, err := NewRunner(loop, m)
	if err != nil {
		return Report{}, err
	}
	exam := newExaminer(m)
	err = runner.Walk(ctx, d, 0, d.Rows, func(f Frame, b Block) error {
		exam.take(f, b)
		progress(b.First)
		return nil
	})
	if err != nil {
		return Report{}, err
	}
	return exam.finish()
}
