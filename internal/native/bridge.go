//go:build (linux || darwin) && (amd64 || arm64) && go1.26 && !go1.28

package native

import (
	"reflect"
	"unsafe"
)

// enter is the trampoline. status is an Outcome with, above it, a Leave's code,
// an exit's number or a helper's Signature.
func enter(c *Context, address uintptr, p unsafe.Pointer, n uint64) (status uint64, frame, resultP unsafe.Pointer, resultN uint64, errorData unsafe.Pointer)

var routines routineTable

// The runtime keeps both symbols stable for outside use (go.dev/issue/67401).

//go:linkname writeBarrier runtime.writeBarrier
var writeBarrier struct {
	enabled bool
	_       [3]byte
	_       uint64
}

//go:linkname gcWriteBarrier2 runtime.gcWriteBarrier2
func gcWriteBarrier2()

// Assembly reaches the runtime's symbols through these.
var (
	barrierFlag    = &writeBarrier.enabled
	barrierRoutine = reflect.ValueOf(gcWriteBarrier2).Pointer() //nolint:unused
)

// BarrierFlag returns the address of the 32-bit word that is not zero while
// pointer stores need the write barrier.
func BarrierFlag() uintptr { return uintptr(unsafe.Pointer(barrierFlag)) }
