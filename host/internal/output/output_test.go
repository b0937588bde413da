package output

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sbinet/npyio/npy"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func row(t testing.TB, fill func(*CSV)) string {
	var out strings.Builder
	w := NewCSV(&out)
	fill(w)
	check(t, errors.Join(w.EndRow(), w.Flush()))
	return strings.TrimSuffix(out.String(), "\n")
}

func TestTextStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"level (m)": "level (m)", "température": "température", "-1": "-1", "+2.5e3": "+2.5e3", "": `""`,
		"=1+1": "'=1+1", "-2+3": "'-2+3", "+Inf": "'+Inf", "@SUM(A1)": "'@SUM(A1)", " =A1": "' =A1", "＝A1": "'＝A1",
		"\t=A1": `\t=A1`, "\x1b[2J": `\x1b[2J`, "a\u202eb\x9b": `a\u202eb\x9b`, "a\r\n=b": `a\r\n=b`,
		`say "a,b"`: `"say ""a,b"""`, "a;=b": `"a;=b"`,
	} {
		if got := row(t, func(w *CSV) { w.Text(text) }); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func FuzzText(f *testing.F) {
	f.Add("=\"a\",\n\xff")
	f.Fuzz(func(t *testing.T, text string) {
		cells, err := csv.NewReader(strings.NewReader(row(t, func(w *CSV) { w.Bytes([]byte(text)); w.Int(1) }))).Read()
		if err != nil || len(cells) != 2 || isFormula(cells[0]) || Printable(cells[0]) != cells[0] {
			t.Fatalf("%q came back as %q, %v", text, cells, err)
		}
	})
}

func TestFloatsAreShortAndExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		text := strconv.FormatFloat(random.NormFloat64()*math.Pow10(random.IntN(40)-20), 'e', random.IntN(17), 64)
		v, _ := strconv.ParseFloat(text, 64)
		got := row(t, func(w *CSV) { w.Float(v) })
		if got != strconv.FormatFloat(v, 'f', -1, 64) && got != strconv.FormatFloat(v, 'e', -1, 64) {
			t.Fatalf("%s was written as %s", text, got)
		}
	}
	if got := row(t, func(w *CSV) { w.Float(math.NaN()); w.Float(-0.05); w.Float(0) }); got != ",-0.05,0" {
		t.Errorf("got %q", got)
	}
}

func TestWriteErrorsAreReported(t *testing.T) {
	r, pipe := io.Pipe()
	check(t, r.Close())
	w := NewCSV(pipe)
	w.Int(1)
	if err := errors.Join(w.EndRow(), w.Flush()); !errors.Is(err, io.ErrClosedPipe) || w.EndRow() == nil {
		t.Errorf("got %v", err)
	}
}

func TestNPYReplacesAFileOnlyWhenWhole(t *testing.T) {
	folder := t.TempDir()
	path, want := filepath.Join(folder, "states.npy"), []int16{1, -2, 3, math.MinInt16, 5, math.MaxInt16}
	check(t, os.WriteFile(path, []byte("old"), 0o600))
	for _, commit := range []bool{false, true} {
		w, err := CreateNPY(path, 2)
		check(t, err)
		check(t, errors.Join(w.Write([]byte{1, 0, 0xfe, 0xff}), w.Write([]byte{3, 0, 0, 0x80, 5, 0, 0xff, 0x7f})))
		if commit {
			check(t, w.Commit())
		}
		w.Discard()
		content, err := os.ReadFile(path)
		check(t, err)
		if files, _ := os.ReadDir(folder); len(files) != 1 || (string(content) == "old") == commit {
			t.Fatalf("commit %v left %v, and %q", commit, files, content)
		}
		if commit {
			r, err := npy.NewReader(bytes.NewReader(content))
			check(t, err)
			var got []int16
			check(t, r.Read(&got))
			if !slices.Equal(got, want) || !slices.Equal(r.Header.Descr.Shape, []int{3, 2}) {
				t.Errorf("got %v of shape %v", got, r.Header.Descr.Shape)
			}
		}
	}
}

// BenchmarkCSV writes a row number, a prediction with all its digits, a measured value and a flag.
func BenchmarkCSV(b *testing.B) {
	w := NewCSV(io.Discard)
	for i := int64(0); b.Loop(); i++ {
		w.Int(i)
		w.Float(float64(i) / 7e4)
		w.Float(float64(i%10000) / 100)
		w.Text("")
		if err := w.EndRow(); err != nil {
			b.Fatal(err)
		}
	}
}
