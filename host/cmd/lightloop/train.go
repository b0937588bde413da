package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/client"
	"github.com/lightloop/lightloop/host/internal/dataset"
	"github.com/lightloop/lightloop/host/internal/sequences"
)

func init() { commands = append(commands, trainCommand, refitCommand) }

type trainFlags struct {
	name    string
	force   bool
	shape   shapeFlags
	design  designFlags
	reading dataset.Options
}

func trainCommand(a *app) *cobra.Command {
	var f trainFlags
	command := &cobra.Command{
		Use:   "train DATA... --name MODEL",
		Short: "Fit a model, store it, and report its held-out score beside plain baselines",
		Long: "Fit a model on the agent and store it. The score comes from the last fifth of the rows, which neither\n" +
			"fitting nor tuning saw; the stored model is then fitted on all rows. Several files are separate runs of\n" +
			"one system. A folder of WAV files, a .ts file or a label-first .tsv file is a classification set,\n" +
			"and is scored on a random fifth of each class.",
		Example: "  lightloop train laser.txt --name laser\n  lightloop train air.csv --name dust --target pm2.5 --horizon 6\n  lightloop train recordings/ --name words",
		Args:    cobra.MinimumNArgs(1),
		RunE:    func(command *cobra.Command, paths []string) error { return a.train(command.Context(), f, paths) },
	}
	command.Flags().StringVar(&f.name, "name", "", "the `name` to store the model under")
	command.Flags().BoolVar(&f.force, "force", false, "replace a model of that name")
	_ = command.MarkFlagRequired("name")
	f.shape.bind(command)
	f.design.bindTuning(command)
	f.reading.Flags(command.Flags())
	a.plotFlag(command, "the held-out rows, or their confusion matrix,")
	return command
}

func (a *app) train(ctx context.Context, f trainFlags, paths []string) error {
	if f.name == "" {
		return usagef("--name is empty")
	}
	plan, err := a.plan(f.design)
	if err != nil {
		return err
	}
	if sequences.Holds(paths[0]) || f.shape.targets == nil && f.shape.inputs == nil && sequences.LabelFirst(paths[0]) {
		return a.trainClasses(ctx, f, plan, paths)
	}
	table, err := a.open(paths[0], f.reading)
	if err != nil {
		return err
	}
	shape, err := a.shape(f.shape, table)
	if err != nil {
		return err
	}
	c, err := a.connect(ctx)
	if err != nil {
		return err
	}
	request := api.Train{Shape: shape, Plan: plan, Name: f.name, Force: f.force, Tune: f.design.tune, Budget: f.design.budget.Seconds()}
	return a.fit(ctx, c, request, table, paths, f.reading)
}

func (a *app) fit(ctx context.Context, c *client.Client, request api.Train, first *dataset.Table, paths []string, reading dataset.Options) error {
	request.Trace = a.plot != ""
	job, err := c.Open(ctx, "train", request)
	if err != nil {
		return err
	}
	if err := a.upload(ctx, job, request.Shape, first, paths, reading); err != nil {
		return err
	}
	result, err := a.finish(ctx, job, request.Tune != api.TuneOff)
	if err != nil {
		return err
	}
	a.note("stored %s: %s\nscore on the held-out rows:", request.Name, result.Model.Summary)
	return a.printScores(result)
}

func refitCommand(a *app) *cobra.Command {
	var reading dataset.Options
	command := &cobra.Command{
		Use:     "refit MODEL DATA...",
		Short:   "Fit a stored model's readout again on this bench, keeping its design",
		Example: "  lightloop refit laser laser.txt --agent zedboard",
		Args:    cobra.MinimumNArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			c, info, err := a.connectTo(ctx, args[0])
			if err != nil {
				return err
			}
			if len(info.Classes) > 0 {
				return a.fitClasses(ctx, c, api.TrainClasses{Name: info.Name, Refit: true, Tune: api.TuneOff}, args[1:])
			}
			reading = reading.WithMissing(info.Missing)
			table, err := a.open(args[1], reading)
			if err != nil {
				return err
			}
			return a.fit(ctx, c, api.Train{Shape: info.Shape, Name: info.Name, Refit: true, Tune: api.TuneOff}, table, args[1:], reading)
		},
	}
	reading.Flags(command.Flags())
	a.plotFlag(command, "the held-out rows, or their confusion matrix,")
	return command
}
