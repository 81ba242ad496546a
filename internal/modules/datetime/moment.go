package datetime

import (
	"cmp"
	"encoding/binary"

	"github.com/krait/krait/internal/civil"
	"github.com/krait/krait/internal/object"
)

// moment is a date, a time or a datetime. A date's clock is at midnight, and a time has no day.
type moment struct {
	object.Header
	reading
}

// reading is what a calendar and a clock show.
type reading struct {
	year       int16
	month, day uint8
	fold       bool
	clock      int64        // since midnight
	zone       object.Value // a tzinfo, or Nil
}

func momentOf(v object.Value) *moment { return object.As[moment](v) }

func (r *reading) ordinal() int { return civil.Ordinal(int(r.year), int(r.month), int(r.day)) }

// instant returns the microseconds since the start of ordinal zero, ignoring the zone.
func (r *reading) instant() int64 {
	if r.year == 0 {
		return r.clock
	}
	return int64(r.ordinal())*day + r.clock
}

const epoch = civil.EpochOrdinal * day

// readingAt is the inverse of instant.
func readingAt(instant int64, zone object.Value) (reading, error) {
	if instant < day || instant >= (maxOrdinal+1)*day {
		return reading{}, object.OverflowError.Exception("date value out of range")
	}
	y, m, d := civil.FromOrdinal(int(instant / day))
	return reading{year: int16(y), month: uint8(m), day: uint8(d), clock: instant % day, zone: zone}, nil
}

// parts is a reading as the user gives it.
type parts struct {
	year, month, day, hour, minute, second, micro, fold int
	zone                                                object.Value
}

func (r *reading) parts() parts {
	return parts{
		int(r.year), int(r.month), int(r.day),
		int(r.clock / hour), int(r.clock / minute % 60), int(r.clock / second % 60), int(r.clock % second),
		int(object.Bool(r.fold).Payload()), r.zone,
	}
}

func partsOf(tm *civil.Time) parts {
	return parts{year: tm.Year, month: tm.Month, day: tm.Day, hour: tm.Hour, minute: tm.Minute, second: tm.Second}
}

// checked returns the reading, which has a day if dated.
func (p *parts) checked(dated bool) (reading, error) {
	var complaint string
	switch {
	case dated && (p.year < minYear || p.year > maxYear):
		return reading{}, object.ValueError.Errorf("year %d is out of range", p.year)
	case dated && (p.month < 1 || p.month > 12):
		complaint = "month must be in 1..12"
	case dated && (p.day < 1 || p.day > civil.DaysInMonth(p.year, p.month)):
		complaint = "day is out of range for month"
	case uint(p.hour) > 23:
		complaint = "hour must be in 0..23"
	case uint(p.minute) > 59:
		complaint = "minute must be in 0..59"
	case uint(p.second) > 59:
		complaint = "second must be in 0..59"
	case uint(p.micro) >= second:
		complaint = "microsecond must be in 0..999999"
	case uint(p.fold) > 1:
		complaint = "fold must be either 0 or 1"
	default:
		zone, err := checkZone(p.zone)
		return reading{int16(p.year), uint8(p.month), uint8(p.day), p.fold == 1, p.clock(), zone}, err
	}
	return reading{}, object.ValueError.Exception(complaint)
}

func (p *parts) clock() int64 {
	return int64(p.hour*hour + p.minute*minute + p.second*second + p.micro)
}

// checkZone turns None into Nil.
func checkZone(zone object.Value) (object.Value, error) {
	switch {
	case zone.Absent():
		return object.Nil, nil
	case !zone.HasType(tzinfoType):
		return object.Nil, object.TypeError.Errorf("tzinfo argument must be None or of a tzinfo subclass, not type '%s'", zone.TypeName())
	}
	return zone, nil
}

// as returns the reading as an instance of typ, without calling that.
func (r reading) as(typ *object.Type) object.Value {
	m := object.New[moment](typ)
	m.reading = r
	return m.Value()
}

// kind is what date, time and datetime each do in the same way, with their own fields.
type kind struct {
	typ         *object.Type
	first, last int // which of the seven numbers from year to microsecond it has
}

var (
	dates     = kind{dateType, 0, 3}
	times     = kind{timeType, 3, 7}
	dateTimes = kind{dateTimeType, 0, 7}
)

func (k kind) dated() bool { return k.first == 0 }

func (k kind) timed() bool { return k.last == 7 }

func (k kind) numbers(p *parts) []object.Value {
	all := []object.Value{
		object.Int(p.year), object.Int(p.month), object.Int(p.day),
		object.Int(p.hour), object.Int(p.minute), object.Int(p.second), object.Int(p.micro),
	}
	return all[k.first:k.last]
}

// derive returns the reading as an instance of cls. A subclass's own constructor gets to see it.
func (k kind) derive(t *object.Thread, cls *object.Type, r reading) (object.Value, error) {
	if cls == k.typ {
		return r.as(cls), nil
	}
	p := r.parts()
	args := k.numbers(&p)
	if k.timed() {
		args = append(args, r.zone.OrNone())
	}
	if r.fold {
		return t.CallSlot(cls.Value(), append(args, object.Int(1)), object.NewTuple(object.String("fold")))
	}
	return t.Call(cls.Value(), args...)
}

