package clock

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"
)

// Step is the usual time from one row to the next. The zero Step means that there is none.
type Step struct {
	Size     float64 // in seconds, or in the axis's unit
	months   int     // the step follows the calendar
	monthEnd bool    // ... from the last day of a month to the last of another
	weekdays bool    // the step is a day, and weekends are left out
	onAxis   bool
}

// FindStep returns the step of a run of known times, which may go in either direction.
func FindStep(stamps []Stamp) Step {
	var sizes []float64
	for i := 1; i < len(stamps); i++ {
		if size := math.Abs(stamps[i].Since(stamps[i-1])); size > 0 {
			sizes = append(sizes, size)
		}
	}
	if 2*len(sizes) < len(stamps) || len(sizes) == 0 { // several rows to each time
		return Step{}
	}
	step := Step{Size: typical(sizes), onAxis: stamps[0].layout == onAxis}
	all := func(holds func(time.Time) bool) bool {
		return !step.onAxis && !slices.ContainsFunc(stamps, func(s Stamp) bool { return !holds(s.wall()) })
	}
	const monthSeconds = 365.25 / 12 * daySeconds
	if step.Size >= 27*daySeconds {
		step.monthEnd = all(func(t time.Time) bool { return t.AddDate(0, 0, 1).Day() == 1 })
		if step.monthEnd || all(func(t time.Time) bool { return t.Day() == stamps[0].wall().Day() }) {
			step.months = int(math.Round(step.Size / monthSeconds))
		}
	}
	step.weekdays = step.Size == daySeconds && len(stamps) > 10 && all(isWeekday)
	return step
}

// typical is the median if most sizes equal it. Otherwise the times jitter or
// were rounded, and the mean of those near the median is nearer the truth.
func typical(sizes []float64) float64 {
	slices.Sort(sizes)
	median := sizes[(len(sizes)-1)/2]
	var sum, near, equal float64
	for _, size := range sizes {
		if off := math.Abs(size/median - 1); off < 0.25 {
			sum, near = sum+size, near+1
			if off < 1e-9 {
				equal++
			}
		}
	}
	if equal < 0.9*near {
		return rounded(sum/near, 'e', 5)
	}
	return rounded(median, 'e', 8)
}

func rounded(v float64, format byte, digits int) float64 {
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, format, digits, 64), 64) // cannot fail on what FormatFloat wrote
	return v
}

func isWeekday(t time.Time) bool { return t.Weekday() != time.Saturday && t.Weekday() != time.Sunday }

// IsGap reports whether at least one row is absent between two times.
func (step Step) IsGap(earlier, later Stamp) bool {
	size := later.Since(earlier)
	if step.weekdays && earlier.wall().Weekday() == time.Friday {
		size -= 2 * daySeconds
	}
	return step.Size > 0 && size > 1.5*step.Size
}

// After returns the time n steps after s.
func (c *Clock) After(s Stamp, step Step, n int) Stamp {
	span := float64(n) * step.Size
	switch {
	case n == 0:
		return s
	case !s.Known() || step.Size == 0 || !step.onAxis && span > 1e4*366*daySeconds:
		return Stamp{}
	case step.onAxis && s.whole != 0:
		s.whole += int64(span)
		return s
	case step.onAxis: // rounded, so that 0.1 + 0.2 prints as 0.3
		places := min(6-math.Floor(math.Log10(step.Size)), 14-math.Floor(math.Log10(math.Abs(s.part)+span)))
		s.part = rounded(s.part+span, 'f', int(max(places, 0)))
		return s
	}
	from := s.wall()
	var to time.Time
	switch {
	case step.monthEnd:
		to = from.AddDate(0, 0, 1).AddDate(0, n*step.months, -1)
	case step.months > 0:
		to = from.AddDate(0, n*step.months, 0)
	case step.weekdays:
		to = from.AddDate(0, 0, n+2*((int(from.Weekday())-1+n)/5))
	default:
		whole, part := math.Modf(span)
		to = time.Unix(from.Unix()+int64(whole), int64(from.Nanosecond())+int64(math.Round(part*1e9)))
	}
	// Spreadsheets write midnight as a bare date, which cannot spell the times after it.
	for i, l := range c.layouts {
		if !l.retired && len(l.pieces) > len(c.layouts[s.layout-1].pieces) && l.has[zone] == c.layouts[s.layout-1].has[zone] {
			s.layout = uint8(i + 1)
		}
	}
	to = to.Round(c.layouts[s.layout-1].resolution())
	s.whole, s.part = to.Unix()-int64(s.offset), float64(to.Nanosecond())/1e9
	return s
}

// resolution is the least time that the layout can tell apart, up to a minute.
func (l *layout) resolution() time.Duration {
	for _, p := range l.pieces {
		if p.role == fraction {
			return time.Duration(math.Pow10(9 - p.width))
		}
	}
	if l.has[second] {
		return time.Second
	}
	return time.Minute
}

// String gives the step in words, or nothing if there is none.
func (step Step) String() string {
	switch {
	case step.Size == 0:
		return ""
	case step.onAxis:
		return fmt.Sprintf("%.6g", step.Size)
	case step.weekdays:
		return "1 weekday"
	case step.months > 0 && step.months%12 == 0:
		return plural(step.months/12, "year")
	case step.months > 0:
		return plural(step.months, "month")
	case math.Mod(step.Size, daySeconds) == 0:
		return plural(int(step.Size/daySeconds), "day")
	case math.Mod(step.Size, 3600) == 0:
		return fmt.Sprintf("%g h", step.Size/3600)
	case math.Mod(step.Size, 60) == 0:
		return fmt.Sprintf("%g min", step.Size/60)
	}
	return fmt.Sprintf("%.6g s", step.Size)
}

func plural(n int, unit string) string {
	if n == 1 {
		return "1 " + unit
	}
	return fmt.Sprintf("%d %ss", n, unit)
}
