package dataset

import (
	"fmt"
	"math"
	"slices"

	"github.com/lightloop/lightloop/host/internal/dataset/cell"
	"github.com/lightloop/lightloop/host/internal/dataset/clock"
)

// calendarPart is one of the columns that a time may be spread over.
type calendarPart struct {
	names     map[string]bool
	low, high float64
	lead      string // what goes before it when the parts are joined
}

const hourPart = 3

var calendarParts = []calendarPart{
	{cell.Words("year yr yy yyyy jahr"), 0, 9999, ""},
	{cell.Words("month mon mo mnth mm monat"), 1, 12, "-"},
	{cell.Words("day dd dy da dayofmonth tag"), 1, 31, "-"},
	{cell.Words("hour hr hh stunde"), 0, 24, " "},
	{cell.Words("minute min mi mn mm"), 0, 59, ":"},
	{cell.Words("second sec ss"), 0, 60, ":"},
}

// markCalendar finds the columns for year, month, day, hour, minute and second. One that is absent is -1.
func (t *Table) markCalendar() (found []int) {
	left := len(t.where(isNumber))
	for p := range calendarParts {
		i := t.findPart(found)
		if i >= 0 && t.Columns[i].numeric {
			if left--; left == 0 { // the last column of numbers stays one
				i, left = -1, 1
			}
		}
		if found = append(found, i); found[p] >= 0 {
			t.Columns[i].Kind = Time
		}
	}
	return found
}

// findPart returns the column of the part after those already looked for, or -1.
func (t *Table) findPart(found []int) int {
	p := len(found)
	switch {
	case p > hourPart && found[p-1] < 0: // without an hour, min is a minimum
		return -1
	case !t.hasNames && p < len(t.Columns) && t.isBarePart(found):
		return p
	}
	for i := range t.Columns {
		c := &t.Columns[i]
		name := c.bareName()
		isRain := name == "mm" && (p == 0 || found[0] < 0)
		if c.Kind != Time && calendarParts[p].names[name] && !isRain && t.holdsPart(i, p) {
			return i
		}
	}
	return -1
}

func (t *Table) holdsPart(i, p int) bool {
	if c := &t.Columns[i]; c.Kind == Text && p == 1 { // a month by its name
		date, _ := clock.Shape(fmt.Appendf(nil, "2000-%s", c.profile.text.text))
		return date
	}
	tr := t.trend(i)
	return tr.within(calendarParts[p].low, calendarParts[p].high) && (tr.whole || p == len(calendarParts)-1)
}

// isBarePart reports whether, in a file without names, the column after the
// parts found so far is the next part: it must refine their order.
func (t *Table) isBarePart(found []int) bool {
	p := len(found)
	if slices.Contains(found, -1) || !t.holdsPart(p, p) {
		return false
	}
	last := t.trend(p)
	if p == 0 {
		span := math.Abs(last.values[len(last.values)-1] - last.values[0])
		return last.within(1600, 2100) && min(last.up, last.down) == 0 && span == float64(last.up+last.down) && (span > 0 || t.holdsDate())
	}
	coarser := t.trend(p - 1)
	return coarser.level > 0 && min(last.up, last.down) <= coarser.up+coarser.down
}

// holdsDate reports whether the second and third columns could be a month and a day.
func (t *Table) holdsDate() bool { return len(t.Columns) > 3 && t.holdsPart(1, 1) && t.holdsPart(2, 2) }
