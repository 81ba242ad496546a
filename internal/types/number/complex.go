package number

import (
	"math"
	"math/cmplx"

	"github.com/krait/krait/internal/arith"
	"github.com/krait/krait/internal/libm"
	"github.com/krait/krait/internal/numfmt"
	"github.com/krait/krait/internal/object"
)

func init() {
	typ := object.ComplexType
	typ.Doc = "Create a complex number from a string, a number, or its real and imaginary parts."
	typ.New = object.Fn3("complex($type, /, real=0, imag=?)", newComplex).Call
	typ.Compare, typ.Power = complexCompare, complexPower
	typ.Repr = func(_ *object.Thread, v object.Value) (object.Value, error) {
		return asciiStr(numfmt.AppendComplexRepr(nil, v.Complex().V)), nil
	}
	typ.Hash = func(_ *object.Thread, v object.Value) (int64, error) {
		z := v.Complex().V
		return arith.HashComplex(hashPart(real(z), v), hashPart(imag(z), v)), nil
	}
	typ.Bool = func(_ *object.Thread, v object.Value) (bool, error) { return v.Complex().V != 0, nil }
	typ.SetBinary(object.Add, complexOperator(func(z, w complex128) (object.Value, error) { return object.NewComplex(z + w), nil }))
	typ.SetBinary(object.Sub, complexOperator(func(z, w complex128) (object.Value, error) { return object.NewComplex(z - w), nil }))
	typ.SetBinary(object.Mul, complexOperator(func(z, w complex128) (object.Value, error) {
		return object.NewComplex(arith.ComplexMul(z, w)), nil
	}))
	typ.SetBinary(object.TrueDiv, complexOperator(func(z, w complex128) (object.Value, error) {
		if w == 0 {
			return object.Nil, object.ZeroDivisionError.Exception("complex division by zero")
		}
		return object.NewComplex(arith.ComplexDiv(z, w)), nil
	}))
	typ.SetBinary(object.Pow, complexPow)
	typ.Unary[object.Pos] = exactComplex
	typ.Unary[object.Neg] = func(_ *object.Thread, v object.Value) (object.Value, error) {
		return object.NewComplex(-v.Complex().V), nil
	}
	typ.Unary[object.Abs] = func(_ *object.Thread, v object.Value) (object.Value, error) {
		z := v.Complex().V
		length := libm.Hypot(real(z), imag(z))
		if math.IsInf(length, 0) && !cmplx.IsInf(z) {
			return object.Nil, object.OverflowError.Exception("absolute value too large")
		}
		return object.Float(length), nil
	}
	typ.Define(defineComplex)
}

func defineComplex(d *object.Definition) {
	d.Methods(
		object.Fn1("conjugate($self, /)", func(_ *object.Thread, z *object.Complex) (object.Value, error) {
			return object.NewComplex(cmplx.Conj(z.V)), nil
		}).WithDoc("Return the number with its imaginary part negated."),
		object.Fn1("__complex__($self, /)", exactComplex),
		object.Fn2("__format__($self, format_spec, /)", format),
		object.Fn1("__getnewargs__($self, /)", func(_ *object.Thread, z *object.Complex) (object.Value, error) {
			return object.TupleOf(object.Float(real(z.V)), object.Float(imag(z.V))), nil
		}),
	)
	object.Field(d, "real", func(z *object.Complex) object.Value { return object.Float(real(z.V)) })
	object.Field(d, "imag", func(z *object.Complex) object.Value { return object.Float(imag(z.V)) })
}

func exactComplex(_ *object.Thread, v object.Value) (object.Value, error) {
	if v.Exact() == object.KindComplex {
		return v, nil
	}
	return object.NewComplex(v.Complex().V), nil
}

var nameComplex = object.Name("__complex__")

// throughSpecial returns the result of v's __complex__, or v if it has none.
func throughSpecial(t *object.Thread, v object.Value) (object.Value, error) {
	if kind := v.Exact(); kind == object.KindComplex || kind == object.KindFloat || kind == object.KindInt {
		return v, nil
	}
	z, err := t.CallSpecial(v, nameComplex)
	switch {
	case err != nil || z.IsNil():
		return v, err
	case z.Kind() != object.KindComplex:
		return object.Nil, object.TypeError.Errorf("__complex__ returned non-complex (type %s)", z.TypeName())
	case z.Exact() != object.KindComplex:
		err = warnOfSubclass(t, "__complex__", "complex", z)
	}
	return z, err
}

// AsComplex converts an argument through __complex__, __float__ or __index__.
func AsComplex(t *object.Thread, v object.Value) (z complex128, err error) {
	if v.Kind() != object.KindComplex {
		if v, err = throughSpecial(t, v); err != nil {
			return 0, err
		}
	}
	if z := v.Complex(); z != nil {
		return z.V, nil
	}
	x, err := t.AsFloat(v)
	return complex(x, 0), err
}

