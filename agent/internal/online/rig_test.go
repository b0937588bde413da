package online

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
	"github.com/lightloop/lightloop/agent/internal/series"
)

func check[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// task is rows of a shape's columns, with one target.
type task struct {
	api.Shape
	rows []float64
}

func (k task) width() int { return len(k.Columns()) }
func (k task) count() int { return len(k.rows) / k.width() }

func (k task) slice(from, to int) task {
	return task{k.Shape, slices.Clone(k.rows[from*k.width() : to*k.width()])}
}

func join(tasks ...task) task {
	joined := task{Shape: tasks[0].Shape}
	for _, k := range tasks {
		joined.rows = append(joined.rows, k.rows...)
	}
	return joined
}

// actual is the value that the answer to a row estimates.
func (k task) actual(row int) float64 {
	if row += k.Horizon; row < k.count() {
		return k.rows[row*k.width()+k.TargetColumns()[0]]
	}
	return math.NaN()
}

// mse is over the answers to a range of rows.
func (k task) mse(predictions []float64, from, to int) float64 {
	var squares, count float64
	for row := from; row < to; row++ {
		if e := k.actual(row) - predictions[row]; !math.IsNaN(k.actual(row)) {
			squares, count = squares+e*e, count+1
		}
	}
	return squares / count
}

// narma is NARMA10, kept bounded by a tanh.
func narma(rows int, seed uint64) task {
	random := rand.New(rand.NewPCG(seed, 0))
	var u, y [10]float64
	k := task{Shape: api.Shape{Inputs: []string{"u"}, Targets: []string{"y"}}}
	for n := range rows {
		u[n%10] = random.Float64() / 2
		last, sum := y[(n+9)%10], 0.0
		for _, v := range y {
			sum += v
		}
		y[n%10] = math.Tanh(0.3*last + 0.05*last*sum + 1.5*u[n%10]*u[(n+1)%10] + 0.1)
		k.rows = append(k.rows, u[n%10], y[n%10])
	}
	return k
}

func single(values []float64, horizon int) task {
	return task{api.Shape{Inputs: []string{"x"}, Targets: []string{"x"}, Horizon: horizon}, values}
}

// henon is a chaotic series seen through noise, one row ahead.
func henon(rows int, seed uint64) task {
	random := rand.New(rand.NewPCG(seed, 0))
	x, before, values := random.Float64()/10, 0.0, make([]float64, rows)
	for n := range values {
		x, before = 1-1.4*x*x+0.3*before, x
		values[n] = x + 0.02*random.NormFloat64()
	}
	return single(values, 1)
}

// rig is an engine with one track.
type rig struct {
	*Engine
	track *Track
}

func newRig(t testing.TB, loop *reservoir.Loop, request api.Stream, trained *series.Training) rig {
	e := check(New(loop, check(request.Settled())(t), trained.Model, int64(trained.Rows), trained.Scores))(t)
	return rig{e, check(e.NewTrack())(t)}
}

func train(t testing.TB, loop *reservoir.Loop, k task, nodes int) *series.Training {
	design := check(reservoir.Default(nodes).Draw(len(k.Inputs), 1))(t)
	data := series.Data{Shape: k.Shape, Source: series.Memory(k.rows), Rows: k.count()}
	return check(series.Train(t.Context(), loop, data, design, series.Options{}, func(int) {}))(t)
}

// untrained is the model that a stream would make of the task's first rows.
func untrained(t testing.TB, k task, nodes int) *series.Training {
	design := check(reservoir.Default(nodes).Draw(len(k.Inputs), 1))(t)
	blank := check(NewBlank(api.Stream{New: &api.Blank{Shape: k.Shape}}, design))(t)
	for row := range slices.Chunk(k.rows, k.width()) {
		if blank.Take(row, new(Answers)) {
			break
		}
	}
	return &series.Training{Model: check(blank.Model(t.Context()))(t)}
}

// feed sends rows in chunks of the sizes that next gives.
func (r rig) feed(t testing.TB, rows []float64, width int, next func() int) (all Answers) {
	for len(rows) > 0 {
		n := min(next()*width, len(rows))
		a := check(r.Answer(t.Context(), r.track, rows[:n], width))(t)
		all = Answers{append(all.Predictions, a.Predictions...), append(all.Widths, a.Widths...), append(all.Anomalies, a.Anomalies...), append(all.Flags, a.Flags...)}
		rows = rows[n:]
	}
	return all
}

func (r rig) run(t testing.TB, k task) Answers {
	return r.feed(t, k.rows, k.width(), func() int { return 4096 })
}

// same compares bits, so that NaN equals NaN.
func same(a, b Answers) bool {
	return slices.Equal(a.Flags, b.Flags) && slices.EqualFunc(slices.Concat(a.Predictions, a.Widths, a.Anomalies), slices.Concat(b.Predictions, b.Widths, b.Anomalies),
		func(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) })
}
