//go:build !((linux || darwin) && (amd64 || arm64) && go1.26 && !go1.28)

package native

import (
	"fmt"
	"runtime"
	"unsafe"
)

var routines routineTable

// Supported returns nil if native code can run here, and otherwise the reason.
func Supported() error {
	return fmt.Errorf("native code needs Linux or macOS on amd64 or arm64 and Go 1.26 or 1.27, not %s/%s with %s",
		runtime.GOOS, runtime.GOARCH, runtime.Version())
}

// BarrierFlag returns 0: code that is compiled here can only be printed.
func BarrierFlag() uintptr { return 0 }

func enter(*Context, uintptr, unsafe.Pointer, uint64) (status uint64, frame, p unsafe.Pointer, n uint64, errorData unsafe.Pointer) {
	panic(Supported())
}

func mapPages(int) ([]byte, error) { return nil, Supported() }
func sealPages([]byte) error       { return Supported() }
func unmapPages([]byte)            {}
