package number

import (
	"math"

	"github.com/krait/krait/internal/arith"
	"github.com/krait/krait/internal/numfmt"
	"github.com/krait/krait/internal/object"
)

// Builtins returns the built-in functions that are about numbers.
func Builtins() []*object.Spec {
	return []*object.Spec{
		object.Fn1("abs(x, /)", func(t *object.Thread, v object.Value) (object.Value, error) {
			return t.Unary(object.Abs, v)
		}).WithDoc("Return the absolute value of the argument."),
		object.Fn1("bin(number, /)", inBase('b')).WithDoc("Return an integer in binary, prefixed with 0b.\n\n>>> bin(-10)\n'-0b1010'"),
		object.Fn1("oct(number, /)", inBase('o')).WithDoc("Return an integer in octal, prefixed with 0o.\n\n>>> oct(493)\n'0o755'"),
		object.Fn1("hex(number, /)", inBase('x')).WithDoc("Return an integer in hexadecimal, prefixed with 0x.\n\n>>> hex(255)\n'0xff'"),
		object.Fn2("divmod(x, y, /)", func(t *object.Thread, a, b object.Value) (object.Value, error) {
			return t.Binary(object.DivMod, a, b)
		}).WithDoc("Return the tuple (x//y, x%y)."),
		object.Fn3("pow(base, exp, mod=None)", Power).WithDoc("Return base**exp, or base**exp % mod computed more efficiently."),
		object.Fn2("round(number, ndigits=None)", round).WithDoc("Round a number to so many decimal places, or to an int. Ties go to even.").WithDirect(
			func(_ *object.Thread, x float64) (int, bool) { return int(math.RoundToEven(x)), math.Abs(x) < 1<<62 },
			func(_ *object.Thread, x float64, digits int) (float64, bool) {
				rounded, ok := arith.Round(x, digits)
				return rounded, ok && !math.IsNaN(x)
			},
		),
		object.Fn2("sum(iterable, /, start=0)", sum).WithDoc("Return start plus the items of an iterable of numbers."),
	}
}

func inBase(code rune) object.UnaryFunc {
	return func(t *object.Thread, v object.Value) (object.Value, error) {
		v, err := t.Index(v)
		if err != nil {
			return object.Nil, err
		}
		spec := numfmt.Spec{Type: code, Alt: true, Precision: -1} // which suits every int
		if i, ok := v.Small(); ok {
			var buf [72]byte
			text, _ := numfmt.AppendInt(buf[:0], i, &spec)
			return asciiStr(text), nil
		}
		text, _ := numfmt.AppendBig(nil, view(v, &t.Bigs[0]), &spec, 0)
		return asciiStr(text), nil
	}
}

// Power implements pow. The modulus may be None.
func Power(t *object.Thread, base, exponent, modulus object.Value) (object.Value, error) {
	if modulus.Absent() {
		return t.Binary(object.Pow, base, exponent)
	}
	for i, operand := range [...]object.Value{base, exponent, modulus} {
		// Only the base's __pow__ is asked, but a built-in type also answers for the other operands.
		power := operand.Type().Power
		if power == nil || i > 0 && (object.SameFunc(power, base.Type().Power) || !isComplex(operand)) {
			continue
		}
		if v, err := power(t, base, exponent, modulus); !v.IsNotImplemented() {
			return v, err
		}
	}
	return object.Nil, object.TypeError.Errorf("unsupported operand type(s) for ** or pow(): '%s', '%s', '%s'",
		base.TypeName(), exponent.TypeName(), modulus.TypeName())
}

var nameRound = object.Name("__round__")

func round(t *object.Thread, v, digits object.Value) (rounded object.Value, err error) {
	switch {
	case v.Exact() == object.KindFloat:
		return roundFloat(t, floatOf(v), digits)
	case v.Exact() == object.KindInt:
		return roundInt(t, v, digits)
	case digits.IsNone():
		rounded, err = t.CallSpecial(v, nameRound)
	default:
		rounded, err = t.CallSpecial(v, nameRound, digits)
	}
	if err == nil && rounded.IsNil() {
		err = object.TypeError.Errorf("type %s doesn't define __round__ method", v.TypeName())
	}
	return rounded, err
}

