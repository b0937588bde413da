package optics

import (
	"fmt"
	"math"

	"periph.io/x/conn/v3"
	"periph.io/x/conn/v3/spi"
)

const (
	midscale     = 0x8000
	commandWrite = 0x1
)

// biasDAC is a MAX5316 with LDAC held low, and the amplifier after it. It powers up at midscale.
// The real part would ignore a malformed frame; this one refuses it, so that tests notice.
type biasDAC struct {
	optics         *Optics
	target, output float64 // rad of θ from midscale
	unplugged      bool
}

// Bias is the SPI connection to the bias DAC.
func (o *Optics) Bias() spi.Conn { return &o.bias }

func (d *biasDAC) String() string      { return "simulated MAX5316" }
func (d *biasDAC) Duplex() conn.Duplex { return conn.Full }

// Tx takes one frame: the command in bits 23:20 and the code in bits 19:4. DOUT is not enabled.
func (d *biasDAC) Tx(w, r []byte) error {
	if len(w) != 3 || len(r) != 0 && len(r) != 3 {
		return fmt.Errorf("a MAX5316 frame is 3 bytes, not %d out and %d in", len(w), len(r))
	}
	if w[0]>>4 != commandWrite || w[2]&0xf != 0 {
		return fmt.Errorf("the frame % x is not a MAX5316 write", w)
	}
	code := int(w[0]&0xf)<<12 | int(w[1])<<4 | int(w[2]>>4)
	if d.optics.bench.Bias.TwosComplement {
		code ^= midscale
	}
	clear(r)
	d.optics.update() // the time until now passed under the old code
	if !d.unplugged {
		d.set(code)
		d.optics.update()
	}
	return nil
}

// TxPackets takes a frame from each packet.
func (d *biasDAC) TxPackets(packets []spi.Packet) error {
	for _, p := range packets {
		if p.KeepCS || p.BitsPerWord != 0 && p.BitsPerWord != 8 {
			return fmt.Errorf("a MAX5316 frame is three 8-bit words and then CS rises, not %+v", p)
		}
		if err := d.Tx(p.W, p.R); err != nil {
			return err
		}
	}
	return nil
}

func (d *biasDAC) set(code int) {
	b := d.optics.bench.Bias
	code -= code % max(b.Step, 1)
	if b.Rails != [2]int{} {
		code = min(max(code, b.Rails[0]), b.Rails[1])
	}
	d.target = float64(code-midscale) / b.Vpi * math.Pi / 2
}

// settle moves the output on by dt seconds.
func (d *biasDAC) settle(dt float64) float64 {
	const settled = 1e-7 // rad
	rest, tau := d.output-d.target, d.optics.bench.Bias.Settling
	if tau == 0 || math.Abs(rest) < settled {
		d.output = d.target
	} else {
		d.output = d.target + rest*math.Exp(-dt/tau)
	}
	return d.output
}
