// Package clock reads a file's times, finds their step, and writes times back
// in the file's own spelling. A Clock learns each layout from the first text
// that has it, so later rows cost one pass over their bytes.
package clock

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"time"
)

// Order says which number comes first in a date such as 01/02/03.
type Order string

// The orders. With none, a clock reads only dates that leave no doubt.
const (
	DayFirst   Order = "dmy"
	MonthFirst Order = "mdy"
	YearFirst  Order = "ymd"
	DottedTime Order = "hms" // 18.00.00 is no date at all
)

// Orders lists every way to read three numbers.
var Orders = []Order{DayFirst, MonthFirst, YearFirst, DottedTime}

// Stamp is a calendar time, or a place on an axis of plain numbers such as an
// oscilloscope's seconds. The zero Stamp is unknown.
type Stamp struct {
	whole  int64   // seconds since 1970 in UTC, or the number if it is whole
	part   float64 // the fraction of a second, or the number if it is not
	offset int32   // the zone as written, in seconds east of UTC
	layout uint8   // which of the clock's layouts, from 1, or onAxis
}

const (
	onAxis     = math.MaxUint8
	maxLayouts = 32
	daySeconds = 24 * 60 * 60
)

// StampSize is the length of a packed Stamp in bytes.
const StampSize = 21

// Pack appends s to dst, for Unpack in the same process.
func (s Stamp) Pack(dst []byte) []byte {
	dst = binary.LittleEndian.AppendUint64(dst, uint64(s.whole))
	dst = binary.LittleEndian.AppendUint64(dst, math.Float64bits(s.part))
	return append(binary.LittleEndian.AppendUint32(dst, uint32(s.offset)), s.layout)
}

// Unpack is the inverse of Pack.
func Unpack(b []byte) Stamp {
	le := binary.LittleEndian
	return Stamp{int64(le.Uint64(b)), math.Float64frombits(le.Uint64(b[8:])), int32(le.Uint32(b[16:])), b[20]}
}

// OnAxis returns the stamp of the plain number v, which was written as text.
func OnAxis(v float64, text []byte) Stamp {
	if math.Abs(v) >= 1<<53 { // nanoseconds since 1970 have more digits than a float64
		if whole, err := strconv.ParseInt(string(text), 10, 64); err == nil {
			return Stamp{whole: whole, layout: onAxis}
		}
	}
	return Stamp{part: v, layout: onAxis}
}

// Known reports whether s holds a time.
func (s Stamp) Known() bool { return s.layout != 0 }

// Since returns the time from earlier to s, in seconds or in the axis's unit.
func (s Stamp) Since(earlier Stamp) float64 {
	return float64(s.whole-earlier.whole) + (s.part - earlier.part)
}

// SameDay reports whether two calendar times were written with the same date.
func (s Stamp) SameDay(other Stamp) bool {
	return s.wall().Truncate(24 * time.Hour).Equal(other.wall().Truncate(24 * time.Hour))
}

// wall is the time as written, posing as UTC.
func (s Stamp) wall() time.Time {
	return time.Unix(s.whole+int64(s.offset), int64(math.Round(s.part*1e9))).UTC()
}

// Clock reads and writes the times of one file.
type Clock struct {
	order     Order
	layouts   []*layout
	current   int  // the layout that fitted last
	date      date // the last date read, and its midnight
	midnight  int64
	previous  int64 // the last time of day read, with the days that have passed
	started   bool
	stopwatch bool // hours run past 24
}

// New returns a clock that reads doubtful dates in the given order.
func New(order Order) *Clock { return &Clock{order: order} }

// Restart forgets the times read so far, but not their spellings.
func (c *Clock) Restart() { c.date, c.started = date{}, false }

// Reorder changes the order for texts still to come. Earlier stamps print as they were written.
func (c *Clock) Reorder(order Order) {
	c.order = order
	for _, l := range c.layouts {
		l.retired = true
	}
}

// Shape reports whether text, under any order, holds a date and a time of day.
func Shape(text []byte) (date, timeOfDay bool) {
	for _, order := range Orders {
		c := Clock{order: order}
		if c.Parse(text).Known() {
			l := c.layouts[c.current]
			return l.hasDate(), l.has[hour] || l.has[minute]
		}
	}
	return false, false
}

