package cmath

import (
	"math"

	"github.com/krait/krait/internal/arith"
	"github.com/krait/krait/internal/libm"
)

// The finite cases follow W. Kahan, "Branch Cuts for Complex Elementary Functions" (1987), and the
// others C99's Annex G. Each function takes the real and the imaginary part.

const (
	large    = math.MaxFloat64 / 4
	logLarge = 708.3964185322641
)

func finite(x, y float64) bool { return arith.IsFinite(x) && arith.IsFinite(y) }

func isInf(x float64) bool { return math.IsInf(x, 0) }

func signOf(x float64) float64 { return math.Copysign(1, x) }

// cross returns a*b + c*d with both products rounded.
func cross(a, b, c, d float64) float64 { return float64(a*b) + float64(c*d) }

// zeroOrNaN is the part of a result that is known only where the argument's is zero.
func zeroOrNaN(x float64) float64 {
	if x == 0 {
		return x
	}
	return arith.NaN()
}

// logOfLength returns log|z| for a z that is large or not finite.
func logOfLength(x, y float64) float64 { return libm.Log(libm.Hypot(x/2, y/2)) + math.Ln2 }

func isLarge(x, y float64) bool { return !(math.Abs(x) <= large && math.Abs(y) <= large) }

func sqrt(x, y float64) (float64, float64) {
	ax, ay := math.Abs(x), math.Abs(y)
	var root float64 // √((|x| + |z|) / 2)
	switch {
	case isInf(y):
		return ay, y
	case x == 0 && y == 0:
		return 0, y
	case max(ax, ay) < 0x1p-1000:
		ax = float64(ax * 0x1p107)
		root = math.Sqrt(ax+libm.Hypot(ax, ay*0x1p107)) * 0x1p-54
	default:
		root = 2 * math.Sqrt(float64(ax/8)+libm.Hypot(ax/8, ay/8))
	}
	if x >= 0 {
		return root, y / (2 * root)
	}
	return ay / (2 * root), math.Copysign(root, y)
}

func log(x, y float64) (float64, float64) {
	angle := libm.Atan2(y, x)
	longer, shorter := max(math.Abs(x), math.Abs(y)), min(math.Abs(x), math.Abs(y))
	switch length := libm.Hypot(x, y); {
	case isLarge(x, y):
		return logOfLength(x, y), angle
	case longer < 0x1p-1022:
		return libm.Log(libm.Hypot(x*0x1p53, y*0x1p53)) - 53*math.Ln2, angle
	case 0.71 <= length && length <= 1.73:
		return libm.Log1p(cross(longer-1, longer+1, shorter, shorter)) / 2, angle
	default:
		return libm.Log(length), angle
	}
}

func log10(x, y float64) (float64, float64) {
	x, y = log(x, y)
	return x / math.Ln10, y / math.Ln10
}

func acos(x, y float64) (float64, float64) {
	switch {
	case x == 0 && math.IsNaN(y):
		return math.Pi / 2, y
	case math.IsNaN(y):
		return y, logOfLength(x, y)
	case isLarge(x, y):
		return libm.Atan2(math.Abs(y), x), math.Copysign(logOfLength(x, y)+math.Ln2, -y)
	}
	a, b := sqrt(1-x, -y)
	c, d := sqrt(1+x, y)
	return 2 * libm.Atan2(a, c), libm.Asinh(cross(c, b, -d, a))
}

func acosh(x, y float64) (float64, float64) {
	if isLarge(x, y) {
		return logOfLength(x, y) + math.Ln2, libm.Atan2(y, x)
	}
	a, b := sqrt(x-1, y)
	c, d := sqrt(x+1, y)
	return libm.Asinh(cross(a, c, b, d)), 2 * libm.Atan2(b, c)
}

func asinh(x, y float64) (float64, float64) {
	switch {
	case math.IsNaN(x) && y == 0:
		return x, y
	case math.IsNaN(x):
		return logOfLength(x, y), x
	case isLarge(x, y):
		return math.Copysign(logOfLength(x, y)+math.Ln2, x), libm.Atan2(y, math.Abs(x))
	}
	a, b := sqrt(1+y, -x)
	c, d := sqrt(1-y, x)
	return libm.Asinh(cross(a, d, -c, b)), libm.Atan2(y, cross(a, c, -b, d))
}

