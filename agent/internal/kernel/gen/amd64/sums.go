package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// fir runs the steps that the kernel package's schedule describes. One load of x serves the even outputs
// and the odd ones. It works in whole vectors, so dst and x must have that much room to spare.
func fir(u *unit) {
	dst, xs, n, clipped := base("dst"), base("x"), length("dst"), copyOf(U32(0))
	words := u.bytes / 2
	padded := address(Mem{Base: n, Disp: words - 1})
	u.whole(padded, 2, pick(u, []int{3, 2, 1}, []int{7, 6, 4, 2, 1}), func(i reg.Register, vectors int) {
		results := u.zeros(2 * vectors)
		u.scope(func() { firSums(u, address(at(xs, i, 2)), results) })
		one, low := u.spread(U32(1)), u.vector()
		for v := range vectors {
			even, odd := results[2*v], results[2*v+1]
			VPUNPCKLDQ(odd, even, low)
			VPUNPCKHDQ(odd, even, odd)
			clamps := u.narrow(low, odd, one)
			u.store(low, at(dst, i, 2).Offset(v*u.bytes))
			if v == vectors-1 { // Outputs past the end do not count.
				left, all := address(Mem{Base: n, Disp: -v * words}), copyOf(U32(words))
				SUBQ(i, left)
				CMPQ(left, all)
				CMOVQGT(all, left)
				if !u.wide {
					ADDQ(left, left)
				}
				BZHIQ(left, clamps, clamps)
			}
			count(clamps, clipped)
		}
	})
	Store(n, Return("done"))
	u.returnClipped(clipped)
}

// firSums leaves a tile's rounded sums in results. After each run of steps, which cannot overflow,
// the whole part of each sum moves there and only the 14-bit fraction stays.
func firSums(u *unit, x reg.Register, results []vector) {
	sums := []vector{u.spread(U32(1 << 13))}
	for range len(results) - 1 {
		sums = append(sums, u.vector())
		VMOVUPS(sums[0], sums[len(sums)-1])
	}
	step, steps, run, even, odd := base("steps"), GP64(), label("run"), u.vector(), u.vector()
	place(run)
	MOVLQSX(Mem{Base: step}, steps)
	repeat(steps, func() {
		from := GP64()
		MOVLQSX(Mem{Base: step, Disp: 4}, from)
		VPBROADCASTD(Mem{Base: step, Disp: 8}, even)
		VPBROADCASTD(Mem{Base: step, Disp: 12}, odd)
		for v := 0; v < len(sums); v += 2 {
			u.scope(func() {
				samples := u.load(at(x, from, 2).Offset(v / 2 * u.bytes))
				u.pairs(samples, even, sums[v])
				u.pairs(samples, odd, sums[v+1])
			})
		}
		ADDQ(Imm(12), step)
	})
	u.scope(func() {
		fraction := u.spread(U32(1<<14 - 1))
		for v, sum := range sums {
			VPSRAD(Imm(14), sum, even)
			VPADDD(even, results[v], results[v])
			u.and(fraction, sum, sum)
		}
	})
	ADDQ(Imm(4), step)
	CMPL(Mem{Base: step}, Imm(0))
	JNE(run)
}

func dots(u *unit) {
	row, weights, sum := base("row"), base("weights"), u.zero()
	done := u.eachWidened(length("weights"), func(i reg.Register, _ int) {
		x, w, even := u.widen(at(row, i, 2)), u.load(at(weights, i, 4)), u.vector()
		VPMULDQ(x, w, even)
		VPSRLQ(Imm(32), x, x)
		VPSRLQ(Imm(32), w, w)
		VPMULDQ(x, w, w)
		VPADDQ(even, w, w)
		VPADDQ(w, sum, sum)
	})
	result := GP64()
	VMOVQ(u.total(sum, VPADDQ), result)
	Store(result, Return("sum"))
	Store(done, Return("done"))
}

// gramBand is how many columns of a meet all of b in one call.
const gramBand = 12

// gram keeps two 32-bit sums for each product: of a·b, which wraps, and of a·(b>>8), which does not.
// Their difference is the sum of a·(b&255), which fits too.
func gram(u *unit) {
	cols, stride, pitch := number("cols"), scaled("stride", 4), scaled("cols", 8)
	done := u.whole(cols, 4, []int{1}, func(j reg.Register, _ int) {
		out, height := address(at(base("sums"), j, 8)), pick(u, gramBand/2, gramBand)
		ahead := copyOf(out)
		for range gramBand { // Wide sums outgrow the second-level cache.
			PREFETCHT1(Mem{Base: ahead})
			PREFETCHT1(Mem{Base: ahead, Disp: 64})
			ADDQ(pitch, ahead)
		}
		for top := 0; top < gramBand; top += height {
			u.scope(func() {
				wrapped, coarse := u.zeros(height), u.zeros(height)
				u.scope(func() { gramSums(u, j, stride, top, wrapped, coarse) })
				for r := range height {
					u.scope(func() { gramCarry(u, out, wrapped[r], coarse[r]) })
					ADDQ(pitch, out)
				}
			})
		}
	})
	Store(done, Return("done"))
}

func gramSums(u *unit, j, stride reg.Register, top int, wrapped, coarse []vector) {
	a, b := base("a"), address(at(base("b"), j, 4))
	repeat(argument("depth"), func() {
		full, high, x := u.load(Mem{Base: b}), u.vector(), u.vector()
		PREFETCHT0(Mem{Base: b, Disp: 64})
		VPSRAW(Imm(8), full, high)
		for r := range wrapped {
			VPBROADCASTD(Mem{Base: a, Disp: 4 * (top + r)}, x)
			u.pairs(x, full, wrapped[r])
			u.pairs(x, high, coarse[r])
		}
		ADDQ(stride, a)
		ADDQ(stride, b)
	})
}

// gramCarry adds a vector of products to the 64-bit sums at out.
func gramCarry(u *unit, out reg.Register, wrapped, coarse vector) {
	low, high := u.vector(), u.vector()
	VPSLLD(Imm(8), coarse, low)
	VPSUBD(low, wrapped, wrapped)
	for part := range 2 {
		if part == 1 {
			u.upper(wrapped, wrapped)
			u.upper(coarse, coarse)
		}
		sums := Mem{Base: out, Disp: part * u.bytes}
		VPMOVSXDQ(u.lower(wrapped), low)
		VPMOVSXDQ(u.lower(coarse), high)
		VPSLLQ(Imm(8), high, high)
		VPADDQ(sums, low, low)
		VPADDQ(high, low, low)
		u.store(low, sums)
	}
}