// Resembles reports whether text is laid out as a time, whatever its numbers.
func Resembles(text string) bool {
	fits := func(text string) bool {
		return slices.ContainsFunc(Orders, func(order Order) bool { return learn(text, order) != nil })
	}
	if fits(text) {
		return true
	}
	plain := respell(text)
	return plain != text && fits(plain)
}

// Parse returns the time that text spells, or an unknown one.
func (c *Clock) Parse(text []byte) Stamp {
	s := c.parse(text)
	if !s.Known() {
		if plain := respell(string(text)); plain != string(text) {
			return c.parse([]byte(plain))
		}
	}
	return s
}

func (c *Clock) parse(text []byte) Stamp {
	for range c.layouts {
		if s := c.parseAs(c.layouts[c.current], text); s.Known() {
			s.layout = uint8(c.current + 1)
			return s
		}
		c.current = (c.current + 1) % len(c.layouts)
	}
	l := learn(string(text), c.order)
	if l == nil || len(c.layouts) == maxLayouts {
		return Stamp{}
	}
	s := c.parseAs(l, text)
	if s.Known() {
		c.current, c.layouts = len(c.layouts), append(c.layouts, l)
		s.layout = uint8(len(c.layouts))
	}
	return s
}

func (c *Clock) parseAs(l *layout, text []byte) Stamp {
	f := &l.last
	if l.retired || !l.read(text) || f[second] > 60 || f[minute] > 59 && l.has[hour] || f[hour] > 1e5 || f[minute] > 1e5 || l.has[meridiem] && f[hour] > 24 {
		return Stamp{}
	}
	hours := f[hour]
	if l.has[meridiem] && hours <= 12 {
		hours = hours%12 + 12*f[meridiem]
	}
	seconds := int64(hours*3600 + f[minute]*60 + f[second])
	s := Stamp{offset: int32(f[zone]), layout: 1}
	if l.has[fraction] {
		s.part = float64(f[fraction]) / 1e9
	}
	if !l.hasDate() {
		s.whole = c.unwrap(seconds) - int64(f[zone])
		return s
	}
	if l.has[quarter] {
		f[month] = 3*f[quarter] - 2
	}
	if l.has[shortYear] {
		f[year] = c.century(f[shortYear])
	}
	if hours > 24 || !c.setDate(date{f[year], f[month], f[day]}) {
		return Stamp{}
	}
	s.whole = c.midnight + seconds - int64(f[zone])
	return s
}

type date struct{ year, month, day int }

// setDate finds the midnight of a date, and reports whether the calendar has that date.
func (c *Clock) setDate(d date) bool {
	if d == c.date && d.month != 0 {
		return true
	}
	t := time.Date(d.year, time.Month(d.month), d.day, 0, 0, 0, 0, time.UTC)
	if year, month, day := t.Date(); d != (date{year, int(month), day}) {
		return false
	}
	c.date, c.midnight = d, t.Unix()
	return true
}

// century completes a two-digit year to lie near the last one read, or else between 1969 and 2068.
func (c *Clock) century(short int) int {
	earliest := 1969
	if c.date.year != 0 {
		earliest = c.date.year - 50
	}
	return earliest + ((short-earliest)%100+100)%100
}

// unwrap puts a bare time of day on whichever day is nearest the one before, or the later of two.
func (c *Clock) unwrap(seconds int64) int64 {
	if c.stopwatch = c.stopwatch || seconds > daySeconds; c.started && !c.stopwatch {
		seconds += daySeconds * int64(math.Round(float64(c.previous-seconds+1)/daySeconds))
	}
	c.previous, c.started = seconds, true
	return seconds
}

// Append writes s as the file would. An unknown time is empty.
func (c *Clock) Append(dst []byte, s Stamp) []byte {
	switch {
	case !s.Known():
		return dst
	case s.layout == onAxis && s.whole != 0:
		return strconv.AppendInt(dst, s.whole, 10)
	case s.layout == onAxis && math.Abs(s.part) >= 1e-4:
		return strconv.AppendFloat(dst, s.part, 'f', -1, 64)
	case s.layout == onAxis:
		return strconv.AppendFloat(dst, s.part, 'g', -1, 64)
	}
	t := s.wall()
	hours := t.Hour()
	if c.stopwatch {
		hours = int(t.Unix() / 3600)
	}
	return c.layouts[s.layout-1].write(dst, t, hours, int(s.offset))
}
