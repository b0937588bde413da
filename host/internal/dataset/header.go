package dataset

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lightloop/lightloop/host/internal/dataset/cell"
	"github.com/lightloop/lightloop/host/internal/dataset/source"
)

// head is what stands above the data.
type head struct {
	shape  []cell.Class  // of a typical row of data
	width  int           // cells in such a row, empty ones included
	header *source.Row   // the row of names, if there is one
	stack  []*source.Row // the header and its neighbours: units, and names of groups
	above  []*source.Row // every row before the data
}

// match is how a row compares with a typical one, in the columns where that has values.
type match struct{ columns, values, texts, marked int } // marked cells say "missing" in so many words

var errNoNumbers = errors.New("found no rows of numbers; if there are some, --separator and --header say where")

// findHead divides the sample into what is above the data and the data.
func (t *Table) findHead(rows []*source.Row) error {
	h := &t.head
	if len(rows) == 0 {
		return errors.New("it is empty")
	}
	if t.opts.header > 0 || rows[0].Line == 0 { // an array's names are line 0
		return t.useHeader(rows, t.opts.header)
	}
	if t.findShape(rows); h.shape == nil {
		return errNoNumbers
	}
	start := t.firstData(rows)
	if t.opts.header == 0 {
		start = t.findHeader(rows, start)
	}
	for h.header == nil && start > 0 && t.isBareData(rows[start-1]) {
		start--
	}
	if start == len(rows) {
		return errNoNumbers
	}
	h.above, t.body.start = rows[:start], rows[start].Line
	return nil
}

// useHeader takes the given line as the header, with any units below it.
func (t *Table) useHeader(rows []*source.Row, line int64) error {
	h := &t.head
	at := slices.IndexFunc(rows, func(row *source.Row) bool { return row.Line == line })
	if at < 0 {
		return fmt.Errorf("line %d is blank, or not among the first %d rows, so it cannot be the header", line, len(rows))
	}
	if t.findShape(rows[at+1:]); h.shape == nil {
		return errNoNumbers
	}
	start := at + 1
	for t.isUnits(rows[start]) {
		start++
	}
	h.header, h.stack, h.above, t.body.start = rows[at], rows[at:start], rows[:start], rows[start-1].Line+1
	return nil
}

// findShape finds the commonest pattern of classes. Later rows, and rows with
// more values, count for more, so that a preamble and a footer both lose.
func (t *Table) findShape(rows []*source.Row) {
	scores, best := map[string]int{}, 0
	for i, row := range rows {
		shape, values := make([]byte, row.Filled()), 0
		for j := range shape {
			class := t.class(row.Cells[j])
			if shape[j] = byte(class); class.IsValue() {
				values++
			}
		}
		if source.IsComment(row) && (len(shape) == 1 || !isDigit(row.Cells[0][len(row.Cells[0])-1]) || bytes.Contains(row.Cells[0], []byte{' '})) {
			continue
		}
		if scores[string(shape)] += (len(rows) + 2*i) * values; scores[string(shape)] > best {
			if !row.Unended || string(shape) != string(t.head.shape) {
				t.head.width = len(row.Cells)
			}
			best, t.head.shape = scores[string(shape)], []cell.Class(string(shape))
		}
	}
}

func isDigit(b byte) bool { return b-'0' <= 9 }

func (t *Table) compare(row *source.Row) (m match) {
	for i, usual := range t.head.shape {
		if !usual.IsValue() {
			continue
		}
		m.columns++
		switch class := t.class(row.Cell(i)); {
		case class == usual || class == cell.Numeric && usual == cell.Quantity:
			m.values++
		case class != cell.Missing:
			m.texts++
		case len(row.Cell(i)) > 0:
			m.marked++
		}
	}
	return m
}

// fits reports whether row is data beyond doubt.
func (t *Table) fits(row *source.Row) bool {
	m := t.compare(row)
	return m.values > 0 && m.texts == 0 && (2*m.values > m.columns || len(row.Cells) >= len(t.head.shape))
}

