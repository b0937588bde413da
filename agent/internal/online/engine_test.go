package online

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/looptest"
)

var learning = api.Stream{Learn: true}

// shifted moves a range of rows' last column to gain·v + offset.
func shifted(k task, from, to int, gain, offset float64) task {
	k = k.slice(0, k.count())
	for row := from; row < to; row++ {
		v := &k.rows[(row+1)*k.width()-1]
		*v = gain**v + offset
	}
	return k
}

func TestChunkingChangesNothing(t *testing.T) {
	loop, random := looptest.Digital(t), rand.New(rand.NewPCG(1, 1))
	trained := train(t, loop, henon(1000, 1), 40)
	k := shifted(henon(3000, 2), 1200, 2000, 1, 500) // the grids widen and narrow again
	k.rows[700] = math.NaN()
	for _, request := range []api.Stream{{}, learning} {
		whole := newRig(t, loop, request, trained).run(t, k)
		for _, next := range []func() int{func() int { return 1 }, func() int { return 1 + random.IntN(300) }} {
			if !same(whole, newRig(t, loop, request, trained).feed(t, k.rows, 1, next)) {
				t.Errorf("with %+v, the answers depend on the chunks", request)
			}
		}
	}
}

func TestNoAnswerDependsOnItsOwnTargetOrALaterRow(t *testing.T) {
	loop, k := looptest.Digital(t), narma(600, 1)
	blank := untrained(t, k, 30)
	before := newRig(t, loop, learning, blank).run(t, k)
	for from := 200; from < 240; from++ { // across a refit
		after := newRig(t, loop, learning, blank).run(t, shifted(k, from, 600, 1, 0.05))
		if !slices.Equal(before.Predictions[:from+1], after.Predictions[:from+1]) || !slices.Equal(before.Widths[:from+1], after.Widths[:from+1]) {
			t.Fatalf("the targets from row %d changed an answer up to it", from)
		}
		if slices.Equal(before.Predictions, after.Predictions) {
			t.Fatal("the targets changed no answer at all")
		}
	}
}

func TestNoiseScoresNoBetterThanItsMean(t *testing.T) {
	random, values := rand.New(rand.NewPCG(1, 2)), make([]float64, 5000)
	for i := range values {
		values[i] = random.NormFloat64()
	}
	k := single(values, 1)
	r := newRig(t, looptest.Digital(t), learning, untrained(t, k, 100))
	r.run(t, k)
	if nmse := r.Running().Scores[0].NMSE; nmse < 0.995 || nmse > 1.06 {
		t.Errorf("the running NMSE on white noise is %.3f", nmse)
	}
}

func TestLearningDoesNoHarmToAGoodModel(t *testing.T) {
	loop, k := looptest.Digital(t), narma(2000, 2)
	trained := train(t, loop, narma(8000, 1), 100)
	frozen, learned := newRig(t, loop, api.Stream{}, trained).run(t, k), newRig(t, loop, learning, trained).run(t, k)
	if ratio := k.mse(learned.Predictions, 100, 2000) / k.mse(frozen.Predictions, 100, 2000); ratio > 1.05 {
		t.Errorf("learning makes the error %.3f times as large", ratio)
	}
}

func TestLearningFollowsASeriesOutOfItsRange(t *testing.T) {
	loop := looptest.Digital(t)
	for _, source := range []func(int, uint64) task{narma, henon} {
		trained, k := train(t, loop, source(3000, 1), 60), shifted(source(5000, 2), 500, 5000, -1.5, 5)
		frozen, learned := newRig(t, loop, api.Stream{}, trained).run(t, k), newRig(t, loop, learning, trained).run(t, k)
		got, usual := k.mse(learned.Predictions, 3000, 5000), 1.5*1.5*trained.Scores[0].RMSE*trained.Scores[0].RMSE
		if !(got < 3*usual && got < k.mse(frozen.Predictions, 3000, 5000)/20) {
			t.Errorf("%v: the squared error is %.3g, where it was %.3g in the old range", k.Shape, got, usual)
		}
	}
}

func TestLateTargetsTeachAsMuchAsPromptOnes(t *testing.T) {
	const late = 30
	loop, k, random := looptest.Digital(t), narma(4000, 1), rand.New(rand.NewPCG(3, 3))
	blank := untrained(t, k, 60)
	delayed, numbered := k.slice(0, 4000), []float64{}
	order := make([]int, 0, 4000) // each ten rows' targets come shuffled, during the next ten
	for ten := -10; ten < 3990; ten += 10 {
		for _, i := range random.Perm(10) {
			order = append(order, ten+i)
		}
	}
	for row := range 4000 {
		if delayed.rows[2*row+1] = math.NaN(); row >= late {
			delayed.rows[2*row+1] = k.actual(row - late)
		}
		numbered = append(numbered, k.rows[2*row], k.actual(max(order[row], 0)), float64(order[row]+1))
	}
	prompt := k.mse(newRig(t, loop, learning, blank).run(t, k).Predictions, 2000, 4000)
	for name, answers := range map[string]Answers{
		"delayed":  newRig(t, loop, api.Stream{Learn: true, Late: late}, blank).run(t, delayed),
		"numbered": newRig(t, loop, api.Stream{Learn: true, Late: late, Numbered: true}, blank).feed(t, numbered, 3, func() int { return 100 }),
	} {
		if got := k.mse(answers.Predictions, 2000, 4000); !(got < 1.05*prompt) {
			t.Errorf("%s targets leave a squared error of %.3g, and prompt ones %.3g", name, got, prompt)
		}
	}
}

