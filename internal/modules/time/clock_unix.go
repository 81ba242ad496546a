//go:build unix

package time

import (
	"math"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/exceptions"
)

func readClock(id int) (int64, error) {
	var now unix.Timespec
	err := unix.ClockGettime(int32(id), &now)
	return now.Nano(), err
}

// readStandard reads a clock that every system has.
func readStandard(id int) int64 {
	now, _ := readClock(id)
	return now
}

// boot is when the monotonic clock read zero. Go reads that clock without a system call.
var boot = sync.OnceValue(func() time.Time {
	uptime := readStandard(unix.CLOCK_MONOTONIC)
	return time.Now().Add(-time.Duration(uptime))
})

func monotonicTime() int64 { return int64(time.Since(boot())) }

func processTime() int64 { return readStandard(unix.CLOCK_PROCESS_CPUTIME_ID) }

// threadTime is the process's, since a goroutine moves between the system's threads.
func threadTime() int64 { return processTime() }

func addSystemClocks(m *object.Module) {
	m.Set("CLOCK_REALTIME", object.Int(unix.CLOCK_REALTIME))
	m.Set("CLOCK_MONOTONIC", object.Int(unix.CLOCK_MONOTONIC))
	m.Set("CLOCK_MONOTONIC_RAW", object.Int(unix.CLOCK_MONOTONIC_RAW))
	m.Set("CLOCK_PROCESS_CPUTIME_ID", object.Int(unix.CLOCK_PROCESS_CPUTIME_ID))
	m.Set("CLOCK_THREAD_CPUTIME_ID", object.Int(unix.CLOCK_THREAD_CPUTIME_ID))
	m.Functions(
		object.Fn1("clock_gettime(clk_id, /)", clockReader(readClock, seconds)).WithDoc("Read a clock in seconds."),
		object.Fn1("clock_gettime_ns(clk_id, /)", clockReader(readClock, object.Int[int64])).WithDoc("Read a clock in nanoseconds."),
	)
	addPlatformClocks(m)
}

func clockReader(read func(id int) (int64, error), result func(int64) object.Value) func(*object.Thread, int) (object.Value, error) {
	return func(t *object.Thread, id int) (object.Value, error) {
		if id < math.MinInt32 || id > math.MaxInt32 {
			return object.Nil, object.OverflowError.Exception("Python int too large to convert to C int")
		}
		nanoseconds, err := read(id)
		if err != nil {
			return object.Nil, exceptions.FromOS(t, err)
		}
		return result(nanoseconds), nil
	}
}
