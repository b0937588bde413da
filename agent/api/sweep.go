package api

// MaxSweep is the most designs in a sweep.
const MaxSweep = 10_000

// Sweep opens a job that scores a design at each point of a grid, as tuning would.
type Sweep struct {
	Shape
	Plan
	Axes       []Axis `json:"axes"` // one or two
	StatesOnly bool   `json:"states_only,omitempty"`
}

// Axis is a key of a design file, and the values that it takes.
type Axis struct {
	Name   string    `json:"name"`
	Values []float64 `json:"values"`
}

// SweepResult is NMSEs of the first target, on later blocks of the rows that train would tune on.
type SweepResult struct {
	Rows   int       `json:"rows"`
	Errors []float64 `json:"errors"` // the last axis changes fastest; fewer if the sweep was stopped
	Plain  float64   `json:"plain"`  // the better of the last value and the ridge on lags
}
