package classify

import (
	"fmt"
	"math"
	"slices"

	"github.com/lightloop/lightloop/agent/internal/kernel"
)

// Pooling sums up a sequence of any length in a fixed number of features, in the order of its fields.
//
// The parts overlap as bells, and divide the frames' weight evenly, not their time. So in speech a
// pause or a drawn-out ending hardly moves them.
type Pooling struct {
	Parts  int  `json:"parts"`  // each node's mean over each of so many parts
	Spread bool `json:"spread"` // each node's deviation
	Range  bool `json:"range"`  // each node's lowest and highest state
	Inputs bool `json:"inputs"` // each input's mean over each part
}

const maxParts = 8

// kinds gives the number of features of each kind.
func (p Pooling) kinds(nodes, inputs int) []int {
	kinds := []int{p.Parts * nodes}
	if p.Spread {
		kinds = append(kinds, nodes)
	}
	if p.Range {
		kinds = append(kinds, 2*nodes)
	}
	if p.Inputs {
		kinds = append(kinds, p.Parts*inputs)
	}
	return kinds
}

func sum(counts []int) (total int) {
	for _, n := range counts {
		total += n
	}
	return total
}

// String describes the pooling for people.
func (p Pooling) String() string {
	text := fmt.Sprint("parts ", p.Parts)
	for i, on := range []bool{p.Spread, p.Range, p.Inputs} {
		if on {
			text += []string{" + spread", " + range", " + inputs"}[i]
		}
	}
	return text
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
	if p.Spread {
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
		if o.Spread {
			o.addSpread()
		}
		if o.Range {
			o.addRange(states[:nodes])
		}
	}
}

func (o *pool) addSpread() {
	o.rows++
	kernel.Axpy(o.sum, 1, o.row)
	squares := o.squares[:len(o.row)]
	for i, x := range o.row {
		squares[i] += x * x
	}
}

func (o *pool) addRange(row []int16) {
	if o.low == nil {
		o.low, o.high = slices.Clone(row), slices.Clone(row)
	}
	low, high := o.low[:len(row)], o.high[:len(row)]
	for i, x := range row {
		low[i], high[i] = min(low[i], x), max(high[i], x)
	}
}

// result lacks the inputs. It is in the states' own 16 bits, so that a fit can use their exact statistics.
func (o *pool) result() []int16 {
	out := make([]int16, 0, sum(o.kinds(len(o.row), 0)))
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
