package clock

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// role is what one piece of a written time stands for.
type role uint8

const (
	year role = iota
	month
	day
	hour
	minute
	second
	fraction
	shortYear
	quarter
	monthName
	weekday
	meridiem
	zone
	number // digits whose role is not known yet
	roles
)

// piece is one field of a written time, with the fixed text before it.
type piece struct {
	lead  string
	role  role
	width int    // digits to pad to; for a name, its letters
	limit int    // most digits to read
	seen  string // as first written
}

// layout is one spelling of times. It both reads and writes them.
type layout struct {
	pieces  []piece
	tail    string
	has     [roles]bool
	last    fields // as last read
	date    []byte // the text last read before the hour, which seldom changes
	hourAt  int    // the hour's place among the pieces
	retired bool   // it only writes now
}

func (l *layout) hasDate() bool { return l.has[month] || l.has[monthName] || l.has[quarter] }

// learn works out the layout of text, or returns nil if it is not shaped like a time.
func learn(text string, order Order) *layout {
	l := tokenise(text)
	if l == nil {
		return nil
	}
	if !l.placeDate(l.placeClock(order), order) {
		return nil
	}
	for _, p := range l.pieces {
		l.has[p.role] = true
	}
	if l.has[number] || !l.hasDate() && (!l.has[minute] || l.pieces[0].role == meridiem) { // pm2.5 is no time
		return nil
	}
	if !l.hasDate() && !l.has[meridiem] && !strings.Contains(text, ":") && (!l.has[second] || l.pieces[0].lead+l.tail != "") {
		return nil // nor is ~2.5, or 1.5-2.5
	}
	return l
}

const (
	longest   = 64 // bytes in a written time
	maxDigits = 9  // in a field, unless fields run together
	digits    = "0123456789"
)

func isDigit(c byte) bool  { return c-'0' <= 9 }
func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

// tokenise cuts text into numbers and known words. Other text must be punctuation.
func tokenise(text string) *layout {
	if len(text) > longest || !strings.ContainsAny(text, digits) || strings.Contains(text, `"`) {
		return nil
	}
	l := &layout{last: fields{year: 2000, month: 1, day: 1}} // a leap year, for dates written without one
	for text != "" {
		n, like := 1, isLetter
		if isDigit(text[0]) {
			like = isDigit
		}
		for like(text[0]) && n < len(text) && like(text[n]) {
			n++
		}
		token := text[:n]
		text = text[n:]
		role, isField := roleOf(token)
		switch {
		case isField:
			l.pieces = append(l.pieces, piece{l.tail, role, n, maxDigits, token})
			l.tail = ""
		case isLetter(token[0]) && !isFiller(token, len(l.pieces)):
			return nil
		default:
			l.tail += token
		}
	}
	l.unpack()
	return l
}

func roleOf(token string) (role, bool) {
	switch {
	case isDigit(token[0]):
		return number, true
	case monthNamed(token) != 0:
		return monthName, true
	case strings.EqualFold(token, "am") || strings.EqualFold(token, "pm"):
		return meridiem, true
	}
	for d := range time.Weekday(7) {
		if abbreviates(token, d.String()) {
			return weekday, true
		}
	}
	return 0, false
}

// isFiller reports whether a word may stand in a time without changing it.
// A zone's name is such a word: the time is then taken as it reads on the wall.
func isFiller(word string, piecesBefore int) bool {
	return word == "Q" || piecesBefore > 0 && slices.Contains([]string{"T", "M", "Z", "at"}, word) ||
		piecesBefore > 1 && len(word) >= 3 && len(word) <= 4 && word == strings.ToUpper(word)
}

func monthNamed(word string) int {
	for m := time.January; m <= time.December; m++ {
		if abbreviates(word, m.String()) {
			return int(m)
		}
	}
	return 0
}

func abbreviates(word, name string) bool {
	return len(word) >= 3 && len(word) <= len(name) && strings.EqualFold(word, name[:len(word)])
}

// unpack splits digits that run together, as in 20240131T235959, into their fields.
func (l *layout) unpack() {
	var pieces []piece
	for i, p := range l.pieces {
		first := 0
		switch n := len(p.seen); {
		case p.role != number || n%2 == 1:
		case i == 0 && n >= 6 && n <= 14:
			first = 4
		case len(pieces) == 3 && (n == 4 || n == 6) && pieces[0].role == number && !strings.Contains(pieces[1].lead+pieces[2].lead, ":") &&
			len(p.lead) == 1 && strings.ContainsAny(p.lead, "T _:"):
			first = 2
		}
		if first == 0 {
			pieces = append(pieces, p)
		}
		for lead, rest, n := p.lead, p.seen, first; first > 0 && rest != ""; lead, rest, n = "", rest[n:], 2 {
			pieces = append(pieces, piece{lead, number, n, n, rest[:n]})
		}
	}
	l.pieces = pieces
}

