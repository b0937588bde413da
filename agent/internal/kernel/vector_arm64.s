// Code generated from arm64.tmpl. DO NOT EDIT.

// NEON kernels for 64-bit ARM. They follow the 32-bit ones, with larger tiles.

#include "textflag.h"

// SPAN returns at once, with nothing done, on the plain level or if the count in R0 is under one
// step. Otherwise it rounds R0 down to whole steps, which is how many will be done.
#define SPAN(step, result) \
	MOVBU ·level(SB), R1 \
	MUL R1, R0 \
	AND $-step, R0 \
	MOVD R0, result \
	CBNZ R0, 2(PC) \
	RET

TEXT ·maskVector(SB), NOSPLIT, $0-104
	MOVD bias_len+80(FP), R0
	LSL $2, R0, R9 // from one channel's weights to the next
	SPAN(16, done+96(FP))
	MOVD beats_base+0(FP), R1
	MOVD weights_base+48(FP), R2
	MOVD bias_base+72(FP), R3
nodes:
	MOVD inputs_base+24(FP), R4
	MOVD inputs_len+32(FP), R5
	MOVD R2, R6
	WORD $0x4cdf2860 // ld1 {v0.4s-v3.4s}, [x3], #64
channel:
	WORD $0x4ddfc888 // ld1r {v8.4s}, [x4], #4
	WORD $0x4cc928c4 // ld1 {v4.4s-v7.4s}, [x6], x9
	WORD $0x6e28dc84 // fmul v4.4s, v4.4s, v8.4s
	WORD $0x4e24d400 // fadd v0.4s, v0.4s, v4.4s
	WORD $0x6e28dca5 // fmul v5.4s, v5.4s, v8.4s
	WORD $0x4e25d421 // fadd v1.4s, v1.4s, v5.4s
	WORD $0x6e28dcc6 // fmul v6.4s, v6.4s, v8.4s
	WORD $0x4e26d442 // fadd v2.4s, v2.4s, v6.4s
	WORD $0x6e28dce7 // fmul v7.4s, v7.4s, v8.4s
	WORD $0x4e27d463 // fadd v3.4s, v3.4s, v7.4s
	SUBS $1, R5
	BNE channel
	WORD $0x4e21a800 // fcvtns v0.4s, v0.4s
	WORD $0x0e614800 // sqxtn v0.4h, v0.4s
	WORD $0x2f10a400 // uxtl v0.4s, v0.4h
	WORD $0x4e21a821 // fcvtns v1.4s, v1.4s
	WORD $0x0e614821 // sqxtn v1.4h, v1.4s
	WORD $0x2f10a421 // uxtl v1.4s, v1.4h
	WORD $0x4e21a842 // fcvtns v2.4s, v2.4s
	WORD $0x0e614842 // sqxtn v2.4h, v2.4s
	WORD $0x2f10a442 // uxtl v2.4s, v2.4h
	WORD $0x4e21a863 // fcvtns v3.4s, v3.4s
	WORD $0x0e614863 // sqxtn v3.4h, v3.4s
	WORD $0x2f10a463 // uxtl v3.4s, v3.4h
	WORD $0x4c9f2820 // st1 {v0.4s-v3.4s}, [x1], #64
	ADD $64, R2
	SUBS $16, R0
	BNE nodes
	RET

TEXT ·halfVector(SB), NOSPLIT, $0-64
	MOVD beats_len+32(FP), R0
	SPAN(8, done+56(FP))
	MOVD dst_base+0(FP), R1
	MOVD beats_base+24(FP), R2
	MOVWU shift+48(FP), R3
	WORD $0x4e020c62 // dup v2.8h, w3
	WORD $0x4e628c42 // cmtst v2.8h, v2.8h, v2.8h // all ones for the high half
loop:
	WORD $0x4cdf8440 // ld2 {v0.8h, v1.8h}, [x2], #32
	WORD $0x6ea21c20 // bit v0.16b, v1.16b, v2.16b
	WORD $0x3c810420 // str q0, [x1], #16
	SUBS $8, R0
	BNE loop
	RET

TEXT ·joinVector(SB), NOSPLIT, $0-80
	MOVD beats_len+8(FP), R0
	SPAN(8, done+72(FP))
	MOVD beats_base+0(FP), R1
	MOVD low_base+24(FP), R2
	MOVD high_base+48(FP), R3
loop:
	WORD $0x3cc10440 // ldr q0, [x2], #16
	WORD $0x3cc10461 // ldr q1, [x3], #16
	WORD $0x4c9f8420 // st2 {v0.8h, v1.8h}, [x1], #32
	SUBS $8, R0
	BNE loop
	RET

TEXT ·spanVector(SB), NOSPLIT, $0-32
	MOVD beats_len+8(FP), R0
	SPAN(16, done+24(FP))
	MOVD beats_base+0(FP), R1
	MOVD ZR, R2
	WORD $0x4d60c424 // ld2r {v4.8h, v5.8h}, [x1]
loop:
	WORD $0x4cdf8420 // ld2 {v0.8h, v1.8h}, [x1], #32
	WORD $0x4cdf8422 // ld2 {v2.8h, v3.8h}, [x1], #32
	WORD $0x6e658c21 // cmeq v1.8h, v1.8h, v5.8h
	WORD $0x6e658c63 // cmeq v3.8h, v3.8h, v5.8h
	WORD $0x4e231c21 // and v1.16b, v1.16b, v3.16b
	WORD $0x6e71a821 // uminv h1, v1.8h
	WORD $0x1e260023 // fmov w3, s1
	CBZ R3, found
	ADD $16, R2
	CMP R0, R2
	BNE loop
found:
	MOVD R2, done+24(FP)
	RET

TEXT ·affineVector(SB), NOSPLIT, $0-96
	MOVD ZR, clipped+88(FP)
	MOVD dst_len+8(FP), R0
	SPAN(8, done+80(FP))
	MOVD dst_base+0(FP), R1
	MOVD x_base+24(FP), R2
	MOVD add_base+48(FP), R3
	MOVW gain+72(FP), R4
	MOVW offset+76(FP), R5
	WORD $0x4e040c84 // dup v4.4s, w4
	WORD $0x4e040ca5 // dup v5.4s, w5
	WORD $0x4f00043e // movi v30.4s, #1
	WORD $0x4f00041f // movi v31.4s, #0
loop:
	WORD $0x3cc10441 // ldr q1, [x2], #16
	WORD $0x2e613820 // shll v0.4s, v1.4h, #16
	WORD $0x6e613821 // shll2 v1.4s, v1.8h, #16
	WORD $0x6ea4b400 // sqrdmulh v0.4s, v0.4s, v4.4s
	WORD $0x4ea58400 // add v0.4s, v0.4s, v5.4s
	WORD $0x6ea4b421 // sqrdmulh v1.4s, v1.4s, v4.4s
	WORD $0x4ea58421 // add v1.4s, v1.4s, v5.4s
	CBZ R3, alone
	WORD $0x3cc10462 // ldr q2, [x3], #16
	WORD $0x0e621000 // saddw v0.4s, v0.4s, v2.4h
	WORD $0x4e621021 // saddw2 v1.4s, v1.4s, v2.8h
alone:
	WORD $0x0e614802 // sqxtn v2.4h, v0.4s
	WORD $0x4e614822 // sqxtn2 v2.8h, v1.4s
	WORD $0x6e3e1c00 // eor v0.16b, v0.16b, v30.16b
	WORD $0x6e3e1c21 // eor v1.16b, v1.16b, v30.16b
	WORD $0x0e614800 // sqxtn v0.4h, v0.4s
	WORD $0x4e614820 // sqxtn2 v0.8h, v1.4s
	WORD $0x6e628c00 // cmeq v0.8h, v0.8h, v2.8h
	WORD $0x4e60681f // sadalp v31.4s, v0.8h
	WORD $0x3c810422 // str q2, [x1], #16
	SUBS $8, R0
	BNE loop
	WORD $0x4eb03be0 // saddlv d0, v31.4s
	WORD $0x9e660000 // fmov x0, d0
	NEG R0, R0
	MOVD R0, clipped+88(FP)
	RET

