package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/model"
	"github.com/lightloop/lightloop/agent/internal/online"
	"github.com/lightloop/lightloop/agent/internal/series"
	"github.com/lightloop/lightloop/agent/internal/store"
)

// keeper holds a model's lease and saves what is learned on it, on a timer and at the end, away from
// the rows' path. A nil keeper saves nothing.
type keeper struct {
	service *Service
	name    string
	period  time.Duration
	release func() error
	stop    chan struct{}
	timer   sync.WaitGroup

	offered atomic.Pointer[lesson]
	failure atomic.Pointer[error] // of the last save

	mutex   sync.Mutex
	origin  *model.Model // that learning started from
	stored  *model.Model
	version store.Version
}

// lesson is a model, and how the stream that learned it had done by then.
type lesson struct {
	model   *series.Model
	running api.Running
}

func (s *Service) newKeeper(request api.Stream) (*keeper, error) {
	release, err := s.Store.Lease(request.Model)
	if err != nil {
		return nil, err
	}
	return &keeper{service: s, name: request.Model, release: release, stop: make(chan struct{}),
		period: time.Duration(request.SaveEvery * float64(time.Second))}, nil
}

func (k *keeper) start(m *model.Model, version store.Version) {
	if k == nil {
		return
	}
	k.origin, k.stored, k.version = m, m, version
	k.offered.Store(&lesson{model: m.Series})
	k.timer.Go(func() {
		for ticks := time.Tick(k.period); ; {
			select {
			case <-k.stop:
				return
			case <-ticks:
				k.failure.Store(new(k.save()))
			}
		}
	})
}

// offer makes the engine's model the next to be saved.
func (k *keeper) offer(e *online.Engine) {
	if k != nil && k.offered.Load().model != e.Model() {
		k.offered.Store(&lesson{e.Model(), e.Running()})
	}
}

// save writes nothing unless there is something new.
func (k *keeper) save() error {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	latest := k.offered.Load()
	if latest == nil || latest.model == k.stored.Series {
		return nil
	}
	m, err := k.describe(latest)
	if err == nil {
		k.version, err = k.service.Store.Revise(k.name, m, k.version)
	}
	if err != nil {
		return fmt.Errorf("what was learned is not saved: %w", err)
	}
	k.stored = m
	return nil
}

// describe makes a whole model of a lesson.
func (k *keeper) describe(l *lesson) (*model.Model, error) {
	ctx, loop := context.Background(), k.service.Loop // a save must outlast its stream
	// A new canary would vouch for any bench, so the old one must first agree with this one.
	if _, err := k.stored.Verify(ctx, loop); err != nil {
		return nil, err
	}
	m := *k.origin
	m.Board, m.Series = loop.Name(), l.model
	m.Rows, m.Learned = m.Rows+l.running.Learned, m.Learned+l.running.Learned
	if k.origin.Rows > 0 {
		m.Before = cmp.Or(k.origin.Before, k.origin)
	}
	if len(l.running.Scores) == len(l.model.Shape.Targets) {
		m.Scores = l.running.Scores
	}
	var err error
	m.Canary, err = newCanary(ctx, k.service, &m, k.origin.Canary.Inputs)
	return &m, err
}

// newCanary records a model's answers to some input rows. Without scores, its error is taken to be its targets' deviation.
func newCanary(ctx context.Context, s *Service, m *model.Model, inputs []float64) (series.Canary, error) {
	shape := m.Series.Shape
	var scores []api.Score
	for _, rmse := range online.Errors(m.Series, m.Scores) {
		scores = append(scores, api.Score{RMSE: rmse})
	}
	return series.NewCanary(ctx, s.Loop, m.Series, online.Rows(shape.Inputs, inputs), scores)
}

func (k *keeper) stale() bool {
	if !k.mutex.TryLock() {
		return false // it is saving: the next call will tell
	}
	defer k.mutex.Unlock()
	stored, err := k.service.Store.Version(k.name)
	return err == nil && stored != k.version
}

func (k *keeper) lastError() error {
	if k == nil || k.failure.Load() == nil {
		return nil
	}
	return *k.failure.Load()
}

func (k *keeper) close() error {
	if k == nil {
		return nil
	}
	close(k.stop)
	k.timer.Wait()
	return errors.Join(k.save(), k.release())
}
