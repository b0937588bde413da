package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func mask(u *unit) {
	beats, weights, bias, nodes := base("beats"), base("weights"), base("bias"), length("bias")
	inputs, channels := base("inputs"), length("inputs")
	floor, ceiling := u.spread(U32(math.Float32bits(-32768))), u.spread(U32(math.Float32bits(32767)))
	word := u.spread(U32(0xffff))
	done := u.each(nodes, 4, []int{5, 1}, func(i reg.Register, vectors int) {
		sums := make([]vector, vectors)
		for v := range sums {
			sums[v] = u.load(at(bias, i, 4).Offset(v * u.bytes))
		}
		weight, input, x := address(at(weights, i, 4)), copyOf(inputs), u.vector()
		repeat(channels, func() {
			VBROADCASTSS(Mem{Base: input}, x)
			for v, sum := range sums {
				w := u.load(Mem{Base: weight, Disp: v * u.bytes})
				VMULPS(x, w, w)
				VADDPS(w, sum, sum)
			}
			ADDQ(Imm(4), input)
			LEAQ(at(weight, nodes, 4), weight)
		})
		for v, sum := range sums {
			VMAXPS(sum, floor, sum) // In this order a NaN passes through, and converts to a zero word.
			VMINPS(sum, ceiling, sum)
			VCVTPS2DQ(sum, sum)
			u.and(word, sum, sum)
			u.store(sum, at(beats, i, 4).Offset(v*u.bytes))
		}
	})
	Store(done, Return("done"))
}

func half(u *unit) {
	dst, beats := base("dst"), base("beats")
	shift, word := u.spread(argument("shift")), u.spread(U32(0xffff))
	done := u.eachWidened(length("beats"), func(i reg.Register, _ int) {
		v := u.load(at(beats, i, 4))
		VPSRLVD(shift, v, v)
		switch {
		case !u.wide:
			u.and(word, v, v)
			VPACKUSDW(u.upper(v, u.vector()), v.AsX(), v.AsX())
			VMOVUPS(v.AsX(), at(dst, i, 2))
		case u.lanes == 0:
			VPMOVDW(v, at(dst, i, 2))
		default:
			VPMOVDW(v, reg.K1, at(dst, i, 2))
		}
	})
	Store(done, Return("done"))
}

func join(u *unit) {
	beats, low, high := base("beats"), base("low"), base("high")
	word := u.spread(U32(0xffff))
	done := u.eachWidened(length("beats"), func(i reg.Register, _ int) {
		l, h := u.widen(at(low, i, 2)), u.widen(at(high, i, 2))
		u.and(word, l, l)
		VPSLLD(Imm(16), h, h)
		u.xor(l, h, h)
		u.store(h, at(beats, i, 4))
	})
	Store(done, Return("done"))
}

// span stops at the first vector that holds another opcode.
func span(u *unit) {
	beats, found := base("beats"), label("found")
	first, opcode := u.spread(Mem{Base: beats}), u.spread(U32(0xffff0000))
	done := u.whole(length("beats"), 4, []int{1}, func(i reg.Register, _ int) {
		v := u.vector()
		u.xor(at(beats, i, 4), first, v)
		if u.wide {
			VPTESTMD(opcode, v, reg.K2)
			KORTESTW(reg.K2, reg.K2)
		} else {
			VPTEST(opcode, v)
		}
		JNZ(found)
	})
	place(found)
	Store(done, Return("done"))
}

// narrow saturates the unpacked halves of a vector back into words, in low. It returns a bit for each
// clamp (two with AVX2): v and v^1 saturate to the same word exactly when they are out of range.
func (u *unit) narrow(low, high, one vector) (clamps reg.GPVirtual) {
	clamps = GP64()
	u.scope(func() {
		other := u.vector()
		u.xor(one, low, other)
		VPACKSSDW(high, low, low)
		u.xor(one, high, high)
		VPACKSSDW(high, other, other)
		switch {
		case !u.wide:
			VPCMPEQW(low, other, other)
			VPMOVMSKB(other, clamps.As32())
			return
		case u.lanes == 0:
			VPCMPEQW(low, other, reg.K2)
		default:
			VPCMPEQW(low, other, reg.K1, reg.K2)
		}
		KMOVD(reg.K2, clamps.As32())
	})
	return clamps
}