// A tile is 32 outputs. V8 to V15 hold their sums, and V16 to V23 the whole parts of earlier runs.
TEXT ·firVector(SB), NOSPLIT, $0-88
	MOVD ZR, clipped+80(FP)
	MOVD dst_len+8(FP), R0
	SPAN(32, done+72(FP))
	MOVD dst_base+0(FP), R1
	MOVD x_base+24(FP), R2
	WORD $0x4f01c7fd // movi v29.4s, #0x3f, msl #8 // the fraction's 14 bits
	WORD $0x4f00043e // movi v30.4s, #1
	WORD $0x4f00041f // movi v31.4s, #0
tile:
	WORD $0x4f012408 // movi v8.4s, #0x20, lsl #8 // a half
	WORD $0x4f000410 // movi v16.4s, #0
	WORD $0x4f012409 // movi v9.4s, #0x20, lsl #8 // a half
	WORD $0x4f000411 // movi v17.4s, #0
	WORD $0x4f01240a // movi v10.4s, #0x20, lsl #8 // a half
	WORD $0x4f000412 // movi v18.4s, #0
	WORD $0x4f01240b // movi v11.4s, #0x20, lsl #8 // a half
	WORD $0x4f000413 // movi v19.4s, #0
	WORD $0x4f01240c // movi v12.4s, #0x20, lsl #8 // a half
	WORD $0x4f000414 // movi v20.4s, #0
	WORD $0x4f01240d // movi v13.4s, #0x20, lsl #8 // a half
	WORD $0x4f000415 // movi v21.4s, #0
	WORD $0x4f01240e // movi v14.4s, #0x20, lsl #8 // a half
	WORD $0x4f000416 // movi v22.4s, #0
	WORD $0x4f01240f // movi v15.4s, #0x20, lsl #8 // a half
	WORD $0x4f000417 // movi v23.4s, #0
	MOVD steps_base+48(FP), R3
	MOVW.P 4(R3), R4
step:
	MOVW.P 4(R3), R5
	WORD $0xfc408464 // ldr d4, [x3], #8
	ADD R5<<1, R2, R5
	WORD $0x4cdf84a0 // ld2 {v0.8h, v1.8h}, [x5], #32
	WORD $0x4c4084a2 // ld2 {v2.8h, v3.8h}, [x5]
	WORD $0x0f442008 // smlal v8.4s, v0.4h, v4.h[0]
	WORD $0x4f442009 // smlal2 v9.4s, v0.8h, v4.h[0]
	WORD $0x0f64200a // smlal v10.4s, v0.4h, v4.h[2]
	WORD $0x4f64200b // smlal2 v11.4s, v0.8h, v4.h[2]
	WORD $0x0f44204c // smlal v12.4s, v2.4h, v4.h[0]
	WORD $0x4f44204d // smlal2 v13.4s, v2.8h, v4.h[0]
	WORD $0x0f64204e // smlal v14.4s, v2.4h, v4.h[2]
	WORD $0x4f64204f // smlal2 v15.4s, v2.8h, v4.h[2]
	WORD $0x0f542028 // smlal v8.4s, v1.4h, v4.h[1]
	WORD $0x4f542029 // smlal2 v9.4s, v1.8h, v4.h[1]
	WORD $0x0f74202a // smlal v10.4s, v1.4h, v4.h[3]
	WORD $0x4f74202b // smlal2 v11.4s, v1.8h, v4.h[3]
	WORD $0x0f54206c // smlal v12.4s, v3.4h, v4.h[1]
	WORD $0x4f54206d // smlal2 v13.4s, v3.8h, v4.h[1]
	WORD $0x0f74206e // smlal v14.4s, v3.4h, v4.h[3]
	WORD $0x4f74206f // smlal2 v15.4s, v3.8h, v4.h[3]
	SUBS $1, R4
	BNE step
	WORD $0x4f321510 // ssra v16.4s, v8.4s, #14
	WORD $0x4e3d1d08 // and v8.16b, v8.16b, v29.16b
	WORD $0x4f321531 // ssra v17.4s, v9.4s, #14
	WORD $0x4e3d1d29 // and v9.16b, v9.16b, v29.16b
	WORD $0x4f321552 // ssra v18.4s, v10.4s, #14
	WORD $0x4e3d1d4a // and v10.16b, v10.16b, v29.16b
	WORD $0x4f321573 // ssra v19.4s, v11.4s, #14
	WORD $0x4e3d1d6b // and v11.16b, v11.16b, v29.16b
	WORD $0x4f321594 // ssra v20.4s, v12.4s, #14
	WORD $0x4e3d1d8c // and v12.16b, v12.16b, v29.16b
	WORD $0x4f3215b5 // ssra v21.4s, v13.4s, #14
	WORD $0x4e3d1dad // and v13.16b, v13.16b, v29.16b
	WORD $0x4f3215d6 // ssra v22.4s, v14.4s, #14
	WORD $0x4e3d1dce // and v14.16b, v14.16b, v29.16b
	WORD $0x4f3215f7 // ssra v23.4s, v15.4s, #14
	WORD $0x4e3d1def // and v15.16b, v15.16b, v29.16b
	MOVW.P 4(R3), R4
	CBNZ R4, step
	WORD $0x4e923a00 // zip1 v0.4s, v16.4s, v18.4s
	WORD $0x4e927a01 // zip2 v1.4s, v16.4s, v18.4s
	WORD $0x0e614802 // sqxtn v2.4h, v0.4s
	WORD $0x4e614822 // sqxtn2 v2.8h, v1.4s
	WORD $0x6e3e1c00 // eor v0.16b, v0.16b, v30.16b
	WORD $0x6e3e1c21 // eor v1.16b, v1.16b, v30.16b
	WORD $0x0e614800 // sqxtn v0.4h, v0.4s
	WORD $0x4e614820 // sqxtn2 v0.8h, v1.4s
	WORD $0x6e628c00 // cmeq v0.8h, v0.8h, v2.8h
	WORD $0x4e60681f // sadalp v31.4s, v0.8h
	WORD $0x3c810422 // str q2, [x1], #16
	WORD $0x4e933a20 // zip1 v0.4s, v17.4s, v19.4s
	WORD $0x4e937a21 // zip2 v1.4s, v17.4s, v19.4s
	WORD $0x0e614802 // sqxtn v2.4h, v0.4s
	WORD $0x4e614822 // sqxtn2 v2.8h, v1.4s
	WORD $0x6e3e1c00 // eor v0.16b, v0.16b, v30.16b
	WORD $0x6e3e1c21 // eor v1.16b, v1.16b, v30.16b
	WORD $0x0e614800 // sqxtn v0.4h, v0.4s
	WORD $0x4e614820 // sqxtn2 v0.8h, v1.4s
	WORD $0x6e628c00 // cmeq v0.8h, v0.8h, v2.8h
	WORD $0x4e60681f // sadalp v31.4s, v0.8h
	WORD $0x3c810422 // str q2, [x1], #16
	WORD $0x4e963a80 // zip1 v0.4s, v20.4s, v22.4s
	WORD $0x4e967a81 // zip2 v1.4s, v20.4s, v22.4s
	WORD $0x0e614802 // sqxtn v2.4h, v0.4s
	WORD $0x4e614822 // sqxtn2 v2.8h, v1.4s
	WORD $0x6e3e1c00 // eor v0.16b, v0.16b, v30.16b
	WORD $0x6e3e1c21 // eor v1.16b, v1.16b, v30.16b
	WORD $0x0e614800 // sqxtn v0.4h, v0.4s
	WORD $0x4e614820 // sqxtn2 v0.8h, v1.4s
	WORD $0x6e628c00 // cmeq v0.8h, v0.8h, v2.8h
	WORD $0x4e60681f // sadalp v31.4s, v0.8h
	WORD $0x3c810422 // str q2, [x1], #16
	WORD $0x4e973aa0 // zip1 v0.4s, v21.4s, v23.4s
	WORD $0x4e977aa1 // zip2 v1.4s, v21.4s, v23.4s
	WORD $0x0e614802 // sqxtn v2.4h, v0.4s
	WORD $0x4e614822 // sqxtn2 v2.8h, v1.4s
	WORD $0x6e3e1c00 // eor v0.16b, v0.16b, v30.16b
	WORD $0x6e3e1c21 // eor v1.16b, v1.16b, v30.16b
	WORD $0x0e614800 // sqxtn v0.4h, v0.4s
	WORD $0x4e614820 // sqxtn2 v0.8h, v1.4s
	WORD $0x6e628c00 // cmeq v0.8h, v0.8h, v2.8h
	WORD $0x4e60681f // sadalp v31.4s, v0.8h
	WORD $0x3c810422 // str q2, [x1], #16
	ADD $64, R2
	SUBS $32, R0
	BNE tile
	WORD $0x4eb03be0 // saddlv d0, v31.4s
	WORD $0x9e660000 // fmov x0, d0
	NEG R0, R0
	MOVD R0, clipped+80(FP)
	RET