// isBareData reports whether row, just above the data of a file without a
// header, belongs to the data although it does not fit.
func (t *Table) isBareData(row *source.Row) bool {
	m := t.compare(row)
	return !source.IsComment(row) && (m.texts == 0 && m.marked > 0 && len(row.Cells) == t.head.width || t.isSpoilt(row))
}

// isSpoilt reports whether row looks like data with a bad cell, rather than
// like names. Such a row must reach Read, which will say what is wrong with it.
func (t *Table) isSpoilt(row *source.Row) bool {
	m := t.compare(row)
	first := row.Cell(slices.IndexFunc(t.head.shape, cell.Class.IsValue))
	return m.values > 0 && m.texts > 0 && len(row.Cells) == t.head.width && (t.class(first) != cell.Text || hasNumber(first))
}

func hasNumber(text []byte) bool {
	return isDigit(text[0]) || slices.ContainsFunc(bytes.Fields(text), func(word []byte) bool {
		reading, _ := cell.Read(bytes.TrimLeft(word, "<>~"))
		return reading != cell.NoNumber
	})
}

// firstData returns the first row that fits. A row or two that fit by chance,
// in a small table of settings above the real header, are passed over.
func (t *Table) firstData(rows []*source.Row) int {
	const byChance, settings = 2, 50 // rows that may be passed over: anywhere, and above a blank line
	first := slices.IndexFunc(rows, t.fits)
	for i := first + 1; i < min(len(rows)/2, first+settings) && len(t.head.shape) > 1; i++ {
		isRepeat := slices.ContainsFunc(rows[:first], func(row *source.Row) bool { return row.String() == rows[i].String() })
		m := t.compare(rows[i])
		if m.texts == m.columns && rows[i].Filled() >= len(t.head.shape) && !isRepeat && !source.IsComment(rows[i]) &&
			(i-first <= byChance && m.columns > 1 || rows[i].Line > rows[i-1].Line+1) {
			if next := slices.IndexFunc(rows[i:], t.fits); next > 0 {
				return i + next
			}
		}
	}
	return first
}

// findHeader looks upwards from the first row that fits, and returns where the data starts.
func (t *Table) findHeader(rows []*source.Row, first int) (start int) {
	h := &t.head
	if t.isNumbered(rows[first:]) {
		h.header = rows[first]
		return first + 1
	}
	end := first // of the stack of header rows
	for end > 0 && !t.isNames(rows[end-1]) {
		end--
	}
	if end > 1 && len(h.shape) == 1 && t.isNames(rows[end-2]) && !bytes.Contains(rows[end-2].Cells[0], []byte{' '}) && hasNumber(rows[end-1].Cells[0]) {
		end-- // one word, then "about 3": a header and a spoilt value
	}
	top := end
	for top > 0 && t.isNames(rows[top-1]) && (top == end || rows[top-1].Line+1 == rows[top].Line) {
		top--
	}
	h.stack = rows[top:end]
	for _, row := range h.stack {
		if h.header != nil && t.isUnits(row) && t.nameScore(h.header) >= 0 {
			break // names come before their units
		}
		if h.header == nil || t.nameScore(row) >= t.nameScore(h.header) {
			h.header = row
		}
	}
	switch {
	case h.header == nil && first > 0 && t.hasNumberedNames(rows[first-1]):
		h.header = rows[first-1]
		return first
	case h.header == nil:
		t.findCommentedHeader(rows[:first])
		return first
	case top > 0 && t.isUnits(h.header) && t.hasNumberedNames(rows[top-1]):
		h.header = rows[top-1]
	case end < first && rows[end].Line > rows[end-1].Line+1 && t.hasNumberedNames(rows[first-1]):
		h.header, h.stack = rows[first-1], nil // what looked like names was a title
		return first
	}
	for end < first && (t.isUnits(rows[end]) || rows[end].Filled() == 1 && len(h.shape) > 1 && t.class(rows[end].Cells[0]) == cell.Text) {
		end++
	}
	return end
}

