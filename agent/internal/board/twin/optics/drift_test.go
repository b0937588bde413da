package optics

import (
	"math"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %g, want %g ± %g", what, got, want, tolerance)
	}
}

func write(t *testing.T, o *Optics, frame ...byte) {
	t.Helper()
	if err := o.Bias().Tx(frame, nil); err != nil {
		t.Fatal(err)
	}
}

func TestRoughDriftsAsDescribed(t *testing.T) {
	phases := make([]float64, 400)
	for seed := range phases {
		o := New(preset(t, "rough"), uint64(seed))
		for range 15 {
			o.Sleep(time.Second)
		}
		phases[seed] = o.Truth().Phase - 0.31
		near(t, "the span at the swing's top", o.Truth().Span, 58982*0.99*1.005, 0.01)
	}
	mean, rms := stat.MeanStdDev(phases, nil)
	near(t, "the ramp", mean, 15e-3, 1.5e-4)
	near(t, "the walk", rms, 2e-4*math.Sqrt(15), 1e-4)
}

func TestReadingsCarryTheNoiseAsked(t *testing.T) {
	var readings []float64
	for _, r := range convert(New(preset(t, "lab"), 1), make([]int16, 50000)) {
		readings = append(readings, float64(r))
	}
	near(t, "the noise with rounding", stat.StdDev(readings, nil), math.Sqrt(16+1.0/12), 0.05)
}

func TestABiasStepSettlesAndThenRelaxes(t *testing.T) {
	b := preset(t, "lab")
	b.Bias.Settling, b.Drift = 20e-6, Drift{Relaxation: 0.1, RelaxationTime: 60}
	o := New(b, 1)
	write(t, o, 0x1c, 0, 0) // one Vπ up
	convert(o, make([]int16, 20))
	near(t, "the step after one time constant", o.Truth().Phase-1.93, math.Pi/2*(1-1/math.E), 1e-6)
	o.Sleep(time.Minute)
	near(t, "the step after a minute", o.Truth().Phase-1.93, math.Pi/2*(1-0.1*(1-1/math.E)), 1e-6)
}

func TestBiasDACCodingStepAndRails(t *testing.T) {
	for _, c := range []struct {
		bias  Bias
		frame []byte
		codes float64 // from midscale
	}{
		{Bias{}, []byte{0x18, 0, 0}, 0},
		{Bias{}, []byte{0x11, 0x23, 0x40}, 0x1234 - 0x8000},
		{Bias{TwosComplement: true}, []byte{0x1f, 0xff, 0xf0}, -1},
		{Bias{Step: 16}, []byte{0x18, 0x01, 0xf0}, 16},
		{Bias{Rails: [2]int{100, 40000}}, []byte{0x1f, 0xff, 0xf0}, 40000 - 0x8000},
	} {
		b := preset(t, "lab")
		b.Bias, b.Bias.Vpi = c.bias, 16384
		o := New(b, 1)
		write(t, o, c.frame...)
		near(t, "the phase", o.Truth().Phase, 1.93+c.codes*math.Pi/32768, 1e-12)
	}
	for _, frame := range [][]byte{{0x18, 0}, {0x18, 0, 0, 0}, {0x48, 0, 0}, {0x18, 0, 1}} {
		if New(preset(t, "lab"), 1).Bias().Tx(frame, nil) == nil {
			t.Errorf("the frame % x was taken", frame)
		}
	}
}

func TestFaultsStartAndEndOnTime(t *testing.T) {
	light := func(theta float64) float64 { return -29491 + 58982*math.Pow(math.Sin(theta), 2) }
	const code, rad = 8192, math.Pi / 8
	for kind, during := range map[string]float64{
		LaserOff: -29491, PhaseJump: light(1.93 + rad + 0.2), SignalUnplugged: light(1.93),
	} {
		b := preset(t, "lab")
		b.Detector.Noise, b.Faults = 0, []Fault{{Kind: kind, At: 10e-6, Lasts: 5e-6, Size: 0.2}}
		codes := make([]int16, 30)
		for i := range codes {
			codes[i] = code
		}
		for i, got := range convert(New(b, 1), codes)[b.Detector.Latency:] {
			want := light(1.93 + rad)
			if i >= 10 && i < 15 {
				want = during
			}
			near(t, kind, float64(got), want, 0.6)
		}
	}
}

func TestAnUnpluggedBiasDACLosesWrites(t *testing.T) {
	b := preset(t, "lab")
	b.Faults = []Fault{{Kind: BiasUnplugged, At: 1, Lasts: 1}}
	o := New(b, 1)
	o.Sleep(1500 * time.Millisecond)
	write(t, o, 0x18, 0, 0)
	o.Sleep(time.Second)
	near(t, "the phase at code 0", o.Truth().Phase, 1.93-math.Pi, 1e-12)
	write(t, o, 0x18, 0, 0)
	near(t, "the phase after a write", o.Truth().Phase, 1.93, 1e-12)
}
