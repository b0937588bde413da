package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/internal/output"
	"github.com/lightloop/lightloop/host/internal/plot"
)

// sheet is lines of cells, printed in aligned columns.
type sheet [][]any

// print writes value under --json, and otherwise the sheets.
func (a *app) print(value any, sheets ...sheet) error {
	if a.json {
		encoder := json.NewEncoder(a.stdout)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	}
	var text []string
	for _, s := range sheets {
		if len(s) > 0 {
			text = append(text, s.String())
		}
	}
	_, err := fmt.Fprint(a.stdout, strings.Join(text, "\n"))
	return err
}

func (s sheet) String() string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, line := range s {
		cells := make([]string, len(line))
		for i, cell := range line {
			if number, ok := cell.(float64); ok {
				cell = fmt.Sprintf("%.4g", number)
			}
			cells[i] = output.Printable(fmt.Sprint(cell))
		}
		_, _ = fmt.Fprintln(columns, strings.Join(cells, "\t")) // a Builder cannot fail
	}
	_ = columns.Flush()
	return text.String()
}

// records writes rows to standard output: CSV, or under --json one object a line.
func (a *app) records(columns ...string) output.Records {
	return output.NewRecords(a.stdout, columns, a.json)
}

func scoreSheet(scores []api.Score) sheet {
	if len(scores) == 0 {
		return nil
	}
	s := sheet{{"target", "rows", "NMSE", "NRMSE", "RMSE", "NMSE of last value", "NMSE of ridge on lags"}}
	for _, score := range scores {
		s = append(s, []any{score.Target, score.Rows, score.NMSE, score.NRMSE, score.RMSE, score.LastValue, score.Linear})
	}
	return s
}

// printScores prints and plots the result of train or evaluate.
func (a *app) printScores(result api.Result) error {
	trace := result.Trace
	result.Trace = nil
	if err := a.print(result, scoreSheet(result.Scores)); err != nil || trace == nil {
		return err
	}
	return plot.Trace(a.plot, result.Scores[0].Target, trace.Actual, trace.Prediction)
}
