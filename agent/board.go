package agent

import (
	"path/filepath"

	"github.com/lightloop/lightloop/agent/internal/board"
	"github.com/lightloop/lightloop/agent/internal/board/twin"
	"github.com/lightloop/lightloop/agent/internal/board/twin/optics"
)

func openBoard(options Options) (board.Board, error) {
	if options.Twin == "digital" {
		return twin.Digital(), nil
	}
	bench, err := optics.Load(options.Twin)
	if err != nil {
		return nil, err
	}
	return twin.Bench("twin "+filepath.Base(options.Twin), optics.New(bench, options.Seed)), nil
}
