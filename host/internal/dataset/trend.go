package dataset

import (
	"math"
	"slices"

	"github.com/lightloop/lightloop/host/internal/dataset/cell"
)

// trend is how a column's numbers move through the sample.
type trend struct {
	values          []float64
	up, down, level int
	whole           bool
}

func (t *Table) trend(i int) trend {
	c := &t.Columns[i]
	tr := trend{whole: true}
	for _, row := range t.body.sample {
		if row.Line < t.body.start || row.Unended && len(tr.values) > 0 || !c.numeric || isTotal(row) {
			continue
		}
		v, _, ok := cell.Number(row.Cell(i), c.mark)
		if !ok {
			continue
		}
		if n := len(tr.values); n > 0 && v > tr.values[n-1] {
			tr.up++
		} else if n > 0 && v < tr.values[n-1] {
			tr.down++
		} else if n > 0 {
			tr.level++
		}
		tr.values, tr.whole = append(tr.values, v), tr.whole && v == math.Trunc(v)
	}
	return tr
}

// oneWay allows for a logger that restarts now and then, and for a row of totals.
func (tr trend) oneWay() bool {
	return len(tr.values) == 1 || tr.up+tr.down > 0 && 10*min(tr.up, tr.down) <= max(tr.up, tr.down)
}

// even reports whether the values lie on one straight line, but for rounding.
func (tr trend) even() bool {
	n := len(tr.values)
	if n < 3 || tr.level > 0 || min(tr.up, tr.down) > 0 {
		return false
	}
	step := (tr.values[n-1] - tr.values[0]) / float64(n-1)
	for i := 1; i < n; i++ {
		if math.Abs((tr.values[i]-tr.values[0])/step-float64(i)) > 0.2 {
			return false
		}
	}
	return true
}

func (tr trend) within(low, high float64) bool {
	return len(tr.values) > 0 && slices.Min(tr.values) >= low && slices.Max(tr.values) <= high
}

// counts reports whether the values go up or down by one.
func (tr trend) counts() bool {
	return tr.whole && tr.even() && math.Abs(tr.values[1]-tr.values[0]) == 1
}

// isEpoch reports whether the values could count seconds or milliseconds from 1970 to a recent day.
func (tr trend) isEpoch() bool { return tr.within(1e9, 2e9) || tr.within(1e12, 2e12) }

// steady reports whether most steps are within a tenth of the middle one.
func (tr trend) steady() bool {
	var steps []float64
	for i, v := range tr.values[1:] {
		steps = append(steps, math.Abs(v-tr.values[i]))
	}
	slices.Sort(steps)
	return steps[3*len(steps)/4]-steps[len(steps)/4] <= steps[len(steps)/2]/10
}