TEXT ·dotsVector(SB), NOSPLIT, $0-64
	MOVD ZR, sum+56(FP)
	MOVD weights_len+32(FP), R0
	SPAN(8, done+48(FP))
	MOVD row_base+0(FP), R1
	MOVD weights_base+24(FP), R2
	WORD $0x4f000404 // movi v4.4s, #0
	WORD $0x4f000405 // movi v5.4s, #0
	WORD $0x4f000406 // movi v6.4s, #0
	WORD $0x4f000407 // movi v7.4s, #0
loop:
	WORD $0x3cc10421 // ldr q1, [x1], #16
	WORD $0xacc10c42 // ldp q2, q3, [x2], #32
	WORD $0x0f10a420 // sxtl v0.4s, v1.4h
	WORD $0x4f10a421 // sxtl2 v1.4s, v1.8h
	WORD $0x0ea28004 // smlal v4.2d, v0.2s, v2.2s
	WORD $0x4ea28005 // smlal2 v5.2d, v0.4s, v2.4s
	WORD $0x0ea38026 // smlal v6.2d, v1.2s, v3.2s
	WORD $0x4ea38027 // smlal2 v7.2d, v1.4s, v3.4s
	SUBS $8, R0
	BNE loop
	WORD $0x4ee58484 // add v4.2d, v4.2d, v5.2d
	WORD $0x4ee68484 // add v4.2d, v4.2d, v6.2d
	WORD $0x4ee78484 // add v4.2d, v4.2d, v7.2d
	WORD $0x5ef1b880 // addp d0, v4.2d
	FMOVD F0, sum+56(FP)
	RET

// A tile is 12 columns of a by 4 of b. V8 to V19 sum a·b, and V20 to V31 sum a·(b>>8).
TEXT ·gramVector(SB), NOSPLIT, $0-104
	MOVD cols+72(FP), R0
	SPAN(4, done+96(FP))
	MOVD sums_base+0(FP), R1
	MOVD b_base+48(FP), R3
	MOVD stride+80(FP), R4
	LSL $2, R4
	LSL $3, R0, R5 // from one row of sums to the next
tile:
	WORD $0x6f00e408 // movi v8.2d, #0
	WORD $0x6f00e409 // movi v9.2d, #0
	WORD $0x6f00e40a // movi v10.2d, #0
	WORD $0x6f00e40b // movi v11.2d, #0
	WORD $0x6f00e40c // movi v12.2d, #0
	WORD $0x6f00e40d // movi v13.2d, #0
	WORD $0x6f00e40e // movi v14.2d, #0
	WORD $0x6f00e40f // movi v15.2d, #0
	WORD $0x6f00e410 // movi v16.2d, #0
	WORD $0x6f00e411 // movi v17.2d, #0
	WORD $0x6f00e412 // movi v18.2d, #0
	WORD $0x6f00e413 // movi v19.2d, #0
	WORD $0x6f00e414 // movi v20.2d, #0
	WORD $0x6f00e415 // movi v21.2d, #0
	WORD $0x6f00e416 // movi v22.2d, #0
	WORD $0x6f00e417 // movi v23.2d, #0
	WORD $0x6f00e418 // movi v24.2d, #0
	WORD $0x6f00e419 // movi v25.2d, #0
	WORD $0x6f00e41a // movi v26.2d, #0
	WORD $0x6f00e41b // movi v27.2d, #0
	WORD $0x6f00e41c // movi v28.2d, #0
	WORD $0x6f00e41d // movi v29.2d, #0
	WORD $0x6f00e41e // movi v30.2d, #0
	WORD $0x6f00e41f // movi v31.2d, #0
	MOVD a_base+24(FP), R6
	MOVD R3, R7
	MOVD depth+88(FP), R8
