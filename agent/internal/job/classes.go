package job

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/classify"
	"github.com/lightloop/lightloop/agent/internal/model"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
	"github.com/lightloop/lightloop/agent/internal/store"
)

type classTraining struct {
	service *Service
	request api.TrainClasses
	design  reservoir.Design
	old     *classify.Model // that is being refitted
	spool   *store.Spool

	*hearing // nil, like the set, until the first chunk shows what the data is
	set      *classify.Set
}

// TrainClasses opens a job that fits a classifier and stores it, or scores splits of its sequences.
func (s *Service) TrainClasses(_ context.Context, request api.TrainClasses) (Job, error) {
	t := &classTraining{service: s, request: request}
	err := t.plan()
	if err == nil && request.Name != "" {
		err = s.Store.CanSave(request.Name, t.request.Force)
	}
	if err == nil {
		t.spool, err = s.Store.NewSpool()
	}
	return t, err
}

func (t *classTraining) plan() (err error) {
	r := &t.request
	if r.Tune, err = tuneLevel(r.Tune, r.Design != "" || r.Paper, r.Budget); err != nil {
		return err
	}
	switch {
	case len(r.Splits) > api.MaxSplits:
		return api.Errorf(api.Limit, "%d splits are past the limit of %d", len(r.Splits), api.MaxSplits)
	case r.Refit:
		old, err := t.service.loadClassifier(r.Name)
		if err == nil {
			t.old, r.Tune, r.Force = old.Classifier, api.TuneOff, true
		}
		return err
	}
	t.design, err = reservoir.Parse(r.Design, r.Nodes)
	return err
}

func (t *classTraining) Feed(_ context.Context, chunk api.Chunk) (api.Answers, error) {
	if t.set == nil {
		front, err := t.frontFor(chunk)
		if err != nil {
			return api.Answers{}, err
		}
		t.hearing, t.set = newHearing(front), classify.NewSet(front, t.spool)
	}
	return t.take(chunk, func(item classify.Item) (api.Verdict, error) {
		return api.Verdict{}, t.set.Add(item, chunk.Label, chunk.Group)
	})
}

func (t *classTraining) frontFor(chunk api.Chunk) (classify.Front, error) {
	_, columns, err := chunk.Rows.Size()
	switch {
	case t.old != nil:
		return t.old.Front, err
	case chunk.Rate != 0:
		return classify.SoundFront(max(cmp.Or(t.request.Rate, chunk.Rate), api.MinRate), t.request.Paper), err
	case columns > api.MaxInputs:
		err = api.Errorf(api.Limit, "%d channels are past the limit of %d that fits the board's memory: keep fewer", columns, api.MaxInputs)
	}
	return classify.Front{Channels: columns}, err
}

func (t *classTraining) start() classify.Recipe {
	if t.old != nil {
		return t.old.Recipe()
	}
	recipe := classify.DefaultRecipe(t.front, t.design.Nodes)
	if t.request.Design != "" && !t.front.Paper {
		recipe.Design = &t.design
	}
	return recipe
}

func (t *classTraining) options(monitor *Monitor) classify.Options {
	r, began := t.request, time.Now()
	hurried := func() bool { return monitor.hurried() || r.Budget > 0 && time.Since(began).Seconds() > r.Budget }
	return classify.Options{Start: t.start(), Tune: r.Tune, Seed: r.Seed, Hurried: hurried, Report: monitor.Report}
}

func (t *classTraining) Finish(ctx context.Context, monitor *Monitor) (result api.Result, err error) {
	if t.set == nil {
		return result, api.Errorf(api.BadData, "there is no usable sequence to train on")
	}
	leave, err := t.service.queue.enter(ctx, monitor, classify.TrainBytes)
	if err != nil {
		return result, err
	}
	defer leave()
	if len(t.request.Splits) > 0 {
		result.Splits, err = t.score(ctx, monitor)
		return result, err
	}
	m := &model.Model{Board: t.service.Loop.Name(), Rows: int64(t.set.Len())}
	if m.Classifier, result.Notes, err = classify.Train(ctx, t.service.Loop, t.set, t.options(monitor)); err != nil {
		return result, err
	}
	result.Model, result.Tally = new(m.Info(t.request.Name)), m.Classifier.Held
	if t.request.Name == "" {
		return result, nil
	}
	return result, t.service.Store.Save(t.request.Name, m, t.request.Force)
}

func (t *classTraining) score(ctx context.Context, monitor *Monitor) ([]api.SplitScore, error) {
	splits := t.request.Splits
	scores := make([]api.SplitScore, len(splits))
	for i, split := range splits {
		monitor.Report(api.Progress{Stage: fmt.Sprintf("split %d of %d", i+1, len(splits)), Fraction: float64(i) / float64(len(splits))})
		options := t.options(monitor)
		options.Report = func(api.Progress) {}
		var err error
		if scores[i], err = classify.Score(ctx, t.service.Loop, t.set, split, options); err != nil {
			return nil, err
		}
	}
	return scores, nil
}

func (t *classTraining) Close() {
	t.spool.Close()
	if t.hearing != nil {
		t.buffers.release()
	}
}
