// Package time is the module time.
//
// It is part of the engine's insides and is not offered as an API.
package time

import (
	"math"
	"time"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/namespace"
)

// clock is one of the clocks that get_clock_info describes. read gives nanoseconds.
type clock struct {
	name, implementation string
	read                 func() int64
	measures             string
}

func wallTime() int64 { return time.Now().UnixNano() }

// Init fills the module.
func Init(t *object.Thread, m *object.Module) error {
	m.Set("__doc__", object.String("Clocks, and conversions between seconds since the epoch, broken-down times and text."))
	for _, c := range clocks {
		m.Functions(
			object.Fn0(c.name+"()", func(*object.Thread) (object.Value, error) {
				return seconds(c.read()), nil
			}).WithDoc("Return "+c.measures+" in seconds."),
			object.Fn0(c.name+"_ns()", func(*object.Thread) (object.Value, error) {
				return object.Int(c.read()), nil
			}).WithDoc("Return "+c.measures+" in nanoseconds."),
		)
	}
	m.Functions(
		object.Fn1("get_clock_info(name, /)", clockInfo).WithDoc("Describe a clock."),
		object.Fn1("sleep(seconds, /)", sleep).WithDoc("Pause for so many seconds."),
		object.Fn1("gmtime(seconds=None, /)", gmtime).WithDoc("Break down seconds since the epoch in UTC."),
		object.Fn1("localtime(seconds=None, /)", localtime).WithDoc("Break down seconds since the epoch in local time."),
		object.Fn1("mktime(tuple, /)", mktime).WithDoc("Convert a local time to seconds since the epoch."),
		object.Fn1("asctime(tuple=?, /)", asctime).WithDoc("Write a time as in 'Sat Jun  6 16:26:11 1998'."),
		object.Fn1("ctime(seconds=None, /)", ctime).WithDoc("Return asctime(localtime(seconds))."),
		object.Fn2("strftime(format, tuple=?, /)", strftime).WithDoc("Write a time, by default the present, in a format."),
		object.Fn1("strptime(*args)", strptime).WithDoc("Read a time from a string in a format."),
		object.Fn0("tzset()", func(t *object.Thread) (object.Value, error) {
			setZone(t, m)
			return object.None, nil
		}).WithDoc("Read the local time zone anew from the environment variable TZ."),
	)
	m.Types(structTime.Type)
	m.Set("_STRUCT_TM_ITEMS", object.Int(11))
	setZone(t, m)
	addSystemClocks(m)
	return nil
}

var clocks = [...]clock{
	{"time", "clock_gettime(CLOCK_REALTIME)", wallTime, "the time since the epoch"},
	{"monotonic", "clock_gettime(CLOCK_MONOTONIC)", monotonicTime, "the reading of a clock that never goes back"},
	{"perf_counter", "clock_gettime(CLOCK_MONOTONIC)", monotonicTime, "the reading of the finest clock for timing"},
	{"process_time", "clock_gettime(CLOCK_PROCESS_CPUTIME_ID)", processTime, "the CPU time of the process"},
	{"thread_time", "clock_gettime(CLOCK_THREAD_CPUTIME_ID)", threadTime, "the CPU time of the thread"},
}

func seconds(nanoseconds int64) object.Value { return object.Float(float64(nanoseconds) / 1e9) }

func clockInfo(t *object.Thread, name string) (object.Value, error) {
	for _, c := range clocks {
		if c.name == name {
			info := namespace.New()
			fields := object.InstanceDict(info)
			fields.SetString("implementation", object.String(c.implementation))
			fields.SetString("monotonic", object.Bool(name != "time"))
			fields.SetString("adjustable", object.Bool(name == "time"))
			fields.SetString("resolution", seconds(1))
			return info, nil
		}
	}
	return object.Nil, object.ValueError.Exception("unknown clock")
}

// timestamp converts a float or an int of seconds to a whole number of units, of which a second
// has perSecond.
func timestamp(t *object.Thread, v object.Value, perSecond float64, round func(float64) float64, overflow string) (int64, error) {
	x, isFloat := v.Float64()
	if !isFloat {
		i, err := t.AsIndex(v, nil)
		if err != nil {
			return 0, err
		}
		if x = float64(i); math.Abs(x*perSecond) < 1<<63 {
			return int64(i) * int64(perSecond), nil
		}
	}
	switch x = round(x * perSecond); {
	case math.IsNaN(x):
		return 0, object.ValueError.Exception("Invalid value NaN (not a number)")
	case math.Abs(x) >= 1<<63:
		return 0, object.OverflowError.Exception(overflow)
	}
	return int64(x), nil
}

const tooManyNanoseconds = "timestamp too large to convert to C PyTime_t"

func sleep(t *object.Thread, length object.Value) (object.Value, error) {
	awayFromZero := func(x float64) float64 { return math.Copysign(math.Ceil(math.Abs(x)), x) }
	nanoseconds, err := timestamp(t, length, 1e9, awayFromZero, tooManyNanoseconds)
	switch {
	case err != nil:
		return object.Nil, err
	case nanoseconds < 0:
		return object.Nil, object.ValueError.Exception("sleep length must be non-negative")
	}
	if err := t.Sleep(time.Duration(nanoseconds)); err != nil {
		return object.Nil, err
	}
	return object.None, nil
}
