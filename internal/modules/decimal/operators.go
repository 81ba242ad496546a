package decimal

import (
	"github.com/krait/krait/internal/decnum"
	"github.com/krait/krait/internal/object"
)

// The forms of decnum's operations.
type (
	unaryFunc  = func(*decnum.Context, decnum.Decimal) decnum.Decimal
	binaryFunc = func(*decnum.Context, decnum.Decimal, decnum.Decimal) decnum.Decimal
	quickFunc  = func(*decnum.Settings, decnum.Decimal, decnum.Decimal) (decnum.Decimal, bool)
)

func init() {
	typ := decimalType
	typ.SetBinary(object.Add, operator((*decnum.Context).Add, (*decnum.Settings).QuickAdd))
	typ.SetBinary(object.Sub, operator((*decnum.Context).Sub, (*decnum.Settings).QuickSub))
	typ.SetBinary(object.Mul, operator((*decnum.Context).Mul, (*decnum.Settings).QuickMul))
	typ.SetBinary(object.TrueDiv, operator((*decnum.Context).Div, nil))
	typ.SetBinary(object.FloorDiv, operator((*decnum.Context).DivInt, nil))
	typ.SetBinary(object.Mod, operator((*decnum.Context).Rem, nil))
	typ.SetBinary(object.Pow, operator((*decnum.Context).Pow, nil))
	typ.SetBinary(object.DivMod, func(t *object.Thread, a, b object.Value) (object.Value, error) {
		c, err := current(t)
		if err != nil || !isOperand(a) || !isOperand(b) {
			return declined(err)
		}
		return divMod(t, c, a, b)
	})
	typ.Power = func(t *object.Thread, a, b, modulus object.Value) (object.Value, error) {
		c, err := current(t)
		if err != nil || !isOperand(a) || !isOperand(b) || !modulus.IsNone() && !isOperand(modulus) {
			return declined(err)
		}
		return power(t, c, a, b, modulus)
	}
	typ.Unary[object.Neg] = unaryOperator((*decnum.Context).Minus)
	typ.Unary[object.Pos] = unaryOperator((*decnum.Context).Plus)
	typ.Unary[object.Abs] = unaryOperator((*decnum.Context).Abs)
	typ.Compare = compare
	typ.Bool = func(_ *object.Thread, self object.Value) (bool, error) {
		return !object.As[number](self).IsZero(), nil
	}
	typ.Hash = func(_ *object.Thread, self object.Value) (int64, error) {
		switch n := object.As[number](self); n.Kind() {
		case decnum.SignalingNaN:
			return 0, object.TypeError.Exception("Cannot hash a signaling NaN value")
		case decnum.QuietNaN:
			return object.HashAddress(self), nil
		default:
			return n.Hash(), nil
		}
	}
}

// declined is an operator's result if there is an error, or else an operand that it does not know.
func declined(err error) (object.Value, error) {
	if err != nil {
		return object.Nil, err
	}
	return object.NotImplemented, nil
}

// plainOperand returns the value of an exact Decimal or a small int.
func plainOperand(v object.Value) (_ decnum.Decimal, ok bool) {
	if v.Type() == decimalType {
		return object.As[number](v).Decimal, true
	}
	i, ok := v.Small()
	return decnum.FromInt(int(i)), ok
}

// operator returns the slot for an operation, whose quick form may be nil.
func operator(general binaryFunc, quick quickFunc) object.BinaryFunc {
	return func(t *object.Thread, a, b object.Value) (object.Value, error) {
		c, err := current(t)
		if err != nil || a.Type() != decimalType && !isOperand(a) || b.Type() != decimalType && !isOperand(b) {
			return declined(err)
		}
		return c.binary(t, general, quick, a, b)
	}
}

func unaryOperator(operation unaryFunc) object.UnaryFunc {
	return func(t *object.Thread, self object.Value) (object.Value, error) {
		c, err := current(t)
		if err != nil {
			return object.Nil, err
		}
		return c.unary(t, operation, self)
	}
}

func (c *context) unary(t *object.Thread, operation unaryFunc, a object.Value) (_ object.Value, err error) {
	x, isPlain := plainOperand(a)
	if !isPlain && !isOperand(a) {
		return object.Nil, errUnconvertible(a)
	}
	defer decnum.Recover(&err)
	calc := c.state.begin(t, &c.Settings)
	if !isPlain {
		x = exactValue(calc, a)
	}
	return c.finish(operation(calc, x))
}

