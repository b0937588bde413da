package surrogate

import (
	"math"
	"math/rand/v2"

	"github.com/lightloop/lightloop/agent/internal/kernel"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
)

// loop is the reservoir in floats. Each signal is its distance from its value at rest:
//
//	angle[k] = rest[i] + gain·fed[k − delay] + Σ mask[c·nodes+i]·z[c]
//	light[k] = sin(2·angle[k])/2 − sin(2·rest[i])/2
//	read[k]  = (response ∗ light)[k] + noise
//	fed[k]   = (taps ∗ read)[k]
//
// No sample depends on the delay before it, so runs of that length are computed as vectors.
type loop struct {
	bench        Bench
	nodes, delay int
	filtered     bool

	// Each tape holds a signal for a whole batch, with pad zeros before it and after it.
	light, slope, read, fed []float64
	pad                     int
	noise                   []float64 // a pool, which each run enters at a random place
}

// jitter is how one run departs from the calibration.
type jitter struct {
	vpi, phase float64 // a fraction; radians
	seed       uint64  // of the noise
}

const noisePool = 1 << 14

func newLoop(d reservoir.Design, b Bench, random *rand.Rand) *loop {
	l := &loop{bench: b, nodes: d.Nodes, delay: d.Delay, filtered: d.Filtered}
	l.pad = max(d.Delay, len(d.Taps), len(b.Response))
	l.noise = make([]float64, noisePool+d.Nodes)
	for i := range l.noise {
		l.noise[i] = b.Noise * random.NormFloat64()
	}
	return l
}

// wind makes room on the tapes for a batch.
func (l *loop) wind(rows int) {
	end := l.pad + rows*l.nodes
	for _, tape := range []*[]float64{&l.light, &l.slope, &l.read, &l.fed} {
		if len(*tape) < end+l.pad {
			*tape = make([]float64, end+l.pad)
		}
		clear((*tape)[end:][:l.pad])
	}
}

// forward runs a batch of input rows from rest. The states it returns last until backward.
func (l *loop) forward(p params, inputs kernel.Matrix, j jitter) kernel.Matrix {
	l.wind(inputs.Rows)
	random := rand.New(rand.NewPCG(j.seed, 0))
	resting := make([]float64, l.nodes)
	for i, angle := range p.rest {
		resting[i] = math.Sin(2*angle) / 2
	}
	for row := range inputs.Rows {
		for i := 0; i < l.nodes; i += l.delay {
			k, n := l.pad+row*l.nodes+i, min(l.delay, l.nodes-i)
			light, read, fed := l.light[k:k+n], l.read[k:k+n], l.fed[k:k+n]
			copy(light, p.rest[i:]) // It holds the angle until Modulate.
			kernel.Axpy(light, p.gain[0], l.fed[k-l.delay:])
			for c, z := range inputs.Row(row) {
				kernel.Axpy(light, z, p.mask[c*l.nodes+i:])
			}
			kernel.Modulate(light, l.slope[k:], 1+j.vpi, j.phase, l.bench.Reach)
			kernel.Axpy(light, -1, resting[i:])
			copy(read, l.noise[random.IntN(noisePool):])
			addFiltered(read, l.bench.Response, l.light, k, -1)
			clear(fed)
			addFiltered(fed, p.taps, l.read, k, -1)
		}
	}
	states := l.read
	if l.filtered {
		states = l.fed
	}
	return kernel.Matrix{Rows: inputs.Rows, Cols: l.nodes, Stride: l.nodes, Data: states[l.pad:]}
}

// backward is forward's adjoint: byStates fills in a loss's gradient by one row's states, and it
// finds that by p. It overwrites each tape, once used, with a gradient, to spare the cache.
func (l *loop) backward(grad, p params, inputs kernel.Matrix, byStates func(row int, dStates []float64)) {
	clear(grad.all)
	dAngles, dFeds, dReads := l.slope, l.fed, l.light
	dStates, dLights, dResting := make([]float64, l.nodes), make([]float64, l.nodes), make([]float64, l.nodes)
	for row := inputs.Rows - 1; row >= 0; row-- {
		clear(dStates)
		byStates(row, dStates)
		for i := (l.nodes - 1) / l.delay * l.delay; i >= 0; i -= l.delay {
			k, n := l.pad+row*l.nodes+i, min(l.delay, l.nodes-i)
			dAngle, dFed, dRead, dLight := dAngles[k:k+n], dFeds[k:k+n], dReads[k:k+n], dLights[:n]
			grad.gain[0] += kernel.Dot(l.fed[k:k+n], dAngles[k+l.delay:])
			dState := dRead
			if l.filtered {
				dState = dFed
			}
			clear(dFed)
			clear(dRead)
			copy(dState, dStates[i:])
			kernel.Axpy(dFed, p.gain[0], dAngles[k+l.delay:])
			for j := range grad.taps {
				grad.taps[j] += kernel.Dot(dFed, l.read[k-j:])
			}
			addFiltered(dRead, p.taps, dFeds, k, 1)
			clear(dLight)
			addFiltered(dLight, l.bench.Response, dReads, k, 1)
			kernel.Axpy(dResting[i:i+n], -1, dLight)
			for j, d := range dLight {
				dAngle[j] *= d
			}
			kernel.Axpy(grad.rest[i:i+n], 1, dAngle)
			for c, z := range inputs.Row(row) {
				kernel.Axpy(grad.mask[c*l.nodes+i:][:n], z, dAngle)
			}
		}
	}
	for i, angle := range p.rest {
		grad.rest[i] += dResting[i] * math.Cos(2*angle)
	}
}

// addFiltered adds a filtered tape, from sample k on, to dst. The taps reach back in time if
// direction is -1, and forward, as the adjoint needs, if it is 1.
func addFiltered(dst, taps, tape []float64, k, direction int) {
	for j, tap := range taps {
		kernel.Axpy(dst, tap, tape[k+direction*j:])
	}
}
