package agent_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/lightloop/lightloop/agent"
	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/client"
)

// laboratory runs one store's models on variations of a bench like the rough twin, at 4 LSB.
type laboratory struct {
	*testing.T
	state  string
	series []float64
}

const (
	labBench = `version = 1
modulator = { vpi = 35000, phase = 0.31, extinction_db = 20 }
detector = { dark = -29491, span = 58982, noise = 4, latency = 4, leak = 0.37 }
bias = { vpi = 17500 }
`
	labDrift = "drift = { ramp = 1e-3, walk = 2e-4, power_swing = 0.005, power_period = 60 }\n"
	// A row takes 0.41 ms, so the series takes about a second.
	labRows = 2400
)

// effort is less under -short, which the emulators and the race detector use.
func effort(full, short int) int {
	if testing.Short() {
		return short
	}
	return full
}

// newLaboratory trains the model "m" on Hénon's map, which no linear model predicts.
func newLaboratory(t *testing.T) laboratory {
	l := laboratory{T: t, state: t.TempDir()}
	for x, y := 0.1, 0.1; len(l.series) < labRows; x, y = 1-1.4*x*x+y, 0.3*x {
		l.series = append(l.series, x)
	}
	l.must(l.train(l.open(labBench+labDrift, agent.Options{}), api.Train{Name: "m"}, l.series))
	return l
}

