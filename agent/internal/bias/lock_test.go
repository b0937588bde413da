package bias_test

import (
	"context"
	"math"
	"testing"
	"time"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/bias"
	"github.com/lightloop/lightloop/agent/internal/board/twin"
	"github.com/lightloop/lightloop/agent/internal/board/twin/optics"
	"github.com/lightloop/lightloop/agent/internal/fabric"
	"github.com/lightloop/lightloop/agent/internal/regs"
)

// A training job sends 20 rows of 400 nodes at a time, and a live stream one.
const job, stream = 8000, 400

// The loop is never idle, and the rough twin drifts to a rail of the bias DAC within the hour.
func TestHoldsThePhaseThroughABusyHour(t *testing.T) {
	hour, wraps := 3600.0, int64(1)
	if testing.Short() {
		hour, wraps = 40, 0
	}
	for _, c := range []struct {
		bench                 string
		noise, limit, seconds float64
		wraps                 int64
	}{{"lab", 4, 2e-5, 40, 0}, {"rough", 4, 5e-5, hour, wraps}, {"rough", 64, 1e-4, hour, wraps}} {
		b := preset(t, c.bench)
		b.Detector.Noise = c.noise
		r := newRig(t, b, 1, bias.Options{})
		rec, s := r.run(c.seconds, job), r.lock.Status()
		t.Logf("%s at %g LSB: %+v; residual %.2g", c.bench, c.noise, rec, s.Residual)
		if s.Wraps != c.wraps || rec.flagged > 0 || !(rec.rms.phase < c.limit) || rec.rms.power > 1e-4 || rec.rms.dark > 1e-4 || rec.share > 0.03 {
			t.Errorf("%s at %g LSB: %+v, with %d wraps", c.bench, c.noise, rec, s.Wraps)
		}
		honest := func(said, is, tolerance float64) bool { return math.Abs(said/is-1) < tolerance }
		if !honest(s.Residual, rec.rms.phase, 0.25) || !honest(s.ProbeShare, rec.share, 0.001) || !honest(s.Noise, c.noise, 0.02) {
			t.Errorf("%s at %g LSB: the status is %+v, and the truth %+v", c.bench, c.noise, s, rec)
		}
	}
}

func TestShortRowsCannotStarveTheLock(t *testing.T) {
	for _, samples := range []int{16, 100, stream, 950} {
		r := newRig(t, preset(t, "rough"), 1, bias.Options{})
		rec, s := r.run(6, samples), r.lock.Status()
		t.Logf("%d samples: %+v; share %.4f", samples, rec, s.ProbeShare)
		if rec.flagged > 0 || !(rec.rms.phase < 1e-4) || samples >= stream && s.ProbeShare > 0.03 {
			t.Errorf("%d samples: %+v, %+v", samples, rec, s)
		}
	}
}

func TestHoldsWhileIdle(t *testing.T) {
	r := newRig(t, preset(t, "rough"), 1, bias.Options{})
	for _, pause := range []time.Duration{10 * time.Millisecond, 100 * time.Millisecond, 5 * time.Second} {
		for range 200 {
			r.optics.Sleep(pause)
			must(t, r.lock.Maintain(context.Background()))
			if m := r.miss(); !r.lock.Holds() || math.Abs(m.phase) > 4e-4 {
				t.Fatalf("with pauses of %v: %+v, %+v", pause, m, r.lock.Status())
			}
		}
	}
	before := r.lock.Status()
	must(t, r.lock.Maintain(context.Background()))
	if after := r.lock.Status(); after != before || after.ProbeShare > 0.03 {
		t.Errorf("with the clock still, %+v became %+v", before, after)
	}
}

func TestUnwindsAtEitherRailWithoutSpoilingARow(t *testing.T) {
	for _, ramp := range []float64{0.1, -0.1} {
		b := preset(t, "rough")
		b.Drift.Ramp = ramp / 10
		b.Bias.Vpi = 30000 // the rails are 1.7 rad from the middle
		b.Modulator.Phase = math.Pi/4 + math.Copysign(1.55, ramp)
		r := newRig(t, b, 1, bias.Options{})
		rec, s := r.run(30, job), r.lock.Status()
		if s.Wraps != 1 || s.Relocks > 0 || rec.flagged > 0 || rec.worst > 4e-4 {
			t.Errorf("%+v, %+v", rec, s)
		}
	}
}

func TestTracksDarkLevelAndVpi(t *testing.T) {
	b := preset(t, "rough")
	b.Drift.DarkRamp, b.Drift.VpiRamp = 20, 1e-4
	b.Faults = []optics.Fault{{Kind: optics.PhaseJump, At: 15, Size: 1}} // a relock must keep what was tracked
	r := newRig(t, b, 1, bias.Options{})
	if rec := r.run(60, job); rec.flagged > 1 || !(rec.rms.phase < 1e-4) || rec.rms.dark > 1e-4 || rec.rms.vpi > 1.5e-4 {
		t.Errorf("%+v, %+v", rec, r.lock.Status())
	}
}

func TestLearnsHowFastThePhaseWanders(t *testing.T) {
	for _, walk := range []float64{2e-5, 2e-3} {
		b := preset(t, "rough")
		b.Drift.Walk = walk
		r := newRig(t, b, 1, bias.Options{})
		r.run(20, job)
		rec := r.run(40, job)
		if said := r.lock.Status().Residual; rec.flagged > 0 || !(said < 2*rec.rms.phase && said > rec.rms.phase/2) {
			t.Errorf("with a walk of %g the residual is said to be %.2g: %+v", walk, said, rec)
		}
	}
}

func TestUnlockedOnlyWatches(t *testing.T) {
	r := newRig(t, preset(t, "rough"), 1, bias.Options{Unlocked: true})
	point := r.lock.Point()
	rec, s := r.run(20, job), r.lock.Status()
	if drift := r.miss().phase; r.lock.Point() != point || rec.flagged > 0 || s.State != api.Unlocked ||
		drift < 0.015 || math.Abs(s.Drift-drift) > 3e-4 || math.Abs(s.Residual-drift) > 3e-4 {
		t.Errorf("the phase drifted by %g: %+v, %+v", drift, rec, s)
	}
}

func TestTheTableIsAlwaysLocked(t *testing.T) {
	b := twin.Digital()
	d, err := fabric.Open(b)
	must(t, err)
	l, err := bias.Start(context.Background(), d, bias.Options{})
	must(t, err)
	must(t, l.Maintain(context.Background()))
	must(t, l.Calibrate(context.Background()))
	want := bias.Point{CodesPerRadian: 65536 / math.Pi, Phase: math.Pi / 4}
	if l.Point() != want || !l.Holds() || l.Probes(nil, job) != 0 || b.Core().Read(regs.Modulator) != 0 {
		t.Errorf("%+v, %+v", l.Point(), l.Status())
	}
}
