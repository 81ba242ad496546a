package decimal

import (
	"math/big"
	"unsafe"

	"github.com/krait/krait/internal/decnum"
	"github.com/krait/krait/internal/object"
)

func init() {
	typ := decimalType
	typ.Int = func(t *object.Thread, self object.Value) (object.Value, error) {
		return toInt(t, object.As[number](self), decnum.Down)
	}
	typ.Float = toFloat
	typ.Define(defineDecimalOperations)
	typ.Define(defineConversions)
}

func defineConversions(d *object.Definition) {
	rounded := func(name string, mode decnum.Rounding) *object.Spec {
		return object.Fn1(name+"($self, /)", func(t *object.Thread, n *number) (object.Value, error) { return toInt(t, n, mode) })
	}
	itself := func(_ *object.Thread, self object.Value) (object.Value, error) { return self, nil }
	constant := func(i int) object.UnaryFunc {
		return func(*object.Thread, object.Value) (object.Value, error) {
			return boxAs(decimalType, decnum.FromInt(i)), nil
		}
	}
	d.Set("__module__", object.Name("decimal").Value()) // instances have it too
	d.Getter("real", itself)
	d.Getter("imag", constant(0))
	d.Methods(
		rounded("__trunc__", decnum.Down), rounded("__floor__", decnum.Floor), rounded("__ceil__", decnum.Ceiling),
		object.Fn2("__round__($self, ndigits=?, /)", round),
		object.Fn1("__complex__($self, /)", func(t *object.Thread, self object.Value) (object.Value, error) {
			v, err := toFloat(t, self)
			if err != nil {
				return object.Nil, err
			}
			f, _ := v.Float64()
			return object.NewComplex(complex(f, 0)), nil
		}),
		object.Fn3("__format__($self, specifier, override=?, /)", format),
		object.Fn1("__reduce__($self, /)", reduce),
		object.Fn1("__copy__($self, /)", itself),
		object.Fn2("__deepcopy__($self, memo, /)", func(_ *object.Thread, self, _ object.Value) (object.Value, error) { return self, nil }),
		object.Fn1("__sizeof__($self, /)", func(_ *object.Thread, n *number) (object.Value, error) {
			return object.Int(int(unsafe.Sizeof(*n)) + n.ExtraBytes()), nil
		}),
		object.Fn1("conjugate($self, /)", itself).WithDoc("Return the number itself."),
		object.Fn1("radix($self, /)", constant(10)).WithDoc("Return Decimal(10)."),
		object.Fn1("adjusted($self, /)", func(_ *object.Thread, n *number) (object.Value, error) {
			if n.Kind() != decnum.Finite {
				return object.Int(0), nil
			}
			return object.Int(n.Adjusted()), nil
		}).WithDoc("Return the exponent of the first digit."),
		object.Fn1("as_tuple($self, /)", asTuple).WithDoc("Return the sign, the digits and the exponent."),
		object.Fn1("as_integer_ratio($self, /)", asRatio).WithDoc("Return a numerator and a positive denominator, in their lowest terms."),
		object.Fn2("from_float($type, f, /)", fromFloat).WithDoc("Return the exact value of a float or an int."),
	)
}

// calculate runs work that raises no condition, and does not depend on the context.
func calculate(t *object.Thread, work func(*decnum.Context)) error {
	c, err := current(t)
	if err != nil {
		return err
	}
	return c.state.run(t, &c.Settings, work)
}

func (n *number) checkFinite(target string) error {
	switch {
	case n.IsNaN():
		return object.ValueError.Exception("cannot convert NaN to " + target)
	case n.Kind() == decnum.Infinite:
		return object.OverflowError.Exception("cannot convert Infinity to " + target)
	}
	return nil
}

func toInt(t *object.Thread, n *number, mode decnum.Rounding) (result object.Value, err error) {
	if err := n.checkFinite("integer"); err != nil {
		return object.Nil, err
	}
	err = calculate(t, func(calc *decnum.Context) {
		small, large := calc.Int(n.Decimal, mode)
		if result = object.Int(small); large != nil {
			result = object.Big(large)
		}
	})
	return result, err
}

func round(t *object.Thread, n *number, digits object.Value) (object.Value, error) {
	if digits.IsNil() {
		return toInt(t, n, decnum.HalfEven)
	}
	if !digits.IsInt() {
		return object.Nil, object.TypeError.Exception("optional arg must be an integer")
	}
	places, err := t.AsInt(digits)
	if err != nil {
		return object.Nil, err
	}
	c, err := current(t)
	if err != nil {
		return object.Nil, err
	}
	const outOfRange = 1 - decnum.MinEtiny // which keeps sums of exponents from overflowing
	return c.rescale(t, n, -min(max(places, -outOfRange), outOfRange), c.Rounding)
}

func toFloat(t *object.Thread, self object.Value) (result object.Value, err error) {
	n := object.As[number](self)
	if n.Kind() == decnum.SignalingNaN {
		return object.Nil, object.ValueError.Exception("cannot convert signaling NaN to float")
	}
	err = calculate(t, func(calc *decnum.Context) { result = object.Float(calc.Float(n.Decimal)) })
	return result, err
}

func asRatio(t *object.Thread, n *number) (object.Value, error) {
	if err := n.checkFinite("integer ratio"); err != nil {
		return object.Nil, err
	}
	if above, below, ok := n.QuickRatio(); ok {
		return object.TupleOf(object.Int(above), object.Int(below)), nil
	}
	var above, below *big.Int
	if err := calculate(t, func(calc *decnum.Context) { above, below = calc.Ratio(n.Decimal) }); err != nil {
		return object.Nil, err
	}
	return object.TupleOf(object.Big(above), object.Big(below)), nil
}

func asTuple(t *object.Thread, n *number) (object.Value, error) {
	c, err := current(t)
	if err == nil {
		err = t.CheckSize(n.Digits(), object.ValueSize)
	}
	text := t.Engine.Scratch[:0]
	if err == nil {
		err = c.state.run(t, &c.Settings, func(calc *decnum.Context) { text = calc.AppendDigits(text, n.Decimal) })
	}
	if err != nil {
		return object.Nil, err
	}
	digits := object.MakeTuple(len(text))
	for i, digit := range text {
		digits.Items()[i] = object.Int(digit - '0')
	}
	exp := object.Int(n.Exponent())
	if n.Kind() != decnum.Finite {
		exp = object.String(kindLetters[n.Kind()])
	}
	return t.Call(c.state.tupleClass, object.Bool(n.IsSigned()).ExactInt(), digits.Value(), exp)
}
