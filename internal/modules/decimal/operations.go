package decimal

import (
	"github.com/krait/krait/internal/decnum"
	"github.com/krait/krait/internal/object"
)

// operation is one that Context has as a method, and mostly Decimal too. One of its functions is set.
type operation struct {
	name, doc string
	method    methodForm

	unary    unaryFunc
	binary   binaryFunc
	quick    quickFunc // binary's quick form, if it has one
	query    func(*decnum.Settings, decnum.Decimal) object.Value
	anything func(t *object.Thread, c *context, x object.Value) (object.Value, error)
}

// methodForm is the form that an operation has as a method of Decimal.
type methodForm uint8

const (
	withContext  methodForm = iota // it takes an optional context
	withRounding                   // and a rounding mode before that
	bare                           // it has no use for a context
	absent
)

func predicate(name, what string, holds func(decnum.Decimal) bool) operation {
	return operation{name: name, doc: "Return whether the number is " + what + ".", method: bare,
		query: func(_ *decnum.Settings, x decnum.Decimal) object.Value { return object.Bool(holds(x)) }}
}

func ofKind(kind decnum.Kind) func(decnum.Decimal) bool {
	return func(x decnum.Decimal) bool { return x.Kind() == kind }
}

func operations() []operation {
	type (
		calc     = decnum.Context
		dec      = decnum.Decimal
		settings = decnum.Settings
	)
	return []operation{
		{name: "abs", method: absent, unary: (*calc).Abs, doc: "Return the magnitude of x, rounded."},
		{name: "minus", method: absent, unary: (*calc).Minus, doc: "Return -x, rounded."},
		{name: "plus", method: absent, unary: (*calc).Plus, doc: "Return x, rounded."},
		{name: "_apply", method: absent, unary: (*calc).Apply, doc: "Return x, fitted to the context."},
		{name: "add", method: absent, binary: (*calc).Add, quick: (*settings).QuickAdd, doc: "Return x + y."},
		{name: "subtract", method: absent, binary: (*calc).Sub, quick: (*settings).QuickSub, doc: "Return x - y."},
		{name: "multiply", method: absent, binary: (*calc).Mul, quick: (*settings).QuickMul, doc: "Return x * y."},
		{name: "divide", method: absent, binary: (*calc).Div, doc: "Return x / y."},
		{name: "divide_int", method: absent, binary: (*calc).DivInt, doc: "Return x / y, truncated to an integer."},
		{name: "remainder", method: absent, binary: (*calc).Rem, doc: "Return what divide_int leaves of x."},
		{name: "quantize", method: absent, binary: (*calc).Quantize, doc: "Return x with the exponent of y."},
		{name: "remainder_near", binary: (*calc).RemNear, doc: "Return the first operand less the nearest multiple of the second."},

		{name: "exp", unary: (*calc).Exp, doc: "Return e to the power of the number."},
		{name: "ln", unary: (*calc).Ln, doc: "Return the natural logarithm."},
		{name: "log10", unary: (*calc).Log10, doc: "Return the logarithm to base ten."},
		{name: "sqrt", unary: (*calc).Sqrt, doc: "Return the square root."},

		{name: "logb", unary: (*calc).LogB, doc: "Return the exponent of the first digit."},
		{name: "scaleb", binary: (*calc).ScaleB, doc: "Return the first operand with the second added to its exponent."},
		{name: "normalize", unary: (*calc).Reduce, doc: "Return the number, rounded, without trailing zeros."},
		{name: "to_integral", method: withRounding, unary: (*calc).ToIntegral, doc: "The older name of to_integral_value."},
		{name: "to_integral_value", method: withRounding, unary: (*calc).ToIntegral, doc: "Round to an integer, without signalling Inexact or Rounded."},
		{name: "to_integral_exact", method: withRounding, unary: (*calc).ToIntegralExact, doc: "Round to an integer."},

		{name: "compare", binary: (*calc).Compare, doc: "Return -1, 0, 1 or a NaN as a Decimal."},
		{name: "compare_signal", binary: (*calc).CompareSignal, doc: "Like compare, but every NaN signals."},
		{name: "compare_total", binary: (*calc).CompareTotal, doc: "Compare representations, in a total order."},
		{name: "compare_total_mag", binary: (*calc).CompareTotalMag, doc: "Like compare_total, but without the signs."},
		{name: "max", binary: (*calc).Max, doc: "Return the greater operand."},
		{name: "max_mag", binary: (*calc).MaxMag, doc: "Return the operand of the greater magnitude."},
		{name: "min", binary: (*calc).Min, doc: "Return the lesser operand."},
		{name: "min_mag", binary: (*calc).MinMag, doc: "Return the operand of the lesser magnitude."},
		{name: "next_minus", unary: (*calc).NextMinus, doc: "Return the next number below."},
		{name: "next_plus", unary: (*calc).NextPlus, doc: "Return the next number above."},
		{name: "next_toward", binary: (*calc).NextToward, doc: "Return the number next to the first operand, toward the second."},

		{name: "logical_and", binary: (*calc).And, doc: "Return the digit-wise and."},
		{name: "logical_or", binary: (*calc).Or, doc: "Return the digit-wise or."},
		{name: "logical_xor", binary: (*calc).Xor, doc: "Return the digit-wise exclusive or."},
		{name: "logical_invert", unary: (*calc).Invert, doc: "Return the number with ones and zeros exchanged."},
		{name: "rotate", binary: (*calc).Rotate, doc: "Rotate the first operand's digits to the left by the second."},
		{name: "shift", binary: (*calc).Shift, doc: "Shift the first operand's digits to the left by the second."},

		{name: "copy_abs", method: bare, doc: "Return the number without its sign, and not rounded.",
			unary: func(_ *calc, x dec) dec { return x.WithSign(false) }},
		{name: "copy_negate", method: bare, doc: "Return the number with the other sign, and not rounded.",
			unary: func(_ *calc, x dec) dec { return x.WithSign(!x.IsSigned()) }},
		{name: "copy_sign", doc: "Return the first operand with the sign of the second, and not rounded.",
			binary: func(_ *calc, x, y dec) dec { return x.WithSign(y.IsSigned()) }},
		{name: "copy_decimal", method: absent, anything: copyDecimal, doc: "Return x as a Decimal, not rounded."},
		{name: "canonical", method: bare, anything: canonical, doc: "Return the Decimal itself."},
		{name: "is_canonical", method: bare, anything: isCanonical, doc: "Return True, as for every Decimal."},

		predicate("is_finite", "neither infinite nor a NaN", ofKind(decnum.Finite)),
		predicate("is_infinite", "infinite", ofKind(decnum.Infinite)),
		predicate("is_qnan", "a quiet NaN", ofKind(decnum.QuietNaN)),
		predicate("is_snan", "a signaling NaN", ofKind(decnum.SignalingNaN)),
		predicate("is_nan", "a NaN", dec.IsNaN),
		predicate("is_signed", "written with a minus sign", dec.IsSigned),
		predicate("is_zero", "a zero", dec.IsZero),
		{name: "is_normal", doc: "Return whether the number is finite, not zero and not subnormal.",
			query: func(s *settings, x dec) object.Value { return object.Bool(s.IsNormal(x)) }},
		{name: "is_subnormal", doc: "Return whether the number is not zero, and below 10**Emin in magnitude.",
			query: func(s *settings, x dec) object.Value { return object.Bool(s.IsSubnormal(x)) }},
		{name: "number_class", doc: "Return the name of the number's class, such as '+Normal'.",
			query: func(s *settings, x dec) object.Value { return object.String(s.Class(x)) }},

		{name: "to_sci_string", method: absent, anything: toScientific, doc: "Return x as a str."},
		{name: "to_eng_string", anything: toEngineering, doc: "Return a str in which any exponent is a multiple of three."},
	}
}

