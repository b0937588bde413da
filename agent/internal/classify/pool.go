package classify

import (
	"math"

	"github.com/lightloop/lightloop/agent/internal/kernel"
)

// Pooling sums up a sequence of any length in a fixed number of features: each node's mean over each
// part of it and then, with Extent, each node's deviation, lowest and highest state.
//
// The parts overlap as bells, and divide the frames' weight evenly, not their time. So in speech a
// pause or a drawn-out ending hardly moves them.
type Pooling struct {
	Parts  int  `json:"parts"`
	Extent bool `json:"extent"`
}

const maxParts = 8

// kinds gives the number of features of each kind, in their order.
func (p Pooling) kinds(nodes int) []int {
	if p.Extent {
		return []int{p.Parts * nodes, nodes, 2 * nodes}
	}
	return []int{p.Parts * nodes}
}

func (p Pooling) features(nodes int) (count int) {
	for _, n := range p.kinds(nodes) {
		count += n
	}
	return count
}

// pool gathers one sequence's states.
type pool struct {
	Pooling
	weights      []float32 // of the frames to come
	total, spent float64   // of the weights

	row          []float64
	sums         kernel.Matrix // by part
	shares       []float64     // by part
	sum, squares []float64
	low, high    []int16
	rows         float64
}

func (p Pooling) start(nodes int, weights []float32) *pool {
	o := &pool{Pooling: p, weights: weights, row: make([]float64, nodes), sums: kernel.NewMatrix(p.Parts, nodes), shares: make([]float64, p.Parts)}
	for _, w := range weights {
		o.total += float64(w)
	}
	if p.Extent {
		o.sum, o.squares = make([]float64, nodes), make([]float64, nodes)
	}
	return o
}

// add takes whole rows.
func (o *pool) add(states []int16) {
	for nodes := len(o.row); len(states) > 0; states = states[nodes:] {
		for i, x := range states[:nodes] {
			o.row[i] = float64(x)
		}
		weight := float64(o.weights[0])
		place := (o.spent + weight/2) / o.total * float64(o.Parts)
		o.weights, o.spent = o.weights[1:], o.spent+weight
		for k := range o.Parts {
			share := weight
			if distance := place - (float64(k) + 0.5); o.Parts > 1 {
				share *= math.Exp(-2 * distance * distance) // a deviation of half a part
			}
			kernel.Axpy(o.sums.Row(k), share, o.row)
			o.shares[k] += share
		}
		if o.Extent {
			o.extend(states[:nodes])
		}
	}
}

func (o *pool) extend(row []int16) {
	if o.rows++; o.rows == 1 {
		o.low, o.high = append(o.low, row...), append(o.high, row...)
	}
	kernel.Axpy(o.sum, 1, o.row)
	low, high, squares, values := o.low[:len(row)], o.high[:len(row)], o.squares[:len(row)], o.row[:len(row)]
	for i, x := range row {
		low[i], high[i] = min(low[i], x), max(high[i], x)
		squares[i] += values[i] * values[i]
	}
}

// result is in the states' own 16 bits, so that a fit can use their exact statistics.
func (o *pool) result() []int16 {
	out := make([]int16, 0, o.features(len(o.row)))
	for k, share := range o.shares {
		for _, sum := range o.sums.Row(k) {
			out = append(out, int16(math.RoundToEven(sum/share)))
		}
	}
	for i, sum := range o.sum {
		out = append(out, int16(math.Sqrt(max(o.squares[i]-sum*sum/o.rows, 0)/o.rows)))
	}
	return append(append(out, o.low...), o.high...)
}
