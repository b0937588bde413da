// Command amd64 writes the kernels' AVX2 and AVX-512 assembly. Each routine is described once,
// and emitted for both widths behind a test of the kernel package's level.
package main

import (
	"fmt"
	"strings"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var (
	laneNumbers Mem // the 32-bit integers 0 to 7
	labels      int
)

func main() {
	laneNumbers = GLOBL("laneNumbers", RODATA|NOPTR)
	for i := range 8 {
		DATA(4*i, U32(i))
	}
	routine("maskVector", "func(beats []uint32, inputs, weights, bias []float32) (done int)", mask)
	routine("halfVector", "func(dst []int16, beats []uint32, shift uint32) (done int)", half)
	routine("joinVector", "func(beats []uint32, low, high []int16) (done int)", join)
	routine("spanVector", "func(beats []uint32) (done int)", span)
	routine("affineVector", "func(dst, x, add []int16, gain, offset int32) (done, clipped int)", affine)
	routine("sineVector", "func(dst, codes []int16, terms *float64) (done int)", sine)
	routine("firVector", "func(dst, x []int16, steps []int32) (done, clipped int)", fir)
	routine("dotsVector", "func(row []int16, weights []int32) (done int, sum int64)", dots)
	routine("gramVector", "func(sums []int64, a, b []uint32, cols, stride, depth int) (done int)", gram)
	routine("dotVector", "func(a, b []float64) (done int, sum float64)", dot)
	routine("blendVector", "func(y, x []float64, keep, a float64) (done int)", blend)
	const product = "func(c, a, b []float64, cStride, aStride, aStep, bStride, cols, depth int, alpha float64) (done int)"
	routine("stripVector", product, strip)
	routine("rowVector", product, row)
	routine("waveVector", "func(dst []float32, codes []int16, wave, terms *float32) (done int)", wave)
	routine("digitiseVector", "func(dst []int16, light, taps, noise []float32) (done int)", digitise)
	routine("gaussVector", "func(dst []float32, state *uint32, linear, cubic float32) (done int)", gauss)
	routine("integerPeak", "func(rounds int) (done int)", integerPeak)
	routine("floatPeak", "func(rounds int) (done int)", floatPeak)
	Generate()
}

// routine emits a function that runs body at the chosen width, or returns zeros at the plain level.
func routine(name, signature string, body func(*unit)) {
	TEXT(name, NOSPLIT, signature)
	labels = 0
	CMPB(NewDataAddr(Symbol{Name: "·level"}, 0), Imm(1))
	JB(LabelRef("plain"))
	JE(LabelRef("avx2"))
	for _, u := range []*unit{{wide: true, bytes: 64}, {bytes: 32}} {
		if !u.wide {
			Label("avx2")
		}
		body(u)
		VZEROUPPER()
		RET()
	}
	Label("plain")
	for i := range strings.Count(signature[strings.LastIndex(signature, "("):], ",") + 1 {
		result, _ := ReturnIndex(i).Resolve()
		MOVQ(U32(0), result.Addr)
	}
	RET()
}

func label(name string) LabelRef {
	labels++
	return LabelRef(fmt.Sprint(name, labels))
}

func place(l LabelRef) { Label(string(l)) }

func number(name string) reg.Register { return Load(Param(name), GP64()) }
func base(name string) reg.Register   { return Load(Param(name).Base(), GP64()) }
func length(name string) reg.Register { return Load(Param(name).Len(), GP64()) }

// scaled loads a count of elements as a count of bytes.
func scaled(name string, size int) reg.Register {
	r := number(name)
	IMUL3Q(Imm(uint64(size)), r, r)
	return r
}

func argument(name string) Mem {
	p, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return p.Addr
}

func copyOf(from Op) reg.GPVirtual {
	r := GP64()
	MOVQ(from, r)
	return r
}

// at addresses element i of an array of the given element size.
func at(array, i reg.Register, size int) Mem { return Mem{Base: array, Index: i, Scale: uint8(size)} }

func address(m Mem) reg.GPVirtual {
	r := GP64()
	LEAQ(m, r)
	return r
}

// repeat runs body count times, which must be at least once.
func repeat(count Op, body func()) {
	left, top := copyOf(count), label("repeat")
	place(top)
	body()
	DECQ(left)
	JNZ(top)
}
