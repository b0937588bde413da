package dataset

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func zipped(content string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	must(io.WriteString(w, content))
	must(0, w.Close())
	return out.String()
}

func npy(descr, fortran, shape string, order binary.ByteOrder, data any) string {
	header := fmt.Sprintf("{'descr': %s, 'fortran_order': %s, 'shape': %s, }\n", descr, fortran, shape)
	start := binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(header)))
	return string(must(binary.Append(append(start, header...), order, data)))
}

// workbook has a sheet of notes, and then the rows, whose columns are shown in the given formats.
func workbook(from1904 bool, formats []string, rows ...[]any) string {
	f := excelize.NewFile()
	must(0, f.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}))
	must(0, f.SetCellStr("Sheet1", "A1", "Read me"))
	must(f.NewSheet("Data"))
	for r, row := range rows {
		must(0, f.SetSheetRow("Data", fmt.Sprint("B", r+2), &row))
	}
	for i, format := range formats {
		column := string(rune('B' + i))
		must(0, f.SetCellStyle("Data", column+"1", fmt.Sprint(column, len(rows)+1), must(f.NewStyle(&excelize.Style{CustomNumFmt: &format}))))
	}
	return must(f.WriteToBuffer()).String()
}

func TestContainers(t *testing.T) {
	const text, named, unnamed = "ä\tb\r\n1\t-2\r\n3\t4\r\n", "ä,b: 1 -2; 3 4", "column1,column2: 1 -2; 3 4"
	le, be := binary.LittleEndian, binary.BigEndian
	for _, c := range []struct{ name, content, want string }{
		{"UTF-16", must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)), named},
		{"UTF-16 big-endian", must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)), named},
		{"gzip", zipped(text), named},
		{"workbook", workbook(false, nil, []any{"Title"}, nil, []any{"ä", "b"}, []any{1, -2}, []any{"3", 4}), named},
		{"workbook that rounds", workbook(false, []string{"0.0", "0%"}, []any{"a", "b"}, []any{1.234, 0.125}, []any{2.345, nil}, []any{3.456, 1}), "a,b: 1.234 0.125; 2.345 NaN; 3.456 1"},
		{"float64", npy("'<f8'", "False", "(2, 2)", le, []float64{1, -2, 3, 4}), unnamed},
		{"Fortran order", npy("'<i2'", "True", "(2, 2)", le, []int16{1, 3, -2, 4}), unnamed},
		{"big-endian", npy("'>i4'", "False", "(2, 1, 2)", be, []int32{1, -2, 3, 4}), unnamed},
		{"float16", npy("'<f2'", "False", "(2, 2)", le, []uint16{0x3c00, 0xc000, 0x4200, 0x4400}), unnamed},
		{"float32 row", npy("'<f4'", "False", "(1, 2)", le, []float32{0.1, 1.234}), "column1: 0.1; 1.234"},
		{"bytes", zipped(npy("'|u1'", "False", "(2,)", le, []uint8{200, 7})), "column1: 200; 7"},
		{"records with times and text", npy("[('t', '<M8[D]'), ('s', '<U2'), ('v', '<i8')]", "False", "(2,)", le, []int64{19800, 'x', 5, 19799, 'y', 7}), "v: 7; 5"},
		{"records", npy("[('ä', '|i1'), ('b', '|i1')]", "False", "(2,)", le, []int8{1, -2, 3, 4}), named},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := mustRead(t, c.content, "").values(); got != c.want {
				t.Errorf("got %q", got)
			}
			pipe := pipeToStdin(t)
			go func() { must(pipe.WriteString(c.content)); must(0, pipe.Close()) }()
			if r, err := read("-", Options{}); err != nil || r.values() != c.want {
				t.Errorf("from a pipe: got %q, %v", r.values(), err)
			}
		})
	}
}

