// Code generated from arm.tmpl. DO NOT EDIT.

// NEON and VFP kernels for the Cortex-A9. R10 and R14 belong to Go. Loops that begin with
// "Timed:" are the ones whose cycles make bench-arm estimates, and say how much work a pass does.

#include "textflag.h"

// SPAN returns at once, with nothing done, on the plain level or if the count in R0 is under one
// step. Otherwise it rounds R0 down to whole steps, which is how many will be done.
#define SPAN(step, result) \
	MOVBU ·level(SB), R1 \
	MUL R1, R0 \
	BIC.S $(step-1), R0 \
	MOVW R0, result \
	BNE 2(PC) \
	RET

TEXT ·maskVector(SB), NOSPLIT, $0-52
	MOVW bias_len+40(FP), R0
	SLL $2, R0, R9 // from one channel's weights to the next
	SPAN(16, done+48(FP))
	MOVW beats_base+0(FP), R1
	MOVW weights_base+24(FP), R2
	MOVW bias_base+36(FP), R3
	SUB $32, R9
	MOVW $0x46fffe00, R4 // 32767.0
	WORD $0xeeaa4b90 // vdup.32 q13, r4
	WORD $0xf3c48657 // vmov.i32 q12, #0xc7000000 // -32768.0
	MOVW $0x4b400000, R4 // the rounder in runBeat
	WORD $0xeeac4b90 // vdup.32 q14, r4
	WORD $0xf3c7ec5f // vmov.i32 q15, #0xffff
nodes:
	MOVW inputs_base+12(FP), R4
	MOVW inputs_len+16(FP), R5
	MOVW R2, R6
	// Timed: Mask, 16 nodes of one channel
	WORD $0xf423428d // vld1.32 {d4-d7}, [r3]!
	WORD $0xf423828d // vld1.32 {d8-d11}, [r3]!
channel:
	WORD $0xf4a40c8d // vld1.32 {d0[]}, [r4]!
	WORD $0xf466028d // vld1.32 {d16-d19}, [r6]!
	WORD $0xf4664289 // vld1.32 {d20-d23}, [r6], r9
	WORD $0xf3a041c0 // vmla.f32 q2, q8, d0[0]
	WORD $0xf3a261c0 // vmla.f32 q3, q9, d0[0]
	WORD $0xf3a481c0 // vmla.f32 q4, q10, d0[0]
	WORD $0xf3a6a1c0 // vmla.f32 q5, q11, d0[0]
	SUB.S $1, R5
	BNE channel
	WORD $0xf2044f68 // vmax.f32 q2, q2, q12
	WORD $0xf2066f68 // vmax.f32 q3, q3, q12
	WORD $0xf2088f68 // vmax.f32 q4, q4, q12
	WORD $0xf20aaf68 // vmax.f32 q5, q5, q12
	WORD $0xf2244f6a // vmin.f32 q2, q2, q13
	WORD $0xf2266f6a // vmin.f32 q3, q3, q13
	WORD $0xf2288f6a // vmin.f32 q4, q4, q13
	WORD $0xf22aaf6a // vmin.f32 q5, q5, q13
	WORD $0xf2044d6c // vadd.f32 q2, q2, q14
	WORD $0xf2066d6c // vadd.f32 q3, q3, q14
	WORD $0xf2088d6c // vadd.f32 q4, q4, q14
	WORD $0xf20aad6c // vadd.f32 q5, q5, q14
	WORD $0xf204417e // vand q2, q2, q15
	WORD $0xf206617e // vand q3, q3, q15
	WORD $0xf208817e // vand q4, q4, q15
	WORD $0xf20aa17e // vand q5, q5, q15
	WORD $0xf401428d // vst1.32 {d4-d7}, [r1]!
	WORD $0xf401828d // vst1.32 {d8-d11}, [r1]!
	// End
	ADD $64, R2
	SUB.S $16, R0
	BNE nodes
	RET

TEXT ·halfVector(SB), NOSPLIT, $0-32
	MOVW beats_len+16(FP), R0
	SPAN(16, done+28(FP))
	MOVW dst_base+0(FP), R1
	MOVW beats_base+12(FP), R2
	MOVW shift+24(FP), R3
	WORD $0xeea03bb0 // vdup.16 q8, r3
	WORD $0xf25008f0 // vtst.16 q8, q8, q8 // all ones for the high half
loop:
	// Timed: Low or High, 16 beats
	WORD $0xf5d2f0c0 // pld [r2, #192]
	WORD $0xf5d2f0e0 // pld [r2, #224]
	WORD $0xf422034d // vld2.16 {d0-d3}, [r2]!
	WORD $0xf422434d // vld2.16 {d4-d7}, [r2]!
	WORD $0xf3220170 // vbit q0, q1, q8
	WORD $0xf3264170 // vbit q2, q3, q8
	WORD $0xf4010a4d // vst1.16 {d0, d1}, [r1]!
	WORD $0xf4014a4d // vst1.16 {d4, d5}, [r1]!
	// End
	SUB.S $16, R0
	BNE loop
	RET

TEXT ·joinVector(SB), NOSPLIT, $0-40
	MOVW beats_len+4(FP), R0
	SPAN(8, done+36(FP))
	MOVW beats_base+0(FP), R1
	MOVW low_base+12(FP), R2
	MOVW high_base+24(FP), R3
loop:
	WORD $0xf4220a4d // vld1.16 {d0, d1}, [r2]!
	WORD $0xf4232a4d // vld1.16 {d2, d3}, [r3]!
	WORD $0xf401034d // vst2.16 {d0-d3}, [r1]!
	SUB.S $8, R0
	BNE loop
	RET

TEXT ·dotsVector(SB), NOSPLIT, $0-36
	MOVW $0, R0
	MOVW R0, sum_lo+28(FP)
	MOVW R0, sum_hi+32(FP)
	MOVW weights_len+16(FP), R0
	SPAN(8, done+24(FP))
	MOVW row_base+0(FP), R1
	MOVW weights_base+12(FP), R2
	WORD $0xf2c00050 // vmov.i32 q8, #0
	WORD $0xf2c02050 // vmov.i32 q9, #0
