// Package bias calibrates the optics and holds them at their working point. It learns about them
// only through probe beats and the bias DAC:
//
//	sweeps -> calibration -> probe pattern
//	probes -> fit -> trackers -> trim (power, dark level)
//	                          -> Point (the last few milliradians, for OFFSET)
//	                          -> bias DAC (the rest)
//
// The bias DAC keeps θ near π/4 at code 0, where the loop DAC has equal room on both sides. A model
// reaches its own working point from there through OFFSET. docs/bias.md gives the reasons.
package bias

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/fabric"
	"github.com/lightloop/lightloop/agent/internal/regs"
)

// Options hold what differs between boards. The zero value is the default.
type Options struct {
	// TwosComplement must match the MAX5316's TC/SB pin. The default is straight binary.
	TwosComplement bool `toml:"twos_complement"`
	// SettleMicroseconds is the wait after a write to the bias DAC, for its amplifier. The default is 500.
	SettleMicroseconds int `toml:"settle_microseconds"`
	// Unlocked calibrates once and then measures the drift without correcting or flagging it.
	Unlocked bool `toml:"unlocked"`
}

const (
	defaultSettle = 500 * time.Microsecond
	maxSettle     = 100 * time.Millisecond
	// nominalVpi is the table's, in loop DAC codes.
	nominalVpi = 32768
)

// Point is the modulator's state: θ = Phase + code/CodesPerRadian.
type Point struct{ CodesPerRadian, Phase float64 }

// Lock holds one modulator. It is not safe for concurrent use, and has the driver to itself during
// each call.
type Lock struct {
	driver  *fabric.Driver
	options Options
	dac     dac

	calibration api.Calibration
	calibrated  bool // and nothing has contradicted it
	path        fabric.Path
	pattern     pattern
	tracks      tracks
	point       Point
	trim        fabric.Trim
	schedule    schedule

	status    api.Lock // the state, its cause and the counters
	failedAt  time.Duration
	retryAt   time.Duration
	steeredTo float64 // the phase that the last steering left
	origin    float64 // the phase as it would be with no drift
}

// refusal is a fault of the optics, which the lock outlives, as opposed to one of the driver.
type refusal struct{ error }

func refuse(format string, args ...any) error { return refusal{fmt.Errorf(format, args...)} }

func refused(err error) bool {
	_, is := errors.AsType[refusal](err)
	return is
}

// Start calibrates and locks, or selects the table on a board without optics. If the optics fail,
// the Lock is lost, says why, and keeps trying in Maintain.
func Start(ctx context.Context, d *fabric.Driver, opts Options) (*Lock, error) {
	settle := time.Duration(opts.SettleMicroseconds) * time.Microsecond
	if opts.SettleMicroseconds < 0 || opts.SettleMicroseconds > int(maxSettle.Microseconds()) {
		return nil, api.Errorf(api.Invalid, "settle_microseconds is %d: it must be from 0 to %d", opts.SettleMicroseconds, maxSettle.Microseconds())
	}
	if settle == 0 {
		settle = defaultSettle
	}
	l := &Lock{
		driver: d, options: opts,
		dac:         dac{conn: d.Bias(), clock: d.Clock(), settle: settle, twosComplement: opts.TwosComplement},
		calibration: table(),
		point:       Point{CodesPerRadian: nominalVpi / (math.Pi / 2), Phase: math.Pi / 4},
		trim:        fabric.Trim{Gain: 1 << regs.GainShift},
		status:      api.Lock{State: api.Locked},
	}
	if err := d.SetTrim(l.trim); err != nil {
		return nil, err
	}
	if l.ideal() {
		return l, d.SetPath(fabric.Path{Latency: 1})
	}
	if err := l.Calibrate(ctx); err != nil && !refused(err) {
		return nil, err
	}
	l.status.Relocks = 0
	l.schedule = schedule{started: l.now(), probed: l.now()}
	return l, nil
}

// table is the calibration of the fabric's sin² table.
func table() api.Calibration {
	return api.Calibration{
		Vpi: api.Estimate{Value: nominalVpi}, Phase: api.Estimate{Value: math.Pi / 4},
		Span: api.Estimate{Value: regs.LightSpan}, Dark: api.Estimate{Value: -regs.LightSpan / 2},
		Response: []float64{1},
	}
}

func (l *Lock) ideal() bool        { return l.dac.conn == nil }
func (l *Lock) now() time.Duration { return l.dac.clock.Now() }

// Point is the modulator's state for the next transfer.
func (l *Lock) Point() Point { return l.point }

// Holds says whether the last probe found the working point where it should be.
func (l *Lock) Holds() bool { return l.status.State == api.Locked || l.status.State == api.Unlocked }

// Relocks grows each time that the working point is found afresh.
func (l *Lock) Relocks() int64 { return l.status.Relocks }

// Calibration is the last that succeeded. Its slices are never written again.
func (l *Lock) Calibration() api.Calibration { return l.calibration }

// Status reports the state and what the lock is tracking.
func (l *Lock) Status() api.Lock {
	s, c := l.status, l.calibration
	s.Seconds = l.now().Seconds()
	if l.ideal() {
		s.Power, s.Dark, s.Vpi = 1, c.Dark.Value, c.Vpi.Value
	}
	if !c.Optics {
		return s
	}
	tracked := l.tracks.curve()
	s.Residual = l.residual()
	if l.options.Unlocked {
		s.Residual = math.Abs(math.Remainder(tracked[phase]+math.Pi/4-l.point.Phase, math.Pi))
	}
	s.Drift = tracked[phase] - l.origin
	s.Correction = float64(l.dac.code-l.middle()) * l.biasSlope()
	s.Power = 2 * tracked[amplitude] / c.Span.Value
	s.Dark = tracked[mean] - tracked[amplitude]
	s.Vpi = math.Pi / 2 / tracked[slope]
	s.Noise = math.Sqrt(l.tracks.noise)
	if elapsed := l.now() - l.schedule.started; elapsed > 0 {
		s.ProbeShare = float64(l.schedule.spent) / float64(elapsed)
	}
	return s
}

// residual is the expected rms error, over the next transfer, of a phase set through OFFSET.
func (l *Lock) residual() float64 {
	t := l.tracks.of[phase]
	t.predict((l.now() + halfTransfer - l.tracks.at).Seconds())
	return math.Sqrt(t.levelVariance + square(1/l.point.CodesPerRadian)/12)
}
