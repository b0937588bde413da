package source

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
)

const (
	npyMagic     = "\x93NUMPY"
	maxNPYHeader = 1 << 20
	blockSize    = 1 << 20
)

var errNPYHeader = errors.New("its .npy header is damaged; save the array again")

// array reads a NumPy file (numpy.lib.format, versions 1 to 3) a block of rows at a time.
type array struct {
	data     *io.SectionReader
	fields   []field
	rows     int64
	rowSize  int
	byColumn bool // Fortran order
	next     int64
	block    []byte
	first    int64 // the block holds rows first to first+held
	held     int64
	text     []byte
	row      Row
}

func (s *Source) openArray(content *io.SectionReader) error {
	header, start, err := readNPYHeader(content)
	if err != nil {
		return err
	}
	a := &array{data: io.NewSectionReader(content, start, content.Size()-start)}
	if err := a.describe(header); err != nil {
		return err
	}
	if a.rows > a.data.Size()/int64(a.rowSize) {
		return fmt.Errorf("it is cut short: its header promises %d rows; copy the file again", a.rows)
	}
	s.reader, s.Format = a, "NumPy array"
	return a.Rewind()
}

func readNPYHeader(r io.Reader) (header string, end int64, err error) {
	var fixed [len(npyMagic) + 6]byte // the magic, two bytes of version, and a length of two or four
	start := len(npyMagic) + 4
	_, err = io.ReadFull(r, fixed[:start])
	if err == nil && fixed[len(npyMagic)] > 1 {
		_, err = io.ReadFull(r, fixed[start:])
		start += 2
	}
	size := binary.LittleEndian.Uint32(fixed[len(npyMagic)+2:])
	if err != nil || size > maxNPYHeader {
		return "", 0, errNPYHeader
	}
	text := make([]byte, size)
	if _, err := io.ReadFull(r, text); err != nil {
		return "", 0, errNPYHeader
	}
	return string(text), int64(start) + int64(size), nil
}

// describe reads the header, a Python dictionary such as
// {'descr': '<f8', 'fortran_order': False, 'shape': (100, 2), }.
func (a *array) describe(header string) error {
	descr := regexp.MustCompile(`'descr':\s*('[^']*'|\[.*\])`).FindStringSubmatch(header)
	shape := regexp.MustCompile(`'shape':\s*\(([\d, L]*)\)`).FindStringSubmatch(header)
	if descr == nil || shape == nil {
		return errNPYHeader
	}
	var axes []int64 // those longer than one, so that a row vector is a series too
	for _, digits := range regexp.MustCompile(`\d+`).FindAllString(shape[1], -1) {
		if n, _ := strconv.ParseInt(digits, 10, 64); n != 1 { // too many digits give the largest number, which is refused later
			axes = append(axes, n)
		}
	}
	named := regexp.MustCompile(`\(['"]([^'"]*)['"],\s*'([^']*)'\)`).FindAllStringSubmatch(descr[1], -1)
	if len(axes) > 2 || len(axes) == 2 && (named != nil || axes[1] == 0 || axes[1] > MaxColumns) {
		return fmt.Errorf("the array has shape (%s); save it as (rows, columns), with at most %d columns", shape[1], MaxColumns)
	}
	axes = append(axes, 1, 1)
	a.rows = axes[0]
	a.byColumn = named == nil && regexp.MustCompile(`'fortran_order':\s*True`).MatchString(header)
	if named != nil && len(named) != strings.Count(descr[1], "', '") {
		return errors.New("the array has nested fields; save plain columns")
	}
	for _, match := range named {
		if err := a.addField(match[1], match[2]); err != nil {
			return err
		}
	}
	for i := int64(0); named == nil && i < axes[1]; i++ {
		if err := a.addField("", strings.Trim(descr[1], "'")); err != nil {
			return err
		}
	}
	return nil
}

func (a *array) addField(name, dtype string) error {
	f, ok := newField(dtype, name != "")
	if !ok || a.rowSize > maxRowSize {
		return fmt.Errorf("the array holds %.40q, not real numbers; save it with astype(float)", dtype)
	}
	f.name, f.offset = cmp.Or(name, ColumnName(len(a.fields))), a.rowSize
	a.fields, a.rowSize = append(a.fields, f), a.rowSize+f.size
	return nil
}

// ColumnName is the name of column i, from 0, where the file gives none.
func ColumnName(i int) string { return "column" + strconv.Itoa(i+1) }

func (a *array) Rewind() error     { a.next = -1; return nil }
func (a *array) Progress() float64 { return float64(max(a.next, 0)) / float64(max(a.rows, 1)) }

// Next gives the names first, as line 0.
func (a *array) Next(bool) (*Row, error) {
	if a.next == a.rows {
		return nil, io.EOF
	}
	if a.next >= 0 && (a.next < a.first || a.next >= a.first+a.held) {
		if err := a.load(); err != nil {
			return nil, err
		}
	}
	a.text, a.row.Cells = a.text[:0], a.row.Cells[:0]
	for _, f := range a.fields {
		start, i := len(a.text), int(a.next-a.first)
		switch {
		case a.next < 0:
			a.text = append(a.text, f.name...)
		case a.byColumn:
			a.text = f.append(a.text, a.block[f.offset*int(a.held)+i*f.size:])
		default:
			a.text = f.append(a.text, a.block[i*a.rowSize+f.offset:])
		}
		a.row.Cells = append(a.row.Cells, a.text[start:])
	}
	a.next++
	a.row.Line = a.next
	return &a.row, nil
}

func (a *array) load() error {
	a.first, a.held = a.next, min(a.rows-a.next, int64(1+blockSize/a.rowSize))
	if a.block == nil {
		a.block = make([]byte, int(a.held)*a.rowSize)
	}
	if !a.byColumn {
		_, err := a.data.ReadAt(a.block[:int(a.held)*a.rowSize], a.first*int64(a.rowSize))
		return err
	}
	for _, f := range a.fields {
		part := a.block[f.offset*int(a.held):][:f.size*int(a.held)]
		if _, err := a.data.ReadAt(part, int64(f.offset)*a.rows+a.first*int64(f.size)); err != nil {
			return err
		}
	}
	return nil
}
