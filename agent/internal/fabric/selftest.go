package fabric

import (
	"context"
	"errors"
	"math"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/regs"
)

// SelfTest sends one packet of so many codes through the sin² table, and checks every reply
// against the table's formula. It needs no optics, and leaves the settings as they were.
func (d *Driver) SelfTest(ctx context.Context, count int) (err error) {
	path := d.path
	defer func() { err = errors.Join(err, d.SetPath(path)) }()
	if err := d.SetPath(Path{Latency: 1}); err != nil {
		return err
	}
	// An odd stride visits every code. The start moves, so that the last test's replies do not pass.
	const stride = 40503
	codes, readings := make([]int16, count), make([]int16, count)
	for i := range codes {
		codes[i] = int16((uint64(i) + d.tally.Transfers) * stride)
	}
	if err := d.Probe(ctx, codes, readings); err != nil {
		return err
	}
	for i, code := range codes {
		want := int16(math.Round(regs.LightSpan / 2 * math.Sin(2*math.Pi*float64(code)/65536)))
		if readings[i] != want {
			return api.Errorf(api.Hardware, "reply %d of %d is %d, not %d: check that the DMA's HP port reaches the device tree's buffer, and that FCLK0 is at most 100 MHz",
				i, count, readings[i], want)
		}
	}
	return nil
}
