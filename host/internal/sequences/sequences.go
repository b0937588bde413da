// Package sequences reads classification sets: WAV files, alone or in folders, the .ts files of the
// UCR and UEA archives, and label-first TSV.
//
//	path -> Open -> Set.Each -> Sequence -> Send -> the agent's verdict
//
// One sequence is in memory at a time. One that cannot be read has a Problem and stops no other.
package sequences

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/client"
)

// Sequence is one recording or series.
type Sequence struct {
	Name    string // a file's path within its folder, or a series' number in its file, from 1
	Place   string // where to find it, for messages
	Problem error
	api.Item
	Rows api.Array // of any length
}

// Set is what a path holds.
type Set struct {
	About string   // how it is read, for people
	Files []string // the recordings' paths
	Rate  int      // the usual sample rate; 0 for series
	// Each visits the sequences in order, until visit fails.
	Each func(visit func(Sequence) error) error
}

// Open tells the format by the path's ending.
func Open(path string) (*Set, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return openFolder(path)
	case hasEnding(path, ".wav"):
		return Named([]string{path}), nil
	case hasEnding(path, ".ts"):
		return textSet(path, "a series on each line, with its label last", func() lineParser { return new(tsParser).parse }), nil
	case hasEnding(path, ".tsv"):
		return textSet(path, "a series on each line, with its label first (with --target, train reads a table instead)", func() lineParser { return parseTSV }), nil
	}
	return nil, fmt.Errorf("%s is not a classification set: give a .wav file, a folder of them, a .ts file or a label-first .tsv file", path)
}

// Holds says whether path can only be a classification set. A .tsv file may be a table too: see LabelFirst.
func Holds(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() || hasEnding(path, ".wav") || hasEnding(path, ".ts")
}

func hasEnding(path, ending string) bool { return strings.EqualFold(filepath.Ext(path), ending) }

// Send feeds the sequence to a job in chunks. A problem found by either side is in the verdict.
func (s Sequence) Send(ctx context.Context, job *client.Job) (api.Verdict, error) {
	if s.Problem != nil {
		return api.Verdict{Problem: s.Problem.Error()}, nil
	}
	columns, rowBytes := s.Rows.Shape[1], len(s.Rows.Data)/s.Rows.Shape[0]
	for data := s.Rows.Data; ; {
		rows := min(len(data)/rowBytes, max(api.MaxChunk/rowBytes, 1))
		chunk := api.Chunk{Item: s.Item, Rows: api.Array{Type: s.Rows.Type, Shape: []int{rows, columns}, Data: data[:rows*rowBytes]}}
		data = data[rows*rowBytes:]
		chunk.More = len(data) > 0
		answers, err := job.Feed(ctx, chunk)
		switch {
		case err != nil:
			return api.Verdict{}, fmt.Errorf("%s: %w", s.Place, err)
		case chunk.More:
		case answers.Verdict == nil:
			return api.Verdict{}, fmt.Errorf("%s: the agent gave no verdict", s.Place)
		default:
			return *answers.Verdict, nil
		}
	}
}