// placeClock gives roles to the time of day, and returns the pieces left for the date.
func (l *layout) placeClock(order Order) (date []*piece) {
	previous, found := number, false
	for i := 0; i < len(l.pieces); i++ {
		p, following := &l.pieces[i], ""
		if i+1 < len(l.pieces) {
			following = l.pieces[i+1].lead
		}
		beforeColon := following == ":" && p.limit == maxDigits && (p.width < 4 || i == 0)
		switch {
		case p.role != number:
		case !found && (len(date) == 3 || beforeColon || order == DottedTime && following == "."):
			p.role, found = hour, true
		case p.continues(previous, l.pieces[max(i-1, 0)].lead):
			p.role = previous + 1
		case found && previous != number && previous > hour && (strings.HasSuffix(p.lead, "+") || strings.HasSuffix(p.lead, "-")):
			p.role, p.lead = zone, p.lead[:len(p.lead)-1]
			if following == ":" {
				p.seen += ":"
				l.pieces = slices.Delete(l.pieces, i+1, i+2)
			}
		}
		if previous = p.role; p.role == number || p.role == monthName {
			date = append(date, p)
		}
	}
	// A stopwatch's 12:34.5 has no hours.
	if p := l.pieces; len(p) == 3 && p[1].lead == ":" && p[2].lead == "." {
		p[0].role, p[1].role, p[2].role = minute, second, fraction
	}
	return date
}

// continues reports whether p is the next finer field of a time of day. A dash
// before the seconds is a zone's sign, unless one came before the minutes too.
func (p *piece) continues(previous role, previousLead string) bool {
	switch previous {
	case hour, minute:
		stopwatch := previous == minute && previousLead == ":"
		return p.lead == ":" || p.lead == "" || p.lead == "." && (p.width == 2 || stopwatch) || p.lead == "-" && (previous == hour || previousLead == "-")
	case second:
		return p.lead == "." || p.lead == "," || p.lead == ":"
	}
	return false
}

// placeDate gives roles to the pieces of the date.
func (l *layout) placeDate(date []*piece, order Order) bool {
	shape := ""
	for i, p := range date {
		switch {
		case p.role == monthName:
			shape += "M"
		case strings.HasSuffix(p.lead, "Q"):
			shape += "Q"
		case p.width == 4:
			shape += "Y"
		case p.width <= 2:
			shape += "n"
		default:
			return false
		}
		if i > 0 && !strings.ContainsAny(shape, "MQ") && !joinsDate(p.lead, len(date)) {
			return false
		}
	}
	fields, ok := dateShapes[shape]
	if !ok {
		fields, ok = orderedShapes[order][shape]
	}
	if shape == "Mn" && len(l.pieces) == 2 && date[1].lead != " " { // a spreadsheet's Jan-49
		fields = []role{monthName, shortYear}
	}
	unpadded := slices.ContainsFunc(date, func(p *piece) bool { return p.width == 1 })
	for i, role := range fields {
		if unpadded && (role == day || role == month) {
			date[i].width = 1
		}
		if date[i].role = role; role == shortYear && date[i].width != 2 {
			return false
		}
	}
	return ok
}

// joinsDate reports whether lead can stand between two of a date's numbers.
// Spaces and commas cannot, or any row of small numbers would be a date.
func joinsDate(lead string, fields int) bool {
	first, _ := utf8.DecodeRuneInString(lead)
	return lead == "" || strings.ContainsRune("-/_M年月년월", first) && len(lead) <= 4 || first == '.' && fields == 3
}

// In a shape, Y is four digits, n one or two, M a month's name and Q a quarter.
var (
	dateShapes = map[string][]role{
		"":    nil,
		"Ynn": {year, month, day}, "Yn": {year, month}, "nY": {month, year},
		"YQ": {year, quarter}, "QY": {quarter, year},
		"nMY": {day, monthName, year}, "MnY": {monthName, day, year}, "YMn": {year, monthName, day},
		"nMn": {day, monthName, shortYear}, "Mnn": {monthName, day, shortYear},
		"MY": {monthName, year}, "YM": {year, monthName}, "Mn": {monthName, day}, "nM": {day, monthName},
	}
	orderedShapes = map[Order]map[string][]role{
		DayFirst:   {"nnY": {day, month, year}, "nnn": {day, month, shortYear}},
		MonthFirst: {"nnY": {month, day, year}, "nnn": {month, day, shortYear}},
		YearFirst:  {"nnn": {shortYear, month, day}},
	}
)
