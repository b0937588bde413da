package dataset

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lightloop/lightloop/host/internal/output"
)

// Summary is what was understood of the rows read so far.
type Summary struct {
	File    string          `json:"-"`
	Format  string          `json:"format"`
	Rows    int64           `json:"rows"`
	Time    *TimeSummary    `json:"time"` // nil if the rows have no times
	Columns []ColumnSummary `json:"columns"`
	Notes   []string        `json:"notes"` // what the user should know, safe to print
}

// TimeSummary describes the rows' times.
type TimeSummary struct {
	Columns     []string `json:"columns"`
	First       string   `json:"first"`
	Last        string   `json:"last"`
	Step        string   `json:"step"` // empty if there is none
	NewestFirst bool     `json:"newest_first"`
	Gaps        int64    `json:"gaps"`
	Repeats     int64    `json:"repeats"`
	StepsBack   int64    `json:"steps_back"`
	Unknown     int64    `json:"unknown"`
}

// ColumnSummary describes one column. Only a selected column has figures.
type ColumnSummary struct {
	Position int      `json:"position"`
	Name     string   `json:"name"`
	Kind     Kind     `json:"kind"`
	Missing  *int64   `json:"missing,omitempty"`
	Min      *float64 `json:"min,omitempty"`
	Max      *float64 `json:"max,omitempty"`
}

// Summary describes the rows read so far.
func (t *Table) Summary() Summary {
	s := Summary{File: t.name, Format: t.src.Format, Rows: t.rows, Time: t.timeSummary()}
	for _, i := range t.where(func(_ int, c *Column) bool { return c.named || c.Kind != Empty }) {
		c := &t.Columns[i]
		column := ColumnSummary{Position: i + 1, Name: c.Name, Kind: c.Kind}
		if t.isSelected(i, c) {
			column.Missing = new(c.tally.missing)
		}
		if c.tally.values > 0 {
			column.Min, column.Max = new(c.tally.low.value), new(-c.tally.high.value)
		}
		s.Columns = append(s.Columns, column)
	}
	s.Notes = slices.Concat(t.layoutNotes(), t.notes, t.timeNotes(), t.columnNotes())
	if s.Notes == nil {
		s.Notes = []string{}
	}
	return s
}

func (t *Table) timeSummary() *TimeSummary {
	line := &t.time
	if !line.present {
		return nil
	}
	s := &TimeSummary{
		First: string(t.AppendTime(nil, line.first)), Last: string(t.AppendTime(nil, line.last)), Step: line.step.String(),
		NewestFirst: line.newestFirst, Gaps: line.gaps, Repeats: line.repeats, StepsBack: line.back, Unknown: line.unknown,
	}
	for _, part := range line.parts {
		s.Columns = append(s.Columns, t.Columns[part.column].Name)
	}
	return s
}

// layoutNotes tells of the lines that were not taken as rows.
func (t *Table) layoutNotes() (notes []string) {
	var preamble incidents
	for _, row := range t.head.above {
		if row != t.head.header {
			preamble.add(row.Line, 1)
		}
	}
	tell := func(i incidents, verb, noun, rest string) {
		if i.count > 0 {
			notes = append(notes, fmt.Sprintf("%s %s%s (from line %d)", verb, counted(i.count, noun), rest, i.first))
		}
	}
	tell(preamble, "skipped", "line", " of titles, settings or units")
	tell(t.body.comments, "skipped", "comment", "")
	tell(t.bad, "took", "bad row", " as missing")
	tell(t.repeated, "skipped", "line", " repeating the header")
	if tell(t.body.blanks, "skipped", "blank line", " among the data"); t.body.blanks.count > 0 && t.body.single {
		notes[len(notes)-1] += "; if those are missing values, give --missing blank"
	}
	if t.src.Separator != 0 { // a sheet does not store a row's last empty cells
		tell(t.short, "took absent cells as missing in", "short row", "")
	}
	return notes
}

func (t *Table) timeNotes() (notes []string) {
	line := &t.time
	if line.present && line.newestFirst {
		notes = append(notes, "the file runs newest first; its rows were taken in time order")
	}
	var faults []string
	for i, count := range []int64{line.gaps, line.repeats, line.back, line.unknown} {
		if count > 0 {
			faults = append(faults, counted(count, [...]string{"gap", "repeated time", "backward step", "missing time"}[i]))
		}
	}
	if faults != nil {
		notes = append(notes, fmt.Sprintf("the times have %s; each row still counts as one step", strings.Join(faults, ", ")))
	}
	if line.rivals != nil && !t.opts.Live && !line.after(line.last, 1).SameDay(line.clock.After(line.last, line.step, 1)) {
		notes = append(notes, "nothing says which is the day and which the month; --dates lets later days be named")
	}
	return notes
}

func (t *Table) columnNotes() (notes []string) {
	if text := t.where(func(_ int, c *Column) bool { return c.Kind == Text && c.classes == nil }); text != nil {
		notes = append(notes, "left out as text: "+t.list(text))
	}
	var missing int64
	var lacking []int
	suspects, counts := map[float64][]int{}, map[float64]int64{}
	for _, i := range t.where(t.isSelected) {
		c := &t.Columns[i]
		if c.remark != "" {
			notes = append(notes, c.remark)
		}
		if c.tally.missing > 0 {
			missing, lacking = missing+c.tally.missing, append(lacking, i)
		}
		if v, count := c.tally.sentinel(); count > 0 && c.classes == nil {
			suspects[v], counts[v] = append(suspects[v], i), counts[v]+count
		}
	}
	if missing > 0 {
		notes = append(notes, fmt.Sprintf("%s in %s", counted(missing, "missing value"), t.list(lacking)))
	}
	for _, v := range slices.Sorted(maps.Keys(suspects)) {
		notes = append(notes, fmt.Sprintf("%g stands apart from the other values, %s in %s; if it means missing, give --missing %g",
			v, counted(counts[v], "time"), t.list(suspects[v]), v))
	}
	return notes
}

func (t *Table) isSelected(i int, _ *Column) bool { return slices.Contains(t.selected, i) }

func counted(n int64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Short is one line on the rows and their times, then a line for each note, with no final line end.
func (s Summary) Short() string {
	return strings.Join(append([]string{s.headline()}, s.Notes...), "\n  ")
}

// headline gives the rows, the format and the times in one line.
func (s Summary) headline() string {
	line := fmt.Sprintf("%s: %s of %s", s.File, counted(s.Rows, "row"), s.Format)
	if s.Time != nil && s.Time.First != "" {
		line += fmt.Sprintf(", from %s to %s", output.Printable(s.Time.First), output.Printable(s.Time.Last))
		if s.Time.Step != "" {
			line += " in steps of " + s.Time.Step
		}
	}
	return line
}
