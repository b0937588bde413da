package source

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Separators that are not a byte of the file.
const (
	Spaces byte = ' '  // runs of spaces and tabs
	None   byte = '\n' // each line is one cell
)

const (
	bufferSize = 64 << 10
	maxRowSize = 1 << 20
)

// text splits delimited text into rows. It stands in for encoding/csv, which
// knows neither runs of spaces nor lone carriage returns, allocates for every
// row, and cannot say whether a row has arrived without waiting for it.
type text struct {
	r         io.Reader
	stream    func() (io.Reader, error)
	content   *io.SectionReader
	separator byte
	ends      [256]bool // the bytes that end a cell
	buf       []byte
	rest      []byte // what is left of buf
	err       error  // from r, once rest is used up
	afterCR   bool
	line      int64
	row       Row
}

func (t *text) start(r io.Reader) {
	t.r = transform.NewReader(bufio.NewReaderSize(r, bufferSize), unicode.BOMOverride(transform.Nop))
	t.rest, t.err, t.afterCR, t.line = nil, nil, false, 1
}

func (t *text) separate(separator byte) {
	t.separator, t.ends = separator, [256]bool{'\n': true, '\r': true, '\t': separator == Spaces}
	t.ends[separator] = true
}

func (t *text) Rewind() error {
	r, err := t.stream()
	t.start(r)
	return err
}

func (t *text) Progress() float64 {
	if t.content == nil {
		return 0
	}
	at, _ := t.content.Seek(0, io.SeekCurrent) // cannot fail at the current place
	return float64(at) / float64(max(t.content.Size(), 1))
}

func (t *text) Next(wait bool) (*Row, error) {
	for {
		if t.afterCR && len(t.rest) > 0 {
			t.rest, t.afterCR = bytes.TrimPrefix(t.rest, []byte{'\n'}), false
		}
		switch {
		case len(t.rest) > 0 && t.split():
			return &t.row, nil
		case errors.Is(t.err, io.ErrUnexpectedEOF):
			return nil, fmt.Errorf("the compressed data is cut short at line %d; copy the file again", t.line)
		case t.err != nil:
			return nil, t.err
		case len(t.rest) > maxRowSize:
			return nil, fmt.Errorf("line %d is longer than 1 MB, or has a quote that is never closed; give one row a line", t.line)
		case !wait && t.content == nil:
			return nil, ErrNotYet
		}
		t.fill()
	}
}

// fill reads once, and keeps what was left.
func (t *text) fill() {
	if room := cap(t.rest) - len(t.rest); room < bufferSize/16 {
		if len(t.buf) < len(t.rest)+bufferSize {
			t.buf = make([]byte, 2*len(t.rest)+bufferSize)
		}
		t.rest = t.buf[:copy(t.buf, t.rest)]
	}
	var n int
	n, t.err = t.r.Read(t.rest[len(t.rest):cap(t.rest)])
	t.rest = t.rest[:len(t.rest)+n]
}

// split takes one row from what is left, and reports whether a whole one was there.
func (t *text) split() bool {
	data, cells, final := t.rest, t.row.Cells[:0], t.err == io.EOF
	i, breaks, quoted := 0, 0, false
	for {
		i = t.skipPadding(data, i)
		start := i
		var cell []byte
		if i < len(data) && data[i] == '"' {
			var whole bool
			if cell, i, whole = t.unquote(data, i, final); !whole {
				return false
			}
			breaks, quoted = breaks+bytes.Count(data[start:i], []byte{'\n'}), true
		}
		if i == start {
			for i < len(data) && !t.ends[data[i]] {
				i++
			}
			cell = data[start:i]
		}
		for len(cell) > 0 && cell[len(cell)-1] <= ' ' {
			cell = cell[:len(cell)-1]
		}
		last := i == len(data) || data[i] == '\n' || data[i] == '\r'
		if !last || len(cell) > 0 || quoted && len(cells) == 0 || len(cells) > 0 && t.separator != Spaces {
			cells = append(cells, cell)
		}
		if last {
			break
		}
		i++
	}
	if i == len(data) && !final {
		return false
	}
	t.row = Row{cells, data[:i], t.line, i == len(data)}
	t.line += int64(1 + breaks)
	t.afterCR = i < len(data) && data[i] == '\r'
	t.rest = data[min(i+1, len(data)):]
	return true
}

// skipPadding passes over spaces, and the control characters that loggers leave.
func (t *text) skipPadding(data []byte, i int) int {
	for i < len(data) && data[i] <= ' ' && (!t.ends[data[i]] || t.separator == Spaces && data[i] != '\n' && data[i] != '\r') {
		i++
	}
	return i
}

// unquote reads the quoted cell at data[open]. A quote that is not closed at
// the end of a cell is ordinary text, and then end is open: were it allowed to
// run on, it would swallow the rows after it.
func (t *text) unquote(data []byte, open int, final bool) (cell []byte, end int, whole bool) {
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
	return nil, open, final
}
