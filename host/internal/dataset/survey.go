package dataset

import (
	"bytes"
	"slices"

	"github.com/lightloop/lightloop/host/internal/dataset/cell"
	"github.com/lightloop/lightloop/host/internal/dataset/source"
)

const (
	enoughCells = 20 // to tell a column's kind
	noteRows    = 30 // notes beside a table end within this many rows
)

// example is a cell to quote in a message.
type example struct {
	text string
	line int64
}

// profile is what the survey saw of one column.
type profile struct {
	numbers, times, texts int
	last                  int // the last row that was not empty, from 1
	readings              [cell.Either + 1]int
	units                 map[string]int
	hundreds              bool // there are bare numbers just short of a thousands mark
	varies                bool // its times are not all the same
	wordy                 bool // nor are its texts
	decimals              int  // digits after the mark if every number has the same, else -1
	text, time, doubtful  example
}

func (p *profile) filled() int { return p.numbers + p.times + p.texts }

// survey works out each column's kind and the file's times.
func (t *Table) survey() error {
	t.surveyed = true
	rows := 0
	open := t.where(func(int, *Column) bool { return true })
	visit := func(row *source.Row) {
		rows++
		for _, i := range open {
			t.observe(&t.Columns[i].profile, row, i, rows)
		}
	}
	asked := 0
	more := func() bool {
		if asked++; asked%64 == 1 {
			mark := t.commonMark()
			open = t.where(func(_ int, c *Column) bool { return t.isOpen(c, mark) })
		}
		return len(open) > 0
	}
	if err := t.body.scan(visit, more); err != nil {
		return err
	}
	mark := t.commonMark()
	for i := range t.Columns {
		c := &t.Columns[i]
		if t.setKind(c, i, rows); c.numeric || t.opts.Live {
			t.setMark(c, mark)
		}
		if c.Kind == Number || c.Kind == Time || t.src.Separator == source.Spaces && i < len(t.head.shape) {
			t.need = i + 1
		}
	}
	t.noteLoneComma()
	return t.findTime()
}

func (t *Table) observe(p *profile, row *source.Row, column, rows int) {
	text := row.Cell(column)
	if len(text) == 0 {
		return
	}
	p.last = rows
	first := func(e *example) {
		if e.text == "" {
			*e = example{string(text), row.Line}
		}
	}
	switch t.class(text) {
	case cell.Missing:
	case cell.Text:
		p.texts++
		first(&p.text)
		p.wordy = p.wordy || string(text) != p.text.text
	case cell.Time:
		p.times++
		first(&p.time)
		p.varies = p.varies || string(text) != p.time.text
	default:
		reading, unit := cell.Read(text)
		if p.numbers++; p.units == nil {
			p.units, p.decimals = map[string]int{}, decimals(text)
		}
		p.readings[reading]++
		p.units[unit]++
		p.hundreds = p.hundreds || reading == cell.Whole && len(text) == 3 && isDigit(text[0]) && string(text) != "999"
		if decimals(text) != p.decimals && !row.Unended {
			p.decimals = -1
		}
		if reading == cell.Either {
			first(&p.doubtful)
		}
	}
}

func decimals(number []byte) int {
	if at := bytes.LastIndexAny(number, ".,"); at >= 0 {
		return len(number) - at - 1
	}
	return 0
}

// isOpen reports whether later rows could still change how c is read.
func (t *Table) isOpen(c *Column, commonMark byte) bool {
	p := &c.profile
	if p.filled() < enoughCells {
		return c.named || t.head.header == nil && p.last > 0
	}
	usual := !usesComma(p.doubtful.text) && (t.src.Separator == ',' || t.src.Separator == 0)
	return p.readings[cell.Either] > 0 && p.ownMark() == 0 && commonMark == 0 && !usual
}

func (t *Table) setKind(c *Column, i, rows int) {
	p := &c.profile
	aside := i >= len(t.head.shape) || !t.head.shape[i].IsValue()
	switch {
	case p.filled() == 0:
		c.Kind = Empty
	case aside && p.last <= noteRows && rows >= 3*p.last+10, // notes at the top
		!c.named && t.hasNames && (aside && 2*p.filled() < rows || p.texts > 0 && p.filled() < rows): // notes without a heading
		c.Kind = Text
	case p.times > p.numbers && p.times >= p.texts:
		c.Kind = Time
	case p.wordy && p.texts >= enoughCells && 5*p.texts > p.numbers: // codes, some of which are all digits
		c.Kind = Text
	case p.numbers >= p.texts:
		c.Kind, c.numeric = Number, true
		for unit, count := range p.units {
			if count > p.units[c.unit] || count == p.units[c.unit] && unit < c.unit {
				c.unit = unit
			}
		}
		if key, _ := cell.CutKey(c.unit); key != "" && !c.named && !slices.ContainsFunc(t.Columns, func(c Column) bool { return c.Name == key }) {
			c.Name, c.named, c.aliases = key, true, []string{c.Name}
		}
	default:
		c.Kind = Text
	}
}
