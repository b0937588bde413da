package job

import (
	"context"

	"golang.org/x/sync/semaphore"

	"github.com/lightloop/lightloop/agent/api"
)

// Heavy jobs are those that compute after their last row. So many run at once, within so much memory.
const (
	heavyJobs = 2
	// The board's GOMEMLIMIT is 400 MiB. Streams have their share, and 40 MiB is for all else.
	heavyBytes = 400<<20 - api.MaxLiveBytes - 40<<20
)

// queue admits heavy jobs in the order that they came.
type queue struct{ jobs, bytes *semaphore.Weighted }

func newQueue() queue {
	return queue{semaphore.NewWeighted(heavyJobs), semaphore.NewWeighted(heavyBytes)}
}

// enter waits for the turn of a job that needs so much memory, and returns the way to end it. One
// that needs more than there is runs alone.
func (q queue) enter(ctx context.Context, monitor *Monitor, bytes int64) (leave func(), err error) {
	monitor.Report(api.Progress{Stage: "queued"})
	bytes = min(bytes, heavyBytes)
	if err := q.jobs.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	if err := q.bytes.Acquire(ctx, bytes); err != nil {
		q.jobs.Release(1)
		return nil, err
	}
	return func() { q.bytes.Release(bytes); q.jobs.Release(1) }, nil
}
