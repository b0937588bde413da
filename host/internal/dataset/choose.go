package dataset

import (
	"fmt"
	"slices"

	"github.com/lightloop/lightloop/host/internal/dataset/cell"
	"github.com/lightloop/lightloop/host/internal/dataset/clock"
)

// findTime chooses the columns that give each row's time, and surveys them.
func (t *Table) findTime() error {
	calendar := t.markCalendar()
	t.markAxes()
	line := &t.time
	line.clock = clock.New("")
	switch t.opts.time {
	case none:
		return nil
	case "":
		t.chooseTime(t.where(func(_ int, c *Column) bool { return c.Kind == Time && c.profile.times > 0 }), calendar)
	default:
		if err := t.useNamedTime(calendar); err != nil {
			return err
		}
	}
	if line.parts == nil {
		t.doWithoutTime()
		return nil
	}
	// A live table with a header has already said whether it has times.
	line.present = line.present || !t.opts.Live || t.head.header == nil
	if err := t.surveyTimes(); err != nil {
		return err
	}
	return t.refuseInterleaved()
}

func (t *Table) useNamedTime(calendar []int) error {
	i, err := t.find(t.opts.time, true)
	if err != nil {
		return err
	}
	switch c := &t.Columns[i]; {
	case c.numeric:
		c.Kind = Time
		t.useAxis(i)
	case c.Kind == Time:
		clocks := t.where(func(j int, c *Column) bool { return j != i && c.isTimeOfDay() })
		t.chooseTime(append([]int{i}, clocks...), calendar)
	default:
		return fmt.Errorf("column %q holds no times that can be read; choose another with --time", c.Name)
	}
	return nil
}

func (c *Column) isTimeOfDay() bool {
	date, timeOfDay := clock.Shape([]byte(c.profile.time.text))
	return c.Kind == Time && timeOfDay && !date
}

// chooseTime prefers a written date, then a date in parts, then a time of day, then a plain number.
func (t *Table) chooseTime(written, calendar []int) {
	if len(written) > 1 {
		written = slices.DeleteFunc(written, t.isStamped)
	}
	date := slices.IndexFunc(written, func(i int) bool { return !t.Columns[i].isTimeOfDay() })
	axis := t.findAxis(calendar)
	// Six parts without names may well start with a year and a day of the year.
	inParts := calendar[0] >= 0 && calendar[1] >= 0 && (t.hasNames || calendar[len(calendar)-1] < 0)
	yearDay := t.findNumbers(func(c *Column, tr trend) bool { return yearDayNames[c.bareName()] && tr.within(1, 366) })
	var lacksClock bool
	switch {
	case date >= 0:
		t.time.parts = []timePart{{column: written[date]}}
		_, hasClock := clock.Shape([]byte(t.Columns[written[date]].profile.time.text))
		lacksClock, written = !hasClock, slices.Delete(written, date, date+1)
	case inParts:
		lacksClock, t.opts.order = t.addParts(calendar, 0, hourPart), clock.YearFirst
	case calendar[0] >= 0 && yearDay >= 0:
		t.Columns[yearDay].Kind, t.opts.order = Time, clock.YearFirst
		t.time.parts, lacksClock = []timePart{{calendar[0], "", 2}, {yearDay, "-", 3}}, true
	case axis >= 0 && (len(written) == 0 || t.isPackedDate(axis)):
		t.useAxis(axis)
		lacksClock = !t.time.onAxis && t.trend(axis).within(1e7, 1e8)
	default:
		lacksClock = len(written) > 0
	}
	if lacksClock {
		t.addClock(written, calendar)
	}
}

// addParts adds some of the calendar's parts to the time, and reports whether all were there.
func (t *Table) addParts(calendar []int, from, to int) bool {
	for p := from; p < to; p++ {
		if calendar[p] < 0 {
			return false
		}
		t.time.parts = append(t.time.parts, timePart{calendar[p], calendarParts[p].lead, 2})
	}
	return true
}