// applyTo carries out an operation that has one operand.
func (op *operation) applyTo(t *object.Thread, c *context, a object.Value) (result object.Value, err error) {
	switch {
	case op.unary != nil:
		return c.unary(t, op.unary, a)
	case op.anything != nil:
		return op.anything(t, c, a)
	}
	if err = checkOperands(a); err == nil {
		err = c.state.run(t, &c.Settings, func(calc *decnum.Context) { result = op.query(&c.Settings, exactValue(calc, a)) })
	}
	return result, err
}

func defineContextOperations(d *object.Definition) {
	for _, op := range operations() {
		var spec *object.Spec
		if op.binary != nil {
			spec = object.Fn3(op.name+"($self, x, y, /)", func(t *object.Thread, c *context, a, b object.Value) (object.Value, error) {
				return c.binary(t, op.binary, op.quick, a, b)
			})
		} else {
			spec = object.Fn2(op.name+"($self, x, /)", op.applyTo)
		}
		d.Methods(spec.WithDoc(op.doc))
	}
	d.Methods(
		object.Fn3("divmod($self, x, y, /)", divMod).WithDoc("Return divide_int and remainder as a pair."),
		object.Fn4("power($self, /, a, b, modulo=None)", power).WithDoc("Return a**b, or exactly a**b % modulo."),
		object.Fn4("fma($self, x, y, z, /)", fma).WithDoc("Return x*y + z, rounded once."),
		object.Fn3("same_quantum($self, x, y, /)", sameQuantum).WithDoc("Return whether x and y have the same exponent."),
		object.Fn2("create_decimal($self, num='0', /)", func(t *object.Thread, c *context, v object.Value) (object.Value, error) {
			x, err := c.convert(t, v, false)
			if err != nil {
				return object.Nil, err
			}
			return c.state.box(x), nil
		}).WithDoc("Return Decimal(num), fitted to the context."),
		object.Fn2("create_decimal_from_float($self, f, /)", func(t *object.Thread, c *context, v object.Value) (object.Value, error) {
			if err := checkReal(v); err != nil {
				return object.Nil, err
			}
			return c.compute(t, func(calc *decnum.Context) decnum.Decimal { return calc.Apply(exactValue(calc, v)) })
		}).WithDoc("Return Decimal.from_float(f), fitted to the context."),
	)
}

