package online

import (
	"slices"

	"github.com/lightloop/lightloop/agent/internal/series"
)

// surveyRows is how many rows pass between two looks at the columns' ranges.
const surveyRows = 128

// scout gathers the recent values of each column. Rows outside the grids cannot be learned, so the
// grids must follow a series that really moves, though not a few outliers or constant rows.
type scout struct {
	rows   int
	whole  stillness
	values [][]float64
}

func newScout(columns int) scout { return scout{values: make([][]float64, columns)} }

// room is how many rows remain before the grids may change.
func (s *scout) room() int { return surveyRows - s.rows }

// survey takes rows that have been answered, no more than there is room for.
func (l *learner) survey(rows []float64, width int) {
	s := &l.scout
	for row := range slices.Chunk(rows, width) {
		if row = row[:min(len(s.values), width)]; !s.whole.moving(row) {
			continue
		}
		for c, v := range row {
			if series.Present(v) {
				s.values[c] = append(s.values[c], v)
			}
		}
	}
	if s.rows += len(rows) / width; s.room() == 0 {
		s.rows = 0
		l.follow()
	}
}

// follow starts afresh on other grids, if any column needs one.
func (l *learner) follow() {
	const fewest = surveyRows / 2
	scales, narrowed := slices.Clone(l.model.Scales), false
	for c, values := range l.scout.values {
		if len(values) >= fewest { // otherwise they gather for longer
			scales[c] = stretch(scales[c], values)
			narrowed = narrowed || scales[c].Grid().Step < l.model.Scales[c].Grid().Step
			l.scout.values[c] = values[:0]
		}
	}
	if slices.Equal(scales, l.model.Scales) {
		return
	}
	from := l.model
	if narrowed && l.home != nil { // what was learned on the wide grids was of other rows than these
		from, l.home = l.home, nil
	} else if l.home == nil {
		l.home = l.model
	}
	l.start(from.Regrid(scales))
}

// stretch gives the scale a range that suits the middle four fifths of the values, which it sorts.
// It changes only if they leave the range, or if that is far too wide for them.
func stretch(s series.Scale, values []float64) series.Scale {
	const tooWide = 32
	slices.Sort(values)
	low, high := values[len(values)/10], values[len(values)-1-len(values)/10]
	least, most := min(low, s.Least), max(high, s.Most)
	span, grid := most-least, s.Grid()
	inside := -grid.Code(low) < 1<<15 && grid.Code(high) < 1<<15
	if inside && (low == high || s.Below+s.Above <= tooWide*span) || !series.Present(4*span) {
		return s
	}
	s.Below, s.Above = s.Least-least+span, most-s.Most+span
	return s
}
