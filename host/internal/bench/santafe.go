package bench

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/internal/dataset"
)

func init() {
	Tasks["santafe"] = Task{"The Santa Fe laser one row ahead, 3000 rows to train and 1000 to test", 10, measuredFlags, santaFe}
}

// paperSantaFe is the paper's NMSE for each number of nodes.
var paperSantaFe = map[float64]float64{400: 2.71e-2, 950: 6.73e-3}

func santaFe(ctx context.Context, s Setup) (Report, error) {
	const points, testRows, lateRow = 4000, 1000, 7000
	s.TuningRows = 0 // a measured series has no further rows to draw
	path, err := s.dataPath("series/santafe_laser.txt", "data set A of the Santa Fe competition, one value a line")
	if err != nil {
		return Report{}, err
	}
	values, err := readSeries(path, 1<<16)
	if err != nil {
		return Report{}, err
	}
	if len(values) < points {
		return Report{}, fmt.Errorf("%s has %d values, and the task needs %d", path, len(values), points)
	}
	laser := []string{"laser"}
	report, err := seriesTask{
		shape: api.Shape{Inputs: laser, Targets: laser, Horizon: 1},
		rows:  points, testRows: testRows, paperGamma: 0.0029,
		draw: func(_ uint64, rows int) []float64 { return values[:rows] },
		// The same design and training rows, with the end of the file as a second run to test on.
		also: func(request api.Train, result api.Result, add func(string, float64)) error {
			if len(values) < lateRow+testRows {
				return nil
			}
			late := values[lateRow-washout:]
			request.Design, request.Tune, request.TestRows, request.Trace = result.Design, api.TuneOff, len(late), false
			result, err := train(ctx, s, request, func(api.Progress) {}, values[:points-testRows], late)
			if err == nil {
				add("after_row_7000", result.Scores[0].NMSE)
			}
			return err
		},
	}.run(ctx, s)
	if paper, ok := paperSantaFe[report.Details["nodes"]]; ok {
		report.Paper = &paper
	}
	return report, err
}

// readSeries reads at most so many values of a file's last column.
func readSeries(path string, most int) (values []float64, err error) {
	table, err := dataset.Open(path, dataset.Options{})
	if err != nil {
		return nil, err
	}
	defer func() { _ = table.Close() }()
	err = table.Select([]int{len(table.Columns) - 1})
	for batch := new(dataset.Batch); err == nil && len(values) < most; {
		if err = table.Read(batch, most-len(values)); err == nil {
			values = append(values, batch.Values...)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return values, err
}