loop:
	// Timed: Dots, 8 products
	WORD $0xf4212a4d // vld1.16 {d2, d3}, [r1]!
	WORD $0xf422428d // vld1.32 {d4-d7}, [r2]!
	WORD $0xf2900a12 // vmovl.s16 q0, d2
	WORD $0xf2902a13 // vmovl.s16 q1, d3
	WORD $0xf2e00804 // vmlal.s32 q8, d0, d4
	WORD $0xf2e12805 // vmlal.s32 q9, d1, d5
	WORD $0xf2e20806 // vmlal.s32 q8, d2, d6
	WORD $0xf2e32807 // vmlal.s32 q9, d3, d7
	// End
	SUB.S $8, R0
	BNE loop
	WORD $0xf27008e2 // vadd.i64 q8, q8, q9
	WORD $0xf23008a1 // vadd.i64 d0, d16, d17
	WORD $0xec510b10 // vmov r0, r1, d0
	MOVW R0, sum_lo+28(FP)
	MOVW R1, sum_hi+32(FP)
	RET

// A tile is 6 columns of a by 4 of b. Q4 to Q9 sum a·b, which wraps, and Q10 to Q15 sum a·(b>>8), which
// does not. Their difference is the sum of a·(b&255), which fits too.
TEXT ·gramVector(SB), NOSPLIT, $0-52
	MOVW cols+36(FP), R0
	SPAN(4, done+48(FP))
	MOVW sums_base+0(FP), R1
	MOVW b_base+24(FP), R3
	MOVW stride+40(FP), R4
	SLL $2, R4
	SLL $3, R0, R5 // from one row of sums to the next
columns:
	MOVW a_base+12(FP), R2
	MOVW R1, R9
	MOVW $2, R12
tile:
	WORD $0xf2808050 // vmov.i32 q4, #0
	WORD $0xf280a050 // vmov.i32 q5, #0
	WORD $0xf280c050 // vmov.i32 q6, #0
	WORD $0xf280e050 // vmov.i32 q7, #0
	WORD $0xf2c00050 // vmov.i32 q8, #0
	WORD $0xf2c02050 // vmov.i32 q9, #0
	WORD $0xf2c04050 // vmov.i32 q10, #0
	WORD $0xf2c06050 // vmov.i32 q11, #0
	WORD $0xf2c08050 // vmov.i32 q12, #0
	WORD $0xf2c0a050 // vmov.i32 q13, #0
	WORD $0xf2c0c050 // vmov.i32 q14, #0
	WORD $0xf2c0e050 // vmov.i32 q15, #0
	MOVW R2, R6
	MOVW R3, R7
	MOVW depth+44(FP), R8
single:
	TST $3, R8
	BEQ four
	WORD $0xf4274844 // vld2.16 {d4, d5}, [r7], r4
	WORD $0xf4260684 // vld1.32 {d0-d2}, [r6], r4
	WORD $0xf7d7f104 // pld [r7, r4, lsl #2]
	WORD $0xf2948240 // vmlal.s16 q4, d4, d0[0]
	WORD $0xf294a260 // vmlal.s16 q5, d4, d0[2]
	WORD $0xf294c241 // vmlal.s16 q6, d4, d1[0]
	WORD $0xf294e261 // vmlal.s16 q7, d4, d1[2]
	WORD $0xf2d40242 // vmlal.s16 q8, d4, d2[0]
	WORD $0xf2d42262 // vmlal.s16 q9, d4, d2[2]
	WORD $0xf2986054 // vshr.s16 q3, q2, #8
	WORD $0xf2958248 // vmlal.s16 q4, d5, d0[1]
	WORD $0xf295a268 // vmlal.s16 q5, d5, d0[3]
	WORD $0xf295c249 // vmlal.s16 q6, d5, d1[1]
	WORD $0xf295e269 // vmlal.s16 q7, d5, d1[3]
	WORD $0xf2d5024a // vmlal.s16 q8, d5, d2[1]
	WORD $0xf2d5226a // vmlal.s16 q9, d5, d2[3]
	WORD $0xf2d64240 // vmlal.s16 q10, d6, d0[0]
	WORD $0xf2d66260 // vmlal.s16 q11, d6, d0[2]
	WORD $0xf2d68241 // vmlal.s16 q12, d6, d1[0]
	WORD $0xf2d6a261 // vmlal.s16 q13, d6, d1[2]
	WORD $0xf2d6c242 // vmlal.s16 q14, d6, d2[0]
	WORD $0xf2d6e262 // vmlal.s16 q15, d6, d2[2]
	WORD $0xf2d74248 // vmlal.s16 q10, d7, d0[1]
	WORD $0xf2d76268 // vmlal.s16 q11, d7, d0[3]
	WORD $0xf2d78249 // vmlal.s16 q12, d7, d1[1]
	WORD $0xf2d7a269 // vmlal.s16 q13, d7, d1[3]
	WORD $0xf2d7c24a // vmlal.s16 q14, d7, d2[1]
	WORD $0xf2d7e26a // vmlal.s16 q15, d7, d2[3]
	SUB.S $1, R8
	BNE single
	B carry
