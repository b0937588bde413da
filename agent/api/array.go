package api

import (
	"encoding/binary"
	"math"
	"slices"
)

// Array is a matrix of little-endian numbers, row after row, as NumPy's tobytes gives it.
type Array struct {
	Type  string `json:"type"`  // float64, float32, int16 or uint8
	Shape []int  `json:"shape"` // rows, columns
	Data  []byte `json:"data"`
}

var elementBytes = map[string]int{"float64": 8, "float32": 4, "int16": 2, "uint8": 1}

// Floats packs rows of the given width.
func Floats(values []float64, columns int) Array {
	data := make([]byte, 8*len(values))
	for i, v := range values {
		binary.LittleEndian.PutUint64(data[8*i:], math.Float64bits(v))
	}
	return Array{"float64", []int{len(values) / columns, columns}, data}
}

// Size checks the array against its shape, and gives that.
func (a Array) Size() (rows, columns int, err error) {
	size, known := elementBytes[a.Type]
	switch {
	case !known:
		return 0, 0, Errorf(Invalid, "an array's type is %.40q; use float64, float32, int16 or uint8", a.Type)
	case len(a.Data) > MaxChunk:
		return 0, 0, Errorf(Limit, "an array of %d bytes is past the limit of %d: send smaller chunks", len(a.Data), MaxChunk)
	case len(a.Shape) != 2 || a.Shape[0] < 0 || a.Shape[1] < 1 || max(a.Shape[0], a.Shape[1]) > MaxChunk:
		return 0, 0, Errorf(Invalid, "an array's shape must be [rows, columns]")
	case int64(a.Shape[0])*int64(a.Shape[1])*int64(size) != int64(len(a.Data)):
		return 0, 0, Errorf(Invalid, "an array of %d bytes does not hold %v %s values", len(a.Data), a.Shape, a.Type)
	}
	return a.Shape[0], a.Shape[1], nil
}

// Values unpacks an array that passed Size, reusing dst.
func (a Array) Values(dst []float64) []float64 {
	count := len(a.Data) / max(elementBytes[a.Type], 1)
	dst = slices.Grow(dst[:0], count)[:count]
	switch a.Type {
	case "float64":
		for i := range dst {
			dst[i] = math.Float64frombits(binary.LittleEndian.Uint64(a.Data[8*i:]))
		}
	case "float32":
		for i := range dst {
			dst[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(a.Data[4*i:])))
		}
	case "int16":
		for i := range dst {
			dst[i] = float64(int16(binary.LittleEndian.Uint16(a.Data[2*i:])))
		}
	default:
		for i := range dst {
			dst[i] = float64(a.Data[i])
		}
	}
	return dst
}

// ChunkRows is the most rows that a chunk may hold when a row, or its answer, takes rowBytes.
func ChunkRows(rowBytes int) int { return min(MaxChunk/rowBytes, MaxChunkRows) }
