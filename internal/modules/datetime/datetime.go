package datetime

import (
	"math"
	gotime "time"

	"github.com/krait/krait/internal/arith"
	"github.com/krait/krait/internal/civil"
	"github.com/krait/krait/internal/modules/time"
	"github.com/krait/krait/internal/object"
)

func init() {
	typ := timeType
	typ.Doc = "time(hour=0, minute=0, second=0, microsecond=0, tzinfo=None, *, fold=0)\n\nA time of day."
	typ.New, typ.Repr, typ.Compare, typ.Hash = times.constructor(clockParams), times.repr, times.compare, hashMoment
	typ.Str = callISOFormat()
	typ.Define(func(d *object.Definition) {
		times.define(d, clockParams)
		d.Methods(object.Fn2("isoformat($self, /, timespec='auto')", func(t *object.Thread, m *moment, timespec string) (object.Value, error) {
			return m.isoClock(t, make([]byte, 0, 48), timespec)
		}).WithDoc("Return the time as HH:MM:SS, with any fraction and offset."))
		defineRange(d, reading{}.as(timeType), reading{clock: day - 1}.as(timeType), 1)
	})

	typ = dateTimeType
	typ.Doc = "datetime(year, month, day, hour=0, minute=0, second=0, microsecond=0, tzinfo=None, *, fold=0)\n\nA date and a time of day."
	typ.New, typ.Repr, typ.Compare, typ.Hash = dateTimes.constructor("year, month, day, "+clockParams), dateTimes.repr, dateTimes.compare, hashMoment
	typ.Str = callISOFormat(object.Name(" ").Value())
	typ.SetBinary(object.Add, dateTimes.add)
	typ.SetBinary(object.Sub, dateTimes.subtract)
	typ.Define(defineDateTime)
}

func defineDateTime(d *object.Definition) {
	dateTimes.define(d, "year=?, month=?, day=?, "+clockParams)
	d.Methods(
		object.Fn2("now($type, /, tz=None)", func(t *object.Thread, cls *object.Type, zone object.Value) (object.Value, error) {
			return fromTimestamp(t, cls, object.Nil, zone)
		}).WithDoc("Return the present in a zone, or in local time."),
		object.Fn3("fromtimestamp($type, /, timestamp, tz=None)", fromTimestamp).WithDoc("Return the time at so many seconds since the epoch."),
		object.Fn1("utcnow($type, /)", func(t *object.Thread, cls *object.Type) (object.Value, error) {
			return naiveUTC(t, cls, object.Nil, "utcnow()", "now(datetime.UTC)")
		}).WithDoc("Return the present in UTC, without a zone."),
		object.Fn2("utcfromtimestamp($type, timestamp, /)", func(t *object.Thread, cls *object.Type, timestamp object.Value) (object.Value, error) {
			return naiveUTC(t, cls, timestamp, "utcfromtimestamp()", "fromtimestamp(timestamp, datetime.UTC)")
		}).WithDoc("Return the UTC time at so many seconds since the epoch, without a zone."),
		object.Fn3("strptime($type, string, format, /)", strptime).WithDoc("Read a string in the format of time.strptime."),
		object.Fn4("combine($type, /, date, time, tzinfo=?)", combine).WithDoc("Return the datetime with a date's and a time's fields."),
		object.Fn1("date($self, /)", func(_ *object.Thread, m *moment) (object.Value, error) {
			return reading{year: m.year, month: m.month, day: m.day}.as(dateType), nil
		}).WithDoc("Return the date."),
		object.Fn1("time($self, /)", func(_ *object.Thread, m *moment) (object.Value, error) {
			return reading{clock: m.clock, fold: m.fold}.as(timeType), nil
		}).WithDoc("Return the time of day, without the zone."),
		object.Fn1("timetz($self, /)", func(_ *object.Thread, m *moment) (object.Value, error) {
			return reading{clock: m.clock, fold: m.fold, zone: m.zone}.as(timeType), nil
		}).WithDoc("Return the time of day, with the zone."),
		object.Fn1("timestamp($self, /)", func(t *object.Thread, m *moment) (object.Value, error) {
			instant, err := m.inUTC(t)
			return object.Float(arith.TrueDiv(instant-epoch, second)), err
		}).WithDoc("Return the seconds since the epoch."),
		object.Fn1("utctimetuple($self, /)", utcTimeTuple).WithDoc("Return a time.struct_time in UTC."),
		object.Fn3("isoformat($self, /, sep='T', timespec='auto')", isoDateTime).WithDoc("Return the date and time as ISO 8601 writes them."),
		object.Fn2("astimezone($self, /, tz=None)", asTimezone).WithDoc("Return the same instant in another zone, by default the local one."),
	)
	defineRange(d, firstReading.as(dateTimeType), reading{year: maxYear, month: 12, day: 31, clock: day - 1}.as(dateTimeType), 1)
}

