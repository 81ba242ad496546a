//go:build (linux || darwin) && (amd64 || arm64) && go1.26 && !go1.28

package native

import (
	"errors"
	"runtime"
	"sync"

	"golang.org/x/sys/cpu"
	"golang.org/x/sys/unix"
)

// Supported returns nil if native code can run here, and otherwise the reason.
func Supported() error { return supported() }

var supported = sync.OnceValue(func() error {
	if runtime.GOARCH == "amd64" && !cpu.X86.HasSSE41 {
		return errors.New("native code needs a processor with SSE4.1")
	}
	var m Memory
	probe, err := m.Install([]byte{0})
	if err == nil {
		probe.Free()
	}
	return err
})

func mapPages(size int) ([]byte, error) {
	return unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
}

// sealPages makes written pages executable, and no longer writable.
func sealPages(pages []byte) error {
	if err := unix.Mprotect(pages, unix.PROT_READ|unix.PROT_EXEC); err != nil {
		return err
	}
	flushInstructions(pages)
	return nil
}

func unmapPages(pages []byte) {
	// A failure can only leak the pages.
	_ = unix.Munmap(pages)
}

// flushInstructions makes the processor fetch what was just written to code.
func flushInstructions(code []byte)
