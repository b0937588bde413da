package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (u *unit) float(m Mem) vector {
	v := u.vector()
	VBROADCASTSD(m, v)
	return v
}

func dot(u *unit) {
	a, b, sums := base("a"), base("b"), u.zeros(4)
	done := u.each(length("a"), 8, []int{4, 1}, func(i reg.Register, vectors int) {
		for v, sum := range sums[:vectors] {
			VFMADD231PD(u.load(at(a, i, 8).Offset(v*u.bytes)), u.load(at(b, i, 8).Offset(v*u.bytes)), sum)
		}
	})
	VADDPD(sums[1], sums[2], sums[2])
	VADDPD(sums[2], sums[3], sums[3])
	VADDPD(sums[3], sums[0], sums[0])
	result, _ := Return("sum").Resolve()
	VMOVSD(u.total(sums[0], VADDPD), result.Addr)
	Store(done, Return("done"))
}

func blend(u *unit) {
	ys, xs, keep, a := base("y"), base("x"), u.float(argument("keep")), u.float(argument("a"))
	done := u.each(length("y"), 8, []int{4, 1}, func(i reg.Register, vectors int) {
		for v := range vectors {
			y := u.load(at(ys, i, 8).Offset(v * u.bytes))
			VMULPD(keep, y, y)
			VFMADD231PD(u.load(at(xs, i, 8).Offset(v*u.bytes)), a, y)
			u.store(y, at(ys, i, 8).Offset(v*u.bytes))
		}
	})
	Store(done, Return("done"))
}

// stripRows is how many rows of c one call of strip updates.
const stripRows = 8

func strip(u *unit) { product(u, stripRows, pick(u, 4, 8), []int{3, 2, 1}) }
func row(u *unit)   { product(u, 1, 1, []int{7, 3, 1}) }

// product adds alpha·a·b to some rows of c, keeping a tile of the given height in registers.
func product(u *unit, rows, height int, tiles []int) {
	cStride, aStride := scaled("cStride", 8), scaled("aStride", 8)
	done := u.each(number("cols"), 8, tiles, func(j reg.Register, vectors int) {
		c, a := address(at(base("c"), j, 8)), base("a")
		repeat(U32(rows/height), func() {
			ahead := copyOf(c)
			for r := 0; r < height && height > 1; r++ {
				for offset := 0; offset < vectors*u.bytes; offset += 64 {
					PREFETCHT0(Mem{Base: ahead, Disp: offset})
				}
				ADDQ(cStride, ahead)
			}
			sums := u.zeros(height * vectors)
			u.scope(func() { productSums(u, a, aStride, j, sums, vectors) })
			alpha := u.float(argument("alpha"))
			for r := range height {
				for v, sum := range sums[r*vectors:][:vectors] {
					u.scope(func() {
						out := Mem{Base: c, Disp: v * u.bytes}
						VFMADD213PD(u.load(out), alpha, sum)
						u.store(sum, out)
					})
				}
				ADDQ(cStride, c)
			}
			LEAQ(at(a, aStride, height), a)
		})
	})
	Store(done, Return("done"))
}

func productSums(u *unit, first, aStride, j reg.Register, sums []vector, vectors int) {
	height, b := len(sums)/vectors, address(at(base("b"), j, 8))
	aStep, bStride := scaled("aStep", 8), scaled("bStride", 8)
	var thirds []reg.Register // Each points at three rows of a, which is as far as an address reaches.
	for r := 0; r < height; r += 3 {
		p := GP64()
		IMUL3Q(Imm(uint64(r)), aStride, p)
		ADDQ(first, p)
		thirds = append(thirds, p)
	}
	repeat(argument("depth"), func() {
		factors := make([]vector, vectors)
		for v := range factors {
			factors[v] = u.load(Mem{Base: b, Disp: v * u.bytes})
		}
		for r := range height {
			from := Mem{Base: thirds[r/3]}
			if r%3 > 0 {
				from = at(thirds[r/3], aStride, r%3)
			}
			u.scope(func() {
				x := u.float(from)
				for v, factor := range factors {
					VFMADD231PD(factor, x, sums[r*vectors+v])
				}
			})
		}
		for _, p := range thirds {
			ADDQ(aStep, p)
		}
		ADDQ(bStride, b)
	})
}

func integerPeak(u *unit) { peak(u, 2, u.pairs) }
func floatPeak(u *unit)   { peak(u, 8, func(a, b, sum vector) { VFMADD231PD(a, b, sum) }) }

// peak multiplies and adds elements of the given size with nothing else to do, and returns how many.
func peak(u *unit, size int, multiplyAdd func(a, b, sum vector)) {
	rounds, x, sums := number("rounds"), u.zero(), u.zeros(12)
	repeat(rounds, func() {
		for _, sum := range sums {
			multiplyAdd(x, x, sum)
		}
	})
	IMUL3Q(U32(len(sums)*u.bytes/size), rounds, rounds)
	Store(rounds, Return("done"))
}
