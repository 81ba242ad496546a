//go:build (linux || darwin) && go1.26 && !go1.28

#include "textflag.h"
#include "funcdata.h"
#include "go_asm.h"

// Native code has the context in R15, the frame in R13, g in R14, zero in X15
// and a value in AX and BX. R12 is scratch.

#define SIGNATURE (const_SignatureOffset-8)(SP)
#define WORD_AT(i) (Context_words+8*i)(R15)
#define FLOAT_AT(i) (Context_floats+8*i)(R15)

#define SAVE_FLOATS \
	MOVSD X0, FLOAT_AT(0); \
	MOVSD X1, FLOAT_AT(1); \
	MOVSD X2, FLOAT_AT(2); \
	MOVSD X3, FLOAT_AT(3); \
	MOVSD X4, FLOAT_AT(4); \
	MOVSD X5, FLOAT_AT(5); \
	MOVSD X6, FLOAT_AT(6); \
	MOVSD X7, FLOAT_AT(7); \
	MOVSD X8, FLOAT_AT(8); \
	MOVSD X9, FLOAT_AT(9); \
	MOVSD X10, FLOAT_AT(10); \
	MOVSD X11, FLOAT_AT(11); \
	MOVSD X12, FLOAT_AT(12); \
	MOVSD X13, FLOAT_AT(13)

#define RESTORE_FLOATS \
	MOVSD FLOAT_AT(0), X0; \
	MOVSD FLOAT_AT(1), X1; \
	MOVSD FLOAT_AT(2), X2; \
	MOVSD FLOAT_AT(3), X3; \
	MOVSD FLOAT_AT(4), X4; \
	MOVSD FLOAT_AT(5), X5; \
	MOVSD FLOAT_AT(6), X6; \
	MOVSD FLOAT_AT(7), X7; \
	MOVSD FLOAT_AT(8), X8; \
	MOVSD FLOAT_AT(9), X9; \
	MOVSD FLOAT_AT(10), X10; \
	MOVSD FLOAT_AT(11), X11; \
	MOVSD FLOAT_AT(12), X12; \
	MOVSD FLOAT_AT(13), X13

TEXT ·enter(SB), 0, $112-72
	NO_LOCAL_POINTERS
	MOVQ  (TLS), R14
	XORPS X15, X15
	MOVQ  c+0(FP), R15
	MOVQ  Context_Frame(R15), R13
	MOVQ  address+8(FP), R12
	MOVQ  p+16(FP), AX
	MOVQ  n+24(FP), BX

run:
	CALL R12

	// Either native code returned, or a helper that it jumped to.
	MOVQ  c+0(FP), R15
	CMPL  Context_status(R15), $0
	JNE   stopped
	MOVQ  Context_Frame(R15), R13
	MOVQ  const_ResumeOffset(R13), R12
	TESTQ R12, R12
	JNZ   run

helperResult:
	MOVQ    AX, WORD_AT(0)
	MOVQ    BX, WORD_AT(1)
	MOVQ    CX, WORD_AT(2)
	MOVQ    DI, WORD_AT(3)
	MOVSD   X0, FLOAT_AT(0)
	MOVBLZX SIGNATURE, DX
	XORL    SI, SI
	MOVL    DX, CX
	ANDL    $3, CX
	MOVQ    (Context_words+8)(R15)(CX*8), CX
	TESTL   $const_Fallible, DX
	CMOVQEQ SI, CX
	TESTL   $const_ReturnsPointer, DX
	CMOVQEQ SI, AX
	SHLL    $8, DX
	ORL     $const_Deoptimized, DX

done:
	MOVL $0, Context_status(R15)
	MOVQ DX, status+32(FP)
	MOVQ R13, frame+40(FP)
	MOVQ AX, resultP+48(FP)
	MOVQ BX, resultN+56(FP)
	MOVQ CX, errorData+64(FP)
	RET

stopped:
	CMPB Context_status(R15), $const_Left
	JNE  notLeft
	MOVL Context_status(R15), DX
	XORL CX, CX
	JMP  done

notLeft:
	CMPB Context_status(R15), $const_Failed
	JEQ  helperResult

	// A guard exit: R12 points at the Exits, and the operand is the exit's number.
	MOVQ AX, WORD_AT(0)
	MOVQ CX, WORD_AT(1)
	MOVQ DX, WORD_AT(2)
	MOVQ BX, WORD_AT(3)
	MOVQ SI, WORD_AT(6)
	MOVQ DI, WORD_AT(7)
	MOVQ R8, WORD_AT(8)
	MOVQ R9, WORD_AT(9)
	MOVQ R10, WORD_AT(10)
	MOVQ R11, WORD_AT(11)
	SAVE_FLOATS
	MOVQ R12, AX
	MOVQ Context_operand(R15), DX
	MOVQ Exits_PointerMasks(AX), CX
	MOVL (CX)(DX*4), SI

nextPointer:
	BSFL SI, CX
	JZ   dumped
	BTRL CX, SI
	MOVQ Context_words(R15)(CX*8), BX
	LEAQ Context_pointers(R15)(CX*8), R12
	MOVQ ·barrierFlag(SB), CX
	CMPB (CX), $0
	JNE  barrier
	MOVQ BX, (R12)
	JMP  nextPointer

barrier:
	MOVQ BX, Context_operand(R15)
	CALL storePointer<>(SB)
	JMP  nextPointer

dumped:
	SHLQ $8, DX
	ORQ  $const_Exited, DX
	XORL BX, BX
	XORL CX, CX
	JMP  done

TEXT storePointer<>(SB), NOSPLIT, $16
	MOVQ AX, 0(SP)
	MOVQ Context_operand(R15), AX
	CMPQ AX, (R12)
	JEQ  unchanged
	MOVQ R11, 8(SP)
	MOVQ ·barrierRoutine(SB), R11
	CALL R11
	MOVQ AX, (R11)
	MOVQ (R12), AX
	MOVQ AX, 8(R11)
	MOVQ (R11), AX
	MOVQ AX, (R12)
	MOVQ 8(SP), R11

unchanged:
	MOVQ 0(SP), AX
	RET

TEXT storePointerKeepingFloats<>(SB), NOSPLIT, $0
	SAVE_FLOATS
	CALL storePointer<>(SB)
	RESTORE_FLOATS
	RET

// amd64 keeps its instruction cache coherent.
TEXT ·flushInstructions(SB), NOSPLIT, $0-24
	RET

#define LEAVE(code) \
	MOVL $(const_Left+(code<<8)), Context_status(R15); \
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
