package series

import (
	"context"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/fabric"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
)

// Runner takes raw rows through the encoder and the loop.
type Runner struct {
	encoder  *Encoder
	stream   *reservoir.Stream
	guards   []Guard
	settling int // rows until the loop has forgotten a loss of lock
}

// NewRunner starts a run of a model, which needs no readouts yet.
func NewRunner(loop *reservoir.Loop, m *Model) (*Runner, error) {
	stream, err := loop.Open(m.Design)
	return &Runner{encoder: NewEncoder(m), stream: stream, guards: newGuards(m)}, err
}

// Reset starts another run.
func (r *Runner) Reset() {
	r.encoder.Reset()
	r.stream.Reset()
	r.guards, r.settling = newGuards(r.encoder.model), 0
}

// Interrupt says that rows have gone missing, so the next ones are flagged as warming up.
func (r *Runner) Interrupt() { r.settling = r.encoder.model.Warmup }

// Run hands visit the features of rows of the given width, in order.
func (r *Runner) Run(ctx context.Context, rows []float64, width int, visit func(Frame) error) error {
	all := r.encoder.Encode(rows, width)
	return r.stream.Run(ctx, r.encoder.Drive(), func(b reservoir.Block) error {
		f := all.slice(b.First, b.Rows)
		f.States, f.raw, f.width, f.guards = b.States, rows[b.First*width:], width, r.guards
		flag, count := api.Warming, min(r.settling, f.Rows)
		r.settling -= count
		if !b.Locked {
			flag, count, r.settling = api.LockLost, f.Rows, r.encoder.model.Warmup
		}
		for i := range count {
			f.Flags[i] |= flag
		}
		return visit(f)
	})
}

// Walk runs a range of the data, and hands visit each frame with its part of the block.
func (r *Runner) Walk(ctx context.Context, d Data, from, to int, visit func(Frame, Block) error) error {
	width := len(d.Columns())
	return d.Walk(ctx, from, to, func(b Block) error {
		if b.Fresh {
			r.Reset()
		}
		return r.Run(ctx, b.Rows, width, func(f Frame) error {
			from, to := f.First*width, (f.First+f.Rows)*width
			return visit(f, Block{b.First + f.First, b.Fresh && f.First == 0, b.Rows[from:to], b.Ahead[from:to]})
		})
	})
}

// Position is a runner's memory of the rows so far.
type Position struct {
	Recent   Recent       `json:"recent"`
	Loop     fabric.State `json:"loop"`
	Guards   []Guard      `json:"guards"`
	Settling int          `json:"settling"`
}

// Save copies the position.
func (r *Runner) Save() Position {
	recent := r.encoder.recent
	recent.Codes = slices.Clone(recent.Codes)
	return Position{recent, r.stream.Save(), cloneGuards(r.guards), r.settling}
}

// Load goes back to a position that Save gave for this model.
func (r *Runner) Load(p Position) error {
	if len(p.Recent.Codes) != len(r.encoder.recent.Codes) || !allPresent(p.Recent.Codes...) || p.Settling < 0 ||
		!slices.EqualFunc(r.guards, p.Guards, Guard.resembles) {
		return api.Errorf(api.Damaged, "the saved lags are of another model")
	}
	if err := r.stream.Load(p.Loop); err != nil {
		return err
	}
	r.encoder.recent, r.guards, r.settling = p.Recent, cloneGuards(p.Guards), p.Settling
	r.encoder.recent.Codes = slices.Clone(p.Recent.Codes)
	return nil
}
