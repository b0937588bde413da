package classify

import "github.com/lightloop/lightloop/agent/api"

// leastSoundPenalty is for each item. Validation on known voices settles for less, which gains
// nothing on them and adds a third to the errors on new ones.
const leastSoundPenalty = 1e-4

// assemble makes a pipeline that lacks only its readout.
func (t *trainer) assemble(r Recipe, entries []entry) (*Pipeline, error) {
	encoder, err := newEncoder(t.set, entries, r.Slopes)
	p := &Pipeline{Encoder: encoder, Pooling: r.Pooling}
	if err != nil || r.Design == nil {
		return p, err
	}
	design, err := r.Design.Draw(len(encoder.Mean), t.Seed)
	p.Design = &design
	return p, err
}

func (t *trainer) dual(p *Pipeline, entries []entry) (*dual, error) {
	var features [][]int16
	if err := t.eachPooled(p, entries, func(_ entry, f []int16) { features = append(features, f) }); err != nil {
		return nil, err
	}
	return newDual(features, entries, len(t.set.Classes), p.kinds()), nil
}

// fit makes the chosen pipeline, with a readout for the entries.
func (t *trainer) fit(c choice, entries []entry) (*Pipeline, error) {
	t.Report(api.Progress{Stage: "fitting"})
	p, err := t.assemble(c.Recipe, entries)
	if err != nil {
		return nil, err
	}
	if t.set.Front.Paper {
		return p, t.fitFrames(p, entries)
	}
	penalty := c.penalty
	if t.set.Front.Rate != 0 {
		penalty = max(penalty, leastSoundPenalty*float64(len(entries)))
	}
	p.Readout, err = t.ridge(p, entries, penalty)
	p.Readout.Sharpness = sharpen(c.scores, c.sample)
	return p, err
}

// ridge solves the smaller of the two equal problems, unless only the other fits in memory.
func (t *trainer) ridge(p *Pipeline, entries []entry, penalty float64) (Readout, error) {
	features := sum(p.kinds())
	if dual, primal := fitBytes(len(entries), features); primal > maxFitBytes || len(entries) < features && dual <= maxFitBytes {
		d, err := t.dual(p, entries)
		if err != nil {
			return Readout{}, err
		}
		return d.readout(penalty)
	}
	sums, done := newPrimal(features, len(t.set.Classes)), 0.0
	err := t.eachPooled(p, entries, func(e entry, f []int16) {
		sums.add(f, e.class)
		done++
		t.Report(api.Progress{Stage: "fitting", Fraction: done / float64(len(entries))})
	})
	if err != nil {
		return Readout{}, err
	}
	return sums.readout(p.kinds(), penalty)
}

// answer fits on some entries and gives the class it then picks for each of some others.
func (t *trainer) answer(c choice, train, test []entry) (classes []int, err error) {
	p, err := t.fit(c, train)
	if err != nil {
		return nil, err
	}
	err = t.eachPooled(p, test, func(_ entry, f []int16) { classes = append(classes, winner(p.Readout.scores(f))) })
	return classes, err
}
