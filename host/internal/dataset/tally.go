package dataset

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// tally follows one column's values as they are read.
type tally struct {
	values, missing int64
	low, high       extreme // high follows the negated values
	distinct        []float64
}

// extreme is the least value so far, how often it came, and the next least.
type extreme struct {
	value, next float64
	count       int64
}

// manyValues is how many different values make a column more than a set of codes.
const manyValues = 8

// add takes every stride-th value.
func (t *tally) add(values []float64, stride int) {
	if t.values == 0 {
		t.low = extreme{value: math.Inf(1), next: math.Inf(1)}
		t.high = t.low
	}
	for i := 0; i < len(values); i += stride {
		v := values[i]
		if math.IsNaN(v) {
			t.missing++
			continue
		}
		t.values++
		t.low.add(v)
		t.high.add(-v)
		if len(t.distinct) < manyValues && !slices.Contains(t.distinct, v) {
			t.distinct = append(t.distinct, v)
		}
	}
}

func (e *extreme) add(v float64) {
	switch {
	case v >= e.next:
	case v < e.value:
		*e = extreme{v, e.value, 1}
	case v == e.value:
		e.count++
	default:
		e.next = v
	}
}

// sentinel returns the value that looks like a code for "missing", and how often it came, or 0.
// Such a code is the least or greatest value, stands well apart, and is a number that a person would pick.
func (t *tally) sentinel() (value float64, count int64) {
	if len(t.distinct) < manyValues {
		return 0, 0
	}
	span := -t.high.next - t.low.next
	for side, e := range []extreme{t.low, t.high} {
		v, apart := e.value*float64(1-2*side), (e.next-e.value)/span
		digits, _, _ := strings.Cut(strconv.FormatFloat(math.Abs(v), 'e', -1, 64), "e")
		nines := (math.Abs(v) > 100 || math.Abs(v) >= 99 && e.count > 2) && strings.Trim(digits, "9.") == ""
		limit := slices.Contains([]float64{32767, 32768, 65535}, math.Abs(v)) || math.Abs(v) > 1e30
		round := v == math.Trunc(v) && v != 0 && e.count > 2
		if (nines || limit) && apart > 0.1 || round && (apart > 1 && (v < 0 || v >= 100) || v < 0 && side == 0 && e.next >= 0 && (apart > 0.05 || v == -1)) {
			return v, e.count
		}
	}
	return 0, 0
}
