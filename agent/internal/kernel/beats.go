package kernel

import "math"

// Mask turns rows of finite inputs into run beats, one for each node: the node's bias, plus each channel's
// input times its weight in turn, rounded to even and saturated. Weights are channel-major.
func Mask(beats []uint32, inputs, weights, bias []float32) {
	nodes := len(bias)
	channels := len(weights) / nodes
	for ; len(beats) >= nodes; beats, inputs = beats[nodes:], inputs[channels:] {
		row, i := inputs[:channels], 0
		if channels > 0 {
			i = maskVector(beats, row, weights, bias)
		}
		for ; i < nodes; i++ {
			sum := bias[i]
			for c, u := range row {
				sum += float32(weights[c*nodes+i] * u) // The conversion forbids a fused multiply-add.
			}
			beats[i] = runBeat(sum)
		}
	}
}

func runBeat(sum float32) uint32 {
	const rounder = 3 << 22 // Adding this leaves the nearest integer in a float's lowest bits.
	switch {
	case sum > math.MaxInt16:
		sum = math.MaxInt16
	case sum < math.MinInt16:
		sum = math.MinInt16
	}
	return math.Float32bits(sum+rounder) & 0xffff
}

// Low copies bits 15:0 of each beat to dst.
func Low(dst []int16, beats []uint32) { half(dst[:len(beats)], beats, 0) }

// High copies bits 31:16 of each beat to dst.
func High(dst []int16, beats []uint32) { half(dst[:len(beats)], beats, 16) }

func half(dst []int16, beats []uint32, shift uint32) {
	for i := halfVector(dst, beats, shift); i < len(beats); i++ {
		dst[i] = int16(beats[i] >> (shift & 16))
	}
}

// Join fills beats from their halves.
func Join(beats []uint32, low, high []int16) {
	low, high = low[:len(beats)], high[:len(beats)]
	for i := joinVector(beats, low, high); i < len(beats); i++ {
		beats[i] = uint32(uint16(low[i])) | uint32(high[i])<<16
	}
}

// Span counts the leading beats that share the first one's opcode.
func Span(beats []uint32) int {
	if len(beats) == 0 {
		return 0
	}
	i := spanVector(beats)
	for i < len(beats) && beats[i]>>16 == beats[0]>>16 {
		i++
	}
	return i
}