func (c *context) binary(t *object.Thread, general binaryFunc, quick quickFunc, a, b object.Value) (object.Value, error) {
	if x, ok := plainOperand(a); ok {
		if y, ok := plainOperand(b); ok {
			if quick != nil {
				if z, ok := quick(&c.Settings, x, y); ok {
					return c.state.box(z), nil
				}
			}
			return c.computeBinary(t, general, x, y)
		}
	}
	if err := checkOperands(a, b); err != nil {
		return object.Nil, err
	}
	return c.compute(t, func(calc *decnum.Context) decnum.Decimal {
		return general(calc, exactValue(calc, a), exactValue(calc, b))
	})
}

func (c *context) ternary(t *object.Thread, operation func(_ *decnum.Context, x, y, z decnum.Decimal) decnum.Decimal, x, y, z object.Value) (object.Value, error) {
	if err := checkOperands(x, y, z); err != nil {
		return object.Nil, err
	}
	return c.compute(t, func(calc *decnum.Context) decnum.Decimal {
		return operation(calc, exactValue(calc, x), exactValue(calc, y), exactValue(calc, z))
	})
}

func power(t *object.Thread, c *context, a, b, modulus object.Value) (object.Value, error) {
	if modulus.IsNone() {
		return c.binary(t, (*decnum.Context).Pow, nil, a, b)
	}
	return c.ternary(t, (*decnum.Context).PowMod, a, b, modulus)
}

func divMod(t *object.Thread, c *context, a, b object.Value) (object.Value, error) {
	var rest decnum.Decimal
	quotient, err := c.binary(t, func(calc *decnum.Context, x, y decnum.Decimal) (q decnum.Decimal) {
		q, rest = calc.DivMod(x, y)
		return q
	}, nil, a, b)
	if err != nil {
		return object.Nil, err
	}
	return object.TupleOf(quotient, c.state.box(rest)), nil
}

func compare(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	x := object.As[number](self).Decimal
	if y, ok := plainOperand(other); ok {
		if order, ok := decnum.QuickOrder(x, y); ok {
			return object.Bool(op.Holds(order)), nil
		}
	}
	c, err := current(t)
	if err != nil {
		return object.Nil, err
	}
	isEquality := op == object.Eq || op == object.Ne
	above, below, err := c.comparand(t, other, isEquality)
	if above.IsNil() || err != nil {
		return declined(err)
	}
	var y decnum.Decimal
	var order int
	err = c.state.run(t, &c.Settings, func(calc *decnum.Context) {
		if y = exactValue(calc, above); x.IsNaN() || y.IsNaN() {
			return
		}
		scaled := x
		if !below.IsNil() && x.Kind() == decnum.Finite {
			scaled = calc.Product(scaled, exactValue(calc, below))
		}
		order = calc.Order(scaled, y)
	})
	switch {
	case err != nil:
		return object.Nil, err
	case !x.IsNaN() && !y.IsNaN():
		return object.Bool(op.Holds(order)), nil
	case !isEquality || x.Kind() == decnum.SignalingNaN || y.Kind() == decnum.SignalingNaN:
		if err := c.raise(decnum.InvalidOperation); err != nil {
			return object.Nil, err
		}
	}
	return object.Bool(op == object.Ne), nil
}

// comparand returns what a Decimal is compared with, as a Decimal, an int or a float, or Nil if v is
// no number to it. A fraction has a denominator too.
func (c *context) comparand(t *object.Thread, v object.Value, isEquality bool) (above, below object.Value, err error) {
	switch z := v.Complex(); {
	case isOperand(v):
		return v, object.Nil, nil
	case v.Kind() == object.KindFloat && !isEquality:
		return v, object.Nil, c.raise(decnum.FloatOperation)
	case z != nil && isEquality && imag(z.V) == 0:
		v = object.Float(real(z.V))
		fallthrough
	case v.Kind() == object.KindFloat:
		c.flags |= decnum.FloatOperation // equality never traps
		return v, object.Nil, nil
	}
	if isRational, err := t.IsInstance(v, c.state.rational); !isRational || err != nil {
		return object.Nil, object.Nil, err
	}
	part := func(name string) (n object.Value) {
		if err == nil {
			n, err = t.GetAttrString(v, name)
		}
		if err == nil && !n.IsInt() {
			err = object.TypeError.Exception("argument must be an integer")
		}
		return n
	}
	above, below = part("numerator"), part("denominator")
	return above, below, err
}
