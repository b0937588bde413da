package dataset

import (
	"math"
	"slices"
	"strings"

	"github.com/lightloop/lightloop/host/internal/dataset/cell"
	"github.com/lightloop/lightloop/host/internal/dataset/source"
)

// footerRows is the most rows that may follow the data.
const footerRows = 100

// dismiss reports whether an unusual row is a repeat of the header, a last row
// that was cut off, or the start of a footer. It notes what it leaves out.
func (t *Table) dismiss(row *source.Row, failed bool) (bool, error) {
	isData := t.isData(row)
	if (failed || !isData) && t.repeatsHeader(row) {
		t.repeated.add(row.Line, 1)
		return true, nil
	}
	if row.Unended && (isData || t.opts.Live) && t.isCut(row, failed) {
		t.noteEnd(row, 1)
		return true, nil
	}
	if isData || t.opts.Live || t.previous == 0 || row.Line < t.body.cleared {
		return false, nil
	}
	row = row.Clone()
	rest, isEnd, err := t.body.trailing(footerRows, t.isData)
	if isEnd {
		t.noteEnd(row, 1+rest)
	}
	return isEnd, err
}

func (t *Table) noteEnd(row *source.Row, count int) {
	switch {
	case count > 1:
		t.note("left out the last %d rows, from line %d, which are not data: %.60q", count, row.Line, row)
	case t.class(row.Cell(0)).IsValue() || row.Unended && isDigit(row.String()[0]):
		t.note("left out the last row, line %d, which is cut off: %.60q", row.Line, row)
	default:
		t.note("left out the last row, line %d, which is not data: %.60q", row.Line, row)
	}
}

func (t *Table) repeatsHeader(row *source.Row) bool {
	text := row.String()
	return slices.ContainsFunc(t.head.above, func(above *source.Row) bool { return above.String() == text })
}

var totals = cell.Words("total totals sum summe gesamt mean average avg median min max minimum maximum std count grandtotal")

// isTotal reports whether a row is labelled as one that sums up the others.
func isTotal(row *source.Row) bool {
	label := row.Cell(0)
	return len(label) > 2 && len(label) < 16 && label[0] >= 'A' && totals[fold(string(label))]
}

// runningSum recognises a row of totals that has no label.
type runningSum struct {
	total, largest float64
	count          int
}

// add reports whether v is the sum of the values before it, and far larger than any of them.
func (s *runningSum) add(v float64) (isSum bool) {
	if size := math.Abs(v); size > s.largest {
		isSum = s.count >= enoughCells && size > 3*s.largest && math.Abs(v-s.total) <= 1e-4*size
		s.largest = size
	}
	if !math.IsNaN(v) {
		s.total, s.count = s.total+v, s.count+1
	}
	return isSum
}

// dismissSum leaves out the row of totals on this line, if no more than a few other figures follow it.
func (t *Table) dismissSum(line int64) (bool, error) {
	const otherFigures = 5
	if t.opts.Live {
		return false, nil
	}
	rest, isEnd, err := t.body.trailing(otherFigures, func(*source.Row) bool { return false })
	if isEnd {
		t.note("left out %s from line %d, which holds the sum of the rows above it", counted(int64(1+rest), "row"), line)
	}
	return isEnd, err
}

// isData reports whether a row has the frame of one, whatever its values: its
// time, or else something other than words where a number should lead it.
func (t *Table) isData(row *source.Row) bool {
	if row.Filled() == 0 {
		return true
	}
	first := row.Cell(0)
	if len(row.Cells) < t.need && t.short.count == 0 && t.src.Separator != 0 || isTotal(row) {
		return false
	}
	if t.time.parts != nil {
		when, err := t.stamp(row)
		return when.Known() || err == nil && t.untimed
	}
	lead := slices.IndexFunc(t.Columns, func(c Column) bool { return c.numeric })
	if lead < 0 || t.class(row.Cell(lead)) == cell.Text {
		return false
	}
	return len(row.Cell(lead)) > 0 || t.class(first) != cell.Text || row.Filled() > 1
}

// isCut reports whether the file, which has no last line end, stops within its
// last value: the value is broken, or it is shorter than all those above it.
func (t *Table) isCut(row *source.Row, failed bool) bool {
	if len(row.Cells) != t.need || t.need == 0 {
		return len(row.Cells) < t.need
	}
	last, p := row.Cells[t.need-1], &t.Columns[t.need-1].profile
	if failed {
		return strings.Trim(string(last), `"+-.,0123456789eE`) == "" && t.class(last) == cell.Text
	}
	lostSeparators := t.previous > t.need && t.head.width > t.need && t.Columns[len(t.Columns)-1].Kind != Text
	return lostSeparators || p.numbers > enoughCells && t.class(last).IsValue() && decimals(last) < p.decimals
}
