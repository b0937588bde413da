package tune

import (
	"context"
	"math"
	"math/rand/v2"
)

const (
	// Few rows cannot tell many designs apart, so they get few trials.
	rowsPerTrial = 48
	fewestTrials = 1 + 4 // the start and the anchors
	mostTrials   = 72
	// Readouts wider than this get fewer trials, so that the time stays the same.
	usualWidth = 450

	roundTrials = 6 // drawn from one ranking
	parents     = 3
	finalists   = 5
)

// search tries the start, the anchors and random knobs, and then rounds of ever smaller changes to
// the best few. If there are many more rows than it saw, its finalists meet again on those.
func (t *tuner) search(ctx context.Context) error {
	if err := t.chooseLags(ctx); err != nil {
		return err
	}
	c, err := t.newCourse("searching", searchRows)
	if err != nil {
		return err
	}
	if c.plain, err = c.plainOn(ctx, t.best.Lags); err != nil {
		return err
	}
	width := float64(max(c.model.Layout().Width(), usualWidth))
	affordable := mostTrials * math.Pow(usualWidth/width, 2) * searchRows / float64(max(c.data.Rows, searchRows))
	c.planned = max(min(c.data.Rows/rowsPerTrial, int(affordable)), fewestTrials)

	ranked, err := c.rank(ctx, nil, []trial{{design: t.best}})
	for random := rand.New(rand.NewPCG(t.Seed, 5)); err == nil && len(ranked) < c.planned; {
		round := make([]trial, min(roundTrials, c.planned-len(ranked)))
		for i := range round {
			k := nextKnobs(ranked, len(ranked)+i, c.planned, random)
			round[i].knobs = &k
			if round[i].design, err = t.designOf(k); err != nil {
				return err
			}
		}
		ranked, err = c.rank(ctx, ranked, round)
	}
	if err != nil || t.seen.Rows < 3*c.data.Rows/2 {
		return err
	}
	return t.final(ctx, ranked[:finalists])
}

// nextKnobs proposes the trial of the given number.
func nextKnobs(ranked []trial, number, planned int, random *rand.Rand) knobs {
	const exploring = 0.4 // of the trials
	if number <= len(anchors) {
		return anchors[number-1]
	}
	parent := ranked[random.IntN(min(parents, len(ranked)))].knobs
	along := float64(number) / float64(planned)
	if parent == nil || along < exploring {
		return randomKnobs(random)
	}
	return parent.nudged(logRange((along-exploring)/(1-exploring), 0.2, 0.07), random)
}

func (t *tuner) final(ctx context.Context, trials []trial) error {
	c, err := t.newCourse("comparing", finalRows)
	if err != nil {
		return err
	}
	if c.plain, err = c.plainOn(ctx, t.best.Lags); err != nil {
		return err
	}
	c.planned, c.near = len(trials), trials[0].choice.StatePenalty
	_, err = c.rank(ctx, nil, trials)
	return err
}

// lagChoices reach just past the usual seasons: 12, 24, 52, 168, 336 and 365 rows.
var lagChoices = []int{2, 4, 8, 16, 32, 64, 176, 384}

// chooseLags gives the best design the lags that suit a linear model, unless it has its own. More
// lags slow every prediction, so each step up must gain something.
func (t *tuner) chooseLags(ctx context.Context) error {
	const gain = 0.005
	if t.best.Lags > 0 {
		return nil
	}
	c, err := t.newCourse("", searchRows)
	if err != nil {
		return err
	}
	most := min(max(c.model.Warmup, c.data.Rows/20), c.data.Rows/8, lagChoices[len(lagChoices)-1]/len(c.data.Inputs))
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
