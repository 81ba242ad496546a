// Package math is the module math.
//
// It is part of the engine's insides and is not offered as an API.
package math

import (
	"math"

	"github.com/krait/krait/internal/arith"
	"github.com/krait/krait/internal/libm"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/number"
)

// kernel is a function from one float to another.
type kernel struct {
	name      string
	f         func(float64) float64
	overflows bool // an infinite result means overflow rather than a pole
	returns   string
}

var kernels = [...]kernel{
	{"acos", libm.Acos, false, "the arc cosine of x, in radians"},
	{"acosh", libm.Acosh, false, "the inverse hyperbolic cosine of x"},
	{"asin", libm.Asin, false, "the arc sine of x, in radians"},
	{"asinh", libm.Asinh, false, "the inverse hyperbolic sine of x"},
	{"atan", libm.Atan, false, "the arc tangent of x, in radians"},
	{"atanh", libm.Atanh, false, "the inverse hyperbolic tangent of x"},
	{"cbrt", libm.Cbrt, false, "the cube root of x"},
	{"cos", libm.Cos, false, "the cosine of x radians"},
	{"cosh", libm.Cosh, true, "the hyperbolic cosine of x"},
	{"erf", math.Erf, false, "the error function at x"},
	{"erfc", math.Erfc, false, "the complementary error function at x"},
	{"exp", libm.Exp, true, "e raised to the power of x"},
	{"exp2", libm.Exp2, true, "2 raised to the power of x"},
	{"expm1", libm.Expm1, true, "exp(x)-1, accurately even for a small x"},
	{"fabs", math.Abs, false, "the absolute value of the float x"},
	{"gamma", libm.Gamma, true, "the gamma function at x"},
	{"lgamma", libm.Lgamma, true, "the natural logarithm of the absolute value of gamma(x)"},
	{"log1p", libm.Log1p, false, "log(1+x), accurately even for a small x"},
	{"sin", libm.Sin, false, "the sine of x radians"},
	{"sinh", libm.Sinh, true, "the hyperbolic sine of x"},
	{"sqrt", math.Sqrt, false, "the square root of x"},
	{"tan", libm.Tan, false, "the tangent of x radians"},
	{"tanh", libm.Tanh, false, "the hyperbolic tangent of x"},
}

