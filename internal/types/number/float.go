package number

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/krait/krait/internal/arith"
	"github.com/krait/krait/internal/libm"
	"github.com/krait/krait/internal/numfmt"
	"github.com/krait/krait/internal/object"
)

func init() {
	typ := object.FloatType
	typ.Doc = "Convert a string or a number to a floating-point number."
	typ.New, typ.Repr, typ.Hash, typ.Compare, typ.Power = newFloat, floatRepr, floatHash, floatCompare, floatPower
	typ.Bool = func(_ *object.Thread, v object.Value) (bool, error) { return floatOf(v) != 0, nil }
	typ.Int = func(_ *object.Thread, v object.Value) (object.Value, error) { return Truncate(floatOf(v)) }
	typ.Float = exactFloat
	typ.Left = [object.NumBinaryOps]object.BinaryFunc{
		object.Add: floatAdd, object.Sub: floatSub, object.Mul: floatMul, object.Pow: floatPow,
		object.TrueDiv: floatTrueDiv, object.FloorDiv: floatFloorDiv, object.Mod: floatMod, object.DivMod: floatDivMod,
	}
	typ.Right = typ.Left
	typ.Unary[object.Pos] = exactFloat
	typ.Unary[object.Neg] = func(_ *object.Thread, v object.Value) (object.Value, error) {
		return object.Float(-floatOf(v)), nil
	}
	typ.Unary[object.Abs] = func(_ *object.Thread, v object.Value) (object.Value, error) {
		return object.Float(math.Abs(floatOf(v))), nil
	}
	typ.Define(defineFloat)
}

func defineFloat(d *object.Definition) {
	d.Methods(
		object.Fn1("as_integer_ratio($self, /)", integerRatio).WithDoc("Return the float as a fraction in lowest terms, with a positive denominator.\n\n>>> (-0.75).as_integer_ratio()\n(-3, 4)"),
		object.Fn1("is_integer($self, /)", func(_ *object.Thread, x float64) (object.Value, error) {
			return object.Bool(x-math.Trunc(x) == 0), nil
		}).WithDoc("Return whether the float is a whole number."),
		object.Fn1("conjugate($self, /)", exactFloat).WithDoc("Return the float, which is its own complex conjugate."),
		object.Fn1("hex($self, /)", func(_ *object.Thread, x float64) (object.Value, error) {
			return asciiStr(numfmt.AppendHexFloat(nil, x)), nil
		}).WithDoc("Return the float in hexadecimal notation.\n\n>>> (2.5).hex()\n'0x1.4000000000000p+1'"),
		object.Fn2("fromhex($type, string, /)", fromHex).WithDoc("Read a float in hexadecimal notation.\n\n>>> float.fromhex('0x1.8p3')\n12.0"),
		object.Fn1("__trunc__($self, /)", object.FloatType.Int),
		object.Fn1("__floor__($self, /)", func(_ *object.Thread, x float64) (object.Value, error) { return Truncate(math.Floor(x)) }),
		object.Fn1("__ceil__($self, /)", func(_ *object.Thread, x float64) (object.Value, error) { return Truncate(math.Ceil(x)) }),
		object.Fn2("__round__($self, ndigits=None, /)", roundFloat),
		object.Fn2("__format__($self, format_spec, /)", format),
		object.Fn2("__getformat__($type, typestr, /)", func(_ *object.Thread, _ *object.Type, name string) (object.Value, error) {
			if name != "double" && name != "float" {
				return object.Nil, object.ValueError.Exception("__getformat__() argument 1 must be 'double' or 'float'")
			}
			return object.String("IEEE, little-endian"), nil
		}),
		object.Fn1("__getnewargs__($self, /)", func(_ *object.Thread, x float64) (object.Value, error) {
			return object.TupleOf(object.Float(x)), nil
		}),
	)
	d.Getter("real", exactFloat)
	d.Getter("imag", constant(object.Float(0)))
}

func floatOf(v object.Value) float64 {
	x, _ := v.Float64()
	return x
}

func floatResult(x float64, err error) (object.Value, error) {
	if err != nil {
		return object.Nil, err
	}
	return object.Float(x), nil
}

func exactFloat(_ *object.Thread, v object.Value) (object.Value, error) {
	if v.Exact() == object.KindFloat {
		return v, nil
	}
	return object.Float(floatOf(v)), nil
}

