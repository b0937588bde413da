// Package job does what hosts ask for: rows in, rows or a result out. It knows nothing of connections.
package job

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
	"github.com/lightloop/lightloop/agent/internal/store"
)

// Job is fed chunks, finished at most once, and always closed. Its calls never overlap.
type Job interface {
	Feed(context.Context, api.Chunk) (api.Answers, error)
	Finish(context.Context, *Monitor) (api.Result, error)
	Close()
}

// Service opens jobs on one loop and one store.
type Service struct {
	Loop  *reservoir.Loop
	Store *store.Store
	queue queue
}

// NewService shares the loop and the store among its jobs.
func NewService(loop *reservoir.Loop, models *store.Store) *Service {
	return &Service{Loop: loop, Store: models, queue: newQueue()}
}

// Monitor is the line between a finishing job and whoever waits for it.
type Monitor struct {
	mutex    sync.Mutex
	progress api.Progress
	hurry    atomic.Bool
}

// Hurry asks the job to stop tuning and go on with its best so far.
func (m *Monitor) Hurry() { m.hurry.Store(true) }

func (m *Monitor) hurried() bool { return m.hurry.Load() }

// Report replaces the progress.
func (m *Monitor) Report(p api.Progress) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.progress = p
}

// Progress is the last report.
func (m *Monitor) Progress() api.Progress {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.progress
}

// rows reports a stage that goes through so many rows.
func (m *Monitor) rows(stage string, total int) func(row int) {
	return func(row int) { m.Report(api.Progress{Stage: stage, Fraction: float64(row) / float64(total)}) }
}

// notes collects what the user should know beside a result.
type notes []string

func (n *notes) add(format string, args ...any) { *n = append(*n, fmt.Sprintf(format, args...)) }
