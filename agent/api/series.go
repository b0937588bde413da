package api

import (
	"slices"
	"strings"
)

// Shape says what a series model reads and predicts: on row i, the targets of row i + Horizon from
// the inputs of rows up to i.
type Shape struct {
	Inputs  []string `json:"inputs"`
	Targets []string `json:"targets"`
	Horizon int      `json:"horizon"`
	// Missing are the codes, such as -200, that stood for missing values in the training files. Hosts
	// and pipelines read later rows the same way; in a chunk, only NaN is missing.
	Missing []string `json:"missing,omitempty"`
}

// Columns is the order of a chunk's columns: the inputs, then the targets that are not among them.
// Where no target is needed, the inputs alone will do.
func (s Shape) Columns() []string {
	columns := slices.Clone(s.Inputs)
	for _, target := range s.Targets {
		if !slices.Contains(columns, target) {
			columns = append(columns, target)
		}
	}
	return columns
}

// TargetColumns gives each target's place among Columns.
func (s Shape) TargetColumns() []int {
	columns := s.Columns()
	places := make([]int, len(s.Targets))
	for t, target := range s.Targets {
		places[t] = slices.Index(columns, target)
	}
	return places
}

// Check refuses a shape that cannot be trained.
func (s Shape) Check() error {
	switch {
	case len(s.Inputs) == 0:
		return Errorf(Invalid, "there is no input column: name one with --inputs, or use a horizon of 1 or more")
	case len(s.Targets) == 0:
		return Errorf(Invalid, "there is no target column: name one with --target")
	case len(s.Inputs) > MaxInputs || len(s.Targets) > MaxTargets:
		return Errorf(Limit, "%d inputs and %d targets are past the limits of %d and %d: choose fewer with --inputs and --target", len(s.Inputs), len(s.Targets), MaxInputs, MaxTargets)
	case len(strings.Join(s.Missing, ",")) > MaxName:
		return Errorf(Limit, "the --missing values are together longer than the limit of %d bytes", MaxName)
	case s.Horizon < 0 || s.Horizon > MaxHorizon:
		return Errorf(Invalid, "the horizon is %d; use 0 to %d", s.Horizon, MaxHorizon)
	}
	for _, names := range [][]string{s.Inputs, s.Targets} {
		for i, name := range names {
			if len(name) > MaxName {
				return Errorf(Limit, "the column name %.40q... is longer than the limit of %d bytes", name, MaxName)
			}
			if slices.Contains(names[:i], name) {
				return Errorf(Invalid, "column %q is named twice", name)
			}
		}
	}
	for _, target := range s.Targets {
		if s.Horizon == 0 && slices.Contains(s.Inputs, target) {
			return Errorf(Invalid, "at horizon 0 the target %q cannot be an input too: leave it out of --inputs", target)
		}
	}
	return nil
}

// Plan is the reservoir that a job should start from.
type Plan struct {
	Design string `json:"design,omitempty"` // the text of a design file
	Nodes  int    `json:"nodes,omitempty"`
	Seed   uint64 `json:"seed,omitempty"`
}

// The levels of tuning.
const (
	TuneOff   = "off"
	TuneQuick = "quick"
	TuneFull  = "full"
)

// Train opens a training job.
type Train struct {
	Shape
	Plan
	Name   string  `json:"name,omitempty"` // without one, nothing is stored
	Force  bool    `json:"force,omitempty"`
	Refit  bool    `json:"refit,omitempty"`  // keep the shape and the design of the stored model Name
	Tune   string  `json:"tune,omitempty"`   // by default quick, or off when a design is given
	Budget float64 `json:"budget,omitempty"` // the most seconds of tuning

	TestRows   int  `json:"test_rows,omitempty"` // held out at the end; by default a fifth
	Warmup     int  `json:"warmup,omitempty"`    // rows left out at the start of each run
	StatesOnly bool `json:"states_only,omitempty"`
	Trace      bool `json:"trace,omitempty"`
}

// Use opens a predict or evaluate job.
type Use struct {
	Model    string  `json:"model"`
	Trace    bool    `json:"trace,omitempty"`
	Coverage float64 `json:"coverage,omitempty"` // of predict's intervals; 0.9
}

// States opens a job that answers with int16 states: under Model, or else under Plan.
type States struct {
	Plan
	Model  string `json:"model,omitempty"`
	Inputs int    `json:"inputs,omitempty"` // columns, under Plan
}

// Score is the error on one target, beside plain baselines on the same rows. NMSE is the mean
// squared error over the target's variance, and NRMSE its root.
type Score struct {
	Target    string  `json:"target"`
	Rows      int64   `json:"rows"`
	NMSE      float64 `json:"nmse"`
	NRMSE     float64 `json:"nrmse"`
	RMSE      float64 `json:"rmse"`
	LastValue float64 `json:"last_value_nmse"`
	Linear    float64 `json:"linear_nmse"` // of a ridge on the lagged inputs
}

// MaxTrace is the most rows in a Trace.
const MaxTrace = 2000

// Trace is the first scored rows of the first target, for a plot.
type Trace struct {
	Actual     []float64 `json:"actual"`
	Prediction []float64 `json:"prediction"`
}
