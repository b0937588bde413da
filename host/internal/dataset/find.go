package dataset

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/lightloop/lightloop/host/internal/dataset/source"
)

// Find returns the index of the column with this name, or this position from 1.
// Case, spaces and punctuation need not match, and a unit in brackets may be left off.
func (t *Table) Find(name string) (int, error) {
	i, err := t.find(name, true)
	if err != nil {
		return 0, t.inFile(err)
	}
	return i, nil
}

func (t *Table) find(name string, orPosition bool) (int, error) {
	name = strings.TrimSpace(name)
	position, _ := strconv.Atoi(name) // 0, which matches nothing, unless it is a number
	folded := fold(name)
	alike := func(other string) bool { return folded != "" && fold(other) == folded }
	for _, matches := range []func(int, *Column) bool{
		func(_ int, c *Column) bool { return c.Name == name },
		func(i int, _ *Column) bool { return orPosition && i+1 == position },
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
	list := t.list(all)
	if strings.ContainsRune(list, unicode.ReplacementChar) {
		list += "; the file is not in UTF-8, so save it as that, or give the position"
	}
	return 0, fmt.Errorf("there is no column %q; the columns are %s", name, list)
}

// SelectNamed selects the columns that a model knows by these names. Those after
// the first required ones may be absent, and then read as missing values.
func (t *Table) SelectNamed(names []string, required int) error {
	columns, err := t.match(names, required)
	if err != nil {
		return err
	}
	return t.Select(columns)
}

func (t *Table) match(names []string, required int) (columns []int, err error) {
	numbers := t.where(isNumber)
	if len(names) == 1 && len(numbers) == 1 && (isPositional(names[0]) || !t.Columns[numbers[0]].named) {
		return numbers, nil // one series on each side, and no two names to disagree
	}
	for k, name := range names {
		i, err := t.find(name, false)
		if err == nil && slices.Contains(columns, i) {
			err = fmt.Errorf("%q and %q are the same column here", names[slices.Index(columns, i)], name)
		}
		if err != nil && k < required {
			return nil, t.inFile(fmt.Errorf("columns are matched by name, and %w", err))
		}
		if err != nil || k >= required && t.Columns[i].Kind == Empty { // values yet to be measured
			i = absent
		}
		columns = append(columns, i)
	}
	taken := t.where(func(i int, _ *Column) bool { return slices.Contains(columns, i) })
	if !t.hasNames && len(taken) < len(numbers) {
		t.note("with no header, columns go by position: took %s of %d", t.list(taken), len(t.Columns))
	}
	return columns, nil
}

func isPositional(name string) bool {
	position, _ := strconv.Atoi(strings.TrimPrefix(name, "column"))
	return name == source.ColumnName(position-1)
}

// Agrees refuses a further run of the same system whose columns, having no
// names, cannot be trusted to be in the same places.
func (t *Table) Agrees(first *Table) error {
	filled := func(_ int, c *Column) bool { return c.Kind != Empty }
	here, there := t.where(filled), first.where(filled)
	if !slices.Equal(here, there) && !t.hasNames && !first.hasNames {
		return t.inFile(fmt.Errorf("it has %d columns where %s has %d, and neither names them; add headers", len(here), first.name, len(there)))
	}
	return nil
}

func isNumber(_ int, c *Column) bool { return c.Kind == Number }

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
