package dataset

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

// dress is one combination of the ways to write a table.
type dress struct {
	separator, lineEnd, missing, layout string
	comma, quoted, trailing             bool
	above, units, footer                string
	header, label, newestFirst          bool
}

func randomDress(random *rand.Rand) dress {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	maybe := func() bool { return random.IntN(3) == 0 }
	d := dress{
		separator: pick(",", ";", "\t", "   ", ", ", "|"), lineEnd: pick("\n", "\r\n", "\r"), missing: pick("", "NA", "?", "nan", "#N/A"),
		layout: pick("", time.DateTime, time.RFC3339, "02/01/2006 15:04", "1/2/2006 3:04 PM", "02.01.06 15:04:05", "2 Jan 2006 15:04"),
		comma:  maybe(), quoted: maybe(), trailing: maybe(), header: !maybe(), label: maybe(), newestFirst: maybe(),
		above:  pick("", "", "Boiler log, hall 2\n\n", "# made by v1.2\n", "Device: X200\nRate: 10 Hz\n\n"),
		units:  pick("", "", "°C", "[m/s]"),
		footer: pick("", "", "\n", "End of log\n"),
	}
	d.quoted = d.quoted || d.comma && d.separator[0] == ',' || d.separator[0] == ' ' && strings.Contains(d.layout, " ")
	d.newestFirst = d.newestFirst && d.layout != ""
	if d.separator[0] == ' ' && d.missing == "" {
		d.missing = "NaN"
	}
	return d
}

func (d dress) line(when, label string, cells []string) string {
	cells = slices.Clone(cells)
	if d.label {
		cells = append(cells, label)
	}
	if d.layout != "" {
		cells = slices.Insert(cells, 0, when)
	}
	for i := range cells {
		if d.quoted {
			cells[i] = `"` + cells[i] + `"`
		}
	}
	if d.trailing {
		cells = append(cells, "")
	}
	return strings.Join(cells, d.separator) + "\n"
}

func (d dress) write(rows []string) string {
	var body []string
	for i, row := range rows {
		if d.comma {
			row = strings.ReplaceAll(row, ".", ",")
		}
		cells := strings.Split(strings.ReplaceAll(row, "NaN", d.missing), " ")
		body = append(body, d.line(time.Date(2024, 3, 11, 5*i, 0, 0, 0, time.UTC).Format(d.layout), []string{"open", "shut"}[i%2], cells))
	}
	if d.newestFirst {
		slices.Reverse(body)
	}
	text, width := d.above, len(strings.Fields(rows[0]))
	if d.header {
		text += d.line("Stamp", "Valve", []string{"Inlet", "Outlet", "Core"}[:width])
	}
	if d.header && d.units != "" {
		text += d.line("-", "-", slices.Repeat([]string{d.units}, width))
	}
	return strings.ReplaceAll(text+strings.Join(body, "")+d.footer, "\n", d.lineEnd)
}

// The forms must work together as well as one at a time.
func TestAnyDressGivesTheSameRows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 400 {
		d, width := randomDress(random), 1+random.IntN(3)
		rows := make([]string, 20+random.IntN(20))
		for i := range rows {
			cells := make([]string, width)
			for j := range cells {
				if cells[j] = fmt.Sprint(float64(random.IntN(40000)-9000) / 100); j > 0 && random.IntN(8) == 0 {
					cells[j] = "NaN"
				}
			}
			rows[i] = strings.Join(cells, " ")
		}
		content := d.write(rows)
		r, err := read(write(t, content), Options{})
		if err != nil || !slices.Equal(r.rows, rows) || strings.HasPrefix(r.names, "Inlet") != d.header && width > 1 || (r.times != nil) != (d.layout != "") {
			t.Errorf("%.170q\ngot %d of %d rows, %.60q, %v", content, len(r.rows), len(rows), r.values(), err)
		}
	}
}