// Kernel returns the Go function behind a function of the module that is given one float, or nil.
// Where its result is finite, that is the result of the call.
func Kernel(name string) func(float64) float64 {
	switch name {
	case "log":
		return libm.Log
	case "log2":
		return libm.Log2
	case "log10":
		return libm.Log10
	}
	for i := range kernels {
		if kernels[i].name == name {
			return kernels[i].f
		}
	}
	return nil
}

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	m.Set("__doc__", object.String("Mathematical functions of real numbers."))
	for i := range kernels {
		k := &kernels[i]
		m.Functions(quick(k.name, k.f, k.call).WithDoc("Return " + k.returns + "."))
	}
	m.Functions(
		quick("log2", libm.Log2, logarithm(libm.Log2)).WithDoc("Return the base 2 logarithm of x."),
		quick("log10", libm.Log10, logarithm(libm.Log10)).WithDoc("Return the base 10 logarithm of x."),
		object.Fn2("log(x, base=?, /)", log).WithDoc("Return the logarithm of x to the given base, or the natural one."),
		object.Fn1("ceil(x, /)", rounder("__ceil__", math.Ceil)).WithDoc("Return the smallest integer that is not below x."),
		object.Fn1("floor(x, /)", rounder("__floor__", math.Floor)).WithDoc("Return the largest integer that is not above x."),
		object.Fn1("trunc(x, /)", trunc).WithDoc("Return x rounded towards zero to an integer."),
		object.Fn1("degrees(x, /)", scaler(180/float64(math.Pi))).WithDoc("Convert an angle from radians to degrees."),
		object.Fn1("radians(x, /)", scaler(float64(math.Pi)/180)).WithDoc("Convert an angle from degrees to radians."),
		object.Fn1("isfinite(x, /)", predicate(arith.IsFinite)).WithDoc("Return whether x is neither an infinity nor a NaN."),
		object.Fn1("isinf(x, /)", predicate(isInf)).WithDoc("Return whether x is an infinity."),
		object.Fn1("isnan(x, /)", predicate(math.IsNaN)).WithDoc("Return whether x is a NaN."),
		object.Fn4("isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0)", isClose).WithDoc("Return whether a and b are within either tolerance."),
		object.Fn2("atan2(y, x, /)", binary(libm.Atan2)).WithDoc("Return the angle of the point (x, y), in radians."),
		object.Fn2("copysign(x, y, /)", binary(math.Copysign)).WithDoc("Return the magnitude of x with the sign of y."),
		object.Fn2("fmod(x, y, /)", binary(arith.Fmod)).WithDoc("Return the remainder of x/y, with the sign of x."),
		object.Fn2("remainder(x, y, /)", binary(remainder)).WithDoc("Return x minus the nearest multiple of y."),
		object.Fn2("pow(x, y, /)", pow).WithDoc("Return x**y as a float."),
		object.Fn3("fma(x, y, z, /)", fma).WithDoc("Return x*y + z, rounded once."),
		object.Fn1("frexp(x, /)", frexp).WithDoc("Return (m, e) such that x = m * 2**e and 0.5 <= abs(m) < 1."),
		object.Fn2("ldexp(x, i, /)", ldexp).WithDoc("Return x * 2**i."),
		object.Fn1("modf(x, /)", modf).WithDoc("Return the fractional and the whole part of x."),
		object.Fn3("nextafter(x, y, /, *, steps=None)", nextAfter).WithDoc("Return the float that is so many steps from x towards y."),
		object.Fn1("ulp(x, /)", ulp).WithDoc("Return the value of the least significant bit of x."),

		object.Fn1("hypot(*coordinates)", hypot).WithDoc("Return the distance from the origin to a point."),
		object.Fn2("dist(p, q, /)", dist).WithDoc("Return the distance between two points."),
		object.Fn1("fsum(seq, /)", fsum).WithDoc("Return the exact sum of floats, rounded once."),
		object.Fn2("prod(iterable, /, *, start=1)", prod).WithDoc("Return start times the items of an iterable."),
		object.Fn2("sumprod(p, q, /)", sumProd).WithDoc("Return the sum of the products of two iterables' items."),

		object.Fn1("gcd(*integers)", gcd).WithDoc("Return the greatest common divisor.").WithDirect(
			func(_ *object.Thread, a, b int) (int, bool) {
				divisor := int(binaryGCD(arith.Abs(int64(a)), arith.Abs(int64(b))))
				return divisor, divisor >= 0
			}),
		object.Fn1("lcm(*integers)", lcm).WithDoc("Return the least common multiple."),
		object.Fn1("isqrt(n, /)", isqrt).WithDoc("Return the whole part of the square root of n."),
		object.Fn1("factorial(n, /)", factorial).WithDoc("Return n!."),
		object.Fn2("comb(n, k, /)", comb).WithDoc("Return the number of ways to choose k of n items, without order."),
		object.Fn2("perm(n, k=None, /)", perm).WithDoc("Return the number of ways to choose k of n items, in order."),
	)
	m.Set("pi", object.Float(math.Pi))
	m.Set("e", object.Float(math.E))
	m.Set("tau", object.Float(2*math.Pi))
	m.Set("inf", object.Float(math.Inf(1)))
	m.Set("nan", object.Float(arith.NaN()))
	return nil
}

func domainError() error { return object.ValueError.Exception("math domain error") }

func rangeError() error { return object.OverflowError.Exception("math range error") }

func isInf(x float64) bool { return math.IsInf(x, 0) }

// quick declares a function that is f wherever that takes a float to a finite one.
func quick(name string, f func(float64) float64, whole object.UnaryFunc) *object.Spec {
	spec := object.Fn1(name+"(x, /)", whole)
	general := spec.Call
	spec.Call = func(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
		if len(args) == 1 && kw == nil {
			if x, ok := args[0].PlainFloat(); ok {
				if r := f(x); arith.IsFinite(r) {
					return object.Float(r), nil
				}
			}
		}
		return general(t, self, args, kw)
	}
	return spec
}

