package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lightloop/lightloop/host/internal/dataset"
)

func init() { commands = append(commands, inspectCommand) }

func inspectCommand(a *app) *cobra.Command {
	var reading dataset.Options
	command := &cobra.Command{
		Use:     "inspect DATA",
		Short:   "Show how a file is read: its rows, columns, times and missing values",
		Example: "  lightloop inspect logger.csv\n  lightloop inspect air.csv --missing -200 --json",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return a.inspect(command.Context(), args[0], reading)
		},
	}
	reading.Flags(command.Flags())
	return command
}

// inspect shows what was understood even if a bad row stops the reading.
func (a *app) inspect(ctx context.Context, path string, reading dataset.Options) error {
	table, err := a.open(path, reading)
	if err != nil {
		return err
	}
	err = a.readNumbers(ctx, table)
	s := table.Summary()
	columns, notes := sheet{{"#", "column", "kind", "missing", "min", "max"}}, sheet{}
	for _, c := range s.Columns {
		line := []any{c.Position, c.Name, c.Kind, "", "", ""}
		if c.Missing != nil {
			line[3] = *c.Missing
		}
		if c.Min != nil {
			line[4], line[5] = fmt.Sprintf("%.8g", *c.Min), fmt.Sprintf("%.8g", *c.Max)
		}
		columns = append(columns, line)
	}
	for _, note := range s.Notes {
		notes = append(notes, []any{note})
	}
	return errors.Join(err, a.print(s, factSheet(s), columns, notes))
}

func (a *app) readNumbers(ctx context.Context, table *dataset.Table) error {
	var numbers []int
	for i, c := range table.Columns {
		if c.Kind == dataset.Number {
			numbers = append(numbers, i)
		}
	}
	if err := table.Select(numbers); err != nil {
		return err
	}
	return a.readAll(table, batchRows(8*(1+len(numbers))), func(*dataset.Batch) error { return ctx.Err() })
}

func factSheet(s dataset.Summary) sheet {
	facts := sheet{{"format", s.Format}, {"rows", s.Rows}}
	if s.Time == nil {
		return append(facts, []any{"time", "none: the rows are taken as even steps"})
	}
	return append(facts,
		[]any{"time", fmt.Sprintf("%s to %s, from %s", s.Time.First, s.Time.Last, strings.Join(s.Time.Columns, ", "))},
		[]any{"step", cmp.Or(s.Time.Step, "none")},
		[]any{"gaps", s.Time.Gaps},
		[]any{"repeats", s.Time.Repeats})
}
