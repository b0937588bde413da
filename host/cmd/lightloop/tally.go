package main

import (
	"fmt"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/internal/plot"
)

// mostLabelledCells is the most classes whose counts are legible in a plot's cells.
const mostLabelledCells = 20

// printTally prints and plots the result of train or evaluate for a classifier.
func (a *app) printTally(result api.Result) error {
	t := result.Tally
	accuracy, plain := t.Accuracy()
	percent := func(fraction float64) string { return fmt.Sprintf("%.2f%%", 100*fraction) }
	scores := sheet{
		{"pipeline", "sequences", "wrong", "accuracy"},
		{"with the reservoir", t.Sequences, t.Sequences - t.Right, percent(accuracy)},
		{"without it", t.Sequences, t.Sequences - t.PlainRight, percent(plain)},
	}
	confusion := sheet{{`actual \ predicted`}}
	for _, class := range t.Classes[:len(t.Confusion[0])] {
		confusion[0] = append(confusion[0], class)
	}
	for i, counts := range t.Confusion {
		line := []any{t.Classes[i]}
		for _, count := range counts {
			line = append(line, count)
		}
		confusion = append(confusion, line)
	}
	err := a.print(struct {
		api.Result
		Accuracy float64 `json:"accuracy"`
		Plain    float64 `json:"accuracy_without_reservoir"`
	}{result, accuracy, plain}, scores, confusion)
	if err != nil || a.plot == "" {
		return err
	}
	return a.plotTally(t)
}

func (a *app) plotTally(t *api.Tally) error {
	accuracy, plain := t.Accuracy()
	figure := plot.HeatMap{
		Title:  fmt.Sprintf("Accuracy %.2f%% (%.2f%% without the reservoir)", 100*accuracy, 100*plain),
		XLabel: "predicted", YLabel: "actual", ValueLabel: "sequences",
		Columns: t.Classes[:len(t.Confusion[0])], Rows: t.Classes,
	}
	if len(t.Classes) <= mostLabelledCells {
		figure.CellFormat = "%.0f"
	}
	for _, counts := range t.Confusion {
		row := make([]float64, len(counts))
		for j, count := range counts {
			row[j] = float64(count)
		}
		figure.Values = append(figure.Values, row)
	}
	return figure.Save(a.plot)
}