func atanh(x, y float64) (float64, float64) {
	const rootLarge, rootSmall = 0x1p511, 0x1p-511
	switch ay := math.Abs(y); {
	case !finite(x, y) && !isInf(x) && !isInf(y):
		return zeroOrNaN(x), arith.NaN()
	case math.IsNaN(y):
		return math.Copysign(0, x), y
	case math.IsNaN(x):
		return 0, math.Copysign(math.Pi/2, y)
	case !finite(x, y):
		return math.Copysign(0, x), math.Copysign(math.Pi/2, y)
	case x < 0:
		x, y = atanh(-x, -y)
		return -x, -y
	case x > rootLarge || ay > rootLarge:
		half := libm.Hypot(x/2, y/2)
		return x / 4 / half / half, math.Copysign(math.Pi/2, y)
	case x == 1 && y == 0:
		return math.Inf(1), y
	case x == 1 && ay < rootSmall:
		return -libm.Log(math.Sqrt(ay) / math.Sqrt2), math.Copysign(math.Pi/4, y)
	}
	return libm.Log1p(4*x/cross(1-x, 1-x, y, y)) / 4, -libm.Atan2(-2*y, cross(1-x, 1+x, -y, y)) / 2
}

// grown returns f(x)*factor for an f that grows like exp, even if f(x) alone would overflow.
func grown(f func(float64) float64, x, factor float64) float64 {
	switch {
	case factor == 0:
		return factor * signOf(f(x))
	case math.Abs(x) > logLarge && isInf(f(x+signOf(x)*2)):
		return f(x-signOf(x)) * factor * math.E
	}
	return f(x) * factor
}

func exp(x, y float64) (float64, float64) {
	switch {
	case isInf(x) && !arith.IsFinite(y) && x > 0:
		return x, arith.NaN()
	case isInf(x) && !arith.IsFinite(y):
		return 0, 0
	}
	return grown(libm.Exp, x, libm.Cos(y)), grown(libm.Exp, x, libm.Sin(y))
}

func cosh(x, y float64) (float64, float64) {
	switch {
	case math.IsNaN(x):
		return x, zeroOrNaN(math.Abs(y))
	case arith.IsFinite(y):
		return grown(libm.Cosh, x, libm.Cos(y)), grown(libm.Sinh, x, libm.Sin(y))
	case isInf(x):
		return math.Inf(1), arith.NaN()
	}
	return arith.NaN(), zeroOrNaN(math.Abs(x))
}

func sinh(x, y float64) (float64, float64) {
	switch {
	case arith.IsFinite(y):
		return grown(libm.Sinh, x, libm.Cos(y)), grown(libm.Cosh, x, libm.Sin(y))
	case isInf(x):
		return math.Inf(1), arith.NaN()
	}
	return zeroOrNaN(math.Abs(x)), arith.NaN()
}

func tanh(x, y float64) (float64, float64) {
	switch {
	case isInf(x) && !arith.IsFinite(y):
		return signOf(x), 0
	case math.IsNaN(x) || !arith.IsFinite(y):
		return arith.NaN(), zeroOrNaN(y)
	case math.Abs(x) > logLarge:
		return signOf(x), 4 * libm.Sin(y) * libm.Cos(y) * libm.Exp(-2*math.Abs(x))
	}
	a, b, sech := libm.Tanh(x), libm.Tan(y), 1/libm.Cosh(x)
	below := cross(1, 1, a*b, a*b)
	return a * cross(1, 1, b, b) / below, b / below * sech * sech
}

// circular turns a hyperbolic function f that is odd into its circular twin, -i f(iz).
func circular(f func(x, y float64) (float64, float64)) func(x, y float64) (float64, float64) {
	return func(x, y float64) (float64, float64) {
		x, y = f(-y, x)
		return y, -x
	}
}

func cos(x, y float64) (float64, float64) { return cosh(-y, x) }