step:
	WORD $0x0cc484e4 // ld2 {v4.4h, v5.4h}, [x7], x4
	WORD $0x4cc464c0 // ld1 {v0.8h-v2.8h}, [x6], x4
	WORD $0x0f180486 // sshr v6.4h, v4.4h, #8
	WORD $0x0f1804a7 // sshr v7.4h, v5.4h, #8
	WORD $0x0f402088 // smlal v8.4s, v4.4h, v0.h[0]
	WORD $0x0f602089 // smlal v9.4s, v4.4h, v0.h[2]
	WORD $0x0f40288a // smlal v10.4s, v4.4h, v0.h[4]
	WORD $0x0f60288b // smlal v11.4s, v4.4h, v0.h[6]
	WORD $0x0f41208c // smlal v12.4s, v4.4h, v1.h[0]
	WORD $0x0f61208d // smlal v13.4s, v4.4h, v1.h[2]
	WORD $0x0f41288e // smlal v14.4s, v4.4h, v1.h[4]
	WORD $0x0f61288f // smlal v15.4s, v4.4h, v1.h[6]
	WORD $0x0f422090 // smlal v16.4s, v4.4h, v2.h[0]
	WORD $0x0f622091 // smlal v17.4s, v4.4h, v2.h[2]
	WORD $0x0f422892 // smlal v18.4s, v4.4h, v2.h[4]
	WORD $0x0f622893 // smlal v19.4s, v4.4h, v2.h[6]
	WORD $0x0f4020d4 // smlal v20.4s, v6.4h, v0.h[0]
	WORD $0x0f6020d5 // smlal v21.4s, v6.4h, v0.h[2]
	WORD $0x0f4028d6 // smlal v22.4s, v6.4h, v0.h[4]
	WORD $0x0f6028d7 // smlal v23.4s, v6.4h, v0.h[6]
	WORD $0x0f4120d8 // smlal v24.4s, v6.4h, v1.h[0]
	WORD $0x0f6120d9 // smlal v25.4s, v6.4h, v1.h[2]
	WORD $0x0f4128da // smlal v26.4s, v6.4h, v1.h[4]
	WORD $0x0f6128db // smlal v27.4s, v6.4h, v1.h[6]
	WORD $0x0f4220dc // smlal v28.4s, v6.4h, v2.h[0]
	WORD $0x0f6220dd // smlal v29.4s, v6.4h, v2.h[2]
	WORD $0x0f4228de // smlal v30.4s, v6.4h, v2.h[4]
	WORD $0x0f6228df // smlal v31.4s, v6.4h, v2.h[6]
	WORD $0x0f5020a8 // smlal v8.4s, v5.4h, v0.h[1]
	WORD $0x0f7020a9 // smlal v9.4s, v5.4h, v0.h[3]
	WORD $0x0f5028aa // smlal v10.4s, v5.4h, v0.h[5]
	WORD $0x0f7028ab // smlal v11.4s, v5.4h, v0.h[7]
	WORD $0x0f5120ac // smlal v12.4s, v5.4h, v1.h[1]
	WORD $0x0f7120ad // smlal v13.4s, v5.4h, v1.h[3]
	WORD $0x0f5128ae // smlal v14.4s, v5.4h, v1.h[5]
	WORD $0x0f7128af // smlal v15.4s, v5.4h, v1.h[7]
	WORD $0x0f5220b0 // smlal v16.4s, v5.4h, v2.h[1]
	WORD $0x0f7220b1 // smlal v17.4s, v5.4h, v2.h[3]
	WORD $0x0f5228b2 // smlal v18.4s, v5.4h, v2.h[5]
	WORD $0x0f7228b3 // smlal v19.4s, v5.4h, v2.h[7]
	WORD $0x0f5020f4 // smlal v20.4s, v7.4h, v0.h[1]
	WORD $0x0f7020f5 // smlal v21.4s, v7.4h, v0.h[3]
	WORD $0x0f5028f6 // smlal v22.4s, v7.4h, v0.h[5]
	WORD $0x0f7028f7 // smlal v23.4s, v7.4h, v0.h[7]
	WORD $0x0f5120f8 // smlal v24.4s, v7.4h, v1.h[1]
	WORD $0x0f7120f9 // smlal v25.4s, v7.4h, v1.h[3]
	WORD $0x0f5128fa // smlal v26.4s, v7.4h, v1.h[5]
	WORD $0x0f7128fb // smlal v27.4s, v7.4h, v1.h[7]
	WORD $0x0f5220fc // smlal v28.4s, v7.4h, v2.h[1]
	WORD $0x0f7220fd // smlal v29.4s, v7.4h, v2.h[3]
	WORD $0x0f5228fe // smlal v30.4s, v7.4h, v2.h[5]
	WORD $0x0f7228ff // smlal v31.4s, v7.4h, v2.h[7]
	SUBS $1, R8
	BNE step
	MOVD R1, R9
	WORD $0x4f002426 // movi v6.4s, #1, lsl #8
	WORD $0x6ea69688 // mls v8.4s, v20.4s, v6.4s
	WORD $0xad400520 // ldp q0, q1, [x9]
	WORD $0x0ea81000 // saddw v0.2d, v0.2d, v8.2s
	WORD $0x4ea81021 // saddw2 v1.2d, v1.2d, v8.4s
	WORD $0x0ea68280 // smlal v0.2d, v20.2s, v6.2s
	WORD $0x4ea68281 // smlal2 v1.2d, v20.4s, v6.4s
	WORD $0x4c85ad20 // st1 {v0.2d, v1.2d}, [x9], x5
	WORD $0x6ea696a9 // mls v9.4s, v21.4s, v6.4s
	WORD $0xad400520 // ldp q0, q1, [x9]
	WORD $0x0ea91000 // saddw v0.2d, v0.2d, v9.2s
	WORD $0x4ea91021 // saddw2 v1.2d, v1.2d, v9.4s
	WORD $0x0ea682a0 // smlal v0.2d, v21.2s, v6.2s
	WORD $0x4ea682a1 // smlal2 v1.2d, v21.4s, v6.4s
	WORD $0x4c85ad20 // st1 {v0.2d, v1.2d}, [x9], x5
	WORD $0x6ea696ca // mls v10.4s, v22.4s, v6.4s
	WORD $0xad400520 // ldp q0, q1, [x9]
	WORD $0x0eaa1000 // saddw v0.2d, v0.2d, v10.2s
	WORD $0x4eaa1021 // saddw2 v1.2d, v1.2d, v10.4s
	WORD $0x0ea682c0 // smlal v0.2d, v22.2s, v6.2s
	WORD $0x4ea682c1 // smlal2 v1.2d, v22.4s, v6.4s
	WORD $0x4c85ad20 // st1 {v0.2d, v1.2d}, [x9], x5
	WORD $0x6ea696eb // mls v11.4s, v23.4s, v6.4s
	WORD $0xad400520 // ldp q0, q1, [x9]
	WORD $0x0eab1000 // saddw v0.2d, v0.2d, v11.2s
	WORD $0x4eab1021 // saddw2 v1.2d, v1.2d, v11.4s
	WORD $0x0ea682e0 // smlal v0.2d, v23.2s, v6.2s
	WORD $0x4ea682e1 // smlal2 v1.2d, v23.4s, v6.4s
	WORD $0x4c85ad20 // st1 {v0.2d, v1.2d}, [x9], x5
	WORD $0x6ea6970c // mls v12.4s, v24.4s, v6.4s
	WORD $0xad400520 // ldp q0, q1, [x9]
	WORD $0x0eac1000 // saddw v0.2d, v0.2d, v12.2s
	WORD $0x4eac1021 // saddw2 v1.2d, v1.2d, v12.4s
	WORD $0x0ea68300 // smlal v0.2d, v24.2s, v6.2s
	WORD $0x4ea68301 // smlal2 v1.2d, v24.4s, v6.4s
	WORD $0x4c85ad20 // st1 {v0.2d, v1.2d}, [x9], x5
	WORD $0x6ea6972d // mls v13.4s, v25.4s, v6.4s
	WORD $0xad400520 // ldp q0, q1, [x9]
	WORD $0x0ead1000 // saddw v0.2d, v0.2d, v13.2s
	WORD $0x4ead1021 // saddw2 v1.2d, v1.2d, v13.4s
	WORD $0x0ea68320 // smlal v0.2d, v25.2s, v6.2s
	WORD $0x4ea68321 // smlal2 v1.2d, v25.4s, v6.4s
	WORD $0x4c85ad20 // st1 {v0.2d, v1.2d}, [x9], x5
	WORD $0x6ea6974e // mls v14.4s, v26.4s, v6.4s
	WORD $0xad400520 // ldp q0, q1, [x9]
	WORD $0x0eae1000 // saddw v0.2d, v0.2d, v14.2s
	WORD $0x4eae1021 // saddw2 v1.2d, v1.2d, v14.4s
	WORD $0x0ea68340 // smlal v0.2d, v26.2s, v6.2s
	WORD $0x4ea68341 // smlal2 v1.2d, v26.4s, v6.4s
	WORD $0x4c85ad20 // st1 {v0.2d, v1.2d}, [x9], x5
	WORD $0x6ea6976f // mls v15.4s, v27.4s, v6.4s
	WORD $0xad400520 // ldp q0, q1, [x9]
	WORD $0x0eaf1000 // saddw v0.2d, v0.2d, v15.2s
	WORD $0x4eaf1021 // saddw2 v1.2d, v1.2d, v15.4s
	WORD $0x0ea68360 // smlal v0.2d, v27.2s, v6.2s
	WORD $0x4ea68361 // smlal2 v1.2d, v27.4s, v6.4s
	WORD $0x4c85ad20 // st1 {v0.2d, v1.2d}, [x9], x5
	WORD $0x6ea69790 // mls v16.4s, v28.4s, v6.4s
	WORD $0xad400520 // ldp q0, q1, [x9]
	WORD $0x0eb01000 // saddw v0.2d, v0.2d, v16.2s
	WORD $0x4eb01021 // saddw2 v1.2d, v1.2d, v16.4s
	WORD $0x0ea68380 // smlal v0.2d, v28.2s, v6.2s
	WORD $0x4ea68381 // smlal2 v1.2d, v28.4s, v6.4s
	WORD $0x4c85ad20 // st1 {v0.2d, v1.2d}, [x9], x5
	WORD $0x6ea697b1 // mls v17.4s, v29.4s, v6.4s
	WORD $0xad400520 // ldp q0, q1, [x9]
	WORD $0x0eb11000 // saddw v0.2d, v0.2d, v17.2s
	WORD $0x4eb11021 // saddw2 v1.2d, v1.2d, v17.4s
	WORD $0x0ea683a0 // smlal v0.2d, v29.2s, v6.2s
	WORD $0x4ea683a1 // smlal2 v1.2d, v29.4s, v6.4s
	WORD $0x4c85ad20 // st1 {v0.2d, v1.2d}, [x9], x5
	WORD $0x6ea697d2 // mls v18.4s, v30.4s, v6.4s
	WORD $0xad400520 // ldp q0, q1, [x9]
	WORD $0x0eb21000 // saddw v0.2d, v0.2d, v18.2s
	WORD $0x4eb21021 // saddw2 v1.2d, v1.2d, v18.4s
	WORD $0x0ea683c0 // smlal v0.2d, v30.2s, v6.2s
	WORD $0x4ea683c1 // smlal2 v1.2d, v30.4s, v6.4s
	WORD $0x4c85ad20 // st1 {v0.2d, v1.2d}, [x9], x5
	WORD $0x6ea697f3 // mls v19.4s, v31.4s, v6.4s
	WORD $0xad400520 // ldp q0, q1, [x9]
	WORD $0x0eb31000 // saddw v0.2d, v0.2d, v19.2s
	WORD $0x4eb31021 // saddw2 v1.2d, v1.2d, v19.4s
	WORD $0x0ea683e0 // smlal v0.2d, v31.2s, v6.2s
	WORD $0x4ea683e1 // smlal2 v1.2d, v31.4s, v6.4s
	WORD $0x4c85ad20 // st1 {v0.2d, v1.2d}, [x9], x5
	ADD $32, R1
	ADD $16, R3
	SUBS $4, R0
	BNE tile
	RET

