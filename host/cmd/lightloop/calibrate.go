package main

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"
	"gonum.org/v1/gonum/floats"

	"github.com/lightloop/lightloop/agent"
	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/client"
	"github.com/lightloop/lightloop/host/internal/output"
	"github.com/lightloop/lightloop/host/internal/plot"
)

func init() { commands = append(commands, calibrateCommand) }

func calibrateCommand(a *app) *cobra.Command {
	var request api.Calibrate
	var export string
	command := &cobra.Command{
		Use:   "calibrate",
		Short: "Measure the optics, and store and show the result",
		Long: "Measure the optics, and store and show the result. The agent does this by itself at start-up.\n" +
			"Running jobs pause for about a tenth of a second.",
		Example: "  lightloop calibrate --twin rough --plot curve.png\n  lightloop calibrate --agent zedboard --export bench.toml",
		Args:    cobra.NoArgs,
		RunE: a.withAgent(func(ctx context.Context, c *client.Client, _ []string) error {
			result, err := c.Calibrate(ctx, request)
			if err != nil {
				return err
			}
			if !result.Optics {
				a.note("note: this board has no optics, so these are the sin² table's exact figures; try --twin rough")
			}
			if err := a.print(result, calibrationSheet(result), pathSheet(result)); err != nil {
				return err
			}
			if err := exportBench(export, result.Calibration); err != nil || a.plot == "" {
				return err
			}
			return plot.Save(a.plot, calibrationPanels(result)...)
		}),
	}
	command.Flags().BoolVar(&request.Stored, "stored", false, "measure nothing, and show the stored calibration")
	command.Flags().StringVar(&export, "export", "", "write a copy of the bench to this `file`, for --twin")
	a.plotFlag(command, "the measured curves and their fits")
	return command
}

func exportBench(path string, c api.Calibration) error {
	if path == "" {
		return nil
	}
	text, err := agent.CopyBench(c)
	if err != nil {
		return err
	}
	return output.WriteFile(path, text)
}

func calibrationSheet(c api.Calibrated) sheet {
	s := sheet{{c.Board}, {"Vπ, loop DAC codes"}, {"Vπ, bias DAC codes"}, {"phase, rad"},
		{"light span, ADC codes"}, {"dark level, ADC codes"}, {"noise, ADC codes rms"}}
	column := func(title string, c *api.Calibration) {
		s[0] = append(s[0], title)
		for i, e := range []api.Estimate{c.Vpi, c.BiasVpi, c.Phase, c.Span, c.Dark, c.Noise} {
			s[i+1] = append(s[i+1], estimateText(e))
		}
	}
	column("measured", &c.Calibration)
	if c.Previous != nil {
		column("last time", c.Previous)
	}
	return s
}

func pathSheet(c api.Calibrated) sheet {
	if !c.Optics {
		return nil
	}
	var taps []string
	for _, tap := range c.Response {
		taps = append(taps, fmt.Sprintf("%.4f", tap))
	}
	for len(taps) > 1 && strings.Trim(taps[len(taps)-1], "-0.") == "" {
		taps = taps[:len(taps)-1]
	}
	room := float64(c.Rails[1]-c.Rails[0]) / math.Abs(c.BiasVpi.Value)
	return sheet{
		{"latency", fmt.Sprintf("%d ticks", c.Latency)},
		{"response", fmt.Sprintf("%s, each ± %.1g", strings.Join(taps, " "), c.ResponseSigma)},
		{"bias range", fmt.Sprintf("codes %d to %d, or %.2f Vπ", c.Rails[0], c.Rails[1], room)},
	}
}

// estimateText gives the uncertainty to two digits, and the value to the same place.
func estimateText(e api.Estimate) string {
	if e == (api.Estimate{}) {
		return "none"
	}
	if !(e.Sigma > 0) {
		return fmt.Sprintf("%.6g", e.Value)
	}
	places := min(max(1-int(math.Floor(math.Log10(e.Sigma))), 0), 9)
	return fmt.Sprintf("%.*f ± %.*f", places, e.Value, places, e.Sigma)
}

func calibrationPanels(c api.Calibrated) []plot.Panel {
	fit := func(curve api.Curve) []plot.Series {
		return []plot.Series{
			{Label: "fit", X: curve.Codes, Y: curve.Fitted},
			{Label: "measured", X: curve.Codes, Y: curve.Measured, Style: plot.Points},
		}
	}
	misfit := floats.SubTo(make([]float64, len(c.Curve.Codes)), c.Curve.Measured, c.Curve.Fitted)
	panels := []plot.Panel{
		{Title: "Transfer curve of " + c.Board, XLabel: "loop DAC code", YLabel: "ADC code", Series: fit(c.Curve)},
		{XLabel: "loop DAC code", YLabel: "measured less fit, ADC codes", Series: []plot.Series{{X: c.Curve.Codes, Y: misfit, Style: plot.Points}}},
	}
	if !c.Optics {
		return panels
	}
	ticks := make([]float64, c.Latency+len(c.Response))
	response := append(make([]float64, c.Latency), c.Response...)
	return append(panels,
		plot.Panel{XLabel: "bias DAC code", YLabel: "phase, rad", Series: fit(c.BiasCurve)},
		plot.Panel{XLabel: "ticks after the code", YLabel: "impulse response",
			Series: []plot.Series{{X: floats.Span(ticks, 0, float64(len(ticks)-1)), Y: response, Style: plot.LinePoints}}})
}
