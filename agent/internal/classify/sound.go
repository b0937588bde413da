package classify

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lightloop/lightloop/agent/internal/cochlea"
	"github.com/lightloop/lightloop/agent/internal/kernel"
)

const (
	frameRate = 100 // frames a second
	minFrames = 3
	silence   = 1e-4 // a peak under this, 80 dB below full scale, is at most dither

	// level is the peak that the ear hears. Louder sound drives its gain controls so hard that they
	// flatten the spectrum.
	level    = 0.01
	rumbleHz = 60    // loudness leaves out what is lower
	quiet    = 0.056 // 25 dB under the loudest frame
	leadIn   = 5     // frames that the ear hears before the first that is kept
	// channelsPerCosine sets how finely the spectrum is kept. The detail left out is mostly the
	// voice's harmonics, which tell speakers apart but not words.
	channelsPerCosine = 5
)

// hear makes an item of a whole recording at the ear's rate. It changes the samples.
func (f Front) hear(samples []float32) Item {
	hop := f.Rate / frameRate
	ear := cochlea.NewEar(f.Rate, hop)
	if f.Paper {
		frames := ear.Hear(nil, padded(samples, f.Rate))
		return Item{Frames: frames, Weights: evenWeights(len(frames) / f.Channels)}
	}
	offset, peak := offsetAndPeak(samples)
	for i, x := range samples {
		samples[i] = (x - offset) / peak * level
	}
	loud := loudness(samples, f.Rate)
	from, to := sounding(loud)
	start := max(from-leadIn, 0)
	frames := ear.Hear(make([]float32, 0, (to-start)*f.Channels*channelsPerCosine), samples[start*hop:to*hop])
	width := len(frames) / (to - start)
	item := Item{Frames: outlines(frames[(from-start)*width:], width, f.Channels)}
	for _, l := range loud[from:to] {
		item.Weights = append(item.Weights, float32(math.Sqrt(l)))
	}
	return item
}

func offsetAndPeak(samples []float32) (offset, peak float32) {
	sum, low, high := 0.0, samples[0], samples[0]
	for _, x := range samples {
		sum += float64(x)
		if x < low {
			low = x
		} else if x > high {
			high = x
		}
	}
	offset = float32(sum / float64(len(samples)))
	return offset, max(high-offset, offset-low, 1/largest)
}

// padded puts a shorter recording at a random place among zeros. The recording itself is the seed,
// so that it is always heard the same way.
func padded(samples []float32, length int) []float32 {
	if len(samples) >= length {
		return samples
	}
	random := rand.New(rand.NewPCG(uint64(len(samples)), uint64(math.Ilogb(float64(slices.Max(samples))))))
	out := make([]float32, length)
	copy(out[random.IntN(length-len(samples)+1):], samples)
	return out
}

// loudness gives each frame's rms, as a positive fraction of the largest.
func loudness(samples []float32, rate int) []float64 {
	const floor = 1e-9
	hop, follow := rate/frameRate, -math.Expm1(-2*math.Pi*rumbleHz/float64(rate))
	loud := make([]float64, len(samples)/hop)
	rumble := 0.0
	for t := range loud {
		energy := floor * floor
		for _, x := range samples[t*hop:][:hop] {
			rest := float64(x) - rumble
			rumble += follow*rest + floor*floor // never subnormal
			energy += rest * rest
		}
		loud[t] = math.Sqrt(energy)
	}
	kernel.Scale(loud, 1/slices.Max(loud))
	return loud
}

// sounding gives the span of frames from the first to the last that stands out. If a good part of
// the recording is a steady background, well under its peak, a frame must stand out from that too.
func sounding(loud []float64) (from, to int) {
	threshold := quiet
	sorted := slices.Sorted(slices.Values(loud))
	if low, third := sorted[len(loud)/20], sorted[len(loud)/3]; third < 1.4*low && third < 0.25 {
		threshold = max(threshold, 1.6*third)
	}
	from, to = 0, len(loud)
	for loud[from] < threshold {
		from++
	}
	for loud[to-1] < threshold {
		to--
	}
	return from, to
}

// outlines scales a cochleagram by its strongest frame, takes cube roots, and keeps the first few
// cosine coefficients of each frame.
func outlines(frames []float32, width, count int) []float32 {
	cosines := kernel.NewMatrix(count, width)
	for k := range count {
		for c := range width {
			cosines.Row(k)[c] = math.Cos(math.Pi * float64(k) * (float64(c) + 0.5) / float64(width))
		}
	}
	kernel.Scale(cosines.Row(0), math.Sqrt(0.5)) // the same norm as the others
	out := make([]float32, 0, len(frames)/width*count)
	roots, strongest := make([]float64, width), 0.0
	for frame := range slices.Chunk(frames, width) {
		total := 0.0
		for c, v := range frame {
			roots[c] = math.Cbrt(float64(v))
			total += float64(v)
		}
		strongest = max(strongest, total)
		for k := range count {
			out = append(out, float32(kernel.Dot(roots, cosines.Row(k))))
		}
	}
	if strongest > 0 {
		scale := float32(1 / math.Cbrt(strongest))
		for i := range out {
			out[i] *= scale
		}
	}
	return out
}
