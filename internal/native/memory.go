package native

import (
	"fmt"
	"os"
	"sync/atomic"
	"unsafe"
)

// Memory is one engine's code memory. Its zero value is ready to use, and it is
// safe for concurrent use, so a cleanup may free regions.
type Memory struct {
	used      atomic.Int64
	installed atomic.Uint32
}

// Region is installed code. It has pages of its own, so that no page is ever
// rewritten while it is live.
type Region struct {
	memory  *Memory
	pages   []byte
	address uintptr
	freed   atomic.Bool
}

// CodeAlignment divides the address of every region.
const CodeAlignment = 64

// Install copies position-independent code into executable pages.
func (m *Memory) Install(code []byte) (*Region, error) {
	pageSize := os.Getpagesize()
	size := (len(code) + pageSize - 1) &^ (pageSize - 1)
	pages, err := mapPages(size)
	if err != nil {
		return nil, fmt.Errorf("no memory for native code: %w", err)
	}
	// If all code began on a page boundary, it would compete for a few cache sets.
	places := uint32((size-len(code))/CodeAlignment + 1)
	start := m.installed.Add(11) % places * CodeAlignment
	copy(pages[start:], code)
	if err := sealPages(pages); err != nil {
		unmapPages(pages)
		return nil, fmt.Errorf("executable memory is refused: %w", err)
	}
	m.used.Add(int64(size))
	return &Region{memory: m, pages: pages, address: uintptr(unsafe.Pointer(&pages[start]))}, nil
}

// Used returns the bytes held by regions that have not been freed.
func (m *Memory) Used() int64 { return m.used.Load() }

// Address returns the address of the code's first byte.
func (r *Region) Address() uintptr { return r.address }

// Free gives the pages back. No frame may resume in them afterwards. Further
// calls do nothing.
func (r *Region) Free() {
	if !r.freed.Swap(true) {
		r.memory.used.Add(-int64(len(r.pages)))
		unmapPages(r.pages)
	}
}
