package job

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
	"github.com/lightloop/lightloop/agent/internal/series"
	"github.com/lightloop/lightloop/agent/internal/tune"
)

// defaultBudgets are in seconds. A laptop never meets them, so there a seed gives one model.
var defaultBudgets = map[string]float64{api.TuneQuick: 120, api.TuneFull: 1200}

// tuneLevel checks a request's level and budget. The default is quick, or off if it brings a design.
func tuneLevel(level string, designed bool, budget float64) (string, error) {
	switch {
	case !(budget >= 0):
		return "", api.Errorf(api.Invalid, "the budget is %g seconds; give a positive time", budget)
	case level == "" && designed:
		return api.TuneOff, nil
	case level == "":
		return api.TuneQuick, nil
	case level != api.TuneOff && level != api.TuneQuick && level != api.TuneFull:
		return "", api.Errorf(api.Invalid, "tune is %.40q; use off, quick or full", level)
	}
	return level, nil
}

// tune improves the design on the rows before the test.
func (t *training) tune(ctx context.Context, options series.Options, monitor *Monitor, said *notes) (reservoir.Design, tune.Work, error) {
	r := t.request
	if r.Tune == api.TuneOff {
		return t.design, tune.Work{}, nil
	}
	started, budget := time.Now(), cmp.Or(r.Budget, defaultBudgets[r.Tune])
	design, work, err := tune.Run(ctx, t.service.Loop, t.data, t.design, tune.Options{
		Options: options, Full: r.Tune == api.TuneFull, Seed: r.Seed, Report: monitor.Report,
		Enough: func() bool { return monitor.hurried() || time.Since(started).Seconds() > budget },
	})
	switch {
	case errors.Is(err, tune.ErrTooFewRows):
		said.add("tuning was cut short: %v", err)
		err = nil
	case work.Stopped && monitor.hurried():
		said.add("tuning was stopped, and kept the best of %d designs", work.Trials)
	case work.Stopped:
		said.add("tuning used up its %g s, and kept the best of %d designs: a larger --budget may do better", budget, work.Trials)
	case r.Tune == api.TuneFull && !work.Trained:
		said.add("trained masks did no better on later rows, so the search's design was kept")
	}
	return design, work, err
}
