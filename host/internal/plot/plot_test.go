package plot

import (
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func saved(t *testing.T, name string, save func(path string) error) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := save(path); err != nil {
		t.Fatal(err)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func panels(path string) error {
	return Save(path,
		Panel{Title: "a <b> \x1b 温度", Series: []Series{{Label: "broken", Y: []float64{1, 2, math.NaN(), 3, math.Inf(1), 2, 1}}}},
		Panel{LogX: true, LogY: true, Series: []Series{{X: []float64{0, 1, 10}, Y: []float64{1, 2, 2}, Style: LinePoints}}},
		Panel{LogY: true, Series: []Series{{Y: []float64{-1, 0}}}})
}

func TestPanelsDrawWhatTheyCan(t *testing.T) {
	if svg := saved(t, "a.svg", panels); !strings.Contains(svg, `a &lt;b&gt; \x1b`) || !strings.Contains(svg, ">broken<") {
		t.Error("the title or the legend is not in the SVG")
	}
	if !strings.HasPrefix(saved(t, "a.PDF", panels), "%PDF") {
		t.Error("not a PDF")
	}
	picture, err := png.Decode(strings.NewReader(saved(t, "a.png", panels)))
	if err != nil {
		t.Fatal(err)
	}
	inked := 0
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if r, _, b, _ := picture.At(x, y).RGBA(); b > r+0x4000 {
				inked++
			}
		}
	}
	if inked < 500 {
		t.Errorf("only %d pixels have the first series' blue", inked)
	}
}

func TestHeatMapLabelsItsCells(t *testing.T) {
	h := HeatMap{Columns: []string{"left", "right"}, Rows: []string{"top"}, CellFormat: "%.3f"}
	for _, values := range [][]float64{{0.125, 40}, {0.125, 0.125}, {0.125, math.NaN()}, {0.125, 0}} {
		for _, h.Log = range []bool{false, true} {
			h.Values = [][]float64{values}
			if svg := saved(t, "map.svg", h.Save); !strings.Contains(svg, ">0.125<") || !strings.Contains(svg, ">right<") {
				t.Errorf("%v: a label is missing", values)
			}
		}
	}
}

func TestCheck(t *testing.T) {
	folder := t.TempDir()
	for name, ok := range map[string]bool{"a.png": true, "a.jpg": false, "a": false, "nowhere/a.svg": false} {
		if err := Check(filepath.Join(folder, name)); (err == nil) != ok {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if files, _ := os.ReadDir(folder); len(files) > 0 {
		t.Errorf("checking left %v", files)
	}
}

func TestOnlyCrowdedNamesAreTurned(t *testing.T) {
	if crowded(names(slices.Repeat([]string{"7"}, 20))) || !crowded(names(slices.Repeat([]string{"0.1462"}, 40))) {
		t.Error("twenty digits fit side by side, and twenty numbers of a sweep do not")
	}
}
