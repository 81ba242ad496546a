package arith

import (
	"math"
	"math/big"
	"math/bits"
)

// Frexp returns f and e such that x is about f * 2**e, with f correctly rounded
// and 0.5 <= |f| < 1. Zero gives 0, 0.
func Frexp(x *big.Int) (f float64, e int) {
	w := x.Bits()
	if len(w) == 0 {
		return 0, 0
	}
	n := x.BitLen()
	spare := uint(-n & 63)
	top := uint64(w[len(w)-1]) << spare
	if len(w) > 1 {
		top |= uint64(w[len(w)-2]) >> (64 - spare)
		if int(x.TrailingZeroBits()) < n-64 {
			top |= 1
		}
	}
	f = float64(top) * 0x1p-64
	if f == 1 {
		f, n = 0.5, n+1
	}
	return f * float64(x.Sign()), n
}

// BigToFloat returns the float nearest to x. It is not ok if x is too large.
func BigToFloat(x *big.Int) (float64, bool) {
	f, e := Frexp(x)
	return math.Ldexp(f, e), e <= 1024
}

// FloatToBig truncates a finite x.
func FloatToBig(x float64) *big.Int {
	if i, ok := FloatToInt(x); ok {
		return big.NewInt(i)
	}
	m, e := Decompose(x)
	z := big.NewInt(int64(m))
	if x < 0 {
		z.Neg(z)
	}
	return z.Lsh(z, uint(e))
}

// CompareBigFloat returns -1, 0 or 1 as x is below, equal to or above f, exactly.
// The caller excludes NaN.
func CompareBigFloat(x *big.Int, f float64) int {
	switch {
	case x.IsInt64():
		return CompareIntFloat(x.Int64(), f)
	case math.IsInf(f, 0):
		return -int(math.Copysign(1, f))
	case math.Abs(f) < 1<<63:
		return x.Sign()
	}
	return x.Cmp(FloatToBig(f))
}

// TrueDiv returns the float nearest to a/b. The caller excludes b == 0.
func TrueDiv(a, b int64) float64 {
	if uint64(a+exactInts)|uint64(b+exactInts) < 2*exactInts {
		return float64(a) / float64(b)
	}
	return wideTrueDiv(a, b)
}

func wideTrueDiv(a, b int64) float64 {
	if a == 0 {
		return 0 / float64(b)
	}
	n, d := Abs(a), Abs(b)
	zn, zd := bits.LeadingZeros64(n), bits.LeadingZeros64(d)
	n, d = n<<zn, d<<zd
	q, r := bits.Div64(n>>1, n<<63, d)
	if r != 0 {
		q |= 1
	}
	f := math.Ldexp(float64(q), zd-zn-63)
	if a^b < 0 {
		return -f
	}
	return f
}

// BigTrueDiv returns the float nearest to a/b. It is not ok if that overflows.
// The caller excludes b == 0.
func BigTrueDiv(a, b *big.Int) (float64, bool) {
	sign := 1.0
	if (a.Sign() < 0) != (b.Sign() < 0) {
		sign = -1
	}
	gap := a.BitLen() - b.BitLen()
	switch {
	case gap > 1025:
		return 0, false
	case gap < -1076 || a.Sign() == 0:
		return math.Copysign(0, sign), true
	}
	// Take a quotient of 60 or 61 bits, or of what a subnormal keeps and two more.
	scale := max(gap-60, -1076)
	var q, r big.Int
	if scale < 0 {
		q.QuoRem(q.Lsh(a, uint(-scale)), b, &r)
	} else {
		q.QuoRem(a, new(big.Int).Lsh(b, uint(scale)), &r)
	}
	m := Abs(q.Int64())
	if r.Sign() != 0 {
		m |= 1
	}
	drop := max(bits.Len64(m)-53, 2)
	m = (m + 1<<(drop-1) - 1 + m>>drop&1) >> drop
	f := math.Ldexp(float64(m), scale+drop)
	return f * sign, IsFinite(f)
}

// RoundBig returns x rounded half to even to a multiple of 10**zeros.
func RoundBig(x *big.Int, zeros int) *big.Int {
	if zeros > x.BitLen()/3+1 {
		return new(big.Int)
	}
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(zeros)), nil)
	q, r := new(big.Int).DivMod(x, unit, new(big.Int))
	if c := r.Lsh(r, 1).Cmp(unit); c > 0 || c == 0 && q.Bit(0) == 1 {
		q.Add(q, big.NewInt(1))
	}
	return q.Mul(q, unit)
}
