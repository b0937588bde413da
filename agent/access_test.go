package agent_test

import (
	"crypto/tls"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lightloop/lightloop/agent"
	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/client"
)

// networked is an agent that serves one listener, with a local connection beside it.
type networked struct {
	*testing.T
	local   *client.Client
	address string
}

func serveOn(t *testing.T, state string, listener net.Listener) networked {
	n := networked{T: t, address: listener.Addr().String()}
	a, err := agent.Open(t.Context(), agent.Options{Twin: "digital", State: state})
	n.must(err)
	served := make(chan error, 1)
	go func() { served <- a.Serve(t.Context(), listener) }()
	n.local, err = client.New(t.Context(), a.Connect(), "")
	n.must(err)
	t.Cleanup(func() { n.must(errors.Join(<-served, a.Close())) })
	return n
}

func serveTCP(t *testing.T, state string) networked {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	return serveOn(t, state, listener)
}

func (n networked) must(err error) {
	n.Helper()
	if err != nil {
		n.Fatal(err)
	}
}

func (n networked) pair(request api.Pair) (pairing api.Pairing) {
	n.must(n.local.Call(n.Context(), "pair", request, &pairing))
	return pairing
}

func (n networked) dial(pairing api.Pairing) *client.Client {
	n.Helper()
	c, err := client.DialTLS(n.Context(), n.address, pairing)
	n.must(err)
	return c
}

// work runs a job.
func (n networked) work(c *client.Client) {
	n.Helper()
	job, err := c.Open(n.Context(), "states", api.States{Inputs: 1, Plan: api.Plan{Nodes: 50}})
	n.must(err)
	answers, err := job.Feed(n.Context(), api.Chunk{Rows: api.Floats([]float64{0.1, 0.2, 0.3}, 1)})
	n.must(err)
	if len(answers.Values.Data) != 3*50*2 {
		n.Fatalf("got states of shape %v", answers.Values.Shape)
	}
	n.must(job.Cancel(n.Context(), false))
}

func (n networked) refused(err error, code api.Code, words string) {
	n.Helper()
	if api.CodeOf(err) != code || !strings.Contains(err.Error(), words) {
		n.Fatalf("got %v, want %s with %q", err, code, words)
	}
}

// unpinned is for tests that stop short of a proper hello.
var unpinned = &tls.Config{InsecureSkipVerify: true}

func TestEachRefusalIsClearAndTheNextJobRuns(t *testing.T) {
	n := serveTCP(t, t.TempDir())
	right := n.pair(api.Pair{})
	other := serveTCP(t, t.TempDir()).pair(api.Pair{})
	for words, wrong := range map[string]api.Pairing{
		"token is wrong":       {Fingerprint: right.Fingerprint, Token: other.Token},
		"or has been replaced": {Fingerprint: right.Fingerprint},
		"another key":          {Fingerprint: other.Fingerprint, Token: right.Token},
	} {
		_, err := client.DialTLS(t.Context(), n.address, wrong)
		n.refused(err, api.Denied, words)
		n.work(n.dial(right))
	}

	conn, err := tls.Dial("tcp", n.address, unpinned)
	n.must(err)
	hello, err := api.Marshal(nil, []any{api.Request, 1, "hello", []any{api.Hello{Protocol: api.Protocol + 1, Token: right.Token}}})
	n.must(err)
	_, err = conn.Write(hello)
	n.must(err)
	if answer, _ := io.ReadAll(conn); !strings.Contains(string(answer), "install the same release") {
		t.Fatalf("another protocol got %q", answer)
	}
	n.work(n.dial(right))
}

func TestTCPIsOnlyTLS13(t *testing.T) {
	n := serveTCP(t, t.TempDir())
	plain, err := net.Dial("tcp", n.address)
	n.must(err)
	if _, err := client.New(t.Context(), plain, n.pair(api.Pair{}).Token); err == nil {
		t.Error("a plain connection was served")
	}
	if _, err := tls.Dial("tcp", n.address, &tls.Config{InsecureSkipVerify: true, MaxVersion: tls.VersionTLS12}); err == nil {
		t.Error("TLS 1.2 was served")
	}
}

