package dataset

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// Each case lists a file's times, and then the two that should follow them.
func TestTimesContinueInTheFilesSpelling(t *testing.T) {
	for _, c := range []struct{ times, step string }{
		{"2024-02-27|2024-02-28|2024-02-29|2024-03-01", "1 day"},
		{"2023-12-31 23:00:00|2023-12-31 23:30:00|2024-01-01 00:00:00|2024-01-01 00:30:00", "30 min"},
		{"2024-01-01T00:00:00.800Z|2024-01-01T00:00:00.900Z|2024-01-01T00:00:01.000Z|2024-01-01T00:00:01.100Z", "0.1 s"},
		{"2024-03-31T01:00+01:00|2024-03-31T03:00+02:00|2024-03-31T04:00+02:00|2024-03-31T05:00+02:00", "1 h"},
		{"2024-01-01 10:00:00 -0530|2024-01-01 10:00:10 -0530|2024-01-01 10:00:20 -0530|2024-01-01 10:00:30 -0530", "10 s"},
		{"30/01/2024|31/01/2024|01/02/2024|02/02/2024", "1 day"},
		{"1/30/2024|1/31/2024|2/1/2024|2/2/2024", "1 day"},
		{"01.02.2024|02.02.2024|03.02.2024|04.02.2024", "1 day"},
		{"12/31/99 9:00 PM|12/31/99 10:00 PM|12/31/99 11:00 PM|1/1/00 12:00 AM|1/1/00 1:00 AM|1/1/00 2:00 AM", "1 h"},
		{"01/11/2023|01/12/2023|01/01/2024|01/02/2024|01/03/2024", "1 month"},
		{"11/01/2023|12/01/2023|01/01/2024|02/01/2024|03/01/2024", "1 month"},
		{"2023-11-30|2023-12-31|2024-01-31|2024-02-29|2024-03-31", "1 month"},
		{"1749-10|1749-11|1749-12|1750-01", "1 month"},
		{"Nov-68|Dec-68|Jan-69|Feb-69|Mar-69", "1 month"},
		{"2023 Q2|2023 Q3|2023 Q4|2024 Q1", "3 months"},
		{"30 Jan 2024|31 Jan 2024|01 Feb 2024|02 Feb 2024", "1 day"},
		{"April 8, 2024|April 15, 2024|April 22, 2024|April 29, 2024", "7 days"},
		{"31-DEC-2023 22:00|31-DEC-2023 23:00|01-JAN-2024 00:00|01-JAN-2024 01:00", "1 h"},
		{"Mon Jan 15 23:58:00 2024|Mon Jan 15 23:59:00 2024|Tue Jan 16 00:00:00 2024|Tue Jan 16 00:01:00 2024", "1 min"},
		{"2024年1月30日|2024年1月31日|2024年2月1日|2024年2月2日", "1 day"},
		{"20240130|20240131|20240201|20240202", "1 day"},
		{"20240131T2200|20240131T2300|20240201T0000|20240201T0100", "1 h"},
		{"20240131:2210|20240131:2310|20240201:0010|20240201:0110", "1 h"},
		{"1/31/2024 23:00|2/1/2024|2/1/2024 01:00|2/1/2024 02:00", "1 h"},
		{"23:59:58|23:59:59|00:00:00|00:00:01|00:00:02", "1 s"},
		{"47:00:00|48:00:00|49:00:00|50:00:00", "1 h"},
		{"00:59.0|00:59.5|01:00.0|01:00.5", "0.5 s"},
		{"1700000000|1700000060|1700000120|1700000180", "60"},
		{"1700000000000000001|1700000001000000001|1700000002000000001|1700000003000000001", "1e+09"},
		{"0|0.1|0.2|0.3|0.4", "0.1"},
		{"-1.5e-09|-1e-09|-5e-10|0|5e-10", "5e-10"},
	} {
		t.Run(c.times, func(t *testing.T) {
			want := strings.Split(c.times, "|")
			rows := slices.Clone(want[:len(want)-2])
			for _, direction := range []string{"oldest", "newest"} {
				r := mustRead(t, "time;v\n"+strings.Join(rows, ";1\n")+";1\n", "")
				if !slices.Equal(r.times, want) || r.summary.Time.Step != c.step {
					t.Errorf("%s first: got %q, %+v", direction, r.times, r.summary.Time)
				}
				slices.Reverse(rows)
			}
		})
	}
}

