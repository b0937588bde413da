// Package cell reads the text of one cell: a number as people and spreadsheets
// write it, a spelling of "missing", or the name of a unit.
package cell

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Plain reads the commonest form quickly: a sign, digits around the decimal
// mark, and an exponent. A mark of 0 admits whole numbers only.
func Plain(text []byte, mark byte) (float64, bool) {
	rest, negative := cutSign(text)
	var mantissa uint64
	i, point := 0, -1
	for ; i < len(rest); i++ {
		if d := rest[i] - '0'; d <= 9 {
			mantissa = mantissa*10 + uint64(d)
		} else if rest[i] == mark && point < 0 && mark != 0 {
			point = i
		} else {
			break
		}
	}
	digits, scale := i, 0
	if point >= 0 {
		digits, scale = i-1, point+1-i
	}
	if i < len(rest) {
		power, ok := exponent(rest[i:])
		if !ok {
			return 0, false
		}
		scale += power
	}
	if digits == 0 {
		return 0, false
	}
	// One multiplication or division rounds correctly only if both operands are exact.
	if digits > 19 || mantissa >= 1<<53 || scale < -22 || scale > 22 {
		return long(text, mark), true
	}
	v := float64(int64(mantissa))
	if scale < 0 {
		v /= powers[-scale]
	} else {
		v *= powers[scale]
	}
	if negative {
		v = -v
	}
	return v, true
}

var powers = [...]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

func cutSign(text []byte) (rest []byte, negative bool) {
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		return text[1:], text[0] == '-'
	}
	return text, false
}

func exponent(text []byte) (power int, ok bool) {
	digits, negative := cutSign(text[1:])
	if text[0]|0x20 != 'e' || len(digits) == 0 || len(digits) > 4 {
		return 0, false
	}
	for _, c := range digits {
		if c-'0' > 9 {
			return 0, false
		}
		power = power*10 + int(c-'0')
	}
	if negative {
		power = -power
	}
	return power, true
}

// long converts text that Plain has checked. Overflow is NaN, a missing value.
func long(text []byte, mark byte) float64 {
	if mark == ',' {
		text = bytes.Replace(text, []byte{','}, []byte{'.'}, 1)
	}
	v, err := strconv.ParseFloat(string(text), 64)
	if err != nil {
		return math.NaN()
	}
	return v
}

// Number reads any form: Plain's, thousands marks, accountants' negatives,
// Fortran's exponents, true and false, a currency or unit beside the digits,
// and a name before them, which counts as part of the unit.
func Number(text []byte, mark byte) (v float64, unit string, ok bool) {
	if v, ok = Plain(text, mark); ok {
		return v, "", true
	}
	if !bytes.ContainsAny(text, "0123456789０１２３４５６７８９") {
		if bytes.EqualFold(text, []byte("true")) {
			return 1, "", true
		}
		return 0, "", bytes.EqualFold(text, []byte("false"))
	}
	if text[0]-'0' <= 9 && (bytes.IndexByte(text, ':') > 0 || bytes.Count(text, []byte{'/'}) > 1 && text[len(text)-1]-'0' <= 9) { // a time
		return 0, "", false
	}
	s := string(text)
	if utf8.RuneCount(text) != len(text) {
		s = strings.TrimSpace(typography.Replace(width.Fold.String(s)))
	}
	key, s := CutKey(s)
	if len(s) > 2 && (s[0] == '+' || s[0] == '-') { // some loggers pad between sign and digits
		s = s[:1] + strings.TrimLeft(s[1:], " ")
	}
	s, negative := cutNegative(s)
	if s, unit = cutUnit(s); !negative {
		s, negative = cutNegative(s)
	}
	if key != "" {
		unit = key + "=" + unit
	}
	if s == "" || strings.ContainsAny(s[:1], "+-") && negative {
		return 0, "", false
	}
	v, ok = Plain([]byte(fortran.Replace(ungroup(s, mark))), mark)
	if negative {
		v = -v
	}
	return v, unit, ok
}

var (
	typography = strings.NewReplacer("\u2212", "-", "\u2013", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "\u2019", "'")
	fortran    = strings.NewReplacer("D+", "e+", "D-", "e-")
)

// CutKey parts a cell such as temp=21.5 or Temp: 21.5 into its name and its value. Any other has no name.
func CutKey(s string) (key, value string) {
	at := strings.IndexFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
	if at < 1 || s[0] < 'A' || s[at] != ':' && s[at] != '=' {
		return "", s
	}
	return s[:at], strings.TrimLeft(s[at+1:], " ")
}

func cutNegative(s string) (rest string, negative bool) {
	switch last := len(s) - 1; {
	case last < 1:
	case s[0] == '-':
		return s[1:], true
	case s[last] == '-':
		return s[:last], true
	case s[0] == '(' && s[last] == ')':
		return s[1:last], true
	}
	return s, false
}

func cutUnit(s string) (rest, unit string) {
	if rest = strings.TrimLeft(s, currencies); rest != s {
		return strings.TrimSpace(rest), s[:len(s)-len(rest)]
	}
	end := strings.LastIndexAny(s, "0123456789") + 1
	if unit = strings.TrimSpace(s[end:]); isSymbol(unit) {
		return s[:end], unit
	}
	return s, ""
}

// ungroup removes thousands marks if they stand where thousands marks would,
// and otherwise leaves s as it is.
func ungroup(s string, mark byte) string {
	at := strings.IndexAny(s, ".,' ")
	if at < 1 || at > 3 || s[at] == mark || s[0] == '0' || mark == 0 {
		return s
	}
	whole, _, _ := strings.Cut(s, string(mark))
	groups := strings.Split(whole, s[at:at+1])
	for i, group := range groups[1:] {
		lakh := len(group) == 2 && s[at] == ',' && i+2 < len(groups) // India's 12,34,567
		if (len(group) != 3 && !lakh) || strings.Trim(group, "0123456789") != "" {
			return s
		}
	}
	return strings.Join(groups, "") + s[len(whole):]
}

// Reading is the set of decimal marks under which a text is a number.
type Reading int

// The readings.
const (
	NoNumber Reading = iota
	Whole            // the same under either mark
	Point            // only with a decimal point: 12.5 or 1,234.5
	Comma            // only with a decimal comma: 12,5 or 1.234,5
	Either           // a different number under each: 1.234 or 1,234
)

// Read says how text can be read as a number, and with what unit.
func Read(text []byte) (reading Reading, unit string) {
	if at := bytes.IndexAny(text, ".,"); at >= 0 && len(text)-at != len(".000") && !bytes.ContainsAny(text, "eE") { // no thousands mark
		if _, ok := Plain(text, text[at]); ok && text[at] == '.' {
			return Point, ""
		} else if ok {
			return Comma, ""
		}
	}
	p, unit, point := Number(text, '.')
	if point && !bytes.ContainsAny(text, ".,．，") {
		return Whole, unit
	}
	c, commaUnit, comma := Number(text, ',')
	switch {
	case point && comma && p != c:
		return Either, unit
	case point:
		return Point, unit
	case comma:
		return Comma, commaUnit
	}
	return NoNumber, ""
}
