package source

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/lightloop/lightloop/host/internal/dataset/cell"
)

// Separators gives the separators by the names that users know them by.
var Separators = map[string]byte{"comma": ',', "semicolon": ';', "tab": '\t', "bar": '|', "space": Spaces, "none": None}

const (
	sniffSize = 128 << 10 // bytes in which to look for the separator
	sniffRows = 100       // of those, the last rows count: a preamble comes first
	fewRows   = 8         // the least that count, since a footer may come last
)

func (s *Source) openText(content *io.SectionReader, stream func() (io.Reader, error), separator byte) error {
	t := &text{stream: stream, content: content}
	if err := t.Rewind(); err != nil {
		return err
	}
	for t.err == nil && len(t.rest) < sniffSize {
		t.fill()
	}
	if isBinary(t.rest) {
		return errors.New("it is not .xlsx, .npy, or text in UTF-8 or in UTF-16 with a byte-order mark; export it as CSV in UTF-8")
	}
	if start := bytes.TrimSpace(t.rest); bytes.HasPrefix(start, []byte("{")) || bytes.HasPrefix(start, []byte("<?xml")) {
		return errors.New("it holds JSON or XML; export it as CSV")
	}
	if separator != 0 {
		s.useText(t, separator)
		return nil
	}
	peel, separator := findPeel(t.rest, t.err != nil)
	if peel == nil {
		s.useText(t, sniff(t.rest, t.err != nil))
		return nil
	}
	w := &wrapped{text: t, peel: peel}
	s.useText(&w.inner, separator)
	t.separate(None)
	s.reader = w
	return nil
}

// openLive waits for the first line that is neither blank nor a comment, and no longer.
func (s *Source) openLive(r io.Reader, opts Options) error {
	t, separator := &text{}, opts.Separator
	t.start(r)
	for separator == 0 {
		t.fill()
		lines := splitAll(t.rest, None, t.err != nil)
		if first := slices.IndexFunc(lines, func(r *Row) bool { return !IsComment(r) }); first >= 0 || t.err != nil || len(t.rest) > maxRowSize {
			separator = sniffLine(t.rest, first)
			if separator == Spaces && strings.EqualFold(lines[first].String(), opts.Name) {
				separator = None
			}
		}
	}
	s.useText(t, separator)
	return nil
}

func (s *Source) useText(t *text, separator byte) {
	t.separate(separator)
	s.reader, s.Separator, s.Format = t, separator, "text"
	for name, b := range Separators {
		if b == separator && b != None {
			s.Format = name + "-separated text"
		}
	}
}

// IsComment reports whether a row starts with a mark that programs put before remarks.
func IsComment(row *Row) bool {
	first := row.Cell(0)
	return len(first) > 0 && (first[0] == '#' && !cell.IsMissing(first) || first[0] == '%' || first[0] == '!' ||
		bytes.HasPrefix(first, []byte("//")) || bytes.HasPrefix(row.Raw, []byte("; ")) && first[0] == ';')
}

func isBinary(start []byte) bool {
	start = bytes.TrimRight(start[:min(len(start), 4096)], "\x00")
	controls := 0
	for _, b := range start {
		if b < '\t' || b > '\r' && b < 0x1a {
			controls++
		}
	}
	return controls > 2+len(start)/32
}

// splitAll returns the rows of sample that are not blank.
func splitAll(sample []byte, separator byte, complete bool) (rows []*Row) {
	t := &text{rest: sample}
	if complete {
		t.err = io.EOF
	}
	t.separate(separator)
	for row, err := t.Next(false); err == nil; row, err = t.Next(false) {
		if row.Filled() > 0 {
			rows = append(rows, row.Clone())
		}
	}
	return rows
}

// sniffLine finds the separator from one row alone, which is usually a header.
func sniffLine(sample []byte, index int) byte {
	for _, separator := range []byte{'\t', ';', ',', '|', Spaces} {
		if rows := splitAll(sample, separator, true); index >= 0 && index < len(rows) && len(rows[index].Cells) > 1 {
			return separator
		}
	}
	return None
}

// trial is how well one separator suits the last rows of a sample.
type trial struct {
	digits int  // digits that end up in numbers and times
	width  int  // the commonest number of cells
	steady bool // nearly every row has that width
	header int  // cells in the last row above that has no values, or 0
	padded bool // some second cell has a leading zero, as decimals do
}

