package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/floats"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/internal/dataset"
	"github.com/lightloop/lightloop/host/internal/plot"
)

func init() { commands = append(commands, sweepCommand) }

type sweepFlags struct {
	vary       []string
	statesOnly bool
	shape      shapeFlags
	design     designFlags
	reading    dataset.Options
}

func sweepCommand(a *app) *cobra.Command {
	var f sweepFlags
	command := &cobra.Command{
		Use:   "sweep DATA... --vary NAME=FROM:TO:COUNT",
		Short: "Score a design over one or two of its parameters",
		Long: "Print the NMSE at each point of a grid of designs. NAME is nodes, delay, gain, phase, input_scale or\n" +
			"node_bias; add :log for equal ratios. The scores come from later blocks of the rows that train tunes on,\n" +
			"so the last fifth stays unseen for train to score your choice.",
		Example: "  lightloop sweep laser.txt --vary gain=0.1:1.2:12 --plot gain.png\n" +
			"  lightloop sweep laser.txt --vary phase=0.2:0.8:7 --vary input_scale=0.03:1:8:log --plot map.png",
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, paths []string) error { return a.sweep(command.Context(), f, paths) },
	}
	command.Flags().StringArrayVar(&f.vary, "vary", nil, "a parameter and its values, as `NAME=FROM:TO:COUNT[:log]`; once or twice")
	command.Flags().BoolVar(&f.statesOnly, "states-only", false, "give the readout no lagged inputs, as the paper does")
	_ = command.MarkFlagRequired("vary")
	f.shape.bind(command)
	f.design.bind(command)
	f.reading.Flags(command.Flags())
	a.plotFlag(command, "a line, or for two parameters a heat map,")
	return command
}

func (a *app) sweep(ctx context.Context, f sweepFlags, paths []string) (err error) {
	request := api.Sweep{StatesOnly: f.statesOnly, Axes: make([]api.Axis, len(f.vary))}
	for i, text := range f.vary {
		if request.Axes[i], err = parseAxis(text); err != nil {
			return err
		}
	}
	if request.Plan, err = a.plan(f.design); err != nil {
		return err
	}
	table, err := a.open(paths[0], f.reading)
	if err != nil {
		return err
	}
	if request.Shape, err = a.shape(f.shape, table); err != nil {
		return err
	}
	if _, err := request.Points(); err != nil {
		return usageError{err}
	}
	c, err := a.connect(ctx)
	if err != nil {
		return err
	}
	job, err := c.Open(ctx, "sweep", request)
	if err != nil {
		return err
	}
	if err := a.upload(ctx, job, request.Shape, table, paths, f.reading); err != nil {
		return err
	}
	result, err := a.finish(ctx, job, true)
	if err != nil {
		return err
	}
	if err := a.printSweep(request, *result.Sweep); err != nil || a.plot == "" {
		return err
	}
	return plotSweep(a.plot, request, *result.Sweep, strings.HasSuffix(f.vary[0], ":log"))
}

func parseAxis(text string) (api.Axis, error) {
	rest, logarithmic := strings.CutSuffix(text, ":log")
	name, rest, _ := strings.Cut(rest, "=")
	var from, to float64
	var count int
	if _, err := fmt.Sscanf(rest+"\n", "%g:%g:%d\n", &from, &to, &count); err != nil || !(math.Abs(to-from) < math.MaxFloat64) {
		return api.Axis{}, usagef("--vary is %q; write NAME=FROM:TO:COUNT, such as gain=0.1:1:10", text)
	}
	if count < 2 || count > api.MaxSweep || logarithmic && min(from, to) <= 0 {
		return api.Axis{}, usagef("--vary %s needs a count of 2 to %d and, with :log, ends above 0", text, api.MaxSweep)
	}
	axis, space := api.Axis{Name: strings.ReplaceAll(name, "-", "_"), Values: make([]float64, count)}, floats.Span
	if logarithmic {
		space = floats.LogSpan
	}
	for i, v := range space(axis.Values, from, to) {
		if name == "nodes" || name == "delay" {
			v = math.Round(v)
		}
		axis.Values[i], _ = strconv.ParseFloat(fmt.Sprintf("%.9g", v), 64) // 0.3, not 0.30000000000000004
	}
	axis.Values = slices.Compact(axis.Values)
	return axis, nil
}

func (a *app) printSweep(request api.Sweep, result api.SweepResult) error {
	var names []string
	for _, axis := range request.Axes {
		names = append(names, axis.Name)
	}
	records := a.records(append(names, "nmse")...)
	for point, nmse := range result.Errors {
		for _, v := range append(request.At(point), nmse) {
			records.Float(v)
		}
		if err := records.EndRow(); err != nil {
			return err
		}
	}
	if err := records.Flush(); err != nil || len(result.Errors) == 0 {
		return err
	}
	best := floats.MinIdx(result.Errors)
	for i, v := range request.At(best) {
		names[i] += fmt.Sprintf(" = %g", v)
	}
	a.note("least NMSE %.4g at %s; without the reservoir %.4g", result.Errors[best], strings.Join(names, ", "), result.Plain)
	return nil
}

func plotSweep(path string, request api.Sweep, result api.SweepResult, logX bool) error {
	title, first := "Validation error on "+request.Targets[0], request.Axes[0]
	points, _ := request.Points()
	scores := append(result.Errors, slices.Repeat([]float64{math.NaN()}, points-len(result.Errors))...) //nolint:gocritic // a stopped sweep leaves gaps
	if len(request.Axes) == 1 {
		return plot.Save(path, plot.Panel{Title: title, XLabel: first.Name, YLabel: "NMSE", LogX: logX, LogY: true, Series: []plot.Series{
			{Label: "with the reservoir", X: first.Values, Y: scores, Style: plot.LinePoints},
			{Label: "without", X: first.Values, Y: slices.Repeat([]float64{result.Plain}, points), Style: plot.Dashed},
		}})
	}
	second := request.Axes[1]
	return plot.HeatMap{
		Title: title, XLabel: second.Name, YLabel: first.Name, ValueLabel: "NMSE", Log: true,
		Columns: axisLabels(second), Rows: axisLabels(first), Values: slices.Collect(slices.Chunk(scores, len(second.Values))),
	}.Save(path)
}

func axisLabels(axis api.Axis) (labels []string) {
	for _, v := range axis.Values {
		labels = append(labels, fmt.Sprintf("%.4g", v))
	}
	return labels
}