func (l laboratory) must(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

func (l laboratory) start(bench string, options agent.Options) *agent.Agent {
	options.Twin, options.State = filepath.Join(l.TempDir(), "bench.toml"), l.state
	l.must(os.WriteFile(options.Twin, []byte(bench), 0o600))
	a, err := agent.Open(l.Context(), options)
	l.must(err)
	l.Cleanup(func() { l.must(a.Close()) })
	return a
}

func (l laboratory) join(a *agent.Agent) *client.Client {
	c, err := client.New(l.Context(), a.Connect(), "")
	l.must(err)
	return c
}

func (l laboratory) open(bench string, options agent.Options) *client.Client {
	return l.join(l.start(bench, options))
}

func (l laboratory) train(c *client.Client, request api.Train, series []float64) error {
	request.Shape, request.Tune = api.Shape{Inputs: []string{"x"}, Targets: []string{"x"}, Horizon: 1}, api.TuneOff
	job, err := c.Open(l.Context(), "train", request)
	if err == nil {
		err = job.FeedAll(l.Context(), series, 1)
	}
	if err == nil {
		_, err = job.Finish(l.Context(), nil)
	}
	return err
}

// pass is what became of the series: the errors of the answers with no flag, and the count of the rest.
type pass struct {
	rms, worst float64
	lost       int
}

// predict sends the series so many times, in chunks of so many rows.
func (l laboratory) predict(c *client.Client, times, chunk int) ([]pass, error) {
	job, err := c.Open(l.Context(), "predict", api.Use{Model: "m"})
	if err != nil {
		return nil, err
	}
	passes := make([]pass, times)
	for i := range passes {
		p, count := &passes[i], 0.0
		for first := 0; first < labRows; first += chunk {
			answers, err := job.Feed(l.Context(), api.Chunk{Rows: api.Floats(l.series[first:][:chunk], 1), Start: first == 0})
			if err != nil {
				return passes[:i], err
			}
			for r, answer := range answers.Values.Values(nil) {
				if answers.Flags[r]&api.LockLost != 0 {
					p.lost++
				}
				if answers.Flags[r] == 0 && first+r+1 < labRows {
					off := math.Abs(answer - l.series[first+r+1])
					p.rms, p.worst, count = math.Hypot(p.rms, off), max(p.worst, off), count+1
				}
			}
		}
		p.rms /= math.Sqrt(count)
	}
	return passes, job.Cancel(l.Context(), false)
}

func (l laboratory) lock(c *client.Client) api.Lock {
	status, err := c.Status(l.Context())
	l.must(err)
	return status.Lock
}

// usual is a pass on the bench that trained the model.
func (l laboratory) usual() pass {
	passes, err := l.predict(l.open(labBench+labDrift, agent.Options{Seed: 9}), 1, labRows)
	l.must(err)
	return passes[0]
}

func TestNoWrongAnswerGoesUnflaggedWhileTheLaserIsOff(t *testing.T) {
	l := newLaboratory(t)
	usual := l.usual()
	for _, c := range []struct {
		at    float64
		chunk int
	}{{1.3, labRows}, {1.3, 1}, {0, labRows}}[:effort(3, 1)] {
		fault := fmt.Sprintf("fault = [{ kind = 'laser_off', at = %g, lasts = 1.2 }]", c.at)
		host := l.open(labBench+labDrift+fault, agent.Options{})
		passes, err := l.predict(host, 4, c.chunk)
		l.must(err)
		lost := 0
		for _, p := range passes {
			lost += p.lost
			if p.worst > 2*usual.worst {
				t.Errorf("%+v: an answer with no flag is off by %g, and usually at most by %g", c, p.worst, usual.worst)
			}
		}
		// At 2500 rows a second the darkness lasts for 3000 rows, less the time of probes.
		last, lock := passes[3], l.lock(host)
		if lost < 2000 || lost > 3300 || last.lost > 0 || !(last.rms < 1.15*usual.rms) || lock.Losses != 1 || lock.State != api.Locked {
			t.Errorf("%+v: %+v, usually %+v; %+v", c, passes, usual, lock)
		}
	}
}

func TestTrainingLeavesOutRowsWithoutLock(t *testing.T) {
	l := newLaboratory(t)
	usual := l.usual()
	brief := l.open(labBench+labDrift+"fault = [{ kind = 'laser_off', at = 0.4, lasts = 0.05 }]", agent.Options{})
	l.must(l.train(brief, api.Train{Name: "m", Force: true}, l.series))
	if got, lock := l.usual(), l.lock(brief); !(got.rms < 1.3*usual.rms) || lock.Glitches != 1 {
		t.Errorf("the error is %g, and usually %g; %+v", got.rms, usual.rms, lock)
	}
	dark := l.open(labBench+"fault = [{ kind = 'laser_off' }]", agent.Options{})
	if err := l.train(dark, api.Train{Name: "other"}, l.series); api.CodeOf(err) != api.Hardware {
		t.Errorf("training in the dark gives %v", err)
	}
}

func TestTrainingAndAStreamTogetherDoNotStarveTheLock(t *testing.T) {
	l := newLaboratory(t)
	usual := l.usual()
	a := l.start(labBench+labDrift, agent.Options{})
	trainer, streamer := l.join(a), l.join(a)
	seconds := effort(15, 2)
	var both errgroup.Group
	both.Go(func() error { return l.train(trainer, api.Train{}, slices.Repeat(l.series, seconds)) })
	passes, err := l.predict(streamer, 2, 1)
	l.must(errors.Join(err, both.Wait()))
	lock := l.lock(streamer)
	if !(passes[1].rms < 1.15*usual.rms) || passes[0].lost+passes[1].lost > 0 || lock.Seconds < float64(seconds) || lock.Residual > 5e-5 || lock.ProbeShare > 0.03 {
		t.Errorf("%+v, usually %+v; %+v", passes, usual, lock)
	}
}

func TestTheCanaryPassesABenchThatCalibrationMakesAlike(t *testing.T) {
	l := newLaboratory(t)
	usual := l.usual()
	for seed := range uint64(effort(20, 2)) {
		other := strings.NewReplacer("35000", "35350", "0.31", "2.2", "58982", "50000", "latency = 4", "latency = 7").Replace(labBench)
		passes, err := l.predict(l.open(other+labDrift, agent.Options{Seed: seed}), 1, labRows)
		if err != nil || !(passes[0].rms < 1.3*usual.rms) {
			t.Errorf("seed %d: %v, %+v, usually %+v", seed, err, passes, usual)
		}
	}
}

func TestTheCanaryRefusesAnUnmeasuredChangeOfVpi(t *testing.T) {
	l := newLaboratory(t)
	var options agent.Options
	options.Lock.Unlocked = true
	c := l.open(labBench+"drift = { vpi_ramp = 1e-3 }", options)
	_, err := l.predict(c, 10, labRows) // Vπ grows by 1%
	l.must(err)
	if _, err := l.predict(c, 1, labRows); api.CodeOf(err) != api.Incompatible {
		t.Errorf("got %v", err)
	}
}

func TestARefitMendsAModelOnAnotherBench(t *testing.T) {
	l := newLaboratory(t)
	usual := l.usual()
	c := l.open(strings.Replace(labBench, "0.37", "0.3", 1), agent.Options{})
	if _, err := l.predict(c, 1, labRows); api.CodeOf(err) != api.Incompatible || !strings.Contains(err.Error(), "lightloop refit m") {
		t.Fatalf("got %v", err)
	}
	l.must(l.train(c, api.Train{Name: "m", Refit: true}, l.series))
	if passes, err := l.predict(c, 1, labRows); err != nil || !(passes[0].rms < 1.3*usual.rms) {
		t.Errorf("%v, %+v, usually %+v", err, passes, usual)
	}
}
