package job

import (
	"context"
	"errors"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/model"
	"github.com/lightloop/lightloop/agent/internal/online"
)

// stream answers each row as it comes. It serves predict too.
type stream struct {
	shape   api.Shape
	live    *Live // nil once closed
	track   *online.Track
	rows    []float64
	buffers promise

	// Until a stream that starts from no model has one, and a track.
	blank *online.Blank
	early int64 // rows so far
}

// Stream opens a job that answers each row with its predictions, intervals, anomaly scores and flag,
// and may then learn from it.
func (s *Service) Stream(ctx context.Context, request api.Stream) (_ Job, err error) {
	j := new(stream)
	if request.New != nil {
		if j.live, err = s.newLive(request); err != nil {
			return nil, err
		}
		err = j.startBlank(*request.New)
	} else {
		if j.live, err = s.Live(ctx, request, 1); err != nil {
			return nil, err
		}
		j.shape = j.live.Model().Shape
		j.track, err = j.live.NewTrack()
	}
	if err != nil {
		return nil, errors.Join(err, j.live.Close())
	}
	return j, nil
}

func (j *stream) startBlank(blank api.Blank) error {
	j.shape = blank.Shape
	if err := j.shape.Check(); err != nil {
		return err
	}
	if name := j.live.request.Model; name != "" {
		if err := j.live.service.Store.CanSave(name, false); err != nil {
			return err
		}
	}
	design, err := drawDesign(blank.Plan, len(j.shape.Inputs))
	if err != nil {
		return err
	}
	if j.blank, err = online.NewBlank(j.live.request, design); err != nil {
		return err
	}
	return j.live.reserve(j.blank.Outline(), 1)
}

func (j *stream) Feed(ctx context.Context, chunk api.Chunk) (api.Answers, error) {
	targets, widths := len(j.shape.Targets), []int{len(j.shape.Columns())}
	if j.live.request.Numbered {
		widths[0]++
	}
	if j.live.request.New == nil {
		widths = append(widths, len(j.shape.Inputs))
	}
	rows, width, err := measure(chunk, api.AnswerBytes(targets), widths...)
	if err == nil {
		err = j.buffers.hold(rows * (width + targets))
	}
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
	if chunk.Report && j.track != nil {
		answers.Running = new(j.live.Running())
		if err := j.live.SaveError(); err != nil {
			answers.Running.Unsaved = err.Error()
		}
	}
	return answers, nil
}

func (j *stream) answer(ctx context.Context, rows []float64, width int, start bool) (online.Answers, error) {
	if j.track != nil {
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
	m := &model.Model{Board: j.live.service.Loop.Name()}
	if m.Series, err = j.blank.Model(ctx); err != nil {
		return err
	}
	if m.Canary, err = newCanary(ctx, j.live.service, m, j.blank.Sample()); err != nil {
		return err
	}
	if err := j.live.start(ctx, m); err != nil {
		return err
	}
	if j.track, err = j.live.NewTrack(); err != nil {
		return err
	}
	return j.live.Warm(ctx, j.track, j.blank.Sample(), j.early)
}

func (j *stream) Finish(context.Context, *Monitor) (api.Result, error) {
	if j.track == nil {
		return api.Result{}, api.Errorf(api.BadData, "no model was made from the %d rows: a new one needs %d in which the inputs change, and two values of each target", j.early, online.ScaleRows)
	}
	live := j.live
	j.live = nil
	err := live.Close()
	return api.Result{Running: new(live.Running())}, err
}

// Close saves for a stream whose host has gone, or whose agent is stopping. Nobody is left to hear of a failure.
func (j *stream) Close() {
	j.buffers.release()
	if j.live != nil {
		_ = j.live.Close()
	}
}
