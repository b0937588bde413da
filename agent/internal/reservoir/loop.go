// Package reservoir turns input rows into states.
//
// A Design says what the loop should be. A Stream holds one design and its loop state. All streams
// share the one Loop, a transfer at a time:
//
//	rows -> mask -> beats -> fabric -> replies -> states
//
// A stream leaves its transfer in flight and lets go of the loop. Whoever comes next lands that
// transfer before starting another, so the fabric works while the CPU does, and a stream that
// stalls holds nobody up.
package reservoir

import (
	"context"
	"sync"

	"github.com/lightloop/lightloop/agent/internal/bias"
	"github.com/lightloop/lightloop/agent/internal/fabric"
	"github.com/lightloop/lightloop/agent/internal/kernel"
)

// The most run samples in a transfer. On optics that is 8 ms, within which the lock cannot act.
const (
	tableSamples  = 16384
	opticsSamples = 8192
)

var _ [fabric.MaxBeats - fabric.LoadRoom - tableSamples - bias.MaxProbes]struct{} // they must fit

// Loop shares a fabric and its lock. It is safe for concurrent use.
type Loop struct {
	name    string
	samples int

	mutex    sync.Mutex
	driver   *fabric.Driver
	lock     *bias.Lock
	flying   *transfer
	busy     bool          // a transfer has started since the last Tend
	resident *fabric.State // the state that the fabric holds, as of epoch
	epoch    int64
}

// Start calibrates the optics, if there are any, and shares the fabric.
func Start(ctx context.Context, driver *fabric.Driver, options bias.Options) (*Loop, error) {
	lock, err := bias.Start(ctx, driver, options)
	if err != nil {
		return nil, err
	}
	l := &Loop{name: driver.Name(), samples: tableSamples, driver: driver, lock: lock}
	if driver.Bias() != nil {
		l.samples = opticsSamples
	}
	return l, nil
}

// Name says which board computes.
func (l *Loop) Name() string { return l.name }

// Pause calls f with nothing in flight. Streams wait until it returns.
func (l *Loop) Pause(f func(*fabric.Driver, *bias.Lock) error) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.land().unpack()
	return f(l.driver, l.lock)
}

// Tend lets the lock work if no transfer has started since the last call. Otherwise it has had its
// turn, as it does before every transfer.
func (l *Loop) Tend(ctx context.Context) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.busy {
		l.busy = false
		return nil
	}
	l.land().unpack()
	return l.lock.Maintain(ctx)
}

// transfer is some rows of one stream on their way through the fabric.
type transfer struct {
	stream *Stream
	inputs []float32
	Block

	beats, replies []uint32 // the run beats, in the driver's buffers
	loads          int      // beats before them
}

// launch starts t, after landing the transfer before it.
func (l *Loop) launch(ctx context.Context, t *transfer) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	s := t.stream
	t.beats = l.driver.Beats()[fabric.LoadRoom:][:len(t.States)]
	s.program.aim(&s.design, l.lock.Point())
	kernel.Mask(t.beats, t.inputs, s.program.mask, s.program.bias)

	landed := l.land()
	defer landed.unpack()
	if s.err != nil {
		return s.err
	}
	// One job's cancellation must not cut short the lock's work for all.
	if err := l.lock.Maintain(context.WithoutCancel(ctx)); err != nil {
		return err
	}
	if s.program.aim(&s.design, l.lock.Point()) {
		kernel.Mask(t.beats, t.inputs, s.program.mask, s.program.bias)
	}
	return l.send(t)
}

func (l *Loop) send(t *transfer) error {
	s := t.stream
	if err := l.driver.SetLoop(s.program.loop); err != nil {
		return err
	}
	first := fabric.LoadRoom
	if l.resident != s.state || l.epoch != l.driver.Epoch() {
		first = l.driver.Restore(*s.state)
	}
	l.resident, l.epoch = s.state, l.driver.Epoch()
	t.loads = fabric.LoadRoom - first
	t.Locked = l.lock.Holds()
	probes := l.lock.Probes(l.driver.Beats()[fabric.LoadRoom+len(t.beats):], len(t.beats))
	if err := l.driver.Start(first, t.loads+len(t.beats)+probes); err != nil {
		return err
	}
	l.flying, l.busy = t, true
	return nil
}

// land waits for the transfer in flight. It returns it if there is one and it succeeded; a failure
// goes to its stream. The driver's own deadline bounds the wait.
func (l *Loop) land() *transfer {
	t := l.flying
	if t == nil {
		return nil
	}
	l.flying = nil
	replies, err := l.driver.Finish(context.Background())
	if err != nil {
		t.stream.err = err
		return nil
	}
	t.replies = replies[t.loads:][:len(t.beats)]
	t.stream.state.Advance(t.beats, t.replies)
	l.lock.Observe(replies[t.loads+len(t.beats):])
	t.Locked = t.Locked && l.lock.Holds()
	return t
}

// settle lands the transfer of s, if that is still in flight, and takes its error.
func (l *Loop) settle(s *Stream) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.flying != nil && l.flying.stream == s {
		l.land().unpack()
	}
	err := s.err
	s.err = nil
	return err
}

// unpack copies a landed transfer's states out of the driver's buffer.
func (t *transfer) unpack() {
	switch {
	case t == nil:
	case t.stream.design.Filtered:
		kernel.High(t.States, t.replies)
	default:
		kernel.Low(t.States, t.replies)
	}
}
