//go:build unix

package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/lightloop/lightloop/agent/api"
)

const fifoToFile = "[[pipeline]]\nname = 'p'\nmodel = 'm'\nfrom_device = 'in'\nto_device = 'out'\n"

// onFIFO boots before there is a model, as a new appliance does.
func onFIFO(t *testing.T, settings string) *appliance {
	t.Chdir(t.TempDir())
	must(t, syscall.Mkfifo("in", 0o600))
	a := boot(t, fifoToFile+settings)
	a.until(t, func(s api.PipelineStatus) bool { return strings.Contains(s.Problem, `"m"`) })
	a.train(t, 30, 1)
	a.until(t, working)
	return a
}

// pour opens the FIFO, writes to it and closes it.
func pour(t *testing.T, text string) {
	t.Helper()
	await(t, func() error {
		file, err := os.OpenFile("in", os.O_WRONLY|syscall.O_NONBLOCK, 0)
		if err == nil {
			got(file.WriteString(text))(t)
			must(t, file.Close())
		}
		return err
	})
}

func asLines(format string, x []float64) (text string) {
	for _, v := range x {
		text += fmt.Sprintf(format, v)
	}
	return text
}

// readAnswers takes a header and so many lines.
func readAnswers(t *testing.T, r io.Reader, count int) (predictions []float64, flags []string) {
	t.Helper()
	lines := bufio.NewScanner(r)
	if lines.Scan(); !strings.HasPrefix(lines.Text(), "row,") {
		t.Fatalf("the header is %q (%v)", lines.Text(), lines.Err())
	}
	column := strings.Count(strings.Split(lines.Text(), "prediction")[0], ",")
	for len(flags) < count && lines.Scan() {
		cells := strings.Split(lines.Text(), ",")
		predictions, flags = append(predictions, got(strconv.ParseFloat(cells[column], 64))(t)), append(flags, cells[len(cells)-1])
	}
	return predictions, flags
}

func fileAnswers(t *testing.T) ([]float64, []string) {
	return readAnswers(t, strings.NewReader(string(got(os.ReadFile("out"))(t))), 1<<30)
}

func TestAFIFOGivesPredictsAnswersAcrossWritersAndARestart(t *testing.T) {
	a, x := onFIFO(t, "queue = 8\n"), chaos(0.4, 600)
	pour(t, "\ufeffsite, x\r\n"+asLines("a,%v\r\n", x[:200]))
	pour(t, "a,oops\n1,2,3\n"+strings.Repeat("9", 20_000)+"\n\n"+asLines("a,%v\n", x[200:400]))
	a.until(t, answered(400))
	a.end(t, syscall.SIGTERM)
	a.start(t)
	pour(t, asLines("a,%v\n", x[400:])) // under the header from before
	if s := a.until(t, answered(600)); s.Rejected != 3 || s.Dropped+s.Lost+s.Breaks != 0 {
		t.Errorf("the counts are %+v", s)
	}
	predictions, _ := fileAnswers(t)
	a.expectPredict(t, x, predictions)

	response := got(http.Get("http://" + a.logged(`(?s).*serving metrics" address=(\S+)`) + "/metrics"))(t)
	defer func() { _ = response.Body.Close() }()
	metrics := string(got(io.ReadAll(response.Body))(t))
	for _, want := range []string{`rows_total{fate="answered",pipeline="p"} 600`, `rows_total{fate="rejected",pipeline="p"} 3`, `up{pipeline="p"} 1`} {
		if !strings.Contains(metrics, "lightloop_pipeline_"+want) {
			t.Errorf("the metrics lack %s", want)
		}
	}
}

func TestAKillIsCountedAndTheNextAnswersAreFlagged(t *testing.T) {
	a, x := onFIFO(t, "save_every = '0.1s'\n"), chaos(0.4, 600)
	fresh := string(got(os.ReadFile("state/pipelines/p.llp"))(t))
	pour(t, asLines("%v\n", x[:300]))
	a.until(t, answered(300))
	await(t, func() error {
		if string(got(os.ReadFile("state/pipelines/p.llp"))(t)) == fresh {
			return os.ErrNotExist
		}
		return nil
	})
	a.end(t, syscall.SIGKILL)
	a.start(t)
	before := a.until(t, working)
	pour(t, asLines("%v\n", x[300:]))
	a.until(t, answered(before.Answered+300))
	if _, flags := fileAnswers(t); before.Breaks != 1 || flags[299] != "" || flags[300] == "" || flags[599] != "" {
		t.Errorf("%d breaks, and the flags %q", before.Breaks, flags)
	}
}

