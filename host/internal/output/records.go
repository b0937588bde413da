package output

import (
	"bufio"
	"encoding/json"
	"io"
	"math"
	"strconv"
)

// Records writes rows cell by cell. NaN is an unknown value.
type Records interface {
	Int(int64)
	Float(float64)
	Text(string)
	Bytes([]byte)
	EndRow() error
	Flush() error
}

// NewRecords writes CSV under a header of the columns, or else one JSON object a line.
func NewRecords(w io.Writer, columns []string, asJSON bool) Records {
	if asJSON {
		lines := &jsonLines{Writer: bufio.NewWriterSize(w, 1<<16)}
		opening := "{"
		for _, column := range columns {
			lines.keys, opening = append(lines.keys, opening+string(quote(column))+":"), ","
		}
		return lines
	}
	csv := NewCSV(w)
	for _, column := range columns {
		csv.Text(column)
	}
	_ = csv.EndRow() // the error sticks
	return csv
}

// jsonLines relies on bufio's errors being sticky.
type jsonLines struct {
	*bufio.Writer
	keys []string
	line []byte
	cell int
}

func (j *jsonLines) key() []byte {
	j.cell++
	return append(j.line, j.keys[j.cell-1]...)
}

func (j *jsonLines) Int(v int64)    { j.line = strconv.AppendInt(j.key(), v, 10) }
func (j *jsonLines) Text(s string)  { j.line = append(j.key(), quote(s)...) }
func (j *jsonLines) Bytes(b []byte) { j.Text(string(b)) }

func (j *jsonLines) Float(v float64) {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		j.line = append(j.key(), "null"...)
		return
	}
	j.line = strconv.AppendFloat(j.key(), v, 'g', -1, 64)
}

func (j *jsonLines) EndRow() error {
	_, err := j.Write(append(j.line, "}\n"...))
	j.line, j.cell = j.line[:0], 0
	return err
}

func quote(s string) []byte {
	quoted, _ := json.Marshal(s) // a string always encodes
	return quoted
}