// splitTimestamp rounds a timestamp, or the present for Nil, to microseconds.
func splitTimestamp(t *object.Thread, timestamp object.Value) (seconds int64, micros int, err error) {
	if timestamp.IsNil() {
		now := gotime.Now()
		return now.Unix(), now.Nanosecond() / 1000, nil
	}
	seconds, err = time.Seconds(t, timestamp)
	if x, ok := timestamp.Float64(); ok && err == nil {
		whole, fraction := math.Modf(x)
		rounded := int64(math.RoundToEven(fraction * second))
		return int64(whole) + arith.FloorDiv(rounded, second), int(arith.Mod(rounded, second)), nil
	}
	return seconds, 0, err
}

// breakDown returns an instance of cls for a timestamp, in local time or in UTC labelled with zone.
func breakDown(t *object.Thread, cls *object.Type, timestamp object.Value, local bool, zone object.Value) (object.Value, error) {
	seconds, micros, err := splitTimestamp(t, timestamp)
	if err != nil {
		return object.Nil, err
	}
	wall, fold := seconds, 0
	if local {
		here := time.Zone(t)
		if wall += int64(here.Offset(seconds)); here.Moment(wall, false) != seconds {
			fold = 1
		}
	}
	tm := civil.UTC(wall)
	p := partsOf(&tm)
	p.micro, p.fold, p.zone = micros, fold, zone
	return dateTimes.deriveChecked(t, cls, &p)
}

func fromTimestamp(t *object.Thread, cls *object.Type, timestamp, zone object.Value) (object.Value, error) {
	v, err := breakDown(t, cls, timestamp, zone.IsNone(), zone)
	if err != nil || zone.IsNone() || zone == utc() {
		return v, err
	}
	return t.CallMethod(zone, nameFromUTC, v)
}

func naiveUTC(t *object.Thread, cls *object.Type, timestamp object.Value, method, successor string) (object.Value, error) {
	if err := t.Warn(object.DeprecationWarning, "datetime.datetime."+method+" is deprecated and scheduled for removal in a future version. "+
		"Use timezone-aware objects to represent datetimes in UTC: datetime.datetime."+successor+"."); err != nil {
		return object.Nil, err
	}
	return breakDown(t, cls, timestamp, false, object.Nil)
}

func strptime(t *object.Thread, cls *object.Type, s, format *object.Str) (object.Value, error) {
	parse, err := t.ImportFrom("_strptime", "_strptime_datetime")
	if err != nil {
		return object.Nil, err
	}
	return t.Call(parse, cls.Value(), s.Value(), format.Value())
}

func combine(t *object.Thread, cls *object.Type, date, clock, zone object.Value) (_ object.Value, err error) {
	switch {
	case !date.HasType(dateType):
		return object.Nil, object.TypeError.Errorf("combine() argument 1 must be datetime.date, not %s", date.TypeName())
	case !clock.HasType(timeType):
		return object.Nil, object.TypeError.Errorf("combine() argument 2 must be datetime.time, not %s", clock.TypeName())
	}
	r, d := momentOf(clock).reading, momentOf(date)
	if r.year, r.month, r.day = d.year, d.month, d.day; !zone.IsNil() {
		if r.zone, err = checkZone(zone); err != nil {
			return object.Nil, err
		}
	}
	return dateTimes.derive(t, cls, r)
}

// inUTC returns the instant in UTC, taking a datetime with no offset to be in local time.
func (m *moment) inUTC(t *object.Thread) (int64, error) {
	offset, aware, err := m.offset(t, nameUTCOffset)
	if aware || err != nil {
		return m.instant() - offset, err
	}
	return time.Zone(t).Moment(m.instant()/second-epoch/second, m.fold)*second + epoch + m.clock%second, nil
}

func utcTimeTuple(t *object.Thread, m *moment) (object.Value, error) {
	offset, _, err := m.offset(t, nameUTCOffset)
	if err != nil {
		return object.Nil, err
	}
	r, err := readingAt(m.instant()-offset, object.Nil)
	if err != nil {
		return object.Nil, err
	}
	tm := r.civil()
	tm.DST = 0
	return time.StructTime(&tm), nil
}

func asTimezone(t *object.Thread, m *moment, target object.Value) (object.Value, error) {
	zone, err := checkZone(target)
	switch {
	case err != nil:
		return object.Nil, err
	case zone == m.zone && !zone.IsNil():
		return m.Value(), nil
	}
	instant, err := m.inUTC(t)
	if err != nil {
		return object.Nil, err
	}
	if zone.IsNil() {
		tm := time.Zone(t).At(instant/second - epoch/second)
		zone = makeZone(deltaOf(int64(tm.Offset)*second), object.String(tm.Zone))
	}
	r, err := readingAt(instant, zone)
	if err != nil {
		return object.Nil, err
	}
	v, err := dateTimes.derive(t, m.Class(), r)
	if err != nil {
		return object.Nil, err
	}
	return t.CallMethod(zone, nameFromUTC, v)
}
