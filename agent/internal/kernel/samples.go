package kernel

import (
	"math"
	"sync"
)

// saturate returns v as a sample, and 1 if that took a clamp.
func saturate(v int64) (sample int16, clipped int) {
	if v == int64(int16(v)) {
		return int16(v), 0
	}
	return int16(v>>63) ^ math.MaxInt16, 1
}

// Affine fills dst with sat16(round(gain·x, 15) + add + offset) and counts the clamps.
// add may be nil, and dst may be x. gain has 18 bits and offset 20, with their signs.
func Affine(dst, x, add []int16, gain, offset int32) (clipped int) {
	x = x[:len(dst)]
	if add != nil {
		add = add[:len(dst)]
	} else if gain == 1<<15 && offset == 0 { // the usual trim and the usual tap
		copy(dst, x)
		return 0
	}
	i, clipped := affineVector(dst, x, add, gain, offset)
	for ; i < len(dst); i++ {
		v := (int64(gain)*int64(x[i])+1<<14)>>15 + int64(offset)
		if add != nil {
			v += int64(add[i])
		}
		sample, clamps := saturate(v)
		dst[i], clipped = sample, clipped+clamps
	}
	return clipped
}

const quarterTurn = 1 << 14 // in codes

// sineTerms weigh code, code³, ... code⁹. They are a least-squares fit that rounds to quarterWave at
// every code, which a vector unit works out faster than it can fetch.
var sineTerms = [...]float64{2.945243043568, -4.512001934492e-09, 2.073562019939e-18, -4.529027368045e-28, 5.446186602395e-38}

var quarterWave = sync.OnceValue(func() *[quarterTurn + 1]int16 {
	const amplitude = 30720
	var wave [quarterTurn + 1]int16
	for code := range wave {
		wave[code] = int16(amplitude*math.Sin(math.Pi/2*float64(code)/quarterTurn) + 0.5)
	}
	return &wave
})

// Sine fills dst with the fabric's table at each code.
func Sine(dst, codes []int16) {
	wave, codes := quarterWave(), codes[:len(dst)]
	for i := sineVector(dst, codes, &sineTerms[0]); i < len(dst); i++ {
		phase, sign := int(codes[i])&(2*quarterTurn-1), codes[i]>>15
		dst[i] = wave[min(phase, 2*quarterTurn-phase)] ^ sign - sign
	}
}

// Dots fills dst with the exact product of weights and each row. Rows start stride apart.
func Dots(dst []int64, rows []int16, stride int, weights []int32) {
	for r := range dst {
		row := rows[r*stride:][:len(weights)]
		i, sum := dotsVector(row, weights)
		for ; i < len(row); i++ {
			sum += int64(row[i]) * int64(weights[i])
		}
		dst[r] = sum
	}
}
