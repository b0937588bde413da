package bias

import (
	"context"
	"math"
	"time"

	"periph.io/x/conn/v3/spi"

	"github.com/lightloop/lightloop/agent/internal/board"
)

const (
	midscale = 0x8000
	// deadband is the drift, in rad, that OFFSET takes up before the bias DAC is moved. Each move
	// has to be measured, and this much costs the loop DAC 0.3% of its room.
	deadband = 5e-3
	// reach is the most that OFFSET is left to take up when the bias DAC can get no closer.
	reach = 0.05
	// railGuard is how far from a rail, in rad, the bias unwinds.
	railGuard = 0.05
	// creep is the change in the rate of drift, in rad/s, to allow for after a bias step of 1 rad:
	// the crystal undoes a part of each step over the next minutes.
	creep    = 1e-3
	maxMoves = 4
)

// dac is the MAX5316. Its codes here are always straight binary.
type dac struct {
	conn           spi.Conn
	clock          board.Clock
	settle         time.Duration
	twosComplement bool
	code           int
}

// set writes a code and waits for it to settle. A frame is the command 0x1, the code, and four
// unused bits.
func (d *dac) set(code int) error {
	d.code = code
	if d.twosComplement {
		code ^= midscale
	}
	if err := d.conn.Tx([]byte{0x10 | byte(code>>12), byte(code >> 4), byte(code << 4)}, nil); err != nil {
		return refuse("writing to the bias DAC: %w: check its SPI device", err)
	}
	d.clock.Sleep(d.settle)
	return nil
}

// biasSlope is the phase of one bias code.
func (l *Lock) biasSlope() float64 { return math.Pi / 2 / l.calibration.BiasVpi.Value }

func (l *Lock) middle() int { return (l.calibration.Rails[0] + l.calibration.Rails[1]) / 2 }

// steer brings the phase back to quadrature. Every move is measured before any row depends on it,
// so neither the DAC's step size nor an error in its Vπ reaches an answer.
func (l *Lock) steer(ctx context.Context) error {
	t := &l.tracks.of[phase]
	for range maxMoves {
		if math.Abs(t.level) < deadband/4 {
			break
		}
		if err := l.move(ctx, l.aim(t.level)); err != nil {
			return err
		}
	}
	l.steeredTo = t.level
	if math.Abs(t.level) > reach {
		return refuse("the bias DAC does not bring the phase back, which is %.2f rad off: check its cable, its supply and its step size", t.level)
	}
	return nil
}

// aim gives the code that cancels a phase. Near a rail it gives the code for the same light that
// is nearest to the middle, a multiple of 2 Vπ away.
func (l *Lock) aim(offBy float64) int {
	period := 2 * math.Abs(l.calibration.BiasVpi.Value)
	fromMiddle := float64(l.dac.code-l.middle()) - offBy/l.biasSlope()
	room := float64(l.calibration.Rails[1]-l.middle()) - railGuard/math.Pi*period
	if math.Abs(fromMiddle) > room {
		fromMiddle = math.Remainder(fromMiddle, period)
		if l.Holds() {
			l.status.Wraps++
		}
	}
	return l.middle() + int(math.Round(fromMiddle))
}

func (l *Lock) move(ctx context.Context, code int) error {
	step := float64(code-l.dac.code) * l.biasSlope()
	m, err := l.measureAt(ctx, code, l.preciseHold())
	if err != nil {
		return err
	}
	l.tracks.predict(m.at)
	t := &l.tracks.of[phase]
	l.origin += m.curve[phase] - t.level
	t.restart(m.curve[phase], m.variance[phase], t.rateVariance+square(step*creep))
	return nil
}

// measureAt sets the bias DAC and takes a sound measurement there.
func (l *Lock) measureAt(ctx context.Context, code, count int) (measurement, error) {
	l.schedule.spent += l.dac.settle
	if err := l.dac.set(code); err != nil {
		return measurement{}, err
	}
	m, err := l.measure(ctx, count)
	if err != nil {
		return m, err
	}
	return m, m.check()
}
