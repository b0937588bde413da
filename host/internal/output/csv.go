package output

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// flushSize is how many bytes gather before EndRow writes them out.
const flushSize = 64 << 10

// CSV writes rows cell by cell. A write error sticks, and EndRow and Flush return it.
type CSV struct {
	w     io.Writer
	buf   []byte // every cell is followed by a comma, which EndRow turns into the line end
	start int    // where the current row begins in buf
	err   error
}

// NewCSV returns a writer that buffers its rows until Flush.
func NewCSV(w io.Writer) *CSV { return &CSV{w: w} }

// Int adds a whole number to the row.
func (c *CSV) Int(v int64) { c.buf = append(strconv.AppendInt(c.buf, v, 10), ',') }

// Float adds v with the fewest digits that read back exactly. NaN is an empty cell.
func (c *CSV) Float(v float64) {
	size := math.Abs(v)
	switch scaled := int64(size*shortScale + 0.5); {
	case size < 1e7 && float64(scaled)/shortScale == size:
		c.buf = append(appendShort(c.buf, v < 0, uint64(scaled)), ',')
		return
	case math.IsNaN(v):
	case size < 1e15 && size >= 1e-5:
		c.buf = strconv.AppendFloat(c.buf, v, 'f', -1, 64)
	default:
		c.buf = strconv.AppendFloat(c.buf, v, 'e', -1, 64)
	}
	c.buf = append(c.buf, ',')
}

// shortScale makes a whole number of any value with up to eight decimals, as
// most measured values are. Such a number is quicker to write than a float.
const shortScale = 1e8

func appendShort(dst []byte, negative bool, scaled uint64) []byte {
	end := len(dst)
	if negative { // a sign is too hard to predict for anything but a conditional move
		end++
	}
	dst = append(dst, '-')[:end]
	dst = appendWhole(dst, scaled/shortScale)
	if rest := eightDigits(scaled % shortScale); rest != 0 {
		dst = binary.LittleEndian.AppendUint64(append(dst, '.'), rest|zeros)
		dst = dst[:len(dst)-bits.LeadingZeros64(rest)/8]
	}
	return dst
}

// appendWhole appends v, which is below shortScale.
func appendWhole(dst []byte, v uint64) []byte {
	if v < 10 {
		return append(dst, '0'+byte(v))
	}
	digits := eightDigits(v)
	unused := bits.TrailingZeros64(digits|1<<56) / 8
	dst = binary.LittleEndian.AppendUint64(dst, (digits|zeros)>>(8*unused))
	return dst[:len(dst)-unused]
}

const zeros = '0' * 0x0101010101010101

// eightDigits spreads the decimal digits of v over the bytes of a word, the first in the lowest.
// It halves every group at once, with no branch to mispredict: by 10,000, by 100, then by 10.
func eightDigits(v uint64) uint64 {
	fours := v/10000 | v%10000<<32
	high := fours * 10486 >> 20 & 0x0000007f_0000007f
	twos := high | (fours-100*high)<<16
	high = twos * 103 >> 10 & 0x000f_000f_000f_000f
	return high | (twos-10*high)<<8
}

// Text adds s so that a spreadsheet or a terminal takes it as text: control
// characters are spelt out, and an apostrophe goes before what would start a formula.
func (c *CSV) Text(s string) { c.buf = append(appendText(c.buf, s), ',') }

// Bytes is Text for a cell that was built in a buffer, such as a time.
func (c *CSV) Bytes(b []byte) { c.buf = append(appendText(c.buf, b), ',') }

// EndRow finishes the row.
func (c *CSV) EndRow() error {
	if len(c.buf)-c.start <= 1 { // a lone empty cell must not become a blank line, which readers skip
		c.buf = append(c.buf[:c.start], `"",`...)
	}
	c.buf[len(c.buf)-1] = '\n'
	c.start = len(c.buf)
	if c.start >= flushSize {
		return c.Flush()
	}
	return c.err
}

// Flush writes out every finished row.
func (c *CSV) Flush() error {
	if c.err == nil && c.start > 0 {
		if _, err := c.w.Write(c.buf[:c.start]); err != nil {
			c.err = fmt.Errorf("writing CSV: %w", err)
		}
	}
	c.buf, c.start = append(c.buf[:0], c.buf[c.start:]...), 0
	return c.err
}

func appendText[T string | []byte](dst []byte, text T) []byte {
	if isPlain(text) {
		return append(dst, text...)
	}
	s := Printable(string(text))
	if isFormula(s) {
		s = "'" + s
	}
	if strings.ContainsAny(s, `,;"`) {
		s = `"` + strings.ReplaceAll(s, `"`, `""`) + `"`
	}
	return append(dst, s...)
}

// isPlain reports whether text certainly needs no escaping.
func isPlain[T string | []byte](text T) bool {
	for i := range len(text) {
		if b := text[i]; b < ' ' || b > '~' || b == ',' || b == ';' || b == '"' {
			return false
		}
	}
	return len(text) == 0 || (text[0] >= '0' && text[0] != '=' && text[0] != '@')
}

// isFormula reports whether a spreadsheet would evaluate s. A signed number,
// such as the class label -1, is left as it was written.
func isFormula(s string) bool {
	s = strings.TrimSpace(s)
	if strings.IndexAny(s, "=+-@＝＋－＠") != 0 {
		return false
	}
	_, err := strconv.ParseFloat(s, 64)
	return err != nil || strings.Trim(s, "+-.0123456789eE") != ""
}
