package datetime

import (
	"fmt"

	"github.com/krait/krait/internal/civil"
	"github.com/krait/krait/internal/modules/time"
	"github.com/krait/krait/internal/object"
)

var isoCalendarType = object.NewType[object.Tuple]("datetime.IsoCalendarDate", object.TupleType, 0)

func init() {
	typ := dateType
	typ.Doc = "date(year, month, day)\n\nA day of the Gregorian calendar."
	typ.New, typ.Repr, typ.Compare, typ.Hash = dates.constructor("year, month, day"), dates.repr, dates.compare, hashMoment
	typ.Str = callISOFormat()
	typ.SetBinary(object.Add, dates.add)
	typ.SetBinary(object.Sub, dates.subtract)
	typ.Define(defineDate)

	isoCalendarType.New = lazily(func() *object.Spec {
		return object.Fn4("IsoCalendarDate($type, /, year, week, weekday)", newISOCalendarDate)
	})
	isoCalendarType.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		n := self.Tuple().Items()
		return object.String(fmt.Sprintf("%s(year=%s, week=%s, weekday=%s)", self.TypeName(), t.Show(n[0]), t.Show(n[1]), t.Show(n[2]))), nil
	}
	isoCalendarType.Define(func(d *object.Definition) {
		for i, name := range [...]string{"year", "week", "weekday"} {
			object.Field(d, name, func(self *object.Tuple) object.Value { return self.Items()[i] })
		}
		d.Methods(object.Fn1("__reduce__($self, /)", func(_ *object.Thread, self *object.Tuple) (object.Value, error) {
			return object.TupleOf(object.TupleType.Value(), object.TupleOf(object.TupleOf(self.Items()...))), nil
		}))
	})
}

func newISOCalendarDate(_ *object.Thread, cls *object.Type, year, week, weekday int) (object.Value, error) {
	return object.NewTupleOf(cls, []object.Value{object.Int(year), object.Int(week), object.Int(weekday)}).Value(), nil
}

func defineDate(d *object.Definition) {
	dates.define(d, "year=?, month=?, day=?")
	counting := func(count func(ordinal int) int) func(*object.Thread, *moment) (object.Value, error) {
		return func(_ *object.Thread, m *moment) (object.Value, error) { return object.Int(count(m.ordinal())), nil }
	}
	d.Methods(
		object.Fn1("today($type, /)", today).WithDoc("Return the present in local time."),
		object.Fn2("fromtimestamp($type, timestamp, /)", dateFromTimestamp).WithDoc("Return the local date at so many seconds since the epoch."),
		object.Fn2("fromordinal($type, ordinal, /)", fromOrdinal).WithDoc("Return the day with a number, 1 being the first of year 1."),
		object.Fn4("fromisocalendar($type, /, year, week, day)", fromISOCalendar).WithDoc("Return the day of an ISO year and week."),
		object.Fn1("toordinal($self, /)", counting(func(n int) int { return n })).WithDoc("Return the day's number, 1 being the first of year 1."),
		object.Fn1("weekday($self, /)", counting(civil.Weekday)).WithDoc("Return 0 for a Monday up to 6 for a Sunday."),
		object.Fn1("isoweekday($self, /)", counting(func(n int) int { return civil.Weekday(n) + 1 })).WithDoc("Return 1 for a Monday up to 7 for a Sunday."),
		object.Fn1("isocalendar($self, /)", func(t *object.Thread, m *moment) (object.Value, error) {
			tm := m.civil()
			year, week := civil.ISOWeek(tm.Year, tm.YearDay, tm.Weekday)
			return newISOCalendarDate(t, isoCalendarType, year, week, tm.Weekday+1)
		}).WithDoc("Return the ISO year, week and weekday."),
		object.Fn1("isoformat($self, /)", func(_ *object.Thread, m *moment) (object.Value, error) {
			return text(m.appendDate(make([]byte, 0, 16))), nil
		}).WithDoc("Return the date as YYYY-MM-DD."),
		object.Fn1("ctime($self, /)", func(_ *object.Thread, m *moment) (object.Value, error) {
			tm := m.civil()
			return time.Format(&tm, "%a %b %e %T %4Y"), nil
		}).WithDoc("Return a string in the style of time.ctime."),
		object.Fn1("timetuple($self, /)", timeTuple).WithDoc("Return a time.struct_time."),
	)
	getter(d, "year", func(m *moment) int64 { return int64(m.year) })
	getter(d, "month", func(m *moment) int64 { return int64(m.month) })
	getter(d, "day", func(m *moment) int64 { return int64(m.day) })
	defineRange(d, firstReading.as(dateType), reading{year: maxYear, month: 12, day: 31}.as(dateType), day)
}

var firstReading = reading{year: minYear, month: 1, day: 1}

// civil breaks the reading down. A time falls on the first day of 1900.
func (r reading) civil() civil.Time {
	if r.year == 0 {
		r.year, r.month, r.day = 1900, 1, 1
	}
	tm := civil.UTC(r.instant()/second - epoch/second)
	tm.DST, tm.Zone = -1, ""
	return tm
}

