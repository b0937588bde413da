package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lightloop/lightloop/host/internal/bench"
)

func init() { commands = append(commands, benchCommand) }

func benchCommand(a *app) *cobra.Command {
	var design designFlags
	var setup bench.Setup
	names := slices.Sorted(maps.Keys(bench.Tasks))
	var tasks sheet
	for _, name := range names {
		tasks = append(tasks, []any{"  " + name, bench.Tasks[name].About})
	}
	command := &cobra.Command{
		Use:       "bench TASK",
		Short:     "Run a standard benchmark, beside the paper's figure",
		Long:      "Run a standard benchmark, on the lab twin unless told otherwise. The tasks are:\n\n" + tasks.String(),
		Example:   "  lightloop bench narma10 --design paper\n  lightloop bench santafe --data santafe_laser.txt --plot santafe.png",
		ValidArgs: names,
		Args:      cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			task, known := bench.Tasks[args[0]]
			if !known {
				return usagef("there is no task %q; the tasks are %s and drift", args[0], strings.Join(names, ", "))
			}
			if a.given("runs") && setup.Runs < 1 {
				return usagef("--runs must be 1 or more")
			}
			for _, flag := range bench.OptionalFlags {
				if a.given(flag) && !slices.Contains(task.Takes, flag) {
					a.note("note: %s does not use --%s", args[0], flag)
				}
			}
			if setup.Plan, err = a.plan(design); err != nil {
				return err
			}
			if setup.Client, err = a.connectOr(command.Context(), "lab"); err != nil {
				return err
			}
			return a.runBench(design, setup, func(s bench.Setup) (bench.Report, error) { return bench.Run(command.Context(), args[0], s) })
		},
	}
	command.Flags().StringVar(&setup.Data, "data", "", "the `path` of the task's data set")
	command.Flags().IntVar(&setup.Runs, "runs", 0, "runs, each with another seed (default: the task's own)")
	command.Flags().IntVar(&setup.TuningRows, "tuning-rows", 0, "for a generated task, tune on so many further `rows`")
	design.bindTuning(command)
	a.plotFlag(command, "the first run")
	command.AddCommand(driftCommand(a))
	return command
}

// runBench completes the setup, runs a task under a progress bar, and prints its report.
func (a *app) runBench(design designFlags, setup bench.Setup, task func(bench.Setup) (bench.Report, error)) error {
	bar := a.newBar()
	setup.Paper, setup.Tune, setup.Budget = design.design == "paper", design.tune, design.budget.Seconds()
	setup.Plot, setup.Progress, setup.Note = a.plot, bar.show, a.note
	report, err := task(setup)
	bar.clear()
	if err != nil {
		return err
	}
	return a.print(report, benchSheet(report))
}

func benchSheet(r bench.Report) sheet {
	score := fmt.Sprintf("%.4g", r.Mean)
	if r.Runs > 1 {
		score += fmt.Sprintf(" ± %.2g, least %.4g", r.Std, r.Min)
	}
	s := sheet{{"task", r.Task}, {"board", r.Board}, {"runs", r.Runs}, {"tuning rows", r.TuningRows}, {r.Metric, score}}
	if r.Paper != nil {
		s = append(s, []any{"the paper", *r.Paper})
	}
	for _, name := range slices.Sorted(maps.Keys(r.Details)) {
		s = append(s, []any{name, r.Details[name]})
	}
	return s
}
