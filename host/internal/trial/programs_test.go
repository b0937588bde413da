//go:build trial && linux

package trial

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/client"
)

// program is the path of something that `make build` made.
func program(name string) string {
	path, _ := filepath.Abs(filepath.Join("../../../build", name))
	return path
}

func check[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// shortDir is short enough for a socket's path, as a sub-benchmark's TempDir is not.
func shortDir(t testing.TB) string {
	t.Helper()
	dir := check(os.MkdirTemp("", "trial"))(t)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

type daemon struct {
	*exec.Cmd
	address string
}

// launch starts lightloopd on a state folder, through a wrapper such as prlimit if one is given.
func launch(t testing.TB, dir string, wrapper []string, settings string, args ...string) daemon {
	t.Helper()
	d := daemon{address: "unix:" + filepath.Join(dir, "agent.sock")}
	config := filepath.Join(dir, "config.toml")
	check(0, os.WriteFile(config, []byte(settings), 0o600))(t)
	words := slices.Concat(wrapper, []string{program("lightloopd"), "--listen", d.address, "--state", dir, "--config", config}, args)
	d.Cmd = exec.Command(words[0], words[1:]...)
	d.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	check(0, d.Start())(t)
	t.Cleanup(d.kill)
	return d
}

func (d daemon) kill() {
	_ = d.Process.Kill()
	_ = d.Wait()
}

// connect waits for the daemon to listen.
func (d daemon) connect(t testing.TB) *client.Client {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(2 * time.Millisecond) {
		c, err := client.Dial(t.Context(), d.address)
		if err == nil {
			t.Cleanup(func() { _ = c.Close() })
			return c
		}
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}

// peakMB is the most memory that the daemon has held.
func (d daemon) peakMB(t testing.TB) float64 {
	t.Helper()
	status := check(os.ReadFile(fmt.Sprintf("/proc/%d/status", d.Process.Pid)))(t)
	return check(strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64))(t) * 1024 / 1e6
}

// logistic is a chaotic series whose next value any answer can be checked against.
func logistic(start float64, rows int) []float64 {
	x := []float64{start}
	for len(x) < rows {
		x = append(x, 3.9*x[len(x)-1]*(1-x[len(x)-1]))
	}
	return x
}

func training(name string, nodes int) api.Train {
	return api.Train{Name: name, Force: true, Tune: api.TuneOff, Plan: api.Plan{Nodes: nodes},
		Shape: api.Shape{Inputs: []string{"x"}, Targets: []string{"x"}, Horizon: 1}}
}

func train(ctx context.Context, c *client.Client, request api.Train, x []float64) (api.Result, error) {
	job, err := c.Open(ctx, "train", request)
	if err != nil {
		return api.Result{}, err
	}
	if err := job.FeedAll(ctx, x, 1); err != nil {
		return api.Result{}, err
	}
	return job.Finish(ctx, nil)
}
