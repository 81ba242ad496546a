package datetime

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/krait/krait/internal/arith"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/number"
)

// delta is a timedelta.
type delta struct {
	object.Header
	days   int64
	micros int64 // from zero up to a day
}

const maxDays = 999999999

func asDelta(v object.Value) *delta { return object.Cast[delta](v, deltaType) }

func makeDelta(typ *object.Type, days, micros int64) (object.Value, error) {
	days, micros = days+arith.FloorDiv(micros, day), arith.Mod(micros, day)
	if days < -maxDays || days > maxDays {
		if days != int64(int32(days)) {
			return object.Nil, object.OverflowError.Exception("Python int too large to convert to C int")
		}
		return object.Nil, object.OverflowError.Errorf("days=%d; must have magnitude <= %d", days, maxDays)
	}
	d := object.New[delta](typ)
	d.days, d.micros = days, micros
	return d.Value(), nil
}

// deltaOf returns a timedelta. Every int64 of microseconds is in range.
func deltaOf(micros int64) object.Value {
	v, _ := makeDelta(deltaType, 0, micros)
	return v
}

// exact does arithmetic on ints and keeps the first error.
type exact struct {
	t   *object.Thread
	err error
}

func (e *exact) do(a object.Value, op object.BinaryOp, b object.Value) (v object.Value) {
	if e.err == nil {
		v, e.err = e.t.Binary(op, a, b)
	}
	if e.err != nil {
		return object.Int(0)
	}
	return v
}

// total returns d in microseconds, which may not fit an int64.
func (e *exact) total(d *delta) object.Value {
	if d.days > -1e8 && d.days < 1e8 {
		return object.Int(d.days*day + d.micros)
	}
	return e.do(e.do(object.Int(d.days), object.Mul, object.Int(day)), object.Add, object.Int(d.micros))
}

// nearest returns a/b rounded half to even.
func (e *exact) nearest(a, b object.Value) object.Value {
	q := e.do(a, object.FloorDiv, b)
	twice := e.do(e.do(a, object.Mod, b), object.Mul, object.Int(2))
	if order := number.CompareInts(e.t, twice, b) * b.Sign(); order > 0 || order == 0 && e.odd(q) {
		return e.do(q, object.Add, object.Int(1))
	}
	return q
}

func (e *exact) odd(n object.Value) bool { return e.do(n, object.And, object.Int(1)).Sign() != 0 }

// delta returns the timedelta of so many microseconds.
func (e *exact) delta(typ *object.Type, micros object.Value) (object.Value, error) {
	if n, ok := micros.Small(); ok && e.err == nil {
		return makeDelta(typ, 0, n)
	}
	days, rest := e.do(micros, object.FloorDiv, object.Int(day)), e.do(micros, object.Mod, object.Int(day))
	if e.err != nil {
		return object.Nil, e.err
	}
	n, _ := e.t.AsIndex(days, nil) // an int always converts
	return makeDelta(typ, int64(n), int64(rest.Payload()))
}

// ratio returns an int or a float as a fraction.
func (e *exact) ratio(v object.Value) (above, below object.Value) {
	if v.IsInt() {
		return v.ExactInt(), object.Int(1)
	}
	switch pair, err := e.t.CallMethod(v, e.t.Intern("as_integer_ratio")); {
	case err != nil:
		e.err = err
	case pair.Tuple() == nil:
		e.err = object.TypeError.Errorf("unexpected return type from as_integer_ratio(): expected tuple, got '%s'", pair.TypeName())
	case pair.Tuple().Len() != 2:
		e.err = object.ValueError.Exception("as_integer_ratio() must return a 2-tuple")
	default:
		if above, e.err = e.t.Index(pair.Tuple().Items()[0]); e.err == nil {
			if below, e.err = e.t.Index(pair.Tuple().Items()[1]); e.err == nil {
				return above, below
			}
		}
	}
	return object.Int(0), object.Int(1)
}