// addClock adds the time of day, from one column or from several.
func (t *Table) addClock(written, calendar []int) {
	for _, i := range written {
		c := &t.Columns[i]
		_, couldBe := clock.Shape([]byte("2000-01-01 " + c.profile.time.text)) // alone, 18.10.12 looks like a date
		if c.isTimeOfDay() || couldBe && c.hasTimeName() {
			t.time.parts = append(t.time.parts, timePart{column: i, lead: " "})
			if t.meridiemAt() == i+1 && i+1 < len(t.Columns) {
				t.Columns[i+1].Kind, t.time.parts = Time, append(t.time.parts, timePart{column: i + 1, lead: " "})
			}
			return
		}
	}
	if i := t.findNumbers(isPackedClock); i >= 0 && calendar[hourPart] < 0 && len(t.time.parts) > 0 {
		digits := 4
		if !t.trend(i).within(0, 2400) {
			digits = 6
		}
		t.Columns[i].Kind, t.time.parts = Time, append(t.time.parts, timePart{i, " ", digits})
		return
	}
	if t.addParts(calendar, hourPart, len(calendar)); calendar[hourPart] >= 0 && calendar[hourPart+1] < 0 {
		t.time.tail = ":00"
	}
}

var (
	yearDayNames = cell.Words("doy dayofyear yday jday julianday julian day")
	clockNames   = cell.Words("time hhmm hhmmss hrmn hourminute uhrzeit hour")
)

// findNumbers returns the first column of whole numbers that suits, or -1. The last column of numbers stays one.
func (t *Table) findNumbers(suits func(*Column, trend) bool) int {
	for _, i := range t.where(func(_ int, c *Column) bool {
		return c.numeric && (yearDayNames[c.bareName()] || clockNames[c.bareName()])
	}) {
		others := t.where(func(j int, c *Column) bool { return j != i && c.Kind == Number })
		if tr := t.trend(i); others != nil && tr.whole && suits(&t.Columns[i], tr) {
			return i
		}
	}
	return -1
}

// isPackedClock recognises times of day such as 930 and 93000, which move one way but for midnight.
func isPackedClock(c *Column, tr trend) bool {
	return clockNames[c.bareName()] && tr.within(0, 240000) && !tr.within(0, 99) && 3*min(tr.up, tr.down) <= max(tr.up, tr.down) &&
		!slices.ContainsFunc(tr.values, func(v float64) bool { return int(v)%100 > 59 || int(v)/100%100 > 59 })
}

// findAxis returns the first column of numbers that can order the rows by itself, or -1.
func (t *Table) findAxis(calendar []int) int {
	for _, i := range t.where(func(_ int, c *Column) bool { return c.Kind == Time && c.numeric }) {
		tr := t.trend(i) // a month alone comes round again, and a year alone covers many rows
		if tr.oneWay() && (!slices.Contains(calendar, i) || min(tr.up, tr.down) == 0 && tr.level == 0) {
			return i
		}
	}
	return -1
}

// isStamped reports whether a column holds one full time throughout, such as that of the export.
func (t *Table) isStamped(i int) bool {
	_, hasClock := clock.Shape([]byte(t.Columns[i].profile.time.text))
	return hasClock && t.Columns[i].profile.times > 2 && !t.Columns[i].profile.varies
}

// useAxis takes the time from a column of numbers, which may be dates such as 20240131.
func (t *Table) useAxis(i int) {
	t.time.parts, t.time.onAxis = []timePart{{column: i}}, !t.isPackedDate(i)
}

func (t *Table) isPackedDate(i int) bool {
	tr, packed := t.trend(i), clock.New("")
	return tr.whole && len(tr.values) > 0 && !slices.ContainsFunc(tr.values, func(v float64) bool {
		text := fmt.Appendf(nil, "%.0f", v)
		return string(text[:min(2, len(text))]) < "18" || string(text) >= "21" || !packed.Parse(text).Known()
	})
}

// doWithoutTime turns the file round if its row numbers or years count down, and warns of times that were not understood.
func (t *Table) doWithoutTime() {
	for i := range t.Columns {
		switch c := &t.Columns[i]; {
		case c.Kind == Text && c.hasTimeName():
			t.note("could not read times such as %.40q in %q, so the rows were taken in the file's order", c.profile.text.text, c.Name)
		case t.time.newestFirst:
		case c.Kind == Index && t.trend(i).down > t.trend(i).up, c.Kind == Time && t.trend(i).down > 1 && t.trend(i).up == 0:
			t.time.newestFirst = true
			t.note("column %q counts down, so the rows were taken from last to first; --time none keeps the file's order", c.Name)
		}
	}
}
