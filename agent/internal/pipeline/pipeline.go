// Package pipeline runs models with no host attached.
//
//	topic or device -> queue -> codec -> the sensor's track -> codec -> topic or device
//
// One goroutine a pipeline takes rows from the queue in batches. A row is acknowledged to the broker
// once its answer has been, and checkpoints fall between batches, so a checkpoint never vouches for
// an answer that might still be lost.
package pipeline

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/job"
)

const (
	maxPayload    = 16 << 10 // bytes in a row
	maxQueueBytes = 4 << 20
	maxBatch      = 256

	firstPause, longestPause = 100 * time.Millisecond, 5 * time.Second // between tries
	grace                    = 2 * time.Second                         // for the last answers to leave
)

// Set is an agent's pipelines.
type Set []*pipeline

// New checks the configurations, and opens nothing.
func New(configs []Config) (Set, error) {
	if len(configs) > maxPipelines {
		return nil, fmt.Errorf("%d pipelines are past the limit of %d: one with a wildcard serves many sensors", len(configs), maxPipelines)
	}
	var set Set
	for _, config := range configs {
		request, err := config.settle()
		if err == nil && slices.ContainsFunc(set, func(p *pipeline) bool { return strings.EqualFold(p.Name, config.Name) }) {
			err = errors.New("another has that name")
		}
		if err == nil && config.FromDevice != "" && slices.ContainsFunc(set, func(p *pipeline) bool { return p.FromDevice == config.FromDevice }) {
			err = errors.New("another has that from_device, and each would get only some of the rows")
		}
		if err != nil {
			return nil, fmt.Errorf("pipeline %q: %w", config.Name, err)
		}
		p := &pipeline{Config: config, request: request, queue: make(chan message, config.Queue), problems: map[string]string{}}
		for part, setting := range map[string]string{"model": p.Model, "broker": p.Broker, "from_device": p.FromDevice} {
			if setting != "" {
				p.problems[part] = "starting"
			}
		}
		set = append(set, p)
	}
	return set, nil
}

// Run returns once ctx has ended and every pipeline has saved its state.
func (s Set) Run(ctx context.Context, service *job.Service, log *slog.Logger) {
	var all sync.WaitGroup
	for _, p := range s {
		p.service, p.log = service, log.With("pipeline", p.Name)
		all.Go(func() { p.run(ctx) })
	}
	all.Wait()
}

// Status may be called at any time.
func (s Set) Status() (statuses []api.PipelineStatus) {
	for _, p := range s {
		statuses = append(statuses, p.status())
	}
	return statuses
}

// message is a row as it arrived.
type message struct {
	sensor  string
	payload []byte
	ack     func() // nil unless its source would send it again
}

func (m message) acknowledge() {
	if m.ack != nil {
		m.ack()
	}
}

// reply is a message's answer, or has no payload if it gets none.
type reply struct {
	message
	answer []byte
}

// sink takes answers.
type sink interface {
	// send waits for a connection, and calls sent for each reply in turn until one fails.
	send(ctx context.Context, replies []reply, sent func(reply)) error
}

type pipeline struct {
	Config
	request api.Stream
	service *job.Service
	log     *slog.Logger

	queue       chan message
	queuedBytes atomic.Int64

	mutex     sync.Mutex
	counts    api.PipelineStatus
	problems  map[string]string // by the part that has one
	complaint time.Time         // the last about a row
}

func (p *pipeline) run(ctx context.Context) {
	w := p.newWorker()
	linked, unlink := context.WithCancel(context.WithoutCancel(ctx)) // outlasts the last batch
	var links sync.WaitGroup
	if p.Broker != "" {
		b := &broker{pipeline: p, id: w.state.ClientID, sessions: make(chan *session)}
		w.sink = b
		links.Go(func() { p.persist(linked, "broker", b.connect) })
	}
	if p.FromDevice != "" {
		links.Go(func() { p.persist(ctx, "from_device", p.readDevice) })
	}
	if p.ToDevice != "" {
		d := &deviceSink{pipeline: p, header: func() []byte { return w.codec.csvHeader() }}
		w.sink = d
		defer d.close()
	}
	p.persist(ctx, "model", w.serve)
	unlink()
	links.Wait()
	for len(p.queue) > 0 {
		if m := p.dequeued(<-p.queue); m.ack == nil {
			p.count(func(c *api.PipelineStatus) { c.Dropped++ })
		}
	}
	w.checkpoint(true)
}

// persist runs a part of the pipeline again and again until ctx ends, pausing longer while it fails quickly.
func (p *pipeline) persist(ctx context.Context, part string, work func(context.Context) error) {
	for pause := firstPause; ctx.Err() == nil; pause = min(2*pause, longestPause) {
		started := time.Now()
		if err := work(ctx); ctx.Err() == nil {
			p.report(part, err)
		}
		if time.Since(started) > longestPause {
			pause = firstPause
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
}

// offer queues a message, or drops it if there is no room.
func (p *pipeline) offer(m message) {
	if p.queuedBytes.Add(int64(len(m.payload))) <= maxQueueBytes {
		select {
		case p.queue <- m:
			return
		default:
		}
	}
	p.dequeued(m).acknowledge()
	p.count(func(c *api.PipelineStatus) { c.Dropped++ })
	p.complain(errors.New("the queue is full"))
}

func (p *pipeline) dequeued(m message) message {
	p.queuedBytes.Add(-int64(len(m.payload)))
	return m
}

func (p *pipeline) count(change func(*api.PipelineStatus)) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	change(&p.counts)
}

func (p *pipeline) reject(why error) {
	p.count(func(c *api.PipelineStatus) { c.Rejected++ })
	p.complain(why)
}

// complain logs why a row got no answer, at most once a minute.
func (p *pipeline) complain(why error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.counts.Refusal = why.Error(); time.Since(p.complaint) > time.Minute {
		p.complaint = time.Now()
		p.log.Warn("a row was not answered", "why", why)
	}
}

// report sets or clears a part's problem, and logs the change.
func (p *pipeline) report(part string, err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	switch old, had := p.problems[part]; {
	case err == nil && had:
		delete(p.problems, part)
		p.log.Info("working", "part", part)
	case err != nil && err.Error() != old:
		p.problems[part] = err.Error()
		p.log.Warn("not working", "part", part, "error", err)
	}
}

func (p *pipeline) status() api.PipelineStatus {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	var problems []string
	for _, part := range slices.Sorted(maps.Keys(p.problems)) {
		problems = append(problems, part+": "+p.problems[part])
	}
	s := p.counts
	s.Name, s.Model, s.Queued, s.Problem = p.Name, p.Model, len(p.queue), strings.Join(problems, "; ")
	return s
}
