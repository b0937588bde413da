package bias_test

import (
	"context"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/bias"
	"github.com/lightloop/lightloop/agent/internal/board/twin/optics"
	"github.com/lightloop/lightloop/agent/internal/regs"
)

// An uncertainty is honest if the errors, in units of it, have an rms near 1.
func TestUncertaintiesAreHonest(t *testing.T) {
	b := preset(t, "rough")
	b.Drift = optics.Drift{}
	errors := map[string][]float64{}
	for seed := range uint64(60) {
		c := newRig(t, b, seed, bias.Options{}).lock.Calibration()
		note := func(name string, e api.Estimate, truth float64) {
			errors[name] = append(errors[name], (e.Value-truth)/e.Sigma)
		}
		note("Vπ", c.Vpi, b.Modulator.Vpi)
		note("bias Vπ", c.BiasVpi, b.Bias.Vpi)
		note("phase", c.Phase, b.Modulator.Phase)
		note("span", c.Span, 0.99*b.Detector.Span)
		note("dark level", c.Dark, b.Detector.Dark+0.01*b.Detector.Span)
		note("noise", c.Noise, b.Detector.Noise)
		for i, tap := range c.Response[:5] {
			note("response", api.Estimate{Value: tap, Sigma: c.ResponseSigma}, 0.63*math.Pow(0.37, float64(i)))
		}
	}
	for name, z := range errors {
		if rms := math.Sqrt(stat.MomentAbout(2, z, 0, nil)); !(rms > 0.6 && rms < 1.35) {
			t.Errorf("the %s errs by %.2f of its uncertainty, rms", name, rms)
		}
	}
}

func TestFindsEveryLatency(t *testing.T) {
	for latency := 1; latency <= regs.MaxLatency; latency++ {
		for _, name := range []string{"lab", "rough"} {
			b := preset(t, name)
			b.Detector.Latency = latency
			r := newRig(t, b, 1, bias.Options{})
			if got := r.board.Core().Read(regs.Latency); int(got) != latency || r.lock.Calibration().Latency != latency {
				t.Errorf("%s: LATENCY is %d, want %d", name, got, latency)
			}
		}
	}
}

func TestRefusesWithTheCause(t *testing.T) {
	for _, c := range []struct {
		spoil func(*optics.Bench)
		want  string
	}{
		{func(b *optics.Bench) { b.Faults = []optics.Fault{{Kind: optics.LaserOff}} }, "check the laser"},
		{func(b *optics.Bench) { b.Faults = []optics.Fault{{Kind: optics.SignalUnplugged}} }, "loop DAC's cable"},
		{func(b *optics.Bench) { b.Faults = []optics.Fault{{Kind: optics.BiasUnplugged}} }, "does not move the phase"},
		{func(b *optics.Bench) { b.Detector.Span = 12000 }, "the light spans"},
		{func(b *optics.Bench) { b.Detector.Span = 70000 }, "limit of the ADC"},
		{func(b *optics.Bench) { b.Detector.Latency = 13 }, "latency"},
		{func(b *optics.Bench) { b.Detector.Latency, b.Detector.Leak = 16, 0 }, "latency"},
		{func(b *optics.Bench) { b.Modulator.Vpi = 60000 }, "loop DAC's amplifier"},
		{func(b *optics.Bench) { b.Modulator.Vpi = 6000 }, "loop DAC's amplifier"},
		{func(b *optics.Bench) { b.Bias.Vpi = 33000 }, "range is too small"},
		{func(b *optics.Bench) { b.Bias.Rails = [2]int{20000, 45000} }, "range is too small"},
		{func(b *optics.Bench) { b.Bias.TwosComplement = true }, "twos_complement"},
		{func(b *optics.Bench) { b.Bias.Settling = 5e-3 }, "settle_microseconds"},
		{func(b *optics.Bench) { b.Bias.Vpi = 700 }, "small steps"},
		{func(b *optics.Bench) { b.Bias.Step = 4096 }, "bias DAC"},
	} {
		b := preset(t, "rough")
		c.spoil(&b)
		r := newRig(t, b, 1, bias.Options{})
		if s := r.lock.Status(); s.State != api.Lost || !strings.Contains(s.Cause, c.want) {
			t.Errorf("got %s: %q; want lost, with %q", s.State, s.Cause, c.want)
		}
		if rec := r.run(1.5, 8000); rec.flagged != rec.transfers {
			t.Errorf("%q: unflagged rows: %+v", c.want, rec)
		}
		if err := r.lock.Calibrate(context.Background()); err == nil || api.CodeOf(err) != api.Hardware {
			t.Errorf("%q: Calibrate gives %v", c.want, err)
		}
	}
}

