package dataset

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

const instrumentRows = 40

// level is the one measurement in each of these files.
func level(i int) float64 { return 20.25 + float64(i*7%11) }

func checkLevels(t *testing.T, r reading, name, step string) {
	t.Helper()
	want := strings.Fields(lines(instrumentRows, func(i int) string { return fmt.Sprint(level(i)) }))
	if r.names != name || !slices.Equal(r.rows, want) {
		t.Errorf("got %q", r.values())
	}
	if s := r.summary.Time; (s != nil) != (step != "") || s != nil && (s.Step != step || s.Gaps+s.Repeats+s.StepsBack > 0) {
		t.Errorf("got times %+v, want steps of %q", s, step)
	}
}

// In each row, the first argument is its index and the second its level.
func TestInstruments(t *testing.T) {
	for name, c := range map[string]struct{ above, row, below, column, step string }{
		"LabVIEW":             {"Channels\t1\nDelta_X\t0.001\n***End_of_Header***\nX_Value\tVoltage\tComment\n", "0.%03d\t%g", "", "Voltage", "0.001"},
		"LabVIEW, no times":   {"Channels\t1\nSamples\t40\nX0\t0\nDelta_X\t0.001\nX_Value\tVoltage\tComment\n", "\t%[2]g", "", "Voltage", ""},
		"Siglent":             {"Record Length,Analog:40\nSample Interval,CH1:1E-09\nSource,CH1\nSecond,Value\n", "%dE-09,%g", "", "CH1", "1e-09"},
		"Yokogawa":            {"TraceName,CH1\nBlockSize,40\nVUnit,V\nSampleRate,1250\nDate,2024/03/11\nDisplayPointNo.,1\n\n", ",%[2]g", "", "column2", ""},
		"settings, no header": {"Serial,1234\nChannels,1\n", "%d,%g", "", "column2", ""},
		"HOBO":                {"\"Plot Title: 7\"\n\"#\",\"Temp, °C\",\"End Of File\"\n", "%d,%g,", "", "Temp, °C", ""},
		"any counter":         {"entry_id,field1\n", "1%02d,%g", "", "field1", ""},
		"Unix time":           {"at,v\n", "17000000%02d.5,%g", "", "v", "1"},
		"size first":          {"40\n", "%d %g", "", "column2", ""},
		"a sum with no name":  {"v\n", "%[2]g", "\n1012\n", "v", ""},
	} {
		t.Run(name, func(t *testing.T) {
			content := c.above + lines(instrumentRows, func(i int) string { return fmt.Sprintf(c.row, i, level(i)) }) + c.below
			checkLevels(t, mustRead(t, content, ""), c.column, c.step)
		})
	}
}

// Each file runs newest first, so its rows come out right only if its times were understood.
func TestRarerTimes(t *testing.T) {
	const day = 24 * time.Hour
	as := func(layout string, swaps ...string) func(time.Time) string {
		return func(when time.Time) string { return strings.NewReplacer(swaps...).Replace(when.Format(layout)) }
	}
	for name, c := range map[string]struct {
		header string
		every  time.Duration
		step   string
		write  func(time.Time) string
	}{
		"AM and PM apart":     {"Date,Time,Half,", time.Hour, "1 h", as("2006-01-02,03:04,PM,")},
		"the same, in spaces": {"Date Time ", time.Hour, "1 h", as("2006-01-02 03:04 PM ")},
		"a.m. and p.m.":       {"when,", time.Hour, "1 h", as("2006-01-02 3:04 PM,", "AM", "a.m.", "PM", "p.m.")},
		"JavaScript":          {"when,", time.Hour, "1 h", as("Mon Jan 02 2006 15:04:05 GMT-0700 (Zulu Time),")},
		"German":              {"Tag;", 7 * day, "7 days", as("2. Jan 2006;", "Dec", "Dez.", "Mar", "März", "May", "Mai")},
		"ordinals":            {"when,", day, "1 day", as("2th January 2006,", "31th", "31st")},
		"a day of the year":   {"YEAR,DOY,", day, "1 day", as("2006,__2,")},
		"hours and minutes":   {"Year,Day,HHMM,", time.Hour, "1 h", as("2006,002,1504,", ",00", ",")},
		"a date and a number": {"Date,Time,", time.Hour, "1 h", as("2006-01-02,150405,")},
		"periods": {"MTU,", time.Hour, "1 h", func(w time.Time) string {
			return w.Format("02.01.2006 15:04 - ") + w.Add(time.Hour).Format("02.01.2006 15:04,")
		}},
		"weeks": {"week,", 7 * day, "7 days", func(w time.Time) string { y, n := w.ISOWeek(); return fmt.Sprintf("%d-W%02d,", y, n) }},
	} {
		t.Run(name, func(t *testing.T) {
			content := c.header + "v\n" + lines(instrumentRows, func(i int) string {
				i = instrumentRows - 1 - i
				return fmt.Sprint(c.write(time.Date(2023, 12, 31, 3, 0, 0, 0, time.UTC).Add(time.Duration(i)*c.every)), level(i))
			})
			checkLevels(t, mustRead(t, content, ""), "v", c.step)
		})
	}
}