func TestDamagedContainers(t *testing.T) {
	le, long := binary.LittleEndian, zipped(lines(5000, func(i int) string { return fmt.Sprint(i * i) }))
	for want, content := range map[string]string{
		"compressed data is cut short": long[:len(long)/2],
		"promises 9 rows":              npy("'<f8'", "False", "(9,)", le, []float64{1}),
		"not real numbers":             npy("'<c16'", "False", "(1,)", le, []float64{1, 2}),
		"save it as (rows, columns)":   npy("'|u1'", "False", "(2, 2, 2)", le, make([]byte, 8)),
		"header is damaged":            "\x93NUMPY\x02\x00\xff\xff\xff\xff",
		"no .xlsx workbook":            workbook(false, nil)[:200],
	} {
		if _, err := read(write(t, content), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestLongArrayInFortranOrder(t *testing.T) {
	const rows = 70_000 // more than one block
	values := make([]int64, 2*rows)
	for i := range values {
		values[i] = int64(i % 101)
	}
	r := mustRead(t, npy("'<i8'", "True", fmt.Sprintf("(%d, 2)", rows), binary.LittleEndian, values), "--time none")
	for i, row := range r.rows {
		if want := fmt.Sprint(values[i], values[rows+i]); row != want {
			t.Fatalf("row %d is %q, want %q", i, row, want)
		}
	}
}

func TestWorkbookTimes(t *testing.T) {
	for _, from1904 := range []bool{false, true} {
		rows := [][]any{{"when", "v"}}
		for i := range 1100 { // more than are read as shown
			rows = append(rows, []any{time.Date(2024, 2, 1, i, 0, 0, 0, time.UTC), i % 7})
		}
		s := mustRead(t, workbook(from1904, []string{"m/d/yy h:mm"}, rows...), "").summary
		if want := "from 2024-02-01 00:00:00 to 2024-03-17 19:00:00 in steps of 1 h"; !strings.Contains(s.Short(), want) || s.Time.Gaps > 0 {
			t.Errorf("got %s", s.Short())
		}
	}
	apart := workbook(false, []string{"d-mmm", "h:mm AM/PM"}, []any{"Date", "Time", "v"}, []any{45323, 0.5, 1}, []any{45323, 0.75, 2})
	if got := mustRead(t, apart, "--sheet data").times; !slices.Equal(got[1:3], []string{"2024-02-01 18:00:00", "2024-02-02 00:00:00"}) {
		t.Errorf("got %q", got)
	}
}

func pipeToStdin(t *testing.T) *os.File {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	stdin := os.Stdin
	os.Stdin = r
	t.Cleanup(func() { os.Stdin, _, _ = stdin, r.Close(), w.Close() })
	return w
}

// If Open or Read waited for more than has been written, this test would hang.
func TestLiveNeverWaitsForMore(t *testing.T) {
	pipe := pipeToStdin(t)
	must(pipe.WriteString("# logger 7\ndate;level\r"))
	table := must(Open("-", Options{Live: true}))
	must(0, table.Select([]int{must(table.Find("Level"))}))
	var b Batch
	for _, c := range []struct{ sent, values, next string }{
		{"\n-;m\n01/11/2024;5\n\n01/12/", "[5]", ""},
		{"2024;6,5\n", "[6.5]", ""}, // December, or the twelfth?
		{"01/13/2024;?\n01/14/2024;8\n# pause\n", "[NaN 8]", "01/15/2024"},
	} {
		must(pipe.WriteString(c.sent))
		must(0, table.Read(&b, 100))
		next := table.AppendTime(nil, table.After(b.Times[b.Rows-1], 1))
		if fmt.Sprint(b.Values) != c.values || string(next) != c.next {
			t.Errorf("after %q: got %v, and %q next", c.sent, b.Values, next)
		}
	}
	must(pipe.WriteString("01/15/2024;9\n01/16/2024;oops\n"))
	if err := table.Read(&b, 100); err != nil || b.Rows != 1 {
		t.Errorf("the row before a bad one: got %d rows, %v", b.Rows, err)
	}
	if err := table.Read(&b, 100); err == nil || !strings.Contains(err.Error(), "line 11") {
		t.Errorf("got %v", err)
	}
}

func TestLiveHeaderOfOneLetter(t *testing.T) {
	must(pipeToStdin(t).WriteString("x\n"))
	if table := must(Open("-", Options{Live: true})); table.Columns[0].Name != "x" {
		t.Errorf("got %+v", table.Columns)
	}
}

func TestLiveReadsAsAFileDoes(t *testing.T) {
	for _, content := range []string{
		"86\n141\n95",
		"v\n1\n\"\"\n3\n",
		"time,a,b\n0,1,\n0.5,3,4\n1,5,6\n1.5,7",
		"a b\n1 2\n3 4\na b\n5 6\n",
		"2024-01-30 10:00,1\n2024-01-30 11:00,2\n",
		"year,month,v\n2024,11,1\n2024,12,2\n",
		"Month,v\n1749-01,1\n1749-02,2\n",
		"when,v\n2024-01-30,1\n2024-01-31,2\n",
	} {
		path := write(t, content)
		if live, whole := must(read(path, Options{Live: true})), must(read(path, Options{})); !slices.Equal(live.rows, whole.rows) || !slices.Equal(live.times, whole.times) {
			t.Errorf("%q: got %q at %q, want %q at %q", content, live.rows, live.times, whole.rows, whole.times)
		}
	}
}
