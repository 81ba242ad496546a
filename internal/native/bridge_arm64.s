//go:build (linux || darwin) && go1.26 && !go1.28

#include "textflag.h"
#include "funcdata.h"
#include "go_asm.h"

// Native code has the context in R19, the frame in R20, the address of the
// barrier's flag in R21, a copy of the link register in R22, g in R28 and a value
// in R0 and R1. R16, R17, R25 and R27 are scratch.

#define SIGNATURE const_SignatureOffset(RSP)
#define WORD_AT(i) (Context_words+8*i)(R19)
#define FLOAT_AT(i) (Context_floats+8*i)(R19)

#define SAVE_FLOATS \
	ADD $Context_floats, R19, R25; \
	FSTPD (F0, F1), 0(R25); \
	FSTPD (F2, F3), 16(R25); \
	FSTPD (F4, F5), 32(R25); \
	FSTPD (F6, F7), 48(R25); \
	FSTPD (F8, F9), 64(R25); \
	FSTPD (F10, F11), 80(R25); \
	FSTPD (F12, F13), 96(R25); \
	FSTPD (F14, F15), 112(R25); \
	FSTPD (F16, F17), 128(R25); \
	FSTPD (F18, F19), 144(R25); \
	FSTPD (F20, F21), 160(R25); \
	FSTPD (F22, F23), 176(R25); \
	FSTPD (F24, F25), 192(R25); \
	FSTPD (F26, F27), 208(R25); \
	FSTPD (F28, F29), 224(R25); \
	FSTPD (F30, F31), 240(R25)

#define RESTORE_FLOATS \
	ADD $Context_floats, R19, R25; \
	FLDPD 0(R25), (F0, F1); \
	FLDPD 16(R25), (F2, F3); \
	FLDPD 32(R25), (F4, F5); \
	FLDPD 48(R25), (F6, F7); \
	FLDPD 64(R25), (F8, F9); \
	FLDPD 80(R25), (F10, F11); \
	FLDPD 96(R25), (F12, F13); \
	FLDPD 112(R25), (F14, F15); \
	FLDPD 128(R25), (F16, F17); \
	FLDPD 144(R25), (F18, F19); \
	FLDPD 160(R25), (F20, F21); \
	FLDPD 176(R25), (F22, F23); \
	FLDPD 192(R25), (F24, F25); \
	FLDPD 208(R25), (F26, F27); \
	FLDPD 224(R25), (F28, F29); \
	FLDPD 240(R25), (F30, F31)

TEXT ·enter(SB), 0, $112-72
	NO_LOCAL_POINTERS
	MOVD c+0(FP), R19
	MOVD Context_Frame(R19), R20
	MOVD address+8(FP), R16
	MOVD p+16(FP), R0
	MOVD n+24(FP), R1

run:
	MOVD ·barrierFlag(SB), R21
	ADR  returned, R22
	CALL (R16)

	// Either native code returned, or a helper that it jumped to.
returned:
	MOVD  c+0(FP), R19
	MOVWU Context_status(R19), R17
	CBNZ  R17, stopped
	MOVD  Context_Frame(R19), R20
	MOVD  const_ResumeOffset(R20), R16
	CBNZ  R16, run

helperResult:
	STP   (R0, R1), WORD_AT(0)
	STP   (R2, R3), WORD_AT(2)
	FMOVD F0, FLOAT_AT(0)
	MOVBU SIGNATURE, R17
	AND   $3, R17, R2
	ADD   R2<<3, R19, R2
	MOVD  (Context_words+8)(R2), R2
	TST   $const_Fallible, R17
	CSEL  EQ, ZR, R2, R2
	TST   $const_ReturnsPointer, R17
	CSEL  EQ, ZR, R0, R0
	LSL   $8, R17
	ADD   $const_Deoptimized, R17

done:
	MOVW ZR, Context_status(R19)
	MOVD R17, status+32(FP)
	MOVD R20, frame+40(FP)
	MOVD R0, resultP+48(FP)
	MOVD R1, resultN+56(FP)
	MOVD R2, errorData+64(FP)
	RET

stopped:
	AND  $255, R17, R25
	CMP  $const_Left, R25
	BNE  notLeft
	MOVD ZR, R2
	B    done

