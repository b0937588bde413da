//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/client"
)

// stallStream feeds a stream of the model m without reading its answers, until the agent takes no more.
func stallStream(t *testing.T) {
	t.Helper()
	conn := got(net.Dial("unix", "agent.sock"))(t)
	t.Cleanup(func() { _ = conn.Close() })
	call := func(method string, argument any) error {
		_, err := conn.Write(got(api.Marshal(nil, []any{api.Request, 1, method, []any{argument}}))(t))
		return err
	}
	must(t, call("hello", map[string]int{"protocol": api.Protocol}))
	must(t, call("stream", api.Stream{Model: "m"}))
	var hello, opened []any
	must(t, msgpack.NewDecoder(conn).DecodeMulti(&hello, &opened))
	feed := map[string]any{"job": opened[3].(map[string]any)["job"], "rows": api.Floats(chaos(0.2, 10_000), 1)}
	for range 500 {
		must(t, conn.SetWriteDeadline(time.Now().Add(200*time.Millisecond)))
		if err := call("feed", feed); errors.Is(err, os.ErrDeadlineExceeded) {
			return
		} else if err != nil {
			t.Fatal(err)
		}
	}
	t.Fatal("the agent holds the answers to five million rows")
}

// trainWithoutEnd keeps a tuned training going until the benchmark ends.
func trainWithoutEnd(b *testing.B) {
	c, x, request := dial(b), chaos(0.35, 50_000), training("other", 400, 1)
	request.Tune = api.TuneQuick
	ctx, stop := context.WithCancel(b.Context())
	busy := make(chan struct{})
	begun := sync.OnceFunc(func() { close(busy) })
	var trainer sync.WaitGroup
	trainer.Go(func() {
		defer begun()
		for {
			job, err := c.Open(ctx, "train", request)
			if err == nil {
				err = job.FeedAll(ctx, x, 1)
			}
			if begun(); err == nil {
				_, err = job.Finish(ctx, nil)
			}
			if err != nil {
				if ctx.Err() == nil {
					b.Error(err)
				}
				return
			}
		}
	})
	b.Cleanup(func() { stop(); trainer.Wait() })
	<-busy
}

// BenchmarkRoundTrip times single rows over the unix socket, at 400 nodes. They are a millisecond
// apart, so that the agent is asleep for each, and they meet every stage of a training.
func BenchmarkRoundTrip(b *testing.B) {
	for _, load := range []string{"idle", "learning", "training"} {
		b.Run(load, func(b *testing.B) {
			b.Chdir(b.TempDir())
			a := boot(b, "")
			a.train(b, 400, 1)
			job := got(a.Open(b.Context(), "stream", api.Stream{Model: "m", Learn: load == "learning"}))(b)
			if load == "training" {
				trainWithoutEnd(b)
			}
			times := roundTrips(b, job)
			for _, percentile := range []int{50, 99} {
				b.ReportMetric(times[len(times)*percentile/100].Seconds()*1e6, fmt.Sprintf("p%d-µs", percentile))
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}

func roundTrips(b *testing.B, job *client.Job) (times []time.Duration) {
	for x := 0.4; b.Loop(); x = chaos(x, 2)[1] {
		time.Sleep(time.Millisecond)
		start := time.Now()
		got(job.Feed(b.Context(), api.Chunk{Rows: api.Floats([]float64{x}, 1)}))(b)
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	return times
}