func TestLocksOnOddButSoundBenches(t *testing.T) {
	for name, change := range map[string]func(*optics.Bench, *bias.Options){
		"two's complement": func(b *optics.Bench, o *bias.Options) { b.Bias.TwosComplement, o.TwosComplement = true, true },
		"slow bias":        func(b *optics.Bench, o *bias.Options) { b.Bias.Settling, o.SettleMicroseconds = 1e-3, 15000 },
		"inverted bias":    func(b *optics.Bench, _ *bias.Options) { b.Bias.Vpi *= -1 },
		"coarse bias":      func(b *optics.Bench, _ *bias.Options) { b.Bias.Step = 256 },
		"lopsided rails":   func(b *optics.Bench, _ *bias.Options) { b.Bias.Vpi, b.Bias.Rails = 8000, [2]int{500, 25000} },
		"no noise":         func(b *optics.Bench, _ *bias.Options) { b.Detector.Noise = 0 },
		"dim":              func(b *optics.Bench, _ *bias.Options) { b.Detector.Span, b.Detector.Noise = 20000, 16 },
		"long leak":        func(b *optics.Bench, _ *bias.Options) { b.Detector.Leak = 0.75 },
		"ringing": func(b *optics.Bench, _ *bias.Options) {
			b.Detector.Leak, b.Detector.Response = 0, []float64{0.3, 0.73, -0.05, 0.02}
		},
	} {
		b, opts := preset(t, "rough"), bias.Options{}
		change(&b, &opts)
		r := newRig(t, b, 1, opts)
		if rec := r.run(12, 8000); rec.flagged > 0 || !(rec.rms.phase < 1e-4) || rec.rms.power > 1e-4 {
			t.Errorf("%s: %+v, %+v", name, rec, r.lock.Status())
		}
	}
}

func randomBench(t testing.TB, random *rand.Rand) optics.Bench {
	between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
	b := preset(t, "rough")
	b.Modulator.Vpi = 32768 * between(0.7, 1.3)
	b.Modulator.Phase = between(0, math.Pi)
	b.Detector.Latency = 1 + random.IntN(8)
	b.Detector.Leak = between(0, 0.5)
	b.Detector.Noise = between(0, 256)
	b.Bias.Vpi = 16384 * between(0.7, 1.3) * float64(1-2*random.IntN(2))
	b.Bias.Step = 1 << random.IntN(5)
	b.Drift.Ramp *= between(-1, 1)
	return b
}

// The first 200 benches have room to unwind. The rest have random rails, and may not.
func TestRandomBenches(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 200))
	var refusals int
	var worst record
	for seed := range trials(250) {
		b := randomBench(t, random)
		if seed >= trials(200) {
			b.Bias.Rails = [2]int{random.IntN(25000), 65535 - random.IntN(25000)}
		}
		r := newRig(t, b, seed, bias.Options{})
		if s := r.lock.Status(); s.State != api.Locked {
			refusals++
			// A bench may be refused only if it lacks 2 Vπ, the guards, and two sweep steps at each rail.
			room := float64(b.Bias.Rails[1]-b.Bias.Rails[0]-4*1024) / math.Abs(b.Bias.Vpi)
			if !strings.Contains(s.Cause, "range is too small") || b.Bias.Rails[1] == 0 || room > 2.13 {
				t.Errorf("%+v: %s: %s", b, s.State, s.Cause)
			}
			continue
		}
		rec := r.run(3, 8000)
		if rec.flagged > 0 || rec.worst > 1e-3 || !(rec.rms.phase < 2.5e-4) || rec.rms.power > 3e-4 || rec.rms.vpi > 3e-4 ||
			rec.share > 0.03 || r.lock.Calibration().Latency != b.Detector.Latency {
			t.Errorf("%+v: %+v, %+v", b, rec, r.lock.Status())
		}
		worst.rms.phase, worst.worst, worst.share = max(worst.rms.phase, rec.rms.phase), max(worst.worst, rec.worst), max(worst.share, rec.share)
	}
	t.Logf("%d refused; the worst of the rest: %.2g rad rms, %.2g at any time, %.2f%% of the time", refusals, worst.rms.phase, worst.worst, 100*worst.share)
	if refusals == 0 {
		t.Error("no bench tried the refusal")
	}
}

// BenchmarkStart is what every command on a twin with optics pays.
func BenchmarkStart(b *testing.B) {
	bench := preset(b, "lab")
	for b.Loop() {
		newRig(b, bench, 1, bias.Options{})
	}
}