func count(bits, total reg.Register) {
	POPCNTQ(bits, bits)
	ADDQ(bits, total)
}

func (u *unit) returnClipped(total reg.Register) {
	if !u.wide {
		SHRQ(Imm(1), total)
	}
	Store(total, Return("clipped"))
}

// affine splits the gain at its binary point, so that both parts fit a word:
// round(gain·x, 15) = whole·x + round(fraction·x, 15).
func affine(u *unit) {
	dst, xs, add, n, clipped := base("dst"), base("x"), base("add"), length("dst"), copyOf(U32(0))
	whole, part := GP32(), GP32()
	MOVL(argument("gain"), whole)
	MOVL(whole, part)
	ANDL(U32(0x7fff), part)
	IMUL3L(U32(0x10001), part, part)
	SARL(Imm(15), whole)
	ANDL(U32(0xffff), whole)
	ORL(U32(0x10000), whole)
	fraction, wholeAndOne := u.spread(part), u.spread(whole)
	offset, one := u.spread(argument("offset")), u.spread(U32(1))
	done := u.each(n, 2, []int{1}, func(i reg.Register, _ int) {
		x, t, low, high := u.load(at(xs, i, 2)), u.vector(), u.vector(), u.vector()
		accumulate := func(a, b, factors vector) {
			halves := []vector{u.vector(), u.vector()}
			VPUNPCKLWD(b, a, halves[0])
			VPUNPCKHWD(b, a, halves[1])
			u.pairs(factors, halves[0], low)
			u.pairs(factors, halves[1], high)
		}
		VMOVUPS(offset, low)
		VMOVUPS(offset, high)
		VPMULHRSW(fraction, x, t)
		accumulate(x, t, wholeAndOne)
		alone := label("alone")
		TESTQ(add, add)
		JZ(alone)
		extra := u.load(at(add, i, 2))
		accumulate(extra, extra, one)
		place(alone)
		count(u.narrow(low, high, one), clipped)
		u.store(low, at(dst, i, 2))
	})
	Store(done, Return("done"))
	u.returnClipped(clipped)
}

// sine folds each code into the first quarter of the wave, and takes the four words of each 64-bit
// lane through the polynomial in turn. A float64 from 2⁵² up has a whole number in its low bits.
func sine(u *unit) {
	dst, codes, from := base("dst"), base("codes"), number("terms")
	var terms [5]vector
	for j := range terms {
		terms[j] = u.float(Mem{Base: from, Disp: 8 * j})
	}
	halfTurn, word, whole := u.spread(U32(0x80008000)), u.spread(U32(0xffff0000)), u.spread(U32(math.Float64bits(1<<52)>>32))
	VPSRLQ(Imm(48), word, word)
	VPSLLQ(Imm(32), whole, whole)
	done := u.each(length("dst"), 2, []int{1}, func(i reg.Register, _ int) {
		code, folded, out := u.load(at(codes, i, 2)), u.vector(), u.vector()
		x, square, sum := u.vector(), u.vector(), u.vector()
		VPABSW(code, folded)
		VPSUBW(folded, halfTurn, x)
		VPMINUW(x, folded, folded)
		VPSRAW(Imm(15), code, code)
		u.xor(code, whole, out) // the sign, and what cancels the first word's exponent
		for shift := uint64(0); shift < 64; shift += 16 {
			VPSRLQ(Imm(shift), folded, x)
			u.and(word, x, x)
			u.xor(whole, x, x)
			VSUBPD(whole, x, x)
			VMULPD(x, x, square)
			VMOVAPD(terms[len(terms)-1], sum)
			for j := len(terms) - 2; j >= 0; j-- {
				VFMADD213PD(terms[j], square, sum)
			}
			VFMADD213PD(whole, x, sum)
			VPSLLQ(Imm(shift), sum, sum)
			u.xor(sum, out, out)
		}
		VPSUBW(code, out, out)
		u.store(out, at(dst, i, 2))
	})
	Store(done, Return("done"))
}
