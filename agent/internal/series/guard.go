package series

import (
	"math"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
)

// A series can leave the ground that a model was fitted on, in ways that no validation foresees. So
// each answer is a weighted mean of three estimates, and the weights follow their latest errors.
const (
	byLastValue = iota
	byRidge
	byModel
	estimates
)

const (
	// maxGuarded is the longest horizon with a guard. Beyond it, errors are known too late to help.
	maxGuarded = 100

	guardRows  = 10   // that the losses remember, for each row of horizon
	plainPrior = 0.05 // the weight of a plain estimate whose loss equals the model's
	headStart  = 8    // the plain estimates' loss at the start of a run
	mostLoss   = 300  // that one row adds, so that a wild value is soon forgotten
	mostBehind = 100  // an estimate's loss beyond the least, so that it can soon lead again
)

// Guard is what a run remembers of the errors on one target.
type Guard struct {
	Losses [estimates]float64 `json:"losses"` // decaying sums of squared errors, in usual ones, less the least
	Claims []Claim            `json:"claims"` // a ring of one horizon; empty if there is no guard
	Due    int                `json:"due"`    // the claim that the next row settles
}

// Claim is the estimates of a row that is still to come, in codes.
type Claim struct {
	Codes [estimates]float64 `json:"codes"`
	Sound bool               `json:"sound"` // made from a present value, by a warm and locked loop
}

// newGuards starts a guard for each target whose own past is an input.
func newGuards(m *Model) []Guard {
	guards := make([]Guard, len(m.Shape.Targets))
	for t := range guards {
		if lastValue(m, t) >= 0 && m.Shape.Horizon <= maxGuarded {
			guards[t] = Guard{Losses: [estimates]float64{headStart, headStart, 0}, Claims: make([]Claim, m.Shape.Horizon)}
		}
	}
	return guards
}

func cloneGuards(guards []Guard) []Guard {
	guards = slices.Clone(guards)
	for t := range guards {
		guards[t].Claims = slices.Clone(guards[t].Claims)
	}
	return guards
}

// resembles tells whether a saved guard can take g's place.
func (g Guard) resembles(saved Guard) bool {
	return len(saved.Claims) == len(g.Claims) && 0 <= saved.Due && saved.Due < max(len(g.Claims), 1) &&
		!slices.ContainsFunc(saved.Losses[:], func(loss float64) bool { return !(0 <= loss && loss <= mostBehind) }) &&
		!slices.ContainsFunc(saved.Claims, func(c Claim) bool { return !allPresent(c.Codes[:]...) })
}

// Steer moves the predictions that Predict left in dst towards the last value or the ridge on lags,
// as far as those have lately done better. It must see each frame of a run once, in order.
func (p *Predictor) Steer(dst []float64, f Frame) {
	for t := range p.heads {
		h, g := &p.heads[t], &f.guards[t]
		if len(g.Claims) == 0 || h.usual == 0 {
			continue
		}
		ridgePrior := plainPrior
		if h.Choice.LastValue && !h.Choice.Reservoir {
			ridgePrior = 0.5 // One shift among the folds is enough to make the last value win them.
		}
		column := h.newest % f.stride
		for r, flag := range f.Flags {
			answer, present := &dst[r*len(p.heads)+t], Present(f.raw[r*f.width+column])
			last := f.codes[r*f.stride+h.newest]
			claim := &g.Claims[g.Due]
			if present && claim.Sound {
				g.settle(&claim.Codes, last, h.usual)
			}
			claim.Codes = [estimates]float64{last, h.baseline.apply(&f, r), (*answer - h.grid.Middle) / h.grid.Step}
			claim.Sound = present && flag&(api.Warming|api.LockLost) == 0
			if g.Due++; g.Due == len(g.Claims) {
				g.Due = 0
			}
			*answer += float64(h.grid.Step * g.pull(&claim.Codes, ridgePrior))
		}
	}
}

// settle charges each estimate for its error. A row that surprised them all counts for less. Errors
// over a horizon overlap, so they are worth one row together.
//
// Here and in pull, the conversions keep products from being fused, so that every CPU gets the same bits.
func (g *Guard) settle(codes *[estimates]float64, actual, usual float64) {
	var squares [estimates]float64
	for i, code := range codes {
		squares[i] = float64((code - actual) * (code - actual))
	}
	least, most := extremes(&squares)
	share := 1 / float64(len(g.Claims))
	scale, decay := share/(usual+least+(most-least)/mostLoss), 1-share/guardRows
	for i := range squares {
		g.Losses[i] = float64(decay*g.Losses[i]) + float64(scale*squares[i])
	}
	leader, _ := extremes(&g.Losses)
	for i := range g.Losses {
		g.Losses[i] = clamp(g.Losses[i]-leader, 0, mostBehind)
	}
}

// extremes takes values that are not negative, and so are in the order of their bits. On the
// board, min and max of floats are calls.
func extremes(v *[estimates]float64) (least, most float64) {
	a, b, c := math.Float64bits(v[0]), math.Float64bits(v[1]), math.Float64bits(v[2])
	return math.Float64frombits(min(a, b, c)), math.Float64frombits(max(a, b, c))
}

// pull is how far the weighted mean of the estimates lies from the model's own.
func (g *Guard) pull(codes *[estimates]float64, ridgePrior float64) float64 {
	last, ridge := float64(plainPrior*fade(g.Losses[byLastValue])), float64(ridgePrior*fade(g.Losses[byRidge]))
	moved := float64(last*(codes[byLastValue]-codes[byModel])) + float64(ridge*(codes[byRidge]-codes[byModel]))
	return moved / (last + ridge + fade(g.Losses[byModel]))
}

// fade is like exp(−x), whose last bit would depend on the CPU.
func fade(x float64) float64 {
	y := 8 / (8 + x)
	y *= y
	y *= y
	return float64(y * y)
}

// usualSquare is a readout's squared error in validation, in codes, or 0 if it is to have no guard.
func usualSquare(c Choice, s Scale) float64 {
	if c.StatesOnly || !(c.Error > 0) {
		return 0
	}
	deviation := min(s.Deviation/s.Grid().Step, math.MaxInt16)
	return 1 + float64(min(c.Error, 1e6)*deviation*deviation) // Rounding alone errs by about a code.
}
