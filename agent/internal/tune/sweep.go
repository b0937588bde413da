package tune

import (
	"context"
	"errors"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
	"github.com/lightloop/lightloop/agent/internal/series"
)

// Sweep scores so many designs as the search would. design gives each with its mask drawn; all
// have the same lags. If it is stopped, it returns the scores so far.
func Sweep(ctx context.Context, loop *reservoir.Loop, d series.Data, count int, design func(int) (reservoir.Design, error), o Options) (api.SweepResult, error) {
	first, err := design(0)
	if err != nil {
		return api.SweepResult{}, err
	}
	t, err := newTuner(ctx, loop, d, first, o)
	if err != nil {
		return api.SweepResult{}, err
	}
	c, err := t.newCourse("sweeping", searchRows)
	if err != nil {
		return api.SweepResult{}, err
	}
	c.planned = count
	err = c.findPlain(ctx)
	result := api.SweepResult{Rows: t.Rows, Plain: c.plain.Error}
	for err == nil && len(result.Errors) < count {
		round := make([]trial, min(roundTrials, count-len(result.Errors)))
		for i := range round {
			if round[i].design, err = design(len(result.Errors) + i); err != nil {
				return result, err
			}
		}
		round, err = c.race(ctx, round)
		for _, raced := range round {
			if result.Errors = append(result.Errors, raced.choice.Error); len(result.Errors) == 1 || raced.choice.Error < t.Error {
				t.adopt(raced)
			}
		}
	}
	if errors.Is(err, errEnough) {
		err = nil
	}
	return result, err
}
