package decnum

import "math"

// Pow returns x**y. As the specification allows, the last digit may be one off. The working
// precisions are those with which it is the digit that CPython gives.
func (c *Context) Pow(x, y Decimal) Decimal {
	if x.IsNaN() || y.IsNaN() {
		return c.propagate(x, y)
	}
	n, isInteger := c.whole(y)
	neg := x.neg() && isInteger && n.exp() == 0 && n.coef.isOdd()
	magnitude := x.WithSign(false)
	side := c.Order(magnitude, one)
	grows := side > 0 != y.neg()
	switch {
	case x.IsZero() && y.IsZero(), x.sign() < 0 && !isInteger:
		return c.fail(InvalidOperation)
	case y.IsZero():
		return one
	case side == 0:
		return c.powerOfOne(magnitude, n, isInteger).WithSign(neg)
	case x.IsZero() || !bothFinite(x, y):
		if grows {
			return infinity(neg)
		}
		return finite(neg, nat{}, 0)
	case c.isFarOutOfRange(magnitude, y, grows):
		return c.fit(outOfRange(neg, grows), exact)
	case isInteger:
		return c.integerPower(magnitude, n, neg)
	}
	return c.realPower(x, y)
}

// powerOfOne raises 1, which may be written with zeros after the point, to a power. That is n if
// it is an integer.
func (c *Context) powerOfOne(x, n Decimal, isInteger bool) Decimal {
	zeros := c.Prec - 1
	switch {
	case !isInteger:
		c.Raised |= Inexact | Rounded
	case n.neg() || x.exp() == 0:
		zeros = 0
	default:
		if all := c.Product(n, FromInt(-x.exp())); c.Order(all, FromInt(zeros)) > 0 {
			c.Raised |= Rounded
		} else {
			zeros = int(c.scale(all.coef, all.exp()).lo)
		}
	}
	return finite(false, c.scale(word(1), zeros), -zeros)
}

// logMagnitude returns an n such that 10**n <= |log10 x|, for a positive x other than 1.
func (c *Context) logMagnitude(x Decimal) int {
	switch adjusted := x.Adjusted(); {
	case adjusted > 0:
		return FromInt(adjusted).Adjusted()
	case adjusted < -1:
		return FromInt(adjusted + 1).Adjusted()
	default:
		unlimited := c.with(Unlimited)
		return unlimited.Sub(x, one).Adjusted() - 2 - adjusted
	}
}

// isFarOutOfRange reports whether the exponent of x**y has more digits than any result's.
func (c *Context) isFarOutOfRange(x, y Decimal, grows bool) bool {
	bound := c.Etiny()
	if grows {
		bound = c.Emax
	}
	return c.logMagnitude(x)+y.Adjusted() > FromInt(bound).Digits()
}

// integerPower squares and multiplies, with as many more digits as the errors can reach.
func (c *Context) integerPower(x, n Decimal, neg bool) Decimal {
	work := c.with(Settings{Prec: c.Prec + n.Adjusted() + 3, Emax: c.Emax, Emin: c.Emin, Rounding: HalfEven})
	if n.neg() {
		work.Prec++
		x = work.Div(one, x)
	}
	if work.Prec > MaxDigits { // the squarings would take seconds to reach the limit
		c.reserve(work.powerDigits(x, n))
	}
	count := c.toBig(c.scale(n.coef, n.exp()))
	power := x
	for i := count.BitLen() - 2; i >= 0 && !power.coef.isZero(); i-- {
		if power = work.Mul(power, power); count.Bit(i) != 0 {
			power = work.Mul(power, x)
		}
	}
	if c.Raised |= work.Raised; power.Kind() == Infinite {
		power = outOfRange(neg, true)
	}
	return c.fit(power.WithSign(neg), exact)
}

// powerDigits estimates the length that x**|n| reaches before it is rounded or out of range.
func (c *Context) powerDigits(x, n Decimal) int {
	logCoef := math.Log10(c.Float(x.with(x.coef, 1-x.Digits()))) + float64(x.Digits()-1)
	count := min(c.Float(n.WithSign(false)), math.MaxFloat64)
	if log := logCoef + float64(x.exp()); log > 0 {
		count = min(count, float64(c.Emax)/log)
	}
	return int(min(count*logCoef, float64(c.Prec)))
}

// realPower returns exp(y * ln x), which counts as inexact even where it is not.
func (c *Context) realPower(x, y Decimal) Decimal {
	const guard = 23 // the digits of the greatest exponent, and four more
	work := c.with(Unlimited)
	work.Prec = max(c.Prec, x.Digits()) + guard
	power := work.Exp(work.Mul(work.Ln(x), y))
	if power.Kind() == Infinite {
		power = outOfRange(false, true)
	} else if power.IsZero() {
		c.Raised |= work.Raised
	} else if c.Order(power, one) == 0 {
		power = c.powerOfOne(one, y, false)
	}
	c.Raised |= Inexact | Rounded
	return c.fit(power, exact)
}

// PowMod returns x**y % m, exactly, for integers.
func (c *Context) PowMod(x, y, m Decimal) Decimal {
	if x.IsNaN() || y.IsNaN() || m.IsNaN() {
		return c.propagate(x, y, m)
	}
	x, xOK := c.whole(x)
	y, yOK := c.whole(y)
	m, mOK := c.whole(m)
	if !xOK || !yOK || !mOK || m.IsZero() || m.Adjusted() >= c.Prec || y.sign() < 0 || x.IsZero() && y.IsZero() {
		return c.fail(InvalidOperation)
	}
	modulus := c.scale(m.coef, m.exp())
	times := func(a, b nat) nat {
		c.poll()
		_, r := c.quoRem(c.times(a, b), modulus)
		return r
	}
	raise := func(base, n nat) nat {
		power, count := times(word(1), word(1)), c.toBig(n)
		for i := count.BitLen() - 1; i >= 0; i-- {
			if power = times(power, power); count.Bit(i) != 0 {
				power = times(power, base)
			}
		}
		return power
	}
	power := raise(times(x.coef, raise(word(10), word(uint64(x.exp())))), y.coef)
	for i := 0; i < y.exp() && power.compare(word(1)) > 0; i++ {
		c.reserve(y.exp()) // the work is that of writing y out
		power = raise(power, word(10))
	}
	return finite(x.neg() && y.exp() == 0 && y.coef.isOdd(), power, 0)
}