func TestTimesInSeveralColumns(t *testing.T) {
	for _, c := range []struct{ content, args, next string }{
		{"Date;Time;v\n30/03/2004;22.00.00;1\n30/03/2004;23.00.00;2\n", "", "31/03/2004 00.00.00"},
		{"v,Time,Date\n1,22:00,2004-03-30\n2,23:00,2004-03-30\n", "", "2004-03-31 00:00"},
		{"when v\n2004-03-30 22:00 1\n2004-03-30 23:00 2\n", "", "2004-03-31 00:00"},
		{"year,month,day,hour,v\n2004,3,30,22,1\n2004,3,30,23,2\n", "", "2004-03-31 00:00"},
		{"YY MM DD hh mm v\n2004 03 30 23 40 1\n2004 03 30 23 50 2\n", "", "2004-03-31 00:00"},
		{"Year,Month,v\n2004,Nov,1\n2004,Dec,2\n", "", "2005-Jan"},
		{"2004 11 1\n2004 12 2\n2005 1 1\n", "", "2005-02"},
		{"day,hr,v\n2004-03-30,23,1\n2004-03-30,24,2\n", "", "2004-03-31 01:00"},
		{"year,v\n1700,1\n1701,2\n", "", "1702"},
		{"saved,when,v\n" + lines(3, func(i int) string { return fmt.Sprintf("2020-01-01 10:00,2004-03-%d,1", 20+i) }), "", "2004-03-23"},
		{"depth,v\n10,1\n20,2\n", "--time depth", "30"},
		{"d,v\n01/01/2024,1\n02/01/2024,2\n", "--dates mdy", "03/01/2024"},
		{"d,v\n01/02/2024 22:00,1\n01/02/2024 23:00,2\n", "", ""},
		{"d,v\n" + lines(15, func(i int) string { return fmt.Sprintf("2024-01-%02d,1", 1+i+i/5*2) }), "", "2024-01-22"},
	} {
		r := mustRead(t, c.content, c.args)
		if strings.Contains(r.names, ",") || len(r.times) < 2 || r.times[len(r.times)-2] != c.next {
			t.Errorf("%q: got columns %s and times %q, want %q next", c.content, r.names, r.times, c.next)
		}
	}
}

// Minutes from the 1st to the 13th: only the last day shows which number is the month.
func TestLongFilesInEitherOrderAndDirection(t *testing.T) {
	const rows = 12*24*6 + 1
	for _, layout := range []string{"02/01/2006 15:04", "01/02/2006 15:04"} {
		for _, newestFirst := range []bool{false, true} {
			r := mustRead(t, "when,v\n"+lines(rows, func(i int) string {
				if newestFirst {
					i = rows - 1 - i
				}
				return fmt.Sprint(time.Date(2024, 3, 1, 0, 10*i, 0, 0, time.UTC).Format(layout), ",", i)
			}), "")
			if s := r.summary.Time; s.Step != "10 min" || s.Gaps != 0 || s.NewestFirst != newestFirst || len(r.rows) != rows {
				t.Fatalf("%s: got %d rows, %+v", layout, len(r.rows), s)
			}
			for i, row := range r.rows {
				if row != fmt.Sprint(i) {
					t.Fatalf("%s: row %d is %s", layout, i, row)
				}
			}
		}
	}
}

func TestFaultsInTimeAreCounted(t *testing.T) {
	minutes := []string{"00", "01", "02", "02", "03", "04", "09", "10", "11", "12", "11", "12", "", "13", "14", "15", "16", "17", "18"}
	content := "when,v\n" + lines(len(minutes), func(i int) string {
		if minutes[i] == "" {
			return ",1"
		}
		return "2024-01-01 10:" + minutes[i] + ",1"
	})
	r := mustRead(t, content, "")
	if want := "the times have 1 gap, 3 repeated times, 1 backward step, 1 missing time"; len(r.rows) != len(minutes) || !strings.Contains(r.notes(), want) {
		t.Errorf("got %d rows and notes %q", len(r.rows), r.notes())
	}
}

func TestTimeNoneKeepsTheFilesOrder(t *testing.T) {
	if got := mustRead(t, "d,v\n2024-01-02,2\n2024-01-01,1\n", "--time none").values(); got != "v: 2; 1" {
		t.Errorf("got %q", got)
	}
}
