package forecast

import (
	"math"
	"testing"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/looptest"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
	"github.com/lightloop/lightloop/agent/internal/series"
)

func TestAnyHistoryOfAHorizonOrMoreGivesAForecast(t *testing.T) {
	const horizon, steps = 600, 5
	wave := make(series.Memory, 4000)
	for row := range wave {
		wave[row] = math.Sin(float64(row) / 10)
	}
	loop := looptest.Digital(t)
	d := series.Data{Shape: api.Shape{Inputs: []string{"x"}, Targets: []string{"x"}, Horizon: horizon}, Source: wave, Rows: len(wave)}
	design, err := reservoir.Default(10).Draw(1, 1)
	if err != nil {
		t.Fatal(err)
	}
	trained, err := series.Train(t.Context(), loop, d, design, series.Options{}, func(int) {})
	if err != nil {
		t.Fatal(err)
	}
	for _, rows := range []int{horizon, horizon + steps + 1, horizon + 100, 2 * horizon} {
		known := Record{RMSE: []float64{0.01}, Canary: series.Canary{Inputs: []float64{2}}}
		future, err := Make(t.Context(), loop, trained.Model, known, d.Head(rows), steps, 0.9, func(float64) {})
		if err != nil {
			t.Fatalf("%d rows: %v", rows, err)
		}
		// With so short a history, the model's own first steps were estimated while it warmed up.
		if got, want := future.Values.Values(nil)[steps-1], wave[rows+steps-1]; rows >= horizon+100 && math.Abs(got-want) > 0.01 {
			t.Errorf("after %d rows the last step is %g, want %g", rows, got, want)
		}
	}
}