TEXT ·dotVector(SB), NOSPLIT, $0-64
	MOVD ZR, sum+56(FP)
	MOVD a_len+8(FP), R0
	SPAN(8, done+48(FP))
	MOVD a_base+0(FP), R1
	MOVD b_base+24(FP), R2
	WORD $0x6f00e408 // movi v8.2d, #0
	WORD $0x6f00e409 // movi v9.2d, #0
	WORD $0x6f00e40a // movi v10.2d, #0
	WORD $0x6f00e40b // movi v11.2d, #0
loop:
	WORD $0x4cdf2c20 // ld1 {v0.2d-v3.2d}, [x1], #64
	WORD $0x4cdf2c44 // ld1 {v4.2d-v7.2d}, [x2], #64
	WORD $0x4e64cc08 // fmla v8.2d, v0.2d, v4.2d
	WORD $0x4e65cc29 // fmla v9.2d, v1.2d, v5.2d
	WORD $0x4e66cc4a // fmla v10.2d, v2.2d, v6.2d
	WORD $0x4e67cc6b // fmla v11.2d, v3.2d, v7.2d
	SUBS $8, R0
	BNE loop
	WORD $0x4e69d508 // fadd v8.2d, v8.2d, v9.2d
	WORD $0x4e6ad508 // fadd v8.2d, v8.2d, v10.2d
	WORD $0x4e6bd508 // fadd v8.2d, v8.2d, v11.2d
	WORD $0x7e70d900 // faddp d0, v8.2d
	FMOVD F0, sum+56(FP)
	RET

TEXT ·blendVector(SB), NOSPLIT, $0-72
	MOVD y_len+8(FP), R0
	SPAN(4, done+64(FP))
	MOVD y_base+0(FP), R1
	MOVD x_base+24(FP), R2
	FMOVD keep+48(FP), F4
	FMOVD a+56(FP), F5
loop:
	WORD $0xad400420 // ldp q0, q1, [x1]
	WORD $0xacc10c42 // ldp q2, q3, [x2], #32
	WORD $0x4fc49000 // fmul v0.2d, v0.2d, v4.d[0]
	WORD $0x4fc51040 // fmla v0.2d, v2.2d, v5.d[0]
	WORD $0x4fc49021 // fmul v1.2d, v1.2d, v4.d[0]
	WORD $0x4fc51061 // fmla v1.2d, v3.2d, v5.d[0]
	WORD $0xac810420 // stp q0, q1, [x1], #32
	SUBS $4, R0
	BNE loop
	RET

TEXT ·stripVector(SB), NOSPLIT, $0-136
	MOVD cols+104(FP), R0
	SPAN(4, done+128(FP))
	MOVD c_base+0(FP), R1
	MOVD b_base+48(FP), R3
	MOVD cStride+72(FP), R2
	MOVD aStep+88(FP), R5
	MOVD bStride+96(FP), R4
	FMOVD alpha+120(FP), F15
	MOVD ZR, R19 // The next registers hold the offset of each further row of a.
	MOVD aStride+80(FP), R6
	ADD R6<<3, R19, R20
	ADD R6<<3, R20, R21
	ADD R6<<3, R21, R22
	ADD R6<<3, R22, R23
	ADD R6<<3, R23, R24
	ADD R6<<3, R24, R25
	ADD R6<<3, R25, R26
tile:
	WORD $0x6f00e410 // movi v16.2d, #0
	WORD $0x6f00e411 // movi v17.2d, #0
	WORD $0x6f00e412 // movi v18.2d, #0
	WORD $0x6f00e413 // movi v19.2d, #0
	WORD $0x6f00e414 // movi v20.2d, #0
	WORD $0x6f00e415 // movi v21.2d, #0
	WORD $0x6f00e416 // movi v22.2d, #0
	WORD $0x6f00e417 // movi v23.2d, #0
	WORD $0x6f00e418 // movi v24.2d, #0
	WORD $0x6f00e419 // movi v25.2d, #0
	WORD $0x6f00e41a // movi v26.2d, #0
	WORD $0x6f00e41b // movi v27.2d, #0
	WORD $0x6f00e41c // movi v28.2d, #0
	WORD $0x6f00e41d // movi v29.2d, #0
	WORD $0x6f00e41e // movi v30.2d, #0
	WORD $0x6f00e41f // movi v31.2d, #0
	MOVD a_base+24(FP), R6
	MOVD R3, R7
	MOVD depth+112(FP), R8