func (k *kernel) call(t *object.Thread, v object.Value) (object.Value, error) {
	x, err := t.AsFloat(v)
	if err != nil {
		return object.Nil, err
	}
	switch r := k.f(x); {
	case math.IsNaN(r) && !math.IsNaN(x):
		return object.Nil, domainError()
	case !isInf(r) || isInf(x):
		return object.Float(r), nil
	case !k.overflows || (k.name == "gamma" || k.name == "lgamma") && x <= 0 && x == math.Floor(x):
		return object.Nil, domainError()
	}
	return object.Nil, rangeError()
}

func binary(f func(x, y float64) float64) func(*object.Thread, float64, float64) (object.Value, error) {
	return func(_ *object.Thread, x, y float64) (object.Value, error) {
		r := f(x, y)
		if math.IsNaN(r) && !math.IsNaN(x) && !math.IsNaN(y) {
			return object.Nil, domainError()
		}
		return object.Float(r), nil
	}
}

func scaler(factor float64) func(*object.Thread, float64) (object.Value, error) {
	return func(_ *object.Thread, x float64) (object.Value, error) { return object.Float(x * factor), nil }
}

func predicate(f func(float64) bool) func(*object.Thread, float64) (object.Value, error) {
	return func(_ *object.Thread, x float64) (object.Value, error) { return object.Bool(f(x)), nil }
}

// logarithm extends f to ints that are too large for a float.
func logarithm(f func(float64) float64) object.UnaryFunc {
	return func(t *object.Thread, v object.Value) (object.Value, error) {
		r, err := logOf(t, f, v)
		if err != nil {
			return object.Nil, err
		}
		return object.Float(r), nil
	}
}

func logOf(t *object.Thread, f func(float64) float64, v object.Value) (x float64, err error) {
	if !v.IsInt() {
		x, err = t.AsFloat(v)
	} else if x, err = object.IntToFloat(v); err != nil {
		m, e := arith.Frexp(v.Big())
		if m < 0 {
			return 0, domainError()
		}
		return f(m) + float64(f(2)*float64(e)), nil
	}
	if err == nil && x <= 0 {
		err = domainError()
	}
	return f(x), err
}

func log(t *object.Thread, v, base object.Value) (object.Value, error) {
	r, err := logOf(t, libm.Log, v)
	if err != nil {
		return object.Nil, err
	}
	if base.IsNil() {
		return object.Float(r), nil
	}
	unit, err := logOf(t, libm.Log, base)
	if err != nil {
		return object.Nil, err
	}
	return t.Binary(object.TrueDiv, object.Float(r), object.Float(unit))
}

func rounder(method string, f func(float64) float64) object.UnaryFunc {
	name := object.Name(method)
	return func(t *object.Thread, v object.Value) (object.Value, error) {
		if v.Exact() == object.KindInt {
			return v, nil
		}
		if v.Exact() != object.KindFloat {
			if r, err := t.CallSpecial(v, name); !r.IsNil() || err != nil {
				return r, err
			}
		}
		x, err := t.AsFloat(v)
		if err != nil {
			return object.Nil, err
		}
		return number.Truncate(f(x))
	}
}

var nameTrunc = object.Name("__trunc__")

func trunc(t *object.Thread, v object.Value) (object.Value, error) {
	if x, ok := v.PlainFloat(); ok {
		return number.Truncate(x)
	}
	r, err := t.CallSpecial(v, nameTrunc)
	if r.IsNil() && err == nil {
		err = object.TypeError.Errorf("type %s doesn't define __trunc__ method", v.TypeName())
	}
	return r, err
}

