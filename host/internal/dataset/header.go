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

var errNoNumbers = errors.New("found no rows of numbers; if there are some, --separator and --header say where")

// findHead divides the sample into what is above the data and the data.
func (t *Table) findHead(rows []*source.Row) error {
	h := &t.head
	if len(rows) == 0 {
		return errors.New("it is empty")
	}
	if slices.ContainsFunc(rows, func(row *source.Row) bool { return len(row.Cells) > source.MaxColumns }) {
		return fmt.Errorf("it has more than %d columns; give each step in time a row of its own", source.MaxColumns)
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
	// A short first line gives the table's size, or is the tail of a row that a logger joined late.
	if h.header == nil && t.src.Separator != 0 && start+2 < len(rows) && len(rows[start].Cells) < len(h.shape) &&
		!slices.ContainsFunc(rows[start+1:len(rows)-1], func(row *source.Row) bool { return len(row.Cells) < len(h.shape) }) {
		start++
	}
	if start == len(rows) {
		return errNoNumbers
	}
	if h.above, t.body.start = rows[:start], rows[start].Line; h.header != nil && t.isSetting(h.header) {
		h.header, h.stack = nil, nil
	}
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

// findHeader looks upwards from the first row that fits, and returns where the data starts.
func (t *Table) findHeader(rows []*source.Row, first int) (start int) {
	h := &t.head
	if t.isNumbered(rows[first:]) {
		h.header = rows[first]
		return first + 1
	}
	top, end := t.findStack(rows[:first])
	// Rows of names with a blank line below them may be a mere title.
	if first > end && t.hasNumberedNames(rows[first-1]) && (end == 0 || !adjacent(rows[end-1], rows[end])) {
		h.header = rows[first-1]
		return first
	}
	if end == 0 || t.standsApart(rows[end-1], rows[first-1:]) {
		t.findCommentedHeader(rows[:first])
		return first
	}
	h.stack = rows[top:end]
	if t.head.shape[0] == cell.Missing && !adjacent(rows[first-1], rows[first]) {
		end = first
	}
	if h.header = t.bestNames(h.stack); top > 0 && t.isUnits(h.header) && t.hasNumberedNames(rows[top-1]) {
		h.header = rows[top-1]
	}
	for end < first && (t.isUnits(rows[end]) || t.isTitle(rows[end])) {
		end++
	}
	return end
}

// isSetting reports whether the row that would name the columns is only the last of some settings.
func (t *Table) isSetting(row *source.Row) bool {
	at, last := slices.Index(t.head.above, row), t.class(row.Cell(row.Filled()-1))
	isPair := func(row *source.Row) bool {
		return row.Filled() == 2 && t.class(row.Cells[0]) == cell.Text && t.class(row.Cells[1]).IsValue()
	}
	return last == cell.Time || last.IsValue() && isKey(row.Cells[0]) || row.Filled() == 1 && last == cell.Quantity && hasNumber(row.Cells[0]) ||
		at > 0 && at == len(t.head.above)-1 && isPair(row) && isPair(t.head.above[at-1])
}

// standsApart reports whether what might be names is a title or a setting: it does not suit
// the data, and a blank line parts the two. rows start with the last one before the data.
func (t *Table) standsApart(names *source.Row, rows []*source.Row) bool {
	if len(rows) < 3 || adjacent(rows[0], rows[1]) || !adjacent(rows[1], rows[2]) {
		return false
	}
	// Whole numbers that outnumber the names may be fractions, split at their commas.
	split := t.src.Separator == ',' && !strings.ContainsAny(rows[1].String()+rows[2].String(), `."`)
	return isKey(names.Cells[0]) && !isKey(names.Cells[names.Filled()-1]) ||
		t.src.Separator == ',' && len(names.Cells) < len(t.head.shape) && !split
}

// findStack returns the last run of rows that could name the columns. It ends at 0 if there is none.
func (t *Table) findStack(rows []*source.Row) (top, end int) {
	for end = len(rows); end > 0 && !t.isNames(rows[end-1]); {
		end--
	}
	if end > 1 && len(t.head.shape) == 1 && t.isNames(rows[end-2]) && !strings.Contains(rows[end-2].String(), " ") && hasNumber(rows[end-1].Cells[0]) {
		end-- // one word, then "about 3": a header and a spoilt value
	}
	for top = max(end-1, 0); top > 0 && t.isNames(rows[top-1]) && adjacent(rows[top-1], rows[top]); {
		top--
	}
	return top, end
}

// bestNames returns the lowest of the rows that name most columns, but none below a row of units.
func (t *Table) bestNames(stack []*source.Row) *source.Row {
	best := stack[0]
	for _, row := range stack[1:] {
		if t.isUnits(row) && t.nameScore(best) >= 0 {
			break
		}
		if t.nameScore(row) >= t.nameScore(best) {
			best = row
		}
	}
	return best
}

// isTitle reports whether row is one cell of text, in a table of several columns.
func (t *Table) isTitle(row *source.Row) bool {
	return row.Filled() == 1 && len(t.head.shape) > 1 && t.class(row.Cells[0]) == cell.Text
}

// isNames reports whether row has text, and no value, where the data has values.
func (t *Table) isNames(row *source.Row) bool {
	isRowNumbers := string(row.Cell(0)) == "#" && row.Filled() > 1 && t.src.Separator != source.Spaces
	isMarkup := strings.HasPrefix(row.String(), "```") || strings.HasPrefix(row.String(), "sep=")
	if source.IsComment(row) && !isRowNumbers || isMarkup || t.isTitle(row) {
		return false
	}
	m := t.compare(row)
	return m.values == 0 && m.texts > 0 && 2*(m.texts+m.marked) >= m.columns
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
		isSetting := strings.ContainsAny(row.String(), ":=")
		if n := row.Filled(); n > 2 && t.src.Separator == source.Spaces { // # sample rate 50
			isSetting = isSetting || t.class(row.Cells[n-1]) == cell.Numeric && t.class(row.Cells[n-2]) == cell.Text
		}
		if source.IsComment(row) && len(t.names(row)) == len(t.head.shape) && !isSetting {
			t.head.stack = append(t.head.stack, row)
		}
	}
	if t.head.stack != nil {
		t.head.header = t.bestNames(t.head.stack)
	}
}