func TestNewTokenShutsOutTheOld(t *testing.T) {
	state := t.TempDir()
	n := serveTCP(t, state)
	old := n.pair(api.Pair{})
	connected := n.dial(old)
	n.refused(connected.Call(t.Context(), "pair", api.Pair{New: true}, nil), api.Denied, "on the board")

	next := n.pair(api.Pair{New: true})
	for _, err := connected.Status(t.Context()); err == nil; _, err = connected.Status(t.Context()) {
		time.Sleep(time.Millisecond)
	}
	_, err := client.DialTLS(t.Context(), n.address, old)
	n.refused(err, api.Denied, "replaced")
	n.work(n.dial(next))

	restarted := serveTCP(t, state)
	restarted.work(restarted.dial(api.Pairing{Fingerprint: old.Fingerprint, Token: next.Token}))
}

func TestDamagedSecretsAreRefusedAndKept(t *testing.T) {
	state := t.TempDir()
	n := serveTCP(t, state)
	token, path := n.pair(api.Pair{}).Token, filepath.Join(state, "access.json")
	whole, err := os.ReadFile(path)
	n.must(err)
	for _, damaged := range []string{"", string(whole[:100]), strings.Replace(string(whole), token, "", 1)} {
		n.must(os.WriteFile(path, []byte(damaged), 0o600))
		a, err := agent.Open(t.Context(), agent.Options{Twin: "digital", State: state})
		n.must(err)
		n.refused(a.Serve(t.Context(), newPipes()), api.Damaged, "pair again")
		n.must(a.Close())
		if kept, _ := os.ReadFile(path); string(kept) != damaged {
			t.Error("the file was overwritten")
		}
	}
}

// pipes is a network in memory, so that a test can have simulated time.
type pipes struct {
	dialled chan net.Conn
	closed  chan struct{}
}

func newPipes() pipes { return pipes{make(chan net.Conn), make(chan struct{})} }

func (pipes) Addr() net.Addr { return &net.TCPAddr{} }
func (p pipes) Close() error { close(p.closed); return nil }

func (p pipes) Accept() (net.Conn, error) {
	select {
	case conn := <-p.dialled:
		return conn, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p pipes) dial() net.Conn {
	near, far := net.Pipe()
	p.dialled <- far
	synctest.Wait()
	return near
}

// lasts reads until the agent hangs up.
func lasts(conn net.Conn) time.Duration {
	start := time.Now()
	_, _ = io.Copy(io.Discard, conn)
	return time.Since(start)
}

func TestSilenceHasDeadlines(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network := newPipes()
		n := serveOn(t, t.TempDir(), network)
		token := n.pair(api.Pair{}).Token
		if took := lasts(network.dial()); took != 10*time.Second {
			t.Errorf("silence before the handshake lasted %v", took)
		}
		if took := lasts(tls.Client(network.dial(), unpinned)); took != 10*time.Second {
			t.Errorf("silence before hello lasted %v", took)
		}
		conn := tls.Client(network.dial(), unpinned)
		_, err := client.New(t.Context(), conn, token)
		n.must(err)
		if took := lasts(conn); took != 10*time.Minute {
			t.Errorf("silence after hello lasted %v", took)
		}
	})
}

func TestStrangersAreBoundedAndKeepNoHostOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network := newPipes()
		n := serveOn(t, t.TempDir(), network)
		oldest := network.dial()
		for range api.MaxConnections {
			network.dial()
		}
		if took := lasts(oldest); took != 0 {
			t.Errorf("the oldest stranger stayed for %v", took)
		}
		conn := tls.Client(network.dial(), unpinned)
		c, err := client.New(t.Context(), conn, n.pair(api.Pair{}).Token)
		n.must(err)
		n.work(c)
		go lasts(conn) // a pipe has no buffer for the agent's goodbye
	})
}