term:
	WORD $0xad4004e0 // ldp q0, q1, [x7]
	WORD $0xfc7368c2 // ldr d2, [x6, x19]
	WORD $0x4fc21010 // fmla v16.2d, v0.2d, v2.d[0]
	WORD $0x4fc21031 // fmla v17.2d, v1.2d, v2.d[0]
	WORD $0xfc7468c3 // ldr d3, [x6, x20]
	WORD $0x4fc31012 // fmla v18.2d, v0.2d, v3.d[0]
	WORD $0x4fc31033 // fmla v19.2d, v1.2d, v3.d[0]
	WORD $0xfc7568c4 // ldr d4, [x6, x21]
	WORD $0x4fc41014 // fmla v20.2d, v0.2d, v4.d[0]
	WORD $0x4fc41035 // fmla v21.2d, v1.2d, v4.d[0]
	WORD $0xfc7668c5 // ldr d5, [x6, x22]
	WORD $0x4fc51016 // fmla v22.2d, v0.2d, v5.d[0]
	WORD $0x4fc51037 // fmla v23.2d, v1.2d, v5.d[0]
	WORD $0xfc7768c6 // ldr d6, [x6, x23]
	WORD $0x4fc61018 // fmla v24.2d, v0.2d, v6.d[0]
	WORD $0x4fc61039 // fmla v25.2d, v1.2d, v6.d[0]
	WORD $0xfc7868c7 // ldr d7, [x6, x24]
	WORD $0x4fc7101a // fmla v26.2d, v0.2d, v7.d[0]
	WORD $0x4fc7103b // fmla v27.2d, v1.2d, v7.d[0]
	WORD $0xfc7968c8 // ldr d8, [x6, x25]
	WORD $0x4fc8101c // fmla v28.2d, v0.2d, v8.d[0]
	WORD $0x4fc8103d // fmla v29.2d, v1.2d, v8.d[0]
	WORD $0xfc7a68c9 // ldr d9, [x6, x26]
	WORD $0x4fc9101e // fmla v30.2d, v0.2d, v9.d[0]
	WORD $0x4fc9103f // fmla v31.2d, v1.2d, v9.d[0]
	ADD R5<<3, R6
	ADD R4<<3, R7
	SUBS $1, R8
	BNE term
	MOVD R1, R9
	WORD $0xad400520 // ldp q0, q1, [x9]
	WORD $0x4fcf1200 // fmla v0.2d, v16.2d, v15.d[0]
	WORD $0x4fcf1221 // fmla v1.2d, v17.2d, v15.d[0]
	WORD $0xad000520 // stp q0, q1, [x9]
	ADD R2<<3, R9
	WORD $0xad400520 // ldp q0, q1, [x9]
	WORD $0x4fcf1240 // fmla v0.2d, v18.2d, v15.d[0]
	WORD $0x4fcf1261 // fmla v1.2d, v19.2d, v15.d[0]
	WORD $0xad000520 // stp q0, q1, [x9]
	ADD R2<<3, R9
	WORD $0xad400520 // ldp q0, q1, [x9]
	WORD $0x4fcf1280 // fmla v0.2d, v20.2d, v15.d[0]
	WORD $0x4fcf12a1 // fmla v1.2d, v21.2d, v15.d[0]
	WORD $0xad000520 // stp q0, q1, [x9]
	ADD R2<<3, R9
	WORD $0xad400520 // ldp q0, q1, [x9]
	WORD $0x4fcf12c0 // fmla v0.2d, v22.2d, v15.d[0]
	WORD $0x4fcf12e1 // fmla v1.2d, v23.2d, v15.d[0]
	WORD $0xad000520 // stp q0, q1, [x9]
	ADD R2<<3, R9
	WORD $0xad400520 // ldp q0, q1, [x9]
	WORD $0x4fcf1300 // fmla v0.2d, v24.2d, v15.d[0]
	WORD $0x4fcf1321 // fmla v1.2d, v25.2d, v15.d[0]
	WORD $0xad000520 // stp q0, q1, [x9]
	ADD R2<<3, R9
	WORD $0xad400520 // ldp q0, q1, [x9]
	WORD $0x4fcf1340 // fmla v0.2d, v26.2d, v15.d[0]
	WORD $0x4fcf1361 // fmla v1.2d, v27.2d, v15.d[0]
	WORD $0xad000520 // stp q0, q1, [x9]
	ADD R2<<3, R9
	WORD $0xad400520 // ldp q0, q1, [x9]
	WORD $0x4fcf1380 // fmla v0.2d, v28.2d, v15.d[0]
	WORD $0x4fcf13a1 // fmla v1.2d, v29.2d, v15.d[0]
	WORD $0xad000520 // stp q0, q1, [x9]
	ADD R2<<3, R9
	WORD $0xad400520 // ldp q0, q1, [x9]
	WORD $0x4fcf13c0 // fmla v0.2d, v30.2d, v15.d[0]
	WORD $0x4fcf13e1 // fmla v1.2d, v31.2d, v15.d[0]
	WORD $0xad000520 // stp q0, q1, [x9]
	ADD R2<<3, R9
	ADD $32, R1
	ADD $32, R3
	SUBS $4, R0
	BNE tile
	RET

TEXT ·rowVector(SB), NOSPLIT, $0-136
	MOVD cols+104(FP), R0
	SPAN(4, done+128(FP))
	MOVD c_base+0(FP), R1
	MOVD b_base+48(FP), R3
	MOVD cStride+72(FP), R2
	MOVD aStep+88(FP), R5
	MOVD bStride+96(FP), R4
	FMOVD alpha+120(FP), F15
	MOVD ZR, R19 // The next registers hold the offset of each further row of a.
	MOVD aStride+80(FP), R6
tile:
	WORD $0x6f00e410 // movi v16.2d, #0
	WORD $0x6f00e411 // movi v17.2d, #0
	MOVD a_base+24(FP), R6
	MOVD R3, R7
	MOVD depth+112(FP), R8
term:
	WORD $0xad4004e0 // ldp q0, q1, [x7]
	WORD $0xfc7368c2 // ldr d2, [x6, x19]
	WORD $0x4fc21010 // fmla v16.2d, v0.2d, v2.d[0]
	WORD $0x4fc21031 // fmla v17.2d, v1.2d, v2.d[0]
	ADD R5<<3, R6
	ADD R4<<3, R7
	SUBS $1, R8
	BNE term
	MOVD R1, R9
	WORD $0xad400520 // ldp q0, q1, [x9]
	WORD $0x4fcf1200 // fmla v0.2d, v16.2d, v15.d[0]
	WORD $0x4fcf1221 // fmla v1.2d, v17.2d, v15.d[0]
	WORD $0xad000520 // stp q0, q1, [x9]
	ADD R2<<3, R9
	ADD $32, R1
	ADD $32, R3
	SUBS $4, R0
	BNE tile
	RET

// The optics round every product before they add it, as their plain forms do.
TEXT ·waveVector(SB), NOSPLIT, $0-72
	MOVD dst_len+8(FP), R0
	SPAN(4, done+64(FP))
	MOVD dst_base+0(FP), R1
	MOVD codes_base+24(FP), R2
	MOVD wave+48(FP), R3
	MOVD terms+56(FP), R4
	WORD $0x4d60e864 // ld4r {v4.4s-v7.4s}, [x3] // the fields of a Wave
	WORD $0x4ddfe890 // ld3r {v16.4s-v18.4s}, [x4], #12
	WORD $0x4d40e893 // ld3r {v19.4s-v21.4s}, [x4]
loop:
	WORD $0xfc408440 // ldr d0, [x2], #8
	WORD $0x0f10a400 // sxtl v0.4s, v0.4h
	WORD $0x4e21d800 // scvtf v0.4s, v0.4s
	WORD $0x6e24dc00 // fmul v0.4s, v0.4s, v4.4s
	WORD $0x4e25d400 // fadd v0.4s, v0.4s, v5.4s
	WORD $0x4e218801 // frintn v1.4s, v0.4s
	WORD $0x4ea1d400 // fsub v0.4s, v0.4s, v1.4s
	WORD $0x6e20dc01 // fmul v1.4s, v0.4s, v0.4s
	WORD $0x4eb51ea2 // mov v2.16b, v21.16b
	WORD $0x6e21dc42 // fmul v2.4s, v2.4s, v1.4s
	WORD $0x4e34d442 // fadd v2.4s, v2.4s, v20.4s
	WORD $0x6e21dc42 // fmul v2.4s, v2.4s, v1.4s
	WORD $0x4e33d442 // fadd v2.4s, v2.4s, v19.4s
	WORD $0x6e21dc42 // fmul v2.4s, v2.4s, v1.4s
	WORD $0x4e32d442 // fadd v2.4s, v2.4s, v18.4s
	WORD $0x6e21dc42 // fmul v2.4s, v2.4s, v1.4s
	WORD $0x4e31d442 // fadd v2.4s, v2.4s, v17.4s
	WORD $0x6e21dc42 // fmul v2.4s, v2.4s, v1.4s
	WORD $0x4e30d442 // fadd v2.4s, v2.4s, v16.4s
	WORD $0x6e26dc00 // fmul v0.4s, v0.4s, v6.4s
	WORD $0x6e20dc42 // fmul v2.4s, v2.4s, v0.4s
	WORD $0x4e27d442 // fadd v2.4s, v2.4s, v7.4s
	WORD $0x3c810422 // str q2, [x1], #16
	SUBS $4, R0
	BNE loop
	RET

