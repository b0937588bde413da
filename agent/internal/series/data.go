package series

import (
	"context"
	"math"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
)

// Source holds rows for reading in any order.
type Source interface {
	// ReadValues fills dst from the given position, counted in values.
	ReadValues(dst []float64, at int64) error
}

// Memory is a Source in memory.
type Memory []float64

// ReadValues implements Source.
func (m Memory) ReadValues(dst []float64, at int64) error {
	copy(dst, m[at:])
	return nil
}

// Data is rows of the shape's columns, in one or more runs.
type Data struct {
	api.Shape
	Source Source
	Rows   int
	Starts []int // the first row of each run but the first, ascending
}

// Head is the first rows of d. No later row can be reached through it, even as a target.
func (d Data) Head(rows int) Data {
	runs, _ := slices.BinarySearch(d.Starts, rows)
	d.Rows, d.Starts = rows, d.Starts[:runs]
	return d
}

// Window copies a range of rows into memory.
func (d Data) Window(from, to int) (Data, error) {
	width := len(d.Columns())
	values := make(Memory, (to-from)*width)
	window := Data{Shape: d.Shape, Source: values, Rows: to - from}
	for _, start := range d.Starts {
		if from < start && start < to {
			window.Starts = append(window.Starts, start-from)
		}
	}
	return window, d.Source.ReadValues(values, int64(from)*int64(width))
}

// runAt gives the bounds of the run that holds a row.
func (d Data) runAt(row int) (start, end int) {
	next, _ := slices.BinarySearch(d.Starts, row+1)
	start, end = 0, d.Rows
	if next > 0 {
		start = d.Starts[next-1]
	}
	if next < len(d.Starts) {
		end = d.Starts[next]
	}
	return start, end
}

// blockValues keeps a block of rows within the cache.
const blockValues = 1 << 13

// Block is consecutive rows of one run. Its two slices may overlap, and are not to be changed.
type Block struct {
	First int       // its first row's place in the data
	Fresh bool      // it starts a run
	Rows  []float64 // all columns
	Ahead []float64 // the rows Horizon later; NaN past the run's end
}

// Walk reads a range of rows in blocks.
func (d Data) Walk(ctx context.Context, from, to int, visit func(Block) error) error {
	width := len(d.Columns())
	most := min(max(blockValues/width, 256), to-from)
	values := make([]float64, (most+min(most, d.Horizon))*width)
	for from < to {
		if err := ctx.Err(); err != nil {
			return err
		}
		start, end := d.runAt(from)
		n := min(most, to-from, end-from)
		// Under a short horizon, most of the rows ahead are the block's own, and only the rest are read.
		gap := min(d.Horizon, n)
		b := Block{from, from == start, values[:n*width], values[gap*width:][:n*width]}
		if err := d.Source.ReadValues(b.Rows, int64(from)*int64(width)); err != nil {
			return err
		}
		rest, next := values[n*width:][:gap*width], from+n+d.Horizon-gap
		known := max(min(gap, end-next), 0)
		if known > 0 {
			if err := d.Source.ReadValues(rest[:known*width], int64(next)*int64(width)); err != nil {
				return err
			}
		}
		for i := known * width; i < len(rest); i++ {
			rest[i] = math.NaN()
		}
		if err := visit(b); err != nil {
			return err
		}
		from += n
	}
	return nil
}

// Present is false for a missing value: NaN, or a magnitude whose square could overflow.
func Present(v float64) bool { return math.Abs(v) < 1e100 }