func defineDecimalOperations(d *object.Definition) {
	for _, op := range operations() {
		if op.method != absent {
			d.Methods(op.decimalMethod().WithDoc(op.doc))
		}
	}
	d.Methods(
		object.Fn4("quantize($self, /, exp, rounding=None, context=None)", quantize).WithDoc("Return the number with the exponent of exp."),
		object.Fn4("fma($self, /, other, third, context=None)", func(t *object.Thread, self, other, third, given object.Value) (object.Value, error) {
			c, err := contextOr(t, given)
			if err != nil {
				return object.Nil, err
			}
			return fma(t, c, self, other, third)
		}).WithDoc("Return self*other + third, rounded once."),
		binaryMethod("same_quantum", sameQuantum).WithDoc("Return whether the operands have the same exponent."),
	)
}

// decimalMethod returns op as a method of Decimal.
func (op *operation) decimalMethod() *object.Spec {
	if op.binary != nil {
		return binaryMethod(op.name, func(t *object.Thread, c *context, a, b object.Value) (object.Value, error) {
			return c.binary(t, op.binary, op.quick, a, b)
		})
	}
	inContext := func(t *object.Thread, self, given object.Value) (object.Value, error) {
		c, err := contextOr(t, given)
		if err != nil {
			return object.Nil, err
		}
		return op.applyTo(t, c, self)
	}
	switch {
	case op.method == withContext:
		return object.Fn2(op.name+"($self, /, context=None)", inContext)
	case op.method == withRounding:
		return object.Fn3(op.name+"($self, /, rounding=None, context=None)", func(t *object.Thread, n *number, rounding, given object.Value) (object.Value, error) {
			c, mode, err := contextAndMode(t, given, rounding)
			if err != nil {
				return object.Nil, err
			}
			return c.compute(t, func(calc *decnum.Context) decnum.Decimal {
				calc.Rounding = mode
				return op.unary(calc, n.Decimal)
			})
		})
	case op.query != nil:
		return object.Fn1(op.name+"($self, /)", func(_ *object.Thread, n *number) (object.Value, error) { return op.query(nil, n.Decimal), nil })
	}
	return object.Fn1(op.name+"($self, /)", func(t *object.Thread, self object.Value) (object.Value, error) {
		return inContext(t, self, object.None)
	})
}

