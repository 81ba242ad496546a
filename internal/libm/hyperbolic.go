package libm

import "math"

// The hyperbolic functions use the textbook identities in plain floats. That costs up
// to two units in the last place, but C libraries round at the same steps, so the
// results agree with CPython's more often than correctly rounded ones would.

const (
	tiny = 0x1p-28 // below it, x*x is lost next to 1
	huge = 0x1p28  // above it, 1 is lost next to x*x
)

// halfExp returns exp(x)/2 for a large x, overflowing only if the result does.
func halfExp(x float64) float64 {
	if !(x < 750) {
		return x + math.Inf(1)
	}
	m, e := expParts(pair{x, 0})
	return assemble(m, e-1)
}

// Sinh returns the hyperbolic sine of x.
func Sinh(x float64) float64 {
	a := math.Abs(x)
	if !(a < 22) {
		return math.Copysign(halfExp(a), x)
	}
	t := Expm1(a)
	if a < 1 {
		return math.Copysign(0.5*(t+t-t*t/(t+1)), x)
	}
	return math.Copysign(0.5*(t+t/(t+1)), x)
}

// Cosh returns the hyperbolic cosine of x.
func Cosh(x float64) float64 {
	switch a := math.Abs(x); {
	case a < math.Ln2/2:
		t := Expm1(a)
		return 1 + t*t/(2*(1+t))
	case a < 22:
		t := Exp(a)
		return float64(0.5 * (t + 1/t))
	default:
		return halfExp(a)
	}
}

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float64) float64 {
	a := math.Abs(x)
	if a >= 1 {
		return math.Copysign(1-2/(Expm1(a+a)+2), x)
	}
	t := Expm1(-(a + a))
	return math.Copysign(t/(t+2), x)
}

// Asinh returns the inverse hyperbolic sine of x.
func Asinh(x float64) float64 {
	a, square := math.Abs(x), float64(x*x)
	switch {
	case a < tiny:
		return x
	case a > huge:
		return math.Copysign(Log(a)+math.Ln2, x)
	case a > 2:
		return math.Copysign(Log(a+a+1/(math.Sqrt(square+1)+a)), x)
	}
	return math.Copysign(Log1p(a+square/(1+math.Sqrt(1+square))), x)
}

// Acosh returns the inverse hyperbolic cosine of x.
func Acosh(x float64) float64 {
	switch {
	case x < 1:
		return math.NaN()
	case x >= huge:
		return Log(x) + math.Ln2
	case x > 2:
		return Log(x + x - 1/(x+math.Sqrt(float64(x*x)-1)))
	}
	t := x - 1
	return Log1p(t + math.Sqrt(t+t+float64(t*t)))
}

// Atanh returns the inverse hyperbolic tangent of x.
func Atanh(x float64) float64 {
	switch a := math.Abs(x); {
	case a < tiny:
		return x
	case a < 0.5:
		return math.Copysign(0.5*Log1p(a+a+(a+a)*a/(1-a)), x)
	default:
		return math.Copysign(0.5*Log1p((a+a)/(1-a)), x)
	}
}
