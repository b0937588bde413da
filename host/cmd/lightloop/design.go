package main

import (
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/lightloop/lightloop/agent/api"
)

// designFlags choose the reservoir and how hard to tune it.
type designFlags struct {
	design, tune string
	nodes        int
	budget       time.Duration
}

func (f *designFlags) bind(command *cobra.Command) {
	command.Flags().StringVar(&f.design, "design", "", "paper, or a TOML design `file`")
	command.Flags().IntVar(&f.nodes, "nodes", 0, "virtual nodes, 1 to 1000 (default 400)")
}

func (f *designFlags) bindTuning(command *cobra.Command) {
	f.bind(command)
	command.Flags().StringVar(&f.tune, "tune", "", "`level` of tuning: off, quick or full (default quick, or off with --design)")
	command.Flags().DurationVar(&f.budget, "budget", 0, "the longest that tuning may take, such as 30s")
}

func (a *app) plan(f designFlags) (api.Plan, error) {
	plan := api.Plan{Nodes: f.nodes, Seed: a.seed}
	switch {
	case a.given("nodes") && (f.nodes < 1 || f.nodes > api.MaxNodes):
		return plan, usagef("--nodes is %d, and the fabric holds 1 to %d", f.nodes, api.MaxNodes)
	case !slices.Contains([]string{"", api.TuneOff, api.TuneQuick, api.TuneFull}, f.tune):
		return plan, usagef("--tune is %q; use off, quick or full", f.tune)
	case f.budget < 0:
		return plan, usagef("--budget is %s; give a positive time", f.budget)
	case f.design == "":
		return plan, nil
	case f.design == "paper":
		plan.Design = `base = "paper"`
		return plan, nil
	}
	if info, err := os.Stat(f.design); err == nil && info.Size() > api.MaxFrame {
		return plan, fmt.Errorf("%s is past a design's limit of %d bytes", f.design, api.MaxFrame)
	}
	text, err := os.ReadFile(f.design)
	if err != nil {
		return plan, fmt.Errorf("--design takes paper or a TOML file: %w", err)
	}
	plan.Design = string(text) + "\n" // even an empty file is a design
	return plan, nil
}
