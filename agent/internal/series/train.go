package series

import (
	"cmp"
	"context"
	"math"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/readout"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
)

// Options are the choices of a training that are not in the design. Zero is the default.
type Options struct {
	TestRows   int // held out at the end; a fifth
	Warmup     int
	StatesOnly bool
	ScoreOnly  bool // stop at the score, with the model fitted on the rows before the test
}

const (
	defaultWarmup    = 100
	defaultLags      = 16
	defaultLagValues = 128 // lags × inputs
	fewestRows       = 20  // to fit on, after warm-up and gaps
)

// Seen gives the rows that fitting and tuning may see. The first test prediction is made on the
// row after them.
func (o Options) Seen(d Data) (Data, error) {
	test := cmp.Or(o.TestRows, (d.Rows-d.Horizon)/5)
	if o.TestRows < 0 || o.Warmup < 0 || test > d.Rows || o.Warmup > d.Rows {
		return d, api.Errorf(api.BadData, "%d rows are too few for %d test rows and %d of warm-up", d.Rows, o.TestRows, o.Warmup)
	}
	seen := d.Rows - d.Horizon - test
	if seen < 1 || seen-o.warmup(d.Head(seen))-2*d.Horizon < fewestRows {
		return d, api.Errorf(api.BadData, "%d rows are too few to train at horizon %d: give at least %d, and better a few thousand", d.Rows, d.Horizon, 30+4*d.Horizon)
	}
	return d.Head(seen), nil
}

// MostWarmup is the longest warm-up that leaves enough rows to fit and judge on.
func (d Data) MostWarmup() int { return d.Rows - 2*d.Horizon - fewestRows }

func (o Options) warmup(d Data) int {
	return cmp.Or(o.Warmup, min(defaultWarmup, d.Rows/(len(d.Starts)+1)/10))
}

// WithLags gives a design that has no lags the default number, which a warm-up of so many rows must cover.
func WithLags(design reservoir.Design, inputs, warmup int) (reservoir.Design, error) {
	if design.Lags == 0 {
		design.Lags = max(min(defaultLags, defaultLagValues/inputs, warmup), 1)
	}
	if design.Lags*inputs > api.MaxLags {
		return design, api.Errorf(api.Limit, "%d lags of %d inputs are past the limit of %d values: lower lags in the design", design.Lags, inputs, api.MaxLags)
	}
	return design, nil
}

// Prepare makes a model without readouts for the rows that were profiled.
func (o Options) Prepare(d Data, profiles []Profile, design reservoir.Design) (*Model, error) {
	design, err := WithLags(design, len(d.Inputs), o.warmup(d))
	if err != nil {
		return nil, err
	}
	m := &Model{Shape: d.Shape, Design: design, Warmup: max(o.warmup(d), design.Lags-1)}
	if m.Warmup > d.MostWarmup() {
		return nil, api.Errorf(api.BadData, "%d rows are too few for %d lags: lower lags in the design", d.Rows, design.Lags)
	}
	for _, p := range profiles {
		m.Scales = append(m.Scales, p.Scale)
	}
	for t, column := range d.TargetColumns() {
		switch p := profiles[column]; {
		case p.Count == 0:
			return nil, api.Errorf(api.BadData, "the target %q has no value in the %d rows before the test: choose another with --target", d.Targets[t], d.Rows)
		case p.Least == p.Most:
			return nil, api.Errorf(api.BadData, "the target %q is constant (%g) in the %d rows before the test, so there is nothing to learn: choose another with --target", d.Targets[t], p.Least, d.Rows)
		}
	}
	return m, nil
}

// TrainBytes is roughly the most memory that Train takes, or one design's Gather and Choose.
func TrainBytes(shape api.Shape, design reservoir.Design) int64 {
	const (
		triangles = 9 + 2 // the folds' moments with those being summed, and a square factor
		masks     = 4     // the design's, the loop's and the file's
		buffers   = 4 << 20
	)
	inputs := len(shape.Inputs)
	design, _ = WithLags(design, inputs, defaultWarmup) // too many are refused before any is summed
	width := int64(design.Nodes + min(design.Lags*inputs, api.MaxLags) + len(shape.Targets))
	return triangles*4*width*width + masks*8*int64(design.Nodes*inputs) + buffers
}

// Training is a model and what was found on the way to it.
type Training struct {
	Model *Model
	Report
	Profiles []Profile // of all rows
	Rows     int       // that the model was fitted to
}

// Train scores a design, whose mask is drawn, on the last rows, and then fits it to all of them.
// One pass through the loop serves both, unless the last rows leave the range of the others.
func Train(ctx context.Context, loop *reservoir.Loop, d Data, design reservoir.Design, o Options, progress func(row int)) (*Training, error) {
	seen, err := o.Seen(d)
	if err != nil {
		return nil, err
	}
	t := trainer{loop: loop, data: d, progress: progress}
	if t.Profiles, err = Profiles(ctx, seen); err != nil {
		return nil, err
	}
	if t.Model, err = o.Prepare(seen, t.Profiles, design); err != nil {
		return nil, err
	}
	if err := t.fitAndScore(ctx, seen, o.StatesOnly); err != nil {
		return nil, err
	}
	if o.ScoreOnly {
		return &t.Training, nil
	}
	return &t.Training, t.fitToAll(ctx)
}

