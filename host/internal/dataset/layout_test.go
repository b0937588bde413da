package dataset

import (
	"fmt"
	"strings"
	"testing"
)

// Each of these is one table, as something or someone writes it.
func TestFormsOfOneTable(t *testing.T) {
	const want = "a,b: 1.5 -20; 0.25 1300; 3 4"
	for name, content := range map[string]string{
		"commas":               "a,b\n1.5,-20\n0.25,1300\n3,4\n",
		"semicolons":           "a;b\n1.5;-20\n0.25;1300\n3;4\n",
		"tabs":                 "a\tb\n1.5\t-20\n0.25\t1300\n3\t4\n",
		"bars":                 "a|b\n1.5|-20\n0.25|1300\n3|4\n",
		"runs of spaces":       "  a     b\n 1.5   -20 \n0.25  1300\n   3     4\n",
		"tabs that line up":    "a\t\tb\n1.5\t\t-20\n0.25\t1300\n3\t\t4\n",
		"decimal commas":       "a;b\n1,5;-20\n0,25;1300\n3;4\n",
		"commas between tabs":  "a\tb\n1,5\t-20\n0,25\t1300\n3\t4\n",
		"commas among spaces":  "a b\n1,5 -20\n0,25 1300\n3 4\n",
		"quoted commas":        "a,b\n\"1,5\",-20\n\"0,25\",1300\n3,4\n",
		"thousands commas":     "a,b\n1.5,-20\n0.25,\"1,300\"\n3,4\n",
		"thousands points":     "a;b\n1,5;-20\n0,25;1.300\n3;4\n",
		"thousands spaces":     "a;b\n1,5;-20\n0,25;1\u00a0300,0\n3;4\n",
		"apostrophes":          "a;b\n1.5;-20\n0.25;1'300\n3;4\n",
		"accountants":          "a,b\n$1.50,(20)\n$0.25,1300\n$3.00,4\n",
		"typography":           "a,b\n１.５,\u221220\n+.25,1.3E+03\n3.,0.4D+01\n",
		"units in cells":       "a,b\n1.5 kg,-20%\n0.25 kg,1300%\n3 kg,4%\n",
		"byte-order mark":      "\ufeffa,b\n1.5,-20\n0.25,1300\n3,4\n",
		"Windows line ends":    "a,b\r\n1.5,-20\r\n0.25,1300\r\n3,4\r\n",
		"mixed line ends":      "a,b\r1.5,-20\r\r\n0.25,1300\n3,4",
		"quotes and padding":   "\"a\" , \" b \"\n\"1.5\", \"-20\"\n 0.25 ,1300\n3,4\n",
		"title":                "Boiler report, week 3\n\na,b\n1.5,-20\n0.25,1300\n3,4\n",
		"padded title":         "Boiler report,\n,\na,b\n1.5,-20\n0.25,1300\n3,4\n",
		"separator hint":       "sep=;\na;b\n1.5;-20\n0.25;1300\n3;4\n",
		"preamble":             "Model,X200\nRate,1000\nPoints =,3\nProbe:,on\na,b\n1.5,-20\n0.25,1300\n3,4\n",
		"table of settings":    "lat,lon\n52.5,13.4\n\na,b\n1.5,-20\n0.25,1300\n3,4\n,\n",
		"units":                "a,b\nkg,m/s\n1.5,-20\n0.25,1300\n3,4\n",
		"units in brackets":    "a,b\n[furlongs],-\n1.5,-20\n0.25,1300\n3,4\n",
		"names, units, more":   "a,b\nV,V\nAvg,Max\n1.5,-20\n0.25,1300\n3,4\n",
		"ruler":                "a    b\n---- ----\n1.5 -20\n0.25 1300\n3 4\n",
		"group names":          "Inputs,Outputs\na,b\n1.5,-20\n0.25,1300\n3,4\n",
		"comments":             "# by: logger 7\na,b\n1.5,-20\n# pause\n0.25,1300\n3,4\n",
		"header in a comment":  "# Run 7: warm\n# a b\n1.5 -20\n0.25 1300\n3 4\n",
		"side notes":           "a,b,,\n1.5,-20,,mean\n0.25,1300,,7\n3,4,,\n",
		"unpadded notes":       "a,b\n1.5,-20,checked\n0.25,1300\n3,4,,9\n",
		"empty rows, columns":  ",,,\n,a,,b,\n,1.5,,-20,\n,,,,\n\n,0.25,,1300,\n  \n,3,,4,\n,,,,\n\n",
		"text column":          "a,who,b\n1.5,\"Lee, \"\"J\"\"\nsecond line\",-20\n0.25,6\" pipe,1300\n3,x,4\n",
		"stray quotes":         "a,who,b\n1.5,\"x,-20\n0.25,y,1300\n3,\"z,4\n",
		"row numbers":          "No,a,b\n1,1.5,-20\n2,0.25,1300\n3,3,4\n",
		"pandas's index":       ",a,b\n0,1.5,-20\n1,0.25,1300\n2,3,4\n",
		"R's row names":        "\"a\" \"b\"\n\"1\" 1.5 -20\n\"2\" 0.25 1300\n\"3\" 3 4\n",
		"numbered downwards":   "No,a,b\n3,3,4\n2,0.25,1300\n1,1.5,-20\n",
		"cut-off row":          "a,b\n1.5,-20\n0.25,1300\n3,4\n7.",
		"cut-off number":       "a,b\n1.5,-20\n0.25,1300\n3,4\n7,1e",
		"cut before the empty": "a;b;;\n1.5;-20;;\n0.25;1300;;\n3;4;;\n7;1",
		"totals":               "who,a,b\nx,1.5,-20\ny,0.25,1300\nz,3,4\nTotal,4.75,1284\n",
		"footer":               "a,b\n1.5,-20\n0.25,1300\n3,4\n\n3 rows exported\nEnd, at last\n",
		"code fence":           "```csv\na,b\n1.5,-20\n0.25,1300\n3,4\n```\n",
		"joined files":         "a,b\nV,V\n1.5,-20\n0.25,1300\n\ufeffa,b\nV,V\n3,4\n",
		"lines in quotes":      "\"a,\"\"b\"\"\"\n\"1.5,-20\"\n\"0.25,1300\"\n\"3,4\"\n",
		"Python's lists":       "['a', 'b']\n[1.5, -20]\n[0.25, 1300]\n[3, 4]\n",
		"cells kept as text":   "a,b\n=\"1.5\",-20\n=\"0.25\",1300\n=\"3\",4\n",
		"names in the cells":   "ready\na=1.5 b:-20\na=0.25 b:1300\na=3 b:4\n",
		"serial monitor":       "09:00:00.100 -> a:1.5,b:-20\n09:00:01.100 -> a:0.25,b:1300\n09:00:02.100 -> a:3,b:4\n",
		"padded signs":         "a,b\n+  1.5,-  20\n+ 0.25,+1300\n+    3,+   4\n",
		"SoX's comments":       "; Sample Rate 8000\n; a b\n1.5 -20\n0.25 1300\n3 4\n",
		"logger's padding":     "a,b\n1.5,-20\n\x00\x000.25,1300\n3,4\n\x1a",
	} {
		t.Run(name, func(t *testing.T) {
			if got := mustRead(t, content, "").values(); got != want {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestOtherTables(t *testing.T) {
	for _, c := range []struct{ name, content, args, want, note string }{
		{"one column", "86 \n 141\n  95\n", "", "column1: 86; 141; 95", ""},
		{"no header", "5,2.5\n3,4\n", "", "column1,column2: 5 2.5; 3 4", ""},
		{"no header, first missing", "NA,NA\n5,2\n3,4\n", "", "column1,column2: NaN NaN; 5 2; 3 4", "2 missing values"},
		{"a name with spaces", "laser power\n5\n3\n", "", "laser power: 5; 3", ""},
		{"one column, decimal commas", "level\n12,5\n13,75\n", "", "level: 12.5; 13.75", ""},
		{"the same without a name", "12,5\n13\n9,05\n", "", "column1: 12.5; 13; 9.05", "--separator comma"},
		{"two columns of whole numbers", "12,5\n13,75\n11,3\n", "", "column1,column2: 12 5; 13 75; 11 3", ""},
		{"two columns, or one", "12,5\n13,7\n11,3\n", "", "column1,column2: 12 5; 13 7; 11 3", "--separator none"},
		{"dates not understood", "date,v\n2 tammik.,1\n1 tammik.,3\n", "", "v: 1; 3", `could not read times such as "2 tammik."`},
		{"a date only when it changes", "date,v\n2024-01-01,1\n,2\n2024-01-02,3\n,4\n", "", "v: 1; 2; 3; 4", "2 missing times"},
		{"names with units, among spaces", "Level (m) Flow [l/s]\n5 2\n3 4\n", "", "Level (m),Flow [l/s]: 5 2; 3 4", ""},
		{"names two spaces apart", "air temp  wind speed\n5 2\n3 4\n", "", "air temp,wind speed: 5 2; 3 4", ""},
		{"numbers for names", "x-axis,1,2\nsecond,Volt,Volt\n0,5,2\n1e-6,3,4\n2e-6,1,1\n", "", "1,2: 5 2; 3 4; 1 1", "skipped 1 line"},
		{"pandas's numbers for names", ",0,1\n0,5,2\n1,3,4\n2,1,1\n", "", "0,1: 5 2; 3 4; 1 1", ""},
		{"years for names", "2019,2020,2021\n.5,.2,.1\n.3,.4,.1\n", "", "2019,2020,2021: 0.5 0.2 0.1; 0.3 0.4 0.1", ""},
		{"twins", "v,v\n5,2\n3,4\n", "", "v #1,v #2: 5 2; 3 4", ""},
		{"twins under channels", "Channel,A,B\nGain =,1,2\nTime,Volts in,Volts in\n0,5,2\n1,3,4\n", "", "A Volts in,B Volts in: 5 2; 3 4", ""},
		{"a name like a time", "pm2.5,pm10\n5,2\n3,4\n", "", "pm2.5,pm10: 5 2; 3 4", ""},
		{"true and false", "on,v\nTrue,2\nFALSE,4\n", "", "on,v: 1 2; 0 4", ""},
		{"missing", "a,b\n,NA\nnan,?\n#DIV/0!,inf\n1,2\n", "", "a,b: NaN NaN; NaN NaN; NaN NaN; 1 2", "6 missing values"},
		{"sentinels", "a;b\n-200,0;1,5\nERR;-200\n7;-999\n", "--missing -200 --missing err,-999", "a,b: NaN 1.5; NaN NaN; 7 NaN", ""},
		{"short row", "a,b\n1,2\n3\n5,6\n7\n", "", "a,b: 1 2; 3 NaN; 5 6; 7 NaN", "2 short rows (from line 3)"},
		{"blank line in a series", "v\n1\n\n3\n\n", "", "v: 1; 3", "1 blank line among the data (from line 3); if those are missing values, give --missing blank"},
		{"blank line as missing", "v\n1\n\n3\n", "--missing blank", "v: 1; NaN; 3", ""},
		{"pandas's empty cell", "v\n1\n\"\"\n3\n", "", "v: 1; NaN; 3", ""},
		{"text by name", "site,v\nnorth,1\nsouth,3\n", "", "v: 1; 3", `left out as text: "site"`},
		{"years that count down", "year,season,v\n2002,dry,1\n2001,wet,5\n2001,dry,2\n2000,wet,7\n", "", "v: 7; 2; 5; 1", "counts down"},
		{"a total that rises", "rain,v\n0,5\n2,3\n3,8\n7,1\n", "", "rain,v: 0 5; 2 3; 3 8; 7 1", ""},
		{"a time that is measured", "response time,v\n4,5\n2,3\n3,8\n1,1\n", "", "response time,v: 4 5; 2 3; 3 8; 1 1", ""},
		{"a ramp alone", "time\n1\n2\n3\n", "", "time: 1; 2; 3", ""},
		{"three decimals", "a\tb\n1.250\t7\n2.500\t8\n", "", "a,b: 1.25 7; 2.5 8", ""},
		{"three decimals or thousands", "a;b\n1,250;7\n2,500;8\n", "", "a,b: 1.25 7; 2.5 8", `read "1,250" as 1.25; if that is wrong, give --decimal point`},
		{"--decimal", "a;b\n1.250;7\n950;8\n", "--decimal comma", "a,b: 1250 7; 950 8", ""},
		{"--header", "7,8\n1,2\n5,3\n4,9\n", "--header 2", "1,2: 5 3; 4 9", ""},
		{"--header none", "a,b\n5,3,1\n4,9,2\n", "--header none", "column1,column2,column3: 5 3 1; 4 9 2", ""},
		{"--separator", "12,5\n13,75\n", "--separator none", "column1: 12.5; 13.75", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := mustRead(t, c.content, c.args)
			if r.values() != c.want || !strings.Contains(r.notes(), c.note) {
				t.Errorf("got %q with notes %q", r.values(), r.notes())
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"empty", "\n\n", "it is empty"},
		{"header only", "a,pm2.5\n", "no rows of numbers"},
		{"binary", "RIFF\x00\x01\x02\x03\x00\x00\x01\x00WAVE", "export it as CSV"},
		{"JSON", "{\"a\": [1,\n2,\n3]}", "JSON"},
		{"text among numbers", "a,b\n1,2\n3,oops\n5,6\n", `line 3, column "b": "oops" is not a number; correct it, or take it as missing with --missing "oops"`},
		{"text in the first row", "a,b\nabout 1,2\n3,4\n5,6\n", `line 2, column "a"`},
		{"the same, with no header", "1,oops\n3,4\n5,6\n7,8\n", `line 1, column "column2"`},
		{"text in the last row", "a,b\n1,2\n3,4\n5,oops\n", `line 4, column "b"`},
		{"text early in a series", "v\n1\n2\noops\n3\n4\n5\n6\n7\n8\n9\n", "line 4"},
		{"text first in a series", "v\nabout 1\n2\n3\n", "line 2"},
		{"a message among the rows", "a,b\n1,2\n3,4\n5,6\n7,8\nlogger,restart\n" + strings.Repeat("3,4\n", 20), "line 6"},
		{"columns that swap", "a,b\n1,2\n3,4\n5,6\n7,8\nb,a\n3,4\n", "line 6"},
		{"lines after a quoted break", "a,b\n1,\"x\r\ny\"\r\n2,z\r\noops,z\n3,z\n", "line 5"},
		{"an escape", "a,b\n1,2\n3,\x1b[2Jx\n5,6\n", `[2Jx`},
		{"mixed marks", "a;b\n1.5;2\n2,5;3\n3.5;4\n", "--decimal"},
		{"mixed units", "a,b\n1.5 kg,2\n900 g,3\n3.5 kg,4\n", "differs in its unit"},
		{"thousands or decimals", "a;b\n950;2\n1.020;3\n", `"1.020" could be 1.02 (--decimal point) or 1020 (--decimal comma)`},
		{"unquoted thousands", "a,b\n1,950\n2,1,020\n3,980\n", "line 3 has 3 cells where 2 were expected"},
		{"unquoted decimal commas", "a,b\n1,5,2,5\n2,5,3,5\n", "line 2 has 4 cells"},
		{"a hole among spaces", "a b c\n1 2 3\n4   6\n7 8 9\n", "line 3 has 2 of 3 values"},
		{"a bad time", "t,v\n2024-02-28,1\n2024-02-30,2\n2024-03-01,3\n", `line 3, column "t": "2024-02-30" is not a time`},
		{"day or month", "d,v\n01/01/2024,1\n02/01/2024,2\n", "give --dates dmy or --dates mdy"},
		{"day and month swap", "d,v\n13/01/2024,1\n14/01/2024,2\n01/15/2024,3\n16/01/2024,3\n", "line 4"},
		{"shuffled", "d,v\n" + lines(20, func(i int) string { return fmt.Sprintf("2024-01-%02d,1", 1+i*13%28) }), "not in time order"},
		{"a row for each sensor", "t,sensor,v\n" + lines(60, func(i int) string { return fmt.Sprintf("09:%02d,%c,%d", i/2, 'a'+i%2, i%7) }), `one for each value of "sensor"`},
		{"one long row", strings.Repeat("1,", 20_000), "more than 16384 columns"},
		{"endless line", "a\n1\n" + strings.Repeat("7", 3<<20), "longer than 1 MB"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r, err := read(write(t, c.content), Options{})
			if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "\x1b") {
				t.Errorf("got %q and error %v, want %q", r.values(), err, c.want)
			}
		})
	}
}

// What settles a doubt may lie far beyond the sample.
func TestLateEvidence(t *testing.T) {
	const early = 3 * sampleRows
	for _, c := range []struct{ name, header, row, late, first, last string }{
		{"a sensor that starts late", "a,b", "5,", "5,7", "5 NaN", "5 7"},
		{"thousands points", "a;b", "1.250;5", "1.250,5;5", "1250 5", "1250.5 5"},
		{"decimal commas", "a\tb", "1,250\t5", "0,500\t5", "1.25 5", "0.5 5"},
		{"whole numbers at first", "a;b", "1;5", "1,5;5", "1 5", "1.5 5"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := mustRead(t, c.header+"\n"+strings.Repeat(c.row+"\n", early)+c.late+"\n", "")
			if len(r.rows) != early+1 || r.rows[0] != c.first || r.rows[early] != c.last {
				t.Errorf("got %d rows, from %q to %q", len(r.rows), r.rows[0], r.rows[len(r.rows)-1])
			}
		})
	}
}

func TestNotesLeftOfTheData(t *testing.T) {
	notes := []string{"Record Length,50", "Sample Interval,1e-3", "Source,CH1", "Scale,2"}
	r := mustRead(t, lines(50, func(i int) string {
		return fmt.Sprintf("%s,,%g,%d,", append(notes, ",")[min(i, len(notes))], float64(i)/1000, i%7)
	}), "")
	if r.names != "column5" || len(r.rows) != 50 || r.summary.Time.Step != "0.001" {
		t.Errorf("got %d rows of %s, %+v", len(r.rows), r.names, r.summary.Time)
	}
}

func TestCutOffDecimals(t *testing.T) {
	r := mustRead(t, "v\n"+strings.Repeat("17.25\n", 30)+"1", "")
	if len(r.rows) != 30 || !strings.Contains(r.notes(), "line 32, which is cut off") {
		t.Errorf("got %d rows and notes %q", len(r.rows), r.notes())
	}
}

func TestSentinelsAreSuggested(t *testing.T) {
	for odd, suggested := range map[string]bool{"-200": true, "9999": true, "-99.99": true, "9.9e37": true, "0": false, "45": false, "-3.5": false} {
		r := mustRead(t, lines(60, func(i int) string {
			if i%10 == 5 {
				return odd
			}
			return fmt.Sprint(20 + float64(i%17)/2)
		}), "")
		if strings.Contains(r.notes(), "give --missing") != suggested {
			t.Errorf("%s: notes are %q", odd, r.notes())
		}
	}
}
