package main

import (
	"errors"
	"math"

	"github.com/spf13/cobra"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/internal/dataset"
	"github.com/lightloop/lightloop/host/internal/output"
)

// This file has what the output of predict, stream and forecast have in common.

var errUnanswered = errors.New("the agent did not answer every row")

// flagTexts spares spelling a flag for every row.
var flagTexts = func() (texts [256]string) {
	for flag := range texts {
		texts[flag] = api.FlagText(api.Flag(flag))
	}
	return texts
}()

func coverageFlag(command *cobra.Command, coverage *float64) {
	command.Flags().Float64Var(coverage, "coverage", api.DefaultCoverage, "the `share` of values that the intervals should hold")
	command.PreRunE = func(*cobra.Command, []string) error {
		if err := api.CheckCoverage(*coverage); err != nil {
			return usageError{err}
		}
		return nil
	}
}

// answerHeader names the row, its time if the table has times, each of the columns for each
// target, and the flag.
func answerHeader(table *dataset.Table, targets []string, columns ...string) []string {
	header := []string{"row"}
	if table.HasTime() {
		header = append(header, "time")
	}
	for _, column := range columns {
		header = append(header, api.PerTarget(column, targets)...)
	}
	return append(header, "flag")
}

// writeEstimates adds the cells of the columns prediction, lower and upper. The bounds are rounded
// outwards, to a thousandth of the width or finer: more digits would say nothing, and take time.
func writeEstimates(out output.Records, predictions, widths []float64) {
	for _, prediction := range predictions {
		out.Float(prediction)
	}
	for t, prediction := range predictions {
		out.Float(-roundUp(widths[t]-prediction, widths[t]))
	}
	for t, prediction := range predictions {
		out.Float(roundUp(prediction+widths[t], widths[t]))
	}
}

func roundUp(bound, width float64) float64 {
	if !(width > 1e-15) {
		return bound
	}
	power := int(math.Float64bits(width)>>52) - 1022
	scale := math.Pow10(max(0, 4-power*3/10)) // ten powers of two are three of ten
	return math.Ceil(bound*scale) / scale
}

func writeAnomalies(out output.Records, anomalies []float64) {
	for _, anomaly := range anomalies {
		out.Float(math.Round(1000*anomaly) / 1000)
	}
}
