package server

import "github.com/lightloop/lightloop/agent/internal/job"

func init() {
	opens("stream", (*job.Service).Stream)
	opens("forecast", (*job.Service).Forecast)
	serve("models.restore", (*job.Service).Restore)
}
