package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type vector = reg.VecPhysical

// unit hides the differences between AVX2 and AVX-512.
type unit struct {
	wide  bool // AVX-512
	bytes int  // in a vector
	used  int  // registers, handed out in order so that AVX2 never gets one that it lacks

	lanes int    // bytes in an element while a partial vector is being emitted, or else 0
	valid vector // AVX2's mask for that vector; AVX-512's is K1
}

func (u *unit) vector() vector {
	if u.used == u.bytes/2 {
		panic("out of vector registers")
	}
	spec := reg.S256
	if u.wide {
		spec = reg.S512
	}
	u.used++
	return reg.Vector.Lookup(reg.Index(u.used-1), spec).(vector)
}

func (u *unit) zero() vector {
	v := u.vector()
	u.xor(v, v, v)
	return v
}

func (u *unit) zeros(n int) []vector {
	v := make([]vector, n)
	for i := range v {
		v[i] = u.zero()
	}
	return v
}

// scope frees the registers that body takes.
func (u *unit) scope(body func()) {
	used := u.used
	body()
	u.used = used
}

// spread fills a vector with 32 bits.
func (u *unit) spread(bits Op) vector {
	r, v := GP32(), u.vector()
	MOVL(bits, r)
	VMOVD(r, v.AsX())
	VPBROADCASTD(v.AsX(), v)
	return v
}

func pick[T any](u *unit, avx2, avx512 T) T {
	if u.wide {
		return avx512
	}
	return avx2
}

func (u *unit) xor(a, b, dst Op) { pick(u, VPXOR, func(a, b, c Op) { VPXORD(a, b, c) })(a, b, dst) }
func (u *unit) and(a, b, dst Op) { pick(u, VPAND, func(a, b, c Op) { VPANDD(a, b, c) })(a, b, dst) }

// upper moves the upper half of v to the lower half of dst, and returns that.
func (u *unit) upper(v, dst vector) reg.Register {
	if u.wide {
		VEXTRACTI64X4(Imm(1), v, dst.AsY())
	} else {
		VEXTRACTI128(Imm(1), v, dst.AsX())
	}
	return u.lower(dst)
}

func (u *unit) lower(v vector) reg.Register { return pick(u, v.AsX(), v.AsY()) }

// total adds up the 64-bit lanes of v into its first.
func (u *unit) total(v vector, add func(...Op)) reg.Register {
	t := u.vector()
	if u.wide {
		add(u.upper(v, t), v.AsY(), v.AsY())
	}
	VEXTRACTI128(Imm(1), v.AsY(), t.AsX())
	add(t.AsX(), v.AsX(), v.AsX())
	VPUNPCKHQDQ(v.AsX(), v.AsX(), t.AsX())
	add(t.AsX(), v.AsX(), v.AsX())
	return v.AsX()
}

// pairs adds a[2i]·b[2i] + a[2i+1]·b[2i+1] to each 32-bit lane of sum, wrapping on overflow.
func (u *unit) pairs(a, b, sum vector) {
	if u.wide {
		VPDPWSSD(a, b, sum)
		return
	}
	u.scope(func() {
		t := u.vector()
		VPMADDWD(a, b, t)
		VPADDD(t, sum, sum)
	})
}

// each walks n elements of the given size in tiles of so many vectors, largest first, and then one
// partial vector. AVX2 cannot mask words, so it leaves their last few. each returns how many were done.
func (u *unit) each(n reg.Register, size int, tiles []int, body func(i reg.Register, vectors int)) reg.Register {
	i := u.whole(n, size, tiles, body)
	if !u.wide && size < 4 {
		return i
	}
	left, end := copyOf(n), label("end")
	SUBQ(i, left)
	JZ(end)
	u.scope(func() {
		if u.wide {
			bits := copyOf(I32(-1))
			BZHIQ(left, bits, bits)
			KMOVD(bits.As32(), reg.K1)
		} else {
			IMUL3Q(Imm(uint64(size/4)), left, left)
			u.valid = u.spread(left.As32())
			VPCMPGTD(laneNumbers, u.valid, u.valid)
		}
		u.lanes = size
		body(i, 1)
		u.lanes = 0
	})
	MOVQ(n, i)
	place(end)
	return i
}

// whole is each without the partial vector.
func (u *unit) whole(n reg.Register, size int, tiles []int, body func(i reg.Register, vectors int)) reg.Register {
	i := copyOf(U32(0))
	for _, vectors := range tiles {
		top, end := label("tile"), label("end")
		place(top)
		next := address(Mem{Base: i, Disp: vectors * u.bytes / size})
		CMPQ(next, n)
		JG(end)
		u.scope(func() { body(i, vectors) })
		ADDQ(U32(vectors*u.bytes/size), i)
		JMP(top)
		place(end)
	}
	return i
}

// load returns the vector at m. Lanes beyond the end of a partial vector are zero, and are not read.
func (u *unit) load(m Mem) vector {
	v := u.vector()
	switch {
	case u.lanes == 0:
		VMOVUPS(m, v)
	case u.wide:
		map[int]func(Op, Op, Op){2: VMOVDQU16_Z, 4: VMOVDQU32_Z, 8: VMOVDQU64_Z}[u.lanes](m, reg.K1, v)
	default:
		VPMASKMOVD(m, u.valid, v)
	}
	return v
}

func (u *unit) store(v vector, m Mem) {
	switch {
	case u.lanes == 0:
		VMOVUPS(v, m)
	case u.wide:
		map[int]func(...Op){2: VMOVDQU16, 4: VMOVDQU32, 8: VMOVDQU64}[u.lanes](v, reg.K1, m)
	default:
		VPMASKMOVD(v, u.valid, m)
	}
}

// eachWidened is each for loops that move between words and 32-bit lanes.
func (u *unit) eachWidened(n reg.Register, body func(i reg.Register, vectors int)) reg.Register {
	return pick(u, u.whole, u.each)(n, 4, []int{1}, body)
}

// widen returns the words at m in 32-bit lanes, with their signs.
func (u *unit) widen(m Mem) vector {
	v := u.vector()
	if u.lanes == 0 {
		VPMOVSXWD(m, v)
	} else {
		VPMOVSXWD_Z(m, reg.K1, v)
	}
	return v
}
