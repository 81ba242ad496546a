package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// heapFloor is how much the heap may always grow between two collections.
	heapFloor = 64 << 20
	// goHeapMinimum is the size below which Go does not collect when GOGC is 100. It scales with GOGC.
	goHeapMinimum = 4 << 20
)

// keepHeapFloor spares small heaps from frequent collections, unless the user has tuned Go's collector.
func keepHeapFloor() {
	if os.Getenv("GOGC") == "" {
		setHeadroom(0)
	}
}

// setHeadroom sets GOGC for a heap with so many live bytes, and does so again after the next collection.
func setHeadroom(live uint64) {
	debug.SetGCPercent(int(max(100, 100*heapFloor/max(live, goHeapMinimum))))
	runtime.AddCleanup(new(*int), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		setHeadroom(sample[0].Value.Uint64())
	}, struct{}{})
}
