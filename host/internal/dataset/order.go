package dataset

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lightloop/lightloop/host/internal/dataset/cell"
	"github.com/lightloop/lightloop/host/internal/dataset/clock"
	"github.com/lightloop/lightloop/host/internal/dataset/source"
)

// trial is the file's times as read under one order of day, month and year.
type trial struct {
	order       clock.Order
	clock       *clock.Clock
	stamps      []Stamp // the first ones
	first, last Stamp
	known       int
	up, down    int
	longest     float64 // step, in either direction
}

func (r *trial) add(s Stamp) {
	if !s.Known() {
		return
	}
	if r.known++; r.known == 1 {
		r.first, r.last = s, s
	}
	size := s.Since(r.last)
	if size > 0 {
		r.up++
	} else if size < 0 {
		r.down++
	}
	r.last, r.longest = s, max(r.longest, math.Abs(size))
	if len(r.stamps) < sampleRows {
		r.stamps = append(r.stamps, s)
	}
}

// surveyTimes settles the order of day and month, the direction of time and its step.
func (t *Table) surveyTimes() error {
	line := &t.time
	written := t.firstTime()
	trials := t.trials(written)
	most := 0
	visit := func(row *source.Row) {
		for _, r := range trials {
			if most = max(most, r.known); r.known+enoughCells < most { // it has lost, and failing is slow
				continue
			}
			if line.onAxis {
				s, _ := t.stamp(row) // Read reports what is wrong, in its place
				r.add(s)
			} else {
				r.add(r.clock.Parse(t.timeText(row)))
			}
		}
	}
	more := func() bool {
		trials = mostKnown(trials)
		return len(trials) > 1 || trials[0].up+trials[0].down == 0
	}
	if err := t.body.scan(visit, more); err != nil {
		return err
	}
	best, err := t.chooseOrder(mostKnown(trials), written)
	if err != nil {
		return err
	}
	if best.known == 0 && !t.opts.Live {
		t.note("found no times that can be read in %q, so the rows were taken in the file's order", t.Columns[line.parts[0].column].Name)
		line.parts, line.present = nil, false
		return nil
	}
	if t.opts.Live {
		line.clock = clock.New(best.order)
		return nil
	}
	line.clock, line.step = best.clock, clock.FindStep(best.stamps)
	line.clock.Restart()
	line.newestFirst = best.down > best.up
	with, against := max(best.up, best.down), min(best.up, best.down)
	if span := best.last.Since(best.first); against >= 3 && (4*against > with || span != 0 && (span < 0) != line.newestFirst) {
		return fmt.Errorf("the rows are not in time order: in column %q, %d steps go forwards and %d back; sort the file, or keep its order with --time none",
			t.Columns[line.parts[0].column].Name, best.up, best.down)
	}
	return nil
}

var sourceNames = cell.Words("sensor channel station device node site meter unit")

// refuseInterleaved recognises a table with a row for each time and sensor. Read as one series, it would be nonsense.
func (t *Table) refuseInterleaved() error {
	if t.time.parts == nil {
		return nil
	}
	rows := slices.DeleteFunc(slices.Clone(t.body.sample), func(row *source.Row) bool { return row.Line < t.body.start || row.Filled() == 0 })
	isLabel := func(_ int, c *Column) bool {
		return c.Kind == Text && !c.hasTimeName() || c.numeric && sourceNames[strings.TrimSuffix(c.bareName(), "id")]
	}
	for _, i := range t.where(isLabel) {
		when, repeats, labels, all := "", 0, map[string]bool{}, map[string]bool{}
		for _, row := range rows {
			label := string(row.Cell(i))
			if text := string(t.timeText(row)); text != when || text == "" {
				when = text
				clear(labels)
			} else if repeats++; labels[label] {
				repeats = 0
				break
			}
			labels[label], all[label] = true, true
		}
		if repeats >= enoughCells && 5*repeats >= 2*len(rows) && 2*len(all) < len(rows) {
			return fmt.Errorf("each time has several rows, one for each value of %q, so the file holds several series; "+
				"give each a column or a file of its own, or read the rows as one series with --time none", t.Columns[i].Name)
		}
	}
	return nil
}

// firstTime returns the first of the sample's times that some order can read.
func (t *Table) firstTime() example {
	for _, row := range t.body.sample {
		text := t.timeText(row)
		if date, timeOfDay := clock.Shape(text); row.Line >= t.body.start && (date || timeOfDay) {
			return example{string(text), row.Line}
		}
	}
	return example{}
}

func (t *Table) trials(written example) (trials []*trial) {
	orders := clock.Orders
	if t.opts.order != "" {
		orders = []clock.Order{t.opts.order}
	} else if t.time.onAxis || clock.New("").Parse([]byte(written.text)).Known() {
		orders = []clock.Order{""}
	}
	for _, order := range orders {
		trials = append(trials, &trial{order: order, clock: clock.New(order)})
	}
	return trials
}

func mostKnown(trials []*trial) []*trial {
	most := slices.MaxFunc(trials, func(a, b *trial) int { return cmp.Compare(a.known, b.known) }).known
	return slices.DeleteFunc(trials, func(r *trial) bool { return r.known < most })
}

// chooseOrder decides between orders that can each read every time in the
// file. The wrong one turns the passing of a day into a month or a year.
func (t *Table) chooseOrder(trials []*trial, written example) (*trial, error) {
	date, _, _ := strings.Cut(written.text, " ")
	if len(trials) > 1 && trials[0].order == clock.DayFirst {
		// A date is likelier than a dotted time of day, and nobody puts the month first with dots.
		trials = slices.DeleteFunc(trials, func(r *trial) bool {
			return r.order == clock.DottedTime || r.order == clock.MonthFirst && strings.Contains(date, ".")
		})
	}
	slices.SortStableFunc(trials, func(a, b *trial) int { return cmp.Compare(a.longest, b.longest) })
	best := trials[0]
	if len(trials) == 1 || best.known == 0 {
		return best, nil
	}
	switch rival := trials[1]; {
	case rival.longest > 3*best.longest && best.up+best.down > 1:
		t.note("read dates such as %q as %s, the only order without long jumps; if that is wrong, give --dates %s", written.text, best.order, rival.order)
	case rival.longest <= 1.01*best.longest && clock.FindStep(best.stamps).String() == clock.FindStep(rival.stamps).String():
		t.time.rivals = trials // no matter yet: the steps are the same, and each time prints as it was written
	default:
		return nil, fmt.Errorf("line %d: nothing in the file says which is the day and which the month in %q; give --dates %s or --dates %s",
			written.line, written.text, best.order, rival.order)
	}
	return best, nil
}
