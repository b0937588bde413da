package optics

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func preset(t testing.TB, name string) Bench {
	t.Helper()
	b, err := Load(name)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func randomCodes(n int) []int16 {
	random := rand.New(rand.NewPCG(1, 2))
	codes := make([]int16, n)
	for i := range codes {
		codes[i] = int16(random.Uint32())
	}
	return codes
}

func convert(o *Optics, codes []int16) []int16 {
	readings := make([]int16, len(codes))
	o.Convert(codes, readings)
	return readings
}

func TestReadingsFollowTheCurveThroughLeakAndLatency(t *testing.T) {
	for latency := 1; latency <= maxLatency; latency++ {
		b := preset(t, "rough")
		b.Drift, b.Detector.Noise, b.Detector.Latency = Drift{}, 0, latency
		codes := randomCodes(3000)
		readings := convert(New(b, 1), codes)
		light := func(code int16) float64 {
			sin := math.Sin(0.31 + float64(code)*math.Pi/65536/1.07)
			return -29491 + 58982*(0.01+0.99*sin*sin)
		}
		want := light(0)
		for i, got := range readings[latency:] {
			want = 0.37*want + 0.63*light(codes[i])
			if math.Abs(float64(got)-want) > 0.6 {
				t.Fatalf("latency %d: code %d reads %d, want %.2f", latency, i, got, want)
			}
		}
	}
}

func TestCutsDoNotMatter(t *testing.T) {
	b := preset(t, "rough")
	b.Faults = []Fault{{Kind: LaserOff, At: 0.0031, Lasts: 0.0007}, {Kind: BiasUnplugged, At: 0.009}}
	codes := randomCodes(20000)
	whole := convert(New(b, 1), codes)
	o, random := New(b, 1), rand.New(rand.NewPCG(3, 4))
	var cut []int16
	for len(cut) < len(codes) {
		n := min(random.IntN(70), len(codes)-len(cut))
		cut = append(cut, convert(o, codes[len(cut):][:n])...)
	}
	if !slices.Equal(whole, cut) {
		t.Error("the readings depend on the cuts")
	}
	if slices.Equal(whole, convert(New(b, 2), codes)) {
		t.Error("the seed changes nothing")
	}
}

// BenchmarkConvert gives the time for one tick.
func BenchmarkConvert(b *testing.B) {
	for _, name := range []string{"lab", "rough"} {
		b.Run(name, func(b *testing.B) {
			o, codes := New(preset(b, name), 1), randomCodes(401)
			readings := make([]int16, len(codes))
			for n := 0; n < b.N; n += len(codes) {
				o.Convert(codes, readings)
			}
		})
	}
}
