package agent

import (
	"context"

	"github.com/lightloop/lightloop/agent/internal/pipeline"
)

// Pipeline configures rows that flow through a model with no host attached.
type Pipeline = pipeline.Config

// CheckPipelines refuses the pipelines that Open would.
func CheckPipelines(pipelines []Pipeline) error {
	_, err := pipeline.New(pipelines)
	return err
}

// RunPipelines runs those of the Options until ctx ends and each has saved its state. A board with
// a fault runs none.
func (a *Agent) RunPipelines(ctx context.Context) {
	if a.Fault() == nil {
		a.pipelines.Run(ctx, a.service, a.log)
	}
}
