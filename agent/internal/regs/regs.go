// Code generated from fpga/registers.toml by `make generate`. DO NOT EDIT.

package regs

// Constants of the core.
const (
	GainShift     = 15         // Fraction bits of GAIN and TRIM_GAIN
	Identity      = 0x4C4C4F50 // What ID reads: LLOP in ASCII
	LightSpan     = 61440      // Trimmed codes from dark to full light, centred on zero
	MaxDelay      = 1000       // Longest delay, in samples
	MaxGain       = 131071     // Largest magnitude of GAIN and TRIM_GAIN
	MaxLatency    = 12         // Longest converter latency, in ticks
	MaxOffset     = 524287     // Largest magnitude of OFFSET and TRIM_OFFSET
	MaxReplay     = 64         // Most DAC codes replayed after a pause
	MaxTaps       = 400        // Length of the FIR
	MinDelay      = 16         // Shortest delay, in samples
	OpLoadCode    = 4          // Opcode: push a DAC code into the replay memory
	OpLoadDelay   = 2          // Opcode: push a filtered sample into the delay line
	OpLoadHistory = 3          // Opcode: push a raw sample into the FIR's history
	OpProbe       = 1          // Opcode: one open-loop sample
	OpRun         = 0          // Opcode: one sample around the loop
	Revision      = 1          // What VERSION reads; it changes with the map or the arithmetic
	TapShift      = 14         // Fraction bits of a tap
)

// The core's place on the bus.
const (
	CoreBase = 0x43C00000 // Bus address of these registers
	DMABase  = 0x40400000 // Bus address of the AXI DMA's registers
	Window   = 0x10000    // Bytes of address space that each takes
)

// Register offsets, in bytes.
const (
	ID           = 0x00 // The constant IDENTITY
	Version      = 0x04 // The constant REVISION
	Capabilities = 0x08 // What this build of the core holds
	Enable       = 0x10 // At 0 both streams are held in reset and every beat in flight is dropped
	Status       = 0x14 // State, and faults that stay set until cleared
	Modulator    = 0x20 // The nonlinearity: 0 the table, 1 the converters and optics
	Latency      = 0x24 // Ticks from a DAC code to the ADC reading that answers it
	Replay       = 0x28 // DAC codes replayed after a pause or a probe
	Delay        = 0x30 // D, in samples
	TapCount     = 0x34 // T, the taps in use
	Tap          = 0x38 // Sets one tap; an index from MAX_TAPS up is refused
	Gain         = 0x40 // Feedback gain, Q3.15
	Offset       = 0x44 // Added to every DAC code of the loop
	TrimGain     = 0x48 // Scales each reading, Q3.15
	TrimOffset   = 0x4C // Added to each scaled reading
	SamplesLow   = 0x60 // Run samples since power-on, bits 31:0; reading it latches SAMPLES_HIGH
	SamplesHigh  = 0x64 // Bits 63:32 of that count, as latched
	DACClips     = 0x68 // Run samples whose DAC code saturated, modulo 2³²
	TrimClips    = 0x6C // Run samples whose trimmed reading saturated, modulo 2³²
	FIRClips     = 0x70 // Run samples whose filtered value saturated, modulo 2³²
	Drains       = 0x74 // Times the converters were drained, modulo 2³²
)

// Fields: each has a mask in place and a shift.
const (
	CapabilitiesTaps            = 0x00000FFF // MAX_TAPS
	CapabilitiesTapsShift       = 0
	CapabilitiesDelay           = 0x00FFF000 // MAX_DELAY
	CapabilitiesDelayShift      = 12
	CapabilitiesConverters      = 0x01000000 // A DAC and an ADC are attached
	CapabilitiesConvertersShift = 24
	StatusBusy                  = 0x00000001 // From a packet's first inbound beat until its last reply has left; read only
	StatusBusyShift             = 0
	StatusRefused               = 0x00000002 // A write was out of range, in mid-run, partial, or to no writable register
	StatusRefusedShift          = 1
	StatusBadOp                 = 0x00000004 // A beat had an unknown opcode
	StatusBadOpShift            = 2
	TapValue                    = 0x0000FFFF // Q2.14
	TapValueShift               = 0
	TapIndex                    = 0xFFFF0000 // 0 multiplies the newest sample
	TapIndexShift               = 16
)

// Settings holds the read-write registers, by offset.
var Settings = map[uint32]Setting{
	Enable:     {Name: "ENABLE", Min: 0, Max: 1, Reset: 0, Idle: false},
	Modulator:  {Name: "MODULATOR", Min: 0, Max: 1, Reset: 0, Idle: true},
	Latency:    {Name: "LATENCY", Min: 1, Max: 12, Reset: 2, Idle: true},
	Replay:     {Name: "REPLAY", Min: 0, Max: 64, Reset: 16, Idle: true},
	Delay:      {Name: "DELAY", Min: 16, Max: 1000, Reset: 400, Idle: true},
	TapCount:   {Name: "TAP_COUNT", Min: 1, Max: 400, Reset: 1, Idle: true},
	Gain:       {Name: "GAIN", Min: -131071, Max: 131071, Reset: 0, Idle: true},
	Offset:     {Name: "OFFSET", Min: -524287, Max: 524287, Reset: 0, Idle: true},
	TrimGain:   {Name: "TRIM_GAIN", Min: -131071, Max: 131071, Reset: 32768, Idle: true},
	TrimOffset: {Name: "TRIM_OFFSET", Min: -524287, Max: 524287, Reset: 0, Idle: true},
}
