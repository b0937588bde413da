package classify

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/looptest"
)

var pair = Front{Channels: 2}

func TestOnlyFeedbackHearsAnEcho(t *testing.T) {
	set := collect(pair, 2, 200, echo)
	o := options(pair, 60, api.TuneOff)
	o.Start.Slopes, o.Start.Design.Delay, o.Start.Pooling = Slopes{}, 61, Pooling{Parts: 1, Spread: true}
	score := must(Score(t.Context(), looptest.Digital(t), set, api.Split{Train: []int{0}, Test: []int{1}, Seed: 1}, o))
	if score.Error > 0.05 || score.NoFeedback < 0.3 || score.NoReservoir < 0.3 {
		t.Errorf("got %+v", score)
	}
}

func TestRandomLabelsScoreNoBetterThanChance(t *testing.T) {
	set := collect(pair, 2, 200, func(random *rand.Rand, _ int) []float64 { return echo(random, 0)[:30] })
	loop := looptest.Digital(t)
	m := train(t, loop, set, 30, api.TuneQuick)
	if accuracy, plain := m.Held.Accuracy(); m.Held.Sequences != 40 || max(accuracy, plain) > 0.7 {
		t.Errorf("%d held-out sequences score %g, and %g without the reservoir", m.Held.Sequences, accuracy, plain)
	}
	fresh := must(listen(pair, echo(rand.New(rand.NewPCG(9, 9)), 0)[:30], 0))
	if v := must(must(NewJudge(loop, m)).Label(t.Context(), fresh)); v.Confidence > 0.75 {
		t.Errorf("a guess has confidence %g", v.Confidence)
	}
}

func TestSoundIsLabelledAtAnyRateAndInAnyOrder(t *testing.T) {
	loop, front := looptest.Digital(t), SoundFront(8000, false)
	judge := must(NewJudge(loop, train(t, loop, collect(front, 3, 30, glide(8000, 0.2)), 40, api.TuneQuick)))
	random := rand.New(rand.NewPCG(5, 6))
	var items []Item
	var verdicts []api.Verdict
	for i, rate := range []int{8000, 11025, 16000, 22050, 44100, 48000} {
		items = append(items, must(listen(front, glide(rate, 0.3)(random, i%3), rate)))
		if verdicts = append(verdicts, must(judge.Label(t.Context(), items[i]))); verdicts[i].Label != strconv.Itoa(i%3) || verdicts[i].Confidence < 0.6 || verdicts[i].Flag != 0 {
			t.Errorf("class %d at %d Hz gave %+v", i%3, rate, verdicts[i])
		}
	}
	for i, item := range slices.Backward(items) {
		if again := must(judge.Label(t.Context(), item)); again != verdicts[i] {
			t.Errorf("after other sequences %+v became %+v", verdicts[i], again)
		}
	}
}

func TestThePapersPipelineLearns(t *testing.T) {
	front := SoundFront(12000, true)
	m := train(t, looptest.Digital(t), collect(front, 3, 30, glide(12000, 0.5)), 40, api.TuneOff)
	if m.Held.Right < 5 || m.Held.Sequences != 6 || m.Loop.Pooling != (Pooling{Parts: 1}) || len(m.Loop.Design.Mask) != 40*77 {
		t.Errorf("got %+v from %s", m.Held, m.Summary())
	}
}

func TestTrainingIsRepeatableAndItsCanaryNoticesAnotherBench(t *testing.T) {
	loop, set := looptest.Digital(t), collect(SoundFront(8000, false), 3, 30, glide(8000, 0.1))
	m := train(t, loop, set, 40, api.TuneOff)
	if !reflect.DeepEqual(m, train(t, loop, set, 40, api.TuneOff)) {
		t.Error("the same seed gave another model")
	}
	if ran, err := m.Verify(t.Context(), loop); !ran || err != nil {
		t.Errorf("the canary fails on its own bench: %v", err)
	}
	m.Loop.Design.Phase += 0.2
	if _, err := m.Verify(t.Context(), loop); api.CodeOf(err) != api.Incompatible {
		t.Errorf("a shifted phase gave %v", err)
	}
}

