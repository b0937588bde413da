package surrogate

import (
	"math"

	"github.com/lightloop/lightloop/agent/internal/kernel"
)

// lane is the ridge readout of every count-th node, from the first, and of the lagged inputs.
//
// Its loss is the negative log evidence of a Bayesian linear model, for each row. With the columns
// X, the penalties Λ and A = XᵀX + Λ:
//
//	loss = ½·log min(|Xw − y|² + wᵀΛw) + log det A / (2·rows)
//
// The second term charges for each direction that the states span, so nodes that do not earn their
// place fall silent. That needs no validation rows, and overfits less than they do.
type lane struct {
	first, count, width int     // width is how many nodes it has
	onStates, onLags    float64 // the penalties, for each row

	columns kernel.Matrix // the states, the lagged inputs, ones and the target
	factor  kernel.Matrix
	inverse kernel.Matrix // A⁻¹
	weights []float64
	misses  []float64     // Xw − y
	dStates kernel.Matrix // the loss's gradient
}

// A lower penalty lets the masks settle on effects that are too faint to trust.
const (
	minPenalty = 1e-7
	maxPenalty = 1e2
)

// evaluate fits the chosen rows of states to shared, which holds their other columns, and finds
// dStates. total is the number of rows of which these are a sample. It returns NaN if the fit fails.
func (l *lane) evaluate(states kernel.Matrix, rows []int, shared kernel.Matrix, total int) (loss float64) {
	l.gather(states, rows, shared)
	n, features := float64(len(rows)), l.columns.Cols-1
	zero(&l.factor, features+1, features+1)
	kernel.RankUpdate(l.factor, 1, l.columns)
	l.weights = l.weights[:0]
	for i := range features {
		l.factor.Row(i)[i] += n * l.penalty(i)
		l.weights = append(l.weights, l.factor.Row(i)[features])
	}
	u := l.factor.View(0, 0, features, features)
	if !kernel.Cholesky(u) {
		return math.NaN()
	}
	kernel.Solve(u, l.weights)
	zero(&l.inverse, features, features)
	cost := 0.0
	for i, w := range l.weights {
		l.inverse.Row(i)[i] = 1
		kernel.Solve(u, l.inverse.Row(i))
		loss += math.Log(u.Row(i)[i]) / float64(total)
		cost += n * l.penalty(i) * w * w
	}
	l.misses = l.misses[:0]
	for r := range rows {
		l.misses = append(l.misses, kernel.Dot(l.weights, l.columns.Row(r))-l.columns.Row(r)[features])
	}
	cost += kernel.Dot(l.misses, l.misses)

	// The weights minimise the cost, so their own movement does not change it.
	zero(&l.dStates, len(rows), l.width)
	kernel.MulAdd(l.dStates, 1/float64(total), l.columns.View(0, 0, len(rows), features), l.inverse.View(0, 0, features, l.width))
	for r, miss := range l.misses {
		kernel.Axpy(l.dStates.Row(r), miss/cost, l.weights)
	}
	return loss + math.Log(cost)/2
}

func (l *lane) gather(states kernel.Matrix, rows []int, shared kernel.Matrix) {
	l.columns.Resize(len(rows), l.width+shared.Cols)
	for r, row := range rows {
		from, to := states.Row(row)[l.first:], l.columns.Row(r)
		for i := range to[:l.width] {
			to[i] = from[i*l.count]
		}
		copy(to[l.width:], shared.Row(r))
	}
}

// scatter copies dStates to the lane's places among all the nodes and rows.
func (l *lane) scatter(dst kernel.Matrix, rows []int) {
	for r, row := range rows {
		to := dst.Row(row)[l.first:]
		for i, d := range l.dStates.Row(r) {
			to[i*l.count] = d
		}
	}
}

func (l *lane) penalty(column int) float64 {
	switch {
	case column < l.width:
		return l.onStates
	case column < l.columns.Cols-2:
		return l.onLags
	}
	return 0 // the intercept
}

// adapt moves both penalties a share of the way to those that the last fit's evidence prefers.
func (l *lane) adapt(total int, share float64) {
	l.onStates = l.adapted(l.onStates, 0, l.width, total, share)
	l.onLags = l.adapted(l.onLags, l.width, l.columns.Cols-2, total, share)
}

// adapted is MacKay's update for a span of columns: the weights that the rows determine, times the
// noise, over the weights' size.
func (l *lane) adapted(penalty float64, from, to, total int, share float64) float64 {
	n := float64(len(l.misses))
	determined := 0.0
	for i := from; i < to; i++ {
		determined += 1 - n*penalty*l.inverse.Row(i)[i]
	}
	weights := l.weights[from:to]
	best := determined * kernel.Dot(l.misses, l.misses) / n / kernel.Dot(weights, weights) / float64(total)
	if !(best > 0) {
		return penalty
	}
	return min(max(penalty*math.Pow(best/penalty, share), minPenalty), maxPenalty)
}

func zero(m *kernel.Matrix, rows, cols int) {
	m.Resize(rows, cols)
	clear(m.Data)
}
