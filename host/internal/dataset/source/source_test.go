package source

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func rowsOf(r io.Reader, separator byte) (rows []string) {
	t := &text{}
	t.start(r)
	t.separate(separator)
	for row, err := t.Next(true); err == nil; row, err = t.Next(true) {
		rows = append(rows, fmt.Sprintf("%d %q", row.Line, row.Cells))
	}
	return rows
}

// Rows must not depend on how the bytes arrive.
func FuzzSplit(f *testing.F) {
	for _, seed := range []string{"a,b\r\n1,\"2\n\"\"3\"\r\r4", " 1 \t 2\n\"a b\" c \n", "1;\"2\n3;4", "\"\"\n\n,\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		sniff([]byte(content), true)
		for _, separator := range Separators {
			whole, dripped := rowsOf(strings.NewReader(content), separator), rowsOf(iotest.OneByteReader(strings.NewReader(content)), separator)
			if !slices.Equal(whole, dripped) {
				t.Fatalf("with %q: got %s at once, and %s byte by byte", separator, whole, dripped)
			}
		}
	})
}

// Whatever encoding/csv writes comes back, but for the space and single quotes around a cell.
func FuzzSplitReadsCSV(f *testing.F) {
	f.Add("plain", `say "6,5"`, "two\nlines")
	f.Fuzz(func(t *testing.T, a, b, c string) {
		cells := []string{a, b, c}
		for i := range cells {
			cells[i] = strings.TrimFunc(cells[i], func(r rune) bool { return r <= ' ' || r > '~' || r == '\'' })
		}
		var written bytes.Buffer
		if err := csv.NewWriter(&written).WriteAll([][]string{cells}); err != nil {
			t.Fatal(err)
		}
		if got, want := rowsOf(&written, ','), fmt.Sprintf("1 %q", cells); len(got) != 1 || got[0] != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}

// No header may make the reader panic, or promise more than the file holds.
func FuzzArray(f *testing.F) {
	f.Add("{'descr': '<f8', 'fortran_order': True, 'shape': (2, 2), }", make([]byte, 32))
	f.Add("{'descr': [('a', '>i2'), ('b', '|b1'), ('t', '<M8[s]'), ('s', '<U1')], 'fortran_order': False, 'shape': (3,), }", make([]byte, 45))
	f.Fuzz(func(t *testing.T, header string, data []byte) {
		content := append([]byte(npyMagic+"\x01\x00"), byte(len(header)), byte(len(header)>>8))
		content = append(append(content, header...), data...)
		var s Source
		if s.openArray(io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))) != nil {
			return
		}
		for {
			if _, err := s.Next(true); errors.Is(err, io.EOF) {
				return
			} else if err != nil {
				t.Fatalf("the header passed, but then: %v", err)
			}
		}
	})
}
