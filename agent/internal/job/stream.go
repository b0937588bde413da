package job

import (
	"context"
	"errors"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/model"
	"github.com/lightloop/lightloop/agent/internal/online"
	"github.com/lightloop/lightloop/agent/internal/store"
)

// stream answers each row as it comes. It serves predict too.
type stream struct {
	service *Service
	request api.Stream
	shape   api.Shape
	live    *Live
	track   *online.Track

	// Until a stream that starts from no model has one.
	blank  *online.Blank
	keeper *keeper
	early  int64 // rows so far

	rows []float64
}

// Stream opens a job that answers each row with its predictions, intervals, anomaly scores and flag,
// and may then learn from it.
func (s *Service) Stream(ctx context.Context, request api.Stream) (Job, error) {
	request, err := request.Settled()
	if err != nil {
		return nil, err
	}
	j := &stream{service: s, request: request}
	if request.New != nil {
		return j, j.startBlank()
	}
	if j.live, err = s.Live(ctx, request); err != nil {
		return nil, err
	}
	j.shape = j.live.Model().Shape
	if j.track, err = j.live.NewTrack(); err != nil {
		return nil, errors.Join(err, j.live.Close())
	}
	return j, nil
}

func (j *stream) startBlank() error {
	j.shape = j.request.New.Shape
	if err := j.shape.Check(); err != nil {
		return err
	}
	design, err := drawDesign(j.request.New.Plan, len(j.shape.Inputs))
	if err != nil {
		return err
	}
	if j.blank, err = online.NewBlank(j.request, design); err != nil {
		return err
	}
	if j.request.Model != "" {
		if err := j.service.Store.CanSave(j.request.Model, false); err != nil {
			return err
		}
	}
	j.keeper, err = j.service.newKeeper(j.request)
	return err
}

func (j *stream) Feed(ctx context.Context, chunk api.Chunk) (api.Answers, error) {
	targets, widths := len(j.shape.Targets), []int{len(j.shape.Columns())}
	if j.request.Numbered {
		widths[0]++
	}
	if j.request.New == nil {
		widths = append(widths, len(j.shape.Inputs))
	}
	_, width, err := measure(chunk, api.AnswerBytes(targets), widths...)
	if err != nil {
		return api.Answers{}, err
	}
	j.rows = chunk.Rows.Values(j.rows)
	a, err := j.answer(ctx, j.rows, width, chunk.Start)
	if err != nil {
		return api.Answers{}, err
	}
	answers := api.Answers{Values: new(api.Floats(a.Predictions, targets)), Flags: a.Flags,
		Intervals: api.Intervals{Widths: new(api.Floats(a.Widths, targets)), Anomalies: new(api.Floats(a.Anomalies, targets))}}
	if chunk.Report && j.live != nil {
		answers.Running = new(j.live.Running())
		if err := j.live.SaveError(); err != nil {
			answers.Running.Unsaved = err.Error()
		}
	}
	return answers, nil
}

func (j *stream) answer(ctx context.Context, rows []float64, width int, start bool) (online.Answers, error) {
	if j.live != nil {
		if start {
			j.track.Restart()
		}
		return j.live.Answer(ctx, j.track, rows, width)
	}
	if start {
		j.early = 0
	}
	var a online.Answers
	for ready := false; !ready; rows = rows[width:] {
		if len(rows) == 0 {
			return a, nil
		}
		j.early++
		ready = j.blank.Take(rows[:width], &a)
	}
	if err := j.begin(ctx); err != nil {
		return a, err
	}
	rest, err := j.live.Answer(ctx, j.track, rows, width)
	return online.Answers{Predictions: slices.Concat(a.Predictions, rest.Predictions), Widths: slices.Concat(a.Widths, rest.Widths),
		Anomalies: slices.Concat(a.Anomalies, rest.Anomalies), Flags: slices.Concat(a.Flags, rest.Flags)}, err
}

// begin makes the model of a stream that had none.
func (j *stream) begin(ctx context.Context) (err error) {
	m := &model.Model{Board: j.service.Loop.Name()}
	if m.Series, err = j.blank.Model(ctx); err != nil {
		return err
	}
	if m.Canary, err = newCanary(ctx, j.service, m, j.blank.Sample()); err != nil {
		return err
	}
	k := j.keeper
	j.keeper = nil
	if j.live, err = j.service.bringToLife(ctx, j.request, m, store.Absent, k); err != nil {
		return err
	}
	if j.track, err = j.live.NewTrack(); err != nil {
		return err
	}
	return j.live.Warm(ctx, j.track, j.blank.Sample(), j.early)
}

func (j *stream) Finish(context.Context, *Monitor) (api.Result, error) {
	if j.live == nil {
		return api.Result{}, api.Errorf(api.BadData, "no model was made from the %d rows: a new one needs %d in which the inputs change, and two values of each target", j.early, online.ScaleRows)
	}
	live := j.live
	j.live = nil
	err := live.Close()
	return api.Result{Running: new(live.Running())}, err
}

// Close saves for a stream whose host has gone, or whose agent is stopping. Nobody is left to hear of a failure.
func (j *stream) Close() {
	if j.live != nil {
		_ = j.live.Close()
	}
	_ = j.keeper.close()
}
