package series

import (
	"context"
	"math"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/readout"
)

// Table sums the rows that are fit to learn from.
type Table struct {
	*readout.Stats
	width   int
	columns []int // of the targets
	grids   []Grid
	rows    []int16
}

// NewTable has the model's Layout.
func NewTable(m *Model) *Table {
	width := m.Layout().Width()
	return &Table{Stats: readout.NewStats(width), width: width, columns: m.Shape.TargetColumns(), grids: m.targetGrids()}
}

// Take adds a frame's rows, with their targets from b.Ahead. It passes over a row that is warming
// up, unlocked or clipped, or whose target is missing or out of range.
func (t *Table) Take(f Frame, b Block) {
	width := t.width
	features, columns := width-len(t.columns), len(b.Ahead)/f.Rows
	t.rows = resize(t.rows, f.Rows*width)
	free := t.rows
	for r, flag := range f.Flags {
		if flag&^api.Missing == 0 && t.encodeTargets(free[features:width], b.Ahead[r*columns:]) {
			f.Features(free[:features], r)
			free = free[width:]
		}
	}
	t.Add(t.rows[:len(t.rows)-len(free)])
}

func (t *Table) encodeTargets(dst []int16, row []float64) bool {
	for i, column := range t.columns {
		code := t.grids[i].Code(row[column])
		if !Present(row[column]) || math.Abs(code) > math.MaxInt16 {
			return false
		}
		dst[i] = int16(code)
	}
	return true
}

// Fold is earlier rows to fit on, and later ones to judge the fit by.
type Fold struct{ Fit, Judge *readout.Moments }

// Evidence is what one pass through the loop learned of the rows before some point.
type Evidence struct {
	Folds []Fold
	All   *readout.Moments
}

// blocks gives the number and the size of the blocks that judge. They end the rows, and each comes
// after a gap of one horizon.
func blocks(rows, horizon int) (count, size int) {
	if rows < 20*horizon {
		return 1, (rows - horizon) / 4
	}
	return 3, int(0.15 * float64(rows-3*horizon))
}

// Unjudged is how many of the rows before end come before the last folds and their gaps.
func Unjudged(m *Model, end, folds int) int {
	count, size := blocks(end-m.Warmup, m.Shape.Horizon)
	return end - min(folds, count)*(m.Shape.Horizon+size)
}

// Gather runs the data up to row end, where end+Horizon rows are known, and sums it in blocks.
// progress hears of each row reached.
func Gather(ctx context.Context, r *Runner, d Data, end int, progress func(row int)) (Evidence, error) {
	m := r.encoder.model
	table, row := NewTable(m), 0
	sum := func(rows int) (*readout.Moments, error) {
		table.Reset()
		err := r.Walk(ctx, d, row, row+rows, func(f Frame, b Block) error {
			table.Take(f, b)
			progress(b.First)
			return nil
		})
		row += rows
		return table.Moments(), err
	}

	folds, size := blocks(end-m.Warmup, d.Horizon)
	all, err := sum(end - folds*(d.Horizon+size))
	if err != nil {
		return Evidence{}, err
	}
	e := Evidence{All: all}
	for range folds {
		gap, err := sum(d.Horizon)
		if err != nil {
			return e, err
		}
		block, err := sum(size)
		if err != nil {
			return e, err
		}
		if all.Weight >= 2 && block.Weight > 0 {
			e.Folds = append(e.Folds, Fold{all.Clone(), block})
		}
		all.Fold(gap, 1)
		all.Fold(block, 1)
	}
	return e, nil
}
