package optics

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"math"
	"os"

	"github.com/pelletier/go-toml/v2"
)

// version is that of the bench file's format.
const version = 1

// Bench describes one set of optics. Voltages are in codes of the converter that makes or reads
// them, since that is all an agent can measure. Times are in seconds and phases in radians of θ.
type Bench struct {
	Version   int       `toml:"version"`
	Modulator Modulator `toml:"modulator"`
	Detector  Detector  `toml:"detector"`
	Bias      Bias      `toml:"bias"`
	Drift     Drift     `toml:"drift,omitempty"`
	Faults    []Fault   `toml:"fault,omitempty"`
}

// Modulator passes sin²θ of the light.
type Modulator struct {
	Vpi          float64 `toml:"vpi" comment:"loop DAC codes from dark to bright; nominally 32768"`
	Phase        float64 `toml:"phase" comment:"θ at code 0, with the bias DAC at midscale"`
	ExtinctionDB float64 `toml:"extinction_db,omitempty" comment:"brightest over darkest; 0 for a perfect null"`
}

// Detector is the photodiode and the ADC.
type Detector struct {
	Dark     float64   `toml:"dark" comment:"the reading with no light"`
	Span     float64   `toml:"span" comment:"what full light adds to it"`
	Noise    float64   `toml:"noise" comment:"LSB rms"`
	Latency  int       `toml:"latency" comment:"ticks from a code to its reading"`
	Leak     float64   `toml:"leak,omitempty" comment:"the part of each sample left in the next"`
	Response []float64 `toml:"response,omitempty" comment:"the impulse response, in place of a leak"`
}

// Bias is the bias DAC and its amplifier.
type Bias struct {
	Vpi            float64 `toml:"vpi" comment:"bias DAC codes from dark to bright; negative if inverted"`
	Step           int     `toml:"step,omitempty" comment:"codes in its smallest step"`
	Rails          [2]int  `toml:"rails,omitempty" comment:"the codes at which it clips"`
	Settling       float64 `toml:"settling,omitempty" comment:"time constant"`
	TwosComplement bool    `toml:"twos_complement,omitempty" comment:"the TC/SB pin"`
}

// Drift is all that changes slowly.
type Drift struct {
	Ramp           float64 `toml:"ramp"`            // rad/s
	Walk           float64 `toml:"walk"`            // rad/√s
	Relaxation     float64 `toml:"relaxation"`      // the part of a bias step that the crystal undoes
	RelaxationTime float64 `toml:"relaxation_time"` // its time constant
	PowerSwing     float64 `toml:"power_swing"`     // amplitude of a sine, as a part of the power
	PowerPeriod    float64 `toml:"power_period"`
	DarkRamp       float64 `toml:"dark_ramp"` // LSB/s
	VpiRamp        float64 `toml:"vpi_ramp"`  // relative growth of the modulator's Vπ, per second
}

// Fault is something that goes wrong at a set time.
type Fault struct {
	Kind  string  `toml:"kind"`
	At    float64 `toml:"at"`
	Lasts float64 `toml:"lasts"` // 0 is for ever
	Size  float64 `toml:"size"`  // of a phase jump
}

// The kinds of Fault.
const (
	LaserOff        = "laser_off"
	PhaseJump       = "phase_jump"
	BiasUnplugged   = "bias_unplugged"   // the bias falls to code 0, and writes are lost
	SignalUnplugged = "signal_unplugged" // the modulator sees code 0 from the loop DAC
)

const (
	maxLatency  = 16
	maxResponse = 64
	maxSeconds  = 1e9
)

//go:embed *.toml
var presets embed.FS

// Load reads the preset "lab" or "rough", or else the file of that name.
func Load(presetOrFile string) (Bench, error) {
	text, err := presets.ReadFile(presetOrFile + ".toml")
	if err != nil {
		text, err = os.ReadFile(presetOrFile)
	}
	if err != nil {
		return Bench{}, fmt.Errorf("a twin is digital, lab, rough or a bench file: %w", err)
	}
	b, err := parse(text)
	if err != nil {
		return Bench{}, fmt.Errorf("bench %q: %w", presetOrFile, err)
	}
	return b, nil
}

