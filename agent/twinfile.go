package agent

import (
	"errors"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/board/twin/optics"
)

// CopyBench gives the bench file of a twin that behaves as the calibrated optics did.
func CopyBench(c api.Calibration) ([]byte, error) {
	if !c.Optics {
		return nil, errors.New("this board has no optics to copy: its twin is --twin digital")
	}
	return optics.Copy(c).File()
}

// StillBench gives the file of a preset or another bench file, without its drift and its faults.
func StillBench(twin string) ([]byte, error) {
	b, err := optics.Load(twin)
	if err != nil {
		return nil, err
	}
	b.Drift, b.Faults = optics.Drift{}, nil
	return b.File()
}
