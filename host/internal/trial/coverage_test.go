//go:build trial && linux

package trial

import (
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/client"
	"github.com/lightloop/lightloop/host/internal/dataset"
)

// publicSeries names a column of each file.
var publicSeries = [][2]string{
	{"nyc_taxi.csv", "value"}, {"machine_temperature_system_failure.csv", "value"}, {"monthly-sunspots.csv", "Sunspots"},
	{"santafe_laser.txt", "1"}, {"beijing_pm25.csv", "pm2.5"}, {"household_power.txt", "Global_active_power"},
	{"AirQualityUCI.csv", "T"}, {"DS1052E.csv", "2"}, {"DS1054Z-A.csv", "2"},
}

func readColumn(b *testing.B, file, name string) (values []float64) {
	table := check(dataset.Open(filepath.Join(os.Getenv("LIGHTLOOP_DATA"), "series", file), dataset.Options{Missing: []string{"-200"}}))(b)
	defer func() { _ = table.Close() }()
	check(0, table.Select([]int{check(table.Find(name))(b)}))(b)
	for {
		var batch dataset.Batch
		err := table.Read(&batch, 4096)
		if errors.Is(err, io.EOF) {
			return values
		}
		check(0, err)(b)
		values = append(values, batch.Values...)
	}
}

// coverage counts the known values that fall in their intervals.
type coverage struct{ inside, known float64 }

func (c *coverage) add(actual []float64, predictions, widths api.Array) {
	width := widths.Values(nil)
	for i, prediction := range predictions.Values(nil) {
		if !math.IsNaN(actual[i]) {
			if c.known++; math.Abs(actual[i]-prediction) <= width[i] {
				c.inside++
			}
		}
	}
}

func (c coverage) percent() float64 { return 100 * c.inside / c.known }

func predictCoverage(b *testing.B, c *client.Client, x []float64) (covered coverage) {
	ctx, half := b.Context(), len(x)/2
	check(train(ctx, c, training("m", 400), x[:half]))(b)
	job := check(c.Open(ctx, "predict", api.Use{Model: "m"}))(b)
	check(0, job.FeedAll(ctx, x[:half], 1))(b)
	for first := half; first < len(x)-1; first += 4096 {
		answers := check(job.Feed(ctx, api.Chunk{Rows: api.Floats(x[first:min(first+4096, len(x)-1)], 1)}))(b)
		covered.add(x[first+1:], *answers.Values, *answers.Widths)
	}
	check(job.Finish(ctx, nil))(b)
	return covered
}

// forecastCoverage trains afresh on the rows before each forecast, as a user would.
func forecastCoverage(b *testing.B, c *client.Client, x []float64) (covered coverage) {
	const forecasts, steps = 300, 10
	ctx, half := b.Context(), len(x)/2
	for i := range forecasts {
		end := half + i*(half-steps)/forecasts
		check(train(ctx, c, training("m", 400), x[:end]))(b)
		job := check(c.Open(ctx, "forecast", api.Forecast{Model: "m", Steps: steps}))(b)
		check(0, job.FeedAll(ctx, x[:end], 1))(b)
		future := check(job.Finish(ctx, nil))(b).Future
		covered.add(x[end:], future.Values, future.Widths)
	}
	return covered
}

// BenchmarkCoverage gives the share of each series' second half that its 90% intervals hold.
func BenchmarkCoverage(b *testing.B) {
	c := launch(b, shortDir(b), nil, "", "--twin", "digital").connect(b)
	for _, series := range publicSeries {
		b.Run(series[0], func(b *testing.B) {
			x := readColumn(b, series[0], series[1])
			b.ReportMetric(predictCoverage(b, c, x).percent(), "predict-%")
			b.ReportMetric(forecastCoverage(b, c, x).percent(), "forecast-%")
		})
	}
}
