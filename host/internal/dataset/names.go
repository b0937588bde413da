package dataset

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/lightloop/lightloop/host/internal/dataset/cell"
	"github.com/lightloop/lightloop/host/internal/dataset/source"
)

// names returns the names in a header row, each at the index of its column.
func (t *Table) names(row *source.Row) []string {
	var names []string
	for _, text := range row.Cells[:row.Filled()] {
		names = append(names, strings.Join(strings.Fields(strings.ToValidUTF8(string(text), "\ufffd")), " "))
	}
	shape, spaced := t.head.shape, t.src.Separator == source.Spaces
	if source.IsComment(row) {
		if name := strings.TrimLeft(names[0], "#%/ "); name != "" {
			names[0] = name
		} else if spaced && len(names) != len(shape) {
			names = names[1:]
		}
	}
	if spaced && len(names) != len(shape) {
		names = rejoin(names, strings.TrimLeft(row.String(), "#%/ "), len(shape))
	}
	if len(names) != len(shape)-1 || len(row.Cells) >= len(shape) {
		return names
	}
	for i := 1; i < len(shape) && spaced; i++ {
		if shape[i-1] == cell.Time && shape[i] == cell.Time { // one name for a date and its time of day
			return slices.Insert(names, i, "")
		}
	}
	if t.src.Separator != ',' && t.hasRowNames() {
		return slices.Insert(names, 0, "")
	}
	return names
}

// hasRowNames reports whether the rows start with a quoted label or count from 1,
// for which R's write.table leaves no place in the header.
func (t *Table) hasRowNames() bool {
	at := slices.IndexFunc(t.body.sample, t.fits)
	return at >= 0 && (strings.HasPrefix(t.body.sample[at].String(), `"`) || string(t.body.sample[at].Cell(0)) == "1")
}

// rejoin mends names that were split at their own spaces, such as "Time (s)".
func rejoin(words []string, line string, want int) []string {
	if wide := regexp.MustCompile(`\s\s+|\t`).Split(line, -1); len(wide) == want {
		return wide
	}
	var names []string
	open := false
	for _, word := range words {
		if len(names) > 0 && (open || strings.IndexAny(word, "([") == 0) {
			names[len(names)-1] += " " + word
		} else {
			names = append(names, word)
		}
		name := names[len(names)-1]
		open = strings.LastIndexAny(name, "([") > strings.LastIndexAny(name, ")]")
	}
	return names
}

// nameColumns makes the columns, each with a name of its own.
func (t *Table) nameColumns() {
	h := &t.head
	var names []string
	if h.header != nil {
		names = t.names(h.header)
	}
	if t.src.Separator == source.Spaces && names != nil && h.shape != nil && len(names) != len(h.shape) {
		t.note("line %d has %d names for %d columns, so the columns go by position", h.header.Line, len(names), len(h.shape))
		names, h.header = nil, nil
	}
	count := max(len(names), len(h.shape))
	switch {
	case h.header == nil:
		count = max(count, h.width)
	case t.src.Separator == ',': // more cells than names may be numbers split at their commas, which Read refuses
		h.width = len(h.header.Cells)
		count = min(count, h.width)
	default:
		h.width = max(h.width, count)
	}
	t.Columns = make([]Column, count)
	for i, name := range names {
		t.Columns[i].Name = name
	}
	for _, row := range h.stack {
		t.addAliases(t.names(row), t.isUnits(row))
	}
	t.separateTwins()
	for i := range t.Columns {
		c := &t.Columns[i]
		if c.named = c.Name != ""; !c.named {
			c.Name = source.ColumnName(i)
		}
		if bracket := strings.IndexAny(c.Name, "([（"); bracket > 0 {
			c.aliases = append(c.aliases, c.Name[:bracket])
		}
	}
	t.body.single = count == 1
	if len(h.shape) > 1 && h.shape[0] == cell.Text {
		t.body.labelled = h.width
	}
}

// addAliases lets the other rows of a header name its columns too.
func (t *Table) addAliases(names []string, units bool) {
	for i, name := range names[:min(len(names), len(t.Columns))] {
		c := &t.Columns[i]
		if c.aliases = append(c.aliases, name); c.Name == "" && !units {
			c.Name = name
		}
	}
}

// separateTwins renames columns that share a name: by a row above that tells
// them apart, such as an oscilloscope's channels, or else by position.
func (t *Table) separateTwins() {
	twins := map[string][]int{}
	for i, c := range t.Columns {
		twins[c.Name] = append(twins[c.Name], i)
	}
	for name, group := range twins {
		if name == "" || len(group) == 1 {
			continue
		}
		labels := t.tellApart(group)
		for k, i := range group {
			c := &t.Columns[i]
			c.Name, c.aliases = fmt.Sprintf("%s #%d", name, i+1), append(c.aliases, name)
			if labels != nil {
				c.Name, c.aliases = labels[k]+" "+name, append(c.aliases, labels[k])
			}
		}
	}
}

func (t *Table) tellApart(group []int) []string {
	for _, row := range slices.Backward(t.head.above) {
		var labels []string
		for _, i := range group {
			label := strings.ToValidUTF8(string(row.Cell(i)), "\ufffd")
			if t.class(row.Cell(i)) != cell.Text || slices.Contains(labels, label) {
				break
			}
			labels = append(labels, label)
		}
		if len(labels) == len(group) {
			return labels
		}
	}
	return nil
}

// Find returns the index of the column with this name, or this position from 1.
// Case, spaces and punctuation need not match, and a unit in brackets may be left off.
func (t *Table) Find(name string) (int, error) {
	i, err := t.find(name)
	if err != nil {
		return 0, t.named(err)
	}
	return i, nil
}

func (t *Table) find(name string) (int, error) {
	name = strings.TrimSpace(name)
	position, _ := strconv.Atoi(name) // 0, which matches nothing, unless it is a number
	folded := fold(name)
	alike := func(other string) bool { return folded != "" && fold(other) == folded }
	for _, matches := range []func(int, *Column) bool{
		func(_ int, c *Column) bool { return c.Name == name },
		func(i int, _ *Column) bool { return i+1 == position },
		func(_ int, c *Column) bool { return strings.EqualFold(c.Name, name) },
		func(_ int, c *Column) bool { return position == 0 && alike(c.Name) },
		func(_ int, c *Column) bool { return position == 0 && slices.ContainsFunc(c.aliases, alike) },
	} {
		switch found := t.where(matches); len(found) {
		case 0:
		case 1:
			return found[0], nil
		default:
			return 0, fmt.Errorf("%q could be more than one column: %s; give the whole name, or the position", name, t.list(found))
		}
	}
	all := t.where(func(_ int, c *Column) bool { return c.named || c.Kind != Empty })
	return 0, fmt.Errorf("there is no column %q; the columns are %s", name, t.list(all))
}

// fold keeps only what tells one name from another.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.L, unicode.N, unicode.M) || r == '+' || r == '%' {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(name))
}

// where returns the indices of the columns that match.
func (t *Table) where(matches func(int, *Column) bool) (found []int) {
	for i := range t.Columns {
		if matches(i, &t.Columns[i]) {
			found = append(found, i)
		}
	}
	return found
}

// list names some columns for a message.
func (t *Table) list(columns []int) string {
	const most = 40
	var names []string
	for _, i := range columns[:min(len(columns), most)] {
		names = append(names, fmt.Sprintf("%.60q", t.Columns[i].Name))
	}
	if len(columns) > most {
		names = append(names, fmt.Sprintf("and %d more", len(columns)-most))
	}
	return strings.Join(names, ", ")
}
