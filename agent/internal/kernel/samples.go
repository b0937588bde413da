// Package kernel holds the loops in which the agent spends its time.
package kernel

import (
	"math"
	"sync"
)

func sat16(v int64) int16 { return int16(min(max(v, math.MinInt16), math.MaxInt16)) }

// Mask turns rows of finite inputs into run beats, one for each node. Weights are channel-major.
func Mask(beats []uint32, inputs, weights, bias []float32) {
	nodes := len(bias)
	channels := len(weights) / nodes
	for row := range len(beats) / nodes {
		for i, sum := range bias {
			for c, u := range inputs[row*channels:][:channels] {
				sum += float32(weights[c*nodes+i] * u) // The conversion forbids a fused multiply-add.
			}
			beats[row*nodes+i] = uint32(uint16(int16(math.RoundToEven(float64(min(max(sum, -32768), 32767))))))
		}
	}
}

// Low copies bits 15:0 of each beat to dst.
func Low(dst []int16, beats []uint32) {
	for i, b := range beats {
		dst[i] = int16(b)
	}
}

// High copies bits 31:16 of each beat to dst.
func High(dst []int16, beats []uint32) {
	for i, b := range beats {
		dst[i] = int16(b >> 16)
	}
}

// Join fills beats from their halves.
func Join(beats []uint32, low, high []int16) {
	for i := range beats {
		beats[i] = uint32(uint16(low[i])) | uint32(high[i])<<16
	}
}

// Span counts the leading beats that share the first one's opcode.
func Span(beats []uint32) int {
	for i, b := range beats {
		if b>>16 != beats[0]>>16 {
			return i
		}
	}
	return len(beats)
}

// Affine fills dst with sat16(round(gain*x, 15) + add + offset) and counts the clamps. add may be nil.
func Affine(dst, x, add []int16, gain, offset int32) (clipped int) {
	for i := range dst {
		v := (int64(gain)*int64(x[i])+1<<14)>>15 + int64(offset)
		if add != nil {
			v += int64(add[i])
		}
		dst[i] = sat16(v)
		if int64(dst[i]) != v {
			clipped++
		}
	}
	return clipped
}

var sines = sync.OnceValue(func() *[65536]int16 {
	var t [65536]int16
	for c := range 16385 {
		v := int16(math.Round(30720 * math.Sin(math.Pi*float64(c)/32768)))
		t[c], t[32768-c], t[32768+c], t[uint16(-c)] = v, v, -v, -v
	}
	return &t
})

// Sine fills dst with the fabric's table at each code.
func Sine(dst, codes []int16) {
	t := sines()
	for i := range dst {
		dst[i] = t[uint16(codes[i])]
	}
}

// FIR is the fabric's filter. It is for one goroutine at a time.
type FIR struct{ taps []int16 }

// NewFIR prepares Q2.14 taps, of which the first multiplies the newest sample.
func NewFIR(taps []int16) *FIR { return &FIR{append([]int16(nil), taps...)} }

// Apply fills dst from len(dst)+len(taps)-1 samples, oldest first, and counts the clamps.
func (f *FIR) Apply(dst, x []int16) (clipped int) {
	for i := range dst {
		sum := int64(1 << 13)
		for j, h := range f.taps {
			sum += int64(h) * int64(x[i+len(f.taps)-1-j])
		}
		dst[i] = sat16(sum >> 14)
		if int64(dst[i]) != sum>>14 {
			clipped++
		}
	}
	return clipped
}

// Dots fills dst with the exact product of weights and each row. Rows start stride apart.
func Dots(dst []int64, rows []int16, stride int, weights []int32) {
	for r := range dst {
		var sum int64
		for i, x := range rows[r*stride:][:len(weights)] {
			sum += int64(x) * int64(weights[i])
		}
		dst[r] = sum
	}
}
