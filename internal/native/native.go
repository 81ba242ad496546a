// Package native runs generated machine code inside a Go process. All that
// depends on Go's release (the write barrier, the stack guard and the register
// ABI) is reached through here.
//
// Go never preempts at an address that it does not know, so the collector's
// phase cannot change while native code runs, and pointers may sit in machine
// registers between two calls into Go. Native code keeps the context and the
// current frame in fixed registers and nothing on the machine stack. It is
// called by an assembly trampoline, and calls Go by a tail jump: the Go
// function returns to the trampoline, which continues at the frame's resume
// address. Go's unwinder therefore sees only frames that it knows.
//
// It is part of the engine's insides and is not offered as an API.
package native

import (
	"sync/atomic"
	"unsafe"
)

// Context is what native code and Go share. Its zero value is ready to use. It
// is meant to be the first field of a larger structure, which Go helpers then
// receive a pointer to.
type Context struct {
	// Frame is the current frame: an array of [Slot] on Go's heap. It is up to
	// date whenever Go runs, and a helper must return with it unchanged.
	Frame unsafe.Pointer
	// Interrupt, while not zero, makes every poll call its helper.
	Interrupt atomic.Uint32

	status   uint32     // why native code returned to the trampoline; 0 for a call
	operand  uint64     // the pointer to store, or the number of an exit
	temp     uint64     // breaks cycles of moves
	words    [32]uint64 // the integer registers at the last exit
	floats   [32]uint64
	pointers [32]unsafe.Pointer // those of words that are pointers
}

// Word returns an integer register as it was at the last guard exit.
func (c *Context) Word(register int) uint64 { return c.words[register] }

// FloatBits returns a float register as it was at the last guard exit.
func (c *Context) FloatBits(register int) uint64 { return c.floats[register] }

// Pointer returns a register that held a pointer at the last guard exit.
func (c *Context) Pointer(register int) unsafe.Pointer { return c.pointers[register] }

// ReleasePointers stops the last guard exit's registers from keeping objects alive.
func (c *Context) ReleasePointers() { clear(c.pointers[:]) }

// Slot is one element of a frame. The collector traces P and ignores N.
type Slot struct {
	P unsafe.Pointer
	N uint64
}

// Resume returns the place of a frame's resume address, where native code
// continues after a call. Zeroing it while the frame is in a call to a Go
// helper makes [Run] return [Deoptimized] when the helper returns.
func Resume(frame unsafe.Pointer) *uintptr { return (*uintptr)(unsafe.Add(frame, ResumeOffset)) }

// Outcome says why native code stopped.
type Outcome uint8

const (
	// Left: the code ran a Leave, or jumped to a [LeaveStub]. ID is its code,
	// and P and N are its value.
	Left Outcome = iota + 1
	// Exited: a guard failed. ID is the number of the exit, P points at the
	// code's [Exits], and the context holds the registers until the next Run.
	Exited
	// Failed: a Go helper returned [Result.Err]. The frame's resume address names the
	// call, unless it was zeroed meanwhile.
	Failed
	// Deoptimized: a Go helper returned no error, and the frame's resume
	// address was zero. P is the helper's first result if that is a pointer,
	// and N is its first number (a float's bits; the upper bits of a result
	// narrower than a word are undefined).
	Deoptimized
)

// Result is what [Run] returns. With more fields Go would copy it through memory,
// which costs more than all the rest of Run.
type Result struct {
	Outcome Outcome
	ID      uint32
	P       unsafe.Pointer
	N       uint64
}

// Err returns the helper's error if the outcome is [Failed], and otherwise nil.
func (r Result) Err() error {
	if r.Outcome != Failed {
		return nil
	}
	return *(*error)(unsafe.Pointer(&errorWords{uintptr(r.N), r.P}))
}

// Exits describes the guard exits of one piece of code.
type Exits struct {
	// PointerMasks has, for each exit, a bit for each integer register that
	// holds a pointer.
	PointerMasks []uint32
	// Code is for the compiler, to find the rest of what it knows.
	Code any
}

// Run enters native code at address with the frame c.Frame and the value
// (p, n). When it returns, c.Frame is the frame in which the code stopped.
// Helpers may call Run again.
func Run(c *Context, address uintptr, p unsafe.Pointer, n uint64) Result {
	status, frame, p, n, errorData := enter(c, address, p, n)
	c.Frame = frame
	outcome, detail := Outcome(status), uint32(status>>8)
	if outcome == Left || outcome == Exited {
		return Result{Outcome: outcome, ID: detail, P: p, N: n}
	}
	return c.helperResult(Signature(detail), p, errorData)
}

// helperResult decodes the result registers of a helper, which the trampoline
// left in words and floats, apart from the two that may be pointers.
func (c *Context) helperResult(s Signature, p, errorData unsafe.Pointer) Result {
	if table := c.words[s.Words()]; s&Fallible != 0 && table != 0 {
		// Method tables are not on the heap, so the collector need not see this one.
		return Result{Outcome: Failed, P: errorData, N: table}
	}
	r := Result{Outcome: Deoptimized, P: p}
	switch {
	case s&ReturnsFloat != 0:
		r.N = c.floats[0]
	case s&ReturnsPointer != 0 && s.Words() == 2:
		r.N = c.words[1]
	case s&ReturnsPointer == 0 && s.Words() > 0:
		r.N = c.words[0]
	}
	return r
}

type errorWords struct {
	table uintptr
	data  unsafe.Pointer
}
