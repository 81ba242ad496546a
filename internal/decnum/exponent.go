package decnum

// Quantize returns x with y's exponent.
func (c *Context) Quantize(x, y Decimal) Decimal {
	switch {
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y)
	case x.Kind() == Infinite && y.Kind() == Infinite:
		return x
	case y.Kind() == Infinite:
		return c.fail(InvalidOperation)
	}
	return c.Rescale(x, y.exp())
}

// Rescale returns x with the given exponent.
func (c *Context) Rescale(x Decimal, exp int) Decimal {
	var met Conditions
	switch {
	case x.IsNaN():
		return c.propagate(x)
	case x.Kind() == Infinite || exp > c.Emax || exp < c.Etiny():
		return c.fail(InvalidOperation)
	case x.coef.isZero():
		x = x.with(x.coef, exp)
	case x.Adjusted()-exp >= c.Prec:
		return c.fail(InvalidOperation)
	case exp > x.exp():
		x, met = c.roundTo(x, exact, exp, c.Rounding)
	default:
		x = x.with(c.scale(x.coef, x.exp()-exp), exp)
	}
	if digits := x.coef.digits(); digits > c.Prec || exp+digits-1 > c.Emax {
		return c.fail(InvalidOperation)
	}
	c.Raised |= met
	return c.fit(x, exact)
}

// ToIntegral rounds x to an integer, whatever the precision.
func (c *Context) ToIntegral(x Decimal) Decimal {
	x, _ = c.integral(x)
	return x
}

// ToIntegralExact is ToIntegral that raises Rounded and Inexact.
func (c *Context) ToIntegralExact(x Decimal) Decimal {
	x, met := c.integral(x)
	c.Raised |= met
	return x
}

func (c *Context) integral(x Decimal) (Decimal, Conditions) {
	switch {
	case x.IsNaN():
		return c.propagate(x), 0
	case x.exp() >= 0:
		return x, 0
	case x.coef.isZero():
		return finite(x.neg(), nat{}, 0), 0
	}
	return c.roundTo(x, exact, 0, c.Rounding)
}

// whole returns x with an exponent that is not negative, and whether x is an integer.
func (c *Context) whole(x Decimal) (_ Decimal, ok bool) {
	if x.exp() >= 0 {
		return x, x.isFinite()
	}
	x, met := c.roundTo(x, exact, 0, Down)
	return x, met&Inexact == 0
}

// Reduce fits x to the context and removes its trailing zeros.
func (c *Context) Reduce(x Decimal) Decimal {
	if x.IsNaN() {
		return c.propagate(x)
	}
	if x = c.Apply(x); x.Kind() == Infinite {
		return x
	} else if x.coef.isZero() {
		return x.with(x.coef, 0)
	}
	coef, zeros := c.trim(x.coef, c.maxExponent()-x.exp())
	return finite(x.neg(), coef, x.exp()+zeros)
}

// LogB returns the adjusted exponent of x.
func (c *Context) LogB(x Decimal) Decimal {
	switch {
	case x.IsNaN():
		return c.propagate(x)
	case x.Kind() == Infinite:
		return infinity(false)
	case x.coef.isZero():
		c.Raised |= DivisionByZero
		return infinity(true)
	}
	return c.fit(FromInt(x.Adjusted()), exact)
}

// ScaleB returns x * 10**y.
func (c *Context) ScaleB(x, y Decimal) Decimal {
	return c.byCount(x, y, 2*(c.Emax+c.Prec), func(n int) Decimal {
		return c.fit(x.with(x.coef, withinFar(x.exp()+n)), exact)
	})
}

// byCount carries out an operation on a finite x whose second operand is a count within ±limit.
func (c *Context) byCount(x, y Decimal, limit int, operation func(n int) Decimal) Decimal {
	switch {
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y)
	case !y.isFinite() || y.exp() != 0 || y.coef.compare(word(uint64(limit))) > 0:
		return c.fail(InvalidOperation)
	case x.Kind() == Infinite:
		return x
	}
	return operation(y.sign() * int(y.coef.lo))
}
