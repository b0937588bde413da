package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/internal/dataset"
)

func init() { commands = append(commands, evaluateCommand) }

func evaluateCommand(a *app) *cobra.Command {
	var reading dataset.Options
	command := &cobra.Command{
		Use:     "evaluate MODEL DATA...",
		Short:   "Score a model on other data, beside the baselines",
		Example: "  lightloop evaluate laser tuesday.txt --plot tuesday.png",
		Args:    cobra.MinimumNArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			return a.evaluate(command.Context(), args[0], args[1:], reading)
		},
	}
	reading.Flags(command.Flags())
	a.plotFlag(command, "the first rows, or the confusion matrix,")
	return command
}

func (a *app) evaluate(ctx context.Context, name string, paths []string, reading dataset.Options) error {
	c, info, err := a.connectTo(ctx, name)
	if err != nil {
		return err
	}
	if len(info.Classes) > 0 {
		return a.evaluateClasses(ctx, c, info, paths)
	}
	reading = reading.WithMissing(info.Missing)
	table, err := a.open(paths[0], reading)
	if err != nil {
		return err
	}
	job, err := c.Open(ctx, "evaluate", api.Use{Model: name, Trace: a.plot != ""})
	if err != nil {
		return err
	}
	if err := a.upload(ctx, job, info.Shape, table, paths, reading); err != nil {
		return err
	}
	result, err := a.finish(ctx, job, false)
	if err != nil {
		return err
	}
	return a.printScores(result)
}
