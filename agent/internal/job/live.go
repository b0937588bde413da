package job

import (
	"context"
	"errors"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/model"
	"github.com/lightloop/lightloop/agent/internal/online"
	"github.com/lightloop/lightloop/agent/internal/series"
	"github.com/lightloop/lightloop/agent/internal/store"
)

// Live is a model at work for a stream or a pipeline: guarded by its canary, and saved as it learns.
type Live struct {
	*online.Engine // nil until it has a model
	service        *Service
	request        api.Stream
	version        store.Version // that was loaded
	memory         promise
	warden         *warden
	keeper         *keeper // nil unless it learns and has a name
}

// Live loads a stored model, with room for so many tracks. The caller closes it.
func (s *Service) Live(ctx context.Context, request api.Stream, tracks int) (*Live, error) {
	l, err := s.newLive(request) // first, so that the last learner's last save is the one loaded
	if err != nil {
		return nil, err
	}
	var m *model.Model
	if m, l.version, err = s.Store.LoadVersion(request.Model); err == nil && m.Series == nil {
		err = errClassifier(request.Model)
	}
	if err == nil {
		err = l.reserve(m.Series, tracks)
	}
	if err == nil {
		err = l.start(ctx, m)
	}
	if err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

// newLive takes the model's lease, if it is to learn.
func (s *Service) newLive(request api.Stream) (l *Live, err error) {
	l = &Live{service: s}
	if l.request, err = request.Settled(); err == nil && request.Learn && (request.New == nil || request.Model != "") {
		l.keeper, err = s.newKeeper(l.request)
	}
	return l, err
}

func (l *Live) reserve(m *series.Model, tracks int) error {
	return l.memory.raise(online.Bytes(l.request, m, tracks))
}

func (l *Live) start(ctx context.Context, m *model.Model) (err error) {
	if l.warden, err = l.service.guard(ctx, l.request.Model, m); err != nil {
		return err
	}
	if l.Engine, err = online.New(l.service.Loop, l.request, m.Series, m.Rows, m.Scores); err != nil {
		return err
	}
	l.keeper.start(m, l.version)
	return nil
}

// Answer is the engine's, vouched for.
func (l *Live) Answer(ctx context.Context, t *online.Track, rows []float64, width int) (online.Answers, error) {
	answers, err := l.Engine.Answer(ctx, t, rows, width)
	if err == nil {
		err = l.warden.vouch(ctx, answers.Flags)
	}
	if err == nil {
		l.keeper.offer(l.Engine)
	}
	return answers, err
}

// Stale reports whether someone else has replaced or removed the stored model.
func (l *Live) Stale() bool {
	if l.keeper != nil {
		return l.keeper.stale()
	}
	stored, err := l.service.Store.Version(l.request.Model)
	return err == nil && stored != l.version
}

// SaveError is why the last save on the timer failed, if it did.
func (l *Live) SaveError() error { return l.keeper.lastError() }

// Close saves what has been learned.
func (l *Live) Close() error {
	defer l.memory.release()
	if l.Engine != nil {
		l.Flush()
		l.keeper.offer(l.Engine)
	}
	return l.keeper.close()
}

// Restore puts back the version of a model from before it learned online.
func (s *Service) Restore(_ context.Context, request api.ModelName) (info api.ModelInfo, err error) {
	if _, err := s.Store.Load(request.Name); err != nil {
		return info, err
	}
	release, err := s.Store.Lease(request.Name)
	if err != nil {
		return info, err
	}
	defer func() { err = errors.Join(err, release()) }()
	m, version, err := s.Store.LoadVersion(request.Name)
	if err != nil {
		return info, err
	}
	if m.Before == nil {
		return info, api.Errorf(api.NotFound, "model %q has no earlier version: it has not learned online since it was made", request.Name)
	}
	if _, err := s.Store.Revise(request.Name, m.Before, version); err != nil {
		return info, err
	}
	return m.Before.Info(request.Name), nil
}
