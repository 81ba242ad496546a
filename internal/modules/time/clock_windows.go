package time

import (
	"time"

	"golang.org/x/sys/windows"

	"github.com/krait/krait/internal/object"
)

var start = time.Now()

func monotonicTime() int64 { return int64(time.Since(start)) }

func processTime() int64 {
	var created, exited, kernel, user windows.Filetime
	_ = windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &kernel, &user) // a process may always ask about itself
	ticks := func(t windows.Filetime) int64 { return int64(t.HighDateTime)<<32 | int64(t.LowDateTime) }
	return 100 * (ticks(kernel) + ticks(user))
}

// threadTime is the process's, since a goroutine moves between the system's threads.
func threadTime() int64 { return processTime() }

func addSystemClocks(*object.Module) {}
