package client

import (
	"context"

	"github.com/lightloop/lightloop/agent/api"
)

// Calibrate has the agent measure its bench, or give the calibration that it stored.
func (c *Client) Calibrate(ctx context.Context, request api.Calibrate) (result api.Calibrated, err error) {
	err = c.Call(ctx, "calibrate", request, &result)
	return result, err
}
