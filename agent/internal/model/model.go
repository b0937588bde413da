// Package model says what a trained model is, and what its file holds.
package model

import (
	"context"
	"fmt"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
	"github.com/lightloop/lightloop/agent/internal/series"
)

// Model is self-contained: it depends on no other file and on no particular bench.
type Model struct {
	Board string `json:"board"` // what it was fitted on
	Rows  int64  `json:"rows"`

	Series *series.Model `json:"series,omitempty"`
	Canary series.Canary `json:"canary"`
	Scores []api.Score   `json:"scores,omitempty"` // held out in training
}

// Design is the model's reservoir.
func (m *Model) Design() reservoir.Design { return m.Series.Design }

// Check refuses a model whose parts do not fit each other.
func (m *Model) Check() error {
	if m.Series == nil {
		return api.Errorf(api.Damaged, "it holds no model")
	}
	if err := m.Series.Check(); err != nil {
		return err
	}
	return m.Canary.Check(m.Series)
}

// Verify runs the canary. It reports false, and no error, if the lock did not hold for it.
func (m *Model) Verify(ctx context.Context, loop *reservoir.Loop) (bool, error) {
	return m.Canary.Verify(ctx, loop, m.Series)
}

// Info describes the model.
func (m *Model) Info(name string) api.ModelInfo {
	d := m.Design()
	return api.ModelInfo{
		Name: name, Shape: m.Series.Shape, Board: m.Board, Rows: m.Rows, Nodes: d.Nodes, Scores: m.Scores,
		Summary: fmt.Sprintf("nodes %d, delay %d, taps %d, gain %.3g, phase %.3g, input %s × %.3g, lags %d",
			d.Nodes, d.Delay, len(d.Taps), d.Gain, d.Phase, d.Input, d.InputScale, d.Lags),
	}
}
