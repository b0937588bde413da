package tune

import (
	"context"
	"math"
	"math/rand/v2"
)

const (
	roundTrials = 6   // drawn from one ranking
	parents     = 3   // the best trials, which later ones vary
	exploring   = 0.4 // the share of the trials that vary none
)

// search tries the start, the anchors and random knobs, and then rounds of ever smaller changes to
// the best few.
func (t *tuner) search(ctx context.Context) error {
	if err := t.chooseLags(ctx); err != nil {
		return err
	}
	c, err := t.newCourse("searching", searchRows)
	if err != nil {
		return err
	}
	if err := c.findPlain(ctx); err != nil {
		return err
	}
	c.planned = trialsFor(c.data.Rows, c.model.Layout().Width())
	random := rand.New(rand.NewPCG(t.Seed, 5))
	var ranked []trial
	for round := []trial{{design: t.best}}; err == nil && len(ranked) < c.planned; round = nil {
		for len(round) < min(roundTrials, c.planned-len(ranked)) {
			next := c.propose(ranked, len(ranked)+len(round), random)
			if next.design, err = t.designOf(*next.knobs); err != nil {
				return err
			}
			round = append(round, next)
		}
		ranked, err = c.rank(ctx, ranked, round)
	}
	return err
}

// trialsFor sizes the search. Few rows cannot tell many designs apart, and many rows or a wide
// readout make each trial dear, so that the whole takes about the same time.
func trialsFor(rows, width int) int {
	const (
		rowsPerTrial = 48
		usualWidth   = 440
		solveRows    = 6000      // cost as much as a trial's solves
		budgetRows   = 1_150_000 // at the usual width
	)
	cost := float64(rows+solveRows) * math.Pow(float64(max(width, usualWidth))/usualWidth, 1.5)
	return max(min(rows/rowsPerTrial, int(budgetRows/cost), 80), 1+len(anchors))
}

// propose gives the knobs of the trial of the given number, which is at least 1.
func (c *course) propose(ranked []trial, number int, random *rand.Rand) trial {
	if number <= len(anchors) {
		return trial{knobs: &anchors[number-1]}
	}
	parent := ranked[random.IntN(min(parents, len(ranked)))]
	along := (float64(number)/float64(c.planned) - exploring) / (1 - exploring)
	if along < 0 || parent.knobs == nil {
		return trial{knobs: randomKnobs(random)}
	}
	return trial{knobs: parent.knobs.nudged(logRange(along, 0.2, 0.07), random), near: parent.choice.StatePenalty}
}

// lagChoices reach just past the usual seasons: 12, 24, 52, 168, 336 and 365 rows.
var lagChoices = []int{2, 4, 8, 14, 26, 64, 176, mostLags}

// mostLags is for all the inputs together.
const mostLags = 384

// chooseLags gives the best design the lags that suit a linear model, unless it has its own. More
// lags slow every prediction, so each step up must gain something.
func (t *tuner) chooseLags(ctx context.Context) error {
	const gain = 0.002
	if t.best.Lags > 0 {
		return nil
	}
	c, err := t.newCourse("", searchRows)
	if err != nil {
		return err
	}
	most := min(max(c.model.Warmup, c.data.Rows/20, 14), c.data.Rows/5, c.data.MostWarmup(), mostLags/len(c.data.Inputs))
	c.model.Warmup = max(c.model.Warmup, most) // so that all are judged on the same rows
	chosen, bar := 1, math.Inf(1)
	for _, lags := range lagChoices {
		if lags > most {
			break
		}
		plain, err := c.plainOn(ctx, lags)
		if err != nil {
			return err
		}
		if bar *= 1 - gain; plain.Error < bar {
			chosen, bar = lags, plain.Error
		}
	}
	t.best.Lags = chosen
	return nil
}
