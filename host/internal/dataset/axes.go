package dataset

import (
	"slices"
	"strings"
	"unicode"

	"github.com/lightloop/lightloop/host/internal/dataset/cell"
)

// A column of numbers is a time or an index if its name and its values both say so,
// or if its values leave no doubt.
var (
	timeWords = cell.Words(`time times timestamp datetime date dates epoch unixtime ts when utc elapsed seconds secs millis micros
		zeit datum zeitstempel fecha tiempo temps tijd jd mjd uptime runtime created yyyymmdd`)
	spanNames  = cell.Words("year years month months week weeks day days hour hours minute minutes second sec period")
	axisNames  = cell.Words("t x s ms us ns xaxis xvalue ins")
	indexNames = cell.Words("index idx id no nr num number n i k x row rows rowid rownames record sample seq sequence step instant obs frame unnamed0 level0")
)

const (
	earlyColumns = 2  // a counter under any name stands no further to the right than this
	longRun      = 30 // rows in even steps that no measurement would give
)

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

// markAxes finds the columns of numbers that only say when or where a row is.
// The last column of numbers stays one, whatever it looks like.
func (t *Table) markAxes() {
	numbers := t.where(isNumber)
	left, first := len(numbers), true
	for _, i := range numbers {
		c := &t.Columns[i]
		first = first && !slices.ContainsFunc(t.Columns[:i], func(c Column) bool { return c.Kind == Time })
		name := c.bareName()
		if left == 1 || !first && !c.hasTimeName() && !indexNames[name] && !axisNames[name] && (!c.named || i > earlyColumns) {
			continue
		}
		if c.Kind = t.axisKind(c, t.trend(i), first); c.Kind != Number {
			left--
		}
		first = first && c.Kind == Index
	}
}

func isTimeUnit(name string) bool {
	return timeWords[fold(name)] || spanNames[fold(name)] || axisNames[fold(name)]
}

// axisKind judges one column. It is first if only text and row numbers come before it.
func (t *Table) axisKind(c *Column, tr trend, first bool) Kind {
	name, strict := c.bareName(), tr.oneWay() && tr.level == 0
	if c.named {
		switch {
		case c.hasTimeName() && tr.oneWay():
			return Time
		case (indexNames[name] || c.Name == "#") && (tr.counts() || strict && tr.whole && len(name) > 1):
			return Index
		case axisNames[name] && tr.even(), first && strict && c.Name == "t": // T is usually a temperature
			return Time
		case len(tr.values) < longRun:
		case tr.counts() && tr.up > 0:
			return Index
		case strict && tr.isEpoch() && tr.steady(), first && tr.even() && tr.up > 0 && slices.ContainsFunc(c.aliases, isTimeUnit):
			return Time
		}
		return Number
	}
	switch {
	case strict && tr.whole && t.hasNames, tr.counts() && tr.up > 0 && tr.values[0] >= 0 && tr.values[0] <= 1:
		return Index
	case tr.even(), strict && tr.isEpoch():
		return Time
	}
	return Number
}
