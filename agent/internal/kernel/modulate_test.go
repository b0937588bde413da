package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestModulateFollowsTheSineAndClamps(t *testing.T) { atEachLevel(t, checkModulate) }

func checkModulate(t *testing.T, _ *rand.Rand) {
	const scale, shift = 1.01, 0.02
	for _, reach := range []float64{1, math.Pi / 2} {
		var angles []float64
		for a := -2.0; a < 2; a += 0.013 {
			angles = append(angles, a)
		}
		light, slopes := slices.Clone(angles), make([]float64, len(angles))
		Modulate(light, slopes, scale, shift, reach)
		for i, angle := range angles {
			a := min(max(scale*angle+shift, -reach), reach)
			slope := scale * math.Cos(2*a)
			if math.Abs(a) == reach {
				slope = 0
			}
			if math.Abs(light[i]-math.Sin(2*a)/2) > 2e-8 || math.Abs(slopes[i]-slope) > 2e-7 {
				t.Fatalf("at %g: light %g and slope %g, want %g and %g", angle, light[i], slopes[i], math.Sin(2*a)/2, slope)
			}
		}
	}
}
