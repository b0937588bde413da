//go:build qemu && linux

package qemu

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/lightloop/lightloop/agent/api"
)

var santaFe = filepath.Join(cmp.Or(os.Getenv("LIGHTLOOP_DATA"), "../../../shared/data"), "series/santafe_laser.txt")

const (
	trainingRows = 4000 // those of Santa Fe that the paper uses
	serialRows   = 300
)

// TestAppliance is one board's life, over three boots with a power cut after each.
func TestAppliance(t *testing.T) {
	r := newRig(t)

	m := r.boot("EMPTY")
	token := m.pair()
	m.refuseTheEmptyFabric()
	m.cut()

	m = r.boot("LOADED")
	m.passTheDoctor()
	m.surviveFaults()
	m.train()
	m.console("write /data/unsynced control")
	m.cut()

	// No watchdog before, or its transfers would take the faults.
	m = r.boot("LOADED", "WATCHDOG_USEC=8000000", "CONFIG=/etc/lightloop/headless.toml")
	if m.console("read /data/unsynced") == "control\n" {
		t.Fatal("the power cut lost nothing, so it shows nothing")
	}
	headless := m.answerOnTheSerialPort()
	m.matchTheTwin(headless)
	m.stopCleanly(token)
	m.reachTheBiasDAC()
}

// host runs the host's command, with the board as its agent unless the arguments name a twin.
func (m *machine) host(input string, arguments ...string) (stdout, stderr string, err error) {
	command := exec.Command(built+"../lightloop", arguments...)
	command.Env = append(os.Environ(), "LIGHTLOOP_HOME="+m.path("home"), "LIGHTLOOP_AGENT="+m.address)
	var notes strings.Builder
	command.Stdin, command.Stderr = strings.NewReader(input), &notes
	output, err := command.Output()
	return string(output), notes.String(), err
}

func (m *machine) succeed(arguments ...string) string {
	m.Helper()
	stdout, stderr, err := m.host("", arguments...)
	if err != nil {
		m.Fatalf("lightloop %s: %v\n%s%s", arguments, err, stdout, stderr)
	}
	return stdout
}

func (m *machine) fail(words string, arguments ...string) {
	m.Helper()
	if stdout, stderr, err := m.host("", arguments...); err == nil || !strings.Contains(stdout+stderr, words) {
		m.Fatalf("lightloop %s should fail with %q: %v\n%s%s", arguments, words, err, stdout, stderr)
	}
}

func (m *machine) pair() (token string) {
	m.fail("not paired", "status")
	code := regexp.MustCompile(`lightloop1-\S+`).FindString(m.console("lightloopd pair"))
	pairing, err := api.ParsePairing(code)
	m.must(err)
	if _, stderr, err := m.host(code+"\n", "pair", m.address); err != nil {
		m.Fatal(stderr)
	}
	m.Log("paired over the emulated Ethernet")
	return pairing.Token
}

func (m *machine) refuseTheEmptyFabric() {
	const cure = "lightloopd load"
	m.fail(cure, "doctor")
	m.fail(cure, "train", santaFe, "--name", "laser")
	if report, status := m.try("lightloopd doctor"); status != 1 || !strings.Contains(report, cure) {
		m.Fatalf("on the board: exit %d\n%s", status, report)
	}
	if accesses := m.inject("{}"); accesses != 0 {
		m.Fatalf("the empty fabric's registers were touched %d times", accesses)
	}
	m.Log("the empty fabric was diagnosed and never touched")
}

func (m *machine) passTheDoctor() {
	m.Logf("lightloop doctor:\n%s", m.succeed("doctor"))
	m.console("lightloopd doctor")
	if m.inject("{}") == 0 {
		m.Fatal("the player counts no accesses")
	}
}

// surviveFaults takes each through the real interrupt path.
func (m *machine) surviveFaults() {
	rows := m.path("rows.txt")
	m.must(os.WriteFile(rows, []byte("1\n3\n2\n5\n4\n"), 0o600))
	job := []string{"states", rows, "--design", "paper", "-o", m.path("few.npy")}
	for fault, words := range map[string]string{
		`{"MM2S": 64}`:            "decode error",
		`{"S2MM": 32}`:            "slave error",
		`{"S2MM": 16}`:            "internal error",
		`{"Short": 1}`:            "short DMA transfer",
		`{"LoseInterrupt": true}`: "interrupt never came",
	} {
		m.inject(fault)
		m.fail(words, job...)
		m.succeed(job...)
	}
	m.Log("each DMA fault was named, and the next job ran")
}

