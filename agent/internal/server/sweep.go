package server

import "github.com/lightloop/lightloop/agent/internal/job"

func init() { opens("sweep", (*job.Service).Sweep) }