four:
	// Timed: Gram, 192 products
	WORD $0xf4274844 // vld2.16 {d4, d5}, [r7], r4
	WORD $0xf4260684 // vld1.32 {d0-d2}, [r6], r4
	WORD $0xf7d7f104 // pld [r7, r4, lsl #2]
	WORD $0xf2948240 // vmlal.s16 q4, d4, d0[0]
	WORD $0xf294a260 // vmlal.s16 q5, d4, d0[2]
	WORD $0xf294c241 // vmlal.s16 q6, d4, d1[0]
	WORD $0xf294e261 // vmlal.s16 q7, d4, d1[2]
	WORD $0xf2d40242 // vmlal.s16 q8, d4, d2[0]
	WORD $0xf2d42262 // vmlal.s16 q9, d4, d2[2]
	WORD $0xf2986054 // vshr.s16 q3, q2, #8
	WORD $0xf2958248 // vmlal.s16 q4, d5, d0[1]
	WORD $0xf295a268 // vmlal.s16 q5, d5, d0[3]
	WORD $0xf295c249 // vmlal.s16 q6, d5, d1[1]
	WORD $0xf295e269 // vmlal.s16 q7, d5, d1[3]
	WORD $0xf2d5024a // vmlal.s16 q8, d5, d2[1]
	WORD $0xf2d5226a // vmlal.s16 q9, d5, d2[3]
	WORD $0xf2d64240 // vmlal.s16 q10, d6, d0[0]
	WORD $0xf2d66260 // vmlal.s16 q11, d6, d0[2]
	WORD $0xf2d68241 // vmlal.s16 q12, d6, d1[0]
	WORD $0xf2d6a261 // vmlal.s16 q13, d6, d1[2]
	WORD $0xf2d6c242 // vmlal.s16 q14, d6, d2[0]
	WORD $0xf2d6e262 // vmlal.s16 q15, d6, d2[2]
	WORD $0xf2d74248 // vmlal.s16 q10, d7, d0[1]
	WORD $0xf2d76268 // vmlal.s16 q11, d7, d0[3]
	WORD $0xf2d78249 // vmlal.s16 q12, d7, d1[1]
	WORD $0xf2d7a269 // vmlal.s16 q13, d7, d1[3]
	WORD $0xf2d7c24a // vmlal.s16 q14, d7, d2[1]
	WORD $0xf2d7e26a // vmlal.s16 q15, d7, d2[3]
	WORD $0xf4274844 // vld2.16 {d4, d5}, [r7], r4
	WORD $0xf4260684 // vld1.32 {d0-d2}, [r6], r4
	WORD $0xf7d7f104 // pld [r7, r4, lsl #2]
	WORD $0xf2948240 // vmlal.s16 q4, d4, d0[0]
	WORD $0xf294a260 // vmlal.s16 q5, d4, d0[2]
	WORD $0xf294c241 // vmlal.s16 q6, d4, d1[0]
	WORD $0xf294e261 // vmlal.s16 q7, d4, d1[2]
	WORD $0xf2d40242 // vmlal.s16 q8, d4, d2[0]
	WORD $0xf2d42262 // vmlal.s16 q9, d4, d2[2]
	WORD $0xf2986054 // vshr.s16 q3, q2, #8
	WORD $0xf2958248 // vmlal.s16 q4, d5, d0[1]
	WORD $0xf295a268 // vmlal.s16 q5, d5, d0[3]
	WORD $0xf295c249 // vmlal.s16 q6, d5, d1[1]
	WORD $0xf295e269 // vmlal.s16 q7, d5, d1[3]
	WORD $0xf2d5024a // vmlal.s16 q8, d5, d2[1]
	WORD $0xf2d5226a // vmlal.s16 q9, d5, d2[3]
	WORD $0xf2d64240 // vmlal.s16 q10, d6, d0[0]
	WORD $0xf2d66260 // vmlal.s16 q11, d6, d0[2]
	WORD $0xf2d68241 // vmlal.s16 q12, d6, d1[0]
	WORD $0xf2d6a261 // vmlal.s16 q13, d6, d1[2]
	WORD $0xf2d6c242 // vmlal.s16 q14, d6, d2[0]
	WORD $0xf2d6e262 // vmlal.s16 q15, d6, d2[2]
	WORD $0xf2d74248 // vmlal.s16 q10, d7, d0[1]
	WORD $0xf2d76268 // vmlal.s16 q11, d7, d0[3]
	WORD $0xf2d78249 // vmlal.s16 q12, d7, d1[1]
	WORD $0xf2d7a269 // vmlal.s16 q13, d7, d1[3]
	WORD $0xf2d7c24a // vmlal.s16 q14, d7, d2[1]
	WORD $0xf2d7e26a // vmlal.s16 q15, d7, d2[3]
	WORD $0xf4274844 // vld2.16 {d4, d5}, [r7], r4
	WORD $0xf4260684 // vld1.32 {d0-d2}, [r6], r4
	WORD $0xf7d7f104 // pld [r7, r4, lsl #2]
	WORD $0xf2948240 // vmlal.s16 q4, d4, d0[0]
	WORD $0xf294a260 // vmlal.s16 q5, d4, d0[2]
	WORD $0xf294c241 // vmlal.s16 q6, d4, d1[0]
	WORD $0xf294e261 // vmlal.s16 q7, d4, d1[2]
	WORD $0xf2d40242 // vmlal.s16 q8, d4, d2[0]
	WORD $0xf2d42262 // vmlal.s16 q9, d4, d2[2]
	WORD $0xf2986054 // vshr.s16 q3, q2, #8
	WORD $0xf2958248 // vmlal.s16 q4, d5, d0[1]
	WORD $0xf295a268 // vmlal.s16 q5, d5, d0[3]
	WORD $0xf295c249 // vmlal.s16 q6, d5, d1[1]
	WORD $0xf295e269 // vmlal.s16 q7, d5, d1[3]
	WORD $0xf2d5024a // vmlal.s16 q8, d5, d2[1]
	WORD $0xf2d5226a // vmlal.s16 q9, d5, d2[3]
	WORD $0xf2d64240 // vmlal.s16 q10, d6, d0[0]
	WORD $0xf2d66260 // vmlal.s16 q11, d6, d0[2]
	WORD $0xf2d68241 // vmlal.s16 q12, d6, d1[0]
	WORD $0xf2d6a261 // vmlal.s16 q13, d6, d1[2]
	WORD $0xf2d6c242 // vmlal.s16 q14, d6, d2[0]
	WORD $0xf2d6e262 // vmlal.s16 q15, d6, d2[2]
	WORD $0xf2d74248 // vmlal.s16 q10, d7, d0[1]
	WORD $0xf2d76268 // vmlal.s16 q11, d7, d0[3]
	WORD $0xf2d78249 // vmlal.s16 q12, d7, d1[1]
	WORD $0xf2d7a269 // vmlal.s16 q13, d7, d1[3]
	WORD $0xf2d7c24a // vmlal.s16 q14, d7, d2[1]
	WORD $0xf2d7e26a // vmlal.s16 q15, d7, d2[3]
	WORD $0xf4274844 // vld2.16 {d4, d5}, [r7], r4
	WORD $0xf4260684 // vld1.32 {d0-d2}, [r6], r4
	WORD $0xf7d7f104 // pld [r7, r4, lsl #2]
	WORD $0xf2948240 // vmlal.s16 q4, d4, d0[0]
	WORD $0xf294a260 // vmlal.s16 q5, d4, d0[2]
	WORD $0xf294c241 // vmlal.s16 q6, d4, d1[0]
	WORD $0xf294e261 // vmlal.s16 q7, d4, d1[2]
	WORD $0xf2d40242 // vmlal.s16 q8, d4, d2[0]
	WORD $0xf2d42262 // vmlal.s16 q9, d4, d2[2]
	WORD $0xf2986054 // vshr.s16 q3, q2, #8
	WORD $0xf2958248 // vmlal.s16 q4, d5, d0[1]
	WORD $0xf295a268 // vmlal.s16 q5, d5, d0[3]
	WORD $0xf295c249 // vmlal.s16 q6, d5, d1[1]
	WORD $0xf295e269 // vmlal.s16 q7, d5, d1[3]
	WORD $0xf2d5024a // vmlal.s16 q8, d5, d2[1]
	WORD $0xf2d5226a // vmlal.s16 q9, d5, d2[3]
	WORD $0xf2d64240 // vmlal.s16 q10, d6, d0[0]
	WORD $0xf2d66260 // vmlal.s16 q11, d6, d0[2]
	WORD $0xf2d68241 // vmlal.s16 q12, d6, d1[0]
	WORD $0xf2d6a261 // vmlal.s16 q13, d6, d1[2]
	WORD $0xf2d6c242 // vmlal.s16 q14, d6, d2[0]
	WORD $0xf2d6e262 // vmlal.s16 q15, d6, d2[2]
	WORD $0xf2d74248 // vmlal.s16 q10, d7, d0[1]
	WORD $0xf2d76268 // vmlal.s16 q11, d7, d0[3]
	WORD $0xf2d78249 // vmlal.s16 q12, d7, d1[1]
	WORD $0xf2d7a269 // vmlal.s16 q13, d7, d1[3]
	WORD $0xf2d7c24a // vmlal.s16 q14, d7, d2[1]
	WORD $0xf2d7e26a // vmlal.s16 q15, d7, d2[3]
	// End
	SUB.S $4, R8
	BNE four
