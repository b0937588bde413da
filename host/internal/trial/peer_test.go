//go:build trial && linux

package trial

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

var peer = flag.String("peer", "", "a command that, given UNITS, prints ReservoirPy's rows a second as JSON: predict, train and learn")

// BenchmarkPeer puts the whole process beside ReservoirPy's arithmetic alone, on the same core.
func BenchmarkPeer(b *testing.B) {
	if *peer == "" {
		b.Fatal("-peer must name the command that times ReservoirPy")
	}
	w := workshop{shortDir(b)}
	for _, nodes := range []int{400, 950} {
		command := exec.Command(oneCore[0], slices.Concat(oneCore[1:], strings.Fields(*peer), []string{fmt.Sprint(nodes)})...)
		command.Stderr = os.Stderr
		var theirs map[string]float64
		check(0, json.Unmarshal(check(command.Output())(b), &theirs))(b)
		race := func(label, name string, design ...string) {
			b.Run(fmt.Sprintf("nodes=%d/%s", nodes, label), func(b *testing.B) {
				ours := w.time(b, name, size{200_000, nodes, 1, "digital"}, design...)
				b.ReportMetric(theirs[name], "peer-rows/s")
				b.ReportMetric(ours/theirs[name], "times")
			})
		}
		race("predict", "predict")
		race("train", "train")
		race("learn", "learn")
		race("predict-400-taps", "predict", "--design", "paper")
	}
}
