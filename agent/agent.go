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
	Twin     string // digital, lab, rough, or the path of a bench file
	Seed     uint64 // of the twin's noise
	State    string // a folder
	SpoolMiB int64  // the quota of all jobs' rows on disk
	Lock     bias.Options
	Log      *slog.Logger
}

// Agent is an open board and its models.
type Agent struct {
	service *job.Service
	server  *server.Server
	log     *slog.Logger

	life  context.Context
	stop  context.CancelFunc
	tasks sync.WaitGroup
}

// Open calibrates the board and starts holding its bias.
func Open(ctx context.Context, options Options) (*Agent, error) {
	models, err := store.Open(options.State, cmp.Or(options.SpoolMiB, defaultSpoolMiB)<<20)
	if err != nil {
		return nil, err
	}
	b, err := openBoard(options)
	if err != nil {
		return nil, err
	}
	driver, err := fabric.Open(b)
	if err != nil {
		return nil, errors.Join(err, b.Close())
	}
	loop, err := reservoir.Start(ctx, driver, options.Lock)
	if err != nil {
		return nil, errors.Join(err, driver.Close())
	}
	a := &Agent{service: job.NewService(loop, models), log: cmp.Or(options.Log, slog.New(slog.DiscardHandler))}
	a.server = server.New(a.service, a.log)
	a.life, a.stop = context.WithCancel(context.Background())
	if driver.Bias() != nil {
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

// Serve answers hosts on a listener that needs no token, until ctx ends.
func (a *Agent) Serve(ctx context.Context, listener net.Listener) error {
	return a.server.Serve(ctx, listener, nil)
}

// Connect gives a connection to the agent from within its own process.
func (a *Agent) Connect() net.Conn {
	host, agent := net.Pipe()
	a.tasks.Go(func() { a.server.ServeConn(a.life, agent, nil) })
	return host
}

// Status is what `lightloop status` shows.
func (a *Agent) Status() (api.Status, error) { return a.server.Status() }

// Close ends every job and releases the board. Serve must have returned.
func (a *Agent) Close() error {
	a.stop()
	a.tasks.Wait()
	a.server.Close()
	return a.service.Loop.Pause(func(driver *fabric.Driver, _ *bias.Lock) error { return driver.Close() })
}