func timeTuple(t *object.Thread, m *moment) (object.Value, error) {
	tm := m.civil()
	adjustment, known, err := m.offset(t, nameDST)
	if err != nil {
		return object.Nil, err
	}
	if known {
		tm.DST = int(object.Bool(adjustment != 0).Payload())
	}
	return time.StructTime(&tm), nil
}

func today(t *object.Thread, cls *object.Type) (object.Value, error) {
	clock, err := t.ImportFrom("time", "time")
	if err != nil {
		return object.Nil, err
	}
	now, err := t.Call(clock)
	if err != nil {
		return object.Nil, err
	}
	return t.CallMethod(cls.Value(), t.Intern("fromtimestamp"), now)
}

// fromDay gives a day to an alternative constructor of date, which datetime may have inherited.
func fromDay(t *object.Thread, cls *object.Type, year, month, day int) (object.Value, error) {
	return dates.deriveChecked(t, cls, &parts{year: year, month: month, day: day})
}

func dateFromTimestamp(t *object.Thread, cls *object.Type, timestamp object.Value) (object.Value, error) {
	seconds, err := time.Seconds(t, timestamp)
	if err != nil {
		return object.Nil, err
	}
	tm := time.Zone(t).At(seconds)
	return fromDay(t, cls, tm.Year, tm.Month, tm.Day)
}

func fromOrdinal(t *object.Thread, cls *object.Type, v object.Value) (object.Value, error) {
	var ordinal int
	if err := cInts(t, []object.Value{v}, &ordinal); err != nil {
		return object.Nil, err
	}
	if ordinal < 1 {
		return object.Nil, object.ValueError.Exception("ordinal must be >= 1")
	}
	year, month, day := civil.FromOrdinal(ordinal)
	return fromDay(t, cls, year, month, day)
}

// setISODay sets the day from an ISO year, week and weekday.
func (p *parts) setISODay(year, week, weekday int) error {
	if year < minYear || year > maxYear {
		return object.ValueError.Errorf("Year is out of range: %d", year)
	}
	firstMonday := func(year int) int { return civil.Ordinal(year, 1, 4) - civil.Weekday(civil.Ordinal(year, 1, 4)) }
	switch {
	case week < 1 || week > (firstMonday(year+1)-firstMonday(year))/7:
		return object.ValueError.Errorf("Invalid week: %d", week)
	case weekday < 1 || weekday > 7:
		return object.ValueError.Errorf("Invalid day: %d (range is [1, 7])", weekday)
	}
	p.year, p.month, p.day = civil.FromOrdinal(firstMonday(year) + 7*(week-1) + weekday - 1)
	return nil
}

func fromISOCalendar(t *object.Thread, cls *object.Type, isoYear, isoWeek, isoDay object.Value) (object.Value, error) {
	var year, week, weekday int
	var p parts
	err := cInts(t, []object.Value{isoYear, isoWeek, isoDay}, &year, &week, &weekday)
	if object.Matches(err, object.OverflowError) {
		err = object.ValueError.Exception("ISO calendar component out of range")
	} else if err == nil {
		err = p.setISODay(year, week, weekday)
	}
	if err != nil {
		return object.Nil, err
	}
	return dates.deriveChecked(t, cls, &p)
}

// operand returns v if the kind's arithmetic applies to it: date's leaves a datetime alone.
func (k kind) operand(v object.Value) *moment {
	if !k.timed() && v.HasType(dateTimeType) {
		return nil
	}
	return object.Cast[moment](v, k.typ)
}

func (k kind) shift(t *object.Thread, m *moment, d *delta, sign int64) (object.Value, error) {
	by := max(-maxOrdinal-1, min(d.days, maxOrdinal+1)) * day
	if k.timed() {
		by += d.micros
	}
	r, err := readingAt(m.instant()+sign*by, m.zone)
	if err != nil {
		return object.Nil, err
	}
	return k.derive(t, m.Class(), r)
}

func (k kind) add(t *object.Thread, a, b object.Value) (object.Value, error) {
	if asDelta(b) == nil {
		a, b = b, a
	}
	m, d := k.operand(a), asDelta(b)
	if m == nil || d == nil {
		return object.NotImplemented, nil
	}
	return k.shift(t, m, d, 1)
}

func (k kind) subtract(t *object.Thread, a, b object.Value) (object.Value, error) {
	m, other, d := k.operand(a), k.operand(b), asDelta(b)
	switch {
	case m == nil || other == nil && d == nil:
		return object.NotImplemented, nil
	case d != nil:
		return k.shift(t, m, d, -1)
	}
	gap, ok, err := difference(t, m, other)
	switch {
	case err != nil:
		return object.Nil, err
	case !ok:
		return object.Nil, object.TypeError.Exception("can't subtract offset-naive and offset-aware datetimes")
	}
	return deltaOf(gap), nil
}
