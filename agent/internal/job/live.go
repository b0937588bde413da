package job

import (
	"context"
	"errors"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/model"
	"github.com/lightloop/lightloop/agent/internal/online"
	"github.com/lightloop/lightloop/agent/internal/store"
)

// Live is a model at work for a stream or a pipeline: guarded by its canary, and saved as it learns.
type Live struct {
	*online.Engine
	service *Service
	name    string
	version store.Version // that was loaded
	warden  *warden
	keeper  *keeper // nil unless it learns and has a name
}

// Live loads a stored model. The caller closes it.
func (s *Service) Live(ctx context.Context, request api.Stream) (*Live, error) {
	request, err := request.Settled()
	if err != nil {
		return nil, err
	}
	k, err := s.newKeeper(request) // first, so that the last learner's last save is the one loaded
	if err != nil {
		return nil, err
	}
	m, version, err := s.Store.LoadVersion(request.Model)
	if err == nil && m.Series == nil {
		err = errClassifier(request.Model)
	}
	if err != nil {
		return nil, errors.Join(err, k.close())
	}
	return s.bringToLife(ctx, request, m, version, k)
}

// bringToLife takes over the keeper, which may be nil.
func (s *Service) bringToLife(ctx context.Context, request api.Stream, m *model.Model, version store.Version, k *keeper) (*Live, error) {
	l := &Live{service: s, name: request.Model, version: version, keeper: k}
	var err error
	if l.Engine, err = online.New(s.Loop, request, m.Series, m.Rows, m.Scores); err == nil {
		l.warden, err = s.guard(ctx, request.Model, m)
	}
	if err != nil {
		return nil, errors.Join(err, k.close())
	}
	k.start(m, version)
	return l, nil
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
	stored, err := l.service.Store.Version(l.name)
	return err == nil && stored != l.version
}

// SaveError is why the last save on the timer failed, if it did.
func (l *Live) SaveError() error { return l.keeper.lastError() }

// Close saves what has been learned.
func (l *Live) Close() error {
	l.Flush()
	l.keeper.offer(l.Engine)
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
