// Package regs names the core's registers, fields and constants.
//
// fpga/registers.toml is the one source. The generator in gen turns it into this package, the
// Verilog register block and docs/registers.md.
package regs

//go:generate go run ./gen ../../..

// Setting describes a read-write register.
type Setting struct {
	Name            string
	Min, Max, Reset int32
	// Idle marks a register that refuses every write while StatusBusy is set.
	Idle bool
}
