package source

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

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
	buffered := bufio.NewReaderSize(r, bufferSize)
	t.r = buffered
	// The decoder waits for three bytes, which a live header may not have. An error will come again.
	if first, err := buffered.Peek(1); err == nil && first[0] >= utf8.RuneSelf {
		t.r = transform.NewReader(buffered, unicode.BOMOverride(transform.Nop))
	}
	t.rest, t.err, t.afterCR, t.line = nil, nil, false, 1
}

func (t *text) separate(separator byte) {
	t.separator, t.ends = separator, [256]bool{'\n': true, '\r': true, '\t': separator == Spaces}
	t.ends[separator] = true
}

func (t *text) Rewind() error {
	r, err := t.stream()
	if err == nil {
		t.start(r)
	}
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
