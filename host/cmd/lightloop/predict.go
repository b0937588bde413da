package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/client"
	"github.com/lightloop/lightloop/host/internal/dataset"
	"github.com/lightloop/lightloop/host/internal/plot"
)

func init() { commands = append(commands, predictCommand) }

func predictCommand(a *app) *cobra.Command {
	var reading dataset.Options
	var coverage float64
	command := &cobra.Command{
		Use:   "predict MODEL DATA",
		Short: "Write a prediction for each row, or for each sequence, as CSV",
		Long: "Write CSV to standard output. Output row i is the estimate of data row i + horizon, made from the rows\n" +
			"up to i. The columns row, time and actual are those of the row that is estimated.\n" +
			"A classifier writes a row for each recording or series, with its label and a confidence.",
		Example: "  lightloop predict laser tuesday.txt > predictions.csv",
		Args:    cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			return a.predict(command.Context(), args[0], args[1], coverage, reading)
		},
	}
	coverageFlag(command, &coverage)
	reading.Flags(command.Flags())
	a.plotFlag(command, "the first rows, or the confusion matrix,")
	return command
}

func (a *app) predict(ctx context.Context, name, path string, coverage float64, reading dataset.Options) error {
	c, info, err := a.connectTo(ctx, name)
	if err != nil {
		return err
	}
	if len(info.Classes) > 0 {
		return a.predictClasses(ctx, c, info, path)
	}
	table, err := a.open(path, reading.WithMissing(info.Missing))
	if err != nil {
		return err
	}
	if _, classes := api.RowClasses(info.Targets); classes != nil {
		if a.plot != "" {
			return usagef("there is no plot of the classes of rows")
		}
		// A stream may well end by Ctrl-C, but part of a file is a failure.
		return cmp.Or(a.relay(ctx, c, api.Stream{Model: name}, info.Shape, table, a.streamRecords(table, info.Shape, 0)), ctx.Err())
	}
	job, err := c.Open(ctx, "predict", api.Use{Model: name, Coverage: coverage})
	if err != nil {
		return err
	}
	return a.predictRows(ctx, job, info.Shape, table)
}

// predictRows writes a prediction for each row of a table.
func (a *app) predictRows(ctx context.Context, job *client.Job, shape api.Shape, table *dataset.Table) error {
	columns := shape.Columns()
	if err := table.SelectNamed(columns, len(shape.Inputs)); err != nil {
		return err
	}
	l := a.newLedger(shape, table)
	err := a.exchange(ctx, job, table, max(8*len(columns), api.AnswerBytes(len(shape.Targets))), l.add)
	if err == nil {
		err = l.finish()
	}
	if err := errors.Join(err, l.Flush()); err != nil || a.plot == "" {
		return err
	}
	return plot.Trace(a.plot, shape.Targets[0], l.trace.Actual, l.trace.Prediction)
}
