package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/internal/dataset"
)

// open opens a table until the program ends.
func (a *app) open(path string, options dataset.Options) (*dataset.Table, error) {
	table, err := interruptible(a.command.Context(), func() (*dataset.Table, error) { return dataset.Open(path, options) })
	if err != nil {
		return nil, err
	}
	a.cleanups = append(a.cleanups, func() { _ = table.Close() })
	return table, nil
}

// shapeFlags say what to predict from what.
type shapeFlags struct {
	targets, inputs []string
	horizon         int

	classes []string // only for stream: the labels that its one target holds
	lateRow string   // and the column that numbers the rows of late targets
}

func (f *shapeFlags) bind(command *cobra.Command) {
	command.Flags().StringArrayVar(&f.targets, "target", nil, "the `column` to predict, by name or position from 1; several with commas")
	command.Flags().IntVar(&f.horizon, "horizon", 1, "`rows` ahead to predict; 0 is the target from the other columns")
	f.bindInputs(command)
}

func (f *shapeFlags) bindInputs(command *cobra.Command) {
	command.Flags().StringArrayVar(&f.inputs, "inputs", nil, "the `columns` to read, with commas (default: every numeric one but times and row numbers)")
}

// shape applies the flags and their defaults to a table, and says what it took.
func (a *app) shape(f shapeFlags, table *dataset.Table) (api.Shape, error) {
	shape := api.Shape{Horizon: f.horizon, Missing: table.Missing()}
	if f.horizon < 0 || f.horizon > api.MaxHorizon {
		return shape, usagef("--horizon is %d; use 0 to %d", f.horizon, api.MaxHorizon)
	}
	if len(f.inputs) == 0 && len(table.Columns) > api.MaxInputs+1 && table.IsWide() {
		return shape, fmt.Errorf("the data has %d columns and few rows, as if time ran along each row: transpose it, so that each step has a row", len(table.Columns))
	}
	var err error
	if f.lateRow != "" {
		column, err := table.Find(f.lateRow)
		if err != nil {
			return shape, err
		}
		table.Columns[column].Kind = dataset.Index // so no default takes it
	}
	if shape.Targets, err = chooseColumns(table, f.targets); err != nil {
		return shape, err
	}
	if len(f.targets) == 0 && len(shape.Targets) > 1 {
		return shape, usagef("the data has several numeric columns (%s): choose one with --target", strings.Join(shape.Targets, ", "))
	}
	if shape.Inputs, err = chooseColumns(table, f.inputs); err != nil {
		return shape, err
	}
	if len(f.inputs) == 0 {
		shape.Inputs = shape.Columns() // a target counts as numeric, even if it looks like a row number
		if f.horizon == 0 || f.classes != nil || f.lateRow != "" {
			shape.Inputs = slices.DeleteFunc(shape.Inputs, func(name string) bool { return slices.Contains(shape.Targets, name) })
		}
	}
	if err := shape.Check(); err != nil {
		return shape, err
	}
	a.note("target: %s at horizon %d; inputs: %s", strings.Join(shape.Targets, ", "), shape.Horizon, strings.Join(shape.Inputs, ", "))
	if f.classes != nil {
		shape.Targets = api.ClassTargets(shape.Targets[0], f.classes)
	}
	return shape, nil
}

// chooseColumns gives the names, as the table spells them, of the columns that a flag lists, or
// of all the numeric ones if it lists none.
func chooseColumns(table *dataset.Table, lists []string) (names []string, err error) {
	for _, list := range lists {
		items := strings.Split(list, ",")
		if _, err := table.Find(list); err == nil { // a name may hold a comma
			items = []string{list}
		}
		for _, item := range items {
			column, err := table.Find(item)
			if err != nil {
				return nil, err
			}
			names = append(names, table.Columns[column].Name)
		}
	}
	if len(lists) > 0 {
		return names, nil
	}
	for _, column := range table.Columns {
		if column.Kind == dataset.Number {
			names = append(names, column.Name)
		}
	}
	if len(names) == 0 {
		return nil, errors.New("the data has no numeric column: `lightloop inspect` shows how it was read, and --target chooses a column anyway")
	}
	return names, nil
}
