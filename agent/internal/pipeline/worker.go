package pipeline

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/job"
	"github.com/lightloop/lightloop/agent/internal/online"
)

const (
	// chorePeriod is how often a worker looks for a changed model and a due checkpoint.
	chorePeriod = time.Second
	// silence is how long a sensor must be unheard before a new one may take its place.
	silence = time.Hour

	bridged  = 8    // the longest gap whose rows are run as missing values
	farthest = 1024 // that a repeated row's number lies behind the newest
)

// worker is the goroutine that answers a pipeline's rows.
type worker struct {
	*pipeline
	sink  sink
	state state
	dirty bool      // rows have come since the last checkpoint
	saved time.Time // when that was
	due   time.Time // the next
	// doubtful says that rows may have passed since the sensors were shelved, as when the agent was killed.
	doubtful bool

	// While a model is loaded.
	live    *job.Live
	codec   *codec
	sensors map[string]*sensor
}

// sensor is one source of rows.
type sensor struct {
	track    *online.Track
	heard    time.Time
	numbered bool  // a row has had a sequence number
	newest   int64 // the highest
}

// serve answers rows until the model changes or fails.
func (w *worker) serve(ctx context.Context) (err error) {
	if w.live, err = w.service.Live(ctx, w.request, w.MaxSensors); err != nil {
		return err
	}
	defer func() {
		w.shelve()
		w.report("learning", w.live.Close())
		w.live = nil
	}()
	w.unshelve()
	if w.codec, err = newCodec(w.Config, w.live.Model().Shape); err != nil {
		return err
	}
	w.report("model", nil)
	w.report("learning", nil)
	for chores := time.Tick(chorePeriod); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-chores:
			if w.live.Stale() {
				return errors.New("it was replaced or removed")
			}
			w.report("learning", w.live.SaveError())
		case m := <-w.queue:
			if err := w.batch(ctx, m); err != nil {
				return err
			}
		}
		if w.dirty && time.Now().After(w.due) {
			w.checkpoint(false)
		}
	}
}

// batch answers a message and those behind it, and waits until the answers have left.
func (w *worker) batch(ctx context.Context, first message) (failure error) {
	lasting, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, stop) })()

	var replies []reply
	for m := first; ; m = <-w.queue {
		r := reply{message: w.dequeued(m)}
		r.answer, failure = w.answer(lasting, m)
		if replies = append(replies, r); failure != nil || len(w.queue) == 0 || len(replies) == maxBatch {
			break
		}
	}
	w.dirty = true
	for len(replies) > 0 && lasting.Err() == nil {
		err := w.sink.send(lasting, replies, func(r reply) {
			if replies = replies[1:]; r.answer != nil {
				w.count(func(c *api.PipelineStatus) { c.Answered++ })
			}
			r.acknowledge()
		})
		if err != nil {
			time.Sleep(firstPause)
		}
	}
	unsent := slices.DeleteFunc(replies, func(r reply) bool { return r.answer == nil })
	w.count(func(c *api.PipelineStatus) { c.Dropped += int64(len(unsent)) })
	return failure
}

// answer counts a message that gets none. An error means that the model cannot go on.
func (w *worker) answer(ctx context.Context, m message) ([]byte, error) {
	row, err := w.codec.read(m.payload, &w.state.Header)
	if err != nil {
		w.reject(err)
	}
	if row.values == nil {
		return nil, nil
	}
	s, err := w.sensorNamed(m.sensor)
	if err != nil {
		w.count(func(c *api.PipelineStatus) { c.Dropped++ })
		w.complain(err)
		return nil, nil
	}
	gap, repeated := w.follow(s, row)
	if repeated {
		return nil, nil
	}
	width := len(row.values)
	a, err := w.live.Answer(ctx, s.track, append(slices.Repeat([]float64{math.NaN()}, gap*width), row.values...), width)
	if err != nil {
		s.track.Restart()
		w.count(func(c *api.PipelineStatus) { c.Dropped++ })
		return nil, err
	}
	if gap > 0 {
		a.Flags[gap] |= api.Missing
	}
	return w.codec.write(m.sensor, s.track.Rows, row, a, gap)
}

// follow checks a row's sequence number. It gives how many missing rows are to be run before it.
func (w *worker) follow(s *sensor, r row) (gap int, repeated bool) {
	if !r.numbered {
		return 0, false
	}
	switch lost := r.sequence - s.newest - 1; {
	case !s.numbered:
	case lost == -1 || lost < 0 && lost >= -farthest && r.sequence > 1:
		w.count(func(c *api.PipelineStatus) { c.Repeated++ })
		return 0, true
	case lost < 0: // the sensor has begun its count again
		s.track.Interrupt()
	default:
		w.count(func(c *api.PipelineStatus) { c.Lost += lost })
		if lost > bridged {
			s.track.Interrupt()
			s.track.Rows += lost
		} else {
			gap = int(lost)
		}
	}
	s.numbered, s.newest = true, r.sequence
	return gap, false
}

// sensorNamed makes a new sensor if there is room, or if a silent one can give way.
func (w *worker) sensorNamed(name string) (*sensor, error) {
	now := time.Now()
	if s := w.sensors[name]; s != nil {
		s.heard = now
		return s, nil
	}
	if len(name) > api.MaxName {
		return nil, errors.New("a sensor's name is too long")
	}
	for other, s := range w.sensors {
		if len(w.sensors) >= w.MaxSensors && now.Sub(s.heard) > silence {
			delete(w.sensors, other)
		}
	}
	if len(w.sensors) >= w.MaxSensors {
		return nil, fmt.Errorf("sensor %q is past the limit of %d: raise max_sensors, or split the fleet", name, w.MaxSensors)
	}
	track, err := w.live.NewTrack()
	if err != nil {
		return nil, err
	}
	w.sensors[name] = &sensor{track: track, heard: now}
	w.count(func(c *api.PipelineStatus) { c.Sensors = len(w.sensors) })
	w.due = w.saved.Add(chorePeriod) // gaps in its numbers cannot be seen after a restart until it is on the disk
	return w.sensors[name], nil
}