carry:
	WORD $0xf2a84574 // vshl.i32 q2, q10, #8
	WORD $0xf429028f // vld1.32 {d0-d3}, [r9]
	WORD $0xf3284844 // vsub.i32 q2, q4, q2
	WORD $0xf2a86a34 // vshll.s32 q3, d20, #8
	WORD $0xf2a88a35 // vshll.s32 q4, d21, #8
	WORD $0xf2a00104 // vaddw.s32 q0, q0, d4
	WORD $0xf2a22105 // vaddw.s32 q1, q1, d5
	WORD $0xf2300846 // vadd.i64 q0, q0, q3
	WORD $0xf2322848 // vadd.i64 q1, q1, q4
	WORD $0xf4090285 // vst1.32 {d0-d3}, [r9], r5
	WORD $0xf2a84576 // vshl.i32 q2, q11, #8
	WORD $0xf429028f // vld1.32 {d0-d3}, [r9]
	WORD $0xf32a4844 // vsub.i32 q2, q5, q2
	WORD $0xf2a86a36 // vshll.s32 q3, d22, #8
	WORD $0xf2a88a37 // vshll.s32 q4, d23, #8
	WORD $0xf2a00104 // vaddw.s32 q0, q0, d4
	WORD $0xf2a22105 // vaddw.s32 q1, q1, d5
	WORD $0xf2300846 // vadd.i64 q0, q0, q3
	WORD $0xf2322848 // vadd.i64 q1, q1, q4
	WORD $0xf4090285 // vst1.32 {d0-d3}, [r9], r5
	WORD $0xf2a84578 // vshl.i32 q2, q12, #8
	WORD $0xf429028f // vld1.32 {d0-d3}, [r9]
	WORD $0xf32c4844 // vsub.i32 q2, q6, q2
	WORD $0xf2a86a38 // vshll.s32 q3, d24, #8
	WORD $0xf2a88a39 // vshll.s32 q4, d25, #8
	WORD $0xf2a00104 // vaddw.s32 q0, q0, d4
	WORD $0xf2a22105 // vaddw.s32 q1, q1, d5
	WORD $0xf2300846 // vadd.i64 q0, q0, q3
	WORD $0xf2322848 // vadd.i64 q1, q1, q4
	WORD $0xf4090285 // vst1.32 {d0-d3}, [r9], r5
	WORD $0xf2a8457a // vshl.i32 q2, q13, #8
	WORD $0xf429028f // vld1.32 {d0-d3}, [r9]
	WORD $0xf32e4844 // vsub.i32 q2, q7, q2
	WORD $0xf2a86a3a // vshll.s32 q3, d26, #8
	WORD $0xf2a88a3b // vshll.s32 q4, d27, #8
	WORD $0xf2a00104 // vaddw.s32 q0, q0, d4
	WORD $0xf2a22105 // vaddw.s32 q1, q1, d5
	WORD $0xf2300846 // vadd.i64 q0, q0, q3
	WORD $0xf2322848 // vadd.i64 q1, q1, q4
	WORD $0xf4090285 // vst1.32 {d0-d3}, [r9], r5
	WORD $0xf2a8457c // vshl.i32 q2, q14, #8
	WORD $0xf429028f // vld1.32 {d0-d3}, [r9]
	WORD $0xf32048c4 // vsub.i32 q2, q8, q2
	WORD $0xf2a86a3c // vshll.s32 q3, d28, #8
	WORD $0xf2a88a3d // vshll.s32 q4, d29, #8
	WORD $0xf2a00104 // vaddw.s32 q0, q0, d4
	WORD $0xf2a22105 // vaddw.s32 q1, q1, d5
	WORD $0xf2300846 // vadd.i64 q0, q0, q3
	WORD $0xf2322848 // vadd.i64 q1, q1, q4
	WORD $0xf4090285 // vst1.32 {d0-d3}, [r9], r5
	WORD $0xf2a8457e // vshl.i32 q2, q15, #8
	WORD $0xf429028f // vld1.32 {d0-d3}, [r9]
	WORD $0xf32248c4 // vsub.i32 q2, q9, q2
	WORD $0xf2a86a3e // vshll.s32 q3, d30, #8
	WORD $0xf2a88a3f // vshll.s32 q4, d31, #8
	WORD $0xf2a00104 // vaddw.s32 q0, q0, d4
	WORD $0xf2a22105 // vaddw.s32 q1, q1, d5
	WORD $0xf2300846 // vadd.i64 q0, q0, q3
	WORD $0xf2322848 // vadd.i64 q1, q1, q4
	WORD $0xf4090285 // vst1.32 {d0-d3}, [r9], r5
	ADD $24, R2
	SUB.S $1, R12
	BNE tile
	ADD $32, R1
	ADD $16, R3
	SUB.S $4, R0
	BNE columns
	RET

