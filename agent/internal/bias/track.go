package bias

import (
	"math"
	"time"

	"github.com/lightloop/lightloop/agent/api"
)

const (
	// gate is how many standard deviations a measurement may lie from its prediction.
	gate = 6
	// noiseJump is how many times the usual variance a probe's readings may have.
	noiseJump = 4
	// learning is the step in the logarithm of a tracker's wander for one measurement.
	learning = 0.02
)

// tracker is a Kalman filter for a level that wanders and has a rate, which wanders too. How much
// it wanders is learnt: if that is set too low, the surprises come in runs of one sign and are
// larger than expected, and if too high they alternate and are smaller.
type tracker struct {
	level, rate                             float64
	levelVariance, covariance, rateVariance float64

	wander float64 // variance that the level gains each second
	least  float64 // of wander, so that a long calm does not put the tracker to sleep
	most   float64 // and so that a storm does not leave it trusting anything
	bend   float64 // seconds over which the rate's wander moves the level as much as its own
	slack  float64 // a jump this small does no harm, however sure it is
	run    float64 // the recent surprises, smoothed
}

func (t *tracker) predict(dt float64) {
	rateWander := t.wander / (t.bend * t.bend) * dt
	t.level += t.rate * dt
	t.levelVariance += dt * (2*t.covariance + dt*(t.rateVariance+rateWander/3) + t.wander)
	t.covariance += dt * (t.rateVariance + rateWander/2)
	t.rateVariance += rateWander
}

func (t *tracker) update(surprise, variance float64) {
	total := t.levelVariance + variance
	gain, rateGain := t.levelVariance/total, t.covariance/total
	t.level += gain * surprise
	t.rate += rateGain * surprise
	t.rateVariance -= rateGain * t.covariance
	t.covariance *= 1 - gain
	t.levelVariance *= 1 - gain

	z := min(max(surprise/math.Sqrt(total), -gate), gate)
	evidence := z*t.run + gain*gain*(z*z-1)/2
	t.learn(1 + learning*max(evidence, -10))
	t.run = (1-gain)*t.run + math.Sqrt(gain*(2-gain))*z
}

func (t *tracker) learn(factor float64) { t.wander = min(max(t.wander*factor, t.least), t.most) }

func (t *tracker) restart(level, variance, rateVariance float64) {
	t.level, t.levelVariance, t.covariance, t.rateVariance, t.run = level, variance, 0, rateVariance, 0
}

// tracks follows each unknown of the curve, and the detector's noise.
type tracks struct {
	of     [unknowns]tracker
	scale  curve   // what a change of 1 means for each: a radian, or the whole of it
	noise  float64 // variance of one reading
	at     time.Duration
	jumped int // the unknown that last failed expects narrowly, or -1
}

// newTracks starts from guesses at the wander that are within a few decades of any usable bench.
func newTracks(c api.Calibration) tracks {
	half, perCode := c.Span.Value/2, math.Pi/2/c.Vpi.Value
	t := tracks{scale: curve{1, half, half, perCode}, noise: square(c.Noise.Value), jumped: -1}
	for i, guess := range [unknowns]struct{ level, wander, bend float64 }{
		phase:     {0, 1e-4, 3},
		amplitude: {half, 3e-5, 0.5},
		mean:      {c.Dark.Value + half, 3e-5, 0.5},
		slope:     {perCode, 1e-5, 10},
	} {
		wander := square(guess.wander * t.scale[i])
		t.of[i] = tracker{
			level: guess.level, bend: guess.bend, slack: 2e-4 * t.scale[i],
			wander: wander, least: wander / 100, most: square(2*maxResidual*t.scale[i]) / halfTransfer.Seconds(),
		}
	}
	return t
}

func (t *tracks) curve() (c curve) {
	for i := range c {
		c[i] = t.of[i].level
	}
	return c
}

func (t *tracks) predict(to time.Duration) {
	dt := (to - t.at).Seconds()
	for i := range t.of {
		t.of[i].predict(dt)
	}
	t.at = to
}

// surprise is how far each unknown of m is from its prediction, and the variance that the
// detector's noise gives it. The tracked noise is surer than that of one probe.
func (t *tracks) surprise(m measurement) (by, variance curve) {
	steadier := levelVariance(t.noise, m.count) / levelVariance(m.noise, m.count)
	for i := range by {
		by[i], variance[i] = m.curve[i]-t.of[i].level, m.variance[i]*steadier
	}
	by[phase] -= math.Pi * math.Round(by[phase]/math.Pi)
	return by, variance
}

// expects says what about m is too far from the prediction to be drift, if anything is.
func (t *tracks) expects(m measurement) error {
	if m.noise > noiseJump*(t.noise+1) {
		return refuse("the light was unsteady during a probe, by %.0f ADC codes rms", math.Sqrt(m.noise))
	}
	by, variance := t.surprise(m)
	for i, what := range [unknowns]string{"the phase jumped by %.2g rad", "the power jumped by %.2g of itself",
		"the dark level jumped by %.2g of the amplitude", "the modulator's gain jumped by %.2g of itself"} {
		excess := math.Abs(by[i]) / (t.of[i].slack + gate*math.Sqrt(t.of[i].levelVariance+variance[i]))
		if excess <= 1 {
			continue
		}
		if excess < 5 {
			t.jumped = i
		}
		return refuse(what, by[i]/t.scale[i])
	}
	return nil
}

func (t *tracks) update(m measurement) {
	by, variance := t.surprise(m)
	for i := range t.of {
		t.of[i].update(by[i], variance[i])
	}
	const memory = 20000 // readings
	t.noise += (m.noise - t.noise) * float64(steps*m.count) / memory
}

// quicken allows that a small jump was drift, faster than the tracker knew. If it was not, the tracker
// soon learns that again.
func (t *tracks) quicken() {
	if t.jumped >= 0 {
		t.of[t.jumped].learn(4)
		t.jumped = -1
	}
}

// restart forgets all but the wander, and Vπ, of which a probe away from quadrature says little.
func (t *tracks) restart(m measurement, perCode float64) {
	m.curve[slope], m.variance[slope] = perCode, square(vpiJump*perCode)
	const rate = 3e-3 // of scale each second: three times the fastest drift that is expected
	for i := range t.of {
		t.of[i].restart(m.curve[i], m.variance[i], square(rate*t.scale[i]))
		t.of[i].rate = 0
	}
	t.of[slope].rateVariance = 0 // Vπ is slow
	t.noise, t.at = m.noise, m.at
}

func square(x float64) float64 { return x * x }
