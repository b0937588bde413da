package main

import (
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestStreams runs the stories of stream, forecast and models restore.
func TestStreams(t *testing.T) { runStories(t, "testdata/stream", nil) }

func csvColumn(ts *testscript.TestScript, file, name string) (cells []string) {
	records, err := csv.NewReader(strings.NewReader(ts.ReadFile(file))).ReadAll()
	ts.Check(err)
	at := slices.Index(records[0], name)
	for _, record := range records[1:] {
		cells = append(cells, record[at])
	}
	return cells
}

// samecolumns FILE FILE NAME... compares some columns of two CSV files, as text.
func sameColumns(ts *testscript.TestScript, negated bool, args []string) {
	for _, name := range args[2:] {
		if slices.Equal(csvColumn(ts, args[0], name), csvColumn(ts, args[1], name)) == negated {
			ts.Fatalf("in the column %s, equality is %t", name, negated)
		}
	}
}

// retitle FILE HEADER replaces a file's first line.
func retitle(ts *testscript.TestScript, _ bool, args []string) {
	_, rows, _ := strings.Cut(ts.ReadFile(args[0]), "\n")
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(args[1]+"\n"+rows), 0o600))
}

func wave(row int) float64 { return math.Sin(0.3*float64(row)) + math.Sin(0.11*float64(row))/2 }

// plant FILE ROWS writes a minute's row of: a wave; noise u; y, which is u times the u before; y's
// sign; and y three rows late, with the number of its own row.
func plant(ts *testscript.TestScript, _ bool, args []string) {
	rows, err := strconv.Atoi(args[1])
	ts.Check(err)
	random, text := rand.New(rand.NewPCG(1, 1)), []byte("time,wave,u,y,side,late,of\n")
	var y []float64
	for row, u := 0, 0.0; row < rows; row++ {
		next := 2*random.Float64() - 1
		y, u = append(y, u*next), next
		late := ","
		if row >= 3 {
			late = fmt.Sprintf("%.5f,%d", y[row-3], row-2)
		}
		text = fmt.Appendf(text, "2024-03-%02d %02d:%02d,%.5f,%.5f,%.5f,%s,%s\n", 1+row/1440, row/60%24, row%60,
			wave(row+1), u, y[row], map[bool]string{true: "up", false: "down"}[y[row] > 0], late)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), text, 0o600))
}

// nearwave FILE checks that each prediction is near the wave's value at its row.
func nearWave(ts *testscript.TestScript, _ bool, args []string) {
	rows := csvColumn(ts, args[0], "row")
	for i, cell := range csvColumn(ts, args[0], "prediction") {
		row, _ := strconv.Atoi(rows[i])
		if got, err := strconv.ParseFloat(cell, 64); err != nil || !(math.Abs(got-wave(row)) < 0.02) {
			ts.Fatalf("row %d is %s, want %.3f", row, cell, wave(row))
		}
	}
}
