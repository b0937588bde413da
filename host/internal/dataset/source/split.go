package source

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
)

// split takes one row from what is left, and reports whether a whole one was there.
func (t *text) split() bool {
	data, cells := t.rest, t.row.Cells[:0]
	i, breaks := 0, 0
	for last := false; !last; i++ {
		start := i
		i = t.cellEnd(data, i)
		cell := data[start:i]
		keep := true
		if n := len(cell); n == 0 || cell[0] <= '"' || cell[n-1] <= '\'' {
			var whole bool
			if cell, i, keep, whole = t.untidyCell(data, start, len(cells)); !whole {
				return false
			}
			breaks += bytes.Count(data[start:i], []byte{'\n'})
		}
		if keep {
			cells = append(cells, cell)
		}
		last = i == len(data) || isLineEnd(data[i])
	}
	end := i - 1
	if end == len(data) && !errors.Is(t.err, io.EOF) {
		return false
	}
	t.row.Cells, t.row.Raw, t.row.Line, t.row.Unended = cells, data[:end], t.line, end == len(data)
	t.line += int64(1 + breaks)
	t.afterCR = end < len(data) && data[end] == '\r'
	t.rest = data[min(i, len(data)):]
	return true
}

func isLineEnd(b byte) bool { return b == '\n' || b == '\r' }

// cellEnd finds the next byte that ends a cell, looking at eight at a time.
func (t *text) cellEnd(data []byte, i int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for i+8 <= len(data) {
		// Subtracting borrows from a byte's high bit only if the byte is the smaller.
		word := binary.LittleEndian.Uint64(data[i:])
		others := word ^ ones*uint64(t.separator)
		found := ((others-ones)&^others | (word-ones*('\r'+1))&^word) & highs
		if i += bits.TrailingZeros64(found) / 8; found != 0 {
			if t.ends[data[i]] {
				return i
			}
			i++
		}
	}
	for i < len(data) && !t.ends[data[i]] {
		i++
	}
	return i
}

// untidyCell reads a cell that is empty, padded or quoted. What ends a blank
// line, or a line of cells between spaces, is no cell to keep.
func (t *text) untidyCell(data []byte, i, before int) (cell []byte, end int, keep, whole bool) {
	i = t.skipPadding(data, i)
	if i < len(data) && data[i] == '"' {
		if cell, end, whole = t.unquote(data, i); end != i || !whole {
			return cell, end, true, whole
		}
	}
	end = t.cellEnd(data, i)
	for cell = data[i:end]; len(cell) > 0 && cell[len(cell)-1] <= ' '; {
		cell = cell[:len(cell)-1]
	}
	last := end == len(data) || isLineEnd(data[end])
	return bare(cell), end, !last || len(cell) > 0 || before > 0 && t.separator != Spaces, true
}

// bare takes off Python's single quotes, and the ="" that makes a spreadsheet keep a cell as written.
func bare(cell []byte) []byte {
	switch n := len(cell); {
	case n > 2 && cell[0] == '\'' && cell[n-1] == '\'':
		return bytes.TrimSpace(cell[1 : n-1])
	case n > 2 && cell[0] == '=' && cell[1] == '"' && cell[n-1] == '"':
		return bytes.TrimSpace(cell[2 : n-1])
	}
	return cell
}

// skipPadding passes over spaces, and the control characters that loggers leave.
func (t *text) skipPadding(data []byte, i int) int {
	for i < len(data) && data[i] <= ' ' && (!t.ends[data[i]] || t.separator == Spaces && !isLineEnd(data[i])) {
		i++
	}
	return i
}

// unquote reads the quoted cell at data[open]. A quote that is not closed at
// the end of a cell is ordinary text, and then end is open: were it allowed to
// run on, it would swallow the rows after it.
func (t *text) unquote(data []byte, open int) (cell []byte, end int, whole bool) {
	doubled := false
	for i := open + 1; i < len(data); i++ {
		switch {
		case data[i] != '"':
		case i+1 < len(data) && data[i+1] == '"':
			doubled = true
			i++
		default:
			if end = i + 1; t.separator != Spaces {
				end = t.skipPadding(data, end)
			}
			if end < len(data) && !t.ends[data[end]] {
				return nil, open, true
			}
			if cell = bytes.TrimSpace(data[open+1 : i]); doubled {
				cell = bytes.ReplaceAll(cell, []byte(`""`), []byte(`"`))
			}
			return cell, end, true
		}
	}
	return nil, open, errors.Is(t.err, io.EOF)
}