type trainer struct {
	Training
	loop     *reservoir.Loop
	data     Data
	progress func(row int)
	choices  []Choice
	moments  *readout.Moments // of the rows so far
}

func (t *trainer) fitAndScore(ctx context.Context, seen Data, statesOnly bool) error {
	runner, err := NewRunner(t.loop, t.Model)
	if err != nil {
		return err
	}
	end := seen.Rows - max(seen.Horizon, 1) // a gap keeps the targets fitted before the test
	evidence, err := Gather(ctx, runner, seen, end, t.progress)
	if err != nil {
		return err
	}
	if len(evidence.Folds) == 0 || evidence.All.Weight < fewestRows/2 {
		if runner.settling > 0 {
			return errUnlocked
		}
		return api.Errorf(api.BadData, "only %.0f of the %d rows before the test can be used, or none of the later ones: the rest are warm-up or lack a target; give more rows", evidence.All.Weight, seen.Rows)
	}
	for target := range seen.Targets {
		t.choices = append(t.choices, Choose(t.Model, evidence, target, statesOnly))
	}
	t.moments = evidence.All
	if err := t.fit(ctx, seen); err != nil {
		return err
	}

	exam := newExaminer(t.Model)
	exam.from = seen.Rows
	if err := t.extend(ctx, runner, end, exam.take); err != nil {
		return err
	}
	t.Report, err = exam.finish()
	return err
}

// extend adds the rest of the rows to the moments, and shows them to visit.
func (t *trainer) extend(ctx context.Context, runner *Runner, from int, visit func(Frame, Block)) error {
	table := NewTable(t.Model)
	err := runner.Walk(ctx, t.data, from, t.data.Rows, func(f Frame, b Block) error {
		table.Take(f, b)
		visit(f, b)
		t.progress(b.First)
		return nil
	})
	t.moments.Fold(table.Moments(), 1)
	return err
}

func (t *trainer) fitToAll(ctx context.Context) (err error) {
	if t.Profiles, err = Profiles(ctx, t.data); err != nil {
		return err
	}
	if !t.covers(t.Profiles) {
		for c, p := range t.Profiles {
			t.Model.Scales[c] = p.Scale
		}
		runner, err := NewRunner(t.loop, t.Model)
		if err != nil {
			return err
		}
		t.moments = readout.NewMoments(t.Model.Layout().Width())
		if err := t.extend(ctx, runner, 0, func(Frame, Block) {}); err != nil {
			return err
		}
		if t.moments.Weight < float64(t.Rows)/2 {
			return errUnlocked
		}
	}
	return t.fit(ctx, t.data)
}

func (t *trainer) covers(profiles []Profile) bool {
	for c, p := range profiles {
		if grid := t.Model.Scales[c].Grid(); max(-grid.Code(p.Least), grid.Code(p.Most)) > math.MaxInt16 {
			return false
		}
	}
	return true
}

// fit solves for the readouts from the moments, which are those of d.
func (t *trainer) fit(ctx context.Context, d Data) (err error) {
	m := t.Model
	m.Readouts, m.Baselines = make([]Readout, len(t.choices)), make([]Weights, len(t.choices))
	for target, choice := range t.choices {
		if m.Readouts[target], m.Baselines[target], err = choice.Fit(m, t.moments, target); err != nil {
			return api.Errorf(api.BadData, "fitting %q: %w", d.Targets[target], err)
		}
	}
	t.Rows = int(t.moments.Weight)
	if t.choices[0].StatesOnly {
		return nil
	}
	return Limit(ctx, m, d)
}

// Limit bounds each correction by the linear part's worst error on d: no larger one was ever needed.
// A correction that removes nearly all of the error has earned twice that.
func Limit(ctx context.Context, m *Model, d Data) error {
	encoder, width := NewEncoder(m), len(d.Columns())
	columns, grids := d.TargetColumns(), m.targetGrids()
	for target := range m.Readouts {
		m.Readouts[target].Limit = 0
	}
	return d.Walk(ctx, 0, d.Rows, func(b Block) error {
		if b.Fresh {
			encoder.Reset()
		}
		f := encoder.Encode(b.Rows, width)
		for target, column := range columns {
			readout := &m.Readouts[target]
			for r, flag := range f.Flags {
				if code := grids[target].Code(b.Ahead[r*width+column]); flag&^api.Missing == 0 && math.Abs(code) <= math.MaxInt16 {
					readout.Limit = max(readout.Limit, readout.Choice.reach()*math.Abs(code-readout.Linear.apply(&f, r)))
				}
			}
		}
		return nil
	})
}
