package tune

import (
	"context"
	"math"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/kernel"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
	"github.com/lightloop/lightloop/agent/internal/series"
	"github.com/lightloop/lightloop/agent/internal/surrogate"
)

const (
	heldFolds = 2 // the last folds, which the first descents do not learn from
	checks    = 8 // of a first descent, on the real loop
	patience  = 3 // checks without a new best, after which it stops

	// A descent that gains less than this is not continued on the held rows, since they are then
	// worth more as honest judges of the penalties.
	clearGain = 0.1
)

// descend trains two designs by gradient: the search's, and a blank one. Each stops when the held
// rows no longer improve. A clear winner then learns from those rows too.
func (t *tuner) descend(ctx context.Context) error {
	c, err := t.newCourse("training masks", fullRows)
	if err != nil {
		return err
	}
	c.folds = heldFolds
	if err := c.findPlain(ctx); err != nil {
		return err
	}
	forBlank := surrogate.MethodFor(c.data.Rows)
	blank, err := c.blank(forBlank)
	if err != nil {
		return err
	}
	descents := []descent{c.plan(c.best, surrogate.Narrow), c.plan(blank, forBlank)}
	c.planned = 1 + checks*(descents[0].stride+descents[1].stride+2) + descents[1].last + 1
	ranked, err := c.rank(ctx, nil, []trial{{design: t.best}})
	if err != nil {
		return err
	}
	// The later choice of penalties would be flattered by trained masks, so a gain that may be luck will not do.
	untrained := min(ranked[0].choice.Charged(), c.plain.Error)
	bar := untrained / (1 + series.LuckyRows/float64(c.end-c.unheld()))
	var best trial
	var won descent
	reached := 0
	for _, d := range descents {
		err := c.train(ctx, d, func(trained trial, check int) {
			if charged := trained.choice.Charged(); charged < bar {
				best, bar, won, reached, t.Trained = trained, charged, d, check, true
				t.adopt(best)
			}
		})
		if err != nil {
			return err
		}
	}
	if !t.Trained || bar > (1-clearGain)*untrained {
		return nil
	}
	steps := won.last * reached / checks
	c.planned = c.done + steps + 1
	return c.finish(ctx, best, won.method, steps)
}

// unheld is how many rows come before the held folds.
func (c *course) unheld() int { return series.Unjudged(&c.model, c.end, heldFolds) }

// descent is how one design is trained.
type descent struct {
	start        reservoir.Design
	method       surrogate.Method
	stride, last int // the steps between two checks, and the most after the last check
}

// plan counts the steps. More rows are worth more, up to what the time affords.
func (c *course) plan(start reservoir.Design, method surrogate.Method) descent {
	const usualSteps = 2000 // in the longest last descent
	rows := c.data.Rows - c.model.Warmup
	affordable := int(usualSteps / max(method.StepCost(c.best, c.bench), 1))
	stride := min(rows/50, 20+rows/500, affordable/50)
	last := min(rows/4, 400+rows/20, affordable)
	return descent{start, method, max(stride, 5), last}
}

// blank is independent shift registers with nothing in them yet.
func (c *course) blank(method surrogate.Method) (reservoir.Design, error) {
	d := reservoir.Default(c.best.Nodes)
	d.Delay, d.Lags, d.Input = delayOf(d.Nodes, method.Lanes(d.Nodes)), c.best.Lags, c.best.Input
	return equalised(method.Blank(d), c.bench.Response).Draw(len(c.data.Inputs), c.Seed)
}

// train descends from a design on the rows before the held folds, and offers it at each check.
func (c *course) train(ctx context.Context, d descent, offer func(trained trial, check int)) error {
	rows, err := c.rowsFor(ctx, d.start)
	if err != nil {
		return err
	}
	rows = rows.Head(c.unheld())
	trainer := d.method.NewTrainer(d.start, c.bench, c.Seed)
	least, bestCheck, near := math.Inf(1), 0, 0.0
	for check := 1; check <= min(checks, bestCheck+patience); check++ {
		if err := c.step(ctx, trainer, rows, d.stride, false); err != nil {
			return err
		}
		raced, err := c.race(ctx, []trial{{design: trainer.Design(), near: near}})
		if err != nil {
			return err
		}
		near = raced[0].choice.StatePenalty
		if charged := raced[0].choice.Charged(); charged < least {
			least, bestCheck = charged, check
		}
		offer(raced[0], check)
	}
	return nil
}

// finish continues on all the rows. Its score on the real loop is flattered by that, so it only
// guards against a failure, and the winner's error stands as the estimate.
func (c *course) finish(ctx context.Context, winner trial, method surrogate.Method, steps int) error {
	rows, err := c.rowsFor(ctx, winner.design)
	if err != nil {
		return err
	}
	trainer := method.NewTrainer(winner.design, c.bench, c.Seed+1)
	if err := c.step(ctx, trainer, rows, steps, true); err != nil {
		return err
	}
	raced, err := c.race(ctx, []trial{{design: trainer.Design(), near: winner.choice.StatePenalty}})
	if err == nil && byMerit(raced[0], winner) < 0 {
		c.best = raced[0].design
	}
	return err
}

// step takes so many steps, and if anneal is set slows to a halt over the second half of them.
func (c *course) step(ctx context.Context, trainer *surrogate.Trainer, rows surrogate.Rows, steps int, anneal bool) error {
	defer trainer.Release() // a race comes next, and needs the memory
	for i := range steps {
		if err := c.proceed(ctx); err != nil {
			return err
		}
		pace := 1.0
		if anneal {
			pace = min(2*float64(steps-i)/float64(steps), 1)
		}
		c.advance()
		trainer.Step(rows, pace)
		c.Steps++
	}
	return nil
}

// rowsFor encodes the window as a design's loop and readout would see it.
func (c *course) rowsFor(ctx context.Context, d reservoir.Design) (surrogate.Rows, error) {
	channels, width := len(c.data.Inputs), len(c.data.Columns())
	rows := surrogate.Rows{Inputs: kernel.NewMatrix(c.end, channels), Plain: kernel.NewMatrix(c.end, channels), Target: make([]float64, c.end)}
	if !c.StatesOnly {
		rows.Lags = d.Lags
	}
	plain := d
	plain.Input = reservoir.ZScore
	encoders := []*series.Encoder{series.NewEncoder(c.modelOf(d)), series.NewEncoder(c.modelOf(plain))}
	column := c.data.TargetColumns()[0]
	scale := c.model.Scales[column]
	return rows, c.data.Walk(ctx, 0, c.end, func(b series.Block) error {
		var frame series.Frame
		for i, into := range []kernel.Matrix{rows.Inputs, rows.Plain} {
			if b.Fresh {
				encoders[i].Reset()
			}
			frame = encoders[i].Encode(b.Rows, width)
			for k, z := range encoders[i].Drive() {
				into.Data[b.First*channels+k] = float64(z)
			}
		}
		for r, flag := range frame.Flags {
			y := b.Ahead[r*width+column]
			if flag&^api.Missing != 0 || y < scale.Least || y > scale.Most {
				y = math.NaN()
			}
			rows.Target[b.First+r] = (y - scale.Mean) / scale.Deviation
		}
		return nil
	})
}
