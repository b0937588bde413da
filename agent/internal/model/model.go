// Package model says what a trained model is, and what its file holds.
package model

import (
	"context"
	"fmt"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/classify"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
	"github.com/lightloop/lightloop/agent/internal/series"
)

// Model is self-contained: it depends on no other file and on no particular bench.
type Model struct {
	Board string `json:"board"` // what it was fitted on
	Rows  int64  `json:"rows"`  // or sequences

	Series *series.Model `json:"series,omitempty"`
	Canary series.Canary `json:"canary"`
	Scores []api.Score   `json:"scores,omitempty"` // held out in training

	Classifier *classify.Model `json:"classifier,omitempty"` // in place of the three above

	Before  *Model `json:"before,omitempty"`  // as it was before any online learning
	Learned int64  `json:"learned,omitempty"` // rows learned online
}

// Design is the model's reservoir.
func (m *Model) Design() reservoir.Design {
	if m.Classifier != nil {
		return *m.Classifier.Loop.Design
	}
	return m.Series.Design
}

// Check refuses a model whose parts do not fit each other.
func (m *Model) Check() error {
	if (m.Series == nil) == (m.Classifier == nil) {
		return api.Errorf(api.Damaged, "it does not hold one model")
	}
	if m.Classifier != nil {
		return m.Classifier.Check()
	}
	if err := m.Series.Check(); err != nil {
		return err
	}
	return m.Canary.Check(m.Series)
}

// Verify runs the canary. It reports false, and no error, if the lock did not hold for it.
func (m *Model) Verify(ctx context.Context, loop *reservoir.Loop) (bool, error) {
	if m.Classifier != nil {
		return m.Classifier.Verify(ctx, loop)
	}
	return m.Canary.Verify(ctx, loop, m.Series)
}

// Info describes the model.
func (m *Model) Info(name string) api.ModelInfo {
	d := m.Design()
	if c := m.Classifier; c != nil {
		return api.ModelInfo{Name: name, Classes: c.Classes, Board: m.Board, Rows: m.Rows, Nodes: d.Nodes, Summary: c.Summary()}
	}
	return api.ModelInfo{
		Name: name, Shape: m.Series.Shape, Board: m.Board, Rows: m.Rows, Learned: m.Learned, Nodes: d.Nodes, Scores: m.Scores,
		Summary: fmt.Sprintf("nodes %d, delay %d, taps %d, gain %.3g, phase %.3g, input %s × %.3g, lags %d",
			d.Nodes, d.Delay, len(d.Taps), d.Gain, d.Phase, d.Input, d.InputScale, d.Lags),
	}
}
