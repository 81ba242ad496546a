package time

import (
	"math"
	"strings"
	"time"

	"github.com/krait/krait/internal/civil"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/structseq"
)

var structTime = structseq.Declare("time.struct_time", 9,
	"tm_year", "tm_mon", "tm_mday", "tm_hour", "tm_min", "tm_sec", "tm_wday", "tm_yday", "tm_isdst", "tm_zone", "tm_gmtoff")

// localZone is an engine's time zone, as it was at first use or at the last tzset.
type localZone struct {
	civil.Zone
	known bool
}

// Zone returns the engine's local time zone.
func Zone(t *object.Thread) civil.Zone {
	local := object.State[localZone](t)
	if !local.known {
		if name, given := host.LookupEnv(t, "TZ"); given {
			*local = localZone{civil.NamedZone(name), true}
		} else {
			*local = localZone{civil.LocalZone(), true}
		}
	}
	return local.Zone
}

func setZone(t *object.Thread, m *object.Module) {
	object.State[localZone](t).known = false
	january := (&civil.Time{Year: time.Now().UTC().Year(), Month: 1, Day: 1}).Wall()
	standard, summer := Zone(t).At(january), Zone(t).At(january+182*civil.SecondsPerDay)
	if summer.Offset < standard.Offset {
		standard, summer = summer, standard
	}
	m.Set("timezone", object.Int(-standard.Offset))
	m.Set("altzone", object.Int(-summer.Offset))
	m.Set("daylight", object.Bool(standard.Offset != summer.Offset).ExactInt())
	m.Set("tzname", object.TupleOf(object.String(standard.Zone), object.String(summer.Zone)))
}

// StructTime returns a struct_time, without its zone unless that has a name.
func StructTime(tm *civil.Time) object.Value {
	fields := []object.Value{
		object.Int(tm.Year), object.Int(tm.Month), object.Int(tm.Day), object.Int(tm.Hour), object.Int(tm.Minute),
		object.Int(tm.Second), object.Int(tm.Weekday), object.Int(tm.YearDay), object.Int(tm.DST), object.None, object.None,
	}
	if tm.Zone != "" {
		fields[9], fields[10] = object.String(tm.Zone), object.Int(tm.Offset)
	}
	return structTime.Make(fields...)
}

// breakDown applies a zone's At to an optional argument, which defaults to the present.
func breakDown(t *object.Thread, v object.Value, at func(int64) civil.Time) (civil.Time, error) {
	if v.Absent() {
		return at(time.Now().Unix()), nil
	}
	moment, err := Seconds(t, v)
	if err != nil {
		return civil.Time{}, err
	}
	return at(moment), nil
}

// Seconds converts a timestamp that is to be broken down, rounding it down.
func Seconds(t *object.Thread, v object.Value) (int64, error) {
	moment, err := timestamp(t, v, 1, math.Floor, "timestamp out of range for platform time_t")
	const limit = 1 << 31 * 31556952 // C's years are 32 bits
	if moment < -limit || moment > limit {
		const eoverflow = 75
		return 0, t.Raise(object.OSError, object.Int(eoverflow), object.String("Value too large for defined data type"))
	}
	return moment, err
}

func structAt(t *object.Thread, v object.Value, at func(int64) civil.Time) (object.Value, error) {
	tm, err := breakDown(t, v, at)
	if err != nil {
		return object.Nil, err
	}
	return StructTime(&tm), nil
}

func gmtime(t *object.Thread, v object.Value) (object.Value, error) { return structAt(t, v, civil.UTC) }

func localtime(t *object.Thread, v object.Value) (object.Value, error) {
	return structAt(t, v, Zone(t).At)
}

