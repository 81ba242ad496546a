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
		if power == nil || i > 0 && object.SameFunc(power, base.Type().Power) {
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
