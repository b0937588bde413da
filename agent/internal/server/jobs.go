package server

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/job"
)

const (
	// pollLimit is how long finish and wait hold their answer back for a result.
	pollLimit = 200 * time.Millisecond
	// So many ended jobs keep a result that nobody has fetched, and so many one that was sent: its
	// connection may have broken just then.
	keptUnsent, keptSent = 64, 8
)

// ticket is a job in the server's care. It belongs to the connection that feeds it, and ends with
// that. Once finishing it belongs to nobody, and any connection may wait for it.
type ticket struct {
	id      int64
	kind    string
	job     job.Job
	owner   *connection // guarded by the jobs' mutex
	monitor *job.Monitor
	ctx     context.Context
	cancel  context.CancelFunc

	done   chan struct{}
	result api.Result
	err    error
}

type jobs struct {
	board   string
	log     *slog.Logger
	running sync.WaitGroup

	mutex        sync.Mutex
	lastID       int64
	open         map[int64]*ticket
	fed          map[*connection]int // how many jobs each owns
	unsent, sent []*ticket           // ended, oldest first
}

func newJobs(board string, log *slog.Logger) *jobs {
	return &jobs{board: board, log: log, open: map[int64]*ticket{}, fed: map[*connection]int{}}
}

func (j *jobs) add(owner *connection, kind string, opened job.Job) (api.JobID, error) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if len(j.open) == api.MaxJobs {
		opened.Close()
		return api.JobID{}, api.Errorf(api.Limit, "the agent has its limit of %d open jobs: finish or cancel some", api.MaxJobs)
	}
	j.lastID++
	t := &ticket{id: j.lastID, kind: kind, job: opened, owner: owner, monitor: new(job.Monitor), done: make(chan struct{})}
	t.ctx, t.cancel = context.WithCancel(context.Background())
	t.monitor.Report(api.Progress{Stage: "taking rows"})
	j.open[t.id] = t
	j.fed[owner]++
	return api.JobID{Job: t.id}, nil
}

func (j *jobs) find(id int64) (*ticket, error) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if t := j.open[id]; t != nil {
		return t, nil
	}
	for _, t := range slices.Concat(j.unsent, j.sent) {
		if t.id == id {
			return t, nil
		}
	}
	return nil, api.Errorf(api.NotFound, "there is no job %d: `lightloop status` lists those there are", id)
}

func (j *jobs) owned(owner *connection, id int64) (*ticket, error) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if t := j.open[id]; t != nil && t.owner == owner {
		return t, nil
	}
	return nil, api.Errorf(api.NotFound, "this connection is not feeding a job %d", id)
}

func (j *jobs) feeding(owner *connection) bool {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.fed[owner] > 0
}

func (j *jobs) disown(t *ticket) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.fed[t.owner]--; j.fed[t.owner] == 0 {
		delete(j.fed, t.owner)
	}
	t.owner = nil
}

// finish lets the job do its work, whatever becomes of its connection.
func (j *jobs) finish(t *ticket) {
	j.disown(t)
	j.running.Go(func() {
		start := time.Now()
		result, err := t.job.Finish(t.ctx, t.monitor)
		if errors.Is(err, context.Canceled) {
			err = t.errCancelled()
		}
		result.Board = j.board
		j.log.Info("job ended", "job", t.id, "kind", t.kind, "took", time.Since(start), "error", err)
		j.end(t, result, err)
	})
}

// drop ends a job that will not be finished.
func (j *jobs) drop(t *ticket) {
	j.disown(t)
	j.end(t, api.Result{}, api.Errorf(api.Cancelled, "job %d ended before it had all its rows", t.id))
}

func (j *jobs) end(t *ticket, result api.Result, err error) {
	t.cancel()
	t.job.Close()
	j.mutex.Lock()
	defer j.mutex.Unlock()
	t.job, t.result, t.err = nil, result, err
	close(t.done)
	delete(j.open, t.id)
	j.unsent = keepLast(keptUnsent, j.unsent, t)
}

func keepLast(count int, kept []*ticket, t *ticket) []*ticket {
	return append(slices.Delete(kept, 0, max(len(kept)+1-count, 0)), t)
}

// abandon drops the jobs that a connection was feeding.
func (j *jobs) abandon(owner *connection) {
	for _, info := range j.list() {
		if t, err := j.owned(owner, info.Job); err == nil {
			j.drop(t)
		}
	}
}

func (j *jobs) list() []api.JobInfo {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	infos := make([]api.JobInfo, 0, len(j.open))
	for _, t := range j.open {
		infos = append(infos, api.JobInfo{Job: t.id, Kind: t.kind, Progress: t.monitor.Progress()})
	}
	slices.SortFunc(infos, func(a, b api.JobInfo) int { return cmp.Compare(a.Job, b.Job) })
	return infos
}

func (j *jobs) close() {
	j.mutex.Lock()
	for _, t := range j.open {
		t.cancel()
	}
	j.mutex.Unlock()
	j.running.Wait()
}

func (t *ticket) errCancelled() error {
	return api.Errorf(api.Cancelled, "job %d was cancelled", t.id)
}

func (t *ticket) feed(ctx context.Context, chunk api.Chunk) (api.Answers, error) {
	if t.ctx.Err() != nil {
		return api.Answers{}, t.errCancelled()
	}
	return t.job.Feed(ctx, chunk)
}

// wait gives the job's result, or its progress if it is not done soon.
func (j *jobs) wait(ctx context.Context, t *ticket) (api.Outcome, error) {
	select {
	case <-t.done:
		j.mutex.Lock()
		defer j.mutex.Unlock()
		if i := slices.Index(j.unsent, t); i >= 0 {
			j.unsent, j.sent = slices.Delete(j.unsent, i, i+1), keepLast(keptSent, j.sent, t)
		}
		return api.Outcome{Progress: api.Progress{Stage: "done", Fraction: 1}, Result: &t.result}, t.err
	case <-ctx.Done():
		return api.Outcome{}, ctx.Err()
	case <-time.After(pollLimit):
		return api.Outcome{Progress: t.monitor.Progress()}, nil
	}
}
