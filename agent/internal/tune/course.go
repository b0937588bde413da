package tune

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"
	"sync"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
	"github.com/lightloop/lightloop/agent/internal/series"
)

// These bound the memory, in float64s of which 1<<17 make a megabyte.
const (
	windowValues   = 16 << 17
	evidenceValues = 64 << 17 // of all the trials under way, unless one alone needs more
)

// course is a window of rows over which designs compete.
type course struct {
	*tuner
	data  series.Data
	model series.Model // every trial's, but for the design
	end   int          // the rows before this have their targets in data
	folds int          // how many of the last folds judge; 0 is all

	plain series.Choice // the best readout with no states

	stage         string
	done, planned int // in trials or steps, for the progress
}

// trial is a design and its best readout that uses the states.
type trial struct {
	design reservoir.Design
	knobs  *knobs  // nil if the design came from elsewhere
	near   float64 // a guess at the states' penalty, or 0 for none
	choice series.Choice
}

func byMerit(a, b trial) int { return cmp.Compare(a.choice.Charged(), b.choice.Charged()) }

// newCourse takes the last rows of those seen, and more if a long horizon's gaps would use them up.
func (t *tuner) newCourse(stage string, rows int) (*course, error) {
	d := t.seen
	rows = min(max(rows, 6*d.Horizon), windowValues/len(d.Columns()), d.Rows)
	window, err := d.Window(d.Rows-rows, d.Rows)
	if err != nil {
		return nil, err
	}
	m, err := t.Prepare(window, t.profiles, t.best)
	if err != nil {
		return nil, ErrTooFewRows // The same call passed on all the rows.
	}
	t.Rows = max(t.Rows, rows-m.Warmup)
	return &course{tuner: t, data: window, model: *m, end: rows - max(d.Horizon, 1), stage: stage}, nil
}

func (c *course) advance() {
	c.Report(api.Progress{Stage: c.stage, Fraction: min(float64(c.done)/float64(c.planned), 1), Best: c.Error})
	c.done++
}

// modelOf gives a design the course's scales, and its lags if it has none.
func (c *course) modelOf(d reservoir.Design) *series.Model {
	m := c.model
	d.Lags = cmp.Or(d.Lags, m.Design.Lags)
	m.Design = d
	return &m
}

// gather runs a model over the window.
func (c *course) gather(ctx context.Context, m *series.Model) (series.Evidence, error) {
	if err := c.proceed(ctx); err != nil {
		return series.Evidence{}, err
	}
	runner, err := series.NewRunner(c.loop, m)
	if err != nil {
		return series.Evidence{}, err
	}
	e, err := series.Gather(ctx, runner, c.data, c.end, func(int) {})
	if err == nil && len(e.Folds) == 0 {
		err = ErrTooFewRows
	}
	if c.folds > 0 {
		e.Folds = e.Folds[max(len(e.Folds)-c.folds, 0):]
	}
	return e, err
}

// plainOn finds the best readout of the lagged inputs alone.
func (c *course) plainOn(ctx context.Context, lags int) (series.Choice, error) {
	idle := reservoir.Default(1) // the least that the loop can run
	idle.Lags, idle.Mask, idle.Bias = lags, make([]float64, len(c.data.Inputs)), []float64{0}
	m := c.modelOf(idle)
	e, err := c.gather(ctx, m)
	if err != nil {
		return series.Choice{}, err
	}
	return series.Plain(m, e, 0), nil
}

func (c *course) findPlain(ctx context.Context) (err error) {
	c.plain, err = c.plainOn(ctx, c.model.Design.Lags)
	return err
}

// race scores trials. They go through the loop in order, while other cores solve for the readouts
// of those before. After an error it returns the trials that were finished.
func (c *course) race(ctx context.Context, trials []trial) ([]trial, error) {
	const matrices = 8 // in a trial's evidence
	width := 1
	for _, t := range trials {
		width = max(width, c.modelOf(t.design).Layout().Width())
	}
	cores := make(chan struct{}, min(max(evidenceValues/(matrices*width*width), 1), runtime.NumCPU()))
	var solves sync.WaitGroup
	defer solves.Wait()
	for i := range trials {
		cores <- struct{}{}
		c.advance()
		t, m := &trials[i], c.modelOf(trials[i].design)
		e, err := c.gather(ctx, m)
		if err != nil {
			return trials[:i], err
		}
		c.Trials++
		solves.Go(func() {
			from := c.plain
			from.StatePenalty, from.StatesOnly = t.near, c.StatesOnly
			t.design, t.choice = m.Design, series.WithStates(m, e, 0, from)
			<-cores
		})
	}
	return trials, nil
}

// rank races trials, and returns them with the earlier ones, best first. It adopts the best, and
// keeps no other design, since their masks would add up.
func (c *course) rank(ctx context.Context, earlier, trials []trial) ([]trial, error) {
	raced, err := c.race(ctx, trials)
	ranked := slices.Concat(earlier, raced)
	slices.SortStableFunc(ranked, byMerit)
	if len(ranked) > 0 && !math.IsInf(ranked[0].choice.Error, 1) {
		c.adopt(ranked[0])
	}
	for i := 1; i < len(ranked); i++ {
		ranked[i].design = reservoir.Design{}
	}
	return ranked, err
}
