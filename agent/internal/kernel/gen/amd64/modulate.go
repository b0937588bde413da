package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	routine("modulateVector", "func(angles, slopes, series []float64, scale, shift, reach, steep float64) (done int)", modulate)
}

func modulate(u *unit) {
	const terms = 9
	angles, slopes, series := base("angles"), base("slopes"), base("series")
	scale, shift, steep := u.float(argument("scale")), u.float(argument("shift")), u.float(argument("steep"))
	high, low, zero := u.float(argument("reach")), u.vector(), u.zero()
	VSUBPD(high, zero, low)
	done := u.whole(length("angles"), 8, []int{1}, func(i reg.Register, _ int) {
		live, a, square := u.load(at(angles, i, 8)), u.vector(), u.vector()
		VFMADD213PD(shift, scale, live)
		VMINPD(high, live, a)
		VMAXPD(low, a, a)
		// live becomes scale, or zero if the clamp moved the angle at all.
		VSUBPD(a, live, live)
		VMULPD(live, live, live)
		VFNMADD213PD(scale, steep, live)
		VMAXPD(zero, live, live)

		VMULPD(a, a, square)
		sum, derivative := u.float(Mem{Base: series}), u.zero()
		for term := 1; term < terms; term++ {
			VFMADD213PD(sum, square, derivative)
			u.scope(func() { VFMADD213PD(u.float(Mem{Base: series, Disp: 8 * term}), square, sum) })
		}
		VMULPD(sum, a, a)
		u.store(a, at(angles, i, 8))
		VADDPD(square, square, square)
		VFMADD213PD(sum, square, derivative)
		VMULPD(live, derivative, derivative)
		u.store(derivative, at(slopes, i, 8))
	})
	Store(done, Return("done"))
}
