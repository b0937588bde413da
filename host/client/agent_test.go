package client_test

import (
	"bufio"
	"bytes"
	"context"
	"math"
	"net"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/lightloop/lightloop/agent"
	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/client"
)

func check[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func startAgent(t testing.TB, options agent.Options) *agent.Agent {
	t.Helper()
	options.State = t.TempDir()
	a := check(agent.Open(t.Context(), options))(t)
	t.Cleanup(func() {
		if err := a.Close(); err != nil {
			t.Error(err)
		}
	})
	return a
}

func connect(t testing.TB, a *agent.Agent) *client.Client {
	t.Helper()
	c := check(client.New(t.Context(), a.Connect(), ""))(t)
	t.Cleanup(func() { _ = c.Close() })
	return c
}

var digital = agent.Options{Twin: "digital"}

func logistic(rows int) []float64 {
	x := []float64{0.3}
	for len(x) < rows {
		x = append(x, 3.9*x[len(x)-1]*(1-x[len(x)-1]))
	}
	return x
}

func trainRequest(name string) api.Train {
	return api.Train{Name: name, Tune: api.TuneOff, Plan: api.Plan{Nodes: 50},
		Shape: api.Shape{Inputs: []string{"x"}, Targets: []string{"x"}, Horizon: 1}}
}

func fedTraining(t testing.TB, c *client.Client, name string, rows int) *client.Job {
	t.Helper()
	job := check(c.Open(t.Context(), "train", trainRequest(name)))(t)
	check(0, job.FeedAll(t.Context(), logistic(rows), 1))(t)
	return job
}

func predictions(t testing.TB, c *client.Client, name string, rows api.Array) []float64 {
	t.Helper()
	job := check(c.Open(t.Context(), "predict", api.Use{Model: name}))(t)
	values := check(job.Feed(t.Context(), api.Chunk{Rows: rows}))(t).Values.Values(nil)
	check(job.Finish(t.Context(), nil))(t)
	return values
}

func expectRefusal(t testing.TB, err error, code api.Code, words string) {
	t.Helper()
	if err == nil || api.CodeOf(err) != code || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want %s with %q", err, code, words)
	}
}

func TestAModelMovesBetweenAgents(t *testing.T) {
	here, there := connect(t, startAgent(t, digital)), connect(t, startAgent(t, digital))
	result := check(fedTraining(t, here, "m", 2000).Finish(t.Context(), nil))(t)
	if result.Board != "twin digital" || result.Scores[0].NMSE > result.Scores[0].Linear/20 {
		t.Errorf("the result is %+v", result)
	}
	file := check(here.Export(t.Context(), api.Export{Name: "m"}))(t)
	check(there.Import(t.Context(), api.Import{Name: "copy"}, bytes.NewReader(file)))(t)
	x := logistic(500)
	got := predictions(t, there, "copy", api.Floats(x, 1))
	if !slices.Equal(got, predictions(t, here, "m", api.Floats(x, 1))) || math.Abs(got[400]-x[401]) > 0.1 {
		t.Errorf("the copy predicts %g for %g", got[400], x[401])
	}
	_, err := there.Import(t.Context(), api.Import{Name: "copy", Force: true}, bytes.NewReader(file[:len(file)-1]))
	expectRefusal(t, err, api.Damaged, "cut short")
	check(there.Model(t.Context(), "copy"))(t)
}

func TestTrainingOutlivesItsConnection(t *testing.T) {
	a := startAgent(t, digital)
	first, second := connect(t, a), connect(t, a)
	finishing, unfinished := fedTraining(t, first, "kept", 50_000), fedTraining(t, first, "partial", 1000)
	check(0, first.Call(t.Context(), "finish", api.JobID{Job: finishing.ID()}, nil))(t)
	check(0, first.Close())(t)

	check(second.Job(finishing.ID()).Wait(t.Context(), nil))(t)
	_, err := second.Job(unfinished.ID()).Wait(t.Context(), nil)
	expectRefusal(t, err, api.Cancelled, "before it had all its rows")
	if names := check(second.Models(t.Context()))(t); !slices.Equal(names, []string{"kept"}) {
		t.Errorf("the store holds %v", names)
	}
}

func TestACancelledTrainingStoresNothing(t *testing.T) {
	a := startAgent(t, digital)
	c, other := connect(t, a), connect(t, a)
	job := fedTraining(t, c, "m", 1000)
	_, err := other.Job(job.ID()).Feed(t.Context(), api.Chunk{Rows: api.Floats([]float64{1}, 1)})
	expectRefusal(t, err, api.NotFound, "not feeding")
	check(0, other.Job(job.ID()).Cancel(t.Context(), false))(t)
	if _, err := job.Finish(t.Context(), nil); api.CodeOf(err) != api.Cancelled {
		t.Errorf("got %v", err)
	}
	if status := check(c.Status(t.Context()))(t); status.Models != 0 || len(status.Jobs) != 0 {
		t.Errorf("the status is %+v", status)
	}
}

