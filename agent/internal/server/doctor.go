package server

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/bias"
	"github.com/lightloop/lightloop/agent/internal/fabric"
)

// Fault is why the board could not be opened, if it could not.
func (s *Server) Fault() error {
	if err := s.opening.Err(); err != nil {
		return fmt.Errorf("the board does not work, see `lightloop doctor`: %w", err)
	}
	return nil
}

// Doctor gives what opening the board found, and then tests the DMA and the light anew.
func (s *Server) Doctor(ctx context.Context) api.Checkup {
	checkup := api.Checkup{Checks: slices.Clone(s.opening.Checks)}
	if checkup.Err() != nil {
		return checkup
	}
	_ = s.service.Loop.Pause(func(driver *fabric.Driver, lock *bias.Lock) error {
		CheckDMA(ctx, &checkup, driver)
		checkup.Run("light", func() (string, error) { return describeLight(driver, lock) })
		return nil
	})
	return checkup
}

// CheckDMA tries the longest packet, which also shows a length register that is too narrow.
func CheckDMA(ctx context.Context, checkup *api.Checkup, driver *fabric.Driver) {
	checkup.Run("DMA", func() (string, error) {
		return fmt.Sprintf("%d beats came back right, with their interrupt", fabric.MaxBeats), driver.SelfTest(ctx, fabric.MaxBeats)
	})
}

// describeLight also speaks for the bias DAC, which cannot be read back: calibration has moved it.
func describeLight(driver *fabric.Driver, lock *bias.Lock) (string, error) {
	status := lock.Status()
	switch {
	case driver.Bias() == nil:
		return "no optics are configured, so the fabric's sin² table computes", nil
	case status.State == api.Lost || status.State == api.Relocking:
		return "", errors.New(status.Cause)
	}
	return fmt.Sprintf("%s; it follows both DACs and spans %.0f ADC codes, with noise of %.1f rms",
		status.State, status.Power*lock.Calibration().Span.Value, status.Noise), nil
}

// Ping sends a few beats round the fabric, in turn with the jobs.
func (s *Server) Ping(ctx context.Context) error {
	if err := s.Fault(); err != nil {
		return err
	}
	return s.service.Loop.Pause(func(driver *fabric.Driver, _ *bias.Lock) error { return driver.SelfTest(ctx, 16) })
}
