package decnum

import "cmp"

// sign returns -1, 0 or 1 for an x that is not a NaN.
func (x Decimal) sign() int {
	switch {
	case x.IsZero():
		return 0
	case x.neg():
		return -1
	}
	return 1
}

// Order returns -1, 0 or 1 as x is below, equal to or above y. Neither is a NaN.
func (c *Context) Order(x, y Decimal) int {
	sign := x.sign()
	if other := y.sign(); sign != other || sign == 0 {
		return cmp.Compare(sign, other)
	}
	if !bothFinite(x, y) {
		return sign * cmp.Compare(x.Kind(), y.Kind())
	}
	if x.exp() != y.exp() {
		if order := cmp.Compare(x.Adjusted(), y.Adjusted()); order != 0 {
			return sign * order
		}
		exp := min(x.exp(), y.exp())
		x.coef, y.coef = c.scale(x.coef, x.exp()-exp), c.scale(y.coef, y.exp()-exp)
	}
	return sign * x.coef.compare(y.coef)
}

// totalOrder is Order over all representations.
func (c *Context) totalOrder(x, y Decimal) int {
	sign := 1
	if x.neg() {
		sign = -1
	}
	switch {
	case x.neg() != y.neg():
		return sign
	case !bothFinite(x, y):
		return sign * cmp.Or(cmp.Compare(x.Kind(), y.Kind()), x.coef.compare(y.coef))
	}
	return cmp.Or(c.Order(x, y), sign*cmp.Compare(x.exp(), y.exp()))
}

// Compare is Order as a Decimal, or a NaN.
func (c *Context) Compare(x, y Decimal) Decimal {
	if x.IsNaN() || y.IsNaN() {
		return c.propagate(x, y)
	}
	return FromInt(c.Order(x, y))
}

// CompareSignal is Compare for which every NaN is signaling.
func (c *Context) CompareSignal(x, y Decimal) Decimal {
	if x.IsNaN() || y.IsNaN() {
		c.Raised |= InvalidOperation
	}
	return c.Compare(x, y)
}

// CompareTotal compares representations.
func (c *Context) CompareTotal(x, y Decimal) Decimal { return FromInt(c.totalOrder(x, y)) }

// CompareTotalMag is CompareTotal without the signs.
func (c *Context) CompareTotalMag(x, y Decimal) Decimal {
	return c.CompareTotal(x.WithSign(false), y.WithSign(false))
}

// Max returns the greater operand.
func (c *Context) Max(x, y Decimal) Decimal { return c.extreme(x, y, 1, false) }

// Min returns the lesser operand.
func (c *Context) Min(x, y Decimal) Decimal { return c.extreme(x, y, -1, false) }

// MaxMag returns the operand of the greater magnitude.
func (c *Context) MaxMag(x, y Decimal) Decimal { return c.extreme(x, y, 1, true) }

// MinMag returns the operand of the lesser magnitude.
func (c *Context) MinMag(x, y Decimal) Decimal { return c.extreme(x, y, -1, true) }

// extreme prefers a number to a quiet NaN, and settles ties by the total order.
func (c *Context) extreme(x, y Decimal, direction int, byMagnitude bool) Decimal {
	switch {
	case x.Kind() == QuietNaN && !y.IsNaN():
		return c.Apply(y)
	case y.Kind() == QuietNaN && !x.IsNaN():
		return c.Apply(x)
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y)
	}
	order := c.totalOrder(x, y)
	if byMagnitude {
		order = cmp.Or(c.Order(x.WithSign(false), y.WithSign(false)), order)
	}
	if order == direction {
		return c.Apply(x)
	}
	return c.Apply(y)
}

// NextPlus returns the least result that is above x.
func (c *Context) NextPlus(x Decimal) Decimal { return c.next(x, false) }

// NextMinus returns the greatest result that is below x.
func (c *Context) NextMinus(x Decimal) Decimal { return c.next(x, true) }

func (c *Context) next(x Decimal, down bool) Decimal {
	switch {
	case x.IsNaN():
		return c.propagate(x)
	case x.Kind() == Infinite && x.neg() == down:
		return x
	case x.Kind() == Infinite:
		return c.largest(x.neg())
	}
	quiet := c.rounding(Ceiling)
	if down {
		quiet.Rounding = Floor
	}
	if x = quiet.fit(x, exact); quiet.Raised&Inexact != 0 {
		return x
	}
	return quiet.Add(x, finite(down, word(1), c.Etiny()-1))
}

// NextToward returns the result that is next to x in the direction of y.
func (c *Context) NextToward(x, y Decimal) Decimal {
	if x.IsNaN() || y.IsNaN() {
		return c.propagate(x, y)
	}
	order := c.Order(x, y)
	if order == 0 {
		return x.WithSign(y.neg())
	}
	switch x = c.next(x, order > 0); {
	case x.Kind() == Infinite:
		c.Raised |= Overflow | Inexact | Rounded
	case x.IsZero() && x.exp() < c.Emin:
		c.Raised |= Underflow | Subnormal | Inexact | Rounded | Clamped
	case c.IsSubnormal(x):
		c.Raised |= Underflow | Subnormal | Inexact | Rounded
	}
	return x
}
