// Package bench holds the standard tasks. Each makes or reads its data, has the agent train on it
// through the calls that users make, and reports the score beside the paper's.
package bench

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/client"
)

// Task is one benchmark.
type Task struct {
	About string
	Runs  int      // by default
	Takes []string // which of the OptionalFlags it heeds
	Run   func(context.Context, Setup) (Report, error)
}

// OptionalFlags are those of the bench command that only some tasks heed.
var OptionalFlags = []string{"data", "tuning-rows", "tune", "budget"}

var (
	generatedFlags = []string{"tuning-rows", "tune", "budget"}
	measuredFlags  = []string{"data", "tune", "budget"}
)

// Tasks is filled by each task's file.
var Tasks = map[string]Task{}

// Setup is what the user asked for.
type Setup struct {
	Client     *client.Client
	Plan       api.Plan // run r has the seed Plan.Seed + r
	Paper      bool     // follow the paper's design and method exactly
	Tune       string
	Budget     float64
	TuningRows int
	Runs       int
	Data, Plot string
	Progress   func(api.Progress)
	Note       func(format string, args ...any) // may be nil
}

// Report is a task's score over its runs. Error rates are fractions.
type Report struct {
	Task       string             `json:"task"`
	Board      string             `json:"board"`
	Metric     string             `json:"metric"`
	Mean       float64            `json:"mean"`
	Std        float64            `json:"std"`
	Min        float64            `json:"min"`
	Runs       int                `json:"runs"`
	TuningRows int                `json:"tuning_rows"`
	Paper      *float64           `json:"paper"` // nil where the paper has no figure
	Details    map[string]float64 `json:"details,omitempty"`
}

// Run runs one of the Tasks.
func Run(ctx context.Context, name string, setup Setup) (Report, error) {
	task := Tasks[name]
	setup.Runs = cmp.Or(setup.Runs, task.Runs)
	report, err := task.Run(ctx, setup)
	report.Task, report.Board = name, setup.Client.Board
	return report, err
}

// summarise starts a report from the score of each run.
func summarise(metric string, scores []float64) Report {
	r := Report{Metric: metric, Mean: stat.Mean(scores, nil), Min: slices.Min(scores), Runs: len(scores), Details: map[string]float64{}}
	if len(scores) > 1 {
		r.Std = stat.StdDev(scores, nil)
	}
	return r
}

// during shows a run's progress as a part of all the runs'.
func (s Setup) during(run int) func(api.Progress) {
	return func(p api.Progress) {
		p.Stage = fmt.Sprintf("run %d of %d: %s", run+1, s.Runs, p.Stage)
		p.Fraction = (float64(run) + p.Fraction) / float64(s.Runs)
		s.Progress(p)
	}
}

// dataPath finds a public data set: at --data, or else within the folder LIGHTLOOP_DATA.
func (s Setup) dataPath(within, what string) (string, error) {
	if s.Data != "" {
		return s.Data, nil
	}
	path := filepath.Join(cmp.Or(os.Getenv("LIGHTLOOP_DATA"), "../shared/data"), within)
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("this task needs %s: give its path with --data", what)
	}
	return path, nil
}
