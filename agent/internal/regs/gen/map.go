package main

import (
	"bytes"
	"fmt"
	"math/bits"

	"github.com/pelletier/go-toml/v2"
)

// registerMap is fpga/registers.toml, whose opening comment explains the keys.
type registerMap struct {
	Constants, Addresses map[string]constant
	Registers            []register `toml:"register"`
}

type constant struct {
	Value int64
	Doc   string
}

// String gives the value as a reader expects it: addresses and signatures in hexadecimal.
func (c constant) String() string {
	if c.Value >= 1<<24 {
		return fmt.Sprintf("0x%08X", c.Value)
	}
	return fmt.Sprint(c.Value)
}

type register struct {
	Name, Access, Needs, Doc string
	Offset                   uint32
	Min, Max, Reset          int32
	Idle, Strobe             bool
	Fields                   []field `toml:"field"`
}

// MSB is the top bit that a setting needs, its sign included.
func (r register) MSB() int {
	if r.Min < 0 {
		return bits.Len32(uint32(max(r.Max, ^r.Min)))
	}
	return bits.Len32(uint32(r.Max)) - 1
}

// Padding is how many bits of the bus a setting leaves over.
func (r register) Padding() int { return 31 - r.MSB() }

type field struct {
	Name, Doc       string
	LSB, Width, Max int
}

// MSB is the field's top bit.
func (f field) MSB() int { return f.LSB + f.Width - 1 }

// Mask has the field's bits set, in place.
func (f field) Mask() uint32 { return uint32(1<<f.Width-1) << f.LSB }

func parse(source []byte) (registerMap, error) {
	var m registerMap
	if err := toml.NewDecoder(bytes.NewReader(source)).DisallowUnknownFields().Decode(&m); err != nil {
		return m, err
	}
	for i, r := range m.Registers {
		if r.Offset%4 != 0 || i > 0 && r.Offset <= m.Registers[i-1].Offset {
			return m, fmt.Errorf("%s: offsets must be rising multiples of 4", r.Name)
		}
		if r.Reset < r.Min || r.Reset > r.Max {
			return m, fmt.Errorf("%s: reset must be between min and max", r.Name)
		}
	}
	return m, nil
}