func TestIntervalsFollowTheErrors(t *testing.T) {
	loop, random := looptest.Digital(t), rand.New(rand.NewPCG(4, 4))
	trained, k := train(t, loop, narma(2000, 1), 30), narma(20_000, 2)
	for row := 10_000; row < 20_000; row++ { // heavy tails, and much wider
		k.rows[2*row+1] += random.NormFloat64() / (0.1 + random.Float64())
	}
	k.rows[2*5000+1]++
	for _, coverage := range []float64{0.5, 0.9, 0.99} {
		a := newRig(t, loop, api.Stream{Coverage: coverage}, trained).run(t, k)
		for _, from := range []int{100, 10_000} {
			inside := 0.0
			for row := from; row < from+9900; row++ {
				if math.Abs(k.actual(row)-a.Predictions[row]) <= a.Widths[row] {
					inside++
				}
			}
			if math.Abs(inside/9900-coverage) > 0.01 {
				t.Errorf("from row %d, %g intervals cover %.3f", from, coverage, inside/9900)
			}
		}
		if worst := slices.Max(a.Anomalies[100:10_000]); worst != a.Anomalies[5000] || worst < 3 {
			t.Errorf("the outlier scores %.3g, and the worst row %.3g", a.Anomalies[5000], worst)
		}
	}
}

func TestInterleavedTracksEqualEachAlone(t *testing.T) {
	const streams, rows = 100, 240
	loop, random := looptest.Digital(t), rand.New(rand.NewPCG(5, 5))
	var rigs []rig
	var alone, together [streams]Answers
	for i := range streams {
		k := henon(rows, uint64(i))
		blank := untrained(t, k, 10+i%23) // the delay follows the nodes
		blank.Model.Design.Phase += 0.003 * float64(i)
		blank.Model.Design.Taps = []float64{0.5, 0.3, 0.2}[:1+i%3]
		rigs, alone[i] = append(rigs, newRig(t, loop, learning, blank)), newRig(t, loop, learning, blank).run(t, k)
	}
	done := make(chan struct{})
	for i, r := range rigs {
		size := 1 + random.IntN(7)
		go func() {
			defer func() { done <- struct{}{} }()
			together[i] = r.feed(t, henon(rows, uint64(i)).rows, 1, func() int { runtime.Gosched(); return size })
		}()
	}
	for range rigs {
		<-done
	}
	for i := range rigs {
		if !same(alone[i], together[i]) || len(rigs[i].Model().Readouts[0].Correction.Values) == 0 {
			t.Errorf("stream %d differs among the others, or never used its states", i)
		}
	}
}

func TestATrackResumesWhereItStopped(t *testing.T) {
	loop, k := looptest.Digital(t), henon(600, 2)
	k.Horizon = 3
	trained := train(t, loop, k, 40)
	unbroken := newRig(t, loop, api.Stream{}, trained)
	unbroken.run(t, k.slice(0, 300))
	var snapshot Snapshot
	check(0, api.Unmarshal(check(api.Marshal(nil, unbroken.track.Snapshot()))(t), &snapshot, true))(t)
	resumed := newRig(t, loop, api.Stream{}, trained)
	resumed.track = check(resumed.Resume(snapshot))(t)
	if !same(unbroken.run(t, k.slice(300, 600)), resumed.run(t, k.slice(300, 600))) {
		t.Error("the resumed track answers differently")
	}
}

func TestRegridKeepsThePredictions(t *testing.T) {
	loop, k := looptest.Digital(t), henon(500, 2)
	trained := train(t, loop, henon(2000, 1), 40)
	before := newRig(t, loop, api.Stream{}, trained).run(t, k)
	scales := slices.Clone(trained.Model.Scales)
	scales[0].Below, scales[0].Above = 1, 7
	trained.Model = trained.Model.Regrid(scales)
	for row, prediction := range newRig(t, loop, api.Stream{}, trained).run(t, k).Predictions {
		if math.Abs(prediction-before.Predictions[row]) > 0.01 {
			t.Fatalf("row %d gives %g, and gave %g", row, prediction, before.Predictions[row])
		}
	}
}
