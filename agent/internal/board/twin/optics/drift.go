package optics

import (
	"math"
	"math/rand/v2"
	"time"
)

// slowState is what the drift remembers.
type slowState struct {
	random  *rand.Rand
	at      time.Duration
	walk    float64 // rad
	relaxed float64 // rad of the bias that the crystal has undone
	truth   Truth
}

// advance brings the drift, the bias and the faults up to the present, and sets o.until.
func (o *Optics) advance() Truth {
	b, s := &o.bench, &o.slow
	t, dt := o.now.Seconds(), max(o.now-s.at, 0).Seconds()
	s.at = o.now
	o.until = (o.now/(block*tick) + 1) * block * tick

	if b.Drift.Walk != 0 && dt > 0 {
		s.walk += b.Drift.Walk * math.Sqrt(dt) * s.random.NormFloat64()
	}
	if b.Drift.Relaxation != 0 {
		s.relaxed -= (b.Drift.Relaxation*o.bias.target - s.relaxed) * math.Expm1(-dt/b.Drift.RelaxationTime)
	}
	power := 1.0
	if b.Drift.PowerSwing != 0 {
		power += b.Drift.PowerSwing * math.Sin(2*math.Pi*t/b.Drift.PowerPeriod)
	}
	null := 0.0
	if b.Modulator.ExtinctionDB != 0 {
		null = math.Exp(-b.Modulator.ExtinctionDB / 10 * math.Ln10)
	}
	s.truth = Truth{
		Phase:          b.Modulator.Phase + b.Drift.Ramp*t + s.walk - s.relaxed,
		CodesPerRadian: b.Modulator.Vpi * math.Exp(b.Drift.VpiRamp*t) / (math.Pi / 2),
		Dark:           b.Detector.Dark + b.Drift.DarkRamp*t,
		Span:           b.Detector.Span * power,
	}
	o.applyFaults()
	s.truth.Dark += null * s.truth.Span
	s.truth.Span *= 1 - null
	s.truth.Phase += o.bias.settle(dt)
	if o.bias.output != o.bias.target {
		o.until = o.now + tick
	}
	return s.truth
}

// applyFaults also brings o.until forward to the next time that a fault starts or ends.
func (o *Optics) applyFaults() {
	truth, wasUnplugged := &o.slow.truth, o.bias.unplugged
	o.bias.unplugged = false
	for _, f := range o.bench.Faults {
		start, end := duration(f.At), duration(f.At+f.Lasts)
		if o.now < start {
			o.until = min(o.until, start)
			continue
		}
		if f.Lasts > 0 {
			if o.now >= end {
				continue
			}
			o.until = min(o.until, end)
		}
		switch f.Kind {
		case LaserOff:
			truth.Span = 0
		case PhaseJump:
			truth.Phase += f.Size
		case SignalUnplugged:
			truth.CodesPerRadian = math.Inf(1)
		case BiasUnplugged:
			o.bias.unplugged = true
		}
	}
	if o.bias.unplugged && !wasUnplugged {
		o.bias.set(0)
	}
}

func duration(seconds float64) time.Duration {
	return time.Duration(math.Round(seconds * float64(time.Second)))
}
