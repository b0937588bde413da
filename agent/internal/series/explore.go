package series

import (
	"math"

	"github.com/lightloop/lightloop/agent/internal/reservoir"
)

// ScaleRows is how many values of a column an Explorer's scale rests on.
const ScaleRows = 256

// Explorer scales rows for a design that no model was trained on. It cannot look ahead, so each
// column's scale follows its first values and then stays put. Nothing is clipped.
type Explorer struct {
	transform     reservoir.Transform
	scales        []Scale
	values, roots []spread
	drive, held   []float32
}

// NewExplorer knows nothing of its columns yet.
func NewExplorer(design reservoir.Design) *Explorer {
	channels := design.Channels()
	return &Explorer{transform: design.Input, scales: make([]Scale, channels),
		values: make([]spread, channels), roots: make([]spread, channels), held: make([]float32, channels)}
}

// Drive gives the reservoir's input for rows. It is valid until the next call.
func (e *Explorer) Drive(rows []float64) []float32 {
	e.drive = resize(e.drive, len(rows))
	for i, v := range rows {
		c := i % len(e.scales)
		if Present(v) {
			if e.values[c].count < ScaleRows || e.scales[c].Deviation == 0 {
				e.learn(c, v)
			}
			e.held[c] = e.scales[c].Drive(v, e.transform)
		}
		e.drive[i] = e.held[c]
	}
	return e.drive
}

func (e *Explorer) learn(c int, v float64) {
	least, most := v, v
	if e.values[c].count > 0 {
		least, most = min(v, e.scales[c].Least), max(v, e.scales[c].Most)
	}
	e.values[c].add(v)
	e.roots[c].add(math.Sqrt(v - least))
	e.scales[c] = Scale{least, most, e.values[c].mean(), math.Sqrt(e.values[c].variance()), e.roots[c].mean(), math.Sqrt(e.roots[c].variance()), 0, 0}
}