func TestFinishOrCancelLeavesNoJobBehind(t *testing.T) {
	c := connect(t, startAgent(t, digital))
	request := trainRequest("m")
	request.Tune, request.Nodes = api.TuneFull, 400 // seconds of work
	job := check(c.Open(t.Context(), "train", request))(t)
	check(0, job.FeedAll(t.Context(), logistic(20_000), 1))(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := job.FinishOrCancel(ctx, func(api.Progress) { cancel() }); api.CodeOf(err) != api.Cancelled {
		t.Errorf("got %v", err)
	}
	if status := check(c.Status(t.Context()))(t); status.Models != 0 || len(status.Jobs) != 0 {
		t.Errorf("the status is %+v", status)
	}
}

func TestBadCallsLeaveTheConnectionUsable(t *testing.T) {
	c := connect(t, startAgent(t, agent.Options{Twin: "digital", SpoolMiB: 1}))
	ctx := t.Context()
	expectRefusal(t, c.Call(ctx, "nonsense", nil, nil), api.NotFound, "no method")
	expectRefusal(t, c.Call(ctx, "predict", map[string]string{"modle": "m"}, nil), api.Invalid, "modle")
	expectRefusal(t, c.Call(ctx, "predict", 7, nil), api.Invalid, "argument of predict")
	expectRefusal(t, c.Call(ctx, "predict", api.Use{Model: "m"}, nil), api.NotFound, "models list")
	expectRefusal(t, c.Call(ctx, "wait", api.JobID{Job: 99}, nil), api.NotFound, "no job 99")

	wide := trainRequest("m")
	wide.Inputs = make([]string, api.MaxInputs+1)
	expectRefusal(t, c.Call(ctx, "train", wide, nil), api.Limit, "257 inputs")
	_, err := fedTraining(t, c, "m", 10).Feed(ctx, api.Chunk{Rows: api.Floats([]float64{1, 2}, 2)})
	expectRefusal(t, err, api.Invalid, "2 columns")
	expectRefusal(t, fedTraining(t, c, "m", 10).FeedAll(ctx, logistic(140_000), 1), api.Limit, "quota")
	_, err = c.Import(ctx, api.Import{Name: "../m"}, strings.NewReader(""))
	expectRefusal(t, err, api.Invalid, "cannot be a name")
	check(fedTraining(t, c, "m", 100_000).Finish(ctx, nil))(t) // the refused rows left the spool
}

func TestTheLimitOfJobs(t *testing.T) {
	c := connect(t, startAgent(t, digital))
	request := api.States{Inputs: 1, Plan: api.Plan{Nodes: 1}}
	var last *client.Job
	for range api.MaxJobs {
		last = check(c.Open(t.Context(), "states", request))(t)
	}
	_, err := c.Open(t.Context(), "states", request)
	expectRefusal(t, err, api.Limit, "open jobs")
	check(0, last.Cancel(t.Context(), false))(t)
	check(c.Open(t.Context(), "states", request))(t)
}

// rawPeer speaks the protocol by hand.
type rawPeer struct {
	net.Conn
	reader *bufio.Reader
}

func newRawPeer(t testing.TB, a *agent.Agent) rawPeer {
	t.Helper()
	conn := a.Connect()
	t.Cleanup(func() { _ = conn.Close() })
	check(0, conn.SetDeadline(time.Now().Add(time.Minute)))(t)
	return rawPeer{conn, bufio.NewReader(conn)}
}

func (p rawPeer) send(t testing.TB, message ...any) {
	t.Helper()
	check(p.Write(check(api.Marshal(nil, message))(t)))(t)
}

func (p rawPeer) receive(t testing.TB, result any) error {
	t.Helper()
	var refusal *api.Error
	check(0, api.UnmarshalTuple(check(api.ReadFrame(p.reader, nil, api.WireBounds))(t), new(int), new(int), &refusal, result))(t)
	if refusal != nil {
		return refusal
	}
	return nil
}

func (p rawPeer) call(t testing.TB, method string, argument, result any) error {
	t.Helper()
	p.send(t, api.Request, 1, method, []any{argument})
	return p.receive(t, result)
}

func greeted(t testing.TB, a *agent.Agent) rawPeer {
	t.Helper()
	p := newRawPeer(t, a)
	check(0, p.call(t, "hello", api.Hello{Protocol: api.Protocol}, new(any)))(t)
	return p
}

func TestHelloComesFirst(t *testing.T) {
	a := startAgent(t, digital)
	expectRefusal(t, newRawPeer(t, a).call(t, "status", nil, new(any)), api.Invalid, "hello")
	expectRefusal(t, newRawPeer(t, a).call(t, "hello", api.Hello{Protocol: 99}, new(any)), api.Incompatible, "protocol 99")
	check(connect(t, a).Status(t.Context()))(t)
}

func TestABadFrameEndsOnlyItsConnection(t *testing.T) {
	a := startAgent(t, digital)
	for frame, code := range map[string]api.Code{
		"\xdd\xff\xff\xff\xff": api.Limit, "\xc6\x80\x00\x00\x00": api.Limit, strings.Repeat("\x91", 100): api.Limit,
		"\xc1": api.Invalid, "\x90": api.Invalid, "\x94\x01\x01\xc0\xc0": api.Invalid,
	} {
		p := greeted(t, a)
		check(p.Write([]byte(frame)))(t)
		expectRefusal(t, p.receive(t, new(any)), code, "")
		if _, err := p.reader.ReadByte(); err == nil {
			t.Errorf("the connection lives on after % x", frame)
		}
	}
	check(connect(t, a).Status(t.Context()))(t)
}

func TestNotificationsGetNoAnswer(t *testing.T) {
	p := greeted(t, startAgent(t, digital))
	var job api.JobID
	check(0, p.call(t, "states", api.States{Inputs: 1}, &job))(t)
	p.send(t, api.Notification, "cancel", []any{job})
	var status api.Status
	check(0, p.call(t, "status", nil, &status))(t)
	if status.Board == "" || len(status.Jobs) != 0 {
		t.Errorf("the next answer is %+v", status)
	}
}

func TestAHostThatStopsReadingHoldsNobodyUp(t *testing.T) {
	a := startAgent(t, digital)
	stalled := greeted(t, a)
	var job api.JobID
	check(0, stalled.call(t, "states", api.States{Inputs: 1}, &job))(t)
	stalled.send(t, api.Request, 2, "feed", []any{api.Chunk{Job: job.Job, Rows: api.Floats(logistic(1000), 1)}})
	check(fedTraining(t, connect(t, a), "m", 1000).Finish(t.Context(), nil))(t)
	var answers api.Answers
	if err := stalled.receive(t, &answers); err != nil || len(answers.Flags) != 1000 {
		t.Errorf("the stalled host then got %d rows (%v)", len(answers.Flags), err)
	}
}

// FuzzCall gives a live agent any argument for any method, with one job open for it to name.
func FuzzCall(f *testing.F) {
	methods := []string{"train", "predict", "evaluate", "states", "stream", "forecast", "sweep", "feed", "cancel", "wait", "models.show", "models.export", "models.import"}
	for _, seed := range []any{
		trainRequest(""), api.Use{Model: "m"}, api.States{Inputs: 2, Plan: api.Plan{Design: "nodes = 3\ntaps = [0.5, 1]"}},
		api.Chunk{Rows: api.Floats([]float64{1, math.NaN()}, 1)}, api.Export{Name: "m", Offset: 3, Design: true},
	} {
		for method := range methods {
			f.Add(uint8(method), check(api.Marshal(nil, seed))(f))
		}
	}
	a := startAgent(f, digital)
	trainer := connect(f, a)
	check(fedTraining(f, trainer, "m", 300).Finish(f.Context(), nil))(f)
	check(0, trainer.Close())(f)
	f.Fuzz(func(t *testing.T, method uint8, argument []byte) {
		frame, err := api.ReadFrame(bufio.NewReader(bytes.NewReader(argument)), nil, api.Bounds{Bytes: 1 << 16, Values: 1 << 10})
		if err != nil {
			return
		}
		// The agent notices a hang-up in its own time, and the fuzzer could outrun it to the limit.
		for deadline := time.Now().Add(5 * time.Second); check(a.Status())(t).Connections > 0; runtime.Gosched() {
			if time.Now().After(deadline) {
				t.Fatal("a closed connection was never let go")
			}
		}
		c := connect(t, a)
		var job api.JobID
		if c.Call(t.Context(), methods[int(method)%len(methods)], msgpack.RawMessage(frame), &job) == nil && job.Job != 0 {
			for _, columns := range []int{1, 2} {
				_, _ = c.Job(job.Job).Feed(t.Context(), api.Chunk{Rows: api.Floats(logistic(200), columns)})
			}
			_ = c.Job(job.Job).Cancel(t.Context(), false)
		}
		check(connect(t, a).Model(t.Context(), "m"))(t)
	})
}
