package series

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/looptest"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
)

// henon is chaotic, and quadratic in its last two values.
func henon(rows int) []float64 {
	x := []float64{0.1, 0.2}
	for len(x) < rows {
		x = append(x, 1-1.4*x[len(x)-1]*x[len(x)-1]+0.3*x[len(x)-2])
	}
	return x
}

func noise(seed uint64, rows int) []float64 {
	random, x := rand.New(rand.NewPCG(seed, 0)), make([]float64, rows)
	for i := range x {
		x[i] = random.NormFloat64()
	}
	return x
}

func oneColumn(x []float64, horizon int) Data {
	return Data{Shape: api.Shape{Inputs: []string{"x"}, Targets: []string{"x"}, Horizon: horizon}, Source: Memory(x), Rows: len(x)}
}

func tryTrain(t testing.TB, d Data) (*Training, error) {
	t.Helper()
	design := reservoir.Default(100) // made short in memory and rich in products, for the Hénon map
	design.Delay, design.Pattern, design.Gain, design.NodeBias = 101, reservoir.Uniform, 0.4, 0.4
	design, err := design.Draw(len(d.Inputs), 1)
	if err != nil {
		t.Fatal(err)
	}
	return Train(t.Context(), looptest.Digital(t), d, design, Options{}, func(int) {})
}

func mustTrain(t testing.TB, d Data) *Training {
	t.Helper()
	trained, err := tryTrain(t, d)
	if err != nil {
		t.Fatal(err)
	}
	if err := trained.Model.Check(); err != nil {
		t.Fatal(err)
	}
	return trained
}

// predictions runs a one-column model in chunks of the given size.
func predictions(t testing.TB, m *Model, x []float64, chunk int) (values []float64, flags []api.Flag) {
	t.Helper()
	runner, err := NewRunner(looptest.Digital(t), m)
	if err != nil {
		t.Fatal(err)
	}
	for rows := range slices.Chunk(x, chunk) {
		answers, raised := steer(t, runner, rows)
		values, flags = append(values, answers...), append(flags, raised...)
	}
	return values, flags
}

