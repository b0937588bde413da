package job

import (
	"context"
	"os"
	"testing"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/looptest"
	"github.com/lightloop/lightloop/agent/internal/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newService(t *testing.T) *Service {
	return NewService(looptest.Digital(t), must(store.Open(t.TempDir(), 1<<30)))
}

// fading is cancelled only once its job has left the queue, which looks at Done.
type fading struct{ context.Context }

func (fading) Err() error { return context.Canceled }

func TestACancelledImportStoresNothing(t *testing.T) {
	s, file := newService(t), must(os.ReadFile("../model/testdata/series-v1.llm"))
	j := must(s.Import(t.Context(), api.Import{Name: "m"}))
	defer j.Close()
	must(j.Feed(t.Context(), api.Chunk{Rows: api.Array{Data: file}}))
	_, err := j.Finish(fading{t.Context()}, new(Monitor))
	if names := must(s.Store.Names()); api.CodeOf(err) != api.Cancelled || len(names) > 0 {
		t.Errorf("it ended with %v, and the store holds %q", err, names)
	}
}
