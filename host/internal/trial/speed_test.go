//go:build trial && linux

package trial

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/lightloop/lightloop/agent/api"
)

// size is one cell of the table of speeds.
type size struct {
	rows, nodes, channels int
	twin                  string
}

func (s size) String() string {
	return fmt.Sprintf("rows=%d/nodes=%d/channels=%d/twin=%s", s.rows, s.nodes, s.channels, s.twin)
}

var cells = flag.String("cells", ".", "a pattern for the sizes to time, such as rows=1000/nodes=400")

// sizes is every combination at the two smaller counts of rows. At ten million they would take
// hours, so there each count of nodes and of channels, and each twin, comes once or more.
func sizes() (all []size) {
	for _, rows := range []int{1000, 100_000} {
		for _, nodes := range []int{50, 400, 1000} {
			for _, channels := range []int{1, 64} {
				for _, twin := range []string{"digital", "lab", "rough"} {
					all = append(all, size{rows, nodes, channels, twin})
				}
			}
		}
	}
	all = append(all, size{1e7, 400, 1, "digital"}, size{1e7, 1000, 1, "lab"}, size{1e7, 50, 64, "rough"})
	pattern := regexp.MustCompile(*cells)
	return slices.DeleteFunc(all, func(s size) bool { return !pattern.MatchString(s.String()) })
}

// oneCore confines a program to one core.
var oneCore = []string{"taskset", "-c", "0"}

// workshop makes data and models when they are first needed, outside the timing.
type workshop struct{ dir string }

// run times nothing itself. It gives the program's peak memory in MB.
func (w workshop) run(b *testing.B, stdin, stdout string, args ...string) float64 {
	b.Helper()
	command := exec.Command(oneCore[0], slices.Concat(oneCore[1:], []string{program("lightloop")}, args)...)
	command.Dir, command.Env = w.dir, append(os.Environ(), "LIGHTLOOP_HOME="+w.dir, "LIGHTLOOP_AGENT=")
	var notes bytes.Buffer
	out := check(os.Create(filepath.Join(w.dir, stdout)))(b)
	defer func() { _ = out.Close() }()
	command.Stdout, command.Stderr = out, &notes
	if stdin != "" {
		in := check(os.Open(filepath.Join(w.dir, stdin)))(b)
		defer func() { _ = in.Close() }()
		command.Stdin = in
	}
	if err := command.Run(); err != nil {
		b.Fatalf("%v: %v\n%s", args, err, &notes)
	}
	return float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) * 1024 / 1e6
}

func (w workshop) has(name string) bool {
	_, err := os.Stat(filepath.Join(w.dir, name))
	return err == nil
}

func (w workshop) data(b *testing.B, rows, channels int) string {
	name := fmt.Sprintf("%dx%d.csv", rows, channels)
	if !w.has(name) {
		w.run(b, "", name, "example", "--seed", fmt.Sprint(rows), "--rows", fmt.Sprint(rows), "--columns", fmt.Sprint(channels))
	}
	return name
}

// model is fitted to other rows than are timed, and always uses its reservoir.
func (w workshop) model(b *testing.B, s size, design ...string) string {
	name := fmt.Sprintf("%d-%d-%s%s", s.nodes, s.channels, s.twin, strings.Join(design, ""))
	if !w.has("models/" + name + ".llm") {
		w.run(b, "", "out", slices.Concat([]string{"train", w.data(b, 20_000, s.channels), "--name", name}, s.untuned(), design)...)
	}
	return name
}

func (s size) untuned() []string {
	return []string{"--twin", s.twin, "--target", "field", "--nodes", fmt.Sprint(s.nodes), "--tune", "off"}
}

var timedCommands = []string{"inspect", "train", "tune", "predict", "evaluate", "states", "sweep", "forecast", "stream", "learn"}

