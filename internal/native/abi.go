package native

import "unsafe"

// The layout that generated code relies on.
const (
	SlotSize     = 16
	ResumeOffset = 8 // in a frame

	FrameOffset     = int64(unsafe.Offsetof(Context{}.Frame))
	InterruptOffset = int64(unsafe.Offsetof(Context{}.Interrupt))
	OperandOffset   = int64(unsafe.Offsetof(Context{}.operand))
	TempOffset      = int64(unsafe.Offsetof(Context{}.temp))

	// StatusOffset is where code stores an [Outcome], with a Leave's code in the
	// bits above the eighth, before it returns to the trampoline.
	StatusOffset = int64(unsafe.Offsetof(Context{}.status))

	// StackGuardOffset is g.stackguard0, which the runtime raises above every
	// stack pointer to ask a goroutine to yield.
	StackGuardOffset = 16

	// SignatureOffset, from the stack pointer, is where code stores a helper's
	// [Signature] before it jumps there. It lies in the trampoline's frame, above
	// the space in which the helper may spill its arguments.
	SignatureOffset = 8 + 8*(MaxWordArguments+MaxFloatArguments)

	// The most that a helper may take, the context included.
	MaxWordArguments  = 9
	MaxFloatArguments = 4
)

// Signature tells the trampoline what a helper's result registers hold. The low
// two bits count its integer and pointer results, not counting an error.
type Signature uint8

// The flags of a [Signature].
const (
	ReturnsPointer Signature = 4 << iota // the first word is a pointer
	ReturnsFloat
	Fallible // an error follows the words
)

// Words counts the integer and pointer results before the error, if any.
func (s Signature) Words() int { return int(s & 3) }

// LeaveCodes is the number of codes that have a [LeaveStub].
const LeaveCodes = 8

// LeaveStub returns an address that can serve as a function's entry or a
// frame's resume address. It makes [Run] return [Left], with the code and the
// value (p, n) that was passed to it.
func LeaveStub(code int) uintptr { return routines.leave[code] }

// routineTable holds the addresses of assembly routines. Assembly fills it in.
type routineTable struct {
	storePointer, storePointerKeepingFloats uintptr
	leave                                   [LeaveCodes]uintptr
}

// StorePointerRoutine returns the address of the routine that stores a pointer
// while the write barrier is on. It keeps all allocatable integer registers,
// and the float registers if asked to. On amd64 it stores the context's operand
// word at R12; on arm64 it stores R16 at R17.
func StorePointerRoutine(keepFloats bool) uintptr {
	if keepFloats {
		return routines.storePointerKeepingFloats
	}
	return routines.storePointer
}
