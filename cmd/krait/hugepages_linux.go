package main

import (
	"runtime/debug"

	"golang.org/x/sys/unix"
)

// hugeHeap is how much of the heap's address space is offered huge pages.
const hugeHeap = 256 << 20

// adviseHugePages asks for huge pages under the heap to come. Many systems give them only on
// request, and faulting in small ones takes a fifth of a one-second script.
//
// Go maps its heap a little at a time, which would drop the advice. So it is made to map the whole
// range now, for an array that is never touched and is freed at once.
func adviseHugePages() {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	// A kernel without huge pages refuses, and nothing is lost.
	_ = unix.Madvise(make([]byte, hugeHeap), unix.MADV_HUGEPAGE)
	debug.FreeOSMemory()
}