func newComplex(t *object.Thread, cls *object.Type, re, im object.Value) (object.Value, error) {
	if cls == object.ComplexType && im.IsNil() && re.Exact() == object.KindComplex {
		return re, nil
	}
	z, err := complexFrom(t, re, im)
	if err != nil {
		return object.Nil, err
	}
	c := object.New[object.Complex](cls)
	c.V = z
	return c.Value(), nil
}

func complexFrom(t *object.Thread, re, im object.Value) (complex128, error) {
	if s := re.Str(); s != nil {
		if !im.IsNil() {
			return 0, object.TypeError.Exception("complex() can't take second arg if first is a string")
		}
		z, ok := numfmt.ParseComplex(asciiText(s))
		if !ok {
			return 0, object.ValueError.Exception("complex() arg is a malformed string")
		}
		return z, nil
	}
	if !im.IsNil() && im.Kind() == object.KindStr {
		return 0, object.TypeError.Exception("complex() second arg can't be a string")
	}
	re, err := throughSpecial(t, re)
	if err != nil {
		return 0, err
	}
	z, err := complexPart(t, re, "first argument must be a string or a number")
	if err != nil || im.IsNil() {
		return z, err
	}
	w, err := complexPart(t, im, "second argument must be a number")
	// This is z + w*1j, but a part that was never there must not change the sign of a zero.
	x, y := real(z), real(w)
	if im.Kind() == object.KindComplex {
		x -= imag(w)
	}
	if re.Kind() == object.KindComplex {
		y += imag(z)
	}
	return complex(x, y), err
}

func complexPart(t *object.Thread, v object.Value, requirement string) (complex128, error) {
	if z := v.Complex(); z != nil {
		return z.V, nil
	}
	if v.Type().Float == nil && v.Type().Index == nil {
		return 0, object.TypeError.Errorf("complex() %s, not '%s'", requirement, v.TypeName())
	}
	x, err := ToFloat(t, v)
	return complex(x, 0), err
}

func isComplex(v object.Value) bool { return v.Kind() == object.KindComplex || isReal(v) }

// complexOf converts anything that isComplex.
func complexOf(v object.Value) (complex128, error) {
	if z := v.Complex(); z != nil {
		return z.V, nil
	}
	x, err := realOf(v)
	return complex(x, 0), err
}

// complexOperator makes a slot of an operator on two complex numbers.
func complexOperator(op func(z, w complex128) (object.Value, error)) object.BinaryFunc {
	return func(_ *object.Thread, a, b object.Value) (object.Value, error) {
		if !isComplex(a) || !isComplex(b) {
			return object.NotImplemented, nil
		}
		z, err := complexOf(a)
		if err != nil {
			return object.Nil, err
		}
		w, err := complexOf(b)
		if err != nil {
			return object.Nil, err
		}
		return op(z, w)
	}
}

func complexCompare(_ *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	if op != object.Eq && op != object.Ne || !isComplex(b) {
		return object.NotImplemented, nil
	}
	z := a.Complex().V
	if w := b.Complex(); w != nil {
		return object.Bool((z == w.V) == (op == object.Eq)), nil
	}
	order, ok := compareReal(real(z), b)
	return object.Bool((ok && order == 0 && imag(z) == 0) == (op == object.Eq)), nil
}

var complexPow = complexOperator(raiseComplex)

func complexPower(t *object.Thread, a, b, modulus object.Value) (object.Value, error) {
	if !modulus.Absent() && isComplex(a) && isComplex(b) {
		return object.Nil, object.ValueError.Exception("complex modulo")
	}
	return complexPow(t, a, b)
}

func raiseComplex(z, w complex128) (object.Value, error) {
	r, ok := complex128(0), !(real(w) < 0) && imag(w) == 0
	if n := real(w); imag(w) == 0 && n == math.Trunc(n) && math.Abs(n) <= 100 {
		r, ok = raiseToInt(z, int(n))
	} else if z != 0 {
		length, angle := libm.Hypot(real(z), imag(z)), libm.Atan2(imag(z), real(z))
		scale, phase := libm.Pow(length, real(w)), float64(angle*real(w))
		if imag(w) != 0 {
			scale /= libm.Exp(angle * imag(w))
			phase += float64(imag(w) * libm.Log(length))
		}
		r, ok = complex(scale*libm.Cos(phase), scale*libm.Sin(phase)), !math.IsInf(phase, 0)
	}
	switch {
	case !ok:
		return object.Nil, object.ZeroDivisionError.Exception("0.0 to a negative or complex power")
	case cmplx.IsInf(r):
		return object.Nil, object.OverflowError.Exception("complex exponentiation")
	}
	return object.NewComplex(r), nil
}

// raiseToInt multiplies out a small power, which is exact where the polar form is not.
func raiseToInt(z complex128, n int) (complex128, bool) {
	r := complex128(1)
	for rest := max(n, -n); rest > 0; rest >>= 1 {
		if rest&1 != 0 {
			r = arith.ComplexMul(r, z)
		}
		z = arith.ComplexMul(z, z)
	}
	if n > 0 {
		return r, true
	}
	return arith.ComplexDiv(1, r), r != 0
}