// time runs a command on one core, and gives its rows a second.
func (w workshop) time(b *testing.B, name string, s size, design ...string) float64 {
	data, stdin := w.data(b, s.rows, s.channels), ""
	var args []string
	switch name {
	case "inspect":
		args = []string{"inspect", data}
	case "train":
		args = slices.Concat([]string{"train", data, "--name", "timed", "--force"}, s.untuned())
	case "tune":
		args = slices.Concat([]string{"train", data, "--name", "timed", "--force"}, s.untuned(), []string{"--tune", "quick"})
	case "sweep":
		args = []string{"sweep", data, "--target", "field", "--nodes", fmt.Sprint(s.nodes), "--vary", "gain=0.2:0.8:4"}
	case "predict", "evaluate":
		args = []string{name, w.model(b, s, design...), data}
	case "states":
		args = []string{name, data, "--model", w.model(b, s), "-o", "states.npy"}
	case "forecast":
		args = []string{name, w.model(b, s), data, "--steps", "10"}
	case "stream":
		args, stdin = []string{name, w.model(b, s)}, data
	case "learn": // on a copy, since learning changes a model
		file := check(os.ReadFile(filepath.Join(w.dir, "models", w.model(b, s)+".llm")))(b)
		check(0, os.WriteFile(filepath.Join(w.dir, "copy.llm"), file, 0o600))(b)
		w.run(b, "", "out", "models", "import", "copy.llm", "--name", "learner", "--force")
		args, stdin = []string{"stream", "learner", "--learn"}, data
	}
	var memory float64
	for b.Loop() {
		memory = w.run(b, stdin, "timed", append(args, "--twin", s.twin)...)
		b.StopTimer() // freeing one run's output is no part of the next
		for _, output := range []string{"timed", "states.npy"} {
			check(0, os.RemoveAll(filepath.Join(w.dir, output)))(b)
		}
		b.StartTimer()
	}
	b.ReportMetric(memory, "MB")
	return reportRate(b, s.rows)
}

func reportRate(b *testing.B, rows int) float64 {
	rate := float64(rows) * float64(b.N) / b.Elapsed().Seconds()
	b.ReportMetric(rate, "rows/s")
	return rate
}

// BenchmarkCommand times the whole process, with its files and the agent and twin within it.
func BenchmarkCommand(b *testing.B) {
	w := workshop{shortDir(b)}
	for _, s := range sizes() {
		for _, name := range timedCommands {
			if name == "inspect" && s.rows < 1e7 && (s.nodes != 400 || s.twin != "digital") { // it uses no board
				continue
			}
			b.Run(s.String()+"/"+name, func(b *testing.B) { w.time(b, name, s) })
		}
	}
}

// BenchmarkClient times the Go client against the daemon on a unix socket, and gives the daemon's memory.
func BenchmarkClient(b *testing.B) {
	for _, s := range sizes() {
		b.Run(s.String(), func(b *testing.B) {
			d := launch(b, shortDir(b), oneCore, "spool_mib = 8192", "--twin", s.twin)
			c, request := d.connect(b), wideTraining(s)
			chunk := wideRows(min(s.rows, api.ChunkRows(8*s.channels)/4), s.channels)
			send := func(b *testing.B, kind string, request any) {
				for b.Loop() {
					job := check(c.Open(b.Context(), kind, request))(b)
					for left := s.rows * s.channels; left > 0; left -= len(chunk) {
						check(job.Feed(b.Context(), api.Chunk{Rows: api.Floats(chunk[:min(left, len(chunk))], s.channels)}))(b)
					}
					check(job.Finish(b.Context(), nil))(b)
				}
				reportRate(b, s.rows)
				b.ReportMetric(d.peakMB(b), "agent-MB")
			}
			b.Run("train", func(b *testing.B) { send(b, "train", request) })
			b.Run("predict", func(b *testing.B) { send(b, "predict", api.Use{Model: request.Name}) })
		})
	}
}

func wideTraining(s size) api.Train {
	request := training("m", s.nodes)
	for c := 1; c < s.channels; c++ {
		request.Inputs = append(request.Inputs, fmt.Sprint("x", c))
	}
	return request
}

func wideRows(rows, channels int) []float64 {
	values := make([]float64, rows*channels)
	for c := range channels {
		for r, v := range logistic(0.3+float64(c)/1000, rows) {
			values[r*channels+c] = v
		}
	}
	return values
}