func binaryMethod(name string, f func(t *object.Thread, c *context, a, b object.Value) (object.Value, error)) *object.Spec {
	return object.Fn3(name+"($self, /, other, context=None)", func(t *object.Thread, self, other, given object.Value) (object.Value, error) {
		c, err := contextOr(t, given)
		if err != nil {
			return object.Nil, err
		}
		return f(t, c, self, other)
	})
}

func contextAndMode(t *object.Thread, given, rounding object.Value) (c *context, mode decnum.Rounding, err error) {
	if c, err = contextOr(t, given); err == nil {
		mode, err = c.roundingOr(rounding)
	}
	return c, mode, err
}

func quantize(t *object.Thread, n *number, model, rounding, given object.Value) (object.Value, error) {
	c, mode, err := contextAndMode(t, given, rounding)
	if err != nil {
		return object.Nil, err
	}
	if y := asNumber(model); y != nil && y.Kind() == decnum.Finite {
		return c.rescale(t, n, y.Exponent(), mode)
	}
	return c.binary(t, func(calc *decnum.Context, x, y decnum.Decimal) decnum.Decimal {
		calc.Rounding = mode
		return calc.Quantize(x, y)
	}, nil, n.Value(), model)
}

func (c *context) rescale(t *object.Thread, n *number, exp int, mode decnum.Rounding) (object.Value, error) {
	if z, raised, ok := c.QuickRescale(n.Decimal, exp, mode); ok && raised&c.traps == 0 {
		c.flags |= raised
		return c.state.box(z), nil
	}
	return c.compute(t, func(calc *decnum.Context) decnum.Decimal {
		calc.Rounding = mode
		return calc.Rescale(n.Decimal, exp)
	})
}

func fma(t *object.Thread, c *context, x, y, z object.Value) (object.Value, error) {
	return c.ternary(t, (*decnum.Context).FMA, x, y, z)
}

func sameQuantum(t *object.Thread, c *context, a, b object.Value) (same object.Value, err error) {
	if err = checkOperands(a, b); err == nil {
		err = c.state.run(t, &c.Settings, func(calc *decnum.Context) {
			same = object.Bool(decnum.SameQuantum(exactValue(calc, a), exactValue(calc, b)))
		})
	}
	return same, err
}

func copyDecimal(t *object.Thread, c *context, v object.Value) (object.Value, error) {
	if v.HasType(decimalType) {
		return v, nil
	}
	return c.unary(t, func(_ *decnum.Context, x decnum.Decimal) decnum.Decimal { return x }, v)
}

func canonical(_ *object.Thread, _ *context, v object.Value) (object.Value, error) {
	if !v.HasType(decimalType) {
		return object.Nil, object.TypeError.Exception("argument must be a Decimal")
	}
	return v, nil
}

func isCanonical(t *object.Thread, c *context, v object.Value) (object.Value, error) {
	if _, err := canonical(t, c, v); err != nil {
		return object.Nil, err
	}
	return object.True, nil
}
