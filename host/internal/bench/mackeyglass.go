package bench

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/lightloop/lightloop/agent/api"
)

func init() {
	Tasks["mackey-glass"] = Task{"Mackey-Glass with τ = 17, 84 rows ahead, 3000 rows to train and 1000 to test", 10, generatedFlags, mackeyGlassTask}
}

func mackeyGlassTask(ctx context.Context, s Setup) (Report, error) {
	const horizon, trainRows, testRows = 84, 3000, 1000
	x := []string{"x"}
	return seriesTask{
		shape: api.Shape{Inputs: x, Targets: x, Horizon: horizon},
		// One horizon keeps the training targets before the test, and another holds the test's.
		rows: washout + trainRows + testRows + 2*horizon, testRows: testRows, rooted: true,
		draw: func(seed uint64, rows int) []float64 { return mackeyGlass(rand.New(rand.NewPCG(seed, 17)), rows) },
	}.run(ctx, s)
}

// mackeyGlass samples dx/dt = 0.2·x(t−17)/(1 + x(t−17)¹⁰) − 0.1·x at whole times, by Heun's method
// from a constant past, once that is forgotten.
func mackeyGlass(random *rand.Rand, rows int) []float64 {
	const perRow, delay, transient = 20, 17, 1000
	past := make([]float64, delay*perRow) // a ring of what each earlier x feeds back
	feedback := func(x float64) float64 { return 0.2 * x / (1 + math.Pow(x, 10)) }
	x := 0.5 + 0.8*random.Float64()
	for i := range past {
		past[i] = feedback(x)
	}
	var values []float64
	for step := 0; len(values) < transient+rows; step++ {
		if step%perRow == 0 {
			values = append(values, x)
		}
		now := past[step%len(past)] - 0.1*x
		next := past[(step+1)%len(past)] - 0.1*(x+now/perRow)
		past[step%len(past)] = feedback(x)
		x += (now + next) / (2 * perRow)
	}
	return values[transient:]
}