func try(head, tail []byte, separator byte) trial {
	var t trial
	var classes cell.Classifier
	isValue := func(text []byte) bool { return classes.Class(text).IsValue() }
	widths, rows := map[int]int{}, 0
	for _, row := range splitAll(tail, separator, true) {
		digits := 0
		for _, text := range row.Cells {
			if isValue(text) {
				digits += countDigits(text)
			}
		}
		if digits > 0 && !IsComment(row) {
			t.digits, rows = t.digits+digits, rows+1
			t.padded = t.padded || len(row.Cell(1)) > 1 && row.Cell(1)[0] == '0'
			if widths[len(row.Cells)]++; widths[len(row.Cells)] >= widths[t.width] {
				t.width = len(row.Cells)
			}
		}
	}
	t.steady = widths[t.width] >= rows-rows/20
	for _, row := range splitAll(head, separator, true) {
		if slices.ContainsFunc(row.Cells, isValue) && len(row.Cells) == t.width {
			break
		}
		if !IsComment(row) && !slices.ContainsFunc(row.Cells, isValue) {
			t.header = len(row.Cells)
		}
	}
	if t.width == 1 && widths[t.header] > 0 { // most rows stop after their first cell
		t.width = t.header
	}
	return t
}

func countDigits(text []byte) (n int) {
	for _, b := range text {
		if b-'0' <= 9 {
			n++
		}
	}
	return n
}

// sniff chooses the separator under which most of the sample's digits make values.
func sniff(sample []byte, complete bool) byte {
	head, tail := ends(sample, complete)
	whole, comma, spaces := try(head, tail, None), try(head, tail, ','), try(head, tail, Spaces)
	best, separator := trial{}, None
	for _, candidate := range []byte{'\t', ';', '|'} {
		if !slices.Contains(tail, candidate) {
			continue
		}
		if t := try(head, tail, candidate); t.width > 1 && t.digits > best.digits && t.digits >= comma.digits {
			best, separator = t, candidate
		}
	}
	// A comma or a space may lie within one value, as in 12,5 or 1 Jan 2024.
	within := func(t trial) bool {
		return t.width < 2 || whole.digits >= t.digits && (t.header == 1 || t.header == 0 && (!t.steady || t.padded))
	}
	switch {
	case separator == '\t' && spaces.digits >= best.digits && spaces.steady && (!best.steady && spaces.width != best.width || spaces.digits > best.digits && best.header != best.width):
		return Spaces // tabs that only line up the columns
	case separator != None:
		return separator
	case !within(comma) && (comma.digits >= spaces.digits || comma.header == comma.width || spaces.width < 2):
		return ','
	case !within(spaces) && (spaces.digits > whole.digits || spaces.header == spaces.width || spaces.header == 0):
		return Spaces
	case comma.header > 1 && whole.digits < comma.digits:
		return ','
	}
	return None
}

func isBreak(r rune) bool { return r == '\r' || r == '\n' }

// ends returns the first and the last whole lines of a sample.
func ends(sample []byte, complete bool) (head, tail []byte) {
	if last := bytes.LastIndexAny(sample, "\r\n"); !complete && last > 0 {
		sample = sample[:last]
	}
	filled := len(bytes.TrimRight(sample, "\r\n,;\t "))
	if rest := bytes.IndexFunc(sample[filled:], isBreak); rest >= 0 {
		sample = sample[:filled+rest]
	}
	start, end, lines := len(sample), 0, 0
	for range bytes.FieldsFuncSeq(sample, isBreak) {
		if lines++; lines == 2*sniffRows {
			break
		}
	}
	for i := range sniffRows {
		if i < max(fewRows, lines/2) { // even in a short file, leave the preamble out
			start = max(0, bytes.LastIndexAny(bytes.TrimRight(sample[:start], "\r\n"), "\r\n"))
		}
		rest := bytes.TrimLeft(sample[end:], "\r\n")
		if end = len(sample); bytes.ContainsAny(rest, "\r\n") {
			end += bytes.IndexAny(rest, "\r\n") - len(rest)
		}
	}
	return sample[:end], sample[start:]
}
