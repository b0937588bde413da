package pipeline

import (
	"cmp"
	"crypto/rand"
	"errors"
	"hash/crc32"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/model"
	"github.com/lightloop/lightloop/agent/internal/online"
	"github.com/lightloop/lightloop/agent/internal/series"
)

var checkpointFormat = model.Format{Magic: "LLOOPPIP", Version: 1, Noun: "checkpoint"}

// state is a pipeline's checkpoint: one file, whose name owes nothing to any topic.
type state struct {
	ClientID string             `json:"client_id"` // under which the broker keeps rows while the agent is away
	Clean    bool               `json:"clean"`     // no row was taken after this was written
	Counts   api.PipelineStatus `json:"counts"`
	Header   []string           `json:"header"` // the last from a device, which will not send it again
	Design   uint32             `json:"design"` // the fingerprint of the model that the tracks fit
	Sensors  map[string]shelved `json:"sensors"`
}

// shelved is a sensor at rest.
type shelved struct {
	Numbered bool   `json:"numbered"`
	Newest   int64  `json:"newest"`
	Track    []byte `json:"track"` // an online.Snapshot, nested so that it counts as one value
}

func (p *pipeline) path() string { return filepath.Join("pipelines", p.Name+".llp") }

// newWorker goes on from the checkpoint, or starts afresh if there is none that it can read.
func (p *pipeline) newWorker() *worker {
	w := &worker{pipeline: p}
	file, err := p.service.Store.ReadFile(p.path())
	if err == nil {
		err = checkpointFormat.Open(file, &w.state)
	}
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			p.log.Warn("starting afresh, since the checkpoint cannot be read", "error", err)
		}
		// Appliances made from one image share a host name, so the identity is drawn.
		w.state = state{ClientID: "lightloop" + rand.Text()[:14], Clean: true}
		w.checkpoint(true)
	}
	w.saved, w.due = time.Time{}, time.Time{} // the first row ends the checkpoint's claim to be clean
	p.count(func(c *api.PipelineStatus) {
		if *c = w.state.Counts; !w.state.Clean {
			c.Breaks++
		}
	})
	w.doubtful = !w.state.Clean
	return w
}

// checkpoint writes the state. If that fails it is reported, and the rows flow on.
func (w *worker) checkpoint(clean bool) {
	if w.live != nil {
		w.shelve()
	}
	w.state.Clean, w.state.Counts = clean && !w.doubtful, w.status()
	file, err := checkpointFormat.Seal(w.state)
	if err == nil {
		err = w.service.Store.WriteFile(w.path(), file)
	}
	w.report("checkpoint", err)
	w.dirty, w.saved = err != nil, time.Now()
	w.due = w.saved.Add(time.Duration(w.request.SaveEvery * float64(time.Second)))
}

// shelve copies the sensors into the state.
func (w *worker) shelve() {
	w.state.Design, w.state.Sensors = fingerprint(w.live.Model()), map[string]shelved{}
	for name, s := range w.sensors {
		track, _ := api.Marshal(nil, s.track.Snapshot()) // plain numbers always encode
		w.state.Sensors[name] = shelved{s.numbered, s.newest, track}
	}
}

// unshelve brings back the sensors. Under another design their tracks start again.
func (w *worker) unshelve() {
	w.sensors = map[string]*sensor{}
	fits := w.state.Design == fingerprint(w.live.Model())
	for name, s := range w.state.Sensors {
		var snapshot online.Snapshot
		unread := api.Unmarshal(s.Track, &snapshot, false)
		track, err := w.live.Resume(snapshot)
		if cmp.Or(unread, err) != nil || !fits {
			track, err = w.live.NewTrack()
		}
		if err != nil || len(w.sensors) == w.MaxSensors {
			continue
		}
		if w.doubtful && !s.Numbered {
			track.Interrupt()
		}
		w.sensors[name] = &sensor{track, time.Now(), s.Numbered, s.Newest}
	}
	w.doubtful = false
	w.count(func(c *api.PipelineStatus) { c.Sensors = len(w.sensors) })
}

// fingerprint covers all that a loop state depends on, and nothing that learning changes.
func fingerprint(m *series.Model) uint32 {
	parts := []any{m.Shape, m.Design}
	for _, scale := range m.Scales {
		scale.Below, scale.Above = 0, 0
		parts = append(parts, scale)
	}
	encoded, _ := api.Marshal(nil, parts) // as above
	return crc32.ChecksumIEEE(encoded)
}
