package online

import (
	"context"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/series"
)

// claim is what was said of one target of one row, beside what the baselines said.
type claim struct {
	Prediction, Width, Last, Linear float64
}

// ring is the size of a track's memory of rows.
type ring struct{ rows, claims, features int }

func ringFor(request api.Stream, m *series.Model) ring {
	r := ring{rows: m.Shape.Horizon + request.Late + 1, claims: len(m.Shape.Targets)}
	if request.Learn {
		r.features = m.Layout().Lags.To
	}
	return r
}

func (r ring) bytes() int64 { return int64(r.rows) * int64(32*r.claims+2*r.features) }

// Lasting is the part of a track that a Snapshot holds as it is.
type Lasting struct {
	Rows   int64          `json:"rows"`
	Scales []series.Scale `json:"scales"` // on whose grids the runner is
	Widths []float64      `json:"widths"` // of each target's next interval
	Last   []float64      `json:"last"`   // each target's latest value
}

// Track is one sensor's loop state, and its rows that wait for their targets.
type Track struct {
	Lasting
	runner *series.Runner
	steps  []float64 // of each target's grid in training

	// A ring of rows, of which count are in use and newest is the last.
	waiting       []waiting
	claims        []claim
	features      []int16
	newest, count int
	kept          int // features a row

	inputs  stillness
	targets []stillness
}

// waiting is what a row is good for.
type waiting struct {
	trusted bool // its states were sound, so its errors count
	young   bool // but the model had learned too little to be scored
	fit     bool // to learn from
}

// NewTrack starts a sensor's first run.
func (e *Engine) NewTrack() (*Track, error) {
	r := ringFor(e.request, e.model)
	t := &Track{waiting: make([]waiting, r.rows), claims: make([]claim, r.rows*r.claims),
		features: make([]int16, r.rows*r.features), kept: r.features, targets: make([]stillness, r.claims)}
	t.Scales = e.model.Scales
	for i, column := range e.columns {
		trained := e.model.Scales[column]
		trained.Below, trained.Above = 0, 0
		t.steps, t.Last = append(t.steps, trained.Grid().Step), append(t.Last, trained.Mean)
		t.Widths = append(t.Widths, max(e.gauge.deviations*e.rmse[i], t.steps[i]))
	}
	var err error
	t.runner, err = series.NewRunner(e.loop, e.model)
	return t, err
}

// Warm runs input rows without answering them. They stand for the first rows of the run, so many.
func (e *Engine) Warm(ctx context.Context, t *Track, inputs []float64, rows int64) error {
	t.Rows = rows
	return t.runner.Run(ctx, inputs, len(e.model.Shape.Inputs), func(series.Frame) error { return nil })
}

// Restart begins another run. The intervals keep their widths.
func (t *Track) Restart() {
	t.runner.Reset()
	t.Rows, t.count = 0, 0
}

// Interrupt says that an unknown number of rows have gone missing.
func (t *Track) Interrupt() {
	t.runner.Interrupt()
	t.count = 0
}

// push makes room for another row, and gives its slot.
func (t *Track) push() int {
	if t.newest++; t.newest == len(t.waiting) {
		t.newest = 0
	}
	t.Rows, t.count = t.Rows+1, min(t.count+1, len(t.waiting))
	return t.newest
}

// back gives the slot of the row so many before the newest, and whether that row is there.
func (t *Track) back(rows int) (slot int, there bool) {
	if slot = t.newest - rows; slot < 0 {
		slot += len(t.waiting)
	}
	return slot, rows < t.count
}

func (t *Track) claimsAt(slot int) []claim   { return t.claims[slot*len(t.Widths):][:len(t.Widths)] }
func (t *Track) featuresAt(slot int) []int16 { return t.features[slot*t.kept:][:t.kept] }

// align moves a track to the model's grids, if learning has changed them.
func (e *Engine) align(t *Track) error {
	if slices.Equal(t.Scales, e.model.Scales) {
		return nil
	}
	return e.place(t, t.runner.Save())
}

// place gives a track a position that is on the grids of its Scales.
func (e *Engine) place(t *Track, position series.Position) (err error) {
	inputs := len(e.model.Shape.Inputs)
	position.Regrid(t.Scales[:inputs], e.model.Scales[:inputs])
	for slot := range t.waiting {
		t.waiting[slot].fit = false
	}
	t.Scales = e.model.Scales
	if t.runner, err = series.NewRunner(e.loop, e.model); err != nil {
		return err
	}
	return t.runner.Load(position)
}

// savedClaims bounds the claims in a snapshot. Rows before those get no anomaly score after Resume.
const savedClaims = 128

// Snapshot is a track at rest.
type Snapshot struct {
	Lasting
	Position series.Position `json:"position"`
	Claims   []claim         `json:"claims"`  // oldest first
	Trusted  []bool          `json:"trusted"` // for each row of them
}

// Snapshot shares its slices with the track, so it is valid until the track's next row.
func (t *Track) Snapshot() Snapshot {
	s := Snapshot{Lasting: t.Lasting, Position: t.runner.Save()}
	for age := min(t.count, savedClaims/len(t.Widths)) - 1; age >= 0; age-- {
		slot, _ := t.back(age)
		s.Claims, s.Trusted = append(s.Claims, t.claimsAt(slot)...), append(s.Trusted, t.waiting[slot].trusted)
	}
	return s
}

// Resume goes on from a snapshot that was taken under this design.
func (e *Engine) Resume(s Snapshot) (*Track, error) {
	targets := len(e.columns)
	if len(s.Scales) != len(e.model.Scales) || len(s.Widths) != targets || len(s.Last) != targets || len(s.Claims) != len(s.Trusted)*targets {
		return nil, api.Errorf(api.Damaged, "the saved state is of another model")
	}
	t, err := e.NewTrack()
	if err != nil {
		return nil, err
	}
	for r, trusted := range s.Trusted {
		slot := t.push()
		t.waiting[slot].trusted = trusted
		copy(t.claimsAt(slot), s.Claims[r*targets:])
	}
	t.Lasting = s.Lasting
	return t, e.place(t, s.Position)
}

// stuckRows is how often values may repeat before their sensor is taken to be stuck.
const stuckRows = 16

// stillness notices values that have stopped changing.
type stillness struct {
	previous []float64
	repeats  int
}

// moving takes the next values. It is false while they are stuck, and if all are missing.
func (s *stillness) moving(values []float64) bool {
	if len(s.previous) < len(values) {
		s.previous = make([]float64, len(values))
	}
	s.repeats = min(s.repeats+1, stuckRows)
	present := false
	for i, v := range values {
		if series.Present(v) {
			if present = true; v != s.previous[i] {
				s.previous[i], s.repeats = v, 0
			}
		}
	}
	return present && s.repeats < stuckRows
}
