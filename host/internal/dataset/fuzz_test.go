package dataset

import (
	"os"
	"strings"
	"testing"

	"github.com/lightloop/lightloop/host/internal/output"
)

// No file may cause a panic, rows out of nothing, or a message that a terminal would obey.
func FuzzTable(f *testing.F) {
	for _, seed := range []string{
		"Title\n\nDate;Time;a;;\n-;hh:mm;V\n01/02/2024;18.00.00;1,5;;\n01/02/2024;19.00.00;-200;;note\n02/02/2024;1",
		"# t  v\n3 1.5\n2 NA\n1 7\nTotal 8.5\n",
		"year,month,day,hour,v,v\n2010,1,1,0,\"1,020\",x\n2010,1,1,1,$5,y\n",
		",0,1\n0,1.5,2\n1,2.5,\x1b[2J\n",
	} {
		f.Add(seed, false, uint8(0))
		f.Add(seed, true, uint8(0))
	}
	flags := []string{"", "--header 2", "--header none", "--time 1", "--time none", "--missing blank", "--separator space", "--dates mdy --decimal comma"}
	path := write(f, "")
	f.Fuzz(func(t *testing.T, content string, live bool, flag uint8) {
		must(0, os.WriteFile(path, []byte(content), 0o600))
		opts := options(t, flags[int(flag)%len(flags)])
		opts.Live = live
		r, err := read(path, opts)
		if len(r.rows) > len(content) && !strings.HasPrefix(content, "\x1f\x8b") || len(r.rows) != int(r.summary.Rows) {
			t.Fatalf("got %d rows, and a summary of %d", len(r.rows), r.summary.Rows)
		}
		said := strings.ReplaceAll(r.summary.Short(), "\n  ", "")
		if err != nil {
			said += err.Error()
		}
		if output.Printable(said) != said {
			t.Fatalf("said %q", said)
		}
	})
}
