package job

import (
	"context"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
	"github.com/lightloop/lightloop/agent/internal/series"
)

// tune improves the design on the rows before the test.
func (t *training) tune(_ context.Context, _ series.Options, _ *Monitor, said *notes) (reservoir.Design, error) {
	if t.request.Tune != api.TuneOff {
		said.add("this agent cannot tune yet, so the design was used as it is")
	}
	return t.design, nil
}