func newDelta(t *object.Thread, cls *object.Type, days, seconds, micros, millis, minutes, hours, weeks object.Value) (object.Value, error) {
	e, total, leftover := exact{t: t}, object.Int(0), 0.0
	for _, part := range [...]struct {
		v    object.Value
		name string
		unit int64
	}{
		{micros, "microseconds", 1}, {millis, "milliseconds", 1000}, {seconds, "seconds", second},
		{minutes, "minutes", minute}, {hours, "hours", hour}, {days, "days", day}, {weeks, "weeks", 7 * day},
	} {
		count := part.v
		if count == object.Int(0) {
			continue
		}
		if x, ok := count.Float64(); ok {
			whole, fraction := math.Modf(x)
			var err error
			if count, err = number.Truncate(whole); err != nil {
				return object.Nil, err
			}
			whole, fraction = math.Modf(fraction * float64(part.unit))
			total, leftover = e.do(total, object.Add, object.Int(int64(whole))), leftover+fraction
		} else if !count.IsInt() {
			return object.Nil, object.TypeError.Errorf("unsupported type for timedelta %s component: %s", part.name, count.TypeName())
		}
		total = e.do(total, object.Add, e.do(count.ExactInt(), object.Mul, object.Int(part.unit)))
	}
	if leftover != 0 {
		rounded := math.Round(leftover)
		if math.Abs(rounded-leftover) == 0.5 && e.odd(total) != (int64(rounded)&1 != 0) {
			rounded = math.Trunc(leftover)
		}
		total = e.do(total, object.Add, object.Int(int64(rounded)))
	}
	return e.delta(cls, total)
}

func init() {
	typ := deltaType
	typ.Doc = "timedelta(days=0, seconds=0, microseconds=0, milliseconds=0, minutes=0, hours=0, weeks=0)\n\nA length of time."
	typ.New = lazily(func() *object.Spec {
		return object.Fn8("__new__($type, /, days=0, seconds=0, microseconds=0, milliseconds=0, minutes=0, hours=0, weeks=0)", newDelta)
	})
	typ.Repr, typ.Str = deltaRepr, deltaStr
	typ.Hash = func(t *object.Thread, self object.Value) (int64, error) { return t.Hash(asDelta(self).fields()) }
	typ.Bool = func(_ *object.Thread, self object.Value) (bool, error) {
		return asDelta(self).days|asDelta(self).micros != 0, nil
	}
	typ.Compare = func(_ *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
		a, b := asDelta(self), asDelta(other)
		if b == nil {
			return object.NotImplemented, nil
		}
		return object.Bool(op.Holds(cmp.Or(cmp.Compare(a.days, b.days), cmp.Compare(a.micros, b.micros)))), nil
	}
	typ.SetBinary(object.Add, deltaSum(1))
	typ.SetBinary(object.Sub, deltaSum(-1))
	typ.SetBinary(object.Mul, deltaMul)
	for _, op := range [...]object.BinaryOp{object.TrueDiv, object.FloorDiv, object.Mod, object.DivMod} {
		typ.SetBinary(op, func(t *object.Thread, a, b object.Value) (object.Value, error) { return deltaDivide(t, op, a, b) })
	}
	signed := func(sign func(d *delta) int64) object.UnaryFunc {
		return func(_ *object.Thread, self object.Value) (object.Value, error) {
			d := asDelta(self)
			return makeDelta(deltaType, sign(d)*d.days, sign(d)*d.micros)
		}
	}
	typ.Unary[object.Pos] = signed(func(*delta) int64 { return 1 })
	typ.Unary[object.Neg] = signed(func(*delta) int64 { return -1 })
	typ.Unary[object.Abs] = signed(func(d *delta) int64 { return d.days>>63 | 1 })
	typ.Define(func(d *object.Definition) {
		d.Methods(
			object.Fn1("total_seconds($self, /)", func(t *object.Thread, d *delta) (object.Value, error) {
				return t.Binary(object.TrueDiv, (&exact{t: t}).total(d), object.Int(second))
			}).WithDoc("Return the length in seconds."),
			object.Fn1("__reduce__($self, /)", func(_ *object.Thread, d *delta) (object.Value, error) {
				return object.TupleOf(d.Class().Value(), d.fields()), nil
			}),
		)
		object.Field(d, "days", func(d *delta) object.Value { return object.Int(d.days) })
		object.Field(d, "seconds", func(d *delta) object.Value { return object.Int(d.micros / second) })
		object.Field(d, "microseconds", func(d *delta) object.Value { return object.Int(d.micros % second) })
		least, _ := makeDelta(deltaType, -maxDays, 0)
		most, _ := makeDelta(deltaType, maxDays, day-1)
		defineRange(d, least, most, 1)
	})
}

