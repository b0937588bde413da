package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/internal/dataset"
	"github.com/lightloop/lightloop/host/internal/plot"
)

func init() { commands = append(commands, predictCommand) }

func predictCommand(a *app) *cobra.Command {
	var reading dataset.Options
	command := &cobra.Command{
		Use:   "predict MODEL DATA",
		Short: "Write a prediction for each row, or for each sequence, as CSV",
		Long: "Write CSV to standard output. Output row i is the estimate of data row i + horizon, made from the rows\n" +
			"up to i. The columns row, time and actual are those of the row that is estimated.\n" +
			"A classifier writes a row for each recording or series, with its label and a confidence.",
		Example: "  lightloop predict laser tuesday.txt > predictions.csv",
		Args:    cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			return a.predict(command.Context(), args[0], args[1], reading)
		},
	}
	reading.Flags(command.Flags())
	a.plotFlag(command, "the first rows, or the confusion matrix,")
	return command
}

func (a *app) predict(ctx context.Context, name, path string, reading dataset.Options) error {
	c, info, err := a.connectTo(ctx, name)
	if err != nil {
		return err
	}
	if len(info.Classes) > 0 {
		return a.predictClasses(ctx, c, info, path)
	}
	table, err := a.open(path, reading)
	if err != nil {
		return err
	}
	columns, err := selectColumns(table, info.Columns(), len(info.Inputs))
	if err != nil {
		return err
	}
	job, err := c.Open(ctx, "predict", api.Use{Model: name})
	if err != nil {
		return err
	}
	out := a.newLedger(info.Shape, table, columns)
	err = a.exchange(ctx, job, table, len(info.Inputs), 8*max(len(columns), len(info.Targets)), out.add)
	if err == nil {
		err = out.finish()
	}
	if err := errors.Join(err, out.Flush()); err != nil || a.plot == "" {
		return err
	}
	return plot.Trace(a.plot, info.Targets[0], out.trace.Actual, out.trace.Prediction)
}
