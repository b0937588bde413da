package bench

import (
	"context"
	"maps"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/internal/plot"
	"github.com/lightloop/lightloop/host/internal/sequences"
)

// scoreSplits sends the recordings once, and has the agent run every split on them. Each run has its own mask.
func scoreSplits(ctx context.Context, s Setup, groups map[string]int, runs [][]api.Split) (_ []api.SplitScore, unusable int, err error) {
	set := sequences.Named(slices.Sorted(maps.Keys(groups)))
	request := api.TrainClasses{Plan: s.Plan, Paper: s.Paper, Tune: s.Tune, Budget: s.Budget, Rate: set.Rate}
	for run, splits := range runs {
		for _, split := range splits {
			split.Seed = s.Plan.Seed + uint64(run)
			request.Splits = append(request.Splits, split)
		}
	}
	job, err := s.Client.Open(ctx, "classes.train", request)
	if err != nil {
		return nil, 0, err
	}
	sent := 0.0
	err = set.Each(func(word sequences.Sequence) error {
		sent++
		s.Progress(api.Progress{Stage: "hearing", Fraction: sent / float64(len(groups))})
		word.Group = groups[word.Place]
		verdict, err := word.Send(ctx, job)
		if verdict.Problem != "" {
			if unusable++; s.Note != nil {
				s.Note("passed over %s: %s", word.Place, verdict.Problem)
			}
		}
		return err
	})
	if err != nil {
		return nil, 0, err
	}
	result, err := job.FinishOrCancel(ctx, s.Progress)
	return result.Splits, unusable, err
}

// digitsReport averages each run's splits, and gives a curve over the runs for each pipeline.
func digitsReport(runs [][]api.Split, scores []api.SplitScore) (Report, []plot.Series) {
	tuning, splits := scores[0].Tuning, len(scores)
	var loop, noFeedback, noReservoir []float64
	for _, own := range runs {
		var sum api.SplitScore
		for _, score := range scores[:len(own)] {
			sum.Error += score.Error
			sum.NoFeedback += score.NoFeedback
			sum.NoReservoir += score.NoReservoir
		}
		n := float64(len(own))
		scores = scores[len(own):]
		loop, noFeedback, noReservoir = append(loop, sum.Error/n), append(noFeedback, sum.NoFeedback/n), append(noReservoir, sum.NoReservoir/n)
	}
	report := summarise("wer", loop)
	report.TuningRows = tuning
	report.Details["splits"] = float64(splits)
	report.Details["wer_without_feedback"], report.Details["wer_without_reservoir"] = stat.Mean(noFeedback, nil), stat.Mean(noReservoir, nil)
	return report, []plot.Series{
		{Label: "reservoir", Style: plot.LinePoints, Y: loop},
		{Label: "without feedback", Style: plot.LinePoints, Y: noFeedback},
		{Label: "without the reservoir", Style: plot.LinePoints, Y: noReservoir},
	}
}
