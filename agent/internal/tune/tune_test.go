package tune

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/looptest"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
	"github.com/lightloop/lightloop/agent/internal/series"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func options(full bool) Options {
	return Options{Full: full, Enough: func() bool { return false }, Report: func(api.Progress) {}}
}

func start(nodes int, d series.Data) reservoir.Design {
	return must(reservoir.Default(nodes).Draw(len(d.Inputs), 0))
}

// own is a series that is predicted from its own past, of which next is given the rows so far.
func own(rows int, next func(x []float64, noise float64) float64) series.Data {
	random, x := rand.New(rand.NewPCG(3, 4)), []float64{0.1, 0.2}
	for len(x) < rows {
		x = append(x, next(x, random.NormFloat64()))
	}
	return series.Data{Shape: api.Shape{Inputs: []string{"x"}, Targets: []string{"x"}, Horizon: 1}, Source: series.Memory(x), Rows: rows}
}

func henon(x []float64, _ float64) float64     { return 1 - 1.4*x[len(x)-1]*x[len(x)-1] + 0.3*x[len(x)-2] }
func white(_ []float64, noise float64) float64 { return noise }
func walk(x []float64, noise float64) float64  { return x[len(x)-1] + noise }

// products asks for an input times its value six rows before, which random masks do badly.
func products(rows int) series.Data {
	random, values := rand.New(rand.NewPCG(5, 6)), make(series.Memory, 2*rows)
	for row := range rows {
		values[2*row] = 2*random.Float64() - 1
		values[2*row+1] = values[2*row] * values[2*max(row-6, 0)]
	}
	return series.Data{Shape: api.Shape{Inputs: []string{"u"}, Targets: []string{"y"}}, Source: values, Rows: rows}
}

func tuned(t testing.TB, loop *reservoir.Loop, d series.Data, nodes int, o Options) (reservoir.Design, Work) {
	t.Helper()
	design, work, err := Run(t.Context(), loop, d, start(nodes, d), o)
	if err != nil {
		t.Fatal(err)
	}
	return design, work
}

func heldOut(t testing.TB, loop *reservoir.Loop, d series.Data, design reservoir.Design) (api.Score, series.Choice) {
	trained := must(series.Train(t.Context(), loop, d, design, series.Options{ScoreOnly: true}, func(int) {}))
	return trained.Scores[0], trained.Model.Readouts[0].Choice
}

func TestSearchBeatsTheDefault(t *testing.T) {
	loop, d := looptest.Digital(t), own(1500, henon)
	design, work := tuned(t, loop, d, 40, options(false))
	before, _ := heldOut(t, loop, d, start(40, d))
	after, _ := heldOut(t, loop, d, design)
	if !(after.NMSE < before.NMSE/10) || design.Nodes != 40 || work.Steps != 0 {
		t.Errorf("NMSE went from %g to %g at %d nodes, after %+v", before.NMSE, after.NMSE, design.Nodes, work)
	}
}

// The surrogate has to get the leak, the noise and the range right for its masks to work on the bench.
func TestTrainedMasksBeatTheSearchOnARoughBench(t *testing.T) {
	loop, d := looptest.Preset(t, "rough"), products(1500)
	searched, _ := tuned(t, loop, d, 30, options(false))
	trained, work := tuned(t, loop, d, 30, options(true))
	before, _ := heldOut(t, loop, d, searched)
	after, _ := heldOut(t, loop, d, trained)
	if !work.Trained || !(after.NMSE < min(before.NMSE/5, 0.02)) {
		t.Errorf("NMSE went from %g to %g, after %+v", before.NMSE, after.NMSE, work)
	}
}

// fenced fails a read past the rows that tuning may see.
type fenced struct {
	series.Source
	values int64
}

func (f fenced) ReadValues(dst []float64, at int64) error {
	if at+int64(len(dst)) > f.values {
		return errors.New("a test row was read")
	}
	return f.Source.ReadValues(dst, at)
}

func TestASeedGivesOneDesignFromTheTrainingRowsAlone(t *testing.T) {
	d, o := products(600), options(true)
	d.Source = fenced{d.Source, 2 * 480}
	first, work := tuned(t, looptest.Preset(t, "lab"), d, 110, o)
	again, _ := tuned(t, looptest.Preset(t, "lab"), d, 110, o)
	o.Seed++
	other, _ := tuned(t, looptest.Preset(t, "lab"), d, 110, o)
	if !work.Trained || !reflect.DeepEqual(first, again) || reflect.DeepEqual(first, other) {
		t.Errorf("after %+v, the gains are %v and %v for one seed, and %v for another", work, first.Gain, again.Gain, other.Gain)
	}
}

func TestNothingIsFoundWhereThereIsNothing(t *testing.T) {
	loop := looptest.Digital(t)
	noise := own(1500, white)
	design, _ := tuned(t, loop, noise, 50, options(true))
	if score, choice := heldOut(t, loop, noise, design); choice.Reservoir || score.NMSE < 0.99 || score.NMSE > 1.03 {
		t.Errorf("white noise: NMSE %g with %+v", score.NMSE, choice)
	}
	wander := own(1500, walk)
	design, _ = tuned(t, loop, wander, 50, options(true))
	if score, choice := heldOut(t, loop, wander, design); choice.Reservoir || !choice.LastValue {
		t.Errorf("a random walk: NMSE %g with %+v", score.NMSE, choice)
	}
}