TEXT ·digitiseVector(SB), NOSPLIT, $0-104
	MOVD dst_len+8(FP), R0
	SPAN(8, done+96(FP))
	MOVD dst_base+0(FP), R1
	MOVD light_base+24(FP), R2
	MOVD noise_base+72(FP), R3
samples:
	MOVD taps_base+48(FP), R4
	MOVD taps_len+56(FP), R5
	MOVD R2, R6
	WORD $0xacc10460 // ldp q0, q1, [x3], #32
tap:
	WORD $0x4ddfc884 // ld1r {v4.4s}, [x4], #4
	WORD $0xad400cc2 // ldp q2, q3, [x6]
	WORD $0x6e24dc42 // fmul v2.4s, v2.4s, v4.4s
	WORD $0x4e22d400 // fadd v0.4s, v0.4s, v2.4s
	WORD $0x6e24dc63 // fmul v3.4s, v3.4s, v4.4s
	WORD $0x4e23d421 // fadd v1.4s, v1.4s, v3.4s
	ADD $4, R6
	SUBS $1, R5
	BNE tap
	WORD $0x4e21a800 // fcvtns v0.4s, v0.4s
	WORD $0x4e21a821 // fcvtns v1.4s, v1.4s
	WORD $0x0e614800 // sqxtn v0.4h, v0.4s
	WORD $0x4e614820 // sqxtn2 v0.8h, v1.4s
	WORD $0x3c810420 // str q0, [x1], #16
	ADD $32, R2
	SUBS $8, R0
	BNE samples
	RET

// V16 to V31 hold the generators' four words, for four lanes each.
TEXT ·gaussVector(SB), NOSPLIT, $0-48
	MOVD dst_len+8(FP), R0
	SPAN(16, done+40(FP))
	MOVD dst_base+0(FP), R1
	MOVD state+24(FP), R2
	FMOVS linear+32(FP), F4
	FMOVS cubic+36(FP), F5
	MOVD $-1530, R3
	WORD $0x4e040484 // dup v4.4s, v4.s[0]
	WORD $0x4e040c66 // dup v6.4s, w3
	WORD $0x4cdf2850 // ld1 {v16.4s-v19.4s}, [x2], #64
	WORD $0x4cdf2854 // ld1 {v20.4s-v23.4s}, [x2], #64
	WORD $0x4cdf2858 // ld1 {v24.4s-v27.4s}, [x2], #64
	WORD $0x4cdf285c // ld1 {v28.4s-v31.4s}, [x2], #64