// laser is the first lines of Santa Fe.
func (m *machine) laser(rows int) []byte {
	series, err := os.ReadFile(santaFe)
	m.must(err)
	return append(bytes.Join(bytes.Fields(series)[:rows], []byte("\n")), '\n')
}

func (m *machine) train() {
	m.must(os.WriteFile(m.path("laser.txt"), m.laser(trainingRows), 0o600))
	var result api.Result
	m.must(json.Unmarshal([]byte(m.succeed("train", m.path("laser.txt"), "--name", "laser", "--tune", "off", "--json")), &result))
	score := result.Scores[0]
	if result.Board != "zynq" || score.NMSE > score.Linear/5 {
		m.Fatalf("on %s: %+v", result.Board, score)
	}
	m.Logf("trained on Santa Fe: held-out NMSE %.3g, against %.3g for a ridge on lags", score.NMSE, score.Linear)
}

// answerOnTheSerialPort is a sensor on a wire. No host has called the agent since it booted.
func (m *machine) answerOnTheSerialPort() (predictions []float64) {
	for limit := time.Now().Add(time.Minute); !strings.Contains(m.logged(), "msg=working"); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(limit) {
			m.Fatal("the pipeline has not started")
		}
	}
	time.Sleep(time.Second) // a line that comes as the port opens may have been cut, and is refused
	wire, err := net.Dial("unix", m.serial)
	m.must(err)
	defer func() { m.must(wire.Close()) }()
	m.must(wire.SetDeadline(time.Now().Add(time.Minute)))
	_, err = wire.Write(m.laser(serialRows))
	m.must(err)

	answers := csv.NewReader(wire)
	header, err := answers.Read()
	m.must(err)
	for range serialRows {
		cells, err := answers.Read()
		m.must(err)
		prediction, err := strconv.ParseFloat(cells[slices.Index(header, "prediction")], 64)
		m.must(err)
		predictions = append(predictions, prediction)
	}
	return predictions
}

func (m *machine) matchTheTwin(headless []float64) {
	m.succeed("models", "export", "laser", m.path("laser.llm"))
	m.succeed("models", "import", m.path("laser.llm"), "--name", "laser", "--twin", "digital")
	states := func(file string, where ...string) []byte {
		m.succeed(append([]string{"states", santaFe, "--model", "laser", "-o", m.path(file)}, where...)...)
		data, err := os.ReadFile(m.path(file))
		m.must(err)
		return data
	}
	board, twin := states("board.npy"), states("twin.npy", "--twin", "digital")
	if len(board) < 2*400*10_000 || !bytes.Equal(board, twin) {
		m.Fatalf("the board's %d bytes of states differ from the twin's %d", len(board), len(twin))
	}
	m.Logf("the model outlived the power cut, and its %d bytes of states equal the twin's", len(board))

	// The readout's last sum is in floats, whose rounding depends on the processor.
	onBoard, onTwin := m.predictions(), m.predictions("--twin", "digital")
	if len(onBoard) != trainingRows || !floats.EqualApprox(onBoard, onTwin, 1e-9) {
		m.Fatalf("the board's %d predictions differ from the twin's", len(onBoard))
	}
	if !floats.EqualApprox(headless, onTwin[:serialRows], 1e-9) {
		m.Fatalf("the pipeline answered %v, and the twin %v", headless, onTwin[:serialRows])
	}
	m.Logf("the pipeline's %d answers on the serial port equal the twin's", len(headless))
}

func (m *machine) predictions(where ...string) (values []float64) {
	for line := range strings.Lines(m.succeed(append([]string{"predict", "laser", m.path("laser.txt"), "--json"}, where...)...)) {
		var row struct{ Prediction float64 }
		m.must(json.Unmarshal([]byte(line), &row))
		values = append(values, row.Prediction)
	}
	return values
}

func (m *machine) stopCleanly(token string) {
	if notice := m.console("notice"); notice != "WATCHDOG=1\n" {
		m.Fatalf("the agent's second notice is %q", notice)
	}
	m.console("stop")
	if log := m.logged(); !strings.Contains(log, "msg=ready") || strings.Contains(log, token) {
		m.Fatal("the log is missing, or holds the token")
	}
}

// reachTheBiasDAC expects the diagnosis of a loose cable: the frames leave through spidev and the
// SPI controller, but not for the twin's optics.
func (m *machine) reachTheBiasDAC() {
	report, _ := m.try("lightloopd doctor --config /etc/lightloop/optics.toml")
	for _, want := range []string{"ok    SPI", "ok    DMA", "FAIL  light        the bias DAC does not move the phase"} {
		if !strings.Contains(report, want) {
			m.Fatalf("no %q in:\n%s", want, report)
		}
	}
	m.Log("with optics configured, the doctor found the bias DAC unconnected")
}
