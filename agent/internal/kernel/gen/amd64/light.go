package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// singles spreads each of the n float32s at a pointer over a vector.
func (u *unit) singles(pointer string, n int) []vector {
	from, v := number(pointer), make([]vector, n)
	for i := range v {
		v[i] = u.vector()
		VBROADCASTSS(Mem{Base: from, Disp: 4 * i}, v[i])
	}
	return v
}

func wave(u *unit) {
	dst, codes, terms, w := base("dst"), base("codes"), u.singles("terms", 6), u.singles("wave", 4)
	perCode, turns, amplitude, mean := w[0], w[1], w[2], w[3]
	whole := u.spread(U32(math.Float32bits(3 << 22)))
	done := u.eachWidened(length("codes"), func(i reg.Register, _ int) {
		t, square, sum := u.widen(at(codes, i, 2)), u.vector(), u.vector()
		VCVTDQ2PS(t, t)
		VMULPS(perCode, t, t)
		VADDPS(turns, t, t)
		VADDPS(whole, t, sum)
		VSUBPS(whole, sum, sum)
		VSUBPS(sum, t, t)
		VMULPS(t, t, square)
		VMOVAPS(terms[len(terms)-1], sum)
		for j := len(terms) - 2; j >= 0; j-- {
			VMULPS(square, sum, sum)
			VADDPS(terms[j], sum, sum)
		}
		VMULPS(amplitude, t, t)
		VMULPS(t, sum, sum)
		VADDPS(mean, sum, sum)
		u.store(sum, at(dst, i, 4))
	})
	Store(done, Return("done"))
}

func digitise(u *unit) {
	dst, light, taps, noise := base("dst"), base("light"), base("taps"), base("noise")
	done := pick(u, u.whole, u.each)(length("dst"), 4, []int{4, 1}, func(i reg.Register, vectors int) {
		sums := make([]vector, vectors)
		for v := range sums {
			sums[v] = u.load(at(noise, i, 4).Offset(v * u.bytes))
		}
		from, tap, weight := address(at(light, i, 4)), copyOf(taps), u.vector()
		repeat(length("taps"), func() {
			VBROADCASTSS(Mem{Base: tap}, weight)
			for v, sum := range sums {
				x := u.load(Mem{Base: from, Disp: v * u.bytes})
				VMULPS(weight, x, x)
				VADDPS(x, sum, sum)
			}
			ADDQ(Imm(4), tap)
			ADDQ(Imm(4), from)
		})
		for v, sum := range sums {
			out := at(dst, i, 2).Offset(v * u.bytes / 2)
			VCVTPS2DQ(sum, sum)
			switch {
			case !u.wide:
				VPACKSSDW(u.upper(sum, weight), sum.AsX(), sum.AsX())
				VMOVUPS(sum.AsX(), out)
			case u.lanes == 0:
				VPMOVSDW(sum, out)
			default:
				VPMOVSDW(sum, reg.K1, out)
			}
		}
	})
	Store(done, Return("done"))
}

func gauss(u *unit) {
	const row = 64 // bytes in one word of all sixteen generators
	linear, cubic := u.spread(argument("linear")), u.spread(argument("cubic"))
	byteOnes, wordOnes, mean := u.spread(U32(0x01010101)), u.spread(U32(0x00010001)), u.spread(U32(1530))
	state, n := number("state"), length("dst")
	for lanes := 0; lanes < row; lanes += u.bytes {
		u.scope(func() {
			var s [4]vector
			for word := range s {
				s[word] = u.load(Mem{Base: state, Disp: word*row + lanes})
			}
			dst := base("dst")
			u.whole(n, 4, []int{row / u.bytes}, func(i reg.Register, _ int) {
				x, t := u.zero(), u.vector()
				for range 3 {
					VPADDD(s[0], s[3], t)
					VPMADDUBSW(byteOnes, t, t)
					VPADDW(t, x, x)
					u.xoshiro(s, t)
				}
				VPMADDWD(wordOnes, x, x)
				VPSUBD(mean, x, x)
				VCVTDQ2PS(x, x)
				VMULPS(x, x, t)
				VMULPS(cubic, t, t)
				VADDPS(linear, t, t)
				VMULPS(t, x, x)
				u.store(x, at(dst, i, 4).Offset(lanes))
			})
			for word := range s {
				u.store(s[word], Mem{Base: state, Disp: word*row + lanes})
			}
		})
	}
	Store(n, Return("done"))
}

// xoshiro takes one step of xoshiro128, using t as scratch.
func (u *unit) xoshiro(s [4]vector, t vector) {
	VPSLLD(Imm(9), s[1], t)
	u.xor(s[0], s[2], s[2])
	u.xor(s[1], s[3], s[3])
	u.xor(s[2], s[1], s[1])
	u.xor(s[3], s[0], s[0])
	u.xor(t, s[2], s[2])
	if u.wide {
		VPROLD(Imm(11), s[3], s[3])
		return
	}
	VPSRLD(Imm(21), s[3], t)
	VPSLLD(Imm(11), s[3], s[3])
	u.xor(t, s[3], s[3])
}
