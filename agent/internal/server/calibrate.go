package server

import "github.com/lightloop/lightloop/agent/internal/job"

func init() { serve("calibrate", (*job.Service).Calibrate) }
