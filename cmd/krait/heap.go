package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// A small heap may grow by leastHeadroom between two collections, plus a multiple of what is live,
	// up to mostHeadroom. A collection costs as much as there is live, and every page that the heap
	// grows by costs a fault and room in the cache.
	leastHeadroom   = 16 << 20
	mostHeadroom    = 40 << 20
	headroomPerLive = 2

	// While much of what is allocated survives, as when a large program loads, collections free little.
	// Up to largeHeap they are then put off for longer.
	growingPercent = 200
	largeHeap      = 96 << 20

	// goHeapMinimum is the size below which Go does not collect when GOGC is 100. It scales with GOGC.
	goHeapMinimum = 4 << 20
	// briefRun is how long a script may take without paying for huge pages.
	briefRun = 4 * time.Millisecond
)

// tuneHeap spares small heaps from frequent collections and page faults, unless the user has tuned
// Go's collector.
func tuneHeap() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	if runtime.GOMAXPROCS(0) == 1 && os.Getenv("GOMAXPROCS") == "" {
		// On one core the kernel shares time out better than Go, under which a collection drags on.
		runtime.GOMAXPROCS(2)
	}
	debug.SetGCPercent(percentFor(goHeapMinimum / 2))
	time.AfterFunc(briefRun, func() {
		adviseHugePages()
		keepHeadroom(0, 0)
	})
}

// percentFor returns the GOGC for a heap with so many live bytes.
func percentFor(live uint64) int {
	headroom := min(leastHeadroom+headroomPerLive*live, mostHeadroom)
	return int(max(100, 100*headroom/max(live, goHeapMinimum)))
}

// keepHeadroom sets GOGC after the next collection, and after each one from then on. It is given the
// bytes that were live after the last one, and that had been allocated by then.
func keepHeadroom(wasLive, wasAllocated uint64) {
	runtime.AddCleanup(new(*int), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
		metrics.Read(sample)
		live, allocated := sample[0].Value.Uint64(), sample[1].Value.Uint64()
		percent := percentFor(live)
		if live < largeHeap && live > wasLive+(allocated-wasAllocated)/4 {
			percent = max(percent, growingPercent)
		}
		debug.SetGCPercent(percent)
		keepHeadroom(live, allocated)
	}, struct{}{})
}
