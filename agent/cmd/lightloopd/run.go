package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	systemd "github.com/coreos/go-systemd/v22/daemon"
	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"github.com/lightloop/lightloop/agent"
	"github.com/lightloop/lightloop/agent/api"
)

// run serves until ctx ends. Then it ends the jobs, stops the fabric and removes its sockets.
func (d *daemon) run(ctx context.Context) (err error) {
	a, err := agent.Open(ctx, d.options(d.log))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, a.Close()) }()
	// Two agents on one folder would disagree about the token.
	state := flock.New(filepath.Join(d.State, "daemon.lock"))
	if locked, err := state.TryLock(); !locked {
		return cmp.Or(err, fmt.Errorf("another lightloopd is using %s: stop it, or choose another folder with --state", d.State))
	}
	defer func() { err = errors.Join(err, state.Unlock()) }()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	tasks, ctx := errgroup.WithContext(ctx)
	if err := d.start(ctx, tasks, a); err != nil {
		stop()
		return errors.Join(err, tasks.Wait())
	}
	if fault := a.Fault(); fault != nil {
		d.log.Error("serving only doctor, pair and the models' files", "error", fault)
	}
	d.log.Info("ready", "version", api.Release(), "state", d.State)
	d.notify(systemd.SdNotifyReady)
	<-ctx.Done()
	d.log.Info("stopping")
	d.notify(systemd.SdNotifyStopping)
	return tasks.Wait()
}

// start sets going all that lasts until ctx ends.
func (d *daemon) start(ctx context.Context, tasks *errgroup.Group, a *agent.Agent) error {
	for _, address := range d.Listen {
		listener, err := d.listen(address)
		if err != nil {
			return fmt.Errorf("listening on %s: %w", address, err)
		}
		d.log.Info("listening", "network", listener.Addr().Network(), "address", listener.Addr().String())
		tasks.Go(func() error { return a.Serve(ctx, listener) })
	}
	if d.Metrics != "" {
		listener, err := net.Listen("tcp", onLoopback(d.Metrics))
		if err != nil {
			return fmt.Errorf("serving metrics: %w", err)
		}
		d.log.Info("serving metrics", "address", listener.Addr().String())
		tasks.Go(func() error { return serveMetrics(ctx, listener, a.Status) })
	}
	tasks.Go(func() error { a.RunPipelines(ctx); return nil })
	limit, err := systemd.SdWatchdogEnabled(false)
	if limit > 0 {
		tasks.Go(func() error { d.feedWatchdog(ctx, limit/4, a.Ping); return nil })
	}
	return err
}

func (d *daemon) listen(address string) (net.Listener, error) {
	path, local := strings.CutPrefix(address, "unix:")
	if !local {
		return net.Listen("tcp", address)
	}
	if err := removeStale(path); err != nil {
		return nil, err
	}
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, fmt.Errorf("%w: choose a short path in a folder of yours, with --listen unix:PATH", err)
	}
	if err := os.Chmod(path, d.SocketMode); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

// removeStale removes the socket of an agent that was killed, and nothing else.
func removeStale(path string) error {
	if info, err := os.Lstat(path); err != nil || info.Mode().Type() != fs.ModeSocket {
		return nil
	}
	conn, err := net.Dial("unix", path)
	if err == nil {
		return errors.Join(errors.New("another agent is listening there: stop it, or choose another path"), conn.Close())
	}
	if errors.Is(err, fs.ErrPermission) {
		return err
	}
	return os.Remove(path)
}

// feedWatchdog tells systemd that all is well each time the loop answers. If it is stuck or wrong
// for four periods on end, systemd restarts the agent.
func (d *daemon) feedWatchdog(ctx context.Context, period time.Duration, ping func(context.Context) error) {
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if err := ping(context.WithoutCancel(ctx)); err != nil {
			d.log.Error("not feeding the watchdog", "error", err)
		} else {
			d.notify(systemd.SdNotifyWatchdog)
		}
	}
}

// notify does nothing outside systemd.
func (d *daemon) notify(state string) {
	if _, err := systemd.SdNotify(false, state); err != nil {
		d.log.Warn("notifying systemd", "error", err)
	}
}