notLeft:
	CMP $const_Failed, R25
	BEQ helperResult

	// A guard exit: R16 points at the Exits, and the operand is the exit's number.
	STP (R0, R1), WORD_AT(0)
	STP (R2, R3), WORD_AT(2)
	STP (R4, R5), WORD_AT(4)
	STP (R6, R7), WORD_AT(6)
	STP (R8, R9), WORD_AT(8)
	STP (R10, R11), WORD_AT(10)
	STP (R12, R13), WORD_AT(12)
	STP (R14, R15), WORD_AT(14)
	STP (R23, R24), WORD_AT(23)
	MOVD R26, WORD_AT(26)
	SAVE_FLOATS
	MOVD  R16, R0
	MOVD  Context_operand(R19), R3
	MOVD  Exits_PointerMasks(R0), R4
	MOVWU (R4)(R3<<2), R4

nextPointer:
	CBZ   R4, dumped
	RBIT  R4, R5
	CLZ   R5, R5
	SUB   $1, R4, R6
	AND   R6, R4
	ADD   R5<<3, R19, R5
	MOVD  Context_words(R5), R16
	ADD   $Context_pointers, R5, R17
	MOVBU (R21), R6
	CBNZ  R6, barrier
	MOVD  R16, (R17)
	B     nextPointer

barrier:
	CALL storePointer<>(SB)
	B    nextPointer

dumped:
	LSL  $8, R3, R17
	ADD  $const_Exited, R17
	MOVD ZR, R1
	MOVD ZR, R2
	B    done

TEXT storePointer<>(SB), NOSPLIT, $16
	MOVD (R17), R25
	CMP  R16, R25
	BEQ  unchanged
	STP  (R16, R17), 8(RSP)
	MOVD ·barrierRoutine(SB), R16
	CALL (R16)
	LDP  8(RSP), (R16, R17)
	MOVD (R17), R27
	STP  (R16, R27), (R25)
	MOVD R16, (R17)

unchanged:
	RET

TEXT storePointerKeepingFloats<>(SB), NOSPLIT, $0
	SAVE_FLOATS
	CALL storePointer<>(SB)
	RESTORE_FLOATS
	RET

// The step is the smallest cache line that the architecture allows, because macOS
// does not let a program read the real size. Go's assembler has no IC.
TEXT ·flushInstructions(SB), NOSPLIT, $0-24
	MOVD code_base+0(FP), R1
	MOVD code_len+8(FP), R2
	ADD  R1, R2
	MOVD R1, R0

clean:
	DC   CVAU, R0
	ADD  $16, R0
	CMP  R2, R0
	BLO  clean
	DSB  $11 // ISH
	MOVD R1, R0

invalidate:
	WORD $0xd50b7520 // IC IVAU, R0
	ADD  $16, R0
	CMP  R2, R0
	BLO  invalidate
	DSB  $11
	ISB  $15
	RET

#define LEAVE(code) \
	MOVD $(const_Left+(code<<8)), R16; \
	MOVW R16, Context_status(R19); \
	RET

TEXT leave0<>(SB), NOSPLIT|NOFRAME, $0
	LEAVE(0)

TEXT leave1<>(SB), NOSPLIT|NOFRAME, $0
	LEAVE(1)

TEXT leave2<>(SB), NOSPLIT|NOFRAME, $0
	LEAVE(2)

TEXT leave3<>(SB), NOSPLIT|NOFRAME, $0
	LEAVE(3)

TEXT leave4<>(SB), NOSPLIT|NOFRAME, $0
	LEAVE(4)

TEXT leave5<>(SB), NOSPLIT|NOFRAME, $0
	LEAVE(5)

TEXT leave6<>(SB), NOSPLIT|NOFRAME, $0
	LEAVE(6)

TEXT leave7<>(SB), NOSPLIT|NOFRAME, $0
	LEAVE(7)

DATA ·routines+routineTable_storePointer(SB)/8, $storePointer<>(SB)
DATA ·routines+routineTable_storePointerKeepingFloats(SB)/8, $storePointerKeepingFloats<>(SB)
DATA ·routines+(routineTable_leave+0)(SB)/8, $leave0<>(SB)
DATA ·routines+(routineTable_leave+8)(SB)/8, $leave1<>(SB)
DATA ·routines+(routineTable_leave+16)(SB)/8, $leave2<>(SB)
DATA ·routines+(routineTable_leave+24)(SB)/8, $leave3<>(SB)
DATA ·routines+(routineTable_leave+32)(SB)/8, $leave4<>(SB)
DATA ·routines+(routineTable_leave+40)(SB)/8, $leave5<>(SB)
DATA ·routines+(routineTable_leave+48)(SB)/8, $leave6<>(SB)
DATA ·routines+(routineTable_leave+56)(SB)/8, $leave7<>(SB)
GLOBL ·routines(SB), NOPTR, $routineTable__size