func isClose(_ *object.Thread, a, b, relative, absolute float64) (object.Value, error) {
	if relative < 0 || absolute < 0 {
		return object.Nil, object.ValueError.Exception("tolerances must be non-negative")
	}
	gap := math.Abs(b - a)
	return object.Bool(a == b || !isInf(a) && !isInf(b) && (gap <= relative*max(math.Abs(a), math.Abs(b)) || gap <= absolute)), nil
}

func remainder(x, y float64) float64 {
	if y = math.Abs(y); math.IsInf(y, 1) && arith.IsFinite(x) {
		return x
	}
	below := arith.Fmod(math.Abs(x), y)
	// A tie goes to the even multiple.
	if above := y - below; above < below || above == below && arith.Fmod(math.Abs(x), 2*y) > y {
		below = -above
	}
	return math.Copysign(1, x) * below
}

func pow(_ *object.Thread, x, y float64) (object.Value, error) {
	switch r := libm.Pow(x, y); {
	case arith.IsFinite(r) || !arith.IsFinite(x) || !arith.IsFinite(y):
		return object.Float(r), nil
	case x == 0 || math.IsNaN(r):
		return object.Nil, domainError()
	}
	return object.Nil, rangeError()
}

func fma(_ *object.Thread, x, y, z float64) (object.Value, error) {
	r := math.FMA(x, y, z)
	switch {
	case math.IsNaN(r) && !math.IsNaN(x) && !math.IsNaN(y) && !math.IsNaN(z):
		return object.Nil, object.ValueError.Exception("invalid operation in fma")
	case isInf(r) && !isInf(x) && !isInf(y) && !isInf(z):
		return object.Nil, object.OverflowError.Exception("overflow in fma")
	}
	return object.Float(r), nil
}

func frexp(_ *object.Thread, x float64) (object.Value, error) {
	m, e := math.Frexp(x)
	return object.TupleOf(object.Float(m), object.Int(e)), nil
}

func ldexp(t *object.Thread, x float64, exponent object.Value) (object.Value, error) {
	if !exponent.IsInt() {
		return object.Nil, object.TypeError.Exception("Expected an int as second argument to ldexp.")
	}
	e, _ := t.AsIndex(exponent, nil) // an int always converts
	r := math.Ldexp(x, max(-1e4, min(e, 1e4)))
	if isInf(r) && !isInf(x) {
		return object.Nil, rangeError()
	}
	return object.Float(r), nil
}

func modf(_ *object.Thread, x float64) (object.Value, error) {
	whole, fraction := math.Modf(x)
	if isInf(x) {
		fraction = math.Copysign(0, x)
	}
	return object.TupleOf(object.Float(fraction), object.Float(whole)), nil
}

func nextAfter(t *object.Thread, x, y float64, count object.Value) (object.Value, error) {
	steps := uint64(1)
	if !count.IsNone() {
		n, err := t.Index(count)
		switch {
		case err != nil:
			return object.Nil, err
		case n.Sign() < 0:
			return object.Nil, object.ValueError.Exception("steps must be a non-negative integer")
		case n.BigInt() != nil:
			steps = math.MaxUint64
		default:
			steps = n.Payload()
		}
	}
	switch {
	case steps == 0 || math.IsNaN(x):
		return object.Float(x), nil
	case x == y || math.IsNaN(y):
		return object.Float(y), nil
	}
	// Going up from x to y, mirrored if need be, count along the floats in order.
	sign := math.Copysign(1, y-x)
	rank := func(f float64) int64 { return int64(math.Float64bits(math.Abs(f))) * int64(math.Copysign(1, f)*sign) }
	if steps >= uint64(rank(y)-rank(x)) && y != 0 {
		return object.Float(y), nil
	}
	reached := rank(x) + int64(min(steps, uint64(rank(y)-rank(x))))
	if reached <= 0 {
		sign = -sign
	}
	return object.Float(sign * math.Float64frombits(arith.Abs(reached))), nil
}

func ulp(_ *object.Thread, x float64) (object.Value, error) {
	if !arith.IsFinite(x) {
		return object.Float(math.Abs(x)), nil
	}
	_, e := arith.Decompose(x)
	return object.Float(math.Ldexp(1, e)), nil
}
