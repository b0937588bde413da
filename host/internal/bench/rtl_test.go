//go:build rtl

package bench

import (
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/lightloop/lightloop/agent"
	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/client"
)

// On lab the agent also calibrates and locks through the Verilog, and every reading has noise, so
// a single tick more or less than the twin's changes every prediction after it.
func TestNARMA10OnTheVerilogEqualsTheTwin(t *testing.T) {
	simulator := os.Getenv("LIGHTLOOP_RTL")
	for _, optics := range []string{"digital", "lab"} {
		t.Setenv("LIGHTLOOP_RTL", "")
		want := paperNARMA10(t, "twin", optics)
		t.Setenv("LIGHTLOOP_RTL", simulator)
		got := paperNARMA10(t, "rtl", optics)

		nmse := got.Scores[0].NMSE
		if len(got.Trace.Prediction) != 1000 || !slices.Equal(got.Trace.Prediction, want.Trace.Prediction) || nmse > 0.1 {
			t.Fatalf("%s: %d predictions with NMSE %v; want the twin's 1000, with %v", optics, len(got.Trace.Prediction), nmse, want.Scores[0].NMSE)
		}
		t.Logf("%s: all 1000 predictions equal; NMSE %v", optics, nmse)
	}
}

func paperNARMA10(t *testing.T, core, optics string) api.Result {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	a, err := agent.Open(t.Context(), agent.Options{Twin: optics, Seed: 1, State: t.TempDir()})
	must(err)
	defer func() { must(a.Close()) }()
	c, err := client.New(t.Context(), a.Connect(), "")
	must(err)
	defer func() { must(c.Close()) }()
	if c.Board != core+" "+optics {
		t.Fatalf("the board is %q, not %s %s", c.Board, core, optics)
	}

	task := seriesTask{shape: api.Shape{Inputs: []string{"u"}, Targets: []string{"y"}}, testRows: 1000, paperGamma: 0.5}
	setup := Setup{Client: c, Plan: api.Plan{Design: `base = "paper"`, Nodes: 400, Seed: 1}, Paper: true, Tune: api.TuneOff}
	request := task.request(setup, 0)
	request.Trace = true
	rows, _ := narma(rand.New(rand.NewPCG(1, 10)), washout+2000)
	result, err := train(t.Context(), setup, request, func(api.Progress) {}, rows)
	must(err)
	return result
}
