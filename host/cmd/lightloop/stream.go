package main

import (
	"cmp"
	"context"
	"errors"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/internal/dataset"
)

func init() { commands = append(commands, streamCommand) }

// defaultLate is how long rows wait for targets that name their row.
const defaultLate = 1000

type streamFlags struct {
	request   api.Stream
	saveEvery time.Duration
	shape     shapeFlags
	design    designFlags
	reading   dataset.Options
}

func streamCommand(a *app) *cobra.Command {
	f := streamFlags{reading: dataset.Options{Live: true}}
	command := &cobra.Command{
		Use:   "stream MODEL",
		Short: "Answer each row of standard input at once, and perhaps learn from it",
		Long: "Read CSV from standard input, header first, and write each row's prediction at once. With --learn the model\n" +
			"predicts each row first and learns from it afterwards. If there is no such model, --learn makes it, from\n" +
			"--target, --inputs, --horizon, --classes, --design and --nodes.",
		Example: "  sensor | lightloop stream pump\n  sensor | lightloop stream pump --learn\n" +
			"  lightloop example | lightloop stream fresh --learn > answers.csv",
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			f.request.Model = args[0]
			if err := f.settle(a.given); err != nil {
				return usageError{err}
			}
			return a.stream(command.Context(), f)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&f.request.Learn, "learn", false, "learn from each row's targets, and save what was learned")
	flags.IntVar(&f.request.Memory, "memory", api.DefaultMemory, "`rows` after which learning gives a row 1/e of its weight")
	flags.DurationVar(&f.saveEvery, "save-every", api.DefaultSaveEvery*time.Second, "the time between saves while learning")
	flags.IntVar(&f.request.Late, "late", 0, "a line's targets belong so many `rows` earlier; with --late-row, at most so many (default 1000)")
	flags.StringVar(&f.shape.lateRow, "late-row", "", "the `column` that numbers, from 1, the row to which a line's targets belong")
	flags.StringSliceVar(&f.shape.classes, "classes", nil, "the target holds these `labels`, with commas, and not numbers")
	coverageFlag(command, &f.request.Coverage)
	f.shape.bind(command)
	f.design.bind(command)
	f.reading.Flags(flags)
	return command
}

// settle completes the request, and refuses flags that would do nothing.
func (f *streamFlags) settle(given func(flag string) bool) error {
	if !f.request.Learn && slices.ContainsFunc([]string{"memory", "save-every", "target", "inputs", "horizon", "classes", "design", "nodes"}, given) {
		return errors.New("--memory, --save-every and the flags that describe a new model need --learn")
	}
	if f.request.Numbered = f.shape.lateRow != ""; f.request.Numbered {
		f.request.Late = cmp.Or(f.request.Late, defaultLate)
	}
	if given("classes") {
		if len(f.shape.classes) < 2 || len(f.shape.targets) != 1 {
			return errors.New("--classes takes two labels or more, and --target must name their one column")
		}
		if !given("horizon") {
			f.shape.horizon = 0
		}
	}
	f.request.SaveEvery = f.saveEvery.Seconds()
	if f.request.Memory == 0 || f.saveEvery == 0 {
		return errors.New("--memory and --save-every cannot be 0")
	}
	_, err := f.request.Settled()
	return err
}

func (a *app) stream(ctx context.Context, f streamFlags) error {
	if f.request.Learn {
		// A reader or a terminal that goes away must not kill the program before it has saved.
		signal.Ignore(syscall.SIGPIPE)
		a.interrupts.alsoHangUp()
	}
	plan, err := a.plan(f.design)
	if err != nil {
		return err
	}
	c, info, err := a.connectTo(ctx, f.request.Model)
	fresh := f.request.Learn && api.CodeOf(err) == api.NotFound
	switch {
	case fresh:
		a.note("there is no model %q, so it starts from nothing", f.request.Model)
	case err != nil:
		return err
	case len(info.Inputs) == 0:
		return errors.New("the model classifies whole sequences: give those to `lightloop predict`")
	}
	f.reading.OnBadRow = func(err error) { a.note("note: %v; taken as missing", err) }
	if names := slices.Concat(info.Inputs, f.shape.targets); len(names) > 0 {
		f.reading.Name = names[0]
	}
	table, err := a.open("-", f.reading.WithMissing(info.Missing))
	if err != nil {
		return err
	}
	if fresh {
		info.Shape, err = a.shape(f.shape, table)
	} else {
		err = a.agrees(f, info, table)
	}
	if err != nil {
		return err
	}
	out := a.streamRecords(table, info.Shape, f.request.Late)
	if fresh && len(f.shape.inputs) == 0 {
		// The writer may wait for the header before it sends a row.
		if err := cmp.Or(out.Flush(), a.keepNumbers(ctx, table, &info.Shape)); err != nil {
			return err
		}
	}
	if fresh {
		f.request.New = &api.Blank{Shape: info.Shape, Plan: plan}
	}
	var further []string
	if f.request.Numbered {
		column, err := table.Find(f.shape.lateRow)
		if err != nil {
			return err
		}
		further = []string{table.Columns[column].Name}
	}
	return a.relay(ctx, c, f.request, info.Shape, table, out, further...)
}

// keepNumbers waits for the first row, and drops the default inputs that turn out not to be numbers.
func (a *app) keepNumbers(ctx context.Context, table *dataset.Table, shape *api.Shape) error {
	if _, err := interruptible(ctx, func() (any, error) { return nil, table.Survey() }); err != nil {
		return err
	}
	for _, c := range table.Columns {
		if at := slices.Index(shape.Inputs, c.Name); at >= 0 && c.Kind != dataset.Number && !slices.Contains(shape.Targets, c.Name) {
			shape.Inputs = slices.Delete(shape.Inputs, at, at+1)
			a.note("note: the first row shows %q to hold no measurement, so it is not an input", c.Name)
		}
	}
	return nil
}

// agrees lets the command that made a model be run again, and refuses one that describes another.
func (a *app) agrees(f streamFlags, info api.ModelInfo, table *dataset.Table) error {
	targets, err := chooseColumns(table, f.shape.targets)
	if f.shape.classes != nil && err == nil {
		targets = api.ClassTargets(targets[0], f.shape.classes)
	}
	inputs, _ := chooseColumns(table, f.shape.inputs)
	if a.given("target") && !slices.Equal(targets, info.Targets) || a.given("inputs") && !slices.Equal(inputs, info.Inputs) ||
		a.given("horizon") && f.shape.horizon != info.Horizon || a.given("nodes") && f.design.nodes != info.Nodes {
		return usagef("model %q exists, with %d nodes, and predicts %s from %s: leave out the flags that say otherwise, or choose another name",
			info.Name, info.Nodes, purpose(info), strings.Join(info.Inputs, ", "))
	}
	if a.given("design") {
		a.note("note: model %q exists, so it keeps its own design", info.Name)
	}
	return nil
}
