package job

import (
	"context"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/classify"
	"github.com/lightloop/lightloop/agent/internal/model"
)

// hearing puts chunks through a front end.
type hearing struct {
	front    classify.Front
	listener *classify.Listener
	values   []float64
	heard    int // values of this sequence so far
	buffers  promise
}

func newHearing(front classify.Front) *hearing {
	return &hearing{front: front, listener: classify.NewListener(front)}
}

// take gives use each sequence that is complete and usable, and answers with its verdict.
func (h *hearing) take(chunk api.Chunk, use func(classify.Item) (api.Verdict, error)) (answers api.Answers, err error) {
	rows, columns, err := chunk.Rows.Size()
	if err != nil {
		return answers, err
	}
	// The listener keeps a sequence in fewer forms than a chunk takes, and no more than a limit of it.
	h.heard = min(h.heard+rows*columns, api.MaxSequenceValues)
	if err := h.buffers.hold(max(rows*columns, h.heard/2)); err != nil {
		return answers, err
	}
	h.values = chunk.Rows.Values(h.values)
	if err := h.listener.Write(h.values, columns, chunk.Rate); err != nil || chunk.More {
		return answers, err
	}
	h.heard = 0
	item, problem := h.listener.End()
	if problem != nil {
		answers.Verdict = &api.Verdict{Problem: problem.Error()}
		return answers, nil
	}
	verdict, err := use(item)
	verdict.Narrow = chunk.Rate < h.front.Rate && !h.front.Paper
	answers.Verdict = &verdict
	return answers, err
}

func (s *Service) loadClassifier(name string) (*model.Model, error) {
	m, err := s.Store.Load(name)
	if err == nil && m.Classifier == nil {
		return nil, api.Errorf(api.Invalid, "model %q is of a series, and this needs a classifier", name)
	}
	return m, err
}

type classification struct {
	immediate
	*hearing
	warden *warden
	judge  *classify.Judge
}

// Classify opens a job that answers each sequence with its label.
func (s *Service) Classify(ctx context.Context, request api.Use) (Job, error) {
	m, err := s.loadClassifier(request.Model)
	if err != nil {
		return nil, err
	}
	c := &classification{hearing: newHearing(m.Classifier.Front)}
	if c.warden, err = s.guard(ctx, request.Model, m); err != nil {
		return nil, err
	}
	c.judge, err = classify.NewJudge(s.Loop, m.Classifier)
	return c, err
}

func (c *classification) Feed(ctx context.Context, chunk api.Chunk) (api.Answers, error) {
	return c.take(chunk, func(item classify.Item) (api.Verdict, error) {
		verdict, err := c.judge.Label(ctx, item)
		if err != nil {
			return verdict, err
		}
		flags := []api.Flag{verdict.Flag}
		err = c.warden.vouch(ctx, flags)
		verdict.Flag = flags[0]
		return verdict, err
	})
}

func (c *classification) Close() { c.buffers.release() }
