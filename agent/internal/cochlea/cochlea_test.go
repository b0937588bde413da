package cochlea

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func signal(rate, count int, at func(seconds float64) float64) []float32 {
	samples := make([]float32, count)
	for i := range samples {
		samples[i] = float32(at(float64(i) / float64(rate)))
	}
	return samples
}

func tone(hz float64) func(float64) float64 {
	return func(t float64) float64 { return math.Sin(2 * math.Pi * hz * t) }
}

// chirp rises from 200 Hz over a quiet steady tone.
func chirp(t float64) float64 { return 0.1*tone(200+3000*t)(t) + 0.01*tone(440)(t) }

// The expected values are what lyon_passive_ear of the Python package lyon gives for the chirp.
func TestEarAgreesWithLyon(t *testing.T) {
	type point struct {
		frame, channel int
		level          float64
	}
	for _, want := range []struct {
		rate, channels int
		total          float64
		points         []point
	}{
		{8000, 64, 1.146621e-01, []point{
			{0, 0, 4.487548e-06}, {2, 63, 2.054351e-05}, {5, 54, 9.273719e-05}, {10, 40, 2.659904e-05}, {20, 30, 8.758828e-05},
			{30, 20, 1.142600e-04}, {40, 10, 5.106528e-05}, {49, 0, 3.972344e-05}, {49, 5, 7.570723e-05}, {49, 52, 2.839117e-04},
		}},
		{12000, 77, 1.180486e-01, []point{
			{0, 0, 3.011614e-06}, {2, 76, 1.543421e-05}, {5, 67, 1.015629e-04}, {10, 40, 9.721364e-06}, {20, 30, 1.074431e-05},
			{30, 20, 1.148415e-05}, {40, 10, 1.123932e-05}, {49, 0, 1.093931e-05}, {49, 5, 1.246052e-05}, {49, 65, 2.614195e-04},
		}},
	} {
		frames := NewEar(want.rate, want.rate/100).Hear(nil, signal(want.rate, want.rate/2, chirp))
		if len(frames) != 50*want.channels {
			t.Fatalf("%d values at %d Hz, want 50 frames of %d", len(frames), want.rate, want.channels)
		}
		total := 0.0
		for _, level := range frames {
			total += float64(level)
		}
		if math.Abs(total/want.total-1) > 1e-4 {
			t.Errorf("at %d Hz the levels sum to %g, want %g", want.rate, total, want.total)
		}
		for _, p := range want.points {
			if got := float64(frames[p.frame*want.channels+p.channel]); math.Abs(got-p.level) > 1e-3*p.level+1e-10 {
				t.Errorf("at %d Hz got %g, want %+v", want.rate, got, p)
			}
		}
	}
}

func TestPiecesEqualTheWhole(t *testing.T) {
	samples, random := signal(44100, 9000, chirp), rand.New(rand.NewPCG(1, 2))
	resampler := NewResampler(44100, 12000)
	whole := NewEar(12000, 120).Hear(nil, resampler.Flush(resampler.Write(nil, samples)))
	var pieces []float32
	ear := NewEar(12000, 120)
	for len(samples) > 0 {
		n := min(random.IntN(300), len(samples))
		pieces, samples = ear.Hear(pieces, resampler.Write(nil, samples[:n])), samples[n:]
	}
	// The vector dot product's rounding depends on where its input lies in memory.
	near := func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-8 }
	if pieces = ear.Hear(pieces, resampler.Flush(nil)); len(whole) != 20*77 || !slices.EqualFunc(pieces, whole, near) {
		t.Errorf("%d values from pieces differ from %d from the whole", len(pieces), len(whole))
	}
}

func TestSilenceStaysClearOfSubnormals(t *testing.T) {
	ear := NewEar(8000, 80)
	ear.Hear(nil, signal(8000, 800, chirp))
	frames := ear.Hear(nil, make([]float32, 5*8000))
	if last := frames[len(frames)-64:]; slices.Min(last) < 1e-30 || slices.Max(last) > 1e-9 {
		t.Errorf("silence gives %g to %g", slices.Min(last), slices.Max(last))
	}
}

func TestResamplerKeepsTheBandAndNothingElse(t *testing.T) {
	const to = 12000
	for _, from := range []int{8000, 11025, 12000, 16000, 22050, 44100, 44101, 48000, 96000, 192000} {
		lower := float64(min(from, to))
		for _, hz := range []float64{100, 0.4 * lower, 0.505 * lower, 0.9 * lower} {
			if hz > float64(from)/2 {
				continue
			}
			r := NewResampler(from, to)
			got := r.Flush(r.Write(nil, signal(from, from/10, tone(hz))))
			if want := (from/10*to + from - 1) / from; len(got) != want {
				t.Fatalf("%d samples from %d Hz, want %d", len(got), from, want)
			}
			want := make([]float32, len(got))
			if hz < lower/2 {
				want = signal(to, len(got), tone(hz))
			}
			for i := 100; i < len(got)-100; i++ {
				if math.Abs(float64(got[i]-want[i])) > 1e-3 {
					t.Fatalf("%g Hz from %d Hz: sample %d is %g, want %g", hz, from, i, got[i], want[i])
				}
			}
		}
	}
}

// One operation of each benchmark is a second of sound.

func BenchmarkEar(b *testing.B) {
	samples, ear := signal(12000, 12000, chirp), NewEar(12000, 120)
	var frames []float32
	for b.Loop() {
		frames = ear.Hear(frames[:0], samples)
	}
}

func BenchmarkResample48To12(b *testing.B) {
	samples, r := signal(48000, 48000, chirp), NewResampler(48000, 12000)
	var out []float32
	for b.Loop() {
		out = r.Write(out[:0], samples)
	}
}
