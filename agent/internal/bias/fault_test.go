package bias_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"periph.io/x/conn/v3/spi"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/bias"
	"github.com/lightloop/lightloop/agent/internal/board/twin"
	"github.com/lightloop/lightloop/agent/internal/board/twin/optics"
	"github.com/lightloop/lightloop/agent/internal/fabric"
)

func TestFaultsAreFlaggedAndOutlived(t *testing.T) {
	for _, samples := range []int{job, stream} {
		for _, f := range []optics.Fault{
			{Kind: optics.LaserOff, At: 1, Lasts: 2},
			{Kind: optics.LaserOff, At: 0, Lasts: 3},
			{Kind: optics.LaserOff, At: 0.06, Lasts: 0.01}, // during the bias sweep
			{Kind: optics.SignalUnplugged, At: 1, Lasts: 2},
			{Kind: optics.BiasUnplugged, At: 1, Lasts: 2},
		} {
			b := preset(t, "rough")
			b.Faults = []optics.Fault{f}
			r := newRig(t, b, 1, bias.Options{})
			r.run(f.At-0.01, samples)
			end := f.At + f.Lasts
			for r.optics.Now().Seconds() < end-0.02 { // a later attempt may outlast the fault
				// A glance cannot see a small change of phase, but it always sees darkness.
				grace := map[string]float64{optics.BiasUnplugged: 0.01}[f.Kind]
				if tr := r.transfer(samples); !tr.flagged && tr.ended.Seconds() > f.At+grace {
					t.Fatalf("%+v: rows that ended at %v are not flagged", f, tr.ended)
				}
			}
			if s := r.lock.Status(); s.State != api.Lost || s.Cause == "" || s.Losses != 1 {
				t.Errorf("%+v: %+v", f, s)
			}
			back := r.run(end+1, samples)
			t.Logf("%+v, %d samples: flagged for %.0f ms more", f, samples, 1000*float64(back.flagged)/float64(back.transfers))
			rec, s := r.run(end+2, samples), r.lock.Status()
			if back.worst > 5e-4 || rec.flagged > 0 || !(rec.rms.phase < 1e-4) || s.Relocks != 1 || s.Cause != "" {
				t.Errorf("%+v: %+v then %+v, %+v", f, back, rec, s)
			}
		}
	}
}

func TestRidesOutAGlitch(t *testing.T) {
	for _, kind := range []string{optics.LaserOff, optics.SignalUnplugged} {
		b := preset(t, "rough")
		b.Faults = []optics.Fault{{Kind: kind, At: 1, Lasts: 0.02}}
		r := newRig(t, b, 1, bias.Options{})
		rec, s := r.run(2, job), r.lock.Status()
		if rec.flagged < 2 || rec.flagged > 5 || rec.worst > 3e-4 || s.Glitches != 1 || s.Relocks+s.Losses > 0 || s.State != api.Locked {
			t.Errorf("%s: %+v, %+v", kind, rec, s)
		}
	}
}

func TestRelocksAfterAPhaseJump(t *testing.T) {
	for _, size := range []float64{1.5e-3, -0.02, 0.8, math.Pi / 2, -2.5} {
		b := preset(t, "rough")
		b.Faults = []optics.Fault{{Kind: optics.PhaseJump, At: 1, Size: size}}
		r := newRig(t, b, 1, bias.Options{})
		rec, s := r.run(2, job), r.lock.Status()
		if rec.flagged < 1 || rec.flagged > 2 || rec.worst > 3e-4 || s.Relocks != 1 || s.Losses > 0 {
			t.Errorf("by %g: %+v, %+v", size, rec, s)
		}
	}
}

func TestLosesTheLockWhenTheBiasCannotFollow(t *testing.T) {
	b := preset(t, "rough")
	b.Modulator.Phase = math.Pi/4 + 32768/b.Bias.Vpi*math.Pi/2 // quadrature falls at code 0 of the bias DAC
	b.Drift = optics.Drift{Ramp: 0.005}
	b.Faults = []optics.Fault{{Kind: optics.BiasUnplugged, At: 1}}
	r := newRig(t, b, 1, bias.Options{})
	r.run(1.1, job)
	if rec, s := r.run(15, job), r.lock.Status(); rec.worst > 4e-4 || s.State != api.Lost || !strings.Contains(s.Cause, "does not bring the phase back") {
		t.Errorf("%+v, %+v", rec, s)
	}
}

