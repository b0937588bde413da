package api

import "slices"

// MaxSweep is the most designs in a sweep.
const MaxSweep = 2500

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

// Points counts the grid, and refuses a sweep that cannot be run.
func (s Sweep) Points() (int, error) {
	if len(s.Axes) < 1 || len(s.Axes) > 2 || len(s.Axes) == 2 && s.Axes[0].Name == s.Axes[1].Name {
		return 0, Errorf(Invalid, "a sweep varies one parameter, or two different ones")
	}
	points := 1
	for _, axis := range s.Axes {
		if len(axis.Values) == 0 || len(axis.Values) > MaxSweep/points {
			return 0, Errorf(Limit, "a sweep has 1 to %d points: change the counts", MaxSweep)
		}
		points *= len(axis.Values)
	}
	return points, s.Check()
}

// At gives each axis's value at a point of the grid.
func (s Sweep) At(point int) []float64 {
	values := make([]float64, len(s.Axes))
	for i, axis := range slices.Backward(s.Axes) {
		values[i], point = axis.Values[point%len(axis.Values)], point/len(axis.Values)
	}
	return values
}
