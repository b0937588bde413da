package agent

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/board"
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
			err = errors.New("this bitstream has no converters: build one that has, or set optics.attached to false")
		}
		if err != nil {
			return "", errors.Join(err, b.Close())
		}
		driver = opened
		return fmt.Sprintf("agent %s, protocol %d, fabric %d, on %s", api.Release(), api.Protocol, regs.Revision, b.Name()), nil
	})
	return driver
}

func openTwin(options Options) (board.Board, error) {
	if options.Twin == "digital" {
		return twin.Digital(), nil
	}
	bench, err := optics.Load(options.Twin)
	if err != nil {
		return nil, err
	}
	return twin.Bench("twin "+filepath.Base(options.Twin), optics.New(bench, options.Seed)), nil
}
