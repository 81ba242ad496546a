package decnum

import "math/bits"

// Sub returns x-y.
func (c *Context) Sub(x, y Decimal) Decimal {
	if !y.IsNaN() {
		y = y.WithSign(!y.neg())
	}
	return c.Add(x, y)
}

// Add returns x+y.
func (c *Context) Add(x, y Decimal) Decimal {
	if !bothFinite(x, y) {
		return c.addSpecial(x, y)
	}
	if x.exp() < y.exp() {
		x, y = y, x
	}
	if x.exp()-y.exp() > narrowDigits {
		x, y = c.bringNear(x, y)
	}
	gap, neg := x.exp()-y.exp(), x.neg()
	if gap > narrowDigits || x.coef.big != nil || y.coef.big != nil {
		return c.addLong(x, y)
	}
	var sum wide
	sum.setProduct(x.coef, tens[gap].narrow())
	switch {
	case x.neg() == y.neg():
		sum.add(y.coef)
	case sum.subtract(y.coef):
		neg = y.neg()
	case sum[0]|sum[1]|sum[2]|sum[3] == 0:
		neg = c.Rounding == Floor
	}
	return c.fitWide(neg, &sum, y.exp())
}

// addLong is Add on limbs. x's exponent is not below y's.
func (c *Context) addLong(x, y Decimal) Decimal {
	a, b, neg := c.scaled(x.coef, x.exp()-y.exp()), c.view(y.coef, 1), x.neg()
	if x.neg() == y.neg() {
		c.result = c.result.add(a, b)
		return c.fitLong(neg, c.result, y.exp(), exact)
	}
	if order := a.compare(b); order == 0 {
		neg = c.Rounding == Floor
	} else if order < 0 {
		a, b, neg = b, a, y.neg()
	}
	c.result = c.result.sub(a, b)
	return c.fitLong(neg, c.result, y.exp(), exact)
}

// bringNear narrows the gap from x's exponent down to y's, where that leaves their rounded sum as it is.
func (c *Context) bringNear(x, y Decimal) (_, _ Decimal) {
	switch limit := min(x.exp(), x.Adjusted()-c.Prec) - 1; {
	case x.coef.isZero():
		return x.with(x.coef, y.exp()), y
	case y.Adjusted() >= limit:
		return x, y
	case y.coef.isZero():
		return x, y.with(y.coef, limit)
	default:
		return x, y.with(word(1), limit)
	}
}

func (c *Context) addSpecial(x, y Decimal) Decimal {
	switch {
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y)
	case x.isFinite():
		return y
	case y.Kind() == Infinite && x.neg() != y.neg():
		return c.fail(InvalidOperation)
	}
	return x
}

// Plus returns 0+x.
func (c *Context) Plus(x Decimal) Decimal { return c.signed(x, x.neg()) }

// Minus returns 0-x.
func (c *Context) Minus(x Decimal) Decimal { return c.signed(x, !x.neg()) }

// Abs returns the magnitude of x.
func (c *Context) Abs(x Decimal) Decimal { return c.signed(x, false) }

func (c *Context) signed(x Decimal, neg bool) Decimal {
	if x.IsNaN() {
		return c.propagate(x)
	}
	return c.Apply(x.WithSign(neg && (!x.IsZero() || c.Rounding == Floor)))
}

// Mul returns x*y.
func (c *Context) Mul(x, y Decimal) Decimal {
	neg, exp := x.neg() != y.neg(), x.exp()+y.exp()
	switch {
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y)
	case !bothFinite(x, y):
		if x.IsZero() || y.IsZero() {
			return c.fail(InvalidOperation)
		}
		return infinity(neg)
	case x.coef.hi|y.coef.hi == 0:
		hi, lo := bits.Mul64(x.coef.lo, y.coef.lo)
		return c.fit(finite(neg, nat{lo: lo, hi: hi}, exp), exact)
	case x.coef.big != nil || y.coef.big != nil:
		c.result = c.mul(c.result, c.view(x.coef, 0), c.view(y.coef, 1))
		return c.fitLong(neg, c.result, exp, exact)
	}
	var product wide
	product.setProduct(x.coef, y.coef)
	return c.fitWide(neg, &product, exp)
}

// Product returns x*y for finite operands, neither rounded nor kept in range.
func (c *Context) Product(x, y Decimal) Decimal {
	return finite(x.neg() != y.neg(), c.times(x.coef, y.coef), x.exp()+y.exp())
}

// FMA returns x*y+z, rounded once.
func (c *Context) FMA(x, y, z Decimal) Decimal {
	if bothFinite(x, y) {
		return c.Add(c.Product(x, y), z)
	}
	first := c.with(c.Settings)
	product := first.Mul(x, y)
	if c.Raised |= first.Raised; first.Raised != 0 {
		return product
	}
	return c.Add(product, z)
}
