package series

import (
	"context"
	"math"
	"slices"

	"github.com/lightloop/lightloop/agent/internal/reservoir"
)

// Scale is what training saw of one column, wild values apart.
type Scale struct {
	Least         float64 `json:"least"`
	Most          float64 `json:"most"`
	Mean          float64 `json:"mean"`
	Deviation     float64 `json:"deviation"`
	RootMean      float64 `json:"root_mean"` // of √(v − Least)
	RootDeviation float64 `json:"root_deviation"`
	Below         float64 `json:"below,omitempty"` // how far learning has widened the range downwards
	Above         float64 `json:"above,omitempty"`
}

// margin widens the training range on each side, as a share of it, before values are clipped.
const margin = 0.1

// Grid is the 16-bit format of a column: value = Middle + Step·code.
type Grid struct{ Middle, Step float64 }

// Grid spreads the codes over the widened range.
func (s Scale) Grid() Grid {
	least, most := s.Least-s.Below, s.Most+s.Above
	step := (most - least) * (0.5 + margin) / math.MaxInt16
	return Grid{least/2 + most/2, max(step, 1e-150)}
}

// Code is the nearest code to v. It fits an int16 only if v is in range.
func (g Grid) Code(v float64) float64 {
	const far = 1e15 // keeps every later sum finite
	return math.Floor(clamp((v-g.Middle)/g.Step, -far, far) + 0.5)
}

// clamp is quicker than min and max, which must mind NaN and the sign of zero.
func clamp(v, low, high float64) float64 {
	if v < low {
		return low
	}
	if v > high {
		return high
	}
	return v
}

// Drive is the reservoir's input for a value.
func (s *Scale) Drive(v float64, transform reservoir.Transform) float32 {
	centre, size := s.Mean, s.Deviation
	switch transform {
	case reservoir.Root:
		v, centre, size = math.Sqrt(max(v-s.Least, 0)), s.RootMean, s.RootDeviation
	case reservoir.Peak:
		centre, size = 0, max(s.Most, -s.Least)
	case reservoir.Raw:
		centre, size = 0, 1
	}
	if size == 0 {
		return 0
	}
	const far = 1e15 // keeps the mask's float32 sums finite
	return float32(clamp((v-centre)/size, -far, far))
}

// Profile is a column's scale, with what was left out of it.
type Profile struct {
	Scale
	Count, Missing, Wild int
}

// Profiles measures each column. A wild value, far outside nearly all the others, is left out so
// that it cannot squeeze the rest into a few codes.
func Profiles(ctx context.Context, d Data) ([]Profile, error) {
	fences, err := findFences(ctx, d)
	if err != nil {
		return nil, err
	}
	width := len(fences)
	profiles := make([]Profile, width)
	values, roots := make([]spread, width), make([]spread, width)
	err = d.Walk(ctx, 0, d.Rows, func(b Block) error {
		for c := range profiles {
			p, fence := &profiles[c], fences[c]
			for i := c; i < len(b.Rows); i += width {
				switch v := b.Rows[i]; {
				case !Present(v):
					p.Missing++
				case v < fence.low || v > fence.high:
					p.Wild++
				default:
					values[c].add(v)
					roots[c].add(math.Sqrt(v - fence.least))
				}
			}
		}
		return nil
	})
	for c := range profiles {
		profiles[c].Count = int(values[c].count)
		profiles[c].Scale = Scale{fences[c].least, fences[c].most,
			values[c].mean(), math.Sqrt(values[c].variance()), roots[c].mean(), math.Sqrt(roots[c].variance()), 0, 0}
	}
	return profiles, err
}

// fence bounds a column's plausible values, of which least and most are the extremes.
type fence struct{ low, high, least, most float64 }

func findFences(ctx context.Context, d Data) ([]fence, error) {
	const (
		tailShare = 0.005 // of the values on each side may be wild
		tailMost  = 1024
		reach     = 20 // times the width of the rest, beyond which they are
	)
	width := len(d.Columns())
	depth := min(int(tailShare*float64(d.Rows)), tailMost) + 2
	lows, highs := make([]tail, width), make([]tail, width)
	counts := make([]int, width)
	err := d.Walk(ctx, 0, d.Rows, func(b Block) error {
		for c := range counts {
			for i := c; i < len(b.Rows); i += width {
				if v := b.Rows[i]; Present(v) {
					counts[c]++
					lows[c].offer(v, depth)
					highs[c].offer(-v, depth)
				}
			}
		}
		return nil
	})
	fences := make([]fence, width)
	for c, count := range counts {
		if count == 0 {
			continue
		}
		low, high := lows[c].sorted(), highs[c].sorted()
		skip := min(int(tailShare*float64(count))+1, depth-1, (count-1)/2)
		far := reach * (-high[skip] - low[skip])
		if far == 0 {
			far = math.Inf(1) // rare spikes on a flat line are the signal
		}
		f := fence{low: low[skip] - far, high: far - high[skip]}
		least, _ := slices.BinarySearch(low, f.low)
		most, _ := slices.BinarySearch(high, -f.high)
		f.least, f.most = low[least], -high[most]
		fences[c] = f
	}
	return fences, err
}

// tail keeps the smallest values offered.
type tail struct {
	values []float64
	full   bool
	bar    float64 // once full, nothing from here up is among them
}

func (t *tail) offer(v float64, depth int) {
	if !t.full || v < t.bar {
		t.keep(v, depth)
	}
}

func (t *tail) keep(v float64, depth int) {
	if t.values = append(t.values, v); len(t.values) == 2*depth {
		t.values = t.sorted()[:depth]
		t.full, t.bar = true, t.values[depth-1]
	}
}

func (t *tail) sorted() []float64 {
	slices.Sort(t.values)
	return t.values
}

// spread sums distances from the first value, which avoids cancellation when the mean is large.
// The conversions keep products from being fused with sums, so that every CPU gets the same bits.
type spread struct{ count, origin, sum, squares float64 }

func (s *spread) add(v float64) {
	if s.count == 0 {
		s.origin = v
	}
	v -= s.origin
	s.count++
	s.sum += v
	s.squares += float64(v * v)
}

func (s *spread) mean() float64 { return s.origin + s.sum/max(s.count, 1) }

func (s *spread) variance() float64 {
	shift := s.sum / max(s.count, 1)
	return max(s.squares/max(s.count, 1)-float64(shift*shift), 0)
}