func TestADamagedCheckpointStartsAfresh(t *testing.T) {
	a, x := onFIFO(t, ""), chaos(0.4, 50)
	a.end(t, syscall.SIGTERM)
	must(t, os.Truncate("state/pipelines/p.llp", 20))
	a.start(t)
	pour(t, asLines("%v\n", x))
	a.until(t, answered(50))
	predictions, _ := fileAnswers(t)
	if a.expectPredict(t, x, predictions); a.logged("starting afresh") == "" {
		t.Error("nothing was logged")
	}
}

func TestSequenceNumbersShowGapsAndRepeats(t *testing.T) {
	a := onFIFO(t, "sequence = 'n'\n")
	pour(t, "n,x\n5,0.1\n6,0.2\n6,0.2\n5,0.1\n9,0.3\n100,0.4\n,0.4\n0,0.5\n1,0.6\n")
	if s := a.until(t, answered(6)); s.Repeated != 2 || s.Lost != 2+90 || s.Rejected != 1 {
		t.Errorf("the counts are %+v", s)
	}
	if _, flags := fileAnswers(t); strings.Contains(flags[1], "missing") || !strings.Contains(flags[2], "missing") {
		t.Errorf("the flags are %q", flags)
	}
}

func TestAPipelineSavesWhatItLearnsAndTakesUpANewModel(t *testing.T) {
	a := onFIFO(t, "learn = true\n")
	pour(t, asLines("%v\n", chaos(0.4, 500)))
	a.until(t, answered(500))
	a.end(t, syscall.SIGTERM)
	a.start(t)
	if info := got(a.Model(t.Context(), "m"))(t); info.Learned < 300 {
		t.Errorf("it learned %d rows", info.Learned)
	}
	a.until(t, working)
	a.train(t, 20, 1)
	a.awaitLog(t, "(?s)was replaced.*msg=working")
	x := chaos(0.6, 500)
	pour(t, asLines("%v\n", x))
	a.until(t, answered(1000))
	file := got(a.Export(t.Context(), api.Export{Name: "m"}))(t) // the pipeline has not yet saved
	got(a.Import(t.Context(), api.Import{Name: "copy"}, bytes.NewReader(file)))(t)
	job := got(a.Open(t.Context(), "stream", api.Stream{Model: "copy", Learn: true}))(t)
	want := got(job.Feed(t.Context(), api.Chunk{Rows: api.Floats(x, 1)}))(t).Values.Values(nil)
	if predictions, _ := fileAnswers(t); !slices.Equal(predictions[500:], want) {
		t.Error("its answers are not those of a stream that learns on the new model")
	}
}

// Nothing reads the pipeline's answers, and a host never reads those of its stream.
func TestStalledReadersHoldNobodyUpAndLoseNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, syscall.Mkfifo("in", 0o600))
	must(t, syscall.Mkfifo("out", 0o600))
	out := got(os.OpenFile("out", os.O_RDWR, 0))(t)
	defer func() { _ = out.Close() }()
	a, x := boot(t, fifoToFile+"queue = 16\n"), chaos(0.4, 3000)
	a.train(t, 30, 1)
	a.until(t, working)
	pour(t, asLines("%v\n", x))
	stallStream(t)
	a.until(t, func(s api.PipelineStatus) bool { return s.Queued == 16 && s.Answered > 0 })

	job := got(a.Open(t.Context(), "stream", api.Stream{Model: "m"}))(t)
	a.expectPredict(t, x, got(job.Feed(t.Context(), api.Chunk{Rows: api.Floats(x, 1)}))(t).Values.Values(nil))
	if s := a.until(t, working); s.Answered == 3000 {
		t.Fatal("the pipeline never stalled")
	}
	_ = out.SetReadDeadline(time.Now().Add(patience)) // macOS has none for a FIFO
	predictions, _ := readAnswers(t, out, len(x))
	a.expectPredict(t, x, predictions)
}

func TestABadPipelineStopsTheStart(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("bad.toml", []byte(fifoToFile+"queue = -1\n"), 0o600))
	if status, _, stderr := once(t, "--twin digital --config bad.toml"+local); status != 2 || !strings.Contains(stderr, `pipeline "p": queue is -1`) {
		t.Errorf("exit %d, %s", status, stderr)
	}
}
