// Package cmath is the module cmath.
//
// It is part of the engine's insides and is not offered as an API.
package cmath

import (
	"math"
	"math/cmplx"

	"github.com/krait/krait/internal/arith"
	"github.com/krait/krait/internal/libm"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/number"
)

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	m.Set("__doc__", object.String("Mathematical functions of complex numbers."))
	for _, f := range []function{
		{"acos", acos, false, "arc cosine"}, {"acosh", acosh, false, "inverse hyperbolic cosine"},
		{"asin", circular(asinh), false, "arc sine"}, {"asinh", asinh, false, "inverse hyperbolic sine"},
		{"atan", circular(atanh), false, "arc tangent"}, {"atanh", atanh, false, "inverse hyperbolic tangent"},
		{"cos", cos, true, "cosine"}, {"cosh", cosh, true, "hyperbolic cosine"},
		{"sin", circular(sinh), true, "sine"}, {"sinh", sinh, true, "hyperbolic sine"},
		{"tan", circular(tanh), true, "tangent"}, {"tanh", tanh, true, "hyperbolic tangent"},
		{"exp", exp, true, "exponential"}, {"log10", log10, false, "base 10 logarithm"}, {"sqrt", sqrt, false, "square root"},
	} {
		m.Functions(unary(f.name, func(z complex128) (object.Value, error) { return result(f.apply(z)) }).WithDoc("Return the " + f.title + " of z."))
	}
	m.Functions(
		object.Fn2("log(z, base=?, /)", logTo).WithDoc("Return the logarithm of z to the given base, or the natural one."),
		unary("phase", func(z complex128) (object.Value, error) { return phase(z), nil }).WithDoc("Return the angle of z."),
		unary("polar", polar).WithDoc("Return the length and the angle of z."),
		object.Fn2("rect(r, phi, /)", rect).WithDoc("Return the complex number with a length and an angle."),
		unary("isfinite", func(z complex128) (object.Value, error) {
			return object.Bool(finite(real(z), imag(z))), nil
		}).WithDoc("Return whether both parts of z are finite."),
		unary("isinf", func(z complex128) (object.Value, error) {
			return object.Bool(cmplx.IsInf(z)), nil
		}).WithDoc("Return whether either part of z is an infinity."),
		unary("isnan", func(z complex128) (object.Value, error) {
			return object.Bool(hasNaN(real(z), imag(z))), nil
		}).WithDoc("Return whether either part of z is a NaN."),
		object.Fn4("isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0)", isClose).WithDoc("Return whether a and b are within either tolerance."),
	)
	m.Set("pi", object.Float(math.Pi))
	m.Set("e", object.Float(math.E))
	m.Set("tau", object.Float(2*math.Pi))
	m.Set("inf", object.Float(math.Inf(1)))
	m.Set("nan", object.Float(arith.NaN()))
	m.Set("infj", object.NewComplex(complex(0, math.Inf(1))))
	m.Set("nanj", object.NewComplex(complex(0, arith.NaN())))
	return nil
}

type function struct {
	name      string
	f         func(x, y float64) (float64, float64)
	overflows bool // an infinite result means overflow rather than a pole
	title     string
}

func hasNaN(x, y float64) bool { return math.IsNaN(x) || math.IsNaN(y) }

func domainError() error { return object.ValueError.Exception("math domain error") }

func rangeError() error { return object.OverflowError.Exception("math range error") }

func (f function) apply(z complex128) (complex128, error) {
	x, y := f.f(real(z), imag(z))
	switch {
	case hasNaN(x, y) && !hasNaN(real(z), imag(z)):
		return 0, domainError()
	case finite(x, y) || !finite(real(z), imag(z)):
		return complex(x, y), nil
	case f.overflows:
		return 0, rangeError()
	}
	return 0, domainError()
}

func result(z complex128, err error) (object.Value, error) {
	if err != nil {
		return object.Nil, err
	}
	return object.NewComplex(z), nil
}

func unary(name string, f func(complex128) (object.Value, error)) *object.Spec {
	return object.Fn1(name+"(z, /)", func(t *object.Thread, v object.Value) (object.Value, error) {
		z, err := number.AsComplex(t, v)
		if err != nil {
			return object.Nil, err
		}
		return f(z)
	})
}

func logOf(t *object.Thread, v object.Value) (complex128, error) {
	z, err := number.AsComplex(t, v)
	if err != nil {
		return 0, err
	}
	return function{f: log}.apply(z)
}

func logTo(t *object.Thread, v, base object.Value) (object.Value, error) {
	z, err := logOf(t, v)
	if err != nil || base.IsNil() {
		return result(z, err)
	}
	unit, err := logOf(t, base)
	if err == nil && unit == 0 {
		err = domainError()
	}
	return result(arith.ComplexDiv(z, unit), err)
}

func length(z complex128) float64 { return libm.Hypot(real(z), imag(z)) }

func phase(z complex128) object.Value { return object.Float(libm.Atan2(imag(z), real(z))) }

func polar(z complex128) (object.Value, error) {
	if isInf(length(z)) && !cmplx.IsInf(z) {
		return object.Nil, rangeError()
	}
	return object.TupleOf(object.Float(length(z)), phase(z)), nil
}

func rect(_ *object.Thread, r, angle float64) (object.Value, error) {
	switch {
	case angle == 0 && math.IsNaN(r):
		return result(complex(r, 0), nil)
	case angle == 0:
		return result(complex(r, angle*signOf(r)), nil)
	case r == 0 && !arith.IsFinite(angle):
		return result(0, nil)
	case isInf(angle) && !math.IsNaN(r):
		return object.Nil, domainError()
	case isInf(r) && math.IsNaN(angle):
		return result(complex(math.Inf(1), angle), nil)
	}
	return result(complex(r*libm.Cos(angle), r*libm.Sin(angle)), nil)
}

func isClose(t *object.Thread, first, second object.Value, relative, absolute float64) (object.Value, error) {
	a, err := number.AsComplex(t, first)
	if err != nil {
		return object.Nil, err
	}
	b, err := number.AsComplex(t, second)
	if err != nil {
		return object.Nil, err
	}
	if relative < 0 || absolute < 0 {
		return object.Nil, object.ValueError.Exception("tolerances must be non-negative")
	}
	gap := length(a - b)
	return object.Bool(a == b || !cmplx.IsInf(a) && !cmplx.IsInf(b) && (gap <= relative*max(length(a), length(b)) || gap <= absolute)), nil
}
