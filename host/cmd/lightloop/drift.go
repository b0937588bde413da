package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/lightloop/lightloop/agent"
	"github.com/lightloop/lightloop/host/client"
	"github.com/lightloop/lightloop/host/internal/bench"
)

func driftCommand(a *app) *cobra.Command {
	var design designFlags
	var setup bench.Setup
	duration := bench.DriftHour
	command := &cobra.Command{
		Use:   "drift",
		Short: "NARMA10 for a simulated hour on drifting optics: locked, unlocked, and with no drift",
		Example: "  lightloop bench drift --plot drift.png\n" +
			"  lightloop bench drift --twin bench.toml --duration 5m --design paper",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			twin := cmp.Or(a.twin, "rough")
			if a.agent != "" || twin == "digital" {
				return usagef("this compares twins with optics: give --twin rough, or a bench file such as `lightloop calibrate --export` writes")
			}
			if duration <= 0 {
				return usagef("--duration must be more than 0")
			}
			if setup.Plan, err = a.plan(design); err != nil {
				return err
			}
			twins, err := a.driftTwins(command.Context(), twin)
			if err != nil {
				return err
			}
			a.note("board: %s", twins.Locked.Board)
			return a.runBench(design, setup, func(s bench.Setup) (bench.Report, error) { return bench.Drift(command.Context(), s, twins, duration) })
		},
	}
	command.Flags().DurationVar(&duration, "duration", duration, "simulated `time` to run for")
	design.bindTuning(command)
	a.plotFlag(command, "phase, correction and error over time")
	return command
}

// driftTwins starts three agents that share a temporary store.
func (a *app) driftTwins(ctx context.Context, twin string) (twins bench.Twins, err error) {
	still, err := agent.StillBench(twin)
	if err != nil {
		return twins, err
	}
	state, err := os.MkdirTemp("", "lightloop-drift")
	if err != nil {
		return twins, err
	}
	a.cleanups = append(a.cleanups, func() { _ = os.RemoveAll(state) })
	stillFile := filepath.Join(state, "still.toml")
	if err := os.WriteFile(stillFile, still, 0o600); err != nil {
		return twins, err
	}
	for _, t := range []struct {
		client **client.Client
		bench  string
	}{{&twins.Still, stillFile}, {&twins.Locked, twin}, {&twins.Unlocked, twin}} {
		options := agent.Options{Twin: t.bench, Seed: a.seed, State: state}
		options.Lock.Unlocked = t.client == &twins.Unlocked
		if *t.client, err = a.startAgent(ctx, options); err != nil {
			return twins, err
		}
	}
	return twins, nil
}
