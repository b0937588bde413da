// Generated from fpga/registers.toml by `make generate`. Do not edit.
`ifndef CONSTANTS_VH
`define CONSTANTS_VH

`define GAIN_SHIFT 15  // Fraction bits of GAIN and TRIM_GAIN
`define IDENTITY 1280069456  // What ID reads: LLOP in ASCII
`define LIGHT_SPAN 61440  // Trimmed codes from dark to full light, centred on zero
`define MAX_DELAY 1000  // Longest delay, in samples
`define MAX_GAIN 131071  // Largest magnitude of GAIN and TRIM_GAIN
`define MAX_LATENCY 12  // Longest converter latency, in ticks
`define MAX_OFFSET 524287  // Largest magnitude of OFFSET and TRIM_OFFSET
`define MAX_REPLAY 64  // Most DAC codes replayed after a pause
`define MAX_TAPS 400  // Length of the FIR
`define MIN_DELAY 16  // Shortest delay, in samples
`define OP_LOAD_CODE 4  // Opcode: push a DAC code into the replay memory
`define OP_LOAD_DELAY 2  // Opcode: push a filtered sample into the delay line
`define OP_LOAD_HISTORY 3  // Opcode: push a raw sample into the FIR's history
`define OP_PROBE 1  // Opcode: one open-loop sample
`define OP_RUN 0  // Opcode: one sample around the loop
`define REVISION 1  // What VERSION reads; it changes with the map or the arithmetic
`define TAP_SHIFT 14  // Fraction bits of a tap

`define STATUS_BUSY 0  // Its bit in STATUS
`define STATUS_REFUSED 1  // Its bit in STATUS
`define STATUS_BAD_OP 2  // Its bit in STATUS

`endif
