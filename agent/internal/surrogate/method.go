package surrogate

import (
	"math"

	"github.com/lightloop/lightloop/agent/internal/reservoir"
)

// Method is the shape of a training's steps.
type Method struct {
	laneNodes int // at most, in one lane
	batchRows int // at most, in one step
	// creditRows is the most rows that the evidence takes credit for. With no bound, many rows pay for
	// effects so faint that a readout fitted to fewer cannot find them.
	creditRows int
	laneCost   int // in passes over the samples

	// Blank's loop gain, phase and input scale.
	gain, phase, inputScale float64
}

var (
	// Narrow trains small readouts. They cost less and overfit less, and the real one then has several
	// opinions to weigh.
	Narrow = Method{laneNodes: 100, batchRows: 1000, creditRows: math.MaxInt, laneCost: 300, gain: 0.95, phase: 0.7, inputScale: 0.015}
	// Wide lets hundreds of nodes work on one answer, which pays once rows are plentiful.
	Wide = Method{laneNodes: 400, batchRows: 2000, creditRows: 2000, laneCost: 750, gain: 0.88, phase: 0.65, inputScale: 0.03}
)

// MethodFor suits so many training rows.
func MethodFor(rows int) Method {
	const plenty = 20_000
	if rows >= plenty {
		return Wide
	}
	return Narrow
}

// Lanes is how many parts of a reservoir are trained, each with a readout of its own. With a delay
// of nodes + Lanes and one tap, the lanes are independent shift registers.
func (m Method) Lanes(nodes int) int { return (nodes + m.laneNodes - 1) / m.laneNodes }

// Blank makes a design nearly linear and nearly silent, so that all of its structure is learned.
// That finds exact products of distant inputs, which random masks blur.
func (m Method) Blank(d reservoir.Design) reservoir.Design {
	d.Gain, d.Phase, d.InputScale, d.NodeBias = m.gain, m.phase, m.inputScale, 0.05
	d.Pattern, d.Filtered = reservoir.Uniform, true
	return d
}

// StepCost estimates the time of a step, where 1 is Narrow's for 400 nodes with one input and one tap.
func (m Method) StepCost(d reservoir.Design, b Bench) float64 {
	passes := (3*(len(d.Taps)-1) + 2*(len(b.Response)-1) + 4*(d.Channels()-1)) * m.batchRows / Narrow.batchRows
	return float64(d.Nodes*(m.laneCost+passes)) / float64(reservoir.DefaultNodes*Narrow.laneCost)
}

// Bytes is roughly the memory that a trainer takes during its steps.
func (m Method) Bytes(nodes, channels int) int64 {
	lanes, shared := m.Lanes(nodes), max(lagLimit, channels)+2
	width := nodes/lanes + 1 + shared
	batch := (m.batchRows + settling) * (6*nodes + (lanes+1)*shared) // four tapes, and the lanes' columns and gradients
	return 8 * int64(batch+lanes*3*width*width+8*nodes*channels)     // then their three squares, and the copies of the mask
}
