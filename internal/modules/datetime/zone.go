package datetime

import (
	"sync"

	"github.com/krait/krait/internal/object"
)

type tzinfo struct{ object.Header }

// fixedZone is a timezone.
type fixedZone struct {
	object.Header
	offset object.Value // a timedelta of less than a day
	name   object.Value // a str, or Nil
}

var (
	nameUTCOffset = object.Name("utcoffset")
	nameDST       = object.Name("dst")
	nameTZName    = object.Name("tzname")
	nameFromUTC   = object.Name("fromutc")
)

var utc = sync.OnceValue(func() object.Value { return makeZone(deltaOf(0), object.Nil) })

func makeZone(offset, name object.Value) object.Value {
	z := object.New[fixedZone](zoneType)
	z.offset, z.name = offset, name
	return z.Value()
}

// asOffset returns a timedelta in microseconds, if it is less than a day either way.
func asOffset(d *delta) (int64, bool) {
	return d.days*day + d.micros, d.days == 0 || d.days == -1 && d.micros > 0
}

func (z *fixedZone) micros() int64 {
	offset, _ := asOffset(object.As[delta](z.offset))
	return offset
}

const offsetRule = "offset must be a timedelta strictly between -timedelta(hours=24) and timedelta(hours=24)"

// subject returns what a tzinfo's methods are asked about: a datetime itself, and None for a time.
func (m *moment) subject() object.Value {
	if m.year == 0 {
		return object.None
	}
	return m.Value()
}

// ask returns the timedelta or None that the zone's utcoffset or dst gives.
func (m *moment) ask(t *object.Thread, method *object.Str) (object.Value, error) {
	switch {
	case m.zone.IsNil():
		return object.None, nil
	case m.zone.Type() == zoneType && method == nameUTCOffset:
		return object.As[fixedZone](m.zone).offset, nil
	}
	v, err := t.CallMethod(m.zone, method, m.subject())
	switch {
	case err != nil || v.IsNone():
		return v, err
	case asDelta(v) == nil:
		return object.Nil, object.TypeError.Errorf("tzinfo.%s() must return None or timedelta, not '%s'", method, v.TypeName())
	}
	if _, ok := asOffset(asDelta(v)); !ok {
		return object.Nil, object.ValueError.Exception(offsetRule + ".")
	}
	return v, nil
}

func asking(method *object.Str) func(*object.Thread, *moment) (object.Value, error) {
	return func(t *object.Thread, m *moment) (object.Value, error) { return m.ask(t, method) }
}

// offset is ask in microseconds.
func (m *moment) offset(t *object.Thread, method *object.Str) (micros int64, known bool, err error) {
	v, err := m.ask(t, method)
	if err != nil || v.IsNone() {
		return 0, false, err
	}
	micros, known = asOffset(object.As[delta](v))
	return micros, known, nil
}

func zoneName(t *object.Thread, m *moment) (object.Value, error) {
	if m.zone.IsNil() {
		return object.None, nil
	}
	name, err := t.CallMethod(m.zone, nameTZName, m.subject())
	if err == nil && !name.IsNone() && name.Str() == nil {
		return object.Nil, object.TypeError.Errorf("tzinfo.tzname() must return None or a string, not '%s'", name.TypeName())
	}
	return name, err
}

func init() {
	tzinfoType.Doc = "The abstract base class of time zones."
	tzinfoType.New = func(_ *object.Thread, cls object.Value, _ []object.Value, _ *object.Tuple) (object.Value, error) {
		return object.New[tzinfo](cls.AsType()).Value(), nil
	}
	tzinfoType.Define(func(d *object.Definition) {
		for _, name := range [...]string{"utcoffset", "dst", "tzname"} {
			d.Methods(object.Fn2(name+"($self, dt, /)", func(_ *object.Thread, _, _ object.Value) (object.Value, error) {
				return object.Nil, object.NotImplementedError.Errorf("a tzinfo subclass must implement %s()", name)
			}))
		}
		d.Methods(
			object.Fn2("fromutc($self, dt, /)", fromUTC).WithDoc("Convert a datetime whose fields are in UTC to this zone."),
			object.Fn1("__reduce__($self, /)", reduceZone),
		)
	})

	typ := zoneType
	typ.Doc = "timezone(offset, name=?)\n\nA zone with a fixed offset from UTC."
	typ.New = lazily(func() *object.Spec { return object.Fn3("timezone($type, /, offset, name=?)", newZone) })
	typ.Repr = zoneRepr
	typ.Str = func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.As[fixedZone](self).title(), nil
	}
	typ.Hash = func(t *object.Thread, self object.Value) (int64, error) {
		return t.Hash(object.As[fixedZone](self).offset)
	}
	typ.Compare = func(_ *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
		if op != object.Eq && op != object.Ne || other.Type() != zoneType {
			return object.NotImplemented, nil
		}
		return object.Bool(op.Holds(int(object.As[fixedZone](self).micros() - object.As[fixedZone](other).micros()))), nil
	}
	typ.Define(defineZone)
}

