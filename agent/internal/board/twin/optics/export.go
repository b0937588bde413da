package optics

import (
	"fmt"

	"github.com/pelletier/go-toml/v2"

	"github.com/lightloop/lightloop/agent/api"
)

// Copy is the bench that a calibration describes. That is of one moment, so the copy does not drift.
func Copy(c api.Calibration) Bench {
	return Bench{
		Version:   version,
		Modulator: Modulator{Vpi: c.Vpi.Value, Phase: c.Phase.Value},
		Detector: Detector{
			Dark: c.Dark.Value, Span: c.Span.Value, Noise: c.Noise.Value, Latency: c.Latency, Response: c.Response,
		},
		Bias: Bias{Vpi: c.BiasVpi.Value, Rails: c.Rails},
	}
}

// File gives the text that Load reads.
func (b Bench) File() ([]byte, error) {
	if err := b.validate(); err != nil {
		return nil, fmt.Errorf("the twin cannot be this bench: %w", err)
	}
	text, err := toml.Marshal(b)
	return append([]byte("# Optics for lightloop --twin FILE.\n"), text...), err
}