loop:
	WORD $0x6f00e400 // movi v0.2d, #0
	WORD $0x4ebc8601 // add v1.4s, v16.4s, v28.4s
	WORD $0x6e206820 // uadalp v0.8h, v1.16b
	WORD $0x4f295681 // shl v1.4s, v20.4s, #9
	WORD $0x6e301f02 // eor v2.16b, v24.16b, v16.16b
	WORD $0x6e341f83 // eor v3.16b, v28.16b, v20.16b
	WORD $0x6e231e10 // eor v16.16b, v16.16b, v3.16b
	WORD $0x6e221e94 // eor v20.16b, v20.16b, v2.16b
	WORD $0x6e211c58 // eor v24.16b, v2.16b, v1.16b
	WORD $0x4f2b547c // shl v28.4s, v3.4s, #11
	WORD $0x6f2b447c // sri v28.4s, v3.4s, #21
	WORD $0x4ebc8601 // add v1.4s, v16.4s, v28.4s
	WORD $0x6e206820 // uadalp v0.8h, v1.16b
	WORD $0x4f295681 // shl v1.4s, v20.4s, #9
	WORD $0x6e301f02 // eor v2.16b, v24.16b, v16.16b
	WORD $0x6e341f83 // eor v3.16b, v28.16b, v20.16b
	WORD $0x6e231e10 // eor v16.16b, v16.16b, v3.16b
	WORD $0x6e221e94 // eor v20.16b, v20.16b, v2.16b
	WORD $0x6e211c58 // eor v24.16b, v2.16b, v1.16b
	WORD $0x4f2b547c // shl v28.4s, v3.4s, #11
	WORD $0x6f2b447c // sri v28.4s, v3.4s, #21
	WORD $0x4ebc8601 // add v1.4s, v16.4s, v28.4s
	WORD $0x6e206820 // uadalp v0.8h, v1.16b
	WORD $0x4f295681 // shl v1.4s, v20.4s, #9
	WORD $0x6e301f02 // eor v2.16b, v24.16b, v16.16b
	WORD $0x6e341f83 // eor v3.16b, v28.16b, v20.16b
	WORD $0x6e231e10 // eor v16.16b, v16.16b, v3.16b
	WORD $0x6e221e94 // eor v20.16b, v20.16b, v2.16b
	WORD $0x6e211c58 // eor v24.16b, v2.16b, v1.16b
	WORD $0x4f2b547c // shl v28.4s, v3.4s, #11
	WORD $0x6f2b447c // sri v28.4s, v3.4s, #21
	WORD $0x6e602800 // uaddlp v0.4s, v0.8h
	WORD $0x4ea68400 // add v0.4s, v0.4s, v6.4s
	WORD $0x4e21d800 // scvtf v0.4s, v0.4s
	WORD $0x6e20dc01 // fmul v1.4s, v0.4s, v0.4s
	WORD $0x4f859021 // fmul v1.4s, v1.4s, v5.s[0]
	WORD $0x4e24d421 // fadd v1.4s, v1.4s, v4.4s
	WORD $0x6e21dc00 // fmul v0.4s, v0.4s, v1.4s
	WORD $0x3c810420 // str q0, [x1], #16
	WORD $0x6f00e400 // movi v0.2d, #0
	WORD $0x4ebd8621 // add v1.4s, v17.4s, v29.4s
	WORD $0x6e206820 // uadalp v0.8h, v1.16b
	WORD $0x4f2956a1 // shl v1.4s, v21.4s, #9
	WORD $0x6e311f22 // eor v2.16b, v25.16b, v17.16b
	WORD $0x6e351fa3 // eor v3.16b, v29.16b, v21.16b
	WORD $0x6e231e31 // eor v17.16b, v17.16b, v3.16b
	WORD $0x6e221eb5 // eor v21.16b, v21.16b, v2.16b
	WORD $0x6e211c59 // eor v25.16b, v2.16b, v1.16b
	WORD $0x4f2b547d // shl v29.4s, v3.4s, #11
	WORD $0x6f2b447d // sri v29.4s, v3.4s, #21
	WORD $0x4ebd8621 // add v1.4s, v17.4s, v29.4s
	WORD $0x6e206820 // uadalp v0.8h, v1.16b
	WORD $0x4f2956a1 // shl v1.4s, v21.4s, #9
	WORD $0x6e311f22 // eor v2.16b, v25.16b, v17.16b
	WORD $0x6e351fa3 // eor v3.16b, v29.16b, v21.16b
	WORD $0x6e231e31 // eor v17.16b, v17.16b, v3.16b
	WORD $0x6e221eb5 // eor v21.16b, v21.16b, v2.16b
	WORD $0x6e211c59 // eor v25.16b, v2.16b, v1.16b
	WORD $0x4f2b547d // shl v29.4s, v3.4s, #11
	WORD $0x6f2b447d // sri v29.4s, v3.4s, #21
	WORD $0x4ebd8621 // add v1.4s, v17.4s, v29.4s
	WORD $0x6e206820 // uadalp v0.8h, v1.16b
	WORD $0x4f2956a1 // shl v1.4s, v21.4s, #9
	WORD $0x6e311f22 // eor v2.16b, v25.16b, v17.16b
	WORD $0x6e351fa3 // eor v3.16b, v29.16b, v21.16b
	WORD $0x6e231e31 // eor v17.16b, v17.16b, v3.16b
	WORD $0x6e221eb5 // eor v21.16b, v21.16b, v2.16b
	WORD $0x6e211c59 // eor v25.16b, v2.16b, v1.16b
	WORD $0x4f2b547d // shl v29.4s, v3.4s, #11
	WORD $0x6f2b447d // sri v29.4s, v3.4s, #21
	WORD $0x6e602800 // uaddlp v0.4s, v0.8h
	WORD $0x4ea68400 // add v0.4s, v0.4s, v6.4s
	WORD $0x4e21d800 // scvtf v0.4s, v0.4s
	WORD $0x6e20dc01 // fmul v1.4s, v0.4s, v0.4s
	WORD $0x4f859021 // fmul v1.4s, v1.4s, v5.s[0]
	WORD $0x4e24d421 // fadd v1.4s, v1.4s, v4.4s
	WORD $0x6e21dc00 // fmul v0.4s, v0.4s, v1.4s
	WORD $0x3c810420 // str q0, [x1], #16
	WORD $0x6f00e400 // movi v0.2d, #0
	WORD $0x4ebe8641 // add v1.4s, v18.4s, v30.4s
	WORD $0x6e206820 // uadalp v0.8h, v1.16b
	WORD $0x4f2956c1 // shl v1.4s, v22.4s, #9
	WORD $0x6e321f42 // eor v2.16b, v26.16b, v18.16b
	WORD $0x6e361fc3 // eor v3.16b, v30.16b, v22.16b
	WORD $0x6e231e52 // eor v18.16b, v18.16b, v3.16b
	WORD $0x6e221ed6 // eor v22.16b, v22.16b, v2.16b
	WORD $0x6e211c5a // eor v26.16b, v2.16b, v1.16b
	WORD $0x4f2b547e // shl v30.4s, v3.4s, #11
	WORD $0x6f2b447e // sri v30.4s, v3.4s, #21
	WORD $0x4ebe8641 // add v1.4s, v18.4s, v30.4s
	WORD $0x6e206820 // uadalp v0.8h, v1.16b
	WORD $0x4f2956c1 // shl v1.4s, v22.4s, #9
	WORD $0x6e321f42 // eor v2.16b, v26.16b, v18.16b
	WORD $0x6e361fc3 // eor v3.16b, v30.16b, v22.16b
	WORD $0x6e231e52 // eor v18.16b, v18.16b, v3.16b
	WORD $0x6e221ed6 // eor v22.16b, v22.16b, v2.16b
	WORD $0x6e211c5a // eor v26.16b, v2.16b, v1.16b
	WORD $0x4f2b547e // shl v30.4s, v3.4s, #11
	WORD $0x6f2b447e // sri v30.4s, v3.4s, #21
	WORD $0x4ebe8641 // add v1.4s, v18.4s, v30.4s
	WORD $0x6e206820 // uadalp v0.8h, v1.16b
	WORD $0x4f2956c1 // shl v1.4s, v22.4s, #9
	WORD $0x6e321f42 // eor v2.16b, v26.16b, v18.16b
	WORD $0x6e361fc3 // eor v3.16b, v30.16b, v22.16b
	WORD $0x6e231e52 // eor v18.16b, v18.16b, v3.16b
	WORD $0x6e221ed6 // eor v22.16b, v22.16b, v2.16b
	WORD $0x6e211c5a // eor v26.16b, v2.16b, v1.16b
	WORD $0x4f2b547e // shl v30.4s, v3.4s, #11
	WORD $0x6f2b447e // sri v30.4s, v3.4s, #21
	WORD $0x6e602800 // uaddlp v0.4s, v0.8h
	WORD $0x4ea68400 // add v0.4s, v0.4s, v6.4s
	WORD $0x4e21d800 // scvtf v0.4s, v0.4s
	WORD $0x6e20dc01 // fmul v1.4s, v0.4s, v0.4s
	WORD $0x4f859021 // fmul v1.4s, v1.4s, v5.s[0]
	WORD $0x4e24d421 // fadd v1.4s, v1.4s, v4.4s
	WORD $0x6e21dc00 // fmul v0.4s, v0.4s, v1.4s
	WORD $0x3c810420 // str q0, [x1], #16
	WORD $0x6f00e400 // movi v0.2d, #0
	WORD $0x4ebf8661 // add v1.4s, v19.4s, v31.4s
	WORD $0x6e206820 // uadalp v0.8h, v1.16b
	WORD $0x4f2956e1 // shl v1.4s, v23.4s, #9
	WORD $0x6e331f62 // eor v2.16b, v27.16b, v19.16b
	WORD $0x6e371fe3 // eor v3.16b, v31.16b, v23.16b
	WORD $0x6e231e73 // eor v19.16b, v19.16b, v3.16b
	WORD $0x6e221ef7 // eor v23.16b, v23.16b, v2.16b
	WORD $0x6e211c5b // eor v27.16b, v2.16b, v1.16b
	WORD $0x4f2b547f // shl v31.4s, v3.4s, #11
	WORD $0x6f2b447f // sri v31.4s, v3.4s, #21
	WORD $0x4ebf8661 // add v1.4s, v19.4s, v31.4s
	WORD $0x6e206820 // uadalp v0.8h, v1.16b
	WORD $0x4f2956e1 // shl v1.4s, v23.4s, #9
	WORD $0x6e331f62 // eor v2.16b, v27.16b, v19.16b
	WORD $0x6e371fe3 // eor v3.16b, v31.16b, v23.16b
	WORD $0x6e231e73 // eor v19.16b, v19.16b, v3.16b
	WORD $0x6e221ef7 // eor v23.16b, v23.16b, v2.16b
	WORD $0x6e211c5b // eor v27.16b, v2.16b, v1.16b
	WORD $0x4f2b547f // shl v31.4s, v3.4s, #11
	WORD $0x6f2b447f // sri v31.4s, v3.4s, #21
	WORD $0x4ebf8661 // add v1.4s, v19.4s, v31.4s
	WORD $0x6e206820 // uadalp v0.8h, v1.16b
	WORD $0x4f2956e1 // shl v1.4s, v23.4s, #9
	WORD $0x6e331f62 // eor v2.16b, v27.16b, v19.16b
	WORD $0x6e371fe3 // eor v3.16b, v31.16b, v23.16b
	WORD $0x6e231e73 // eor v19.16b, v19.16b, v3.16b
	WORD $0x6e221ef7 // eor v23.16b, v23.16b, v2.16b
	WORD $0x6e211c5b // eor v27.16b, v2.16b, v1.16b
	WORD $0x4f2b547f // shl v31.4s, v3.4s, #11
	WORD $0x6f2b447f // sri v31.4s, v3.4s, #21
	WORD $0x6e602800 // uaddlp v0.4s, v0.8h
	WORD $0x4ea68400 // add v0.4s, v0.4s, v6.4s
	WORD $0x4e21d800 // scvtf v0.4s, v0.4s
	WORD $0x6e20dc01 // fmul v1.4s, v0.4s, v0.4s
	WORD $0x4f859021 // fmul v1.4s, v1.4s, v5.s[0]
	WORD $0x4e24d421 // fadd v1.4s, v1.4s, v4.4s
	WORD $0x6e21dc00 // fmul v0.4s, v0.4s, v1.4s
	WORD $0x3c810420 // str q0, [x1], #16
	SUBS $16, R0
	BNE loop
	SUB $256, R2
	WORD $0x4c9f2850 // st1 {v16.4s-v19.4s}, [x2], #64
	WORD $0x4c9f2854 // st1 {v20.4s-v23.4s}, [x2], #64
	WORD $0x4c9f2858 // st1 {v24.4s-v27.4s}, [x2], #64
	WORD $0x4c9f285c // st1 {v28.4s-v31.4s}, [x2], #64
	RET
