package job

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/bias"
	"github.com/lightloop/lightloop/agent/internal/fabric"
	"github.com/lightloop/lightloop/agent/internal/model"
)

const calibrationFile = "calibration.llc"

var calibrationFormat = model.Format{Magic: "LLOOPCAL", Version: 1, Noun: "calibration"}

// Calibrate measures the bench and stores the result, or else gives the stored one. What is stored
// is a record for people: the lock trusts only what it has measured since the agent started.
func (s *Service) Calibrate(ctx context.Context, request api.Calibrate) (api.Calibrated, error) {
	stored, err := s.storedCalibration()
	if request.Stored {
		return stored, err
	}
	fresh := api.Calibrated{Board: s.Loop.Name()}
	err = s.Loop.Pause(func(_ *fabric.Driver, lock *bias.Lock) error {
		err := lock.Calibrate(ctx)
		fresh.Calibration = lock.Calibration()
		return err
	})
	if err != nil || !fresh.Optics {
		return fresh, err
	}
	file, err := calibrationFormat.Seal(fresh)
	if err == nil {
		err = s.Store.WriteFile(calibrationFile, file)
	}
	if err != nil {
		return fresh, fmt.Errorf("the bench is calibrated, but storing the result failed: %w", err)
	}
	if stored.Board == fresh.Board {
		fresh.Previous = &stored.Calibration
	}
	return fresh, nil
}

func (s *Service) storedCalibration() (api.Calibrated, error) {
	var c api.Calibrated
	file, err := s.Store.ReadFile(calibrationFile)
	if errors.Is(err, fs.ErrNotExist) {
		return c, api.Errorf(api.NotFound, "no calibration is stored: run `lightloop calibrate` on a board with optics")
	}
	if err == nil {
		err = calibrationFormat.Open(file, &c)
	}
	if err != nil {
		return api.Calibrated{}, fmt.Errorf("the stored calibration cannot be read: %w; `lightloop calibrate` replaces it", err)
	}
	return c, nil
}
