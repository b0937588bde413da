package clock

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// fields are the numbers in a written time, by role. The fraction is in
// nanoseconds, the zone in seconds east of UTC, and the meridiem 1 for PM.
type fields [roles]int

// read sets l.last from text, and reports whether text has this layout.
func (l *layout) read(text []byte) bool {
	f, at, from := &l.last, 0, 0
	if n := len(l.date); n > 0 && n < len(text) && string(text[:n]) == string(l.date) {
		at, from = n, l.hourAt
	} else {
		l.date = l.date[:0]
	}
	for i := from; i < len(l.pieces); i++ {
		p := &l.pieces[i]
		if p.role == hour && from == 0 && p.lead != "" {
			l.date, l.hourAt = append(l.date, text[:at]...), i
		}
		for j := range len(p.lead) {
			if at == len(text) || text[at] != p.lead[j] {
				return false
			}
			at++
		}
		n := 0
		if p.role < monthName {
			f[p.role], n = leadingNumber(text[at:], p.limit)
			if n != p.width && !p.resize(text[at:at+n]) {
				return false
			}
			if p.role == fraction {
				f[fraction] *= int(math.Pow10(9 - n))
			}
		} else if n = p.readOther(text[at:], f); n == 0 {
			return false
		}
		at += n
	}
	return string(text[at:]) == l.tail
}

func leadingNumber(text []byte, limit int) (v, n int) {
	for ; n < len(text) && n < limit && isDigit(text[n]); n++ {
		v = v*10 + int(text[n]-'0')
	}
	return v, n
}

// resize lets a field have another number of digits if its role allows, and
// learns from that how the file pads it.
func (p *piece) resize(digits []byte) bool {
	switch n := len(digits); {
	case n == 0 || p.role == year || p.role == shortYear || p.limit < maxDigits || n > 2 && p.role < hour:
		return false
	case p.role == fraction:
		p.width = max(p.width, n)
	default:
		p.width = min(p.width, n)
	}
	return true
}

// readOther reads a name or a zone, and returns its length, or 0 if there is none.
func (p *piece) readOther(text []byte, f *fields) int {
	if p.role == zone {
		return readZone(text, f)
	}
	n := 0
	for n < len(text) && isLetter(text[n]) {
		n++
	}
	if n == 0 {
		return 0
	}
	word := string(text[:n])
	if role, ok := roleOf(word); !ok || role != p.role {
		return 0
	}
	switch p.width = max(p.width, n); p.role {
	case monthName:
		f[month] = monthNamed(word)
	case meridiem:
		if f[meridiem] = 0; strings.EqualFold(word, "pm") {
			f[meridiem] = 1
		}
	}
	return n
}

func readZone(text []byte, f *fields) int {
	if len(text) == 0 || text[0] != '+' && text[0] != '-' {
		return 0
	}
	hours, n := leadingNumber(text[1:], 2)
	if n == 0 || hours > 14 {
		return 0
	}
	if n++; n < len(text) && text[n] == ':' {
		n++
	}
	minutes, more := leadingNumber(text[n:], 2)
	if f[zone] = hours*3600 + minutes*60; text[0] == '-' {
		f[zone] = -f[zone]
	}
	return n + more
}

// write appends the wall-clock time t in this layout. Hours are passed apart,
// since a stopwatch's do not end at 24.
func (l *layout) write(dst []byte, t time.Time, hours, offset int) []byte {
	y, m, d := t.Date()
	f := fields{year: y, shortYear: y % 100, month: int(m), quarter: int(m+2) / 3, day: d, hour: hours, minute: t.Minute(), second: t.Second()}
	if l.has[meridiem] {
		f[hour] = (hours+11)%12 + 1
	}
	if !l.has[hour] {
		f[minute] += 60 * hours
	}
	for i := range l.pieces {
		p := &l.pieces[i]
		dst = append(dst, p.lead...)
		switch p.role {
		case fraction:
			dst = appendPadded(dst, t.Nanosecond()/int(math.Pow10(9-p.width)), p.width)
		case monthName:
			dst = p.appendName(dst, m.String())
		case weekday:
			dst = p.appendName(dst, t.Weekday().String())
		case meridiem:
			dst = p.appendName(dst, [2]string{"am", "pm"}[hours/12%2])
		case zone:
			dst = p.appendZone(dst, offset)
		default:
			dst = appendPadded(dst, f[p.role], p.width)
		}
	}
	return append(dst, l.tail...)
}

func appendPadded(dst []byte, v, width int) []byte {
	if width == 2 && uint(v) < 100 {
		return append(dst, byte('0'+v/10), byte('0'+v%10))
	}
	for limit := 10; width > 1; limit, width = limit*10, width-1 {
		if v < limit {
			dst = append(dst, '0')
		}
	}
	return strconv.AppendInt(dst, int64(v), 10)
}

func (p *piece) appendName(dst []byte, name string) []byte {
	if p.width == 3 {
		name = name[:3]
	}
	if p.seen[1] < 'a' {
		name = strings.ToUpper(name)
	}
	return append(dst, name...)
}

func (p *piece) appendZone(dst []byte, offset int) []byte {
	sign := byte('+')
	if offset < 0 {
		sign, offset = '-', -offset
	}
	dst = appendPadded(append(dst, sign), offset/3600, 2)
	switch {
	case strings.HasSuffix(p.seen, ":"):
		dst = append(dst, ':')
	case p.width <= 2 && offset%3600 == 0:
		return dst
	}
	return appendPadded(dst, offset/60%60, 2)
}
