// Package tune finds a good design for a series, from its training rows alone.
//
//	rows -> lags -> search over knobs -> (full) gradient -> Design
//
// Every candidate runs on the real loop and is judged on later rows than its readout was fitted to.
// The work is fixed by counts and the loop sees the candidates in a fixed order, so a seed gives
// one design, unless the tuning is stopped early.
package tune

import (
	"cmp"
	"context"
	"errors"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/bias"
	"github.com/lightloop/lightloop/agent/internal/fabric"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
	"github.com/lightloop/lightloop/agent/internal/series"
	"github.com/lightloop/lightloop/agent/internal/surrogate"
)

// Options steer a tuning.
type Options struct {
	series.Options
	Full   bool // train by gradient after the search
	Seed   uint64
	Enough func() bool // asked between candidates; true ends the tuning with its best so far
	Report func(api.Progress)
}

// Work is what went into a tuned design.
type Work struct {
	Rows    int     // that the tuning saw, less the warm-up
	Trials  int     // designs scored on the loop
	Steps   int     // of gradient descent
	Trained bool    // the masks that won were trained by gradient
	Error   float64 // the winner's NMSE on rows that it was not fitted to
	Stopped bool    // by Enough, with work left
}

// The most rows, at the end of the training rows, that each stage sees.
const (
	searchRows = 32768
	fullRows   = 65536
)

// ErrTooFewRows means that the latest training rows have too few targets to judge designs by.
var ErrTooFewRows = api.Errorf(api.BadData, "too few of the latest training rows have a target")

var errEnough = errors.New("the tuning was stopped")

// tuner is one tuning. best is always a design that can be handed back.
type tuner struct {
	Options
	Work
	loop     *reservoir.Loop
	bench    surrogate.Bench
	seen     series.Data
	profiles []series.Profile
	best     reservoir.Design
}

func newTuner(ctx context.Context, loop *reservoir.Loop, d series.Data, start reservoir.Design, o Options) (t *tuner, err error) {
	t = &tuner{Options: o, loop: loop, best: start}
	if t.seen, err = o.Seen(d); err != nil {
		return nil, err
	}
	if t.profiles, err = series.Profiles(ctx, t.seen); err != nil {
		return nil, err
	}
	if _, err := o.Prepare(t.seen, t.profiles, start); err != nil {
		return nil, err
	}
	return t, loop.Pause(func(_ *fabric.Driver, lock *bias.Lock) error {
		t.bench = surrogate.BenchOf(lock.Calibration())
		return nil
	})
}

// Run tunes for the first target of d, without reading the rows that series.Train holds out.
// start, whose mask is drawn, is the first candidate, and fixes the nodes and any lags.
func Run(ctx context.Context, loop *reservoir.Loop, d series.Data, start reservoir.Design, o Options) (reservoir.Design, Work, error) {
	t, err := newTuner(ctx, loop, d, start, o)
	if err != nil {
		return start, Work{}, err
	}
	err = t.search(ctx)
	if err == nil && o.Full {
		err = t.descend(ctx)
	}
	if t.Stopped = errors.Is(err, errEnough); t.Stopped {
		err = nil
	}
	return t.best, t.Work, err
}

// Bytes is roughly the most memory that Run or Sweep takes, or series.Train after them.
func Bytes(d series.Data, start reservoir.Design, full bool) int64 {
	inputs := len(d.Inputs)
	start.Lags = cmp.Or(start.Lags, max(mostLags/inputs, 1))
	window := 8 * min(int64(d.Rows)*int64(len(d.Columns())), windowValues)
	masks := 8 * int64((roundTrials+1)*start.Nodes*inputs)
	work := max(series.TrainBytes(d.Shape, start), 8*evidenceValues)
	if full {
		window *= 3 // a descent encodes it twice
		work = max(work, surrogate.Narrow.Bytes(start.Nodes, inputs), surrogate.MethodFor(d.Rows).Bytes(start.Nodes, inputs))
	}
	return window + masks + work
}

// proceed says why no more work should start, if there is a reason.
func (t *tuner) proceed(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if t.Enough() {
		return errEnough
	}
	return nil
}

func (t *tuner) adopt(winner trial) {
	t.best, t.Error = winner.design, winner.choice.Error
}
