package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/client"
	"github.com/lightloop/lightloop/host/internal/sequences"
)

func (a *app) trainClasses(ctx context.Context, f trainFlags, plan api.Plan, paths []string) error {
	c, err := a.connect(ctx)
	if err != nil {
		return err
	}
	return a.fitClasses(ctx, c, api.TrainClasses{
		Plan: plan, Name: f.name, Force: f.force, Paper: f.design.design == "paper",
		Tune: f.design.tune, Budget: f.design.budget.Seconds(),
	}, paths)
}

func (a *app) fitClasses(ctx context.Context, c *client.Client, request api.TrainClasses, paths []string) error {
	sets, err := a.openSets(paths)
	if err != nil {
		return err
	}
	a.note("reading %s", sets[0].About)
	request.Rate = sets[0].Rate
	job, err := c.Open(ctx, "classes.train", request)
	if err != nil {
		return err
	}
	if err := a.sendSets(ctx, job, sets, true, func(sequences.Sequence, api.Verdict) error { return nil }); err != nil {
		return err
	}
	result, err := a.finish(ctx, job, request.Tune != api.TuneOff)
	if err != nil {
		return err
	}
	info := result.Model
	a.note("stored %s, from %d sequences of %d classes: %s\nscore on the held-out sequences:", info.Name, info.Rows, len(info.Classes), info.Summary)
	return a.printTally(result)
}

func (a *app) evaluateClasses(ctx context.Context, c *client.Client, info api.ModelInfo, paths []string) error {
	tally := api.NewTally(info.Classes)
	err := a.classify(ctx, c, info.Name, paths, true, func(s sequences.Sequence, v api.Verdict) error {
		switch {
		case v.Problem != "":
		case v.Flag&api.LockLost != 0:
			a.note("%s is not scored: the bias lock was lost", s.Place)
		default:
			tally.Add(s.Label, v)
		}
		return nil
	})
	if err != nil {
		return err
	}
	unknown := tally.Classes[len(info.Classes):]
	switch {
	case tally.Sequences == 0:
		return errors.New("no sequence could be scored")
	case len(unknown) > 0:
		a.note("note: the model has no class for %d of the labels, such as %q; they count as wrong", len(unknown), unknown[0])
	}
	return a.printTally(api.Result{Board: c.Board, Classified: api.Classified{Tally: tally}})
}

func (a *app) predictClasses(ctx context.Context, c *client.Client, info api.ModelInfo, path string) error {
	out, tally := a.records("item", "prediction", "confidence", "actual", "flag"), api.NewTally(info.Classes)
	err := a.classify(ctx, c, info.Name, []string{path}, false, func(s sequences.Sequence, v api.Verdict) error {
		flags := strings.Fields(api.FlagText(v.Flag))
		if v.Narrow {
			flags = append(flags, "narrow")
		}
		if v.Problem != "" {
			v.Confidence, flags = math.NaN(), []string{"unusable"}
		} else if a.plot != "" && s.Label != "" {
			tally.Add(s.Label, v)
		}
		out.Text(s.Name)
		out.Text(v.Label)
		out.Float(math.Round(v.Confidence*1e4) / 1e4)
		out.Text(s.Label)
		out.Text(strings.Join(flags, " "))
		return out.EndRow()
	})
	if err := errors.Join(err, out.Flush()); err != nil || a.plot == "" {
		return err
	}
	if tally.Sequences == 0 {
		return errors.New("--plot draws a confusion matrix, and these sequences have no labels")
	}
	return a.plotTally(tally)
}

// classify has a model label every sequence of some sets.
func (a *app) classify(ctx context.Context, c *client.Client, model string, paths []string, labelled bool, take func(sequences.Sequence, api.Verdict) error) error {
	sets, err := a.openSets(paths)
	if err != nil {
		return err
	}
	job, err := c.Open(ctx, "classes.predict", api.Use{Model: model})
	if err != nil {
		return err
	}
	return a.sendSets(ctx, job, sets, labelled, take)
}

// tableFlags mean nothing for a classification set.
var tableFlags = []string{"target", "inputs", "horizon", "coverage", "missing", "time", "sheet", "separator", "decimal", "dates", "header"}

func (a *app) openSets(paths []string) (sets []*sequences.Set, err error) {
	if at := slices.IndexFunc(tableFlags, a.given); at >= 0 {
		return nil, usagef("--%s is for a table, and %s is read as a classification set", tableFlags[at], paths[0])
	}
	sets = make([]*sequences.Set, len(paths))
	for i, path := range paths {
		if sets[i], err = sequences.Open(path); err != nil {
			return nil, err
		}
	}
	return sets, nil
}

// sendSets feeds a job, hands take every verdict, and names the sequences that are passed over.
// It fails if all are.
func (a *app) sendSets(ctx context.Context, job *client.Job, sets []*sequences.Set, labelled bool, take func(sequences.Sequence, api.Verdict) error) error {
	var all, unusable, narrow int
	for _, set := range sets {
		err := set.Each(func(s sequences.Sequence) error {
			if labelled && s.Label == "" && s.Problem == nil {
				s.Problem = errors.New("it has no label (a recording's is its sub-folder, or its name up to the first _)")
			}
			verdict, err := s.Send(ctx, job)
			if err != nil {
				return err
			}
			if all++; verdict.Narrow {
				narrow++
			}
			if verdict.Problem != "" {
				unusable++
				a.note("passed over %s: %s", s.Place, verdict.Problem)
			}
			return take(s, verdict)
		})
		if err != nil {
			return err
		}
	}
	if narrow > 0 {
		a.note("note: %d of %d recordings have a lower sample rate than the model's ear, which costs accuracy: train on recordings of their rate", narrow, all)
	}
	if unusable == all {
		return fmt.Errorf("no sequence is usable, out of %d", all)
	}
	if unusable > 0 {
		a.note("note: %d of %d sequences were passed over", unusable, all)
	}
	return nil
}