// NEON has no float64, so the rest is VFP, which starts a multiplication every second cycle
// provided that several sums are under way.
TEXT ·dotVector(SB), NOSPLIT, $0-36
	MOVW $0, R0
	WORD $0xec400b18 // vmov d8, r0, r0
	MOVD F8, sum+28(FP)
	MOVW a_len+4(FP), R0
	SPAN(4, done+24(FP))
	MOVW a_base+0(FP), R1
	MOVW b_base+12(FP), R2
	WORD $0xeeb09b48 // vmov.f64 d9, d8
	WORD $0xeeb0ab48 // vmov.f64 d10, d8
	WORD $0xeeb0bb48 // vmov.f64 d11, d8
loop:
	WORD $0xecb10b08 // vldmia r1!, {d0-d3}
	WORD $0xecb24b08 // vldmia r2!, {d4-d7}
	WORD $0xee008b04 // vmla.f64 d8, d0, d4
	WORD $0xee019b05 // vmla.f64 d9, d1, d5
	WORD $0xee02ab06 // vmla.f64 d10, d2, d6
	WORD $0xee03bb07 // vmla.f64 d11, d3, d7
	SUB.S $4, R0
	BNE loop
	ADDD F9, F8
	ADDD F11, F10
	ADDD F10, F8
	MOVD F8, sum+28(FP)
	RET

TEXT ·blendVector(SB), NOSPLIT, $0-44
	MOVW y_len+4(FP), R0
	SPAN(4, done+40(FP))
	MOVW y_base+0(FP), R1
	MOVW x_base+12(FP), R2
	MOVD keep+24(FP), F8
	MOVD a+32(FP), F9
loop:
	WORD $0xec910b08 // vldmia r1, {d0-d3}
	WORD $0xecb24b08 // vldmia r2!, {d4-d7}
	WORD $0xee200b08 // vmul.f64 d0, d0, d8
	WORD $0xee211b08 // vmul.f64 d1, d1, d8
	WORD $0xee222b08 // vmul.f64 d2, d2, d8
	WORD $0xee233b08 // vmul.f64 d3, d3, d8
	WORD $0xee040b09 // vmla.f64 d0, d4, d9
	WORD $0xee051b09 // vmla.f64 d1, d5, d9
	WORD $0xee062b09 // vmla.f64 d2, d6, d9
	WORD $0xee073b09 // vmla.f64 d3, d7, d9
	WORD $0xeca10b08 // vstmia r1!, {d0-d3}
	SUB.S $4, R0
	BNE loop
	RET

TEXT ·stripVector(SB), NOSPLIT, $0-72
	MOVW cols+52(FP), R0
	SPAN(4, done+68(FP))
	MOVW c_base+0(FP), R1
	MOVW b_base+24(FP), R3
	MOVW aStride+40(FP), R4
	MOVW aStep+44(FP), R5
	MOVW bStride+48(FP), R12
	MOVD alpha+60(FP), F8
	MOVW $0, R2
	WORD $0xec422b19 // vmov d9, r2, r2
columns:
	MOVW a_base+12(FP), R2
	MOVW R1, R9
tile:
	WORD $0xeef00b49 // vmov.f64 d16, d9
	WORD $0xeef01b49 // vmov.f64 d17, d9
	WORD $0xeef02b49 // vmov.f64 d18, d9
	WORD $0xeef03b49 // vmov.f64 d19, d9
	WORD $0xeef04b49 // vmov.f64 d20, d9
	WORD $0xeef05b49 // vmov.f64 d21, d9
	WORD $0xeef06b49 // vmov.f64 d22, d9
	WORD $0xeef07b49 // vmov.f64 d23, d9
	WORD $0xeef08b49 // vmov.f64 d24, d9
	WORD $0xeef09b49 // vmov.f64 d25, d9
	WORD $0xeef0ab49 // vmov.f64 d26, d9
	WORD $0xeef0bb49 // vmov.f64 d27, d9
	WORD $0xeef0cb49 // vmov.f64 d28, d9
	WORD $0xeef0db49 // vmov.f64 d29, d9
	WORD $0xeef0eb49 // vmov.f64 d30, d9
	WORD $0xeef0fb49 // vmov.f64 d31, d9
	MOVW R2, R6
	MOVW R3, R7
	MOVW depth+56(FP), R8