func parse(text []byte) (Bench, error) {
	var b Bench
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&b)
	if at, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := at.Position()
		return b, fmt.Errorf("line %d, key %q: %w; docs/bias.md lists the keys", line, at.Key(), at)
	}
	if err != nil {
		return b, err
	}
	return b, b.validate()
}

// limit is the range of one key.
type limit struct {
	key              string
	value, low, high float64
}

func (b Bench) validate() error {
	if b.Version != version {
		return fmt.Errorf("its version is %d, and this program reads version = %d", b.Version, version)
	}
	if b.Detector.Leak != 0 && len(b.Detector.Response) > 0 {
		return errors.New("give detector.leak or detector.response, not both")
	}
	for _, f := range b.Faults {
		switch f.Kind {
		case LaserOff, PhaseJump, BiasUnplugged, SignalUnplugged:
		default:
			return fmt.Errorf("fault.kind is %q: use %s, %s, %s or %s",
				f.Kind, LaserOff, PhaseJump, BiasUnplugged, SignalUnplugged)
		}
	}
	for _, l := range b.limits() {
		if inside := l.value >= l.low && l.value <= l.high; !inside { // NaN is outside
			return fmt.Errorf("%s is %g: it must be from %g to %g", l.key, l.value, l.low, l.high)
		}
	}
	return nil
}

func (b Bench) limits() []limit {
	m, d, drift := b.Modulator, b.Detector, b.Drift
	limits := []limit{
		{"modulator.vpi", m.Vpi, 4096, 1e6},
		{"modulator.phase", m.Phase, -100, 100},
		{"modulator.extinction_db", m.ExtinctionDB, 0, 200},
		{"detector.dark", d.Dark, -1e5, 1e5},
		{"detector.span", d.Span, 1, 1e6},
		{"detector.noise", d.Noise, 0, 1e4},
		{"detector.latency", float64(d.Latency), 1, maxLatency},
		{"detector.leak", d.Leak, 0, 0.8},
		{"the length of detector.response", float64(len(d.Response)), 0, maxResponse},
		{"the size of bias.vpi", math.Abs(b.Bias.Vpi), 256, 1e7},
		{"bias.step", float64(b.Bias.Step), 0, 4096},
		{"the lower of bias.rails", float64(b.Bias.Rails[0]), 0, float64(b.Bias.Rails[1])},
		{"the upper of bias.rails", float64(b.Bias.Rails[1]), 0, math.MaxUint16},
		{"bias.settling", b.Bias.Settling, 0, 1},
		{"drift.ramp", drift.Ramp, -10, 10},
		{"drift.walk", drift.Walk, 0, 1},
		{"drift.relaxation", drift.Relaxation, -1, 1},
		{"drift.power_swing", drift.PowerSwing, 0, 1},
		{"drift.dark_ramp", drift.DarkRamp, -1e4, 1e4},
		{"drift.vpi_ramp", drift.VpiRamp, -0.01, 0.01},
	}
	if drift.Relaxation != 0 {
		limits = append(limits, limit{"drift.relaxation_time", drift.RelaxationTime, 0.01, maxSeconds})
	}
	if drift.PowerSwing != 0 {
		limits = append(limits, limit{"drift.power_period", drift.PowerPeriod, 0.01, maxSeconds})
	}
	for _, tap := range d.Response {
		limits = append(limits, limit{"a tap of detector.response", tap, -2, 2})
	}
	for _, f := range b.Faults {
		limits = append(limits, limit{"fault.at", f.At, 0, maxSeconds},
			limit{"fault.lasts", f.Lasts, 0, maxSeconds}, limit{"fault.size", f.Size, -100, 100})
	}
	return limits
}

// response is the detector's impulse response. A leak's is cut where the rest is under 0.1 LSB.
func (d Detector) response() []float32 {
	var taps []float32
	for _, tap := range d.Response {
		taps = append(taps, float32(tap))
	}
	if taps != nil {
		return taps
	}
	for rest := 1.0; rest > 1e-6; rest *= d.Leak {
		taps = append(taps, float32(rest*(1-d.Leak)))
	}
	return taps
}
