package forecast

import (
	"math"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/kernel"
	"github.com/lightloop/lightloop/agent/internal/readout"
	"github.com/lightloop/lightloop/agent/internal/series"
)

const (
	mostReadouts = 1000 // steps × targets
	fewestRows   = 200  // to fit, choose and judge on, after warm-up and gaps
)

// direct fits one ridge for each step and target. The rows fall in three parts, with a gap of all
// the steps after each: half to fit on, a fifth to choose the penalty, and the rest for the origins.
type direct struct {
	*study
	layout                series.Layout
	chooseFrom, judgeFrom int
	features              []int16 // of every row
	flags                 []api.Flag
}

func (s *study) directNeeds() int { return s.model.Warmup + 3*s.steps + fewestRows }

// newDirect is nil if there are too many steps or too few rows.
func (s *study) newDirect() *direct {
	if s.steps*len(s.columns) > mostReadouts || s.count < s.directNeeds() {
		return nil
	}
	d := &direct{study: s, layout: s.model.Layout()}
	d.layout.Targets.To = d.layout.Targets.From + s.steps*len(s.columns)
	d.features = make([]int16, s.count*d.layout.Lags.To)
	usable := s.count - s.model.Warmup - 3*s.steps
	d.chooseFrom = s.model.Warmup + usable/2 + s.steps
	d.judgeFrom = d.chooseFrom + usable/5 + s.steps
	return d
}

func (d *direct) featuresOf(row int) []int16 {
	return d.features[row*d.layout.Lags.To:][:d.layout.Lags.To]
}

// take keeps the next rows' features. A nil direct takes nothing.
func (d *direct) take(f series.Frame) {
	if d == nil {
		return
	}
	for r := range f.Rows {
		f.Features(d.featuresOf(len(d.flags)+r), r)
	}
	d.flags = append(d.flags, f.Flags...)
}

// codes gives every row's targets. One that is missing or wild repeats the one before, or a single
// gap would cost as many rows as there are steps.
func (d *direct) codes() []int16 {
	codes := make([]int16, d.count*len(d.columns))
	for t, r := range d.ranges {
		var code int16
		for row := range d.count {
			if v := d.target(row, t); v >= r.Least && v <= r.Most {
				code = int16(r.Grid().Code(v))
			}
			codes[row*len(d.columns)+t] = code
		}
	}
	return codes
}

func (d *direct) sum(codes []int16, from, to int) *readout.Moments {
	stats, row := readout.NewStats(d.layout.Width()), make([]int16, d.layout.Width())
	for r := from; r < to; r++ {
		if d.flags[r]&^api.Missing == 0 {
			copy(row[copy(row, d.featuresOf(r)):], codes[(r+1)*len(d.columns):])
			stats.Add(row)
		}
	}
	return stats.Moments()
}

// paths gives the path from each origin. The last comes from a fit to all rows.
func (d *direct) paths() ([][]float64, error) {
	codes := d.codes()
	sofar, judge := d.sum(codes, 0, d.chooseFrom-d.steps), d.sum(codes, d.chooseFrom, d.judgeFrom-d.steps)
	best, least := 0.0, math.Inf(1)
	for decade := 2; decade >= -10 && min(sofar.Weight, judge.Weight) >= fewestRows/10; decade -= 2 {
		if fit, err := d.fit(sofar, math.Pow10(decade)); err == nil {
			if squares := total(judge.SquaredError(fit)); squares < least {
				best, least = math.Pow10(decade), squares
			}
		}
	}
	if best == 0 {
		return nil, api.Errorf(api.BadData, "the steps would need future values of %q, and too few rows lie within the model's range to fit a readout for each: "+
			"train the model on rows like these", unpredicted(d.model.Shape))
	}
	sofar.Fold(d.sum(codes, d.chooseFrom-d.steps, d.judgeFrom-d.steps), 1)
	early, err := d.fit(sofar, best)
	if err != nil {
		return nil, err
	}
	sofar.Fold(d.sum(codes, d.judgeFrom-d.steps, d.count-d.steps), 1)
	final, err := d.fit(sofar, best)
	if err != nil {
		return nil, err
	}
	var paths [][]float64
	for _, origin := range d.origins[:len(d.origins)-1] {
		paths = append(paths, d.path(early, origin))
	}
	return append(paths, d.path(final, d.count-1)), nil
}

// fit takes the states' penalty, relative to the rows and their summed variance.
func (d *direct) fit(m *readout.Moments, ofStates float64) (*readout.Fit, error) {
	const ofLags = 1e-6
	penalties := slices.Concat(m.Penalties(d.layout.States, ofStates*m.Weight), m.Penalties(d.layout.Lags, ofLags*m.Weight))
	return m.Ridge(readout.Span{To: d.layout.Lags.To}, d.layout.Targets, penalties)
}

func (d *direct) path(fit *readout.Fit, origin int) (path []float64) {
	x := make([]float64, d.layout.Lags.To)
	for i, feature := range d.featuresOf(origin) {
		x[i] = float64(feature)
	}
	for i, weights := range fit.Weights {
		step, t := i/len(d.columns)+1, i%len(d.columns)
		grid := d.ranges[t].Grid()
		path = append(path, d.confine(grid.Middle+grid.Step*(kernel.Dot(weights, x)+fit.Intercept[i]), step, t))
	}
	return path
}

func total(values []float64) (sum float64) {
	for _, v := range values {
		sum += v
	}
	return sum
}