// Faults of any length strike at any time: in a calibration, a probe, a move of the bias, a relock.
func TestNeverClaimsALockThatIsNotThere(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 7))
	kinds := []string{optics.LaserOff, optics.PhaseJump, optics.BiasUnplugged, optics.SignalUnplugged}
	for seed := range trials(300) {
		b := randomBench(t, random)
		for range 6 {
			b.Faults = append(b.Faults, optics.Fault{Kind: kinds[random.IntN(len(kinds))], At: 0.6 * math.Pow(random.Float64(), 2),
				Lasts: 0.2 * math.Pow(10, -4*random.Float64()), Size: random.NormFloat64()})
		}
		r := newRig(t, b, seed, bias.Options{})
		for now := 0.0; now < 2; now = r.optics.Now().Seconds() {
			tr := r.transfer(job)
			// A fault that starts and ends between two probes cannot be seen.
			unseen := slices.ContainsFunc(b.Faults, func(f optics.Fault) bool {
				end := tr.ended.Seconds()
				return f.Lasts < 0.01 && f.At < end && f.At+f.Lasts > end-0.01
			})
			for _, m := range tr.misses {
				if right := math.Abs(m.phase) < 2e-3 && math.Abs(m.power) < 3e-3 && math.Abs(m.vpi) < 3e-3; !right && !tr.flagged && !unseen {
					t.Fatalf("%+v: at %v: %+v, %+v", b, tr.ended, m, r.lock.Status())
				}
			}
			if tr.flagged && now > 1.8 {
				t.Fatalf("%+v: no lock a second after the last fault: %+v", b, r.lock.Status())
			}
		}
		if c := r.lock.Calibration(); c.Latency != b.Detector.Latency || math.Abs(c.Response[0]+b.Detector.Leak-1) > 0.003 {
			t.Fatalf("%+v: the latency is said to be %d, and the response %v", b, c.Latency, c.Response)
		}
	}
}

func TestADriverFaultIsReturnedAndOutlived(t *testing.T) {
	r := newRig(t, preset(t, "rough"), 1, bias.Options{})
	r.optics.Sleep(time.Second)
	r.board.Inject(twin.Fault{Stall: true})
	if err := r.lock.Maintain(context.Background()); api.CodeOf(err) != api.Hardware || r.lock.Holds() {
		t.Fatalf("%v, %+v", err, r.lock.Status())
	}
	r.run(r.optics.Now().Seconds()+3, job) // it rests for as long as the stall took
	if rec := r.run(r.optics.Now().Seconds()+1, job); rec.flagged > 0 || rec.worst > 3e-4 {
		t.Errorf("%+v, %+v", rec, r.lock.Status())
	}
}

// brokenBus keeps the frames for the bias DAC, and fails each.
type brokenBus struct {
	*optics.Optics
	spi.Conn
	frames [][]byte
}

func (b *brokenBus) Bias() spi.Conn { return b }

func (b *brokenBus) Tx(w, _ []byte) error {
	b.frames = append(b.frames, w)
	return errors.New("no such device")
}

func TestABrokenBusIsALossWithItsCause(t *testing.T) {
	for twosComplement, midscale := range map[bool][]byte{false: {0x18, 0, 0}, true: {0x10, 0, 0}} {
		bus := &brokenBus{Optics: optics.New(preset(t, "lab"), 1)}
		d, err := fabric.Open(twin.Bench("twin", bus))
		must(t, err)
		l, err := bias.Start(context.Background(), d, bias.Options{TwosComplement: twosComplement})
		must(t, err)
		if s := l.Status(); s.State != api.Lost || !strings.Contains(s.Cause, "no such device") || !slices.Equal(bus.frames[0], midscale) {
			t.Errorf("after the frames % x: %+v", bus.frames, s)
		}
	}
}

func TestRefusesAPhaseThatWandersTooFast(t *testing.T) {
	for _, walk := range []float64{0.02, 0.2} {
		b := preset(t, "rough")
		b.Drift.Walk = walk
		r := newRig(t, b, 1, bias.Options{})
		r.run(3, job)
		if rec, s := r.run(10, job), r.lock.Status(); rec.flagged < rec.transfers || s.State != api.Lost {
			t.Errorf("with a walk of %g: %+v, %+v", walk, rec, s)
		}
	}
}

func TestIsAsGoodAsEverAfterManyKnocks(t *testing.T) {
	b := preset(t, "rough")
	for i := range 40 {
		b.Faults = append(b.Faults, optics.Fault{Kind: optics.PhaseJump, At: 1 + 0.05*float64(i), Size: 0.05})
	}
	r := newRig(t, b, 1, bias.Options{})
	r.run(3.1, job)
	if rec := r.run(4, job); rec.flagged > 0 || !(rec.rms.phase < 1e-4) {
		t.Errorf("%+v, %+v", rec, r.lock.Status())
	}
}