term:
	// Timed: Cholesky and matrix products, 16 products
	WORD $0xed964b00 // vldr d4, [r6]
	WORD $0xed970b00 // vldr d0, [r7]
	WORD $0xed971b02 // vldr d1, [r7, #8]
	WORD $0xf5d7f020 // pld [r7, #32]
	WORD $0xee440b00 // vmla.f64 d16, d4, d0
	WORD $0xed972b04 // vldr d2, [r7, #16]
	WORD $0xee441b01 // vmla.f64 d17, d4, d1
	WORD $0xed973b06 // vldr d3, [r7, #24]
	WORD $0xee442b02 // vmla.f64 d18, d4, d2
	WORD $0xe086b184 // add r11, r6, r4, lsl #3
	WORD $0xed9b5b00 // vldr d5, [r11]
	WORD $0xee443b03 // vmla.f64 d19, d4, d3
	WORD $0xee454b00 // vmla.f64 d20, d5, d0
	WORD $0xee455b01 // vmla.f64 d21, d5, d1
	WORD $0xee456b02 // vmla.f64 d22, d5, d2
	WORD $0xe08bb184 // add r11, r11, r4, lsl #3
	WORD $0xed9b6b00 // vldr d6, [r11]
	WORD $0xee457b03 // vmla.f64 d23, d5, d3
	WORD $0xee468b00 // vmla.f64 d24, d6, d0
	WORD $0xee469b01 // vmla.f64 d25, d6, d1
	WORD $0xee46ab02 // vmla.f64 d26, d6, d2
	WORD $0xe08bb184 // add r11, r11, r4, lsl #3
	WORD $0xed9b7b00 // vldr d7, [r11]
	WORD $0xee46bb03 // vmla.f64 d27, d6, d3
	WORD $0xee47cb00 // vmla.f64 d28, d7, d0
	WORD $0xee47db01 // vmla.f64 d29, d7, d1
	WORD $0xee47eb02 // vmla.f64 d30, d7, d2
	WORD $0xee47fb03 // vmla.f64 d31, d7, d3
	// End
	ADD R5<<3, R6
	ADD R12<<3, R7
	SUB.S $1, R8
	BNE term
	MOVW cStride+36(FP), R8
	WORD $0xec990b08 // vldmia r9, {d0-d3}
	WORD $0xee000b88 // vmla.f64 d0, d16, d8
	WORD $0xee011b88 // vmla.f64 d1, d17, d8
	WORD $0xee022b88 // vmla.f64 d2, d18, d8
	WORD $0xee033b88 // vmla.f64 d3, d19, d8
	WORD $0xec890b08 // vstmia r9, {d0-d3}
	ADD R8<<3, R9
	WORD $0xec990b08 // vldmia r9, {d0-d3}
	WORD $0xee040b88 // vmla.f64 d0, d20, d8
	WORD $0xee051b88 // vmla.f64 d1, d21, d8
	WORD $0xee062b88 // vmla.f64 d2, d22, d8
	WORD $0xee073b88 // vmla.f64 d3, d23, d8
	WORD $0xec890b08 // vstmia r9, {d0-d3}
	ADD R8<<3, R9
	WORD $0xec990b08 // vldmia r9, {d0-d3}
	WORD $0xee080b88 // vmla.f64 d0, d24, d8
	WORD $0xee091b88 // vmla.f64 d1, d25, d8
	WORD $0xee0a2b88 // vmla.f64 d2, d26, d8
	WORD $0xee0b3b88 // vmla.f64 d3, d27, d8
	WORD $0xec890b08 // vstmia r9, {d0-d3}
	ADD R8<<3, R9
	WORD $0xec990b08 // vldmia r9, {d0-d3}
	WORD $0xee0c0b88 // vmla.f64 d0, d28, d8
	WORD $0xee0d1b88 // vmla.f64 d1, d29, d8
	WORD $0xee0e2b88 // vmla.f64 d2, d30, d8
	WORD $0xee0f3b88 // vmla.f64 d3, d31, d8
	WORD $0xec890b08 // vstmia r9, {d0-d3}
	ADD R8<<3, R9
	ADD R4<<5, R2
	SUB R1, R9, R6
	CMP R8<<5, R6
	BEQ tile
	ADD $32, R1
	ADD $32, R3
	SUB.S $4, R0
	BNE columns
	RET

TEXT ·rowVector(SB), NOSPLIT, $0-72
	MOVW cols+52(FP), R0
	SPAN(4, done+68(FP))
	MOVW c_base+0(FP), R1
	MOVW b_base+24(FP), R3
	MOVW aStride+40(FP), R4
	MOVW aStep+44(FP), R5
	MOVW bStride+48(FP), R12
	MOVD alpha+60(FP), F8
	MOVW $0, R2
	WORD $0xec422b19 // vmov d9, r2, r2
columns:
	MOVW a_base+12(FP), R2
	MOVW R1, R9
tile:
	WORD $0xeef00b49 // vmov.f64 d16, d9
	WORD $0xeef01b49 // vmov.f64 d17, d9
	WORD $0xeef02b49 // vmov.f64 d18, d9
	WORD $0xeef03b49 // vmov.f64 d19, d9
	MOVW R2, R6
	MOVW R3, R7
	MOVW depth+56(FP), R8
term:
	WORD $0xed964b00 // vldr d4, [r6]
	WORD $0xed970b00 // vldr d0, [r7]
	WORD $0xed971b02 // vldr d1, [r7, #8]
	WORD $0xf5d7f020 // pld [r7, #32]
	WORD $0xee440b00 // vmla.f64 d16, d4, d0
	WORD $0xed972b04 // vldr d2, [r7, #16]
	WORD $0xee441b01 // vmla.f64 d17, d4, d1
	WORD $0xed973b06 // vldr d3, [r7, #24]
	WORD $0xee442b02 // vmla.f64 d18, d4, d2
	WORD $0xee443b03 // vmla.f64 d19, d4, d3
	// End
	ADD R5<<3, R6
	ADD R12<<3, R7
	SUB.S $1, R8
	BNE term
	MOVW cStride+36(FP), R8
	WORD $0xec990b08 // vldmia r9, {d0-d3}
	WORD $0xee000b88 // vmla.f64 d0, d16, d8
	WORD $0xee011b88 // vmla.f64 d1, d17, d8
	WORD $0xee022b88 // vmla.f64 d2, d18, d8
	WORD $0xee033b88 // vmla.f64 d3, d19, d8
	WORD $0xec890b08 // vstmia r9, {d0-d3}
	ADD R8<<3, R9
	ADD $32, R1
	ADD $32, R3
	SUB.S $4, R0
	BNE columns
	RET