func (k kind) deriveChecked(t *object.Thread, cls *object.Type, p *parts) (object.Value, error) {
	r, err := p.checked(k.dated())
	if err != nil {
		return object.Nil, err
	}
	return k.derive(t, cls, r)
}

// read takes in the kind's numbers, then tzinfo and fold. Any may be Nil, or missing from the end.
func (k kind) read(t *object.Thread, p *parts, args []object.Value) error {
	count := min(k.last-k.first, len(args))
	if err := cInts(t, args[:count], []*int{&p.year, &p.month, &p.day, &p.hour, &p.minute, &p.second, &p.micro}[k.first:]...); err != nil {
		return err
	}
	if args = args[count:]; len(args) == 0 {
		return nil
	}
	if !args[0].IsNil() {
		p.zone = args[0]
	}
	return cInts(t, args[1:], &p.fold)
}

const clockParams = "hour=?, minute=?, second=?, microsecond=?, tzinfo=?, *, fold=?"

// constructor returns the New slot.
func (k kind) constructor(params string) object.Func {
	construct := func(t *object.Thread, cls object.Value, args []object.Value) (object.Value, error) {
		var p parts
		if err := k.read(t, &p, args); err != nil {
			return object.Nil, err
		}
		r, err := p.checked(k.dated())
		if err != nil {
			return object.Nil, err
		}
		return r.as(cls.AsType()), nil
	}
	general := lazily(func() *object.Spec { return object.FnN(k.typ.Name+"($type, /, "+params+")", construct) })
	return func(t *object.Thread, cls object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
		if kw == nil && len(args) >= 3 && len(args) <= k.last-k.first {
			return construct(t, cls, args)
		}
		if len(args) == 1 || len(args) == 2 && k.timed() {
			if v, err := k.unpickle(cls.AsType(), args); !v.IsNil() || err != nil {
				return v, err
			}
		}
		return general(t, cls, args, kw)
	}
}

// define adds the attributes and methods that the kinds share.
func (k kind) define(d *object.Definition, replaceParams string) {
	replace := func(t *object.Thread, self object.Value, args []object.Value) (object.Value, error) {
		p := momentOf(self).parts()
		if err := k.read(t, &p, args); err != nil {
			return object.Nil, err
		}
		return k.deriveChecked(t, self.Type(), &p)
	}
	d.Methods(
		object.FnN("replace($self, /, "+replaceParams+")", replace).WithDoc("Return a copy with some fields changed."),
		object.FnN("__replace__($self, /, "+replaceParams+")", replace),
		object.Fn2("fromisoformat($type, string, /)", k.fromISO).WithDoc("Read a string in an ISO 8601 format."),
		object.Fn2("strftime($self, /, format)", strftime).WithDoc("Return a string in the format of time.strftime."),
		object.Fn2("__format__($self, format_spec, /)", format),
		object.Fn1("__reduce__($self, /)", func(t *object.Thread, m *moment) (object.Value, error) { return k.reduce(t, m, 2) }),
	)
	if !k.timed() {
		return
	}
	d.Methods(
		object.Fn2("__reduce_ex__($self, protocol, /)", k.reduce),
		object.Fn1("utcoffset($self, /)", asking(nameUTCOffset)).WithDoc("Return the offset from UTC that tzinfo gives, or None."),
		object.Fn1("dst($self, /)", asking(nameDST)).WithDoc("Return the adjustment for summer time that tzinfo gives, or None."),
		object.Fn1("tzname($self, /)", zoneName).WithDoc("Return the name that tzinfo gives, or None."),
	)
	getter(d, "hour", func(m *moment) int64 { return m.clock / hour })
	getter(d, "minute", func(m *moment) int64 { return m.clock / minute % 60 })
	getter(d, "second", func(m *moment) int64 { return m.clock / second % 60 })
	getter(d, "microsecond", func(m *moment) int64 { return m.clock % second })
	getter(d, "fold", func(m *moment) int64 { return int64(object.Bool(m.fold).Payload()) })
	d.Getter("tzinfo", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return momentOf(self).zone.OrNone(), nil
	})
}

func getter(d *object.Definition, name string, get func(*moment) int64) {
	d.Getter(name, func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Int(get(momentOf(self))), nil
	})
}

// A pickle holds ten bytes, or the part of them that the kind has: the year in two, the five
// fields after it, and the microsecond in three. The top bit of the month, or of a time's hour,
// is the fold.

func (k kind) stateRange() (lo, hi, foldAt int) {
	switch {
	case !k.timed():
		return 0, 4, 2
	case !k.dated():
		return 4, 10, 4
	}
	return 0, 10, 2
}

