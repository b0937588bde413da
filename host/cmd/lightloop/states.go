package main

import (
	"bytes"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/client"
	"github.com/lightloop/lightloop/host/internal/dataset"
	"github.com/lightloop/lightloop/host/internal/output"
)

func init() { commands = append(commands, statesCommand) }

type statesFlags struct {
	model, out string
	shape      shapeFlags
	design     designFlags
	reading    dataset.Options
}

func statesCommand(a *app) *cobra.Command {
	var f statesFlags
	command := &cobra.Command{
		Use:   "states DATA -o FILE.npy",
		Short: "Write the reservoir's raw states for NumPy",
		Long: "Write an int16 array with a row for each data row and a column for each node. The light, from 0 to 1, is\n" +
			"0.5 + state / 61440. Without --model, each input is scaled by its first 256 values.",
		Example: "  lightloop states laser.txt -o states.npy --model laser\n  lightloop states laser.txt -o states.npy --design paper --nodes 50",
		Args:    cobra.ExactArgs(1),
		RunE:    func(command *cobra.Command, args []string) error { return a.states(command.Context(), f, args[0]) },
	}
	command.Flags().StringVarP(&f.out, "output", "o", "", "the .npy `file` to write")
	command.Flags().StringVar(&f.model, "model", "", "use this stored `model`'s inputs, scaling and design")
	_ = command.MarkFlagRequired("output")
	f.shape.bindInputs(command)
	f.design.bind(command)
	f.reading.Flags(command.Flags())
	for _, flag := range []string{"design", "nodes", "inputs"} {
		command.MarkFlagsMutuallyExclusive("model", flag)
	}
	return command
}

func (a *app) states(ctx context.Context, f statesFlags, path string) error {
	if sameFile(path, f.out) {
		return usagef("the output would replace the data: name another file")
	}
	plan, err := a.plan(f.design)
	if err != nil {
		return err
	}
	c, table, inputs, err := a.stateInputs(ctx, f, path)
	if err != nil {
		return err
	}
	a.note("inputs: %s", strings.Join(inputs, ", "))
	job, err := c.Open(ctx, "states", api.States{Plan: plan, Model: f.model, Inputs: len(inputs)})
	if err != nil {
		return err
	}
	out := stateFile{path: f.out}
	defer func() {
		if out.npy != nil {
			out.npy.Discard()
		}
	}()
	if err := a.exchange(ctx, job, table, max(8*len(inputs), 2*api.MaxNodes), out.add); err != nil {
		return err
	}
	if out.npy == nil {
		return errors.New("the data has no rows")
	}
	if err := out.npy.Commit(); err != nil {
		return err
	}
	a.note("wrote %d rows of %d nodes to %s", out.Rows, out.Nodes, f.out)
	out.Board = c.Board
	return a.print(out)
}

func (a *app) stateInputs(ctx context.Context, f statesFlags, path string) (c *client.Client, table *dataset.Table, inputs []string, err error) {
	var info api.ModelInfo
	if f.model != "" {
		c, info, err = a.connectTo(ctx, f.model)
	} else {
		c, err = a.connect(ctx)
	}
	if err == nil {
		table, err = a.open(path, f.reading.WithMissing(info.Missing))
	}
	if inputs = info.Inputs; err == nil && f.model == "" {
		inputs, err = chooseColumns(table, f.shape.inputs)
	}
	if err == nil {
		err = table.SelectNamed(inputs, len(inputs))
	}
	return c, table, inputs, err
}

// stateFile is created by the first answer, which tells its width.
type stateFile struct {
	Board string `json:"board"`
	Rows  int64  `json:"rows"`
	Nodes int    `json:"nodes"`

	path string
	npy  *output.NPY
}

func (s *stateFile) add(b *dataset.Batch, answers api.Answers) (err error) {
	if at := bytes.IndexByte(answers.Flags, api.LockLost); at >= 0 {
		return api.Errorf(api.Hardware, "the bias lock was lost at row %d, so the states would be wrong: `lightloop status` gives the cause", s.Rows+int64(at)+1)
	}
	if _, s.Nodes, err = answers.Values.Size(); err == nil && s.npy == nil {
		s.npy, err = output.CreateNPY(s.path, s.Nodes)
	}
	if err != nil {
		return err
	}
	s.Rows += int64(b.Rows)
	return s.npy.Write(answers.Values.Data)
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, other := os.Stat(b)
	return err == nil && other == nil && os.SameFile(first, second)
}
