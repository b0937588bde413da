//go:build unix

package main

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/client"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// once runs a command that ends by itself.
func once(t *testing.T, args string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	status = execute(t.Context(), strings.Fields(args), &out, &errs)
	return status, out.String(), errs.String()
}

// running is a daemon in the current folder.
type running struct {
	stop func() int

	mutex sync.Mutex
	log   strings.Builder
}

func (r *running) Write(line []byte) (int, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.log.Write(line)
}

// logged gives the last group of the pattern's first match in the log.
func (r *running) logged(pattern string) string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if match := regexp.MustCompile(pattern).FindStringSubmatch(r.log.String()); match != nil {
		return match[len(match)-1]
	}
	return ""
}

const local = " --listen unix:agent.sock --state state"

func start(t *testing.T, args string) *running {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan int, 1)
	r := &running{stop: sync.OnceValue(func() int { cancel(); return <-ended })}
	t.Cleanup(func() { r.stop() })
	go func() { ended <- execute(ctx, strings.Fields(args), io.Discard, r) }()
	for r.logged("ready") == "" {
		if time.Sleep(time.Millisecond); len(ended) > 0 {
			t.Fatal(r.logged("(?s).*"))
		}
	}
	return r
}

func TestPairServeAndStop(t *testing.T) {
	t.Chdir(t.TempDir())
	r := start(t, "--twin digital --listen 127.0.0.1:0"+local)
	_, code, _ := once(t, "pair"+local)
	pairing, err := api.ParsePairing(code)
	must(t, err)
	address, pairings := r.logged(`network=tcp address=(\S+)`), client.Pairings("pairings")
	if _, err := pairings.Dial(t.Context(), address); api.CodeOf(err) != api.Denied {
		t.Errorf("before pairing: %v", err)
	}
	_, err = pairings.Pair(t.Context(), address, pairing)
	must(t, err)
	if _, err := pairings.Pair(t.Context(), address, api.Pairing{}); err == nil {
		t.Error("paired with a wrong code")
	}
	c, err := pairings.Dial(t.Context(), address)
	must(t, err)
	_, err = c.Open(t.Context(), "states", api.States{Inputs: 1})
	must(t, err)

	for _, secret := range []string{"agent.sock", "state/access.json", "pairings/" + strings.Replace(address, ":", "%3A", 1)} {
		if info, err := os.Stat(secret); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %v, %v", secret, info, err)
		}
	}
	if _, next, _ := once(t, "pair --new"+local); next == code || next == "" {
		t.Error("--new kept the token")
	}
	if _, err := pairings.Dial(t.Context(), address); api.CodeOf(err) != api.Denied {
		t.Errorf("with the old token: %v", err)
	}
	if status := r.stop(); status != 0 || r.logged(pairing.Token) != "" {
		t.Errorf("exit %d, with the log\n%s", status, r.logged("(?s).*"))
	}
	if _, err := os.Lstat("agent.sock"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the socket was left: %v", err)
	}
}

func TestNothingIsClobbered(t *testing.T) {
	t.Chdir(t.TempDir())
	killed, err := net.ListenUnix("unix", &net.UnixAddr{Name: "agent.sock"})
	must(t, err)
	killed.SetUnlinkOnClose(false)
	must(t, killed.Close())
	must(t, os.WriteFile("notes", []byte("mine"), 0o600))
	start(t, "--twin digital"+local)
	for args, want := range map[string]string{
		"--listen unix:agent.sock --state other": "another agent is listening",
		"--listen unix:other.sock --state state": "another lightloopd is using state",
		"--listen unix:notes --state other":      "in use",
	} {
		if status, _, stderr := once(t, "--twin digital "+args); status != 1 || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d, %s", args, status, stderr)
		}
	}
	_, err = client.Dial(t.Context(), "unix:agent.sock")
	if notes, _ := os.ReadFile("notes"); err != nil || string(notes) != "mine" {
		t.Errorf("the first agent gives %v, and the file holds %q", err, notes)
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	for file, want := range map[string]string{
		"\n[optics]\nspimode = 1":  `line 3: there is no setting "optics.spimode"`,
		"seed = many":              "line 1",
		"listen = []":              "listen is empty",
		`listen = ["7420"]`:        "HOST:PORT",
		`listen = ["unix:@agent"]`: "unix:PATH",
		"socket_mode = 660":        "octal",
		"spool_mib = -1":           "spool_mib",
		`metrics = "on"`:           ":PORT",
		"[log]\nlevel = 'loud'":    "loud",
		"[optics]\nspi_mode = 4":   "0 to 3",
	} {
		must(t, os.WriteFile("bad.toml", []byte(file), 0o600))
		if status, _, stderr := once(t, "--config bad.toml"); status != 2 || !strings.Contains(stderr, want) {
			t.Errorf("%q: exit %d, %s", file, status, stderr)
		}
	}
}

func TestFlagsOverrideTheFileAndMetricsStayOnLoopback(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("agent.toml", []byte("twin = 'rough'\nmetrics = ':0'\nlog.json = true"), 0o600))
	r := start(t, "--config agent.toml --twin digital"+local)
	if status, stdout, _ := once(t, "doctor"+local); status != 0 || !strings.Contains(stdout, "ok    DMA") {
		t.Errorf("doctor: exit %d\n%s", status, stdout)
	}
	address := r.logged(`"serving metrics","address":"(127\.0\.0\.1:\d+)"`)
	if address == "" {
		t.Fatal(r.logged("(?s).*"))
	}
	response, err := http.Get("http://" + address + "/metrics")
	must(t, err)
	page, err := io.ReadAll(response.Body)
	must(t, errors.Join(err, response.Body.Close()))
	for _, want := range []string{`board="twin digital"`, "lightloop_transfers_total 1\n", `lightloop_lock_state{state="locked"} 1`, "go_goroutines"} {
		if !strings.Contains(string(page), want) {
			t.Errorf("no %s in\n%s", want, page)
		}
	}
}

func TestDoctorNeedsNoRunningAgent(t *testing.T) {
	t.Chdir(t.TempDir())
	if status, stdout, _ := once(t, "doctor --twin lab"+local); status != 0 || !strings.Contains(stdout, "follows both DACs") {
		t.Errorf("exit %d\n%s", status, stdout)
	}
	if left, _ := os.ReadDir("."); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}

func TestWatchdogIsFedOnlyForAnswers(t *testing.T) {
	t.Chdir(t.TempDir())
	manager, err := net.ListenPacket("unixgram", "notify")
	must(t, err)
	t.Setenv("NOTIFY_SOCKET", "notify")
	ctx, cancel := context.WithCancel(t.Context())
	answers := []error{nil, errors.New("stalled"), errors.New("stalled"), nil}
	d := daemon{log: slog.New(slog.DiscardHandler)}
	d.feedWatchdog(ctx, time.Millisecond, func(context.Context) error {
		if len(answers) == 0 {
			cancel()
			return ctx.Err()
		}
		answer := answers[0]
		answers = answers[1:]
		return answer
	})
	d.notify("end")
	for _, want := range []string{"WATCHDOG=1", "WATCHDOG=1", "end"} {
		message := make([]byte, 64)
		if n, _, err := manager.ReadFrom(message); err != nil || string(message[:n]) != want {
			t.Fatalf("got %q, %v, want %s", message[:n], err, want)
		}
	}
}
