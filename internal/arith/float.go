package arith

import (
	"math"
	"math/big"
	"math/bits"
	"strconv"
)

// exactInts bounds the range in which every integer is a float64.
const exactInts = 1 << 53

// Decompose returns m and e such that |x| = m * 2**e, with m < 2**53, for a finite x.
func Decompose(x float64) (m uint64, e int) {
	b := math.Float64bits(x)
	m, e = b&(1<<52-1), int(b>>52&0x7ff)
	if e == 0 {
		return m, -1074
	}
	return m | 1<<52, e - 1075
}

// IsFinite reports whether x is neither infinite nor a NaN.
func IsFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// Fmod is C's fmod: the exact remainder, with the sign of a. It gives what
// math.Mod gives, 64 bits at a step instead of one.
func Fmod(a, b float64) float64 {
	switch {
	case math.Abs(a) < math.Abs(b):
		return a
	case b == 0 || !IsFinite(a) || math.IsNaN(b):
		return math.NaN()
	}
	ma, ea := Decompose(a)
	mb, eb := Decompose(b)
	var r uint64
	if shift := ea - eb; shift < 64 && ma>>(64-shift) < mb {
		_, r = bits.Div64(ma>>(64-shift), ma<<shift, mb)
	} else {
		for r = ma % mb; shift > 0; shift -= 64 {
			n := min(shift, 64)
			_, r = bits.Div64(r>>(64-n), r<<n, mb)
		}
	}
	if eb < -1022 {
		return math.Copysign(math.Ldexp(float64(r), eb), a)
	}
	return math.Copysign(float64(int64(r))*math.Float64frombits(uint64(eb+1023)<<52), a)
}

// FloatMod returns a%b, which has the sign of b. The caller excludes b == 0.
func FloatMod(a, b float64) float64 {
	r := Fmod(a, b)
	if r == 0 {
		return math.Copysign(0, b)
	}
	if (r < 0) != (b < 0) {
		r += b
	}
	return r
}

// FloatFloorDiv returns a//b. The caller excludes b == 0.
func FloatFloorDiv(a, b float64) float64 {
	r := Fmod(a, b)
	q := (a - r) / b
	if r != 0 && (r < 0) != (b < 0) {
		q--
	}
	if q == 0 {
		return math.Copysign(0, a/b)
	}
	// q is an integer but for the rounding of the division.
	whole := math.Floor(q)
	if q-whole > 0.5 {
		whole++
	}
	return whole
}

// FloatToInt truncates x and reports whether the result fits an int64.
func FloatToInt(x float64) (int64, bool) {
	return int64(x), x >= -1<<63 && x < 1<<63
}

// CompareIntFloat returns -1, 0 or 1 as i is below, equal to or above f, exactly.
// The caller excludes NaN.
func CompareIntFloat(i int64, f float64) int {
	// Rounding is monotonic, so only a tie needs a second look.
	switch r := float64(i); {
	case r < f || f >= 1<<63:
		return -1
	case r > f:
		return 1
	}
	switch j := int64(f); {
	case i < j:
		return -1
	case i > j:
		return 1
	}
	return 0
}

// Round returns round(x, digits): the exact value of x rounded half to even at a
// decimal place. It is not ok if the result overflows.
func Round(x float64, digits int) (float64, bool) {
	switch {
	case digits > 323 || x == 0 || !IsFinite(x):
		return x, true
	case digits < -308:
		return math.Copysign(0, x), true
	case digits < 0:
		whole := FloatToBig(x)
		if math.Trunc(x) != x {
			// A fraction only breaks ties, so one extra digit stands for it.
			whole.Mul(whole, big.NewInt(10)).Add(whole, big.NewInt(int64(math.Copysign(1, x))))
			whole = RoundBig(whole, 1-digits)
			whole.Quo(whole, big.NewInt(10))
		} else {
			whole = RoundBig(whole, -digits)
		}
		r, ok := BigToFloat(whole)
		return math.Copysign(r, x), ok
	}
	if n, ok := ScaleDecimal(x, digits); ok && n <= exactInts {
		return math.Copysign(float64(n)/float64(Pow10(digits)), x), true
	}
	var buf [64]byte
	r, err := strconv.ParseFloat(string(strconv.AppendFloat(buf[:0], x, 'f', digits, 64)), 64)
	return r, err == nil
}

var powersOfTen = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10,
	1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19}

// Pow10 returns 10**n for n up to 19.
func Pow10(n int) uint64 { return powersOfTen[n] }

// ScaleDecimal returns |x| * 10**digits, rounded half to even from the exact product.
// It is not ok where that needs more than 64 bits, or x is 2**52 or more.
func ScaleDecimal(x float64, digits int) (uint64, bool) {
	m, e := Decompose(x)
	if e >= 0 || uint(digits) >= uint(len(powersOfTen)) {
		return 0, false
	}
	hi, lo := bits.Mul64(m, powersOfTen[digits])
	var whole, frac uint64 // frac is the top of the fraction, its last bit sticky
	switch shift := uint(-e); {
	case shift >= 128:
		return 0, true
	case shift > 64:
		whole, frac = hi>>(shift-64), hi<<(128-shift)|lo>>(shift-64)
		if lo<<(128-shift) != 0 {
			frac |= 1
		}
	case hi>>(shift-1) != 0:
		return 0, false
	default:
		whole, frac = hi<<(64-shift)|lo>>shift, lo<<(64-shift)
	}
	if frac|whole&1 > 1<<63 {
		whole++
	}
	return whole, true
}

// NaN returns the NaN that float("nan") is, whose bits differ from math.NaN's.
func NaN() float64 { return math.Float64frombits(0x7ff8 << 48) }
