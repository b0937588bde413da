package bias

import (
	"context"
	"math"
	"time"

	"github.com/lightloop/lightloop/agent/internal/regs"
)

// MaxProbes is the most beats that Probes writes.
const MaxProbes = 1020

const (
	tick = time.Microsecond
	// share is the part of each transfer that the lock may add to it. With the bias DAC's moves,
	// the lock stays under 3% of the loop's time.
	share = 0.0295
	// After staleAfter with no transfer, Maintain probes by itself, with idleHold readings a step.
	staleAfter = 25 * time.Millisecond
	idleHold   = 80
	// leastHold is the fewest readings a step from which the noise can be judged.
	leastHold = 12

	steps = 5
	// leastAmplitude is what the trim's largest gain can bring to LIGHT_SPAN, and a tenth to spare.
	leastAmplitude = 1.1 * regs.LightSpan / 2 * (1 << regs.GainShift) / regs.MaxGain
	// distortion is the misfit, as a part of the amplitude, that a sound bench may have.
	distortion = 0.005
)

// pattern is the staircase that a probe sends: the middle of the curve's rising side, its trough
// and peak, and the middles of the falling sides beyond them. Those give phase, power, dark level
// and Vπ all but independently, and leave one degree of freedom to show that something is wrong.
type pattern struct {
	codes  [steps]float64
	fitter *fitter
	skip   int // readings at the start of each step that still remember the one before
	rise   int // ticks until a step is nine tenths done
}

// peak is the step at which the light is brightest.
const peak = 3

func (p *pattern) tune(radiansPerCode float64) {
	quarter := math.Round(math.Pi / 4 / radiansPerCode)
	half := min(2*quarter, math.MaxInt16)
	p.codes = [steps]float64{-half, -quarter, 0, quarter, half}
	p.fitter = newFitter(p.codes[:], curve{slope: radiansPerCode})
}

// measurement is what one probe found.
type measurement struct {
	at              time.Duration
	curve, variance curve
	misfit          float64 // ADC codes
	noise           float64 // variance of one reading
	count           int     // readings in each step's mean
}

// average gives the mean of each equal step of the readings after its first skip, and the variance
// about those means. Readings may be whole replies, whose upper half it ignores.
func average[T int16 | uint32](levels []float64, readings []T, skip int) (noise float64, count int) {
	length := len(readings) / len(levels)
	count = length - skip
	for i := range levels {
		var sum, squares int64
		for _, reading := range readings[i*length+skip : (i+1)*length] {
			r := int64(int16(reading))
			sum += r
			squares += r * r
		}
		levels[i] = float64(sum) / float64(count)
		noise += float64(squares) - levels[i]*float64(sum)
	}
	return max(noise, 0) / float64(len(levels)*(count-1)), count
}

func read[T int16 | uint32](l *Lock, readings []T) measurement {
	var levels [steps]float64
	m := measurement{at: l.now()}
	m.noise, m.count = average(levels[:], readings, l.pattern.skip)
	m.curve, m.misfit = l.pattern.fitter.fit(levels[:])
	m.variance = l.pattern.fitter.variance(m.curve, levelVariance(m.noise, m.count))
	l.schedule.probed = m.at
	l.status.Probes++
	return m
}

func (m measurement) checkLight() error {
	if m.curve[amplitude] < leastAmplitude {
		return tooDim(2 * m.curve[amplitude])
	}
	if math.Abs(m.curve[mean])+m.curve[amplitude]+2*math.Sqrt(m.noise) > math.MaxInt16 {
		return errClips
	}
	return nil
}

func (m measurement) check() error {
	if err := m.checkLight(); err != nil {
		return err
	}
	if m.misfit > distortion*m.curve[amplitude]+gate*math.Sqrt(levelVariance(m.noise, m.count)) {
		return refuse("a probe lies %.0f ADC codes off the calibrated curve: check the laser, and that the bias settles within settle_microseconds", m.misfit)
	}
	return nil
}

var errClips = refuse("the light reaches a limit of the ADC: lower the laser's power or the detector's gain, or shift its offset")

func tooDim(span float64) error {
	return refuse("the light spans %.0f ADC codes, and at least %.0f are needed: check the laser, the fibres and the loop DAC's cable", span, 2*leastAmplitude)
}

// staircase holds each code for length ticks, with the loop open.
func (l *Lock) staircase(ctx context.Context, codes []float64, length int) ([]int16, error) {
	sent := make([]int16, len(codes)*length)
	for i, code := range codes {
		for j := range length {
			sent[i*length+j] = int16(code)
		}
	}
	readings := make([]int16, len(sent))
	l.schedule.spent += time.Duration(len(sent)+l.path.Latency) * tick
	return readings, l.driver.Probe(ctx, sent, readings)
}

// measure probes in a transfer of its own, with count readings a step.
func (l *Lock) measure(ctx context.Context, count int) (measurement, error) {
	readings, err := l.staircase(ctx, l.pattern.codes[:], l.pattern.skip+count)
	if err != nil {
		return measurement{}, err
	}
	return read(l, readings), nil
}

// preciseHold is the readings a step that give the phase to 3e-5 rad, within the limits of time.
func (l *Lock) preciseHold() int {
	one := l.pattern.fitter.variance(l.tracks.curve(), l.tracks.noise)[phase]
	return int(min(max(one/square(3e-5), idleHold), 1000))
}

// schedule shares out the loop's time.
type schedule struct {
	started, probed time.Duration
	spent           time.Duration // by the lock, since started
	credit          float64       // ticks that transfers have earned for probes
	glance          bool          // the probe in flight only looks for light
}

// Probes writes the beats that are to follow a transfer of so many run samples, and counts them.
// When the transfers so far have not earned a whole staircase, a few beats still look for light.
func (l *Lock) Probes(beats []uint32, samples int) int {
	if l.ideal() || !l.Holds() {
		return 0
	}
	s, p := &l.schedule, &l.pattern
	pause := l.path.Latency + l.path.Replay // the drain after the probe, and the replay after that
	earned := share * float64(samples)
	s.credit = min(s.credit+earned, float64(MaxProbes+pause))
	length := (int(s.credit) - pause) / steps
	if s.glance = length < p.skip+leastHold; s.glance {
		s.credit -= min(float64(p.rise), earned/2) // short rows must not starve the staircases
		s.spent += time.Duration(p.rise) * tick
		fill(beats[:p.rise], p.codes[peak])
		return p.rise
	}
	for i, code := range p.codes {
		fill(beats[i*length:][:length], code)
	}
	s.credit -= float64(steps*length + pause)
	s.spent += time.Duration(steps*length+pause) * tick
	return steps * length
}

func fill(beats []uint32, code float64) {
	beat := regs.OpProbe<<16 | uint32(uint16(int16(code)))
	for i := range beats {
		beats[i] = beat
	}
}

// Observe takes the replies to the beats of the last call to Probes.
func (l *Lock) Observe(replies []uint32) {
	switch c := l.tracks.curve(); {
	case len(replies) == 0:
	case !l.schedule.glance:
		if err := l.follow(read(l, replies)); err != nil {
			l.fail(err)
		}
	case !l.options.Unlocked && float64(int16(replies[len(replies)-1])) < c[mean]+c[amplitude]/2:
		l.fail(refuse("the light is missing at the curve's peak: check the laser and the fibres"))
	}
}