// The loads follow the order of the fields of Sections.
TEXT ·cascadeVector(SB), NOSPLIT, $0-36
	MOVW chain_len+16(FP), R0
	SPAN(1, done+32(FP))
	MOVW taps_base+0(FP), R1
	MOVW chain_base+12(FP), R2
	MOVW x+24(FP), R3
	WORD $0xeea03b10 // vdup.32 q0, r3 // the input of the next four sections
	MOVW floor+28(FP), R3
	WORD $0xeeae3b90 // vdup.32 q15, r3
	WORD $0xf2c0c050 // vmov.i32 q14, #0
loop:
	// Timed: Cascade, 8 sections
	MOVW R2, R3
	WORD $0xf422228d // vld1.32 {d2-d5}, [r2]! // s1
	WORD $0xf422628d // vld1.32 {d6-d9}, [r2]! // s2
	WORD $0xf2fc0cc2 // vext.32 q8, q14, q1, #3 // the running sum of s1 gives the outputs
	WORD $0xf2fc2cc4 // vext.32 q9, q14, q2, #3
	WORD $0xf2400dc2 // vadd.f32 q8, q8, q1
	WORD $0xf2422dc4 // vadd.f32 q9, q9, q2
	WORD $0xf462428d // vld1.32 {d20-d23}, [r2]! // Zero1
	WORD $0xf2411da0 // vadd.f32 d17, d17, d16
	WORD $0xf2433da2 // vadd.f32 d19, d19, d18
	WORD $0xf462828d // vld1.32 {d24-d27}, [r2]! // Zero2
	WORD $0xf2400dc0 // vadd.f32 q8, q8, q0
	WORD $0xf3bc0c61 // vdup.32 q0, d17[1]
	WORD $0xf2422dc0 // vadd.f32 q9, q9, q0
	WORD $0xf2202dc2 // vsub.f32 q1, q8, q1 // the inputs
	WORD $0xf2224dc4 // vsub.f32 q2, q9, q2
	WORD $0xf3bc0c63 // vdup.32 q0, d19[1]
	WORD $0xf2046dd2 // vmla.f32 q3, q10, q1
	WORD $0xf2068dd4 // vmla.f32 q4, q11, q2
	WORD $0xf308add2 // vmul.f32 q5, q12, q1
	WORD $0xf30acdd4 // vmul.f32 q6, q13, q2
	WORD $0xf462428d // vld1.32 {d20-d23}, [r2]! // Pole1
	WORD $0xf462828d // vld1.32 {d24-d27}, [r2]! // Pole2
	WORD $0xf422228d // vld1.32 {d2-d5}, [r2]! // TapGain
	WORD $0xf2246df0 // vmls.f32 q3, q10, q8
	WORD $0xf2268df2 // vmls.f32 q4, q11, q9
	WORD $0xf228adf0 // vmls.f32 q5, q12, q8
	WORD $0xf22acdf2 // vmls.f32 q6, q13, q9
	WORD $0xf3022d70 // vmul.f32 q1, q1, q8
	WORD $0xf3044d72 // vmul.f32 q2, q2, q9
	WORD $0xf2022f6e // vmax.f32 q1, q1, q15
	WORD $0xf2044f6e // vmax.f32 q2, q2, q15
	WORD $0xf403628d // vst1.32 {d6-d9}, [r3]!
	WORD $0xf403a28f // vst1.32 {d10-d13}, [r3]
	WORD $0xf401228d // vst1.32 {d2-d5}, [r1]!
	// End
	SUB.S $1, R0
	BNE loop
	RET

TEXT ·adaptVector(SB), NOSPLIT, $0-48
	MOVW x_len+4(FP), R0
	ADD $16, R0, R6
	SLL $2, R6 // ControlStride in bytes
	SPAN(8, done+44(FP))
	MOVW x_base+0(FP), R1
	MOVW next_base+12(FP), R7
	MOVW state_base+24(FP), R8
	MOVW controls+36(FP), R2
	WORD $0xf422028f // vld1.32 {d0-d3}, [r2]
	MOVW limit+40(FP), R2
	WORD $0xeea82b10 // vdup.32 q4, r2
