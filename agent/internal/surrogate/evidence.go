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
	root    kernel.Matrix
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

// evaluate fits the columns and finds dStates. total is the number of rows of which these are a
// sample. It returns NaN if the fit fails.
func (l *lane) evaluate(total int) (loss float64) {
	rows, features := l.columns.Rows, l.columns.Cols-1
	n := float64(rows)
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
	l.invert(u)
	cost := 0.0
	for i, w := range l.weights {
		loss += math.Log(u.Row(i)[i]) / float64(total)
		cost += n * l.penalty(i) * w * w
	}
	l.misses = l.misses[:0]
	for r := range rows {
		l.misses = append(l.misses, kernel.Dot(l.weights, l.columns.Row(r))-l.columns.Row(r)[features])
	}
	cost += kernel.Dot(l.misses, l.misses)

	// The weights minimise the cost, so their own movement does not change it.
	zero(&l.dStates, rows, l.width)
	kernel.MulAdd(l.dStates, 1/float64(total), l.columns.View(0, 0, rows, features), l.inverse.View(0, 0, features, l.width))
	for r, miss := range l.misses {
		kernel.Axpy(l.dStates.Row(r), miss/cost, l.weights)
	}
	return loss + math.Log(cost)/2
}

// invert finds A⁻¹ = RᵀR from A's Cholesky factor U, where R is the inverse of Uᵀ.
func (l *lane) invert(u kernel.Matrix) {
	zero(&l.root, u.Rows, u.Rows)
	for i := range u.Rows {
		row := l.root.View(i, 0, 1, i+1)
		row.Data[i] = 1
		kernel.TransMulAdd(row, -1, u.View(0, i, i, 1), l.root.View(0, 0, i, i+1))
		kernel.Scale(row.Row(0), 1/u.Row(i)[i])
	}
	zero(&l.inverse, u.Rows, u.Rows)
	kernel.TransMulAdd(l.inverse, 1, l.root, l.root)
}

// gather fills row r of the columns from all the nodes' states, and from the columns that lanes share.
func (l *lane) gather(r int, states, shared []float64) {
	to := l.columns.Row(r)
	for i, node := 0, l.first; node < len(states); i, node = i+1, node+l.count {
		to[i] = states[node]
	}
	copy(to[l.width:], shared)
}

// scatter copies row r of dStates to the lane's places among all the nodes.
func (l *lane) scatter(r int, dStates []float64) {
	node := l.first
	for _, d := range l.dStates.Row(r) {
		dStates[node] = d
		node += l.count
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

// adapt moves both penalties a little towards those that the last fit's evidence prefers.
func (l *lane) adapt(total int) {
	l.onStates = l.adapted(l.onStates, 0, l.width, total)
	l.onLags = l.adapted(l.onLags, l.width, l.columns.Cols-2, total)
}

// adapted is MacKay's update for a span of columns: the weights that the rows determine, times the
// noise, over the weights' size.
func (l *lane) adapted(penalty float64, from, to, total int) float64 {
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
	return min(max(penalty*math.Pow(best/penalty, 0.1), minPenalty), maxPenalty)
}

func zero(m *kernel.Matrix, rows, cols int) {
	m.Resize(rows, cols)
	clear(m.Data[:rows*m.Stride])
}
