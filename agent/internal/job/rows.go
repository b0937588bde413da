package job

import (
	"context"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/series"
	"github.com/lightloop/lightloop/agent/internal/store"
)

// measure checks a chunk whose rows each get an answer of answerBytes, and whose width must be
// one of those given.
func measure(chunk api.Chunk, answerBytes int, widths ...int) (rows, width int, err error) {
	if rows, width, err = chunk.Rows.Size(); err != nil {
		return 0, 0, err
	}
	if !slices.Contains(widths, width) {
		return 0, 0, api.Errorf(api.Invalid, "a chunk has %d columns where this job takes %d", width, widths[0])
	}
	if most := api.ChunkRows(answerBytes); rows > most {
		return 0, 0, api.Errorf(api.Limit, "a chunk of %d rows is past this job's limit of %d: send smaller chunks", rows, most)
	}
	return rows, width, nil
}

// immediate is the Finish of the jobs that answer as they are fed.
type immediate struct{}

func (immediate) Finish(context.Context, *Monitor) (api.Result, error) { return api.Result{}, nil }

// spooled is the Feed and Close of the jobs that need all their rows before they begin.
type spooled struct {
	spool *store.Spool
	data  series.Data
}

func (s *Service) newSpooled(shape api.Shape) (spooled, error) {
	spool, err := s.Store.NewSpool()
	return spooled{spool, series.Data{Shape: shape, Source: spool}}, err
}

func (s *spooled) Feed(_ context.Context, chunk api.Chunk) (api.Answers, error) {
	rows, width, err := measure(chunk, 1, len(s.data.Columns()))
	if err != nil {
		return api.Answers{}, err
	}
	if rows > api.MaxRows-s.data.Rows || chunk.Start && len(s.data.Starts)+1 == api.MaxRuns {
		return api.Answers{}, api.Errorf(api.Limit, "the data is past the limit of %d rows or %d runs", api.MaxRows, api.MaxRuns)
	}
	if chunk.Rows.Type != "float64" {
		chunk.Rows = api.Floats(chunk.Rows.Values(nil), width)
	}
	if err := s.spool.Append(chunk.Rows.Data); err != nil {
		return api.Answers{}, err
	}
	if _, repeated := slices.BinarySearch(s.data.Starts, s.data.Rows); chunk.Start && s.data.Rows > 0 && !repeated {
		s.data.Starts = append(s.data.Starts, s.data.Rows)
	}
	s.data.Rows += rows
	return api.Answers{}, nil
}

func (s *spooled) Close() { s.spool.Close() }
