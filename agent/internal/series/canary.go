package series

import (
	"context"
	"math"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
)

// canaryRows follow the warm-up. They measure an rms to about 9%.
const canaryRows = 64

// Canary is a few training rows with the model's answers to them. A bench that has changed, or
// another bench, can ruin a model with no other sign than that these come out differently.
type Canary struct {
	Inputs    []float64 `json:"inputs"`
	Expected  []float64 `json:"expected"`  // for the last rows of the inputs
	Tolerance []float64 `json:"tolerance"` // rms, for each target
}

// NewCanary records the answers to the last rows of d. It tolerates twice the difference between
// two runs on this bench, together with half the model's held-out error.
func NewCanary(ctx context.Context, loop *reservoir.Loop, m *Model, d Data, scores []api.Score) (Canary, error) {
	window, err := d.Window(max(d.Rows-min(m.Warmup, api.MaxLags)-canaryRows, 0), d.Rows)
	if err != nil {
		return Canary{}, err
	}
	var c Canary
	rows, width := window.Source.(Memory), len(d.Columns())
	for r := range window.Rows {
		c.Inputs = append(c.Inputs, rows[r*width:][:len(d.Inputs)]...)
	}
	var again []float64
	for _, answers := range []*[]float64{&c.Expected, &again} {
		if *answers, err = c.sing(ctx, loop, m); err != nil {
			return c, err
		}
		if *answers == nil {
			return c, errUnlocked
		}
	}
	for t, noise := range c.distances(again, len(scores)) {
		// One wild test row must not make the canary deaf.
		errs := min(scores[t].RMSE, m.Scales[m.Shape.TargetColumns()[t]].Deviation)
		c.Tolerance = append(c.Tolerance, math.Hypot(2*noise, errs/2))
	}
	return c, nil
}

// Verify runs the canary. It reports false, and no error, if the lock did not hold for it.
func (c Canary) Verify(ctx context.Context, loop *reservoir.Loop, m *Model) (bool, error) {
	answers, err := c.sing(ctx, loop, m)
	if answers == nil {
		return false, err
	}
	for t, distance := range c.distances(answers, len(c.Tolerance)) {
		if !(distance <= c.Tolerance[t]) {
			return false, api.Errorf(api.Incompatible, "its canary's answers for %q are off by %.3g rms, where %.3g is allowed", m.Shape.Targets[t], distance, c.Tolerance[t])
		}
	}
	return true, nil
}

// Check refuses a canary that is not of this model.
func (c Canary) Check(m *Model) error {
	inputs, targets := len(m.Shape.Inputs), len(m.Shape.Targets)
	rows := len(c.Inputs) / inputs
	if rows == 0 || len(c.Inputs) != rows*inputs || len(c.Expected) != min(rows, canaryRows)*targets || len(c.Tolerance) != targets {
		return api.Errorf(api.Damaged, "its canary does not fit it")
	}
	return nil
}

// Ends says whether rows, of all the model's columns, end as those that it was trained on did.
func (c Canary) Ends(rows []float64, m *Model) bool {
	inputs, width := len(m.Shape.Inputs), len(m.Scales)
	first := len(rows)/width - len(c.Inputs)/inputs
	if first < 0 {
		return false
	}
	for i, v := range c.Inputs {
		if math.Float64bits(v) != math.Float64bits(rows[(first+i/inputs)*width+i%inputs]) {
			return false
		}
	}
	return true
}

// sing gives the answers to the last rows, or nil if the lock did not hold.
func (c Canary) sing(ctx context.Context, loop *reservoir.Loop, m *Model) ([]float64, error) {
	runner, err := NewRunner(loop, m)
	if err != nil {
		return nil, err
	}
	inputs, targets := len(m.Shape.Inputs), len(m.Shape.Targets)
	answers := make([]float64, len(c.Inputs)/inputs*targets)
	predictor, locked := NewPredictor(m), true
	err = runner.Run(ctx, c.Inputs, inputs, func(f Frame) error {
		predictor.Predict(answers[f.First*targets:], f)
		locked = locked && f.Flags[0]&api.LockLost == 0
		return nil
	})
	if err != nil || !locked {
		return nil, err
	}
	return answers[max(len(answers)-canaryRows*targets, 0):], nil
}

func (c Canary) distances(answers []float64, targets int) []float64 {
	distances := make([]float64, targets)
	for i, answer := range answers {
		distances[i%targets] = math.Hypot(distances[i%targets], (answer-c.Expected[i])/math.Sqrt(float64(len(answers)/targets)))
	}
	return distances
}
