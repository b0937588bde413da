package dataset

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lightloop/lightloop/host/internal/dataset/cell"
	"github.com/lightloop/lightloop/host/internal/dataset/source"
)

const commentMarks = "#%/;! "

// names returns the names in a header row, each at the index of its column.
func (t *Table) names(row *source.Row) []string {
	var names []string
	for _, text := range row.Cells[:row.Filled()] {
		names = append(names, strings.Join(strings.Fields(strings.ToValidUTF8(string(text), "\ufffd")), " "))
	}
	shape, spaced := t.head.shape, t.src.Separator == source.Spaces
	if source.IsComment(row) {
		if name := strings.TrimLeft(names[0], commentMarks); name != "" {
			names[0] = name
		} else if spaced && len(names) != len(shape) {
			names = names[1:]
		}
	}
	if spaced && len(names) != len(shape) {
		names = rejoin(names, strings.TrimLeft(row.String(), commentMarks), len(shape))
	}
	if at := t.meridiemAt(); spaced && at > 0 && len(names) < len(shape) { // AM or PM has no name of its own
		if len(names) == len(shape)-2 && at > 1 && at-1 <= len(names) { // nor may the time of day
			names = slices.Insert(names, at-1, "")
		}
		return slices.Insert(names, min(at, len(names)), "")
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

// meridiemAt returns the column that says AM or PM after a time, or -1.
func (t *Table) meridiemAt() int {
	at := slices.IndexFunc(t.body.sample, t.fits)
	for i := 1; i < len(t.head.shape) && at >= 0; i++ {
		if word := strings.ToLower(string(t.body.sample[at].Cell(i))); t.head.shape[i-1] == cell.Time && (word == "am" || word == "pm") {
			return i
		}
	}
	return -1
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
		h.stack = slices.DeleteFunc(slices.Clone(h.stack), func(row *source.Row) bool { return len(t.names(row)) != len(h.shape) })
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
		if c.named = c.Name != "" && c.Name != source.ColumnName(i); !c.named {
			c.Name = source.ColumnName(i)
		}
		t.hasNames = t.hasNames || c.named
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
