// Package server speaks MessagePack-RPC to hosts, and keeps their jobs.
//
//	listener -> connection: hello, then one call at a time -> methods -> job.Service
//
// Each connection has its own goroutine and holds nothing shared while it waits for its host.
package server

import (
	"context"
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

// Gate decides whether a token may connect. A nil Gate admits all.
type Gate func(token string) error

// Server serves one job.Service to any number of listeners.
type Server struct {
	service     *job.Service
	log         *slog.Logger
	jobs        *jobs
	connections atomic.Int32
}

// New has no connections yet.
func New(service *job.Service, log *slog.Logger) *Server {
	return &Server{service: service, log: log, jobs: newJobs(service.Loop.Name(), log)}
}

// Serve accepts connections until ctx ends, then closes the listener and them.
func (s *Server) Serve(ctx context.Context, listener net.Listener, gate Gate) error {
	var open sync.WaitGroup
	defer open.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	for {
		conn, err := listener.Accept()
		switch {
		case err == nil:
			open.Go(func() { s.ServeConn(ctx, conn, gate) })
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
	return api.Welcome{Protocol: api.Protocol, Version: api.Release(), Board: s.service.Loop.Name()}
}

// Status gathers the state of the whole agent.
func (s *Server) Status() (api.Status, error) {
	names, err := s.service.Store.Names()
	if err != nil {
		return api.Status{}, err
	}
	status := api.Status{Welcome: s.welcome(), Models: len(names), Connections: int(s.connections.Load()), Jobs: s.jobs.list()}
	err = s.service.Loop.Pause(func(driver *fabric.Driver, lock *bias.Lock) error {
		status.Lock, status.Counters = lock.Status(), driver.Counters()
		return nil
	})
	return status, err
}
