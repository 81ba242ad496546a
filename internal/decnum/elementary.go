package decnum

import "math/big"

// The functions of this file are correctly rounded, half to even, whatever the context's mode.

// Sqrt returns the square root of x.
func (c *Context) Sqrt(x Decimal) Decimal {
	ideal := x.exp() >> 1
	switch {
	case x.IsNaN():
		return c.propagate(x)
	case x.IsZero():
		return c.fit(finite(x.neg(), nat{}, ideal), exact)
	case x.neg():
		return c.fail(InvalidOperation)
	case x.Kind() == Infinite:
		return x
	}
	// An exact root needs no more digits, and the precision may be too great to work to.
	square := c.scale(x.coef, x.exp()&1)
	if root, isExact := c.sqrt(square); isExact {
		return c.fitEven(finite(false, root, ideal), exact)
	}
	shift := max(c.Prec+1-x.Digits()/2, 0)
	root, _ := c.sqrt(c.scale(square, 2*shift))
	return c.fitEven(finite(false, root, ideal-shift), belowHalf)
}

// settle rounds an irrational number. approximate gives it to at least so many digits, with an error
// below two in the last, and is asked for more until both ends of that range round alike.
func (c *Context) settle(approximate func(digits int) (coef *big.Int, exp int)) Decimal {
	for guard := 6; ; guard *= 3 {
		c.reserve(c.Prec + guard)
		value, exp := approximate(c.Prec + guard)
		coef, neg, trial := c.fromBig(value), value.Sign() < 0, c.rounding(HalfEven)
		low := trial.fit(finite(false, c.minus(coef, word(2)), exp), belowHalf)
		high := trial.fit(finite(false, c.plus(coef, word(2)), exp), belowHalf)
		if c.Order(low, high) == 0 {
			return c.fitEven(finite(neg, coef, exp), belowHalf)
		}
	}
}

// Exp returns e**x.
func (c *Context) Exp(x Decimal) Decimal {
	switch {
	case x.IsNaN():
		return c.propagate(x)
	case x.IsZero():
		return one
	case x.Kind() == Infinite && x.neg():
		return Decimal{}
	case x.Kind() == Infinite:
		return x
	case x.Adjusted() < -c.Prec-1:
		return c.fitEven(finite(false, c.scale(word(1), c.Prec), -c.Prec), belowHalf)
	case x.Adjusted() >= wordDigits:
		return c.fitEven(outOfRange(false, !x.neg()), exact)
	}
	return c.settle(func(digits int) (*big.Int, int) {
		// With x = n * ln 10 + r, the result is e**r * 10**n.
		bits := bitsFor(digits)
		n, r := new(big.Int).DivMod(c.toFixed(x, bits+exponentBits), c.ln10(bits+exponentBits), new(big.Int))
		return c.fromFixed(c.expFixed(r.Rsh(r, exponentBits), bits), bits, digits), int(n.Int64()) - digits
	})
}

// Ln returns the natural logarithm of x.
func (c *Context) Ln(x Decimal) Decimal { return c.logarithm(x, false) }

// Log10 returns the logarithm of x to base ten.
func (c *Context) Log10(x Decimal) Decimal { return c.logarithm(x, true) }

func (c *Context) logarithm(x Decimal, baseTen bool) Decimal {
	switch {
	case x.IsNaN():
		return c.propagate(x)
	case x.IsZero():
		return infinity(true)
	case x.neg():
		return c.fail(InvalidOperation)
	case x.Kind() == Infinite:
		return x
	}
	n := x.Adjusted()
	if c.Order(x, finite(false, word(1), n)) == 0 {
		if baseTen {
			return c.fitEven(FromInt(n), exact)
		} else if n == 0 {
			return Decimal{}
		}
	}
	if n == -1 { // or else the sum below would cancel
		n = 0
	}
	leadingZeros := max(-c.logMagnitude(x), 0)
	return c.settle(func(digits int) (*big.Int, int) {
		// With x = m * 10**n, the logarithm is ln m + n * ln 10.
		places := digits + leadingZeros
		bits := bitsFor(places)
		log := c.lnFixed(c.toFixed(finite(false, x.coef, x.exp()-n), bits), bits)
		if n != 0 {
			rest := new(big.Int).Mul(big.NewInt(int64(n)), c.ln10(bits+exponentBits))
			log.Add(log, rest.Rsh(rest, exponentBits))
		}
		if baseTen {
			log = c.quoBig(log.Lsh(log, bits), c.ln10(bits))
		}
		return c.fromFixed(log, bits, places), -places
	})
}
