package time

import (
	"math"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/exceptions"
)

func addPlatformClocks(m *object.Module) {
	m.Set("CLOCK_BOOTTIME", object.Int(unix.CLOCK_BOOTTIME))
	m.Set("CLOCK_TAI", object.Int(unix.CLOCK_TAI))
	m.Functions(
		object.Fn1("clock_getres(clk_id, /)", clockReader(resolution, seconds)).WithDoc("Return the resolution of a clock."),
		object.Fn2("clock_settime(clk_id, time, /)", clockSetter(1e9)).WithDoc("Set a clock in seconds."),
		object.Fn2("clock_settime_ns(clk_id, time, /)", clockSetter(1)).WithDoc("Set a clock in nanoseconds."),
	)
}

func resolution(id int) (int64, error) {
	var step unix.Timespec
	err := unix.ClockGetres(int32(id), &step)
	return step.Nano(), err
}

func clockSetter(unit float64) func(*object.Thread, int, object.Value) (object.Value, error) {
	return func(t *object.Thread, id int, v object.Value) (object.Value, error) {
		nanoseconds, err := timestamp(t, v, unit, math.Floor, tooManyNanoseconds)
		if err != nil {
			return object.Nil, err
		}
		to := unix.NsecToTimespec(nanoseconds)
		if err := unix.ClockSettime(int32(id), &to); err != nil {
			return object.Nil, exceptions.FromOS(t, err)
		}
		return object.None, nil
	}
}