func steer(t testing.TB, runner *Runner, x []float64) (values []float64, flags []api.Flag) {
	t.Helper()
	predictor := NewPredictor(runner.encoder.model)
	values = make([]float64, len(x))
	if err := runner.Run(t.Context(), x, 1, func(f Frame) error {
		predictor.Predict(values[f.First:], f)
		predictor.Steer(values[f.First:], f)
		flags = append(flags, f.Flags...)
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return values, flags
}

func worstError(values, actual []float64) (worst float64) {
	for i, v := range actual {
		worst = max(worst, math.Abs(v-values[i]))
	}
	return worst
}

func TestTheReservoirLearnsWhatALineCannot(t *testing.T) {
	x := henon(3000)
	trained := mustTrain(t, oneColumn(x[:2000], 1))
	if s := trained.Scores[0]; s.NMSE > 1e-3 || s.Linear < 0.5 || s.Rows != 399 {
		t.Errorf("the score is %+v", s)
	}
	values, flags := predictions(t, trained.Model, x[2000:], 1000)
	if worst := worstError(values[100:], x[2101:]); worst > 0.1 {
		t.Errorf("row i is %g from the value of row i + 1", worst)
	}
	if flags[99] != api.Warming || flags[100] != 0 {
		t.Errorf("the warm-up ends with flags %v", flags[99:101])
	}
	for _, chunk := range []int{1, 7, 300} {
		if again, _ := predictions(t, trained.Model, x[2000:], chunk); !slices.Equal(again, values) {
			t.Errorf("chunks of %d give other bits", chunk)
		}
	}
}

func TestScoresAreThoseOfThePredictions(t *testing.T) {
	const horizon = 3
	x := henon(3000)
	m := mustTrain(t, oneColumn(x[:2000], horizon)).Model
	x = x[2000:]
	report, err := Evaluate(t.Context(), looptest.Digital(t), m, oneColumn(x, horizon), func(int) {})
	if err != nil {
		t.Fatal(err)
	}
	values, _ := predictions(t, m, x, len(x))
	var rows, sum, squares, model, last float64
	for i := m.Warmup; i+horizon < len(x); i++ {
		y := x[i+horizon]
		rows, sum, squares = rows+1, sum+y, squares+y*y
		model, last = model+(y-values[i])*(y-values[i]), last+(y-x[i])*(y-x[i])
	}
	total := squares - sum*sum/rows
	if s := report.Scores[0]; float64(s.Rows) != rows || math.Abs(s.NMSE*total/model-1) > 1e-9 || math.Abs(s.LastValue*total/last-1) > 1e-9 {
		t.Errorf("the score is %+v, want %g rows, %g and %g", s, rows, model/total, last/total)
	}
}

func TestWhiteNoiseScoresNoBetterThanItsMean(t *testing.T) {
	for _, horizon := range []int{1, 20} {
		if s := mustTrain(t, oneColumn(noise(1, 5000), horizon)).Scores[0]; s.NMSE < 0.99 || s.NMSE > 1.03 {
			t.Errorf("at horizon %d the NMSE is %g", horizon, s.NMSE)
		}
	}
	d := Data{Shape: api.Shape{Inputs: []string{"u"}, Targets: []string{"y"}}, Source: Memory(noise(2, 10000)), Rows: 5000}
	if s := mustTrain(t, d).Scores[0]; s.NMSE < 0.99 || s.LastValue < 1.5 {
		t.Errorf("at horizon 0 the target leaks: %+v", s)
	}
}

func TestTheTestRowsDoNotShapeTheirOwnPredictions(t *testing.T) {
	x := henon(2000)
	before := mustTrain(t, oneColumn(x, 5)).Trace.Prediction
	for i := 1700; i < len(x); i++ {
		x[i] = 3 * x[i] * x[i]
	}
	after := mustTrain(t, oneColumn(x, 5)).Trace.Prediction
	if same := 1700 - (2000 - 5 - len(before)); !slices.Equal(before[:same], after[:same]) || before[same] == after[same] {
		t.Errorf("changing row 1700 must change the test's predictions from its row %d on, and no others", same)
	}
}

func TestMissingAndWildValuesPass(t *testing.T) {
	clean := henon(4000)
	x := slices.Clone(clean)
	x[500], x[900], x[1200], x[2500], x[3000] = math.NaN(), 1e9, math.Inf(-1), math.NaN(), -1e30
	trained := mustTrain(t, oneColumn(x[:2000], 1))
	if p := trained.Profiles[0]; p.Wild != 1 || p.Missing != 2 || trained.Scores[0].NMSE > 0.02 {
		t.Errorf("saw %+v and scored %+v", p, trained.Scores[0])
	}
	values, flags := predictions(t, trained.Model, x, 512)
	want, _ := predictions(t, trained.Model, clean, 512)
	if flags[2500] != api.Missing || flags[3000] != api.Clipped || !allPresent(values...) {
		t.Errorf("the flags are %d and %d", flags[2500], flags[3000])
	}
	if worst := max(worstError(values[2540:], want[2540:3000]), worstError(values[3040:], want[3040:])); worst > 0.01 {
		t.Errorf("40 rows later the predictions are still %g off", worst)
	}
}

func TestATrendIsFollowedPastTheTrainingRange(t *testing.T) {
	x := noise(3, 6000)
	for i := range x {
		x[i] = 1e9 + 0.05*float64(i) + 0.1*x[i] + math.Sin(float64(i)/3)
	}
	trained := mustTrain(t, oneColumn(x[:2000], 1))
	values, flags := predictions(t, trained.Model, x, 1000)
	if s := trained.Scores[0]; s.NMSE > s.LastValue || flags[1999] != 0 || flags[5000] != api.Clipped {
		t.Errorf("scored %+v, with flags %d at the end of training and %d beyond", s, flags[1999], flags[5000])
	}
	if worst := worstError(values[3000:], x[3001:]); worst > 1.5 {
		t.Errorf("at three times the range, predictions are %g off", worst)
	}
}

func TestRunsDoNotRunIntoEachOther(t *testing.T) {
	x := henon(5000)
	d := oneColumn(slices.Concat(x[:1500], x[4000:4800], x[2000:2200]), 2)
	d.Starts = []int{1500, 2300}
	trained := mustTrain(t, d)
	// The last fifth is 499 rows, less a horizon before the last run and a warm-up after it starts.
	if s, want := trained.Scores[0], int64(499-2-trained.Model.Warmup); s.Rows != want || s.NMSE > 0.05 {
		t.Errorf("scored %+v, want %d rows", s, want)
	}
}

func TestSeveralTargets(t *testing.T) {
	var rows Memory
	white := noise(4, 2000)
	for i, x := range henon(2000) {
		rows = append(rows, x, white[i], 5*x)
	}
	shape := api.Shape{Inputs: []string{"x", "white"}, Targets: []string{"scaled", "white"}, Horizon: 1}
	if s := mustTrain(t, Data{Shape: shape, Source: rows, Rows: 2000}).Scores; s[0].NMSE > 0.5*s[0].Linear || s[1].NMSE < 0.98 {
		t.Errorf("the scores are %+v", s)
	}
}

func TestHopelessDataIsRefused(t *testing.T) {
	for words, d := range map[string]Data{
		"0 rows are too few":   oneColumn(nil, 1),
		"12 rows are too few":  oneColumn(henon(12), 1),
		"too few to train at":  oneColumn(henon(300), 200),
		"is constant (7)":      oneColumn(slices.Repeat([]float64{7}, 500), 1),
		"has no value":         oneColumn(slices.Repeat([]float64{math.NaN()}, 500), 1),
		"no row to score has ": oneColumn(append(henon(300), slices.Repeat([]float64{math.NaN()}, 100)...), 1),
	} {
		if _, err := tryTrain(t, d); api.CodeOf(err) != api.BadData || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}

func TestTheRowsThatARefusalAsksForAreEnough(t *testing.T) {
	for _, horizon := range []int{1, 2, 10, 100} {
		_, err := tryTrain(t, oneColumn(henon(5), horizon))
		rows, _ := strconv.Atoi(regexp.MustCompile(`at least (\d+)`).FindStringSubmatch(err.Error())[1])
		if _, err := tryTrain(t, oneColumn(henon(rows), horizon)); err != nil {
			t.Errorf("at horizon %d: %v", horizon, err)
		}
	}
}

func TestExplorerIsCausal(t *testing.T) {
	design, _ := reservoir.Default(10).Draw(1, 1)
	x := noise(5, 1000)
	whole := slices.Clone(NewExplorer(design).Drive(x))
	explorer := NewExplorer(design)
	if first := explorer.Drive(x[:100]); !slices.Equal(first, whole[:100]) {
		t.Error("later rows change earlier ones")
	}
	if rest := explorer.Drive(x[100:]); !slices.Equal(rest, whole[100:]) {
		t.Error("chunks change the drive")
	}
	if slope := float64(whole[900]-whole[300]) / (x[900] - x[300]); math.Abs(slope-float64(whole[901]-whole[400])/(x[901]-x[400])) > 1e-4 || math.Abs(slope-1) > 0.2 {
		t.Errorf("the scale, %g, does not settle near 1", slope)
	}
}
