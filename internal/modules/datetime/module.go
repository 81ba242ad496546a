// Package datetime is the module _datetime.
//
// It is part of the engine's insides and is not offered as an API.
package datetime

import (
	"math"
	"sync"

	"github.com/krait/krait/internal/object"
)

var (
	dateType     = object.NewType[moment]("datetime.date", object.ObjectType, object.Subclassable)
	dateTimeType = object.NewType[moment]("datetime.datetime", dateType, object.Subclassable)
	timeType     = object.NewType[moment]("datetime.time", object.ObjectType, object.Subclassable)
	deltaType    = object.NewType[delta]("datetime.timedelta", object.ObjectType, object.Subclassable)
	tzinfoType   = object.NewType[tzinfo]("datetime.tzinfo", object.ObjectType, object.Subclassable)
	zoneType     = object.NewType[fixedZone]("datetime.timezone", tzinfoType, 0)
)

const (
	minYear, maxYear = 1, 9999
	maxOrdinal       = 3652059

	// Lengths of time are in microseconds.
	second = 1000000
	minute = 60 * second
	hour   = 60 * minute
	day    = 24 * hour
)

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	m.Set("__doc__", object.String("The types of the module datetime."))
	m.Types(dateType, dateTimeType, timeType, deltaType, tzinfoType, zoneType)
	m.Set("MINYEAR", object.Int(minYear))
	m.Set("MAXYEAR", object.Int(maxYear))
	m.Set("UTC", utc())
	return nil
}

// cInts converts arguments to 32-bit ints. Those that are Nil leave their destinations alone.
func cInts(t *object.Thread, args []object.Value, dst ...*int) error {
	for i, v := range args {
		if v.IsNil() {
			continue
		}
		n, err := t.AsIndex(v, nil)
		switch {
		case err != nil:
			return err
		case n > math.MaxInt32:
			return object.OverflowError.Exception("signed integer is greater than maximum")
		case n < math.MinInt32:
			return object.OverflowError.Exception("signed integer is less than minimum")
		}
		*dst[i] = n
	}
	return nil
}

// lazily puts off parsing a constructor's signature, which start-up has no time for.
func lazily(declare func() *object.Spec) object.Func {
	spec := sync.OnceValue(declare)
	return func(t *object.Thread, cls object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
		return spec().Call(t, cls, args, kw)
	}
}

func text(b []byte) object.Value { return object.StrFromBytes(b).Value() }

// appendDigits appends n, which is not negative, with at least so many digits.
func appendDigits(dst []byte, n, digits int) []byte {
	var buf [20]byte
	i := len(buf)
	for ; n > 0 || len(buf)-i < digits; n /= 10 {
		i--
		buf[i] = byte('0' + n%10)
	}
	return append(dst, buf[i:]...)
}
