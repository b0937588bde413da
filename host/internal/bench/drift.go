package bench

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/client"
	"github.com/lightloop/lightloop/host/internal/plot"
)

// DriftHour is long enough for the rough twin's bias to reach a rail.
const DriftHour = time.Hour

const (
	driftModel = "drift"
	// The test series take turns. They are short because a long one diverges.
	driftSeries, driftRows = 8, 2500
	driftTrainRows         = 5000
)

// Twins are agents that share their models and their bench, but for the drift and the lock.
type Twins struct{ Still, Locked, Unlocked *client.Client }

// Drift trains one NARMA10 model on the bench without drift. Each twin then predicts the same test
// series with it, without a break, until its own clock has run for the duration.
func Drift(ctx context.Context, s Setup, twins Twins, duration time.Duration) (Report, error) {
	random := rand.New(rand.NewPCG(s.Plan.Seed, 10))
	s.Client = twins.Still
	request := seriesTask{shape: api.Shape{Inputs: []string{"u"}, Targets: []string{"y"}}, paperGamma: 0.5}.request(s, 0)
	request.Name, request.Trace = driftModel, false
	trained, err := train(ctx, s, request, s.Progress, boundedNarma(random, washout+driftTrainRows))
	if err != nil {
		return Report{}, err
	}
	tests := make([][]float64, driftSeries)
	for i := range tests {
		tests[i] = boundedNarma(random, driftRows)
	}
	still, locked, unlocked := &course{name: "no drift"}, &course{name: "locked"}, &course{name: "unlocked"}
	for i, c := range []*course{still, locked, unlocked} {
		c.client = []*client.Client{twins.Still, twins.Locked, twins.Unlocked}[i]
		if err := c.run(ctx, tests, duration.Seconds(), s.Progress); err != nil {
			return Report{}, fmt.Errorf("%s: %w", c.name, err)
		}
	}
	report := summarise("nrmse", []float64{locked.total.nrmse()})
	report.Task, report.Board, report.TuningRows = "drift", twins.Locked.Board, trained.TuningRows
	report.Details = map[string]float64{
		"no_drift": still.total.nrmse(), "unlocked": unlocked.total.nrmse(),
		"locked_over_no_drift": locked.total.nrmse() / still.total.nrmse(),
		"seconds":              locked.last.Seconds, "probe_share": locked.last.ProbeShare,
		"wraps": float64(locked.last.Wraps), "relocks": float64(locked.last.Relocks), "flagged_rows": float64(locked.flagged),
	}
	if s.Plot == "" {
		return report, nil
	}
	return report, plotDrift(s.Plot, still, locked, unlocked)
}

func boundedNarma(random *rand.Rand, count int) []float64 {
	for {
		if rows, bounded := narma(random, count); bounded {
			return rows
		}
	}
}

// course is how one twin fared, at the end of each round of the test series.
type course struct {
	name   string
	client *client.Client

	minutes, drift, correction, residual, nrmse []float64

	total   squares
	flagged int
	last    api.Lock
}

// squares sums the squared errors, and the target's variance over the same rows.
type squares struct{ errors, variance float64 }

func (s squares) nrmse() float64 { return math.Sqrt(s.errors / s.variance) }

func (c *course) run(ctx context.Context, tests [][]float64, seconds float64, progress func(api.Progress)) error {
	job, err := c.client.Open(ctx, "predict", api.Use{Model: driftModel})
	if err != nil {
		return err
	}
	status, err := c.client.Status(ctx)
	for began := status.Lock.Seconds; err == nil && status.Lock.Seconds-began < seconds; {
		var round squares
		for _, rows := range tests {
			if err := c.score(ctx, job, rows, &round); err != nil {
				return err
			}
		}
		status, err = c.client.Status(ctx)
		c.note(status.Lock, status.Lock.Seconds-began, round)
		progress(api.Progress{Stage: c.name, Fraction: c.last.Seconds / seconds})
	}
	if err == nil && c.total.variance == 0 {
		return fmt.Errorf("every row was flagged: %s", c.last.Cause)
	}
	return err
}

func (c *course) score(ctx context.Context, job *client.Job, rows []float64, round *squares) error {
	answers, err := job.Feed(ctx, api.Chunk{Rows: api.Floats(rows, 2), Start: true})
	if err != nil {
		return err
	}
	var actual []float64
	for r, prediction := range answers.Values.Values(nil) {
		switch flag := answers.Flags[r]; {
		case flag&api.LockLost != 0:
			c.flagged++
		case r >= washout && flag&api.Warming == 0:
			y := rows[2*r+1]
			actual = append(actual, y)
			round.errors += (prediction - y) * (prediction - y)
		}
	}
	if len(actual) > 0 {
		round.variance += float64(len(actual)) * stat.PopVariance(actual, nil)
	}
	return nil
}

func (c *course) note(lock api.Lock, seconds float64, round squares) {
	c.last, c.last.Seconds = lock, seconds
	c.total = squares{c.total.errors + round.errors, c.total.variance + round.variance}
	c.minutes, c.nrmse = append(c.minutes, seconds/60), append(c.nrmse, round.nrmse())
	c.drift, c.correction = append(c.drift, lock.Drift), append(c.correction, lock.Correction)
	c.residual = append(c.residual, lock.Residual)
}

// plotDrift draws what the agents report of themselves, and the error of their answers.
func plotDrift(path string, still, locked, unlocked *course) error {
	const minutes = "simulated minutes"
	return plot.Save(path,
		plot.Panel{Title: "Drift on " + locked.client.Board, XLabel: minutes, YLabel: "rad", Series: []plot.Series{
			{Label: "the modulator's phase", X: locked.minutes, Y: locked.drift},
			{Label: "the bias DAC's correction", X: locked.minutes, Y: locked.correction},
		}},
		plot.Panel{XLabel: minutes, YLabel: "phase error as reported, rad", LogY: true, Series: []plot.Series{
			{Label: locked.name, X: locked.minutes, Y: locked.residual},
			{Label: unlocked.name, X: unlocked.minutes, Y: unlocked.residual},
		}},
		plot.Panel{XLabel: minutes, YLabel: "NARMA10 NRMSE", Series: []plot.Series{
			{Label: locked.name, X: locked.minutes, Y: locked.nrmse},
			{Label: unlocked.name, X: unlocked.minutes, Y: unlocked.nrmse},
			{Label: still.name, X: still.minutes, Y: still.nrmse, Style: plot.Dashed},
		}})
}
