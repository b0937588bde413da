package classify

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func near(a, b []float64, tolerance float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return math.Abs(x-y) <= tolerance })
}

// noisyFeatures are of two kinds with very different sizes, and lean a little towards their class.
func noisyFeatures(count int) (features [][]int16, entries []entry, kinds []int) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range count {
		row := make([]int16, 300)
		for f := range row {
			if row[f] = int16(5000 + 1000*random.NormFloat64() + float64(300*((i+f)%3))); f >= 280 {
				row[f] /= 50
			}
		}
		features, entries = append(features, row), append(entries, entry{class: i % 3})
	}
	return features, entries, []int{280, 20}
}

func TestBothWaysOfFittingAgree(t *testing.T) {
	features, entries, kinds := noisyFeatures(401)
	sums := newPrimal(300, 3)
	for i, e := range entries[1:] {
		sums.add(features[1+i], e.class)
	}
	got := must(newDual(features[1:], entries[1:], 3, kinds).readout(0.1)).scores(features[0])
	if want := must(sums.readout(kinds, 0.1)).scores(features[0]); !near(got, want, 1e-4) {
		t.Errorf("the dual gives %v and the primal %v", got, want)
	}
}

func TestLeaveOneOutEqualsLeavingOneOut(t *testing.T) {
	features, entries, kinds := noisyFeatures(30)
	whole := newDual(features, entries, 3, kinds)
	v := must(whole.validate())
	for out := range entries {
		sums := newPrimal(300, 3)
		for i, e := range entries {
			if i != out {
				sums.add(features[i], e.class)
			}
		}
		each := slices.Clone(whole.scales)
		for f, scale := range each {
			each[f] = v.penalty / scale
		}
		fit := must(sums.drain().Ridge(sums.features, sums.targets, each))
		if want := (Readout{Weights: fit.Weights, Intercept: fit.Intercept}).scores(features[out]); !near(v.scores[out], want, 1e-3) {
			t.Fatalf("item %d scores %v, and %v under a fit without it", out, v.scores[out], want)
		}
	}
}

func TestConfidenceIsTheChanceOfBeingRight(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var scores [][]float64
	var entries []entry
	for range 2000 {
		s, e := []float64{random.Float64(), random.Float64()}, entry{}
		if random.Float64() < 1/(1+math.Exp(8*(s[0]-s[1]))) {
			e.class = 1
		}
		scores, entries = append(scores, s), append(entries, e)
	}
	if got := sharpen(scores, entries); got < 7 || got > 9 {
		t.Errorf("the sharpness is %g, want 8", got)
	}
}

func TestPooling(t *testing.T) {
	states, even := []int16{0, 7, 100, 7, 200, 7, 300, 7}, evenWeights(4)
	o := Pooling{Parts: 1, Spread: true, Range: true}.start(2, even)
	o.add(states[:2])
	o.add(states[2:])
	if got, want := o.result(), []int16{150, 7, 111, 0, 0, 7, 300, 7}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	// A long stretch of next to no weight neither counts nor moves the parts.
	brisk, slow := Pooling{Parts: 2}.start(2, even), Pooling{Parts: 2}.start(2, slices.Concat(even, slices.Repeat([]float32{1e-9}, 4)))
	brisk.add(states)
	slow.add(slices.Concat(states, slices.Repeat([]int16{9999}, 8)))
	if got := brisk.result(); !slices.Equal(got, slow.result()) || got[0] >= 100 || got[0]+got[2] != 300 {
		t.Errorf("two parts give %v, and %v with a pause", got, slow.result())
	}
}
