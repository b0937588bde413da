package optics

import (
	"fmt"

	"github.com/pelletier/go-toml/v2"

	"github.com/lightloop/lightloop/agent/api"
)

// Export writes the bench file of a twin that behaves as the calibrated optics did. A calibration
// takes a tenth of a second, so the copy does not drift.
func Export(c api.Calibration) (string, error) {
	b := Bench{
		Version:   version,
		Modulator: Modulator{Vpi: c.Vpi.Value, Phase: c.Phase.Value},
		Detector: Detector{
			Dark: c.Dark.Value, Span: c.Span.Value, Noise: c.Noise.Value, Latency: c.Latency, Response: c.Response,
		},
		Bias: Bias{Vpi: c.BiasVpi.Value, Rails: c.Rails},
	}
	if err := b.validate(); err != nil {
		return "", fmt.Errorf("a twin cannot copy this bench: %w", err)
	}
	text, err := toml.Marshal(b)
	return "# A copy of calibrated optics, for lightloop --twin FILE.\n" + string(text), err
}
