package bench

import (
	"context"
	"math/rand/v2"

	"github.com/lightloop/lightloop/agent/api"
)

func init() {
	Tasks["narma10"] = Task{"NARMA10, 1000 rows to train and 1000 to test", 20, generatedFlags, narmaTask(1000, 1000, 0.142)}
	Tasks["narma10-long"] = Task{"NARMA10, 25,000 rows of which 5200 train", 20, generatedFlags, narmaTask(5200, 19_800, 0.148)}
}

func narmaTask(trainRows, testRows int, paper float64) func(context.Context, Setup) (Report, error) {
	return func(ctx context.Context, s Setup) (Report, error) {
		redrawn := 0
		report, err := seriesTask{
			shape: api.Shape{Inputs: []string{"u"}, Targets: []string{"y"}},
			rows:  washout + trainRows + testRows, testRows: testRows, rooted: true, paperGamma: 0.5,
			draw: func(seed uint64, count int) []float64 {
				// The recurrence itself diverges for a few draws.
				for random := rand.New(rand.NewPCG(seed, 10)); ; redrawn++ {
					if rows, bounded := narma(random, count); bounded {
						return rows
					}
				}
			},
		}.run(ctx, s)
		if err != nil {
			return report, err
		}
		report.Paper, report.Details["redrawn"] = &paper, float64(redrawn)
		return report, nil
	}
}

// narma gives rows of u[k] and y[k+1] by the paper's equation 10, unless y passes 1.
func narma(random *rand.Rand, count int) (rows []float64, bounded bool) {
	const order = 10
	rows = make([]float64, 2*(order+count)) // the first rows are a past of zeros
	for k := order; k < order+count; k++ {
		u, y, sum := random.Float64()/2, rows[2*k-1], 0.0
		for i := 1; i <= order; i++ {
			sum += rows[2*(k-i)+1]
		}
		next := 0.3*y + 0.05*y*sum + 1.5*u*rows[2*(k-order+1)] + 0.1
		if next > 1 {
			return nil, false
		}
		rows[2*k], rows[2*k+1] = u, next
	}
	return rows[2*order:], true
}
