package decnum

import (
	"math"
	"math/big"
	"math/bits"
	"strconv"

	"github.com/krait/krait/internal/arith"
)

// FromInt returns i.
func FromInt(i int) Decimal { return finite(i < 0, word(arith.Abs(int64(i))), 0) }

// FromBig returns i, exactly.
func (c *Context) FromBig(i *big.Int) Decimal { return finite(i.Sign() < 0, c.fromBig(i), 0) }

// FromFloat returns f, exactly.
func (c *Context) FromFloat(f float64) Decimal {
	neg := math.Signbit(f)
	switch {
	case math.IsNaN(f):
		return NaN()
	case math.IsInf(f, 0):
		return infinity(neg)
	case f == 0:
		return finite(neg, nat{}, 0)
	}
	m, e := arith.Decompose(f)
	zeros := bits.TrailingZeros64(m)
	m, e = m>>zeros, e+zeros
	if e >= 0 {
		return finite(neg, c.fromBig(c.product.Lsh(c.product.SetUint64(m), uint(e))), 0)
	}
	coef := c.scaleBig(&c.product, c.unused.SetUint64(m), -e)
	return finite(neg, c.fromBig(coef.Rsh(coef, uint(-e))), e)
}

// Float returns the float that is nearest to x.
func (c *Context) Float(x Decimal) float64 {
	const (
		exactPowers = 22  // of ten, as floats
		pastFloats  = 400 // a power of ten beyond which all is zero or infinite
	)
	var f float64
	switch {
	case x.IsNaN():
		f = arith.NaN()
	case x.Kind() == Infinite:
		f = math.Inf(1)
	case x.coef.hi == 0 && x.coef.lo < 1<<53 && x.exp() <= 0 && x.exp() >= -exactPowers:
		f = float64(x.coef.lo) / math.Pow10(-x.exp())
	default:
		text := append(c.appendNat(append(make([]byte, 0, 64), '.'), x.coef), 'e')
		text = strconv.AppendInt(text, int64(min(max(x.Adjusted()+1, -pastFloats), pastFloats)), 10)
		f, _ = strconv.ParseFloat(string(text), 64) // out of range, it is infinite
	}
	if x.neg() {
		return math.Copysign(f, -1)
	}
	return f
}

// Int rounds a finite x to an integer. That is small, unless large is not nil.
func (c *Context) Int(x Decimal, mode Rounding) (small int64, large *big.Int) {
	if x.exp() < 0 {
		x, _ = c.roundTo(x, exact, 0, mode)
	}
	if x.Adjusted() < wordDigits-1 {
		return int64(x.sign()) * int64(c.scale(x.coef, x.exp()).lo), nil
	}
	return 0, c.signedBig(x)
}

// signedBig returns an x whose exponent is not negative as a new big.Int.
func (w *workspace) signedBig(x Decimal) *big.Int {
	z := w.toBig(x.coef)
	if w.scaleBig(z, z, x.exp()); x.neg() {
		z.Neg(z)
	}
	return z
}

// Ratio returns a finite x as a fraction in its lowest terms.
func (c *Context) Ratio(x Decimal) (numerator, denominator *big.Int) {
	if x.coef.isZero() {
		return new(big.Int), big.NewInt(1)
	}
	if x.exp() >= 0 {
		return c.signedBig(x), big.NewInt(1)
	}
	// The only common factors are twos and fives. Fives are found as the zeros of a multiple by twos.
	places := -x.exp()
	c.reserve(places)
	coef, fives, most := x.coef, 0, 0
	if coef.isMultipleOfFive() {
		most = min(2*coef.digits(), places)
		coef, fives = c.trim(c.times(coef, c.fromBig(new(big.Int).Lsh(big.NewInt(1), uint(most)))), most)
	}
	numerator = c.signedBig(x.with(coef, 0))
	numerator.Rsh(numerator, uint(most-fives))
	denominator = new(big.Int).Lsh(c.pow10(places-fives), uint(fives))
	twos := min(numerator.TrailingZeroBits(), uint(places))
	return numerator.Rsh(numerator, twos), denominator.Rsh(denominator, twos)
}

// Hash returns Python's hash of an x that is not a NaN.
func (x Decimal) Hash() int64 {
	const (
		modulus = arith.HashModulus
		tenth   = (9*modulus + 1) / 10 // the inverse of ten
	)
	hash := uint64(arith.HashInf)
	if x.isFinite() {
		base := uint64(10)
		if x.exp() < 0 {
			base = tenth
		}
		hash = arith.MulMod(x.coef.mod(modulus), arith.PowMod(base, arith.Abs(int64(x.exp())), modulus), modulus)
	}
	return arith.HashInt(int64(x.sign()) * int64(hash))
}
