package series

import (
	"slices"
	"testing"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/looptest"
)

// shifted is a noisy Hénon map whose level moves between two rows.
func shifted(rows, from, to int) []float64 {
	x, hiss := henon(rows), noise(6, rows)
	for i := range x {
		if x[i] += 0.01 * hiss[i]; from <= i && i < to {
			x[i] += 20
		}
	}
	return x
}

func TestALevelShiftIsFollowedWithinThreeRows(t *testing.T) {
	const span = 2.6 // of the map, and so the last value's worst error
	trained := mustTrain(t, oneColumn(shifted(2000, 1800, 2000), 1))
	from := len(trained.Trace.Actual) - 197
	if worst := worstError(trained.Trace.Prediction[from:], trained.Trace.Actual[from:]); worst > span {
		t.Errorf("the predictions are %g off", worst)
	}
	if s := trained.Scores[0]; s.NMSE > s.Linear/20 {
		t.Errorf("the score is %+v", s)
	}
}

func TestTheModelRegainsItsPlaceAfterAShift(t *testing.T) {
	x := shifted(3000, 2300, 2500)
	values, _ := predictions(t, mustTrain(t, oneColumn(x[:2000], 1)).Model, x, 512)
	if worst := worstError(values[2550:], x[2551:]); worst > 0.25 {
		t.Errorf("50 rows after the shift ends, the predictions are still %g off", worst)
	}
}

func TestTheGuardTravelsWithThePosition(t *testing.T) {
	x := shifted(2400, 2200, 2400)
	m := mustTrain(t, oneColumn(x[:2000], 3)).Model
	want, _ := predictions(t, m, x, 7)
	runner, err := NewRunner(looptest.Digital(t), m)
	if err != nil {
		t.Fatal(err)
	}
	steer(t, runner, x[:2203])
	position := runner.Save()
	for range 2 {
		if got, _ := steer(t, runner, x[2203:]); !slices.Equal(got, want[2203:]) {
			t.Error("a saved position gives other answers")
		}
		if err := runner.Load(position); err != nil {
			t.Fatal(err)
		}
	}
	position.Guards[0].Due = 3
	if err := runner.Load(position); api.CodeOf(err) != api.Damaged {
		t.Errorf("a damaged guard gave %v", err)
	}
}