loop:
	// Timed: Adapt, 8 channels of four controls
	ADD $28, R8, R3
	ADD $36, R8, R5
	ADD $32, R8
	ADD $32, R7
	MOVW R8, R4
	MOVW R7, R2
	WORD $0xf421428f // vld1.32 {d4-d7}, [r1]
	WORD $0xf4640286 // vld1.32 {d16-d19}, [r4], r6
	WORD $0xf4634286 // vld1.32 {d20-d23}, [r3], r6
	WORD $0xf4658286 // vld1.32 {d24-d27}, [r5], r6
	WORD $0xf2244d70 // vmls.f32 q2, q2, q8
	WORD $0xf2266d72 // vmls.f32 q3, q3, q9
	WORD $0xf2444de8 // vadd.f32 q10, q10, q12
	WORD $0xf2466dea // vadd.f32 q11, q11, q13
	WORD $0xf2400de4 // vadd.f32 q8, q8, q10
	WORD $0xf2422de6 // vadd.f32 q9, q9, q11
	WORD $0xf3e44940 // vmul.f32 q10, q2, d0[0]
	WORD $0xf3e66940 // vmul.f32 q11, q3, d0[0]
	WORD $0xf3e041e0 // vmla.f32 q10, q8, d0[1]
	WORD $0xf3e261e0 // vmla.f32 q11, q9, d0[1]
	WORD $0xf2644fc8 // vmin.f32 q10, q10, q4
	WORD $0xf2666fc8 // vmin.f32 q11, q11, q4
	WORD $0xf4424286 // vst1.32 {d20-d23}, [r2], r6
	WORD $0xf4640286 // vld1.32 {d16-d19}, [r4], r6
	WORD $0xf4634286 // vld1.32 {d20-d23}, [r3], r6
	WORD $0xf4658286 // vld1.32 {d24-d27}, [r5], r6
	WORD $0xf2244d70 // vmls.f32 q2, q2, q8
	WORD $0xf2266d72 // vmls.f32 q3, q3, q9
	WORD $0xf2444de8 // vadd.f32 q10, q10, q12
	WORD $0xf2466dea // vadd.f32 q11, q11, q13
	WORD $0xf2400de4 // vadd.f32 q8, q8, q10
	WORD $0xf2422de6 // vadd.f32 q9, q9, q11
	WORD $0xf3e44941 // vmul.f32 q10, q2, d1[0]
	WORD $0xf3e66941 // vmul.f32 q11, q3, d1[0]
	WORD $0xf3e041e1 // vmla.f32 q10, q8, d1[1]
	WORD $0xf3e261e1 // vmla.f32 q11, q9, d1[1]
	WORD $0xf2644fc8 // vmin.f32 q10, q10, q4
	WORD $0xf2666fc8 // vmin.f32 q11, q11, q4
	WORD $0xf4424286 // vst1.32 {d20-d23}, [r2], r6
	WORD $0xf4640286 // vld1.32 {d16-d19}, [r4], r6
	WORD $0xf4634286 // vld1.32 {d20-d23}, [r3], r6
	WORD $0xf4658286 // vld1.32 {d24-d27}, [r5], r6
	WORD $0xf2244d70 // vmls.f32 q2, q2, q8
	WORD $0xf2266d72 // vmls.f32 q3, q3, q9
	WORD $0xf2444de8 // vadd.f32 q10, q10, q12
	WORD $0xf2466dea // vadd.f32 q11, q11, q13
	WORD $0xf2400de4 // vadd.f32 q8, q8, q10
	WORD $0xf2422de6 // vadd.f32 q9, q9, q11
	WORD $0xf3e44942 // vmul.f32 q10, q2, d2[0]
	WORD $0xf3e66942 // vmul.f32 q11, q3, d2[0]
	WORD $0xf3e041e2 // vmla.f32 q10, q8, d2[1]
	WORD $0xf3e261e2 // vmla.f32 q11, q9, d2[1]
	WORD $0xf2644fc8 // vmin.f32 q10, q10, q4
	WORD $0xf2666fc8 // vmin.f32 q11, q11, q4
	WORD $0xf4424286 // vst1.32 {d20-d23}, [r2], r6
	WORD $0xf4640286 // vld1.32 {d16-d19}, [r4], r6
	WORD $0xf4634286 // vld1.32 {d20-d23}, [r3], r6
	WORD $0xf4658286 // vld1.32 {d24-d27}, [r5], r6
	WORD $0xf2244d70 // vmls.f32 q2, q2, q8
	WORD $0xf2266d72 // vmls.f32 q3, q3, q9
	WORD $0xf2444de8 // vadd.f32 q10, q10, q12
	WORD $0xf2466dea // vadd.f32 q11, q11, q13
	WORD $0xf2400de4 // vadd.f32 q8, q8, q10
	WORD $0xf2422de6 // vadd.f32 q9, q9, q11
	WORD $0xf3e44943 // vmul.f32 q10, q2, d3[0]
	WORD $0xf3e66943 // vmul.f32 q11, q3, d3[0]
	WORD $0xf3e041e3 // vmla.f32 q10, q8, d3[1]
	WORD $0xf3e261e3 // vmla.f32 q11, q9, d3[1]
	WORD $0xf2644fc8 // vmin.f32 q10, q10, q4
	WORD $0xf2666fc8 // vmin.f32 q11, q11, q4
	WORD $0xf4424286 // vst1.32 {d20-d23}, [r2], r6
	WORD $0xf401428d // vst1.32 {d4-d7}, [r1]!
	// End
	SUB.S $8, R0
	BNE loop
	RET

TEXT ·smoothVector(SB), NOSPLIT, $0-48
	MOVW second_len+4(FP), R0
	SPAN(8, done+44(FP))
	MOVW second_base+0(FP), R1
	MOVW first_base+12(FP), R2
	MOVW x_base+24(FP), R3
	ADD $4, R3, R4
	MOVW rate+36(FP), R5
	WORD $0xeea05b10 // vdup.32 q0, r5
	MOVW floor+40(FP), R5
	WORD $0xeea25b10 // vdup.32 q1, r5
loop:
	// Timed: Smooth, 8 channels
	WORD $0xf423428d // vld1.32 {d4-d7}, [r3]!
	WORD $0xf464028d // vld1.32 {d16-d19}, [r4]!
	WORD $0xf462428f // vld1.32 {d20-d23}, [r2]
	WORD $0xf461828f // vld1.32 {d24-d27}, [r1]
	WORD $0xf2244d60 // vsub.f32 q2, q2, q8
	WORD $0xf2266d62 // vsub.f32 q3, q3, q9
	WORD $0xf2640de8 // vsub.f32 q8, q10, q12
	WORD $0xf2662dea // vsub.f32 q9, q11, q13
	WORD $0xf2044f42 // vmax.f32 q2, q2, q1
	WORD $0xf2066f42 // vmax.f32 q3, q3, q1
	WORD $0xf2408dd0 // vmla.f32 q12, q8, q0
	WORD $0xf242add0 // vmla.f32 q13, q9, q0
	WORD $0xf2244d64 // vsub.f32 q2, q2, q10
	WORD $0xf2266d66 // vsub.f32 q3, q3, q11
	WORD $0xf2444d50 // vmla.f32 q10, q2, q0
	WORD $0xf2466d50 // vmla.f32 q11, q3, q0
	WORD $0xf441828d // vst1.32 {d24-d27}, [r1]!
	WORD $0xf442428d // vst1.32 {d20-d23}, [r2]!
	// End
	SUB.S $8, R0
	BNE loop
	RET