func TestInputsBeyondTheTrainingRangeDoNoHarm(t *testing.T) {
	// The cycle is nonlinear enough to need the states, and climbs far away in the test rows.
	loop, d := looptest.Digital(t), own(2000, func(x []float64, noise float64) float64 {
		row := float64(len(x))
		return math.Pow(math.Sin(row/5+math.Sin(row/31)), 3) + 0.01*noise + max(row-1620, 0)/20
	})
	design, _ := tuned(t, loop, d, 60, options(false))
	score, choice := heldOut(t, loop, d, design)
	if !choice.Reservoir || score.NMSE > 1.03*score.Linear {
		t.Errorf("scored %+v with %+v", score, choice)
	}
}

func TestStoppingKeepsTheBestSoFar(t *testing.T) {
	loop, d := looptest.Digital(t), products(1000)
	for _, reports := range []int{0, 3, 60} {
		o, seen, best := options(true), 0, 0.0
		o.Report = func(p api.Progress) { seen, best = seen+1, p.Best }
		o.Enough = func() bool { return seen >= reports }
		design, work := tuned(t, loop, d, 30, o)
		if !work.Stopped || seen > reports+1 || best > 0 && work.Error > best || (work.Error == 0) != (reports == 0) {
			t.Errorf("stopped at report %d of %d, whose best was %g: %+v", reports, seen, best, work)
		}
		heldOut(t, loop, d, design)
	}

	ctx, cancel := context.WithCancel(t.Context())
	o := options(true)
	o.Report = func(api.Progress) { cancel() }
	if _, _, err := Run(ctx, loop, d, start(30, d), o); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled tuning gave %v", err)
	}
}

func TestALongFileIsTunedOnAWindow(t *testing.T) {
	_, work := tuned(t, looptest.Digital(t), own(100_000, henon), 4, options(false))
	if work.Rows > searchRows || work.Rows < searchRows-400 {
		t.Errorf("%+v", work)
	}
}

func TestAwkwardShapesAreTuned(t *testing.T) {
	loop := looptest.Digital(t)
	short, runs, far, gaps := own(40, henon), own(600, henon), own(900, henon), products(600)
	runs.Starts, far.Horizon = []int{150, 300, 301}, 100
	for row := 0; row < gaps.Rows; row += 3 {
		gaps.Source.(series.Memory)[2*row+row%2] = math.NaN()
	}
	for _, d := range []series.Data{short, runs, far, gaps} {
		for _, nodes := range []int{1, 17} {
			design, work := tuned(t, loop, d, nodes, options(true))
			if score, _ := heldOut(t, loop, d, design); work.Steps == 0 || !(score.NMSE < 3) {
				t.Errorf("%d rows at %d nodes: NMSE %g after %+v", d.Rows, nodes, score.NMSE, work)
			}
		}
	}
}

func TestEveryKnobGivesADesignThatRuns(t *testing.T) {
	random, d := rand.New(rand.NewPCG(7, 8)), products(100)
	for _, nodes := range []int{1, 15, 667, 999, 1000} {
		for _, response := range [][]float64{{1}, {0.5, 0.25, 0.125, 0.125}, {0.3, 0.7}} {
			tu := &tuner{seen: d, best: start(nodes, d)}
			tu.bench.Response = response
			for range 20 {
				if _, err := tu.designOf(*randomKnobs(random).nudged(1, random)); err != nil {
					t.Fatalf("%d nodes, response %v: %v", nodes, response, err)
				}
			}
		}
	}
}

func TestEqualisingUndoesALeak(t *testing.T) {
	var response []float64
	for j := range 12 {
		response = append(response, 0.63*math.Pow(0.37, float64(j)))
	}
	d := reservoir.Default(50)
	got := equalised(d, response)
	if len(got.Taps) != 2 || math.Abs(got.Taps[1]+0.37) > 1e-9 || math.Abs(got.Gain*0.63-d.Gain) > 1e-9 {
		t.Errorf("taps %v and gain %g", got.Taps, got.Gain)
	}
	if got := equalised(d, []float64{0.4, 0.6}); !slices.Equal(got.Taps, d.Taps) {
		t.Errorf("an unstable inverse gave the taps %v", got.Taps)
	}
}

func BenchmarkQuick10000Rows(b *testing.B) {
	loop, d := looptest.Digital(b), own(10_000, func(x []float64, noise float64) float64 { return henon(x, 0) + 1e-4*noise })
	for b.Loop() {
		tuned(b, loop, d, reservoir.DefaultNodes, options(false))
	}
}

// The gaps of these horizons leave fewer rows than the longest lags would warm up on.
func TestAHorizonThatLeavesFewRowsStillTunes(t *testing.T) {
	loop, d := looptest.Digital(t), own(7000, walk)
	for d.Horizon = 1925; d.Horizon <= 1955; d.Horizon += 10 {
		design, _ := tuned(t, loop, d, 5, options(false))
		if score, _ := heldOut(t, loop, d, design); score.Rows == 0 {
			t.Errorf("horizon %d scored no rows", d.Horizon)
		}
	}
}
