package dataset

import (
	"fmt"
	"strings"
	"testing"
)

func open(t *testing.T, content string) *Table {
	table := must(Open(write(t, content), Options{}))
	t.Cleanup(func() { must(0, table.Close()) })
	return table
}

func TestFind(t *testing.T) {
	table := open(t, "T,t, Wind_Speed ,7,Flow (l/s),Level (m),Level (ft),Temp \xb0C\n1,2,3,4,5,6,7,8\n1,2,3,4,5,6,7,8\n")
	for name, want := range map[string]string{
		"T": "0", "t": "1", " wind speed": "2", "7": "3", "2": "1", "FLOW": "4", "Level（m）": "5", "temp °C": "7",
		"level": "more than one column", "9": `the columns are "T", "t", "Wind_Speed"`, "Flow (m3/s)": "no column", "": "no column",
	} {
		i, err := table.Find(name)
		if err == nil && fmt.Sprint(i) != want || err != nil && (len(want) == 1 || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q: got %d, %v; want %s", name, i, err, want)
		}
	}
}

func TestSelectRefusesWhatIsNoNumber(t *testing.T) {
	table := open(t, "when,who,gone,v\n2024-01-01,Lee,,1\n2024-01-02,Kim,,2\n")
	for i, want := range []string{"holds times", `holds text, such as "Lee" on line 2`, "has no values"} {
		if err := table.Select([]int{i}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("column %d: got %v, want %q", i, err, want)
		}
	}
}

func TestSelectNamed(t *testing.T) {
	for _, c := range []struct{ content, names, want string }{
		{"B,a\n5,2\n3,4\n", "a,b", "[1 0]"},
		{"a,b\n5,2\n3,4\n", "2", "no column"},
		{"5\n3\n", "laser", "[0]"},
		{"when,laser\n2024-01-01,5\n2024-01-02,3\n", "column1", "[1]"},
		{"rain\n5\n3\n", "laser", "no column"},
		{"t,v\n5,2\n3,4\n", "t,T", "the same column"},
	} {
		table, names := open(t, c.content), strings.Split(c.names, ",")
		err := table.SelectNamed(names, len(names))
		if got := fmt.Sprint(table.selected, err); !strings.Contains(got, c.want) {
			t.Errorf("%s in %q: got %s, want %s", c.names, c.content, got, c.want)
		}
	}
}

func TestHeaderlessRunsMustAgree(t *testing.T) {
	first := open(t, "5,2\n3,4\n")
	if err := open(t, "7,1\n3,4\n").Agrees(first); err != nil {
		t.Error(err)
	}
	if err := open(t, "7,1,9\n3,4,2\n").Agrees(first); err == nil {
		t.Error("three unnamed columns were matched with two")
	}
}

func TestAbsentColumnsAndLabels(t *testing.T) {
	table := open(t, "x,state,later\n5,on,\n3,,\n4,1,\n7,dim,\n")
	table.Label(1, []string{"1", "on"})
	must(0, table.SelectNamed([]string{"x", "gone", "state", "later"}, 1))
	var b Batch
	if err := table.Read(&b, 9); err != nil || fmt.Sprint(b.Values) != "[5 NaN 1 NaN 3 NaN NaN NaN 4 NaN 0 NaN]" {
		t.Errorf("got %v, %v", b.Values, err)
	}
	if err := table.Read(&b, 9); err == nil || !strings.Contains(err.Error(), `line 5, column "state": "dim" is not among`) {
		t.Errorf("got %v", err)
	}
}

func TestBadRowsCanBeForgiven(t *testing.T) {
	var told []error
	r := must(read(write(t, "a,b\n1,2\n3,oops\n4,5,6\n7,8\n"), Options{Live: true, OnBadRow: func(err error) { told = append(told, err) }}))
	if r.values() != "a,b: 1 2; NaN NaN; NaN NaN; 7 8" || len(told) != 2 || !strings.Contains(r.notes(), "2 bad rows as missing (from line 3)") {
		t.Errorf("got %q with notes %q and errors %v", r.values(), r.notes(), told)
	}
}
