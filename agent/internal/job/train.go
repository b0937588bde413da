package job

import (
	"context"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/model"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
	"github.com/lightloop/lightloop/agent/internal/series"
	"github.com/lightloop/lightloop/agent/internal/tune"
)

// shownWeights is the largest mask whose design comes back in a result; it must fit a frame.
const shownWeights = 1 << 15

type training struct {
	spooled
	service *Service
	request api.Train
	design  reservoir.Design
}

// Train opens a job that fits a series model and stores it. What can be refused is refused here,
// before any rows are sent.
func (s *Service) Train(_ context.Context, request api.Train) (Job, error) {
	t := &training{service: s, request: request}
	if err := t.plan(); err != nil {
		return nil, err
	}
	if request.Name != "" {
		if err := s.Store.CanSave(request.Name, t.request.Force); err != nil {
			return nil, err
		}
	}
	var err error
	t.spooled, err = s.newSpooled(t.request.Shape)
	return t, err
}

// plan settles the shape, the design and the level of tuning.
func (t *training) plan() (err error) {
	r := &t.request
	if r.Tune, err = tuneLevel(r.Tune, r.Design != "", r.Budget); err != nil {
		return err
	}
	if r.Refit {
		old, err := t.service.loadSeries(r.Name)
		if err != nil {
			return err
		}
		r.Shape, r.Tune, r.Force, t.design = old.Series.Shape, api.TuneOff, true, old.Series.Design
		return nil
	}
	if err := r.Check(); err != nil {
		return err
	}
	t.design, err = drawDesign(r.Plan, len(r.Inputs))
	return err
}

func drawDesign(plan api.Plan, channels int) (reservoir.Design, error) {
	design, err := reservoir.Parse(plan.Design, plan.Nodes)
	if err != nil {
		return design, err
	}
	return design.Draw(channels, plan.Seed)
}

func (t *training) bytes() int64 {
	if t.request.Tune == api.TuneOff {
		return series.TrainBytes(t.data.Shape, t.design)
	}
	return tune.Bytes(t.data, t.design, t.request.Tune == api.TuneFull)
}

func (t *training) Finish(ctx context.Context, monitor *Monitor) (api.Result, error) {
	leave, err := t.service.queue.enter(ctx, monitor, t.bytes())
	if err != nil {
		return api.Result{}, err
	}
	defer leave()
	r := t.request
	options := series.Options{TestRows: r.TestRows, Warmup: r.Warmup, StatesOnly: r.StatesOnly, ScoreOnly: r.Name == ""}
	var said notes
	design, tuning, err := t.tune(ctx, options, monitor, &said)
	if err != nil {
		return api.Result{}, err
	}
	trained, err := series.Train(ctx, t.service.Loop, t.data, design, options, monitor.rows("fitting", t.data.Rows))
	if err != nil {
		return api.Result{}, err
	}
	said.training(trained)
	result := scored(trained.Report, r.Trace, said)
	m := &model.Model{Board: t.service.Loop.Name(), Rows: int64(trained.Rows), Series: trained.Model, Scores: trained.Scores}
	info := m.Info(r.Name)
	result.Model, result.TuningRows = &info, tuning.Rows
	if r.Name != "" {
		return result, t.save(ctx, m)
	}
	if len(design.Mask) <= shownWeights {
		text, err := m.Design().TOML()
		result.Design = string(text)
		return result, err
	}
	return result, nil
}

func (t *training) save(ctx context.Context, m *model.Model) (err error) {
	if m.Canary, err = series.NewCanary(ctx, t.service.Loop, m.Series, t.data, m.Scores); err != nil {
		return err
	}
	return t.service.Store.Save(t.request.Name, m, t.request.Force)
}

func (n *notes) training(trained *series.Training) {
	shape := trained.Model.Shape
	for c, name := range shape.Columns() {
		switch p := trained.Profiles[c]; {
		case p.Wild > 0:
			n.add("%q has %d wild values, far outside %g to %g; their rows were not fitted", name, p.Wild, p.Least, p.Most)
		case p.Least == p.Most:
			n.add("%q never changes, so it tells the model nothing", name)
		}
	}
	for target, r := range trained.Model.Readouts {
		switch {
		case r.Choice.Reservoir:
		case r.Choice.LastValue:
			n.add("the reservoir added nothing for %q on later rows: the model repeats the last value, unless the ridge on lags does better for a while", shape.Targets[target])
		default:
			n.add("the reservoir added nothing for %q on later rows: the model is the ridge on lags", shape.Targets[target])
		}
	}
}

func scored(report series.Report, trace bool, said notes) api.Result {
	if report.Unlocked > 0 {
		said.add("the bias lock was lost for %d rows, which were not scored", report.Unlocked)
	}
	result := api.Result{Scores: report.Scores, Notes: said}
	if trace {
		result.Trace = &report.Trace
	}
	return result
}