func (k kind) reduce(_ *object.Thread, m *moment, protocol int) (object.Value, error) {
	p := m.parts()
	state := []byte{
		byte(p.year >> 8), byte(p.year), byte(p.month), byte(p.day), byte(p.hour), byte(p.minute), byte(p.second),
		byte(p.micro >> 16), byte(p.micro >> 8), byte(p.micro),
	}
	lo, hi, foldAt := k.stateRange()
	if m.fold && protocol > 3 {
		state[foldAt] |= 0x80
	}
	args := []object.Value{object.NewBytes(state[lo:hi])}
	if !m.zone.IsNil() {
		args = append(args, m.zone)
	}
	return object.TupleOf(m.Class().Value(), object.TupleOf(args...)), nil
}

// unpickle returns Nil if the arguments are not a pickle's.
func (k kind) unpickle(cls *object.Type, args []object.Value) (object.Value, error) {
	var s [10]int
	lo, hi, foldAt := k.stateRange()
	widest := 0
	for i := lo; i < hi; i++ {
		if b := args[0].Bytes(); b != nil && len(b.Data()) == hi-lo {
			s[i] = int(b.Data()[i-lo])
		} else if str := args[0].Str(); str != nil && str.Len() == hi-lo { // from Python 2, read as Latin-1
			s[i] = int(str.At(i - lo))
		} else {
			return object.Nil, nil
		}
		widest = max(widest, s[i])
	}
	r := reading{fold: k.timed() && s[foldAt]&0x80 != 0}
	if r.fold {
		s[foldAt] &^= 0x80
	}
	switch {
	case k.dated() && (s[2] < 1 || s[2] > 12) || !k.dated() && s[4] > 23:
		return object.Nil, nil
	case widest > 0xff:
		return object.Nil, object.ValueError.Errorf(
			"Failed to encode latin1 string when unpickling a %s object. pickle.load(data, encoding='latin1') is assumed.", k.typ.Name)
	case len(args) == 2 && !args[1].IsNone():
		if r.zone = args[1]; !r.zone.HasType(tzinfoType) {
			return object.Nil, object.TypeError.Exception("bad tzinfo state arg")
		}
	}
	p := parts{hour: s[4], minute: s[5], second: s[6], micro: s[7]<<16 | s[8]<<8 | s[9]}
	r.year, r.month, r.day, r.clock = int16(s[0]<<8|s[1])&0x7fff, uint8(s[2]), uint8(s[3]), p.clock()%day
	return r.as(cls), nil
}

func (k kind) compare(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	if !other.HasType(k.typ) || !k.timed() && (self.HasType(dateTimeType) || other.HasType(dateTimeType)) {
		return object.NotImplemented, nil
	}
	a, b := momentOf(self), momentOf(other)
	if a.zone == b.zone {
		return object.Bool(op.Holds(cmp.Or(cmp.Compare(a.dayKey(), b.dayKey()), cmp.Compare(a.clock, b.clock)))), nil
	}
	gap, comparable, err := difference(t, a, b)
	equality := op == object.Eq || op == object.Ne
	switch {
	case err != nil:
		return object.Nil, err
	case !comparable && !equality:
		return object.Nil, object.TypeError.Errorf("can't compare offset-naive and offset-aware %ss", k.typ.Name)
	case !comparable:
		gap = 1
	case gap == 0 && equality && k.dated():
		// A time whose offset depends on the fold equals none in another zone (PEP 495).
		for _, m := range [...]*moment{a, b} {
			if ambiguous, err := m.dependsOnFold(t); ambiguous || err != nil {
				return object.Bool(op == object.Ne), err
			}
		}
	}
	return object.Bool(op.Holds(int(gap))), nil
}

// dayKey orders days more cheaply than their ordinals.
func (r *reading) dayKey() int { return int(r.year)<<16 | int(r.month)<<8 | int(r.day) }

// difference returns a-b. It is not ok if just one of them has an offset.
func difference(t *object.Thread, a, b *moment) (gap int64, ok bool, err error) {
	if gap = a.instant() - b.instant(); a.zone == b.zone {
		return gap, true, nil
	}
	offsetA, awareA, err := a.offset(t, nameUTCOffset)
	if err != nil {
		return 0, false, err
	}
	offsetB, awareB, err := b.offset(t, nameUTCOffset)
	return gap - offsetA + offsetB, awareA == awareB, err
}

func (m *moment) withFold(fold bool) *moment {
	if m.fold == fold {
		return m
	}
	r := m.reading
	r.fold = fold
	return momentOf(r.as(m.Class()))
}

func (m *moment) dependsOnFold(t *object.Thread) (bool, error) {
	own, _, err := m.offset(t, nameUTCOffset)
	if err != nil {
		return false, err
	}
	other, _, err := m.withFold(!m.fold).offset(t, nameUTCOffset)
	return own != other, err
}

func hashMoment(t *object.Thread, self object.Value) (int64, error) {
	m := momentOf(self)
	offset, _, err := m.withFold(false).offset(t, nameUTCOffset)
	var instant [8]byte
	binary.LittleEndian.PutUint64(instant[:], uint64(m.instant()-offset))
	return object.HashString(object.View(instant[:])), err
}
