package online

import (
	"slices"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/series"
)

// score sums how the claims of all tracks turned out.
type score struct {
	tallies           []series.Tally
	inside            []int64
	classified, wrong int64
	learned, passed   int64
}

func newScore(targets int) score {
	return score{tallies: make([]series.Tally, targets), inside: make([]int64, targets)}
}

func (s *score) add(target int, actual float64, c claim, anomaly float64) {
	s.tallies[target].Add(actual, c.Prediction, c.Last, c.Linear)
	if anomaly <= 1 {
		s.inside[target]++
	}
}

// classify counts a row as wrong unless the class with the highest prediction is its own.
func (s *score) classify(row []float64, columns []int, claims []claim) {
	best := 0
	for class, c := range claims {
		if c.Prediction > claims[best].Prediction {
			best = class
		}
	}
	if s.classified++; row[columns[best]] != 1 {
		s.wrong++
	}
}

// unplaced counts a row whose targets, if it has any, belong to no row that is still waiting.
func (s *score) unplaced(row []float64, columns []int) {
	if slices.ContainsFunc(columns, func(column int) bool { return series.Present(row[column]) }) {
		s.passed++
	}
}

// Running is the score so far. It leaves out the targets that have had no value.
func (e *Engine) Running() api.Running {
	s := &e.score
	running := api.Running{Learned: s.learned, Passed: s.passed}
	for t, column := range e.columns {
		if scored := s.tallies[t].Score(e.model.Shape.Targets[t], e.model.Scales[column]); scored.Rows > 0 {
			running.Scores = append(running.Scores, scored)
			running.Covered = append(running.Covered, float64(s.inside[t])/float64(scored.Rows))
		}
	}
	if s.classified > 0 {
		running.ErrorRate = new(float64(s.wrong) / float64(s.classified))
	}
	return running
}
