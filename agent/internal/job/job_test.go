package job

import (
	"context"
	"os"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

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

// admitted counts the trainings, of three alike, that the queue lets in at once.
func admitted(t *testing.T, nodes, inputs int, level string) (count int) {
	s, request := newService(t), api.Train{Plan: api.Plan{Nodes: nodes}, Tune: level}
	for i := range inputs {
		request.Inputs = append(request.Inputs, strconv.Itoa(i))
	}
	request.Targets, request.Horizon = request.Inputs[:1], 1
	j := must(s.Train(t.Context(), request)).(*training)
	defer j.Close()
	j.data.Rows = 1_000_000
	synctest.Test(t, func(t *testing.T) {
		for range 3 {
			ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
			defer cancel()
			if leave, err := s.queue.enter(ctx, new(Monitor), j.bytes()); err == nil {
				defer leave()
				count++
			}
		}
	})
	if !s.queue.jobs.TryAcquire(heavyJobs) || !s.queue.bytes.TryAcquire(heavyBytes) {
		t.Error("the queue is not empty once all have left")
	}
	return count
}

func TestTrainingsShareTheBoardOnlyIfBothFit(t *testing.T) {
	for _, c := range []struct {
		nodes, inputs int
		level         string
		want          int
	}{
		{400, 1, api.TuneFull, 2}, {1000, 64, api.TuneOff, 2}, {1000, 64, api.TuneQuick, 2},
		{1000, 64, api.TuneFull, 1}, {api.MaxNodes, api.MaxInputs, api.TuneFull, 1},
	} {
		if got := admitted(t, c.nodes, c.inputs, c.level); got != c.want {
			t.Errorf("%+v: %d run at once", c, got)
		}
	}
}
