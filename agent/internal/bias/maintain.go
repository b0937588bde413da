package bias

import (
	"context"
	"math"
	"time"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/fabric"
	"github.com/lightloop/lightloop/agent/internal/regs"
)

const (
	// glitchLimit is how long probes may fail before the lock counts as lost.
	glitchLimit = 100 * time.Millisecond
	// The rest after a failed attempt is retryRest times what it took, up to longestRest. It is
	// never shorter than the attempt, so a bench with a slow bias is not swept without a break.
	retryRest   = 5
	longestRest = 500 * time.Millisecond
	// halfTransfer is how long after its correction the average row is computed.
	halfTransfer = 4 * time.Millisecond
	// maxResidual is half the phase error that can ruin a trained model, in rad.
	maxResidual = 5e-4
	// vpiChange is the least relative change of Vπ that is worth compiling every mask again.
	vpiChange = 1e-4
	// vpiJump is the relative change of Vπ that calls the whole calibration into doubt.
	vpiJump = 2e-3
)

// Maintain does whatever is due, and belongs in the pause before every transfer and on an idle
// timer. It returns only faults of the driver. Its work is short and leaves the bias half set if
// cut off, so ctx does not cancel it.
func (l *Lock) Maintain(ctx context.Context) error {
	if l.ideal() {
		return nil
	}
	due := l.Holds() || l.now() >= l.retryAt
	var err error
	if l.Holds() {
		err = l.attempt(ctx, l.hold)
	}
	if due && !l.Holds() && (err == nil || refused(err)) {
		err = l.attempt(ctx, l.recover)
	}
	if refused(err) {
		return nil
	}
	return err
}

// Calibrate measures the whole bench again and locks to it. If it fails, the lock is lost.
func (l *Lock) Calibrate(ctx context.Context) error {
	if l.ideal() {
		return l.sweepTable(ctx)
	}
	err := l.attempt(ctx, l.recalibrate)
	if err != nil {
		l.lose()
		return api.Errorf(api.Hardware, "calibration failed: %w", err)
	}
	return nil
}

// attempt runs work that ends with the working point set, or else with a cause.
func (l *Lock) attempt(ctx context.Context, work func(context.Context) error) error {
	began := l.now()
	if err := work(context.WithoutCancel(ctx)); err != nil {
		l.fail(err)
		took := l.now() - began
		l.retryAt = l.now() + max(took, min(retryRest*took, longestRest))
		return err
	}
	l.status.State, l.status.Cause = api.Locked, ""
	if l.options.Unlocked {
		l.status.State = api.Unlocked
	}
	return nil
}

func (l *Lock) fail(cause error) {
	if l.Holds() {
		l.status.State, l.failedAt = api.Relocking, l.now()
	}
	l.status.Cause = cause.Error()
	if l.now()-l.failedAt > glitchLimit {
		l.lose()
	}
}

func (l *Lock) lose() {
	if l.status.State != api.Lost {
		l.status.State = api.Lost
		l.status.Losses++
	}
}

// hold keeps up a lock that is there.
func (l *Lock) hold(ctx context.Context) error {
	if l.now()-l.schedule.probed > staleAfter {
		m, err := l.measure(ctx, idleHold)
		if err != nil {
			return err
		}
		if err := l.follow(m); err != nil {
			return err
		}
	}
	if l.options.Unlocked {
		return nil
	}
	if math.Abs(l.tracks.of[phase].level-l.steeredTo) > deadband {
		if err := l.steer(ctx); err != nil {
			return err
		}
	}
	return l.correct()
}

// follow feeds a measurement to the trackers, unless it shows that something has gone wrong.
func (l *Lock) follow(m measurement) error {
	l.tracks.predict(m.at)
	if !l.options.Unlocked {
		if err := m.check(); err != nil {
			return err
		}
		if err := l.tracks.expects(m); err != nil {
			return err
		}
	}
	l.tracks.update(m)
	return nil
}

// recover rides out a glitch, or else finds the working point again.
func (l *Lock) recover(ctx context.Context) error {
	if !l.calibrated {
		return l.recalibrate(ctx)
	}
	m, err := l.measure(ctx, idleHold)
	if err != nil {
		return err
	}
	if err := m.checkLight(); err != nil {
		return err
	}
	if l.status.State == api.Relocking && math.Abs(m.curve[phase]) < reach && l.follow(m) == nil {
		if err := l.correct(); err != nil {
			return err
		}
		l.status.Glitches++
		return nil
	}
	l.tracks.quicken()
	return l.acquire(ctx)
}

func (l *Lock) recalibrate(ctx context.Context) error {
	l.calibrated = false
	c, err := l.calibrate(ctx)
	if err != nil {
		return err
	}
	l.calibration, l.calibrated = c, true
	l.tracks = newTracks(c)
	l.point.CodesPerRadian = c.Vpi.Value / (math.Pi / 2)
	if err := l.dac.set(l.middle()); err != nil {
		return err
	}
	err = l.acquire(ctx)
	l.origin = l.tracks.of[phase].level
	return err
}

// acquire finds the working point with no trust in where it was.
func (l *Lock) acquire(ctx context.Context) error {
	m, err := l.measure(ctx, l.preciseHold())
	if err != nil {
		return err
	}
	if err := m.checkLight(); err != nil {
		return err
	}
	if err := m.check(); err != nil {
		// A curve that is steady and yet does not fit is no longer the calibrated one.
		l.calibrated = m.noise > noiseJump*(l.tracks.noise+1)
		return err
	}
	l.tracks.restart(m, 1/l.point.CodesPerRadian)
	if err := l.steer(ctx); err != nil {
		return err
	}
	if m, err = l.measure(ctx, l.preciseHold()); err != nil {
		return err
	}
	if err := m.check(); err != nil {
		return err
	}
	if change := m.curve[slope]*l.point.CodesPerRadian - 1; math.Abs(change) > vpiJump {
		l.calibrated = false
		return refuse("Vπ has changed by %.2g%%: calibrating again", -100*change)
	}
	if err := l.follow(m); err != nil {
		return err
	}
	if err := l.correct(); err != nil {
		return err
	}
	l.status.Relocks++
	return nil
}

// correct hands what the trackers know to the trim and to Point.
func (l *Lock) correct() error {
	l.tracks.predict(l.now())
	if sigma := l.residual(); sigma > maxResidual {
		return refuse("the phase is known only to %.1e rad, and answers need %.0e: lower the detector's noise or shield the modulator", sigma, maxResidual)
	}
	c := l.tracks.curve()
	l.point.Phase = math.Pi/4 + c[phase]
	doubt := 4 * math.Sqrt(l.tracks.of[slope].levelVariance) / c[slope]
	if math.Abs(c[slope]*l.point.CodesPerRadian-1) > max(vpiChange, doubt) {
		l.point.CodesPerRadian = 1 / c[slope]
		l.pattern.tune(c[slope])
	}
	const one = 1 << regs.GainShift
	gain := math.Round(one * regs.LightSpan / 2 / c[amplitude])
	trim := fabric.Trim{Gain: int32(gain), Offset: int32(math.Round(-gain / one * c[mean]))}
	if trim == l.trim {
		return nil
	}
	if err := l.driver.SetTrim(trim); err != nil {
		return err
	}
	l.trim = trim
	return nil
}
