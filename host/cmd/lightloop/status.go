package main

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/client"
)

func init() { commands = append(commands, statusCommand, cancelCommand) }

func statusCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		Short:   "Show the bias lock, the fabric's counters, the open jobs and the pipelines",
		Example: "  lightloop status --twin rough",
		Args:    cobra.NoArgs,
		RunE: a.withAgent(func(ctx context.Context, c *client.Client, _ []string) error {
			status, err := c.Status(ctx)
			if err != nil {
				return err
			}
			return a.print(status, statusSheet(status), jobSheet(status.Jobs), pipelineSheet(status.Pipelines))
		}),
	}
}

func statusSheet(status api.Status) sheet {
	lock, count := status.Lock, status.Counters
	s := sheet{{"board", status.Board}, {"agent", status.Version}, {"lock", lock.State}}
	if lock.Cause != "" {
		s = append(s, []any{"cause", lock.Cause})
	}
	if lock.Probes > 0 {
		s = append(s, sheet{
			{"residual", fmt.Sprintf("%.2g rad rms", lock.Residual)},
			{"drift", fmt.Sprintf("%.3g rad; power %.4g of calibration", lock.Drift, lock.Power)},
			{"correction", fmt.Sprintf("%.3g rad by the bias DAC; probes take %.2g%% of the time", lock.Correction, 100*lock.ProbeShare)},
			{"events", fmt.Sprintf("%d glitches, %d losses, %d relocks, %d wraps", lock.Glitches, lock.Losses, lock.Relocks, lock.Wraps)},
		}...)
	}
	return append(s, sheet{
		{"samples", count.Samples},
		{"clipped", fmt.Sprintf("%d at the DAC, %d at the trim, %d at the filter", count.DACClips, count.TrimClips, count.FIRClips)},
		{"transfers", fmt.Sprintf("%d, of which %d failed", count.Transfers, count.Faults)},
		{"models", status.Models},
		{"connections", status.Connections},
	}...)
}

func jobSheet(jobs []api.JobInfo) sheet {
	if len(jobs) == 0 {
		return nil
	}
	s := sheet{{"job", "kind", "stage", "done"}}
	for _, job := range jobs {
		s = append(s, []any{job.Job, job.Kind, job.Progress.Stage, fmt.Sprintf("%.0f%%", 100*job.Progress.Fraction)})
	}
	return s
}

func pipelineSheet(pipelines []api.PipelineStatus) sheet {
	if len(pipelines) == 0 {
		return nil
	}
	s := sheet{{"pipeline", "model", "sensors", "queued", "answered", "dropped", "rejected", "repeated", "lost", "breaks", "state"}}
	for _, p := range pipelines {
		s = append(s, []any{p.Name, p.Model, p.Sensors, p.Queued, p.Answered, p.Dropped, p.Rejected, p.Repeated, p.Lost, p.Breaks, cmp.Or(p.Problem, "running")})
	}
	return s
}

func cancelCommand(a *app) *cobra.Command {
	var keep bool
	command := &cobra.Command{
		Use:     "cancel JOB",
		Short:   "End a job that `status` lists, such as a training whose host has gone",
		Example: "  lightloop cancel 7 --keep --agent zedboard",
		Args:    cobra.ExactArgs(1),
		RunE: a.withAgent(func(ctx context.Context, c *client.Client, args []string) error {
			id, err := strconv.ParseInt(args[0], 10, 64)
			if err != nil {
				return usagef("%q is not a job's number", args[0])
			}
			return c.Job(id).Cancel(ctx, keep)
		}),
	}
	command.Flags().BoolVar(&keep, "keep", false, "end only its tuning, and store the best so far")
	return command
}
