//go:build shared

package sequences

import (
	"cmp"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var shared = cmp.Or(os.Getenv("LIGHTLOOP_DATA"), "../../../../shared/data")

// The sums weigh the samples 1, 2, 3, 1, 2, 3... They are of SciPy's readings, and of G.711's table for µ-law.
func TestEveryFormOfWAVIsReadOrRefusedByName(t *testing.T) {
	refused := map[string]string{"scipy/test-44100Hz-2ch-32bit-float-be.wav": "big-endian RIFX", "scipy/test-8000Hz-le-4ch-9S-12bit.wav": "12"}
	read := map[string]struct {
		rate, samples int
		sum           float64
	}{
		"scipy/test-8000Hz-le-1ch-1byte-ulaw.wav":                 {8000, 9, 0.5},
		"hound/pcmwaveformat-16bit-44100Hz-mono.wav":              {44100, 4, 0.0001220703},
		"hound/pcmwaveformat-8bit-44100Hz-mono.wav":               {44100, 4, 0.4140625},
		"hound/waveformatex-16bit-44100Hz-stereo.wav":             {44100, 4, -0.0001983643},
		"hound/waveformatex-ieeefloat-44100Hz-mono.wav":           {44100, 4, -48206},
		"hound/waveformatextensible-24bit-192kHz-mono.wav":        {192000, 4, -0.2539006},
		"hound/waveformatextensible-24bit-4byte-48kHz-stereo.wav": {48000, 2, 0.0117371},
		"hound/waveformatextensible-32bit-48kHz-stereo.wav":       {48000, 2, -0.9844131},
		"hound/waveformatextensible-ieeefloat-44100Hz-mono.wav":   {44100, 4, -48206},
		"scipy/test-44100Hz-2ch-32bit-float-le.wav":               {44100, 441, 46.02944},
		"scipy/test-44100Hz-le-1ch-4bytes-rf64.wav":               {44100, 4410, 0.00547112},
		"scipy/test-44100Hz-le-1ch-4bytes.wav":                    {44100, 4410, 0.00547112},
		"scipy/test-48000Hz-2ch-64bit-float-le-wavex.wav":         {48000, 480, 50.11133},
		"scipy/test-8000Hz-le-2ch-1byteu.wav":                     {8000, 800, 0.5078125},
		"scipy/test-8000Hz-le-3ch-5S-24bit.wav":                   {8000, 5, 0.3333333},
	}
	set, err := Open(filepath.Join(shared, "wav"))
	if err != nil || len(set.Files) != len(read)+len(refused) {
		t.Fatalf("got %+v, %v", set, err)
	}
	_ = set.Each(func(s Sequence) error {
		if says, ok := refused[s.Name]; ok || s.Problem != nil {
			if !ok || s.Problem == nil || !strings.Contains(s.Problem.Error(), says) {
				t.Errorf("%s: got the problem %v, want %q", s.Name, s.Problem, says)
			}
			return nil
		}
		sum := 0.0
		for i, v := range s.Rows.Values(nil) {
			sum += v * float64(1+i%3)
		}
		if want := read[s.Name]; s.Rate != want.rate || s.Rows.Shape[0] != want.samples || math.Abs(sum-want.sum) > 1e-6*math.Abs(want.sum)+1e-9*float64(want.samples) {
			t.Errorf("%s: got %d samples at %d Hz with the sum %g, want %+v", s.Name, s.Rows.Shape[0], s.Rate, sum, want)
		}
		return nil
	})
}

func TestGunPointIsTheSameInBothFormats(t *testing.T) {
	path := filepath.Join(shared, "classes", "GunPoint_TRAIN")
	if ts := describe(path + ".ts"); len(ts) != 50 || !slices.Equal(ts, describe(path+".tsv")) || !LabelFirst(path+".tsv") {
		t.Errorf("the .tsv differs from the %d sequences of the .ts", len(ts))
	}
}
