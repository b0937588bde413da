package dataset

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/lightloop/lightloop/host/internal/dataset/cell"
	"github.com/lightloop/lightloop/host/internal/dataset/clock"
)

// A column of numbers is a time or an index only if its name and its values both say so.
var (
	timeWords = cell.Words(`time times timestamp datetime date dates epoch unixtime ts when utc elapsed seconds secs millis micros
		zeit datum zeitstempel fecha tiempo temps tijd jd mjd`)
	spanNames  = cell.Words("year years month months week weeks day days hour hours minute minutes second sec period")
	axisNames  = cell.Words("t x s ms us ns xaxis")
	indexNames = cell.Words("index idx id no nr num number n i k x row rows rowid rownames record sample seq sequence step instant obs frame unnamed0 level0")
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

// bareName is a column's name, folded and without its unit.
func (c *Column) bareName() string {
	name, _, _ := strings.Cut(strings.ReplaceAll(c.Name, "[", "("), "(")
	return fold(name)
}

// hasTimeName reports whether a word of the column's name, as in unix_time or TimeMs, speaks of time.
func (c *Column) hasTimeName() bool {
	var spaced []rune
	for _, r := range c.Name {
		if unicode.IsUpper(r) && len(spaced) > 0 && unicode.IsLower(spaced[len(spaced)-1]) {
			spaced = append(spaced, ' ')
		}
		spaced = append(spaced, r)
	}
	words := strings.FieldsFunc(strings.ToLower(string(spaced)), func(r rune) bool { return !unicode.IsLetter(r) })
	return spanNames[c.bareName()] || slices.ContainsFunc(words, func(word string) bool { return timeWords[word] })
}

// trend is how a column's numbers move through the sample.
type trend struct {
	values          []float64
	up, down, level int
	whole           bool
}

func (t *Table) trend(i int) trend {
	c := t.Columns[i] // a copy, so that looking ahead settles nothing
	tr := trend{whole: true}
	for _, row := range t.body.sample {
		if row.Line < t.body.start || row.Unended && len(tr.values) > 0 || !c.numeric || isTotal(row) {
			continue
		}
		v, ok := cell.Plain(row.Cell(i), c.mark)
		if !ok {
			if v, _, ok = cell.Number(row.Cell(i), c.mark); !ok {
				continue
			}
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

func (tr trend) counts() bool {
	return tr.whole && tr.even() && math.Abs(tr.values[1]-tr.values[0]) == 1
}

// markAxes finds the columns of numbers that only say when or where a row is.
func (t *Table) markAxes() {
	for i := range t.Columns {
		c := &t.Columns[i]
		name, first := c.bareName(), !slices.ContainsFunc(t.Columns[:i], func(c Column) bool { return c.Kind == Number || c.Kind == Time })
		if c.Kind != Number || !first && !c.hasTimeName() && !indexNames[name] && !axisNames[name] || t.isLastNumber(i) {
			continue
		}
		tr := t.trend(i)
		strict := tr.oneWay() && tr.level == 0
		switch {
		case c.hasTimeName() && tr.oneWay():
			c.Kind = Time
		case tr.counts() && name != "t" && (indexNames[name] || first && tr.up > 0 && tr.values[0] <= 1 && tr.values[0] >= 0 && !c.named),
			strict && tr.whole && (c.named && indexNames[name] && len(name) > 1 || first && !c.named && slices.ContainsFunc(t.Columns, isNamed)):
			c.Kind = Index
		case axisNames[name] && (tr.even() || first && strict && name != "x" && c.Name != "T"),
			first && !c.named && (tr.even() || strict && tr.isEpoch()):
			c.Kind = Time
		}
	}
}

// isEpoch reports whether the values could count seconds or milliseconds from 1970 to a recent day.
func (tr trend) isEpoch() bool { return tr.whole && (tr.within(1e9, 2e9) || tr.within(1e12, 2e12)) }

// isLastNumber reports whether column i is all that the table has to learn from.
func (t *Table) isLastNumber(i int) bool {
	return len(t.where(func(j int, c *Column) bool { return j != i && c.Kind == Number })) == 0
}

// markCalendar finds the columns for year, month, day, hour, minute and second. One that is absent is -1.
func (t *Table) markCalendar() []int {
	found := make([]int, len(calendarParts))
	for p, part := range calendarParts {
		found[p] = -1
		for i := range t.Columns {
			c := &t.Columns[i]
			if found[p] >= 0 || c.Kind == Time || p > hourPart && found[p-1] < 0 || t.isLastNumber(i) && c.numeric {
				continue
			}
			if c.named && part.names[c.bareName()] && (c.bareName() != "mm" || found[0] >= 0) && t.holdsPart(i, p) ||
				t.head.header == nil && i == p && t.isBarePart(found[:p]) {
				found[p], c.Kind = i, Time
			}
		}
	}
	return found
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
		i, err := t.find(t.opts.time, true)
		if err != nil {
			return err
		}
		c := &t.Columns[i]
		if !c.numeric && c.Kind != Time {
			return fmt.Errorf("column %q holds no times that can be read; choose another with --time", c.Name)
		}
		if c.Kind = Time; c.numeric {
			t.useAxis(i)
		} else {
			t.chooseTime(append([]int{i}, t.where(func(j int, c *Column) bool { return j != i && c.isTimeOfDay() })...), calendar)
		}
	}
	if line.parts == nil {
		t.followIndex()
		return nil
	}
	line.present = line.present || !t.opts.Live || t.head.header == nil
	return t.surveyTimes()
}

func (c *Column) isTimeOfDay() bool {
	date, timeOfDay := clock.Shape([]byte(c.profile.time.text))
	return c.Kind == Time && timeOfDay && !date
}

// chooseTime prefers a written date, then a date in parts, then a time of day, then a plain number.
func (t *Table) chooseTime(written, calendar []int) {
	line := &t.time
	written = slices.DeleteFunc(written, func(i int) bool { return len(written) > 1 && t.isStamped(i) })
	date := slices.IndexFunc(written, func(i int) bool { return !t.Columns[i].isTimeOfDay() })
	addParts := func(from, to int) (all bool) {
		for p := from; p < to; p++ {
			if calendar[p] < 0 {
				return false
			}
			line.parts = append(line.parts, timePart{calendar[p], calendarParts[p].lead, true})
		}
		return true
	}
	lacksClock := true
	axes := t.where(func(i int, c *Column) bool {
		if c.Kind != Time || !c.numeric {
			return false
		}
		tr := t.trend(i) // a month alone comes round again, and a year alone covers many rows
		return tr.oneWay() && (!slices.Contains(calendar, i) || min(tr.up, tr.down) == 0 && tr.level == 0)
	})
	switch {
	case date >= 0:
		line.parts = []timePart{{column: written[date]}}
		_, hasClock := clock.Shape([]byte(t.Columns[written[date]].profile.time.text))
		lacksClock, written = !hasClock, slices.Delete(written, date, date+1)
	case calendar[0] >= 0 && calendar[1] >= 0 && (t.head.header != nil || calendar[len(calendar)-1] < 0): // six bare parts may start with a day of the year
		lacksClock, t.opts.order = addParts(0, hourPart), clock.YearFirst
	case len(written) == 0 && len(axes) > 0:
		t.useAxis(axes[0])
		if lacksClock = !line.onAxis && len(t.firstCell(axes[0])) == len("20060102"); !lacksClock {
			return
		}
	case len(written) > 0 && len(axes) > 0 && t.isPackedDate(axes[0]):
		t.useAxis(axes[0])
	case len(written) == 0:
		return
	}
	// 18.10.12 looks like a date, but beside one it is a time of day.
	at := slices.IndexFunc(written, func(i int) bool {
		_, hasClock := clock.Shape([]byte("2000-01-01 " + t.Columns[i].profile.time.text))
		return t.Columns[i].isTimeOfDay() || hasClock && strings.Contains(t.Columns[i].bareName(), "time")
	})
	switch {
	case !lacksClock:
	case at >= 0:
		line.parts = append(line.parts, timePart{column: written[at], lead: " "})
	case !addParts(hourPart, len(calendar)) && calendar[hourPart] >= 0 && calendar[hourPart+1] < 0:
		line.tail = ":00"
	}
}

// isStamped reports whether a column holds one full time throughout, such as that of the export.
func (t *Table) isStamped(i int) bool {
	_, hasClock := clock.Shape([]byte(t.Columns[i].profile.time.text))
	return hasClock && t.Columns[i].profile.times > 2 && !t.Columns[i].profile.varies
}

func (t *Table) firstCell(i int) []byte {
	for _, row := range t.body.sample {
		if row.Line >= t.body.start && len(row.Cell(i)) > 0 {
			return row.Cell(i)
		}
	}
	return nil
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

// followIndex turns round a file that has no times, and whose row numbers count down.
func (t *Table) followIndex() {
	for _, i := range t.where(func(_ int, c *Column) bool { return c.Kind == Index }) {
		if tr := t.trend(i); tr.down > tr.up && !t.time.newestFirst {
			t.time.newestFirst = true
			t.note("column %q counts down, so the rows were taken from last to first; --time none keeps the file's order", t.Columns[i].Name)
		}
	}
}
