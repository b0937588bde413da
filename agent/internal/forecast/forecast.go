// Package forecast continues a series past its end.
//
//	the last rows -> one pass through the loop -+-> recursive: the model is fed its own output
//	                                            +-> direct: a ridge for each step, fitted here
//
// Both are tried from the same earlier rows, the origins. The better one makes the forecast, and
// its errors there give each step's interval.
package forecast

import (
	"context"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
	"github.com/lightloop/lightloop/agent/internal/series"
)

const (
	windowRows = 10_000
	// Origins are as many as rowBudget rows of recursion allow, within these bounds.
	fewestOrigins, mostOrigins = 20, 200
	rowBudget                  = 50_000
)

// Check refuses what no data could make possible.
func Check(shape api.Shape, steps int) error {
	_, classes := api.RowClasses(shape.Targets)
	switch most := api.MaxSteps / len(shape.Targets); {
	case classes != nil:
		return api.Errorf(api.Invalid, "the model gives classes, and only numbers can be forecast")
	case steps < 1 || steps > most:
		return api.Errorf(api.Limit, "%d steps are outside this model's limits of 1 to %d", steps, most)
	case shape.Horizon == 0:
		return api.Errorf(api.Invalid, "a model at horizon 0 would need future values of %q: give them to `lightloop predict`, or train with --horizon 1", shape.Inputs)
	case !canRecurse(shape, steps) && steps*len(shape.Targets) > mostReadouts:
		return errNeedsInputs(shape, steps, "ask for at most %d steps", max(mostReadouts/len(shape.Targets), shape.Horizon))
	}
	return nil
}

// unpredicted is the inputs that the model cannot supply to itself.
func unpredicted(shape api.Shape) []string {
	return slices.DeleteFunc(slices.Clone(shape.Inputs), func(input string) bool { return slices.Contains(shape.Targets, input) })
}

func canRecurse(shape api.Shape, steps int) bool {
	return steps <= shape.Horizon || len(unpredicted(shape)) == 0
}

func errNeedsInputs(shape api.Shape, steps int, remedy string, count int) error {
	return api.Errorf(api.BadData, "%d steps would need future values of %q: "+remedy+", or train with those columns as targets too", steps, unpredicted(shape), count)
}

// study is the rows that a forecast rests on.
type study struct {
	model    *series.Model
	steps    int
	rows     []float64 // of all the shape's columns
	count    int
	columns  []int          // of the targets
	ranges   []series.Scale // of each target, over these rows and those of training
	origins  []int          // ascending; the last is the last row
	own      []float64      // the model's predictions, made on each row
	lastFlag api.Flag
}

func (s *study) target(row, t int) float64 { return s.rows[row*len(s.model.Scales)+s.columns[t]] }

// Record is what a model's training left to know of it.
type Record struct {
	RMSE   []float64 // held out, for each target
	Canary series.Canary
}

// Bytes is roughly the most memory that Make takes with so many rows.
func Bytes(m *series.Model, rows, steps int) int64 {
	layout, targets := m.Layout(), len(m.Shape.Targets)
	row := 8*(len(m.Scales)+targets) + 2*layout.Lags.To // its values, predictions and features
	width := int64(layout.Lags.To + min(steps*targets, mostReadouts))
	return int64(min(rows, mostRows(m.Shape, steps)))*int64(row) + 24*width*width // four triangles of sums, and a factor
}

// mostRows is the most rows that a forecast rests on.
func mostRows(shape api.Shape, steps int) int { return windowRows + 4*steps + shape.Horizon }

// Make forecasts so many steps past the end of d, which passed Check.
func Make(ctx context.Context, loop *reservoir.Loop, m *series.Model, known Record, d series.Data, steps int, coverage float64, progress func(float64)) (*api.Future, error) {
	s, err := newStudy(ctx, m, d, steps)
	if err != nil {
		return nil, err
	}
	direct := s.newDirect()
	if direct == nil && !canRecurse(m.Shape, steps) {
		return nil, errNeedsInputs(m.Shape, steps, "give at least %d rows, so that each step can have a readout of its own", s.directNeeds())
	}
	s.chooseOrigins(direct)
	var recursive, stepwise trial
	if recursive.paths, err = s.run(ctx, loop, direct, progress); err != nil {
		return nil, err
	}
	if known.Canary.Ends(s.rows, m) {
		recursive.flattery = s.flattery(known.RMSE, d.Rows/5)
	}
	// Direct readouts see only clipped inputs, while the model's linear part sees them whole.
	if direct != nil && (recursive.paths == nil || s.lastFlag&api.Clipped == 0) {
		if stepwise.paths, err = direct.paths(); err != nil && recursive.paths == nil {
			return nil, err
		}
	}
	return s.choose(map[string]trial{api.Recursive: recursive, api.Direct: stepwise}, known.RMSE, coverage), nil
}

func newStudy(ctx context.Context, m *series.Model, d series.Data, steps int) (*study, error) {
	if d.Rows < d.Horizon {
		return nil, api.Errorf(api.BadData, "%d rows are too few to forecast from: give at least %d, and better %d or more", d.Rows, d.Horizon, d.Horizon+m.Warmup)
	}
	from := max(d.Rows-mostRows(d.Shape, steps), 0)
	if len(d.Starts) > 0 {
		from = max(from, min(d.Starts[len(d.Starts)-1], d.Rows-d.Horizon))
	}
	window, err := d.Window(from, d.Rows)
	if err != nil {
		return nil, err
	}
	s := &study{model: m, steps: steps, rows: window.Source.(series.Memory), count: window.Rows, columns: d.TargetColumns()}
	profiles, err := series.Profiles(ctx, window)
	if err != nil {
		return nil, err
	}
	for _, column := range s.columns {
		scale := m.Scales[column]
		if p := profiles[column]; p.Count > 0 {
			scale.Least, scale.Most = min(scale.Least, p.Least), max(scale.Most, p.Most)
		}
		s.ranges = append(s.ranges, series.Scale{Least: scale.Least, Most: scale.Most})
	}
	return s, nil
}

// chooseOrigins spreads them over the later rows, which direct readouts are not fitted to.
func (s *study) chooseOrigins(direct *direct) {
	first, last := max(s.model.Warmup, s.model.Shape.Horizon), s.count-1-s.steps
	if direct != nil {
		first = max(first, direct.judgeFrom)
	}
	count := min(max(rowBudget/s.steps, fewestOrigins), mostOrigins, last-first+1)
	for i := range count {
		s.origins = append(s.origins, first+i*(last-first)/max(count-1, 1))
	}
	s.origins = append(s.origins, s.count-1)
}

// confine keeps the estimate of a step, counted from 1, where a steady trend could have taken the series.
func (s *study) confine(v float64, step, t int) float64 {
	r := s.ranges[t]
	room := (r.Most - r.Least) * min(0.1+2*float64(step)/float64(s.count), 2)
	return min(max(v, r.Least-room), r.Most+room)
}