func newFloat(t *object.Thread, cls object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	typ, x := cls.AsType(), 0.0
	// Keywords are for a subclass's own __init__.
	if kw.Len() > 0 && object.SameFunc(typ.Init, object.FloatType.Init) {
		return object.Nil, object.NoKeywords("float", kw)
	}
	switch given := len(args) - kw.Len(); {
	case given > 1:
		return object.Nil, object.TypeError.Errorf("float expected at most 1 argument, got %d", given)
	case given == 1 && typ == object.FloatType && args[0].Exact() == object.KindFloat:
		return args[0], nil
	case given == 1:
		var err error
		if x, err = ToFloat(t, args[0]); err != nil {
			return object.Nil, err
		}
	}
	if typ == object.FloatType {
		return object.Float(x), nil
	}
	return object.NewFloat(typ, x), nil
}

// ToFloat implements float(v).
func ToFloat(t *object.Thread, v object.Value) (float64, error) {
	if typ := v.Type(); typ.Float != nil || typ.Index != nil {
		if v.Kind() != object.KindFloat || typ == object.FloatType {
			return t.AsFloat(v)
		}
		// AsFloat would pass over the subclass's __float__.
		result, err := typ.Float(t, v)
		switch {
		case err != nil:
			return 0, err
		case result.Kind() != object.KindFloat:
			return 0, object.TypeError.Errorf("%s.__float__ returned non-float (type %s)", v.TypeName(), result.TypeName())
		case result.Exact() != object.KindFloat:
			err = warnOfSubclass(t, v.TypeName()+".__float__", "float", result)
		}
		return floatOf(result), err
	}
	text, ok := textOf(t, v)
	if !ok {
		return 0, object.TypeError.Errorf("float() argument must be a string or a real number, not '%s'", v.TypeName())
	}
	x, ok := numfmt.ParseFloat(text)
	if !ok {
		return 0, object.ValueError.Errorf("could not convert string to float: %s", t.Show(v))
	}
	return x, nil
}

func fromHex(t *object.Thread, cls *object.Type, text string) (object.Value, error) {
	x, err := numfmt.ParseHexFloat(text)
	if err != nil {
		return object.Nil, Error(err)
	}
	return construct(t, cls, object.Float(x))
}

// Truncate implements int(x).
func Truncate(x float64) (object.Value, error) {
	if i, ok := arith.FloatToInt(x); ok {
		return object.Int(i), nil
	}
	if err := requireFinite(x, "float ", "integer"); err != nil {
		return object.Nil, err
	}
	return object.Big(arith.FloatToBig(x)), nil
}

func requireFinite(x float64, source, target string) error {
	switch {
	case math.IsNaN(x):
		return object.ValueError.Errorf("cannot convert %sNaN to %s", source, target)
	case math.IsInf(x, 0) && source == "":
		return object.OverflowError.Errorf("cannot convert Infinity to %s", target)
	case math.IsInf(x, 0):
		return object.OverflowError.Errorf("cannot convert %sinfinity to %s", source, target)
	}
	return nil
}

func integerRatio(_ *object.Thread, x float64) (object.Value, error) {
	if err := requireFinite(x, "", "integer ratio"); err != nil {
		return object.Nil, err
	}
	if x == math.Trunc(x) {
		return object.TupleOf(object.Big(arith.FloatToBig(x)), object.Int(1)), nil
	}
	m, e := arith.Decompose(x)
	twos := bits.TrailingZeros64(m)
	return object.TupleOf(fromWords(0, m>>twos, x < 0), object.Big(new(big.Int).Lsh(one, uint(-e-twos)))), nil
}

func roundFloat(t *object.Thread, x float64, digits object.Value) (object.Value, error) {
	if digits.Absent() {
		return Truncate(math.RoundToEven(x))
	}
	n, err := t.AsIndex(digits, nil)
	if err != nil {
		return object.Nil, err
	}
	rounded, ok := arith.Round(x, n)
	if !ok {
		return object.Nil, object.OverflowError.Exception("rounded value too large to represent")
	}
	return object.Float(rounded), nil
}

func floatRepr(_ *object.Thread, v object.Value) (object.Value, error) {
	var buf [32]byte
	return asciiStr(numfmt.AppendFloatRepr(buf[:0], floatOf(v))), nil
}

