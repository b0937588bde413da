package pipeline

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/online"
)

// write encodes the answer at an index, which is to a sensor's row with this count.
func (c *codec) write(sensor string, count int64, r row, a online.Answers, index int) ([]byte, error) {
	cells := c.cells(sensor, count, r, a, index)
	if c.isCSV() {
		return csvLine(cells), nil
	}
	answer := map[string]any{}
	for i, field := range c.fields {
		answer[field] = cells[i]
	}
	switch {
	case c.ToDevice != "":
		line, err := json.Marshal(answer)
		return append(line, '\n'), err
	case c.Format == formatMsgpack:
		return api.Marshal(nil, answer)
	case c.Format == formatJSON:
		return json.Marshal(answer)
	case a.Flags[index]&api.LockLost != 0 || answer["prediction"] == nil: // a bare number has no flag to warn by
		return []byte("NaN"), nil
	}
	return fmt.Append(nil, answer["prediction"]), nil
}

// cells has a value for each field, which is nil if it is unknown.
func (c *codec) cells(sensor string, count int64, r row, a online.Answers, index int) (cells []any) {
	if c.fields[0] == "sensor" {
		cells = append(cells, sensor)
	}
	if cells = append(cells, count+int64(c.shape.Horizon)); r.numbered {
		cells = append(cells, r.sequence)
	}
	targets, flag := len(c.shape.Targets), api.FlagText(a.Flags[index])
	if c.classes != nil {
		return append(cells, api.Likeliest(c.classes, a.Predictions[index*targets:]), flag)
	}
	numbers := make([]any, 4*targets)
	for t := range targets {
		at := index*targets + t
		prediction, width := a.Predictions[at], a.Widths[at]
		for field, v := range [...]float64{prediction, prediction - width, prediction + width, math.Round(1000*a.Anomalies[at]) / 1000} {
			if math.Abs(v) <= math.MaxFloat64 {
				numbers[field*targets+t] = v
			}
		}
	}
	return append(append(cells, numbers...), flag)
}

// isCSV is true between two devices, where no text comes from a topic.
func (c *codec) isCSV() bool { return c.FromDevice != "" && c.ToDevice != "" }

func (c *codec) csvHeader() []byte {
	if !c.isCSV() {
		return nil
	}
	return csvLine(c.fields)
}

func csvLine[T any](cells []T) []byte {
	record := make([]string, len(cells))
	for i, cell := range cells {
		if any(cell) != nil {
			record[i] = fmt.Sprint(cell)
		}
	}
	var line bytes.Buffer
	_ = csv.NewWriter(&line).WriteAll([][]string{record}) // a Buffer cannot fail
	return line.Bytes()
}