func defineRange(d *object.Definition, least, most object.Value, resolution int64) {
	d.Set("min", least)
	d.Set("max", most)
	d.Set("resolution", deltaOf(resolution))
}

func (d *delta) fields() object.Value {
	return object.TupleOf(object.Int(d.days), object.Int(d.micros/second), object.Int(d.micros%second))
}

func deltaSum(sign int64) object.BinaryFunc {
	return func(_ *object.Thread, a, b object.Value) (object.Value, error) {
		x, y := asDelta(a), asDelta(b)
		if x == nil || y == nil {
			return object.NotImplemented, nil
		}
		return makeDelta(deltaType, x.days+sign*y.days, x.micros+sign*y.micros)
	}
}

func isReal(v object.Value) bool { return v.IsInt() || v.Kind() == object.KindFloat }

func deltaMul(t *object.Thread, a, b object.Value) (object.Value, error) {
	if asDelta(a) == nil {
		a, b = b, a
	}
	if !isReal(b) {
		return object.NotImplemented, nil
	}
	e := exact{t: t}
	above, below := e.ratio(b)
	return e.delta(deltaType, e.nearest(e.do(e.total(asDelta(a)), object.Mul, above), below))
}

func deltaDivide(t *object.Thread, op object.BinaryOp, a, b object.Value) (object.Value, error) {
	e, x, y := exact{t: t}, asDelta(a), asDelta(b)
	switch {
	case x == nil:
	case y != nil && op == object.Mod:
		return e.delta(deltaType, e.do(e.total(x), op, e.total(y)))
	case y != nil && op == object.DivMod:
		quotient := e.do(e.total(x), object.FloorDiv, e.total(y))
		rest, err := e.delta(deltaType, e.do(e.total(x), object.Mod, e.total(y)))
		if err != nil {
			return object.Nil, err
		}
		return object.TupleOf(quotient, rest), nil
	case y != nil:
		return t.Binary(op, e.total(x), e.total(y))
	case op == object.FloorDiv && b.IsInt():
		return e.delta(deltaType, e.do(e.total(x), op, b.ExactInt()))
	case op == object.TrueDiv && isReal(b):
		above, below := e.ratio(b)
		return e.delta(deltaType, e.nearest(e.do(e.total(x), object.Mul, below), above))
	}
	return object.NotImplemented, nil
}

func deltaRepr(_ *object.Thread, self object.Value) (object.Value, error) {
	var parts []string
	for i, n := range asDelta(self).fields().Tuple().Items() {
		if n.Sign() != 0 {
			parts = append(parts, fmt.Sprintf("%s=%d", [...]string{"days", "seconds", "microseconds"}[i], int64(n.Payload())))
		}
	}
	return object.String(self.TypeName() + "(" + cmp.Or(strings.Join(parts, ", "), "0") + ")"), nil
}

func deltaStr(_ *object.Thread, self object.Value) (object.Value, error) {
	d, out := asDelta(self), make([]byte, 0, 48)
	if d.days != 0 {
		if out = append(strconv.AppendInt(out, d.days, 10), " day"...); d.days*d.days != 1 {
			out = append(out, 's')
		}
		out = append(out, ", "...)
	}
	return text(appendClock(out, d.micros, 1, ":", precisionFor(d.micros))), nil
}