// hashPart hashes a float that is, or is a part of, owner.
func hashPart(x float64, owner object.Value) int64 {
	if math.IsNaN(x) {
		return object.HashAddress(owner)
	}
	return arith.HashFloat(x)
}

func floatHash(_ *object.Thread, v object.Value) (int64, error) { return hashPart(floatOf(v), v), nil }

// compareReal orders x and a float or an int. It is not ok if either is a NaN.
func compareReal(x float64, other object.Value) (order int, ok bool) {
	if y, isFloat := other.Float64(); isFloat {
		switch {
		case x < y:
			return -1, true
		case x > y:
			return 1, true
		}
		return 0, x == y
	}
	if math.IsNaN(x) {
		return 0, false
	}
	if i, fits := other.Int64(); fits {
		return -arith.CompareIntFloat(i, x), true
	}
	return -arith.CompareBigFloat(other.Big(), x), true
}

func isReal(v object.Value) bool { return v.Kind() == object.KindFloat || v.IsInt() }

func floatCompare(_ *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	if !isReal(b) {
		return object.NotImplemented, nil
	}
	order, ok := compareReal(floatOf(a), b)
	if !ok {
		return object.Bool(op == object.Ne), nil
	}
	return object.Bool(op.Holds(order)), nil
}

// realOf converts anything that isReal.
func realOf(v object.Value) (float64, error) {
	if x, ok := v.Float64(); ok {
		return x, nil
	}
	return object.IntToFloat(v)
}

// floatOperator makes a slot of an operator on two floats.
func floatOperator(op func(x, y float64) (object.Value, error)) object.BinaryFunc {
	return func(_ *object.Thread, a, b object.Value) (object.Value, error) {
		if !isReal(a) || !isReal(b) {
			return object.NotImplemented, nil
		}
		x, err := realOf(a)
		if err != nil {
			return object.Nil, err
		}
		y, err := realOf(b)
		if err != nil {
			return object.Nil, err
		}
		return op(x, y)
	}
}

func floatDivision(byZero string, op func(x, y float64) object.Value) object.BinaryFunc {
	return floatOperator(func(x, y float64) (object.Value, error) {
		if y == 0 {
			return object.Nil, object.ZeroDivisionError.Exception(byZero)
		}
		return op(x, y), nil
	})
}

var (
	floatAdd = floatOperator(func(x, y float64) (object.Value, error) { return object.Float(x + y), nil })
	floatSub = floatOperator(func(x, y float64) (object.Value, error) { return object.Float(x - y), nil })
	floatMul = floatOperator(func(x, y float64) (object.Value, error) { return object.Float(x * y), nil })
	floatPow = floatOperator(raiseFloat)

	floatTrueDiv  = floatDivision("float division by zero", func(x, y float64) object.Value { return object.Float(x / y) })
	floatMod      = floatDivision("float modulo by zero", func(x, y float64) object.Value { return object.Float(arith.FloatMod(x, y)) })
	floatFloorDiv = floatDivision("float floor division by zero", func(x, y float64) object.Value {
		return object.Float(arith.FloatFloorDiv(x, y))
	})
	floatDivMod = floatDivision("float divmod()", func(x, y float64) object.Value {
		return object.TupleOf(object.Float(arith.FloatFloorDiv(x, y)), object.Float(arith.FloatMod(x, y)))
	})
)

func raiseFloat(x, y float64) (object.Value, error) {
	const erange = 34
	switch r := libm.Pow(x, y); {
	case arith.IsFinite(r) || !arith.IsFinite(x) || !arith.IsFinite(y):
		return object.Float(r), nil
	case x == 0:
		return object.Nil, object.ZeroDivisionError.Exception("0.0 cannot be raised to a negative power")
	case math.IsNaN(r):
		return raiseComplex(complex(x, 0), complex(y, 0))
	}
	return object.Nil, object.NewException(object.OverflowError, object.Int(erange), object.String("Numerical result out of range"))
}

func floatPower(t *object.Thread, a, b, modulus object.Value) (object.Value, error) {
	if !modulus.Absent() {
		return object.Nil, object.TypeError.Exception("pow() 3rd argument not allowed unless all arguments are integers")
	}
	return floatPow(t, a, b)
}
