// Command lightloop reads users' files, calls an agent, and prints what comes back. Given no
// agent, it starts one on the twin in its own process. Each command is one file here.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/internal/output"
	"github.com/lightloop/lightloop/host/internal/plot"
)

// commands is filled by each command's file.
var commands []func(*app) *cobra.Command

// app is one run of the program.
type app struct {
	stdout, stderr io.Writer

	agent, twin string
	seed        uint64
	json        bool
	plot        string

	command    *cobra.Command // nil until the call is known to be well formed
	interrupts interrupts
	cleanups   []func()
}

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

func run(args []string, stdout, stderr io.Writer) int {
	a := &app{stdout: stdout, stderr: stderr}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	a.interrupts.listen(cancel)

	root := a.root()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	for i := len(a.cleanups) - 1; i >= 0; i-- {
		a.cleanups[i]()
	}
	if err == nil {
		return 0
	}
	if ctx.Err() != nil && api.CodeOf(err) == api.Cancelled {
		err = errors.New("interrupted")
	}
	a.note("lightloop: %v", err)
	if _, wrongCall := errors.AsType[usageError](err); wrongCall || a.command == nil {
		a.note("Run '%s --help' for usage.", command.CommandPath())
		return 2
	}
	return 1
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:           "lightloop",
		Short:         "Train and run an opto-electronic reservoir computer, or its twin",
		Example:       "  lightloop example > ring.csv\n  lightloop train ring.csv --name ring\n  lightloop predict ring ring.csv",
		Version:       api.Release(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			if err := errors.Join(command.ValidateRequiredFlags(), command.ValidateFlagGroups(), plot.Check(a.plot)); err != nil {
				return err
			}
			a.command = command
			return nil
		},
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	flags := root.PersistentFlags()
	flags.StringVar(&a.agent, "agent", "", "the agent's `address`, HOST[:PORT] or unix:PATH (or set LIGHTLOOP_AGENT)")
	flags.StringVar(&a.twin, "twin", "", "with no agent, the twin's optics: digital, lab, rough or a bench `file` (default digital)")
	flags.Uint64Var(&a.seed, "seed", 1, "seed of masks, tuning and the twin's noise")
	flags.BoolVar(&a.json, "json", false, "print JSON")
	root.MarkFlagsMutuallyExclusive("agent", "twin")
	for _, command := range commands {
		root.AddCommand(command(a))
	}
	return root
}

// given says whether the call sets a flag.
func (a *app) given(flag string) bool { return a.command.Flags().Changed(flag) }

// plotFlag gives --plot to a command that has something to show.
func (a *app) plotFlag(command *cobra.Command, what string) {
	command.Flags().StringVar(&a.plot, "plot", "", "draw "+what+" in this PNG, SVG or PDF `file`")
}

// usageError is a wrong call that only the command itself could notice.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// note writes to standard error. Its arguments may hold users' text.
func (a *app) note(format string, args ...any) {
	for line := range strings.SplitSeq(fmt.Sprintf(format, args...), "\n") {
		_, _ = fmt.Fprintln(a.stderr, output.Printable(line))
	}
}