func sum(t *object.Thread, iterable, start object.Value) (object.Value, error) {
	switch start.Kind() {
	case object.KindStr:
		return object.Nil, object.TypeError.Exception("sum() can't sum strings [use ''.join(seq) instead]")
	case object.KindBytes:
		return object.Nil, object.TypeError.Exception("sum() can't sum bytes [use b''.join(seq) instead]")
	case object.KindByteArray:
		return object.Nil, object.TypeError.Exception("sum() can't sum bytearray [use b''.join(seq) instead]")
	}
	s := StartSum(start)
	if iterable.Exact() == object.KindBytes && s.phase == summingInts {
		total := 0
		for _, b := range iterable.Bytes().Data() {
			total += int(b)
		}
		return t.Binary(object.Add, start, object.Int(total))
	}
	add := func(v object.Value) error { return s.Add(t, v) }
	addRun := func(l *object.List) (err error) {
		for i := s.addBare(l); i < l.Len() && err == nil; i++ {
			err = add(l.At(i))
		}
		return err
	}
	var err error
	if l := iterable.List(); iterable.Exact() == object.KindList && l.Tag() != nil && s.phase != summingAnything {
		err = addRun(l)
	} else {
		err = t.EachBatch(iterable, func() bool { return s.phase != summingAnything }, add, addRun)
	}
	if err != nil {
		return object.Nil, err
	}
	return s.Total(), nil
}

// Sum is the state of sum(): a run of small ints, then a run of floats whose rounding errors are
// made up for (after Neumaier), and from the first other item on, plain additions.
type Sum struct {
	phase       sumPhase
	whole       int64
	float, lost float64
	total       object.Value
}

type sumPhase uint8

const (
	summingInts sumPhase = iota
	summingFloats
	summingAnything
)

// StartSum returns a sum with no items yet.
func StartSum(start object.Value) Sum {
	if i, ok := start.Small(); ok {
		return Sum{whole: i}
	}
	if x, ok := start.PlainFloat(); ok {
		return Sum{phase: summingFloats, float: x}
	}
	return Sum{phase: summingAnything, total: start}
}

// Add adds an item.
func (s *Sum) Add(t *object.Thread, v object.Value) error {
	switch s.phase {
	case summingInts:
		if i, ok := v.Small(); ok || v.IsBool() {
			if whole, ok := arith.Add(s.whole, i); ok {
				s.whole = whole
				return nil
			}
		}
	case summingFloats:
		if x, ok := v.PlainFloat(); ok {
			s.float, s.lost = compensate(s.float, s.lost, x)
			return nil
		}
		if i, ok := v.Int64(); ok {
			s.float += float64(i)
			return nil
		}
	}
	total, err := t.Binary(object.Add, s.Total(), v)
	if x, ok := total.PlainFloat(); ok && s.phase == summingInts {
		s.phase, s.float = summingFloats, x
	} else {
		s.phase, s.total = summingAnything, total
	}
	return err
}

// compensate adds x to total, and what that loses to lost.
func compensate(total, lost, x float64) (float64, float64) {
	next := total + x
	added := next - total
	if math.Abs(added) > math.MaxFloat64 { // x is by far the larger
		return next, lost + (x - next + total)
	}
	return next, lost + ((total - (next - added)) + (x - added))
}

// addBare adds the items of a bare list for as long as the phase suits them, and returns how many.
func (s *Sum) addBare(l *object.List) int {
	words := l.Words()
	if len(words) == 0 || s.phase == summingAnything {
		return 0
	}
	if _, floats := l.At(0).PlainFloat(); floats {
		total, lost := s.float, s.lost
		if s.phase == summingInts {
			total, words = float64(s.whole)+math.Float64frombits(words[0]), words[1:]
		}
		for _, w := range words {
			total, lost = compensate(total, lost, math.Float64frombits(w))
		}
		s.phase, s.float, s.lost = summingFloats, total, lost
		return l.Len()
	}
	if s.phase != summingInts {
		return 0
	}
	whole, count := s.whole, 0
	for _, w := range words {
		next, ok := arith.Add(whole, int64(w))
		if !ok {
			break
		}
		whole, count = next, count+1
	}
	s.whole = whole
	return count
}

// Total returns the sum so far.
func (s *Sum) Total() object.Value {
	switch {
	case s.phase == summingInts:
		return object.Int(s.whole)
	case s.phase == summingAnything:
		return s.total
	case s.lost != 0 && arith.IsFinite(s.lost):
		return object.Float(s.float + s.lost)
	}
	return object.Float(s.float)
}
