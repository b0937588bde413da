// The ear's loops in AVX2, which serves both vector levels: ten vectors hold all its channels.

#include "go_asm.h"
#include "textflag.h"

// func cascadeVector(taps []float32, chain []Sections, x, floor float32) (done int)
TEXT ·cascadeVector(SB), NOSPLIT, $0-64
	MOVQ $0, done+56(FP)
	CMPB ·level(SB), $const_plain
	JNE  vector
	RET

vector:
	MOVQ         taps_base+0(FP), DI
	MOVQ         chain_base+24(FP), SI
	MOVQ         chain_len+32(FP), CX
	VBROADCASTSS x+48(FP), Y0           // Y0: the input of the next eight sections
	MOVQ         CX, done+56(FP)
	VBROADCASTSS floor+52(FP), Y7
	VPBROADCASTD lastLane<>(SB), Y6
	JMP          test

loop:
	VMOVUPS    Sections_s1(SI), Y1
	VPSLLDQ    $4, Y1, Y2               // Y2: the running sum of s1, in three doublings
	VADDPS     Y1, Y2, Y2
	VPSLLDQ    $8, Y2, Y3
	VADDPS     Y3, Y2, Y2
	VPERMILPS  $0xff, Y2, Y3
	VPERM2F128 $0x08, Y3, Y3, Y3
	VADDPS     Y3, Y2, Y2
	VPERMPS    Y2, Y6, Y3
	VADDPS     Y0, Y2, Y2               // Y2: outputs
	VADDPS     Y3, Y0, Y0
	VSUBPS     Y1, Y2, Y1               // Y1: inputs

	VMOVUPS      Sections_s2(SI), Y3
	VFMADD231PS  Sections_Zero1(SI), Y1, Y3
	VFNMADD231PS Sections_Pole1(SI), Y2, Y3
	VMOVUPS      Y3, Sections_s1(SI)
	VMULPS       Sections_Zero2(SI), Y1, Y3
	VFNMADD231PS Sections_Pole2(SI), Y2, Y3
	VMOVUPS      Y3, Sections_s2(SI)
	VMULPS       Sections_TapGain(SI), Y2, Y2
	VMAXPS       Y7, Y2, Y2
	VMOVUPS      Y2, (DI)
	ADDQ         $Sections__size, SI
	ADDQ         $32, DI

test:
	DECQ CX
	JGE  loop
	VZEROUPPER
	RET

// CONTROL applies one gain control to Y0. from and to address its state and its next.
#define CONTROL(from, to, drive, keep) \
	VMOVUPS      32 from, Y1   \
	VFNMADD231PS Y1, Y0, Y0    \
	VADDPS       28 from, Y1, Y1 \
	VADDPS       36 from, Y1, Y1 \
	VMULPS       keep, Y1, Y1  \
	VFMADD231PS  drive, Y0, Y1 \
	VMINPS       Y2, Y1, Y1    \
	VMOVUPS      Y1, 32 to

// func adaptVector(x, next, state []float32, controls *Controls, limit float32) (done int)
TEXT ·adaptVector(SB), NOSPLIT, $0-96
	MOVQ $0, done+88(FP)
	CMPB ·level(SB), $const_plain
	JNE  vector
	RET

vector:
	MOVQ         x_base+0(FP), DI
	MOVQ         x_len+8(FP), CX
	MOVQ         next_base+24(FP), DX
	MOVQ         state_base+48(FP), SI
	MOVQ         controls+72(FP), AX
	VBROADCASTSS limit+80(FP), Y2
	VBROADCASTSS 0(AX), Y4
	VBROADCASTSS 4(AX), Y5
	VBROADCASTSS 8(AX), Y6
	VBROADCASTSS 12(AX), Y7
	VBROADCASTSS 16(AX), Y8
	VBROADCASTSS 20(AX), Y9
	VBROADCASTSS 24(AX), Y10
	VBROADCASTSS 28(AX), Y11
	LEAQ         64(CX*4), AX // ControlStride in bytes
	LEAQ         (AX)(AX*2), BX
	ANDQ         $-8, CX
	MOVQ         CX, done+88(FP)
	JMP          test

loop:
	VMOVUPS (DI), Y0
	CONTROL((SI), (DX), Y4, Y5)
	CONTROL((SI)(AX*1), (DX)(AX*1), Y6, Y7)
	CONTROL((SI)(AX*2), (DX)(AX*2), Y8, Y9)
	CONTROL((SI)(BX*1), (DX)(BX*1), Y10, Y11)
	VMOVUPS Y0, (DI)
	ADDQ    $32, DI
	ADDQ    $32, SI
	ADDQ    $32, DX

test:
	SUBQ $8, CX
	JGE  loop
	VZEROUPPER
	RET

// func smoothVector(second, first, x []float32, rate, floor float32) (done int)
TEXT ·smoothVector(SB), NOSPLIT, $0-88
	MOVQ $0, done+80(FP)
	CMPB ·level(SB), $const_plain
	JNE  vector
	RET

vector:
	MOVQ         second_base+0(FP), DI
	MOVQ         second_len+8(FP), CX
	MOVQ         first_base+24(FP), DX
	MOVQ         x_base+48(FP), SI
	VBROADCASTSS rate+72(FP), Y6
	VBROADCASTSS floor+76(FP), Y7
	ANDQ         $-8, CX
	MOVQ         CX, done+80(FP)
	XORQ         AX, AX
	JMP          test

loop:
	VMOVUPS     (DI)(AX*4), Y2
	VMOVUPS     (DX)(AX*4), Y1
	VSUBPS      Y2, Y1, Y3
	VFMADD231PS Y6, Y3, Y2
	VMOVUPS     Y2, (DI)(AX*4)
	VMOVUPS     (SI)(AX*4), Y0
	VSUBPS      4(SI)(AX*4), Y0, Y0
	VMAXPS      Y7, Y0, Y0
	VSUBPS      Y1, Y0, Y0
	VFMADD231PS Y6, Y0, Y1
	VMOVUPS     Y1, (DX)(AX*4)
	ADDQ        $8, AX

test:
	CMPQ AX, CX
	JLT  loop
	VZEROUPPER
	RET

DATA  lastLane<>(SB)/4, $7
GLOBL lastLane<>(SB), RODATA|NOPTR, $4
