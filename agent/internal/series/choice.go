package series

import (
	"math"
	"slices"

	"github.com/lightloop/lightloop/agent/internal/kernel"
	"github.com/lightloop/lightloop/agent/internal/readout"
)

// Choice is how one target's readout is fitted. A penalty is relative: it is multiplied by the
// rows and the summed variance of its features.
type Choice struct {
	LastValue    bool    `json:"last_value"` // the linear part repeats the target, in place of a ridge
	LagPenalty   float64 `json:"lag_penalty"`
	Reservoir    bool    `json:"reservoir"` // the states earned their place
	StatePenalty float64 `json:"state_penalty"`
	StatesOnly   bool    `json:"states_only"` // the paper's readout: no lags and no guards
	Error        float64 `json:"error"`       // NMSE on the folds

	hedged float64 // the share of the states' correction that is given up
}

// Penalties are searched in whole decades within these.
const heaviest, lightest = 1, -11

// hedge is the most of a correction that is given up, when it gains little. If it holds up, that costs
// a sixteenth of the gain; if the series changes and it turns to noise, that saves nearly half the harm.
const hedge = 0.25

// reach is how far the correction may go, in the linear part's worst errors.
func (c Choice) reach() float64 {
	if c.Reservoir && c.hedged < hedge/10 {
		return 2
	}
	return 1
}

// Choose picks a target's readout on later rows than those fitted. The candidates are the last
// value, the ridge on lags and the ridge with the states, and each must clearly beat the simpler ones.
func Choose(m *Model, e Evidence, target int, statesOnly bool) Choice {
	plain := Plain(m, e, target)
	from := plain
	from.StatesOnly = statesOnly
	if c := WithStates(m, e, target, from); statesOnly || e.clearlyBelow(c.Charged(), plain.Error) {
		c = e.refined(m, target, c)
		if !statesOnly {
			c.hedged = hedge * c.Error / plain.Error
		}
		return c
	}
	return plain
}

// refined moves the states' penalty from its whole decade to the foot of a parabola through its neighbours.
func (e Evidence) refined(m *Model, target int, c Choice) Choice {
	rise := func(factor float64) float64 {
		other := c
		other.StatePenalty *= factor
		return other.charge()*e.judge(m, target, other.joint(m, target)) - c.Charged()
	}
	if lighter, heavier := rise(0.1), rise(10); lighter > 0 && heavier > 0 && Present(lighter+heavier) {
		steps := math.Round(4 * (lighter - heavier) / (lighter + heavier)) // eighths of a decade
		c.StatePenalty *= math.Pow(10, steps/8)
	}
	return c
}

// Plain is the better readout of the two that need no states.
func Plain(m *Model, e Evidence, target int) Choice {
	var ridge Choice
	ridge.LagPenalty, ridge.Error = leastOver(0, func(penalty float64) float64 {
		return e.judge(m, target, Choice{LagPenalty: penalty}.ridge(m, target))
	})
	if lastValue(m, target) < 0 {
		return ridge
	}
	last := Choice{LagPenalty: ridge.LagPenalty, LastValue: true}
	if last.Error = e.judge(m, target, last.linear(m, target)); e.clearlyBelow(ridge.Error, last.Error) {
		return ridge
	}
	return last
}

// WithStates adds the states to a plain choice, under their best penalty. If the choice has a
// StatePenalty already, only those downhill from it are tried.
func WithStates(m *Model, e Evidence, target int, c Choice) Choice {
	c.Reservoir = true
	var charged float64
	c.StatePenalty, charged = leastOver(c.StatePenalty, func(penalty float64) float64 {
		c.StatePenalty = penalty
		return c.charge() * e.judge(m, target, c.joint(m, target))
	})
	c.Error = charged / c.charge()
	return c
}

// Charged is the error by which choices with states are compared. It counts against a light
// penalty, which wins on validation more easily than afterwards.
func (c Choice) Charged() float64 { return c.charge() * c.Error }

func (c Choice) charge() float64 {
	const perDecade = 0.004
	return 1 + perDecade*max(-2-math.Log10(c.StatePenalty), 0)
}

// leastOver finds the penalty of least cost by walking downhill from near, or if that is 0 from the
// best of a coarse scan.
func leastOver(near float64, cost func(penalty float64) float64) (penalty, least float64) {
	costs, best := map[int]float64{}, heaviest
	least = math.Inf(1)
	try := func(decade int) {
		if _, tried := costs[decade]; !tried && lightest <= decade && decade <= heaviest {
			if costs[decade] = cost(math.Pow10(decade)); costs[decade] < least {
				best, least = decade, costs[decade]
			}
		}
	}
	if near > 0 {
		try(int(math.Round(math.Log10(near))))
	}
	if math.IsInf(least, 1) {
		const hopeless = 1.5 // times the least: lighter penalties will only overfit more
		for decade := -2; decade >= lightest; decade -= 2 {
			if try(decade); costs[decade] > hopeless*least {
				break
			}
		}
	}
	for from := heaviest + 1; from != best; {
		from = best
		if try(from - 1); from == best {
			try(from + 1)
		}
	}
	return math.Pow10(best), least
}

