package dataset

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/lightloop/lightloop/host/internal/dataset/cell"
	"github.com/lightloop/lightloop/host/internal/dataset/clock"
	"github.com/lightloop/lightloop/host/internal/dataset/source"
)

// timeline reads the rows' times, and counts how they stray from the step.
type timeline struct {
	present     bool
	parts       []timePart
	tail        string
	onAxis      bool // the time is one plain number
	clock       *clock.Clock
	rivals      []*trial // the orders of day and month that the file allows, if more than one
	step        clock.Step
	newestFirst bool
	joined      []byte
	recent      []Stamp // from which a live table learns its step

	run, earlier                 []Stamp // the times since the last step back, and those before it
	first, last                  Stamp
	gaps, repeats, back, unknown int64
}

// timePart is one of the cells that are joined to spell a time.
type timePart struct {
	column int
	lead   string
	digits int // if it is a bare number, which may have .0 after it: how many to pad it to
}

// timeText spells the time of a row, or is empty if a part of it is missing.
func (t *Table) timeText(row *source.Row) []byte {
	line := &t.time
	if len(line.parts) == 1 && line.tail == "" {
		return row.Cell(line.parts[0].column)
	}
	line.joined = line.joined[:0]
	for _, part := range line.parts {
		text := row.Cell(part.column)
		if len(text) == 0 || !isDigit(text[0]) && cell.IsMissing(text) {
			return nil
		}
		line.joined = append(line.joined, part.lead...)
		if part.digits > 0 {
			text = bytes.TrimSuffix(text, []byte(".0"))
			for range part.digits - len(text) {
				line.joined = append(line.joined, '0')
			}
		}
		line.joined = append(line.joined, text...)
	}
	line.joined = append(line.joined, line.tail...)
	return line.joined
}

// stamp reads the time of a row. A missing time is unknown, and no error.
func (t *Table) stamp(row *source.Row) (Stamp, error) {
	line := &t.time
	text, c := t.timeText(row), &t.Columns[line.parts[0].column]
	if line.onAxis {
		v, err := t.value(c, text, row.Line)
		if err != nil || math.IsNaN(v) {
			return Stamp{}, err
		}
		return clock.OnAxis(v, text), nil
	}
	if line.rivals != nil && t.opts.Live {
		line.settle(text)
	}
	s := line.clock.Parse(text)
	if s.Known() || cell.IsMissing(text) || t.missing.hasWord(text) {
		return s, nil
	}
	return s, fmt.Errorf("line %d, column %q: %.40q is not a time like those above it; correct it, or give --dates or --time none", row.Line, c.Name, text)
}

// settle drops the orders under which a live row's time makes no sense.
func (line *timeline) settle(text []byte) {
	left := slices.DeleteFunc(slices.Clone(line.rivals), func(r *trial) bool { return !r.clock.Parse(text).Known() })
	if len(left) == 0 {
		return
	}
	if left[0] != line.rivals[0] {
		line.clock.Reorder(left[0].order)
		line.recent, line.last, line.step, line.gaps, line.back = nil, Stamp{}, clock.Step{}, 0, 0
	}
	if line.rivals = left; len(left) == 1 {
		line.rivals = nil
	}
}

// pass counts the step to the next row's time, in time order.
func (line *timeline) pass(s Stamp, live bool) {
	if !s.Known() {
		line.unknown++
		return
	}
	if live && len(line.recent) < sampleRows {
		line.recent = append(line.recent, s)
		if n := len(line.recent); n <= 16 || n&(n-1) == 0 {
			line.step = clock.FindStep(line.recent)
		}
	}
	switch size := s.Since(line.last); {
	case !line.last.Known():
		line.first = s
	case size == 0:
		line.repeats++
		return
	case size < 0:
		line.back++
		line.run, line.earlier = line.earlier[:0], line.run
	case size > line.step.Size && line.step.IsGap(line.last, s):
		line.gaps++
	}
	line.last = s
	line.remember(s)
}

// remembered is how far back a time is still known to be a repeat: at least half this many rows.
const remembered = 1 << 14

// remember keeps s, and counts it as a repeat if it also came before the last step back.
func (line *timeline) remember(s Stamp) {
	if len(line.run) == remembered {
		line.run = slices.Delete(line.run, 0, remembered/2)
	}
	line.run = append(line.run, s)
	if n := len(line.earlier); n > 0 && s.Since(line.earlier[n-1]) <= 0 {
		if _, found := slices.BinarySearchFunc(line.earlier, s, func(a, b Stamp) int { return cmp.Compare(a.Since(b), 0) }); found {
			line.repeats++
		}
	}
}

func (line *timeline) after(s Stamp, steps int) Stamp {
	const aboutAYear = 360 * 24 * 3600 // whole years leave the day and month alone
	later := line.clock.After(s, line.step, steps)
	if line.rivals != nil && line.step.Size < aboutAYear && !later.SameDay(s) {
		return Stamp{}
	}
	return later
}
