package source

import (
	"bytes"
	"io"
	"slices"
)

// peel takes off what a program put around a whole row. It reports whether there was any.
type peel func(line []byte, separator byte) (row []byte, ok bool)

var peels = []peel{peelQuotes, peelBrackets, peelArrow}

// peelQuotes undoes a spreadsheet that took each line as one cell, and saved it so.
func peelQuotes(line []byte, _ byte) ([]byte, bool) {
	inner, opens := bytes.CutPrefix(line, []byte(`"`))
	inner, closes := bytes.CutSuffix(inner, []byte(`"`))
	if !opens || !closes || bytes.Count(inner, []byte(`"`)) != 2*bytes.Count(inner, []byte(`""`)) {
		return line, false
	}
	return bytes.ReplaceAll(inner, []byte(`""`), []byte(`"`)), true
}

// peelBrackets reads lists and tuples as Python prints them.
func peelBrackets(line []byte, _ byte) ([]byte, bool) {
	inner := bytes.TrimRight(line, ", ")
	if inner = bytes.TrimSpace(inner); len(inner) < 2 || !bytes.ContainsAny(inner[:1], "[(") || !bytes.ContainsAny(inner[len(inner)-1:], "])") {
		return line, false
	}
	if inner = bytes.Trim(inner, "[]()"); bytes.ContainsAny(inner, "[]()") {
		return line, false
	}
	return inner, bytes.ContainsAny(inner, ", ") // (5) alone is an accountant's negative
}

// peelArrow makes a cell of the time that the Arduino serial monitor puts before each line.
func peelArrow(line []byte, separator byte) ([]byte, bool) {
	when, rest, ok := bytes.Cut(line, []byte(" -> "))
	if !ok || len(when) != len("23:59:59.999") {
		return line, false
	}
	if separator == 0 { // it is still to be found, from the rest
		return rest, true
	}
	return slices.Concat(when, []byte{separator}, rest), true
}

// findPeel returns the peel that suits most of a sample's last lines and
// uncovers several columns, with the separator between those, or nil.
func findPeel(sample []byte, complete bool) (peel, byte) {
	_, tail := ends(sample, complete)
	last := bytes.FieldsFunc(tail, isBreak)
	for i, p := range peels {
		others := slices.DeleteFunc(slices.Clone(last), func(line []byte) bool { _, ok := p(line, 0); return ok })
		if len(others) >= len(last)-len(last)/2 || 2*try(tail, tail, None).digits > countDigits(tail) { // "12,5" is one number
			continue
		}
		var peeled []byte
		for _, line := range bytes.FieldsFunc(sample, isBreak) {
			row, _ := p(line, 0)
			peeled = append(append(peeled, row...), '\n')
		}
		if separator := sniff(peeled, true); separator != None {
			return p, separator
		} else if i == len(peels)-1 {
			return p, '\t'
		}
	}
	return nil, 0
}

// wrapped reads text a line at a time, and splits each line once it is peeled.
type wrapped struct {
	*text
	peel  peel
	inner text
}

func (w *wrapped) Next(wait bool) (*Row, error) {
	row, err := w.text.Next(wait)
	if err != nil {
		return nil, err
	}
	w.inner.rest, _ = w.peel(row.Raw, w.inner.separator)
	w.inner.err = io.EOF
	w.inner.split()
	w.inner.row.Line, w.inner.row.Unended = row.Line, row.Unended
	return &w.inner.row, nil
}