// fromTuple converts a tuple or a struct_time, whose fields may be out of range.
func fromTuple(t *object.Thread, v object.Value, function string) (tm civil.Time, err error) {
	tuple := v.Tuple()
	if tuple == nil {
		return tm, object.TypeError.Exception("Tuple or struct_time argument required")
	}
	fields := [...]*int{&tm.Year, &tm.Month, &tm.Day, &tm.Hour, &tm.Minute, &tm.Second, &tm.Weekday, &tm.YearDay, &tm.DST}
	if tuple.Len() != len(fields) {
		return tm, object.TypeError.Errorf("%s(): illegal time tuple argument", function)
	}
	for i, item := range tuple.Items() {
		switch *fields[i], err = t.AsIndex(item, nil); {
		case err != nil:
			return tm, err
		case *fields[i] > math.MaxInt32:
			return tm, object.OverflowError.Exception("signed integer is greater than maximum")
		case *fields[i] < math.MinInt32:
			return tm, object.OverflowError.Exception("signed integer is less than minimum")
		}
	}
	if tm.Year < math.MinInt32+1900 {
		return tm, object.OverflowError.Exception("year out of range")
	}
	if v.Type() == structTime.Type {
		if zone := structTime.Get(v, 9).Str(); zone != nil {
			tm.Zone = zone.String()
		}
		if offset := structTime.Get(v, 10); !offset.IsNone() {
			tm.Offset, err = t.AsInt(offset)
		}
	}
	return tm, err
}

// printable converts an optional argument to a time whose fields are in range. Zero stands for
// the first month or day.
func printable(t *object.Thread, v object.Value, function string) (civil.Time, error) {
	if v.IsNil() {
		return breakDown(t, v, Zone(t).At)
	}
	tm, err := fromTuple(t, v, function)
	if err != nil {
		return tm, err
	}
	for _, field := range [...]struct {
		name       string
		value, top int
	}{
		{"month", tm.Month, 12}, {"day of month", tm.Day, 31}, {"hour", tm.Hour, 23}, {"minute", tm.Minute, 59},
		{"seconds", tm.Second, 61}, {"day of week", (tm.Weekday + 1) % 7, 6}, {"day of year", tm.YearDay, 366},
	} {
		if field.value < 0 || field.value > field.top {
			return tm, object.ValueError.Errorf("%s out of range", field.name)
		}
	}
	tm.Month, tm.Day, tm.YearDay, tm.Weekday = max(tm.Month, 1), max(tm.Day, 1), max(tm.YearDay, 1), (tm.Weekday%7+7)%7
	return tm, nil
}

func mktime(t *object.Thread, v object.Value) (object.Value, error) {
	tm, err := fromTuple(t, v, "mktime")
	if err != nil {
		return object.Nil, err
	}
	return object.Float(float64(Zone(t).Mktime(&tm))), nil
}

// Format returns tm in a format.
func Format(tm *civil.Time, format string) object.Value {
	var buf [64]byte
	return object.StrFromBytes(tm.AppendFormat(buf[:0], format)).Value()
}

func asctime(t *object.Thread, v object.Value) (object.Value, error) {
	tm, err := printable(t, v, "asctime")
	if err != nil {
		return object.Nil, err
	}
	return Format(&tm, civil.Asctime), nil
}

func ctime(t *object.Thread, v object.Value) (object.Value, error) {
	tm, err := breakDown(t, v, Zone(t).At)
	if err != nil {
		return object.Nil, err
	}
	return Format(&tm, civil.Asctime), nil
}

func strftime(t *object.Thread, format string, v object.Value) (object.Value, error) {
	tm, err := printable(t, v, "strftime")
	switch {
	case err != nil:
		return object.Nil, err
	case strings.Contains(format, "\x00"):
		return object.Nil, object.ValueError.Exception("embedded null character")
	case tm.Zone == "" && tm.DST >= 0 && strings.Contains(format, "Z"):
		zone := Zone(t)
		tm.Zone = zone.At(zone.Mktime(&tm)).Zone
	}
	return Format(&tm, format), nil
}

func strptime(t *object.Thread, args []object.Value) (object.Value, error) {
	parse, err := t.ImportFrom("_strptime", "_strptime_time")
	if err != nil {
		return object.Nil, err
	}
	return t.Call(parse, args...)
}
