package surrogate

import (
	"math"

	"github.com/lightloop/lightloop/agent/internal/reservoir"
)

// adam is Kingma and Ba's optimiser, with a pull towards a sparse mask.
type adam struct {
	mean, square params // running means of the gradient and of its square
	steps        int
}

const (
	rate        = 0.004 // the most that a mask weight or a rest moves in a step, in radians
	meanDecay   = 0.9
	squareDecay = 0.99
	// sparsity is the charge, in units of log evidence, for each radian of mask.
	sparsity = 50
	// maxRest keeps nodes between just past dark and just past bright, where every slope is to be had.
	maxRest = 0.85
)

// step moves p against grad, which is for each of rows.
func (a *adam) step(p, grad params, pace float64, rows int) {
	a.steps++
	steps := float64(a.steps)
	pace *= min(1, steps/10)
	meanBias, squareBias := 1-math.Pow(meanDecay, steps), 1-math.Pow(squareDecay, steps)
	for i, g := range grad.all {
		a.mean.all[i] += (1 - meanDecay) * (g - a.mean.all[i])
		a.square.all[i] += (1 - squareDecay) * (g*g - a.square.all[i])
		step := pace * rate / (math.Sqrt(a.square.all[i]/squareBias) + 1e-9)
		if i >= len(p.mask)+len(p.rest) {
			step /= 4 // The gain and the taps move every node at once.
		}
		v := p.all[i] - step*a.mean.all[i]/meanBias
		if i < len(p.mask) {
			v = math.Copysign(max(math.Abs(v)-step*sparsity/float64(rows), 0), v)
		}
		p.all[i] = v
	}
	clamp(p.rest, maxRest)
	clamp(p.gain, reservoir.MaxGain)
	clamp(p.taps, reservoir.MaxTap)
}

func clamp(values []float64, limit float64) {
	for i, v := range values {
		values[i] = min(max(v, -limit), limit)
	}
}