// judge gives a fit's NMSE over the folds.
func (e Evidence) judge(m *Model, target int, fit fitter) float64 {
	squares := 0.0
	for _, fold := range e.Folds {
		fitted, err := fit(fold.Fit)
		if err != nil {
			return math.Inf(1)
		}
		squares += fold.Judge.SquaredError(fitted)[0]
	}
	return squares / e.judged() / max(e.All.Variance(m.Layout().Targets.From+target), 1)
}

func (e Evidence) judged() (rows float64) {
	for _, fold := range e.Folds {
		rows += fold.Judge.Weight
	}
	return rows
}

// LuckyRows is about how many rows' squared error the best of many useless candidates saves by
// chance, however many rows judge them.
const LuckyRows = 8

func (e Evidence) clearlyBelow(challenger, holder float64) bool {
	return challenger*(1+LuckyRows/e.judged()) < holder
}

type fitter = func(*readout.Moments) (*readout.Fit, error)

func targetSpan(m *Model, target int) readout.Span {
	column := m.Layout().Targets.From + target
	return readout.Span{From: column, To: column + 1}
}

// lastValue is the place among the lags of the target's newest value, or -1 if it is no input.
func lastValue(m *Model, target int) int {
	input := slices.Index(m.Shape.Inputs, m.Shape.Targets[target])
	if input < 0 {
		return -1
	}
	return (m.Design.Lags-1)*len(m.Shape.Inputs) + input
}

// lagPenalties nearly spare the target's newest value. A heavy penalty then leaves a model that
// follows the series wherever it goes, and not one that pulls it to the mean of the training rows.
func (c Choice) lagPenalties(m *Model, moments *readout.Moments, target int) []float64 {
	lags := moments.Penalties(m.Layout().Lags, c.LagPenalty*moments.Weight)
	if i := lastValue(m, target); i >= 0 {
		lags[i] *= min(1e-9/c.LagPenalty, 1)
	}
	return lags
}

func (c Choice) ridge(m *Model, target int) fitter {
	lags := m.Layout().Lags
	return func(moments *readout.Moments) (*readout.Fit, error) {
		return moments.Ridge(lags, targetSpan(m, target), c.lagPenalties(m, moments, target))
	}
}

func (c Choice) linear(m *Model, target int) fitter {
	if !c.LastValue {
		return c.ridge(m, target)
	}
	lags := m.Layout().Lags
	weights := make([]float64, lags.To-lags.From)
	weights[lastValue(m, target)] = 1
	return func(*readout.Moments) (*readout.Fit, error) {
		return &readout.Fit{Features: lags, Targets: targetSpan(m, target), Weights: [][]float64{weights}, Intercept: []float64{0}}, nil
	}
}

func (c Choice) joint(m *Model, target int) fitter {
	layout := m.Layout()
	return func(moments *readout.Moments) (*readout.Fit, error) {
		penalty := moments.Penalties(layout.States, c.StatePenalty*moments.Weight)
		if !c.StatesOnly {
			penalty = append(penalty, c.lagPenalties(m, moments, target)...)
		}
		return moments.Ridge(readout.Span{To: len(penalty)}, targetSpan(m, target), penalty)
	}
}

// Fit solves for a target's readout and its baseline. The correction has no limit yet.
func (c Choice) Fit(m *Model, moments *readout.Moments, target int) (r Readout, baseline Weights, err error) {
	solve := func(fit fitter) Weights {
		fitted, failed := fit(moments)
		if failed != nil {
			err = failed
			return Weights{}
		}
		return Weights{fitted.Weights[0], fitted.Intercept[0]}
	}
	baseline = solve(c.ridge(m, target))
	r = Readout{Linear: solve(c.linear(m, target)), Limit: math.Inf(1), Choice: c}
	if c.StatesOnly {
		r.Linear = Weights{Values: make([]float64, len(r.Linear.Values))}
	}
	if !c.Reservoir {
		return r, baseline, err
	}
	joint := solve(c.joint(m, target))
	r.Correction = Weights{make([]float64, m.Layout().Lags.To), (1 - c.hedged) * (joint.Intercept - r.Linear.Intercept)}
	copy(r.Correction.Values, joint.Values)
	for i, w := range r.Linear.Values {
		r.Correction.Values[m.Design.Nodes+i] -= w
	}
	kernel.Scale(r.Correction.Values, 1-c.hedged)
	return r, baseline, err
}
