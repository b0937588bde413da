package dataset

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func write(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "data")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func options(t testing.TB, args string) (opts Options) {
	t.Helper()
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	opts.Flags(flags)
	if err := flags.Parse(strings.Fields(args)); err != nil {
		t.Fatal(err)
	}
	return opts
}

// reading is all that a table gave.
type reading struct {
	names   string   // of the number columns
	rows    []string // their values, with spaces between
	times   []string // and then the two past the end
	summary Summary
}

// values is the names and then the rows, in the form "a,b: 1 2; 3 4".
func (r reading) values() string { return r.names + ": " + strings.Join(r.rows, "; ") }

func (r reading) notes() string { return strings.Join(r.summary.Notes, "\n") }

// read reads every number column, in batches small enough to cut any file in many places.
func read(path string, opts Options) (r reading, err error) {
	table, err := Open(path, opts)
	if err != nil {
		return r, err
	}
	defer func() { err = errors.Join(err, table.Close()) }()
	columns := table.where(isNumber)
	var names []string
	for _, i := range columns {
		names = append(names, table.Columns[i].Name)
	}
	r.names, err = strings.Join(names, ","), table.Select(columns)
	var last Stamp
	for b := new(Batch); err == nil; {
		err = table.Read(b, 3)
		for i := range b.Rows {
			r.rows = append(r.rows, strings.Trim(fmt.Sprint(b.Values[i*len(columns):][:len(columns)]), "[]"))
			if table.HasTime() {
				last = b.Times[i]
				r.times = append(r.times, string(table.AppendTime(nil, last)))
			}
		}
	}
	for steps := 1; steps <= 2 && table.HasTime(); steps++ {
		r.times = append(r.times, string(table.AppendTime(nil, table.After(last, steps))))
	}
	if r.summary = table.Summary(); errors.Is(err, io.EOF) {
		return r, nil
	}
	return r, err
}

func mustRead(t *testing.T, content, args string) reading {
	t.Helper()
	r, err := read(write(t, content), options(t, args))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// lines makes n lines from their index.
func lines(n int, line func(i int) string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(line(i) + "\n")
	}
	return text.String()
}