func TestSetsThatCannotBeLearnedAreExplained(t *testing.T) {
	flat := func(*rand.Rand, int) []float64 { return []float64{1, 1, 1, 1} }
	for says, set := range map[string]*Set{
		"no usable sequence":             collect(pair, 2, 0, echo),
		"at least two classes":           collect(pair, 1, 9, echo),
		`class "1" has only one example`: collect(pair, 2, 3, echo),
		"nothing to learn":               collect(pair, 2, 8, flat),
	} {
		_, _, err := Train(t.Context(), looptest.Digital(t), set, options(pair, 20, api.TuneQuick))
		if api.CodeOf(err) != api.BadData || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
	train(t, looptest.Digital(t), collect(pair, 2, 4, func(_ *rand.Rand, class int) []float64 { return []float64{float64(class), 1} }), 1, api.TuneQuick)
}

func TestSlopesSuitTheSeriesAndItsMask(t *testing.T) {
	for _, c := range []struct {
		channels, maskInputs int
		want                 Slopes
	}{
		{2, 0, Slopes{1, 10}}, {2, 2, Slopes{}}, {2, 4, Slopes{1, 0}}, {2, 6, Slopes{1, 10}}, {api.MaxInputs, 0, Slopes{1, 0}},
	} {
		set := &Set{Front: Front{Channels: c.channels}, Classes: make([]string, 2), entries: []entry{{rows: 200}, {rows: 280}}}
		tr := &trainer{Options: options(set.Front, 10, api.TuneOff), set: set}
		tr.Start.Design.Mask = make([]float64, 10*c.maskInputs)
		if must(tr.makeRoom()); tr.Start.Slopes != c.want {
			t.Errorf("%+v gave %+v", c, tr.Start.Slopes)
		}
	}
	squares := Item{Frames: []float32{0, 1, 4, 9}, Weights: evenWeights(4)}
	if got := (Encoder{Slopes: Slopes{1, 2}}).widen(squares); !slices.Equal(got, []float32{0, 1, 4, 1, 4, 9, 4, 8, 9, 9, 5, 8}) {
		t.Errorf("the squares and their slopes are %v", got)
	}
}

func TestPoolingShrinksToFitTheBoard(t *testing.T) {
	for _, c := range []struct{ items, classes, channels, nodes, notes int }{
		{300, 10, 12, 400, 0}, {5000, 10, 12, 400, 1}, {api.MaxSequences, api.MaxClasses, api.MaxInputs, api.MaxNodes, 1},
	} {
		set := &Set{Front: Front{Channels: c.channels}, Classes: make([]string, c.classes), entries: make([]entry, c.items)}
		tr := &trainer{Options: options(set.Front, c.nodes, api.TuneQuick), set: set}
		if notes := must(tr.makeRoom()); len(notes) != c.notes || !tr.suits(tr.Start) || !tr.suits(tr.plain()) {
			t.Errorf("%+v gave %v and the notes %q", c, tr.Start.Pooling, notes)
		}
	}
}

// BenchmarkLabel takes a second of 12 kHz sound, none of it silence, to its label at 400 nodes. The twin's work is included.
func BenchmarkLabel(b *testing.B) {
	loop, front := looptest.Preset(b, "lab"), SoundFront(12000, false)
	judge := must(NewJudge(loop, train(b, loop, collect(front, 10, 20, glide(12000, 0.05)), 400, api.TuneOff)))
	samples, listener := glide(12000, 1)(rand.New(rand.NewPCG(1, 2)), 2), NewListener(front)
	for b.Loop() {
		if err := listener.Write(samples[len(samples)-12000:], 1, 12000); err != nil {
			b.Fatal(err)
		}
		must(judge.Label(b.Context(), must(listener.End())))
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "x-real-time")
}
