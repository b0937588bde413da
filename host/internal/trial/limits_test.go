//go:build trial && linux

package trial

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/client"
)

// sendFrame greets the daemon, sends bytes, and gives the refusal that comes back.
func sendFrame(t *testing.T, d daemon, frame string) error {
	conn := check(net.Dial("unix", strings.TrimPrefix(d.address, "unix:")))(t)
	defer check(client.New(t.Context(), conn, ""))(t).Close() //nolint:errcheck // the daemon has closed it
	check(conn.Write([]byte(frame)))(t)
	refusal := new(api.Error)
	check(0, api.UnmarshalTuple(check(api.ReadFrame(bufio.NewReader(conn), nil, api.WireBounds))(t), new(int), new(int), refusal, new(any)))(t)
	return refusal
}

// until repeats a step until it is refused, and gives up one past the limit.
func until(limit int, step func(i int) error) error {
	for i := range limit + 1 {
		if err := step(i); err != nil {
			return err
		}
	}
	return nil
}

type pusher func(ctx context.Context, t *testing.T, d daemon, c *client.Client) error

var pastLimits = map[string]pusher{
	"frame": func(_ context.Context, t *testing.T, d daemon, _ *client.Client) error {
		return sendFrame(t, d, "\xc6\x7f\xff\xff\xff")
	},
	"values": func(_ context.Context, t *testing.T, d daemon, _ *client.Client) error {
		return sendFrame(t, d, "\xdd\x7f\xff\xff\xff")
	},
	"depth": func(_ context.Context, t *testing.T, d daemon, _ *client.Client) error {
		return sendFrame(t, d, strings.Repeat("\x91", 1000))
	},
	"columns": func(ctx context.Context, _ *testing.T, _ daemon, c *client.Client) error {
		request := training("wide", 1000)
		request.Inputs = make([]string, 60_000)
		return c.Call(ctx, "train", request, nil)
	},
	"classes": func(ctx context.Context, t *testing.T, _ daemon, c *client.Client) error {
		job := check(c.Open(ctx, "classes.train", api.TrainClasses{}))(t)
		return until(api.MaxClasses, func(i int) error {
			_, err := job.Feed(ctx, api.Chunk{Rows: api.Floats(logistic(0.3, 20), 1), Start: true, Item: api.Item{Label: fmt.Sprint(i)}})
			return err
		})
	},
	"models": func(ctx context.Context, t *testing.T, d daemon, c *client.Client) error {
		folder := filepath.Join(filepath.Dir(strings.TrimPrefix(d.address, "unix:")), "models")
		for i := range api.MaxModels - 1 {
			check(0, os.Link(filepath.Join(folder, "m.llm"), filepath.Join(folder, fmt.Sprint(i, ".llm"))))(t)
		}
		return c.Call(ctx, "train", training("another", 10), nil)
	},
	"model size": func(ctx context.Context, t *testing.T, _ daemon, c *client.Client) error {
		_, err := c.Import(ctx, api.Import{Name: "endless"}, check(os.Open("/dev/zero"))(t))
		return err
	},
	"streams": func(ctx context.Context, t *testing.T, _ daemon, c *client.Client) error {
		return until(api.MaxJobs, func(int) error {
			job, err := c.Open(ctx, "stream", api.Stream{Model: "m"})
			if err == nil {
				check(job.Feed(ctx, api.Chunk{Rows: api.Floats(logistic(0.3, 200), 1)}))(t)
			}
			return err
		})
	},
	"bulk streams": func(ctx context.Context, _ *testing.T, _ daemon, c *client.Client) error {
		return until(api.MaxJobs-2, func(int) error {
			job, err := c.Open(ctx, "predict", api.Use{Model: "m"})
			if err == nil {
				err = job.FeedAll(ctx, logistic(0.3, api.MaxChunkRows), 1)
			}
			return err
		})
	},
	"learners": func(ctx context.Context, _ *testing.T, _ daemon, c *client.Client) error {
		blank := &api.Blank{Shape: training("", 0).Shape, Plan: api.Plan{Nodes: 1000}}
		return until(api.MaxJobs, func(int) error {
			job, err := c.Open(ctx, "stream", api.Stream{Learn: true, New: blank})
			if err == nil {
				_, err = job.Feed(ctx, api.Chunk{Rows: api.Floats(logistic(0.3, 600), 1)})
			}
			return err
		})
	},
	"connections": func(ctx context.Context, t *testing.T, d daemon, _ *client.Client) error {
		return until(api.MaxConnections, func(int) error {
			c, err := client.Dial(ctx, d.address)
			if err == nil {
				t.Cleanup(func() { _ = c.Close() })
			}
			return err
		})
	},
	"spool": func(ctx context.Context, t *testing.T, _ daemon, c *client.Client) error {
		job, mebibyte := check(c.Open(ctx, "train", training("long", 400)))(t), logistic(0.3, 1<<17)
		return until(300, func(int) error { return job.FeedAll(ctx, mebibyte, 1) })
	},
}

func TestEachLimitIsARefusalUnder256MB(t *testing.T) {
	for name, push := range pastLimits {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
			defer cancel()
			d := launch(t, shortDir(t), []string{"prlimit", "--data=256000000"}, "spool_mib = 300", "--twin", "digital")
			c, witness := d.connect(t), d.connect(t)
			check(train(ctx, c, training("m", 400), logistic(0.3, 2000)))(t)
			if err := push(ctx, t, d, c); api.CodeOf(err) != api.Limit {
				t.Errorf("got %v, want a refusal with the code limit", err)
			}
			check(witness.Model(ctx, "m"))(t)
			t.Logf("the daemon peaked at %.0f MB", d.peakMB(t))
		})
	}
}
