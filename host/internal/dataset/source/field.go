package source

import (
	"math"
	"strconv"
	"time"

	"github.com/lightloop/lightloop/host/internal/dataset/cell"
)

var realTypes = cell.Words("b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8")

// instants turn a datetime64, which counts from 1970, into a time.
var instants = map[string]func(int64) time.Time{
	"M8[ns]": func(n int64) time.Time { return time.Unix(0, n) },
	"M8[us]": time.UnixMicro,
	"M8[ms]": time.UnixMilli,
	"M8[s]":  func(n int64) time.Time { return time.Unix(n, 0) },
	"M8[m]":  func(n int64) time.Time { return time.Unix(60*n, 0) },
	"M8[h]":  func(n int64) time.Time { return time.Unix(3600*n, 0) },
	"M8[D]":  func(n int64) time.Time { return time.Unix(24*3600*n, 0) },
}

// field is one column of an array.
type field struct {
	name         string
	kind         byte // NumPy's letter: f, i, u or b; in a record also M, S or U
	size, offset int
	bigEndian    bool
	instant      func(int64) time.Time
}

// newField reads a type such as <f8. Times and text may only stand in a record, beside numbers.
func newField(dtype string, inRecord bool) (f field, ok bool) {
	if len(dtype) < len("<f8") {
		return f, false
	}
	f = field{kind: dtype[1], size: int(dtype[2] - '0'), bigEndian: dtype[0] == '>', instant: instants[dtype[1:]]}
	if f.kind != 'S' && f.kind != 'U' {
		return f, realTypes[dtype[1:]] || inRecord && f.instant != nil
	}
	length, err := strconv.ParseUint(dtype[2:], 10, 12)
	if f.size = int(length); f.kind == 'U' {
		f.size *= 4
	}
	return f, inRecord && err == nil && length > 0
}

// append writes the value at the start of raw with the digits that NumPy would print.
func (f field) append(dst, raw []byte) []byte {
	if f.kind == 'S' || f.kind == 'U' { // no series is made of text, so its ASCII will do
		for _, b := range raw[:f.size] {
			if b != 0 {
				dst = append(dst, b)
			}
		}
		return dst
	}
	var bits uint64
	for i, b := range raw[:f.size] {
		if f.bigEndian {
			i = f.size - 1 - i
		}
		bits |= uint64(b) << (8 * i)
	}
	switch unused := 64 - 8*f.size; {
	case f.kind == 'M' && int64(bits) == math.MinInt64:
		return append(dst, "NaT"...)
	case f.kind == 'M':
		return f.instant(int64(bits)).UTC().AppendFormat(dst, time.DateTime+".999999999")
	case f.kind == 'i':
		return strconv.AppendInt(dst, int64(bits<<unused)>>unused, 10)
	case f.kind != 'f':
		return strconv.AppendUint(dst, bits, 10)
	case f.size == 2:
		return strconv.AppendFloat(dst, half(uint16(bits)), 'g', -1, 64)
	case f.size == 4:
		return strconv.AppendFloat(dst, float64(math.Float32frombits(uint32(bits))), 'g', -1, 32)
	}
	return strconv.AppendFloat(dst, math.Float64frombits(bits), 'g', -1, 64)
}

// half decodes IEEE 754 binary16.
func half(bits uint16) float64 {
	sign, power, mantissa := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
	switch power {
	case 0:
		return sign * math.Ldexp(mantissa, -24)
	case 31:
		return math.NaN()
	}
	return sign * math.Ldexp(1024+mantissa, power-25)
}