func defineZone(d *object.Definition) {
	answering := func(method string, answer func(*fixedZone) object.Value) *object.Spec {
		return object.Fn2(method+"($self, dt, /)", func(_ *object.Thread, z *fixedZone, dt object.Value) (object.Value, error) {
			if !dt.IsNone() && !dt.HasType(dateTimeType) {
				return object.Nil, object.TypeError.Errorf("%s(dt) argument must be a datetime instance or None, not %s", method, dt.TypeName())
			}
			return answer(z), nil
		})
	}
	d.Methods(
		answering("utcoffset", func(z *fixedZone) object.Value { return z.offset }).WithDoc("Return the offset."),
		answering("dst", func(*fixedZone) object.Value { return object.None }).WithDoc("Return None."),
		answering("tzname", (*fixedZone).title).WithDoc("Return the name, or one made from the offset."),
		object.Fn2("fromutc($self, dt, /)", func(t *object.Thread, z *fixedZone, dt object.Value) (object.Value, error) {
			if err := checkFromUTC(z.Value(), dt); err != nil {
				return object.Nil, err
			}
			return dateTimes.add(t, dt, z.offset)
		}).WithDoc("Convert a datetime whose fields are in UTC to this zone."),
		object.Fn1("__getinitargs__($self, /)", func(_ *object.Thread, z *fixedZone) (object.Value, error) {
			if z.name.IsNil() {
				return object.TupleOf(z.offset), nil
			}
			return object.TupleOf(z.offset, z.name), nil
		}),
	)
	d.Set("utc", utc())
	d.Set("min", makeZone(deltaOf(minute-day), object.Nil))
	d.Set("max", makeZone(deltaOf(day-minute), object.Nil))
}

func newZone(t *object.Thread, _ *object.Type, offset, name object.Value) (object.Value, error) {
	switch {
	case asDelta(offset) == nil:
		return object.Nil, object.TypeError.Errorf("timezone() argument 1 must be datetime.timedelta, not %s", offset.TypeName())
	case !name.IsNil() && name.Str() == nil:
		return object.Nil, object.TypeError.Errorf("timezone() argument 2 must be str, not %s", name.TypeName())
	}
	switch micros, ok := asOffset(asDelta(offset)); {
	case !ok:
		return object.Nil, object.ValueError.Errorf("%s, not %s.", offsetRule, t.Show(offset))
	case micros == 0 && name.IsNil():
		return utc(), nil
	}
	return makeZone(offset, name), nil
}

func (z *fixedZone) title() object.Value {
	switch {
	case !z.name.IsNil():
		return z.name
	case z.micros() == 0:
		return object.String("UTC")
	}
	return text(appendOffset([]byte("UTC"), z.micros(), ":"))
}

func zoneRepr(t *object.Thread, self object.Value) (object.Value, error) {
	switch z := object.As[fixedZone](self); {
	case self == utc():
		return object.String("datetime.timezone.utc"), nil
	case z.name.IsNil():
		return object.String("datetime.timezone(" + t.Show(z.offset) + ")"), nil
	default:
		return object.String("datetime.timezone(" + t.Show(z.offset) + ", " + t.Show(z.name) + ")"), nil
	}
}

func checkFromUTC(zone, dt object.Value) error {
	switch {
	case !dt.HasType(dateTimeType):
		return object.TypeError.Exception("fromutc: argument must be a datetime")
	case momentOf(dt).zone != zone:
		return object.ValueError.Exception("fromutc: dt.tzinfo is not self")
	}
	return nil
}

// required is offset for a caller that cannot do with None.
func (m *moment) required(t *object.Thread, method *object.Str, complaint string) (int64, error) {
	micros, known, err := m.offset(t, method)
	if err == nil && !known {
		err = object.ValueError.Exception("fromutc: " + complaint)
	}
	return micros, err
}

// fromUTC goes to standard time, and from there by the adjustment that applies then.
func fromUTC(t *object.Thread, zone, dt object.Value) (object.Value, error) {
	if err := checkFromUTC(zone, dt); err != nil {
		return object.Nil, err
	}
	offset, err := momentOf(dt).required(t, nameUTCOffset, "non-None utcoffset() result required")
	if err != nil {
		return object.Nil, err
	}
	adjustment, err := momentOf(dt).required(t, nameDST, "non-None dst() result required")
	if err != nil {
		return object.Nil, err
	}
	standard, err := dateTimes.add(t, dt, deltaOf(offset-adjustment))
	if err != nil || !standard.HasType(dateTimeType) {
		return standard, err
	}
	adjustment, err = momentOf(standard).required(t, nameDST, "tz.dst() gave inconsistent results; cannot convert")
	if err != nil {
		return object.Nil, err
	}
	return dateTimes.add(t, standard, deltaOf(adjustment))
}

func reduceZone(t *object.Thread, self object.Value) (object.Value, error) {
	args := object.TupleOf()
	getArgs, err := t.OptionalAttr(self, t.Intern("__getinitargs__"))
	if !getArgs.IsNil() {
		args, err = t.Call(getArgs)
	}
	if err != nil {
		return object.Nil, err
	}
	state, err := t.CallMethod(self, t.Intern("__getstate__"))
	if err != nil {
		return object.Nil, err
	}
	return object.TupleOf(self.Type().Value(), args, state), nil
}
