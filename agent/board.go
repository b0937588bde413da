package agent

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/board"
	"github.com/lightloop/lightloop/agent/internal/board/rtl"
	"github.com/lightloop/lightloop/agent/internal/board/twin"
	"github.com/lightloop/lightloop/agent/internal/board/twin/optics"
	"github.com/lightloop/lightloop/agent/internal/board/zynq"
	"github.com/lightloop/lightloop/agent/internal/fabric"
	"github.com/lightloop/lightloop/agent/internal/regs"
	"github.com/lightloop/lightloop/agent/internal/server"
)

// Zynq says what is attached to a real board.
type Zynq = zynq.Config

// LoadBitstream configures a Zynq's fabric from a .bit or .bin file. No Agent may have it open.
func LoadBitstream(path string) error { return zynq.Load(path) }

// openDriver gives the checks that it made. If a Zynq fails one, there is no driver and no error.
func openDriver(ctx context.Context, options Options) (*fabric.Driver, api.Checkup, error) {
	var checkup api.Checkup
	if options.Zynq == nil {
		b, err := openTwin(options)
		if err != nil {
			return nil, checkup, err
		}
		driver := checkFabric(b, &checkup)
		return driver, checkup, checkup.Err()
	}
	b, err := zynq.Open(*options.Zynq, &checkup)
	if errors.Is(err, zynq.ErrNotZynq) {
		return nil, checkup, err
	}
	if err != nil {
		return nil, checkup, nil
	}
	driver := checkFabric(b, &checkup)
	if driver == nil {
		return nil, checkup, nil
	}
	tested := checkup
	if server.CheckDMA(ctx, &tested, driver); tested.Err() != nil {
		return nil, tested, driver.Close()
	}
	return driver, checkup, nil // the doctor tests the DMA anew each time
}

// checkFabric makes the first access to a board's registers. If that fails it closes the board.
func checkFabric(b board.Board, checkup *api.Checkup) (driver *fabric.Driver) {
	checkup.Run("versions", func() (string, error) {
		opened, err := fabric.Open(b)
		if err == nil && b.Bias() != nil && b.Core().Read(regs.Capabilities)&regs.CapabilitiesConverters == 0 {
			err = errors.New("the fabric sees no converters: ground the strap pin on the ADC's Pmod, or set optics.attached to false")
		}
		if err != nil {
			return "", errors.Join(err, b.Close())
		}
		driver = opened
		return fmt.Sprintf("agent %s, protocol %d, fabric %d, on %s", api.Release(), api.Protocol, regs.Revision, b.Name()), nil
	})
	return driver
}

// openTwin takes the Verilog for its core if LIGHTLOOP_RTL names the simulator.
func openTwin(options Options) (board.Board, error) {
	var bench twin.Optics
	if options.Twin != "digital" {
		described, err := optics.Load(options.Twin)
		if err != nil {
			return nil, err
		}
		bench = optics.New(described, options.Seed)
	}
	name, simulator := filepath.Base(options.Twin), os.Getenv("LIGHTLOOP_RTL")
	if simulator == "" {
		return twin.New("twin "+name, twin.NewCore(bench), bench), nil
	}
	core, err := rtl.NewCore(simulator, bench)
	if err != nil {
		return nil, err
	}
	return twin.New("rtl "+name, core, bench), nil
}
