// Package arith is Python's arithmetic on plain Go types: overflow checks, floor
// division, hashing, exact mixed comparisons and correctly rounded conversions.
// Every tier takes the meaning of a numeric operator from here.
//
// It is part of the engine's insides and is not offered as an API.
package arith

import "math/bits"

// Add returns a+b and whether it fits an int64.
func Add(a, b int64) (int64, bool) {
	s := a + b
	return s, (a^s)&(b^s) >= 0
}

// Sub returns a-b and whether it fits an int64.
func Sub(a, b int64) (int64, bool) {
	d := a - b
	return d, (a^b)&(a^d) >= 0
}

// Mul returns a*b and whether it fits an int64.
func Mul(a, b int64) (int64, bool) {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	signedHi := int64(hi) - (a>>63)&b - (b>>63)&a
	return int64(lo), signedHi == int64(lo)>>63
}

// Lsh returns a<<n and whether it fits an int64. A negative n is never ok.
func Lsh(a, n int64) (int64, bool) {
	r := a << uint64(n)
	return r, r>>uint64(n) == a && n >= 0
}

// Rsh returns a>>n for n >= 0.
func Rsh(a, n int64) int64 { return a >> uint64(n) }

// Pow returns a**n and whether it fits an int64. A negative n is never ok.
func Pow(a, n int64) (int64, bool) {
	r, ok := int64(1), n >= 0
	for ok {
		if n&1 != 0 {
			r, ok = Mul(r, a)
		}
		if n >>= 1; n == 0 || !ok {
			break
		}
		a, ok = Mul(a, a)
	}
	return r, ok
}

// FloorDiv returns a//b. The caller excludes b == 0 and MinInt64 // -1.
func FloorDiv(a, b int64) int64 {
	if uint64(a|b)>>32 == 0 { // many processors divide 32 bits three times as fast
		return int64(uint32(a) / uint32(b))
	}
	q := a / b
	if a^b < 0 && q*b != a {
		q--
	}
	return q
}

// Mod returns a%b, which has the sign of b. The caller excludes b == 0.
func Mod(a, b int64) int64 {
	if b > 0 && b&(b-1) == 0 {
		return a & (b - 1)
	}
	if uint64(a|b)>>32 == 0 {
		return int64(uint32(a) % uint32(b))
	}
	r := a % b
	if r != 0 && r^b < 0 {
		r += b
	}
	return r
}

// Abs returns the magnitude of a, which always fits a uint64.
func Abs(a int64) uint64 {
	if a < 0 {
		return -uint64(a)
	}
	return uint64(a)
}

// MulMod returns a*b mod m for a, b < m.
func MulMod(a, b, m uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	_, r := bits.Div64(hi, lo, m)
	return r
}

// PowMod returns a**n mod m for a < m.
func PowMod(a, n, m uint64) uint64 {
	r := 1 % m
	for ; n != 0; n >>= 1 {
		if n&1 != 0 {
			r = MulMod(r, a, m)
		}
		a = MulMod(a, a, m)
	}
	return r
}
