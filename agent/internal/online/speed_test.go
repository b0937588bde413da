package online

import (
	"fmt"
	"testing"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/looptest"
)

func BenchmarkAnswer(b *testing.B) {
	loop, k := looptest.Digital(b), narma(4096, 2)
	for _, nodes := range []int{400, 950} {
		trained := train(b, loop, narma(3000, 1), nodes)
		for _, learn := range []bool{false, true} {
			b.Run(fmt.Sprintf("nodes=%d/learn=%t", nodes, learn), func(b *testing.B) {
				r := newRig(b, loop, api.Stream{Learn: learn}, trained)
				r.run(b, k)
				for b.Loop() {
					check(r.Answer(b.Context(), r.track, k.rows, 2))(b)
				}
				b.ReportMetric(float64(b.N*k.count())/b.Elapsed().Seconds(), "rows/s")
			})
		}
	}
}
