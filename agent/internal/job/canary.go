package job

import (
	"context"
	"fmt"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/bias"
	"github.com/lightloop/lightloop/agent/internal/fabric"
	"github.com/lightloop/lightloop/agent/internal/model"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
)

// warden runs a model's canary before its first answer leaves, and again after every relock.
type warden struct {
	loop    *reservoir.Loop
	name    string
	model   *model.Model
	passed  bool
	relocks int64 // when it did
}

// guard runs the canary for the first time.
func (s *Service) guard(ctx context.Context, name string, m *model.Model) (*warden, error) {
	w := &warden{loop: s.Loop, name: name, model: m}
	return w, w.vouch(ctx, nil)
}

// vouch is called between computing answers and giving them. It refuses them if the model does not
// fit the bench, and flags them if the lock is too poor to tell.
func (w *warden) vouch(ctx context.Context, flags []api.Flag) error {
	var relocks int64
	_ = w.loop.Pause(func(_ *fabric.Driver, lock *bias.Lock) error {
		relocks = lock.Relocks()
		return nil
	})
	if w.passed && relocks == w.relocks {
		return nil
	}
	passed, err := w.model.Verify(ctx, w.loop)
	w.passed, w.relocks = passed, relocks
	if api.CodeOf(err) == api.Incompatible {
		return fmt.Errorf("model %q, fitted on %s, does not fit %s as it is now: %w; fit its readout here with `lightloop refit %s DATA`",
			w.name, w.model.Board, w.loop.Name(), err, w.name)
	}
	if !passed {
		for i := range flags {
			flags[i] |= api.LockLost
		}
	}
	return err
}
