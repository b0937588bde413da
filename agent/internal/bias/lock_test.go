package bias_test

import (
	"testing"

	"github.com/lightloop/lightloop/agent/internal/bias"
)

func TestHoldsThePhaseWithinItsShareOfTheTime(t *testing.T) {
	for _, c := range []struct {
		bench        string
		noise, limit float64
	}{{"lab", 4, 2e-5}, {"rough", 4, 5e-5}, {"rough", 64, 1e-4}} {
		b := preset(t, c.bench)
		b.Detector.Noise = c.noise
		r := newRig(t, b, 1, bias.Options{})
		rec := r.run(30, 8000)
		t.Logf("%s at %g LSB: %+v\n%+v", c.bench, c.noise, rec, r.lock.Status())
		if rec.flagged > 0 || !(rec.rms.phase < c.limit) || rec.rms.power > 1e-4 || rec.rms.dark > 1e-4 || rec.share > 0.03 {
			t.Errorf("%s at %g LSB: %+v", c.bench, c.noise, rec)
		}
	}
}
