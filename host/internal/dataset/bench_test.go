package dataset

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

// BenchmarkOpen surveys a short file of many kinds of cell, which is most of the cost of a small predict.
func BenchmarkOpen(b *testing.B) {
	path := write(b, "Date;Time;Wind;a;b;c;d;e;f\n"+lines(sampleRows, func(i int) string {
		return time.Unix(1.7e9+3600*int64(i), 0).UTC().Format("02/01/2006;15.04.05;NW") + strings.Repeat(fmt.Sprintf(";%d,%d;%d.25", i%97, i%10, i%89), 3)
	}))
	for b.Loop() {
		must(0, must(Open(path, Options{})).Close())
	}
}

// BenchmarkRead opens a file and reads all its numbers and times.
func BenchmarkRead(b *testing.B) {
	const rows = 400_000
	random := rand.New(rand.NewPCG(1, 1))
	when := func(i int) time.Time { return time.Unix(1.7e9+60*int64(i), 0).UTC() }
	several := func(n int, format string) (text string) {
		for range n {
			text += fmt.Sprintf(format, 100*random.Float64())
		}
		return text
	}
	for _, c := range []struct {
		name, header string
		row          func(int) string
	}{
		{"one-column", "v", func(int) string { return several(1, "%.6f") }},
		{"eight-columns", "a,b,c,d,e,f,g,h", func(int) string { return several(8, ",%.4f")[1:] }},
		{"full-precision", "a,b,c,d", func(int) string { return several(4, ",%v")[1:] }},
		{"timestamp", "timestamp,value", func(i int) string { return when(i).Format(time.DateTime) + several(1, ",%.8f") }},
		{"decimal-commas", "Date;Time;a;b;c;d;e;f", func(i int) string {
			return when(i).Format("02/01/2006;15:04:05") + strings.ReplaceAll(several(6, ";%.3f"), ".", ",")
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			content := c.header + "\n" + lines(rows, c.row)
			path := write(b, content)
			b.SetBytes(int64(len(content)))
			for b.Loop() {
				table := must(Open(path, Options{}))
				err := table.Select(table.where(isNumber))
				for batch := new(Batch); err == nil; {
					err = table.Read(batch, 4096)
				}
				if !errors.Is(err, io.EOF) || table.rows != rows || table.Close() != nil {
					b.Fatal(table.rows, err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/rows, "ns/row")
		})
	}
}
