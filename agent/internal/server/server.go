// Package server speaks MessagePack-RPC to hosts, and keeps their jobs.
//
//	listener -> connection: hello, then one call at a time -> methods -> job.Service
//
// Each connection has its own goroutine and holds nothing shared while it waits for its host.
package server

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/bias"
	"github.com/lightloop/lightloop/agent/internal/fabric"
	"github.com/lightloop/lightloop/agent/internal/job"
)

// Server serves one job.Service to any number of listeners.
type Server struct {
	Pipelines func() []api.PipelineStatus // may be nil; set before serving

	service     *job.Service
	log         *slog.Logger
	jobs        *jobs
	board       string
	opening     api.Checkup
	access      access
	strangers   lobby
	connections atomic.Int32
}

// New takes what opening the board found. If that is a failure the service has no Loop, and the
// server does little more than say so.
func New(service *job.Service, opening api.Checkup, log *slog.Logger) *Server {
	board := "none"
	if opening.Err() == nil {
		board = service.Loop.Name()
	}
	return &Server{service: service, log: log, jobs: newJobs(board, log), board: board, opening: opening, access: access{store: service.Store}}
}

// Serve accepts connections until ctx ends, then closes the listener and them. A unix socket
// relies on its file's mode. Every other listener gets TLS 1.3, and takes no call without the token.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	if listener.Addr().Network() != "unix" {
		config, err := s.access.tlsConfig()
		if err != nil {
			return errors.Join(err, listener.Close())
		}
		listener = tls.NewListener(listener, config)
	}
	var open sync.WaitGroup
	defer open.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	open.Go(func() { // waited for, since closing a socket also removes its file
		<-ctx.Done()
		_ = listener.Close()
	})
	for {
		conn, err := listener.Accept()
		switch {
		case err == nil:
			open.Go(func() { s.ServeConn(ctx, conn) })
		case ctx.Err() != nil:
			return nil
		case errors.Is(err, net.ErrClosed):
			return err
		default: // out of descriptors, most likely, which passes
			s.log.Warn("accepting a connection", "error", err)
			time.Sleep(100 * time.Millisecond)
		}
	}
}

// Close cancels the jobs that outlived their connections, and waits for them.
func (s *Server) Close() { s.jobs.close() }

func (s *Server) welcome() api.Welcome {
	return api.Welcome{Protocol: api.Protocol, Version: api.Release(), Board: s.board}
}

// Status gathers the state of the whole agent.
func (s *Server) Status() (api.Status, error) {
	if err := s.Fault(); err != nil {
		return api.Status{}, err
	}
	names, err := s.service.Store.Names()
	if err != nil {
		return api.Status{}, err
	}
	status := api.Status{Welcome: s.welcome(), Models: len(names), Connections: int(s.connections.Load()), Jobs: s.jobs.list()}
	if s.Pipelines != nil {
		status.Pipelines = s.Pipelines()
	}
	err = s.service.Loop.Pause(func(driver *fabric.Driver, lock *bias.Lock) error {
		status.Lock, status.Counters = lock.Status(), driver.Counters()
		return nil
	})
	return status, err
}
