package surrogate

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/lightloop/lightloop/agent/internal/kernel"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
)

// Rows are consecutive training rows, scaled to a deviation near 1.
type Rows struct {
	Inputs kernel.Matrix // as the loop is given them
	Plain  kernel.Matrix // as the readout is given them
	Lags   int           // how many rows of Plain the readout sees
	Target []float64     // NaN where a row is not to be learned
}

// Head returns the first n rows.
func (r Rows) Head(n int) Rows {
	r.Target = r.Target[:n]
	return r
}

const (
	settling  = 80  // rows run before a batch
	lagLimit  = 48  // columns of lagged inputs, beyond one row
	averaging = 0.2 // the newest step's share

	// Each step sees a slightly different bench, so that the design does not lean on the
	// calibration's last digits. These are rms.
	vpiJitter   = 3e-3
	phaseJitter = 2e-3 // radians
)

// Trainer improves one design.
type Trainer struct {
	method  Method
	start   reservoir.Design
	random  *rand.Rand
	loop    *loop
	lanes   []*lane
	params  params
	average params // over the last few steps, which removes most of their scatter
	grad    params
	adam    adam
	shared  kernel.Matrix
}

// NewTrainer starts from a design whose mask is drawn.
func (m Method) NewTrainer(d reservoir.Design, b Bench, seed uint64) *Trainer {
	t := &Trainer{method: m, start: d, random: rand.New(rand.NewPCG(seed, 3)), params: paramsOf(d, b), grad: newParams(d)}
	t.average = newParams(d)
	copy(t.average.all, t.params.all)
	t.adam = adam{mean: newParams(d), square: newParams(d)}
	t.loop = newLoop(d, b, t.random)
	count := m.Lanes(d.Nodes)
	for i := range count {
		width := (d.Nodes - i + count - 1) / count
		t.lanes = append(t.lanes, &lane{first: i, count: count, width: width, onStates: minPenalty, onLags: 1e-3})
	}
	return t
}

// Design returns the design as trained so far.
func (t *Trainer) Design() reservoir.Design { return t.average.design(t.start, t.loop.bench) }

// Release gives up the storage that the steps work in. The next step makes it again.
func (t *Trainer) Release() {
	t.loop.light, t.loop.slope, t.loop.read, t.loop.fed = nil, nil, nil, nil
	for _, l := range t.lanes {
		*l = lane{first: l.first, count: l.count, width: l.width, onStates: l.onStates, onLags: l.onLags}
	}
}

// Step learns from a random stretch of the rows. pace, from 0 to 1, scales the step.
// A stretch that cannot be fitted changes nothing.
func (t *Trainer) Step(rows Rows, pace float64) {
	b := t.draw(rows)
	if len(b.rows) < 2 {
		return
	}
	j := jitter{vpiJitter * t.random.NormFloat64(), phaseJitter * t.random.NormFloat64(), t.random.Uint64()}
	if loss := t.gradient(b, j); math.IsNaN(loss) || math.IsInf(loss, 0) {
		return
	}
	for _, l := range t.lanes {
		l.adapt(t.credit(b))
	}
	t.adam.step(t.params, t.grad, pace, b.total)
	kernel.Blend(t.average.all, 1-averaging, averaging, t.params.all)
}

// batch is a stretch of rows.
type batch struct {
	inputs kernel.Matrix
	rows   []int         // those of inputs that are learned
	shared kernel.Matrix // for each of them: the lagged inputs, a one and the target
	total  int           // the rows from which it was drawn
}

func (t *Trainer) credit(b batch) int { return min(b.total, t.method.creditRows) }

func (t *Trainer) draw(r Rows) batch {
	var b batch
	first := 0
	for row, y := range r.Target {
		if !math.IsNaN(y) {
			b.total++
		} else if b.total == 0 {
			first = row + 1
		}
	}
	span := len(r.Target) - first
	size := min(span, t.method.batchRows)
	// Stretches that overhang an end are moved in, so the rows there are not neglected.
	from := first + min(max(t.random.IntN(span+size/2+1)-size*3/4, 0), span-size)
	start := max(from-settling, 0)
	b.inputs = r.Inputs.View(start, 0, from+size-start, r.Inputs.Cols)

	channels := r.Plain.Cols
	lags := min(r.Lags, max(lagLimit/channels, 1))
	t.shared.Resize(size, lags*channels+2)
	for row := max(from, lags-1); row < from+size; row++ {
		if math.IsNaN(r.Target[row]) {
			continue
		}
		columns := t.shared.Row(len(b.rows))
		for lag := range lags {
			copy(columns[lag*channels:], r.Plain.Row(row-lag))
		}
		columns[lags*channels], columns[lags*channels+1] = 1, r.Target[row]
		b.rows = append(b.rows, row-start)
	}
	b.shared = t.shared
	return b
}

// gradient returns the lanes' summed loss, and leaves its gradient in t.grad.
func (t *Trainer) gradient(b batch, j jitter) (loss float64) {
	states := t.loop.forward(t.params, b.inputs, j)
	for _, l := range t.lanes {
		l.columns.Resize(len(b.rows), l.width+b.shared.Cols)
	}
	for r, row := range b.rows {
		for _, l := range t.lanes {
			l.gather(r, states.Row(row), b.shared.Row(r))
		}
	}
	losses := make([]float64, len(t.lanes))
	var wg sync.WaitGroup
	for core := range min(runtime.NumCPU(), len(t.lanes)) {
		wg.Go(func() {
			for i := core; i < len(t.lanes); i += runtime.NumCPU() {
				losses[i] = t.lanes[i].evaluate(t.credit(b))
			}
		})
	}
	wg.Wait()
	if loss = floats.Sum(losses); math.IsNaN(loss) {
		return loss
	}
	t.loop.backward(t.grad, t.params, b.inputs, func(row int, dStates []float64) {
		if r, learned := slices.BinarySearch(b.rows, row); learned {
			for _, l := range t.lanes {
				l.scatter(r, dStates)
			}
		}
	})
	return loss
}
