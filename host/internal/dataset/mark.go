package dataset

import (
	"fmt"
	"strings"

	"github.com/lightloop/lightloop/host/internal/dataset/cell"
	"github.com/lightloop/lightloop/host/internal/dataset/source"
)

// ownMark is the decimal mark that the column's own cells show, or 0.
func (p *profile) ownMark() byte {
	switch point, comma := p.readings[cell.Point], p.readings[cell.Comma]; {
	case comma > point:
		return ','
	case point > 0:
		return '.'
	}
	return 0
}

// commonMark is the decimal mark that the user gave, or that every column that shows one agrees on, or 0.
func (t *Table) commonMark() (mark byte) {
	if t.opts.mark != 0 {
		return t.opts.mark
	}
	for i := range t.Columns {
		p := &t.Columns[i].profile
		if own := p.ownMark(); own != 0 && p.numbers >= p.texts+p.times {
			if mark != 0 && own != mark || own == ',' && t.src.Separator == 0 { // a workbook's true numbers always have points
				return 0
			}
			mark = own
		}
	}
	return mark
}

// setMark settles the decimal mark. If every number with a mark is like 1.234
// or 1,234, the separator's custom decides, unless the column speaks against it.
func (t *Table) setMark(c *Column, common byte) {
	p, separator := &c.profile, t.src.Separator
	comma := usesComma(p.doubtful.text)
	switch {
	case t.opts.mark == 0 && p.ownMark() != 0:
		c.mark = p.ownMark()
	case common == ',' && comma && p.hundreds && t.opts.mark == 0: // 950 beside 1,020, whatever other columns do
		c.doubt = doubtfulMark(c, p.doubtful)
	case common != 0 || p.readings[cell.Either] == 0:
		c.mark = common
	case !comma && (separator == ',' || !p.hundreds && separator != ';'):
		c.mark = '.'
	case comma && (separator == ',' || separator == 0 && p.hundreds), !comma && !p.hundreds:
		c.guess('.', "comma")
	case comma && separator == ';' && !p.hundreds:
		c.guess(',', "point")
	default:
		c.doubt = doubtfulMark(c, p.doubtful)
	}
}

func (c *Column) guess(mark byte, other string) {
	text := c.profile.doubtful.text
	v, _, _ := cell.Number([]byte(text), mark)
	c.mark, c.remark = mark, fmt.Sprintf("column %q: read %q as %g; if that is wrong, give --decimal %s", c.Name, text, v, other)
}

func usesComma(number string) bool { return strings.Contains(number, ",") }

func doubtfulMark(c *Column, e example) error {
	point, _, _ := cell.Number([]byte(e.text), '.')
	comma, _, _ := cell.Number([]byte(e.text), ',')
	return fmt.Errorf("line %d, column %q: %q could be %g (--decimal point) or %g (--decimal comma); say which", e.line, c.Name, e.text, point, comma)
}

// noteLoneComma speaks up for a file with no header and lines like 12,5, which may be one number or two.
func (t *Table) noteLoneComma() {
	last := &t.Columns[len(t.Columns)-1]
	switch {
	case t.hasNames || t.opts.separator != 0:
	case t.src.Separator == source.None && last.mark == ',':
		t.note("read each line as one number with a decimal comma; if there are two columns, give --separator comma")
	case t.src.Separator == ',' && len(t.Columns) == 2 && t.trend(0).whole && t.trend(1).whole && t.trend(1).within(0, 9):
		t.note("read each line as two whole numbers; if the comma is a decimal mark, give --separator none")
	}
}
