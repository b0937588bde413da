// Package output writes what the commands produce: CSV rows, .npy arrays and
// text for terminals. Names and labels come from users' files, so everything
// here keeps them from acting as spreadsheet formulas or terminal escapes.
package output

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable returns s with control characters, direction overrides and bytes
// that are not UTF-8 spelt out as Go escapes, so that a terminal only shows it.
func Printable(s string) string {
	var out strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if (r == utf8.RuneError && size == 1) || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			out.WriteString(strings.Trim(strconv.QuoteToASCII(s[:size]), `"`))
		} else {
			out.WriteString(s[:size])
		}
		s = s[size:]
	}
	return out.String()
}
