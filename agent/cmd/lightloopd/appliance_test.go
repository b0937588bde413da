//go:build unix

package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/client"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"lightloopd": main}) }

func got[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// patience is far longer than anything should take, so that no test depends on speed.
const patience = 30 * time.Second

// await polls until check returns nil.
func await(t testing.TB, check func() error) {
	t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(5 * time.Millisecond) {
		if err := check(); err == nil {
			return
		} else if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}

// process is a program that a test started, and ends.
type process struct {
	running
	command *exec.Cmd
}

func (p *process) launch(t testing.TB, name string, args ...string) {
	t.Helper()
	// Under an emulator, a copy of this program needs the emulator too.
	words := slices.Concat(strings.Fields(os.Getenv("LIGHTLOOP_TEST_EXEC")), []string{got(exec.LookPath(name))(t)}, args)
	p.command = exec.Command(words[0], words[1:]...)
	p.command.Stderr = p
	got(0, p.command.Start())(t)
	command := p.command
	t.Cleanup(func() {
		if _, _ = command.Process.Kill(), command.Wait(); t.Failed() && command == p.command {
			t.Log(p.logged("(?s).*"))
		}
	})
}

func (p *process) awaitLog(t testing.TB, pattern string) {
	t.Helper()
	await(t, func() error {
		if p.logged(pattern) == "" {
			return fmt.Errorf("the log lacks %q", pattern)
		}
		return nil
	})
}

func (p *process) end(t testing.TB, signal syscall.Signal) {
	t.Helper()
	got(0, p.command.Process.Signal(signal))(t)
	if err := p.command.Wait(); err != nil && signal != syscall.SIGKILL {
		t.Fatal(err)
	}
}

// appliance is the daemon in a process of its own, in the current folder, and a host's connection to it.
type appliance struct {
	process
	*client.Client
}

// boot takes the text that follows the plain settings.
func boot(t testing.TB, settings string) *appliance {
	t.Helper()
	return bootOn(t, "digital", settings)
}

func bootOn(t testing.TB, twin, settings string) *appliance {
	t.Helper()
	got(0, os.WriteFile("settings.toml", []byte("twin = '"+twin+"'\nmetrics = ':0'\nstate = 'state'\nlisten = ['unix:agent.sock']\n"+settings), 0o600))(t)
	a := new(appliance)
	a.start(t)
	return a
}

func (a *appliance) start(t testing.TB) {
	t.Helper()
	a.launch(t, "lightloopd", "--config", "settings.toml")
	a.Client = dial(t)
}

func dial(t testing.TB) (c *client.Client) {
	t.Helper()
	await(t, func() (err error) { c, err = client.Dial(t.Context(), "unix:agent.sock"); return err })
	t.Cleanup(func() { _ = c.Close() })
	return c
}

// until waits for the first pipeline's status to pass a test.
func (a *appliance) until(t testing.TB, reached func(api.PipelineStatus) bool) (status api.PipelineStatus) {
	t.Helper()
	await(t, func() error {
		if status = got(a.Status(t.Context()))(t).Pipelines[0]; !reached(status) {
			return fmt.Errorf("the pipeline stays at %+v", status)
		}
		return nil
	})
	return status
}

func working(s api.PipelineStatus) bool { return s.Problem == "" }

func answered(rows int64) func(api.PipelineStatus) bool {
	return func(s api.PipelineStatus) bool { return s.Answered == rows }
}

// chaos is the logistic map.
func chaos(start float64, rows int) []float64 {
	x := []float64{start}
	for len(x) < rows {
		x = append(x, 3.9*x[len(x)-1]*(1-x[len(x)-1]))
	}
	return x
}

// training predicts x from itself and any further channels.
func training(name string, nodes, channels int) api.Train {
	request := api.Train{Name: name, Force: true, Tune: api.TuneOff, Plan: api.Plan{Nodes: nodes},
		Shape: api.Shape{Inputs: []string{"x"}, Targets: []string{"x"}, Horizon: 1}}
	for c := 1; c < channels; c++ {
		request.Inputs = append(request.Inputs, fmt.Sprint("x", c))
	}
	return request
}

// train stores the model m.
func (a *appliance) train(t testing.TB, nodes, channels int) {
	t.Helper()
	job := got(a.Open(t.Context(), "train", training("m", nodes, channels)))(t)
	got(0, job.FeedAll(t.Context(), chaos(0.3, 3000*channels), channels))(t)
	got(job.Finish(t.Context(), nil))(t)
}

func (a *appliance) predict(t testing.TB, x []float64) []float64 {
	t.Helper()
	job := got(a.Open(t.Context(), "predict", api.Use{Model: "m"}))(t)
	return got(job.Feed(t.Context(), api.Chunk{Rows: api.Floats(x, 1)}))(t).Values.Values(nil)
}

// expectPredict checks that answers are, bit for bit, those that predict gives to x.
func (a *appliance) expectPredict(t testing.TB, x, answers []float64) {
	t.Helper()
	want := a.predict(t, x)
	if len(answers) != len(want) {
		t.Fatalf("%d answers to %d rows", len(answers), len(want))
	}
	for i := range want {
		if math.Float64bits(answers[i]) != math.Float64bits(want[i]) {
			t.Fatalf("answer %d is %v, and predict gives %v", i+1, answers[i], want[i])
		}
	}
}
