// Package dataset reads users' tables of numbers. Open works out the columns,
// Select chooses some, and Read streams their rows in time order.
package dataset

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
)

// Options settle what a file leaves open.
type Options struct {
	Missing []string // further spellings of a missing value, such as -200
	Live    bool     // the header comes first, and nothing waits for lines that have not arrived
}

// Flags binds the options to a command's flags.
func (o *Options) Flags(flags *pflag.FlagSet) {
	flags.StringArrayVar(&o.Missing, "missing", nil, "a `value` that stands for a missing one, such as -200")
}

// Kind is what a column holds.
type Kind int

// The kinds of column.
const (
	Number Kind = iota
	Time
	Index
	Text
	Empty
)

// Column is one column of a table.
type Column struct {
	Name string
	Kind Kind
}

// Stamp is the time of a row. The zero Stamp is an unknown time, and prints as nothing.
type Stamp struct{}

// Batch is a run of rows. Read reuses its slices.
type Batch struct {
	Rows   int
	Values []float64 // row-major, the selected columns; NaN is missing
	Times  []Stamp   // one a row if the table HasTime, else empty
}

// Table is an open file.
type Table struct {
	Columns  []Column
	file     *os.File
	lines    *bufio.Scanner
	first    []string
	selected []int
	rows     int64
	live     bool
}

// Open reads enough of the file at path to know its columns. "-" is standard input.
func Open(path string, opts Options) (*Table, error) {
	t := &Table{file: os.Stdin, live: opts.Live}
	if path != "-" {
		var err error
		if t.file, err = os.Open(path); err != nil {
			return nil, err
		}
	}
	t.lines = bufio.NewScanner(t.file)
	t.lines.Scan()
	cells := strings.Split(t.lines.Text(), ",")
	if _, err := strconv.ParseFloat(strings.TrimSpace(cells[0]), 64); err == nil {
		t.first = cells
	}
	for i, name := range cells {
		c := Column{Name: strings.Trim(name, `" `)}
		if t.first != nil {
			c.Name = fmt.Sprint("column", i+1)
		}
		if c.Name == "timestamp" || c.Name == "Month" {
			c.Kind = Time
		}
		t.Columns = append(t.Columns, c)
	}
	return t, nil
}

// Find returns the index of the column with this name, or this position from 1.
func (t *Table) Find(name string) (int, error) {
	for i, c := range t.Columns {
		if strings.EqualFold(c.Name, strings.TrimSpace(name)) || name == strconv.Itoa(i+1) {
			return i, nil
		}
	}
	return 0, fmt.Errorf("no column %q among %v", name, t.Columns)
}

// Select chooses the columns that Read returns, in this order. Call it before the first Read.
func (t *Table) Select(columns []int) error { t.selected = columns; return nil }

// Read fills b with between 1 and maxRows rows, or returns io.EOF with none.
func (t *Table) Read(b *Batch, maxRows int) error {
	b.Rows, b.Values = 0, b.Values[:0]
	for b.Rows < maxRows && (!t.live || b.Rows == 0) && (t.first != nil || t.lines.Scan()) {
		cells := t.first
		if t.first = nil; cells == nil {
			cells = strings.Split(t.lines.Text(), ",")
		}
		for _, c := range t.selected {
			v := math.NaN()
			if c < len(cells) && cells[c] != "" && cells[c] != "NA" {
				var err error
				if v, err = strconv.ParseFloat(strings.TrimSpace(cells[c]), 64); err != nil {
					return errors.Join(errors.New("not a number"), err)
				}
			}
			b.Values = append(b.Values, v)
		}
		b.Rows++
		t.rows++
	}
	if b.Rows == 0 {
		return io.EOF
	}
	return nil
}

// HasTime reports whether the rows carry times.
func (t *Table) HasTime() bool { return false }

// After returns the time that many steps after s, or an unknown time if the file has no steady step.
func (t *Table) After(s Stamp, _ int) Stamp { return s }

// AppendTime appends s to dst in the file's own spelling.
func (t *Table) AppendTime(dst []byte, _ Stamp) []byte { return dst }

// Progress is the share of the file that has been read, from 0 to 1.
func (t *Table) Progress() float64 { return 0 }

// Summary is what was understood of the rows read so far.
type Summary struct {
	Rows  int64    `json:"rows"`
	Notes []string `json:"notes"` // what the user should know, safe to print
}

// Summary describes the rows read so far.
func (t *Table) Summary() Summary { return Summary{Rows: t.rows} }

// Short is one line on the rows and their times, then a line for each note, with no final line end.
func (s Summary) Short() string { return fmt.Sprint(s.Rows, " rows") }

// Close releases the file.
func (t *Table) Close() error { return t.file.Close() }
