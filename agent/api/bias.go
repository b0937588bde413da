package api

// LockState says whether answers can be trusted.
type LockState string

// The states of Lock.
const (
	Locked    LockState = "locked"    // the working point holds; the sin² table's always does
	Relocking LockState = "relocking" // a probe has just failed, and rows are flagged
	Lost      LockState = "lost"      // it keeps failing: rows are flagged, and the agent keeps trying
	Unlocked  LockState = "unlocked"  // correction is switched off, so drift is only measured
)

// Lock is the state of the bias lock. Phases are in radians of θ, where the light is sin²θ.
type Lock struct {
	State LockState `json:"state"`
	Cause string    `json:"cause,omitempty"` // why it does not hold, and the way out
	// Residual is the lock's own estimate of its rms phase error.
	Residual float64 `json:"residual"`
	// Drift is how far the modulator has moved since it was calibrated.
	Drift float64 `json:"drift"`
	// Correction is what the bias DAC adds to θ, counted from the middle of its range.
	Correction float64 `json:"correction"`
	// Power is the light's span as a part of what it was at calibration.
	Power float64 `json:"power"`
	Dark  float64 `json:"dark"`  // the reading at the null, in ADC codes
	Vpi   float64 `json:"vpi"`   // in loop DAC codes
	Noise float64 `json:"noise"` // ADC codes rms
	// ProbeShare is the part of the board's time since start-up that the lock has taken.
	ProbeShare float64 `json:"probe_share"`
	Seconds    float64 `json:"seconds"` // the board's clock, which on a twin is simulated

	Probes   int64 `json:"probes"`   // measurements of the working point
	Glitches int64 `json:"glitches"` // failed probes after which nothing had moved
	Losses   int64 `json:"losses"`   // times that the state became Lost
	Relocks  int64 `json:"relocks"`  // times that the working point was found afresh
	Wraps    int64 `json:"wraps"`    // jumps of 2 Vπ away from a rail of the bias DAC
}

// Estimate is a measured value and its standard uncertainty.
type Estimate struct {
	Value float64 `json:"value"`
	Sigma float64 `json:"sigma"`
}

// Calibration describes a bench: reading = Dark + Span·sin²θ, filtered by Response, where
//
//	θ = Phase + π/2·(code/Vpi + (bias code - 32768)/BiasVpi)
type Calibration struct {
	// Optics is false for the sin² table, whose figures are exact, and before any calibration
	// has succeeded.
	Optics  bool     `json:"optics"`
	Vpi     Estimate `json:"vpi"`      // loop DAC codes from dark to bright
	BiasVpi Estimate `json:"bias_vpi"` // bias DAC codes; negative if its amplifier inverts
	Phase   Estimate `json:"phase"`    // rad, from 0 to π
	Span    Estimate `json:"span"`     // ADC codes
	Dark    Estimate `json:"dark"`     // ADC codes at the null, with the light that passes there
	Noise   Estimate `json:"noise"`    // ADC codes rms
	Latency int      `json:"latency"`  // ticks
	// Response is the impulse response from the latency on. It sums to 1.
	Response      []float64 `json:"response"`
	ResponseSigma float64   `json:"response_sigma"` // of each tap
	// Rails are the bias codes between which θ was seen to follow the bias DAC.
	Rails [2]int `json:"rails"`

	Curve     Curve `json:"curve"`      // readings against loop DAC codes
	BiasCurve Curve `json:"bias_curve"` // θ against bias codes
}

// LightNoise is the detector's noise in normalised light, which runs from 0 to 1.
func (c Calibration) LightNoise() float64 { return c.Noise.Value / c.Span.Value }

// Curve is a sweep and what was fitted to it.
type Curve struct {
	Codes    []float64 `json:"codes"`
	Measured []float64 `json:"measured"`
	Fitted   []float64 `json:"fitted"`
}

// Calibrate is the argument of calibrate, which measures the bench and stores the result. Every
// job pauses for it, for about a tenth of a second.
type Calibrate struct {
	Stored bool `json:"stored,omitempty"` // measure nothing, and give the stored calibration
}

// Calibrated is a calibration and where it was made.
type Calibrated struct {
	Board string `json:"board"`
	Calibration
	// Previous is the stored calibration that this one replaced, if that was of the same board.
	Previous *Calibration `json:"previous,omitempty"`
}
