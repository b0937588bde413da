package reservoir

import (
	"cmp"
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/lightloop/lightloop/agent/api"
)

const fileVersion = 1

// file is a design in TOML. What it leaves out comes from its base.
type file struct {
	Version int    `toml:"version"`
	Base    string `toml:"base,omitempty"`
	Design
}

// Parse reads a design file. nodes, unless 0, overrides the file's.
func Parse(text string, nodes int) (Design, error) {
	f := file{Design: Design{Nodes: DefaultNodes}}
	if err := decode(text, &f); err != nil {
		return Design{}, err
	}
	nodes = cmp.Or(nodes, f.Nodes)
	switch {
	case f.Version > fileVersion:
		return Design{}, api.Errorf(api.Incompatible, "the design file is version %d and this agent reads up to %d: upgrade it", f.Version, fileVersion)
	case f.Base == "paper":
		f.Design = Paper(nodes)
	case f.Base == "default" || f.Base == "":
		f.Design = Default(nodes)
	default:
		return Design{}, api.Errorf(api.Invalid, "the design's base is %q; use default or paper", f.Base)
	}
	if err := decode(text, &f); err != nil {
		return Design{}, err
	}
	f.Nodes = nodes
	return f.Design, f.Check()
}

func decode(text string, f *file) error {
	err := toml.NewDecoder(strings.NewReader(strings.TrimPrefix(text, "\ufeff"))).DisallowUnknownFields().Decode(f)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		return api.Errorf(api.Invalid, "the design has an unknown key %q; the keys are base, nodes, delay, gain, phase, centred, filtered, taps, "+
			"input, lags, input_scale, node_bias, mask, mask_weights and bias_weights", strings.Join(unknown.Errors[0].Key(), "."))
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return api.Errorf(api.Invalid, "line %d of the design: %w", line, err)
	}
	if err != nil {
		return api.Errorf(api.Invalid, "reading the design: %w", err)
	}
	return nil
}

// TOML writes the design as a file that Parse reads back exactly.
func (d Design) TOML() ([]byte, error) {
	return toml.Marshal(file{Version: fileVersion, Design: d})
}
