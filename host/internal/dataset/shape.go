package dataset

import (
	"bytes"
	"slices"

	"github.com/lightloop/lightloop/host/internal/dataset/cell"
	"github.com/lightloop/lightloop/host/internal/dataset/source"
)

// match is how a row compares with a typical one, in the columns where that has values.
type match struct{ columns, values, texts, marked int } // marked cells say "missing" in so many words

// findShape finds the commonest pattern of classes. Later rows, and rows with
// more values, count for more, so that a preamble and a footer both lose.
func (t *Table) findShape(rows []*source.Row) {
	scores, best := map[string]int{}, 0
	for i, row := range rows {
		if source.IsComment(row) && !isNumberedLabel(row) {
			continue
		}
		shape, values := make([]byte, row.Filled()), 0
		for j := range shape {
			class := t.class(row.Cells[j])
			if shape[j] = byte(class); class.IsValue() {
				values++
			}
		}
		if scores[string(shape)] += (len(rows) + 2*i) * values; scores[string(shape)] > best {
			if !row.Unended || string(shape) != string(t.head.shape) {
				t.head.width = len(row.Cells)
			}
			best, t.head.shape = scores[string(shape)], []cell.Class(string(shape))
		}
	}
}

// isNumberedLabel recognises a row that starts with a label such as #12, which is no comment.
func isNumberedLabel(row *source.Row) bool {
	return row.Filled() > 1 && len(row.Cells[0]) > 1 && isDigit(row.Cells[0][1])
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
	if end := slices.IndexFunc(rows, func(row *source.Row) bool { return t.class(row.Cell(0)) != cell.Text }); t.head.shape[0] == cell.Missing &&
		first >= 0 && end > first && !adjacent(rows[end-1], rows[end]) && t.fits(rows[end]) {
		return end // the settings have their keys in a column that the data leaves empty
	}
	for i := first + 1; i < min(len(rows)/2, first+settings) && len(t.head.shape) > 1; i++ {
		m := t.compare(rows[i])
		if m.texts < m.columns || rows[i].Filled() < len(t.head.shape) || source.IsComment(rows[i]) {
			continue
		}
		isRepeat := slices.ContainsFunc(rows[:first], func(row *source.Row) bool { return row.String() == rows[i].String() })
		next := slices.IndexFunc(rows[i:], t.fits)
		keyed := t.head.shape[0] != cell.Text && !slices.ContainsFunc(rows[first:i], func(row *source.Row) bool { return t.class(row.Cell(0)) != cell.Text })
		if !isRepeat && next > 0 && (i-first <= byChance && m.columns > 1 || keyed || !adjacent(rows[i-1], rows[i])) {
			return i + next
		}
	}
	return first
}

func adjacent(upper, lower *source.Row) bool { return upper.Line+1 == lower.Line }
