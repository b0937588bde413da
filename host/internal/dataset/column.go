package dataset

import (
	"fmt"
	"math"
	"slices"

	"github.com/lightloop/lightloop/host/internal/dataset/cell"
)

// Kind is what a column holds.
type Kind int

// The kinds of column.
const (
	Number Kind = iota
	Time        // a time or a part of one, written as text or as a number
	Index       // row numbers
	Text        // words, or a few notes beside the table
	Empty
)

func (k Kind) String() string { return [...]string{"number", "time", "index", "text", "empty"}[k] }

// MarshalText gives the kind by name in JSON.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// Column is one column of a table.
type Column struct {
	Name string
	Kind Kind

	named   bool // by the file
	aliases []string
	numeric bool     // its cells can be read as numbers, whatever its kind
	mark    byte     // the decimal mark, or 0 until a cell shows it
	unit    string   // written beside every number
	classes []string // if it holds labels
	doubt   error    // why its numbers cannot be read safely
	remark  string   // a note for when it is selected
	profile profile
	tally   tally
}

// Label makes a column read as each cell's index among classes. Call it before Select.
func (t *Table) Label(column int, classes []string) { t.Columns[column].classes = classes }

// absent, among the selected columns, stands for one that is missing throughout.
const absent = -1

// Select chooses the columns that Read returns, in this order. Call it before the first Read.
func (t *Table) Select(columns []int) error {
	for _, i := range columns {
		if i == absent {
			continue
		}
		c := &t.Columns[i]
		var err error
		switch {
		case c.classes != nil:
		case c.doubt != nil:
			err = c.doubt
		case c.numeric:
		case c.Kind == Empty:
			err = fmt.Errorf("column %q has no values; choose another", c.Name)
		case c.Kind == Time:
			err = fmt.Errorf("column %q holds times, not numbers; choose another", c.Name)
		case c.profile.texts == 0:
			err = fmt.Errorf("column %q holds only a few notes beside the table; choose another", c.Name)
		default:
			err = fmt.Errorf("column %q holds text, such as %.40q on line %d; choose another, or name such text with --missing",
				c.Name, c.profile.text.text, c.profile.text.line)
		}
		if err != nil {
			return t.inFile(err)
		}
	}
	t.selected = columns
	return nil
}

// number reads a cell that cell.Plain could not, or that should have a unit.
func (t *Table) number(c *Column, text []byte, line int64) (float64, error) {
	if _, value := cell.CutKey(string(text)); cell.IsMissing([]byte(value)) || t.missing.hasWord([]byte(value)) {
		return math.NaN(), nil
	}
	mark := c.mark
	if mark == 0 {
		mark = '.'
		switch reading, _ := cell.Read(text); {
		case reading == cell.Point:
			c.mark = '.'
		case reading == cell.Comma:
			c.mark, mark = ',', ','
		case reading == cell.Either && (usesComma(string(text)) || t.src.Separator == ';'):
			return 0, doubtfulMark(c, example{string(text), line})
		}
	}
	v, unit, ok := cell.Number(text, mark)
	if ok && (unit == c.unit || unit == "" && (v == 0 || math.IsNaN(t.missing.mask(v)))) {
		return v, nil
	}
	problem := fmt.Sprintf("is not a number; correct it, or take it as missing with --missing %.40q", text)
	if reading, _ := cell.Read(text); ok {
		problem = "differs in its unit from the rest of the column; correct it"
	} else if reading != cell.NoNumber {
		problem = fmt.Sprintf("does not suit the column's decimal mark %q; correct it, or give --decimal point or --decimal comma", mark)
	}
	return 0, fmt.Errorf("line %d, column %q: %.40q %s", line, c.Name, text, problem)
}

func (t *Table) label(c *Column, text []byte, line int64) (float64, error) {
	if i := slices.Index(c.classes, string(text)); i >= 0 {
		return float64(i), nil
	}
	if cell.IsMissing(text) || t.missing.hasWord(text) {
		return math.NaN(), nil
	}
	return 0, fmt.Errorf("line %d, column %q: %.40q is not among the classes %.40q", line, c.Name, text, c.classes)
}

// value reads a cell of column c. NaN is missing.
func (t *Table) value(c *Column, text []byte, line int64) (v float64, err error) {
	if c.classes != nil {
		return t.label(c, text, line)
	}
	v, ok := cell.Plain(text, c.mark)
	if !ok || c.unit != "" {
		v, err = t.number(c, text, line)
	}
	return t.missing.mask(v), err
}
