package classify

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lightloop/lightloop/agent/api"
)

func TestAnUnusableSequenceIsExplainedAndSparesTheNext(t *testing.T) {
	front, nan := SoundFront(8000, false), math.NaN()
	good := glide(16000, 0.2)(rand.New(rand.NewPCG(1, 2)), 0)
	want := must(listen(front, good, 16000))
	l := NewListener(front)
	for _, c := range []struct {
		samples []float64
		rate    int
		says    string
	}{
		{nil, 16000, "empty"},
		{good[len(good)-100:], 16000, "shorter than 30 ms"},
		{make([]float64, 4000), 16000, "silent"},
		{slices.Repeat([]float64{0.25}, 4000), 8000, "silent"},
		{slices.Repeat([]float64{0.25}, 4000), 16000, "silent"},
		{slices.Repeat([]float64{1. / 32768, -1. / 32768, 0}, 2000), 8000, "silent"},
		{append(slices.Clone(good), nan), 16000, "not a finite number"},
		{make([]float64, 61*8000), 8000, "longer than the limit"},
		{good, 50, "sample rate"},
	} {
		if err := l.Write(c.samples, 1, c.rate); err != nil {
			t.Fatal(err)
		}
		if _, err := l.End(); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("got %v, want %q", err, c.says)
		}
		if err := l.Write(good, 1, 16000); err != nil {
			t.Fatal(err)
		}
		if got := must(l.End()); distance(got.Frames, want.Frames) > 1e-3 {
			t.Errorf("the recording after one that was %s came out differently", c.says)
		}
	}
}

// distance is relative to the length of b, and infinite between different sizes.
func distance(a, b []float32) float64 {
	if len(a) != len(b) {
		return math.Inf(1)
	}
	var gap, size float64
	for i := range a {
		gap, size = math.Hypot(gap, float64(a[i]-b[i])), math.Hypot(size, float64(b[i]))
	}
	return gap / size
}

func TestLevelAndSurroundingsHardlyChangeAnItem(t *testing.T) {
	front, random := SoundFront(8000, false), rand.New(rand.NewPCG(1, 2))
	word := glide(8000, 0.3)(random, 2)
	word = word[len(word)-2400:]
	want := must(listen(front, word, 8000))
	for name, c := range map[string]struct{ gain, hiss, tolerance float64 }{
		"quiet":   {0.01, 0, 0.03},
		"in hiss": {1, slices.Max(word) / 15, 0.3}, // 20 dB under the word, so above the fixed threshold
	} {
		samples := slices.Concat(make([]float64, 4000), word, make([]float64, 8000))
		for i, x := range samples {
			samples[i] = c.gain*x + c.hiss*random.NormFloat64()
		}
		got := must(listen(front, samples, 8000))
		if d := distance(got.Frames, want.Frames); d > c.tolerance {
			t.Errorf("%s: %d frames for %d, differing by %.2g", name, len(got.Weights), len(want.Weights), d)
		}
	}
}

func TestThePapersFrontEndGivesASecondOf77Channels(t *testing.T) {
	front, random := SoundFront(48000, true), rand.New(rand.NewPCG(1, 2))
	onsets := map[int]bool{}
	for range 5 {
		item := must(listen(front, glide(48000, 0.2)(random, 0), 48000))
		if front.Channels != 77 || len(item.Frames) != 100*77 {
			t.Fatalf("%d values of %d channels", len(item.Frames), front.Channels)
		}
		onsets[slices.IndexFunc(item.Frames, func(v float32) bool { return v > 1e-6 })/77/10] = true
	}
	if len(onsets) < 3 {
		t.Errorf("the words start only in the tenths %v", onsets)
	}
}

func TestGapsInASeriesAreFilledAndFlagged(t *testing.T) {
	front, nan := Front{Channels: 2}, math.NaN()
	item := must(listen(front, []float64{nan, 1, 2, nan, nan, 3, 4, nan, nan, nan}, 0))
	if want := []float32{2, 1, 2, 1, 2, 3, 4, 3}; !slices.Equal(item.Frames, want) || item.Flag != api.Missing {
		t.Errorf("got %v with flag %d, want %v", item.Frames, item.Flag, want)
	}
	if item := must(listen(front, []float64{1, 2, nan, nan}, 0)); item.Flag != 0 || len(item.Weights) != 1 {
		t.Errorf("padding gave %+v", item)
	}
	for says, values := range map[string][]float64{"empty": {nan, nan}, "channel 2 has no value": {1, nan}, "beyond the limit": {1, math.Inf(1)}} {
		if _, err := listen(front, values, 0); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}
