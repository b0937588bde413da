// Package source turns a file into rows of text cells, whether it holds
// delimited text, a workbook or a NumPy array, and whether or not it is
// compressed. The content decides which; the file's name plays no part.
package source

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

// MaxColumns is the most columns that a table may have, as in a spreadsheet.
const MaxColumns = 1 << 14

// Row is one row of a file. Its cells have no spaces or quotes around them, and
// last only until the next call of Next. A blank line has no cells.
type Row struct {
	Cells   [][]byte
	Raw     []byte // the line as written, if the file is text
	Line    int64  // where the row starts, from 1
	Unended bool   // the file stops without a line end
}

// Cell returns cell i, which is empty if the row is too short.
func (r *Row) Cell(i int) []byte {
	if i < len(r.Cells) {
		return r.Cells[i]
	}
	return nil
}

// Filled is the number of cells up to the last one that is not empty.
func (r *Row) Filled() int {
	n := len(r.Cells)
	for n > 0 && len(r.Cells[n-1]) == 0 {
		n--
	}
	return n
}

// String is the row's text, for messages and comparisons.
func (r *Row) String() string {
	if r.Raw == nil {
		return string(bytes.Join(r.Cells[:r.Filled()], []byte{','}))
	}
	return strings.Trim(string(r.Raw), "\ufeff ,;\t")
}

// Clone returns a copy that lasts.
func (r *Row) Clone() *Row {
	clone := &Row{slices.Clone(r.Cells), bytes.Clone(r.Raw), r.Line, r.Unended}
	rest := bytes.Join(r.Cells, nil)
	for i, cell := range r.Cells {
		clone.Cells[i], rest = rest[:len(cell):len(cell)], rest[len(cell):]
	}
	return clone
}

// ErrNotYet is Next's answer when it was told not to wait, and no whole row has arrived.
var ErrNotYet = errors.New("no row has arrived")

type reader interface {
	// Next returns the next row, or io.EOF. Only a live source heeds wait.
	Next(wait bool) (*Row, error)
	// Rewind goes back to the first row. A live source cannot.
	Rewind() error
	// Progress is the share of the file that has been read.
	Progress() float64
}

// Source is an open file.
type Source struct {
	reader
	Format    string // in words, for the user
	Separator byte   // between cells: Spaces, None, or the byte itself; 0 if the file is not text
	Notes     []string
	closers   []func() error
}

// Options settle what a file leaves open.
type Options struct {
	Separator byte   // 0 to work it out
	Sheet     string // empty to work it out
	Live      bool   // read text as it arrives
	Name      string // a live header that is this one name is not split at its spaces
}

// Open opens the file at path, or standard input for "-".
func Open(path string, opts Options) (*Source, error) {
	s, file := &Source{}, os.Stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return nil, errors.Unwrap(err) // the caller names the file
		}
		s.closers = append(s.closers, file.Close)
	}
	if err := s.open(file, opts); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Source) open(file *os.File, opts Options) error {
	if opts.Live {
		return s.openLive(file, opts)
	}
	content, err := s.randomAccess(file)
	if err != nil {
		return err
	}
	zipped := strings.HasPrefix(magic(fromStart(content)), "\x1f\x8b")
	stream := func() (io.Reader, error) {
		if _, err := content.Seek(0, io.SeekStart); err != nil || !zipped {
			return content, err
		}
		return gzip.NewReader(content)
	}
	inner, err := stream()
	if err != nil {
		return err
	}
	start := magic(inner)
	isWorkbook, isArray := strings.HasPrefix(start, "PK\x03\x04"), strings.HasPrefix(start, npyMagic)
	if !isWorkbook && !isArray {
		return s.openText(content, stream, opts.Separator)
	}
	if zipped {
		if content, err = s.spool(io.MultiReader(strings.NewReader(start), inner)); err != nil {
			return err
		}
	}
	if isArray {
		return s.openArray(fromStart(content))
	}
	return s.openWorkbook(fromStart(content), opts.Sheet)
}

func fromStart(content *io.SectionReader) *io.SectionReader {
	return io.NewSectionReader(content, 0, content.Size())
}

// magic returns the first bytes of r. An error will come again when r is read in earnest.
func magic(r io.Reader) string {
	var start [len(npyMagic)]byte
	n, _ := io.ReadFull(r, start[:])
	return string(start[:n])
}

// randomAccess returns the rest of file in a form that can be read more than once.
func (s *Source) randomAccess(file *os.File) (*io.SectionReader, error) {
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("it is a folder; name a file in it")
	case !info.Mode().IsRegular():
		return s.spool(file)
	}
	at, err := file.Seek(0, io.SeekCurrent)
	return io.NewSectionReader(file, at, info.Size()-at), err
}

func (s *Source) spool(r io.Reader) (*io.SectionReader, error) {
	file, err := s.TempFile()
	if err != nil {
		return nil, err
	}
	size, err := io.Copy(file, r)
	if err != nil {
		return nil, fmt.Errorf("copying it to a temporary file: %w", err)
	}
	return io.NewSectionReader(file, 0, size), nil
}

// TempFile returns a private file that lasts until the source is closed.
func (s *Source) TempFile() (*os.File, error) {
	file, err := os.CreateTemp("", "lightloop-")
	if err != nil {
		return nil, fmt.Errorf("%w; set TMPDIR to a folder with room", err)
	}
	s.closers = append(s.closers, file.Close)
	// Without a name, the file goes however the process ends. Windows keeps it until it is closed.
	if os.Remove(file.Name()) != nil {
		s.closers = append(s.closers, func() error { return os.Remove(file.Name()) })
	}
	return file, nil
}

// Close releases the file and any temporary copies.
func (s *Source) Close() (err error) {
	for _, release := range s.closers {
		err = errors.Join(err, release())
	}
	s.closers = nil
	return err
}
