// Package agent is all that runs on the board. It opens a board, calibrates it, and serves hosts:
//
//	server -> job -> series -> reservoir -> fabric -> board (zynq, twin or rtl)
//
// This is the only package that knows which board it has.
package agent

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/bias"
	"github.com/lightloop/lightloop/agent/internal/fabric"
	"github.com/lightloop/lightloop/agent/internal/job"
	"github.com/lightloop/lightloop/agent/internal/pipeline"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
	"github.com/lightloop/lightloop/agent/internal/server"
	"github.com/lightloop/lightloop/agent/internal/store"
)

const (
	defaultSpoolMiB = 8192
	// idlePeriod is how often the lock is tended when no rows come.
	idlePeriod = 10 * time.Millisecond
)

// Options say which board to open and where to keep state.
type Options struct {
	Zynq      *Zynq  // the real board; if nil, a twin
	Twin      string // digital, lab, rough, or the path of a bench file
	Seed      uint64 // of the twin's noise
	State     string // a folder
	SpoolMiB  int64  // the quota of all jobs' rows on disk
	Lock      bias.Options
	Pipelines []Pipeline // for RunPipelines
	Log       *slog.Logger
}

// Agent is an open board and its models.
type Agent struct {
	service   *job.Service
	server    *server.Server
	pipelines pipeline.Set
	log       *slog.Logger

	life  context.Context
	stop  context.CancelFunc
	tasks sync.WaitGroup
}

// Open calibrates the board and starts holding its bias. A Zynq that fails its checks still gives
// an Agent, so that it can be asked what is wrong: see Fault.
func Open(ctx context.Context, options Options) (*Agent, error) {
	pipelines, err := pipeline.New(options.Pipelines)
	if err != nil {
		return nil, err
	}
	driver, opening, err := openDriver(ctx, options)
	if err != nil {
		return nil, err
	}
	var loop *reservoir.Loop
	models, err := store.Open(options.State, cmp.Or(options.SpoolMiB, defaultSpoolMiB)<<20)
	if err == nil && driver != nil {
		loop, err = reservoir.Start(ctx, driver, options.Lock)
	}
	if err != nil {
		if driver != nil {
			err = errors.Join(err, driver.Close())
		}
		return nil, err
	}
	a := &Agent{service: job.NewService(loop, models), log: cmp.Or(options.Log, slog.New(slog.DiscardHandler))}
	a.server = server.New(a.service, opening, a.log)
	a.pipelines, a.server.Pipelines = pipelines, pipelines.Status
	a.life, a.stop = context.WithCancel(context.Background())
	if driver != nil && driver.Bias() != nil {
		a.tasks.Go(a.tendLock)
	}
	return a, nil
}

// tendLock keeps the lock while the loop is idle. A busy loop tends it between transfers.
func (a *Agent) tendLock() {
	ticker := time.NewTicker(idlePeriod)
	defer ticker.Stop()
	failing := false
	for {
		select {
		case <-a.life.Done():
			return
		case <-ticker.C:
		}
		err := a.service.Loop.Tend(a.life)
		if err != nil && !failing && a.life.Err() == nil {
			a.log.Error("tending the bias lock", "error", err)
		}
		failing = err != nil
	}
}

// Serve answers hosts until ctx ends: on a unix socket plainly, and on any other listener with TLS
// and the token.
func (a *Agent) Serve(ctx context.Context, listener net.Listener) error {
	return a.server.Serve(ctx, listener)
}

// Connect gives a connection to the agent from within its own process.
func (a *Agent) Connect() net.Conn {
	host, agent := net.Pipe()
	a.tasks.Go(func() { a.server.ServeConn(a.life, agent) })
	return host
}

// Status is what `lightloop status` shows.
func (a *Agent) Status() (api.Status, error) { return a.server.Status() }

// Fault is why the board cannot be used, or nil. With a fault the agent runs no jobs.
func (a *Agent) Fault() error { return a.server.Fault() }

// Doctor is what `lightloop doctor` shows.
func (a *Agent) Doctor(ctx context.Context) api.Checkup { return a.server.Doctor(ctx) }

// Ping returns nil once the loop has given a right answer.
func (a *Agent) Ping(ctx context.Context) error { return a.server.Ping(ctx) }

// Close ends every job and releases the board. Serve and RunPipelines must have returned.
func (a *Agent) Close() error {
	a.stop()
	a.tasks.Wait()
	a.server.Close()
	if a.service.Loop == nil {
		return nil
	}
	return a.service.Loop.Pause(func(driver *fabric.Driver, _ *bias.Lock) error { return driver.Close() })
}