// isNames reports whether row has text, and no value, where the data has values.
func (t *Table) isNames(row *source.Row) bool {
	m := t.compare(row)
	isTitle := row.Filled() == 1 && len(t.head.shape) > 1 && (t.src.Separator != source.Spaces || t.head.shape[0] != cell.Time)
	isRemark := source.IsComment(row) && (string(row.Cells[0]) != "#" || t.src.Separator == source.Spaces || row.Filled() == 1)
	return m.values == 0 && m.texts > 0 && 2*(m.texts+m.marked) >= m.columns && !isTitle && !isRemark &&
		!strings.HasPrefix(row.String(), "```") && !strings.HasPrefix(row.String(), "sep=")
}

// hasNumberedNames recognises a header such as time,1,2.
func (t *Table) hasNumberedNames(row *source.Row) bool {
	m := t.compare(row)
	return m.values > 0 && m.texts > 0 && row.Filled() == len(t.head.shape) && !t.isSpoilt(row) && !source.IsComment(row) && !isKey(row.Cells[0])
}

func isKey(text []byte) bool {
	return bytes.HasSuffix(text, []byte{':'}) || bytes.HasSuffix(text, []byte{'='})
}

// isNumbered recognises names that count, such as 0,1,2 or a run of years,
// when they stand above fractions or after the empty name of pandas's index.
func (t *Table) isNumbered(rows []*source.Row) bool {
	if len(rows) < 2 || rows[0].Line != 1 {
		return false
	}
	indexed := len(rows[0].Cells[0]) == 0 && t.head.shape[0] != cell.Missing
	var names []int
	fractions := 0
	for i, class := range t.head.shape {
		if !class.IsValue() || indexed && i == 0 {
			continue
		}
		name, err := strconv.Atoi(string(rows[0].Cell(i)))
		if err != nil || len(names) > 0 && name != names[len(names)-1]+1 {
			return false
		}
		if names = append(names, name); decimals(rows[1].Cell(i)) > 0 {
			fractions++
		}
	}
	return indexed && len(names) > 0 && names[0] == 0 || len(names) > 2 && fractions == len(names)
}

// isUnits reports whether at least half of what row says, above values, is units.
func (t *Table) isUnits(row *source.Row) bool {
	units, others := 0, 0
	for i, text := range row.Cells {
		switch {
		case len(text) == 0 || t.head.shape != nil && (i >= len(t.head.shape) || !t.head.shape[i].IsValue()):
		case t.class(text).IsValue():
			return false
		case cell.IsUnit(string(text)) && (len(row.Cells) > 1 || !cell.IsMissing(text)):
			units++
		default:
			others++
		}
	}
	return units > 0 && units >= others
}

// nameScore counts the different names that row would give to the columns of values.
func (t *Table) nameScore(row *source.Row) int {
	if isKey(row.Cells[0]) {
		return -1
	}
	distinct := map[string]bool{}
	for i, name := range t.names(row) {
		if i < len(t.head.shape) && t.head.shape[i].IsValue() && name != "" {
			distinct[name] = true
		}
	}
	if t.isUnits(row) {
		return min(len(distinct), 1) - 1
	}
	return len(distinct)
}

// findCommentedHeader takes the names from a comment, where NumPy and gnuplot put them.
func (t *Table) findCommentedHeader(above []*source.Row) {
	for _, row := range above[max(0, len(above)-2):] {
		isNames := source.IsComment(row) && len(t.names(row)) == len(t.head.shape) && !strings.ContainsAny(row.String(), ":=")
		if isNames && (t.head.header == nil || t.nameScore(row) > t.nameScore(t.head.header) || !t.isUnits(row) && !t.isUnits(t.head.header)) {
			t.head.header = row
		}
	}
}
