package main

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/client"
	"github.com/lightloop/lightloop/host/internal/dataset"
	"github.com/lightloop/lightloop/host/internal/plot"
)

func init() { commands = append(commands, forecastCommand) }

func forecastCommand(a *app) *cobra.Command {
	var request api.Forecast
	var reading dataset.Options
	command := &cobra.Command{
		Use:   "forecast MODEL DATA --steps K",
		Short: "Continue a series past its end, with intervals",
		Long: "Write K rows past the end of DATA as CSV. The model fed with its own output, and a readout fitted for each\n" +
			"step, are both tried on the later rows of DATA. The better one forecasts, and its errors there give the intervals.",
		Example: "  lightloop forecast taxi nyc_taxi.csv --steps 48 --plot tomorrow.png",
		Args:    cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			if request.Model = args[0]; request.Steps < 1 {
				return usagef("--steps must be 1 or more")
			}
			return a.forecast(command.Context(), request, args[1], reading)
		},
	}
	command.Flags().IntVar(&request.Steps, "steps", 0, "`rows` to forecast")
	_ = command.MarkFlagRequired("steps")
	coverageFlag(command, &request.Coverage)
	reading.Flags(command.Flags())
	a.plotFlag(command, "the last rows and the forecast")
	return command
}

// ending is what a forecast needs to know of the rows before it.
type ending struct {
	rows   int64
	time   dataset.Stamp
	values []float64 // the first target's last, for a plot
}

func (a *app) forecast(ctx context.Context, request api.Forecast, path string, reading dataset.Options) error {
	c, info, err := a.connectTo(ctx, request.Model)
	if err != nil {
		return err
	}
	job, err := c.Open(ctx, "forecast", request)
	if err != nil {
		return err
	}
	table, err := a.open(path, reading.WithMissing(info.Missing))
	if err != nil {
		return err
	}
	end, err := a.sendPast(ctx, job, table, info.Shape, max(4*request.Steps, 100))
	if err != nil {
		return err
	}
	result, err := a.finish(ctx, job, false)
	if err != nil {
		return err
	}
	a.noteMethod(result.Future)
	values, widths := result.Future.Values.Values(nil), result.Future.Widths.Values(nil)
	out := a.records(answerHeader(table, info.Targets, "prediction", "lower", "upper")...)
	for step, targets := 0, len(info.Targets); step < len(values)/targets; step++ {
		out.Int(end.rows + int64(step) + 1)
		if table.HasTime() {
			out.Bytes(table.AppendTime(nil, table.After(end.time, step+1)))
		}
		writeEstimates(out, values[step*targets:][:targets], widths[step*targets:])
		out.Text(flagTexts[result.Future.Flag])
		_ = out.EndRow() // the error sticks
	}
	if err := out.Flush(); err != nil || a.plot == "" {
		return err
	}
	return plot.Save(a.plot, forecastPanel(info.Targets, end, values, widths))
}

func (a *app) sendPast(ctx context.Context, job *client.Job, table *dataset.Table, shape api.Shape, kept int) (end ending, err error) {
	columns := shape.Columns()
	if err := table.SelectNamed(columns, len(columns)); err != nil {
		return end, err
	}
	err = a.eachBatch(table, batchRows(8*len(columns)), func(b *dataset.Batch) error {
		if end.rows += int64(b.Rows); table.HasTime() {
			end.time = b.Times[b.Rows-1]
		}
		for i := shape.TargetColumns()[0]; i < len(b.Values); i += len(columns) {
			end.values = append(end.values, b.Values[i])
		}
		end.values = end.values[max(len(end.values)-kept, 0):]
		return job.FeedAll(ctx, b.Values, len(columns))
	})
	return end, err
}

func (a *app) noteMethod(future *api.Future) {
	var tried []string
	for _, method := range slices.Sorted(maps.Keys(future.NMSE)) {
		tried = append(tried, fmt.Sprintf("%s %.4g", method, future.NMSE[method]))
	}
	if future.Origins == 0 {
		a.note("method: %s", future.Method)
	} else {
		a.note("method: %s (NMSE from %d earlier rows: %s)", future.Method, future.Origins, strings.Join(tried, ", "))
	}
	if future.Guessed {
		a.note("note: the rows are too few to measure the intervals, so they are estimated from the model's score")
	}
}

func forecastPanel(targets []string, end ending, values, widths []float64) plot.Panel {
	past, forecast := plot.Series{Label: "data", Y: end.values}, plot.Series{Label: "forecast"}
	for i := range end.values {
		past.X = append(past.X, float64(end.rows)+float64(i+1-len(end.values)))
	}
	var lower, upper []float64
	for i := 0; i < len(values); i += len(targets) {
		forecast.X, forecast.Y = append(forecast.X, float64(end.rows)+float64(i/len(targets)+1)), append(forecast.Y, values[i])
		lower, upper = append(lower, values[i]-widths[i]), append(upper, values[i]+widths[i])
	}
	gap := []float64{math.NaN()} // breaks the line
	interval := plot.Series{Label: "interval", Style: plot.Dashed, X: slices.Concat(forecast.X, gap, forecast.X), Y: slices.Concat(lower, gap, upper)}
	return plot.Panel{Title: targets[0], XLabel: "row", Series: []plot.Series{past, forecast, interval}}
}
