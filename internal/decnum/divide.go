package decnum

// Div returns x/y.
func (c *Context) Div(x, y Decimal) Decimal {
	neg := x.neg() != y.neg()
	switch {
	case x.isFinite() && y.Kind() == Infinite:
		c.Raised |= Clamped
		return finite(neg, nat{}, c.Etiny())
	case !bothFinite(x, y) || y.coef.isZero():
		return c.specialQuotient(x, y)
	case x.coef.isZero():
		return c.fit(finite(neg, nat{}, x.exp()-y.exp()), exact)
	}
	xDigits, yDigits := x.coef.digits(), y.coef.digits()
	full := max(c.Prec+yDigits-xDigits, 0) // so many zeros more give a quotient of the full precision

	// Many quotients are exact, and far shorter than the precision. One that ends at all does so
	// within as many places as the divisor has bits.
	exp, trial := x.exp()-y.exp(), 4*yDigits
	if xDigits+yDigits < wordDigits {
		trial = min(trial, wordDigits-xDigits)
	}
	if xDigits+trial <= wordDigits && y.coef.hi == 0 {
		if a := x.coef.lo * tens[trial][0]; a%y.coef.lo == 0 {
			return c.fitQuotient(neg, word(a/y.coef.lo), exp, trial)
		}
	}
	if trial = 4 * yDigits; c.Prec > narrowDigits && 4*trial < full {
		if q, r := c.quoRem(c.scale(x.coef, trial), y.coef); r.isZero() {
			return c.fitQuotient(neg, q, exp, trial)
		}
	}
	if x.coef.big != nil || y.coef.big != nil || xDigits+full-yDigits >= narrowDigits {
		return c.divLong(neg, c.scaled(x.coef, full), c.view(y.coef, 1), exp, full)
	}
	var q wide
	q.setProduct(x.coef, tens[min(full, narrowDigits)].narrow())
	for shift := full - narrowDigits; shift > 0; shift -= wordDigits {
		q.multiply(tens[min(shift, wordDigits)][0])
	}
	r := q.divide(y.coef)
	if r.isZero() {
		return c.fitQuotient(neg, q.narrow(), exp, full)
	}
	return c.fit(finite(neg, q.narrow(), exp-full), residueOf(false, r.compare(c.minus(y.coef, r)), exact))
}

// divLong finishes Div on limbs, of which a has been scaled by 10**shift.
func (c *Context) divLong(neg bool, a, b limbs, exp, shift int) Decimal {
	if c.quotient, c.remainder = c.div(c.quotient, c.remainder, a, b); len(c.remainder) == 0 {
		return c.fitQuotient(neg, keep(c.quotient), exp, shift)
	}
	c.remainder = c.remainder.add(c.remainder, c.remainder)
	return c.fitLong(neg, c.quotient, exp-shift, residueOf(false, c.remainder.compare(b), exact))
}

// fitQuotient fits an exact quotient, with as few as it can of the zeros that were added to the dividend.
func (c *Context) fitQuotient(neg bool, q nat, exp, added int) Decimal {
	q, zeros := c.trim(q, added)
	return c.fit(finite(neg, q, exp-added+zeros), exact)
}

// specialQuotient divides where an operand is not finite or the divisor is zero.
func (c *Context) specialQuotient(x, y Decimal) Decimal {
	switch {
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y)
	case x.Kind() == Infinite && y.Kind() == Infinite:
		return c.fail(InvalidOperation)
	case y.Kind() == Infinite:
		return finite(x.neg() != y.neg(), nat{}, 0)
	case x.IsZero():
		return c.fail(DivisionUndefined)
	case x.isFinite():
		c.Raised |= DivisionByZero
	}
	return infinity(x.neg() != y.neg())
}

// specialRemainder is the remainder that goes with specialQuotient.
func (c *Context) specialRemainder(x, y Decimal) Decimal {
	switch {
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y)
	case x.isFinite() && y.Kind() == Infinite:
		return c.fit(x, exact)
	case x.IsZero():
		return c.fail(DivisionUndefined)
	}
	return c.fail(InvalidOperation)
}

func dividesPlainly(x, y Decimal) bool { return bothFinite(x, y) && !y.coef.isZero() }

// divideWhole returns x/y, truncated or else the nearest integer, and what remains of x. Neither is
// fitted to the context. It is not ok if the quotient is longer than the precision.
func (c *Context) divideWhole(x, y Decimal, nearest bool) (q, r Decimal, ok bool) {
	q, r = q.WithSign(x.neg() != y.neg()), x.with(nat{}, min(x.exp(), y.exp()))
	lead := x.Adjusted() - y.Adjusted()
	if lead > c.Prec && !x.coef.isZero() {
		return q, r, false
	}
	if r.coef = c.scale(x.coef, x.exp()-r.exp()); lead < -1 || x.coef.isZero() {
		return q, r, true
	}
	divisor := c.scale(y.coef, y.exp()-r.exp())
	if q.coef, r.coef = c.quoRem(r.coef, divisor); nearest {
		short := c.minus(divisor, r.coef)
		if order := r.coef.compare(short); order > 0 || order == 0 && q.coef.isOdd() {
			q.coef, r = c.plus(q.coef, word(1)), finite(!r.neg(), short, r.exp())
		}
	}
	return q, r, q.coef.digits() <= c.Prec
}

// DivInt returns the integer part of x/y.
func (c *Context) DivInt(x, y Decimal) Decimal {
	if !dividesPlainly(x, y) {
		return c.specialQuotient(x, y)
	}
	q, _, ok := c.divideWhole(x, y, false)
	return c.fitIfPossible(q, ok)
}

// Rem returns what DivInt leaves of x.
func (c *Context) Rem(x, y Decimal) Decimal { return c.remainderOf(x, y, false) }

// RemNear returns x less the nearest multiple of y.
func (c *Context) RemNear(x, y Decimal) Decimal { return c.remainderOf(x, y, true) }

func (c *Context) remainderOf(x, y Decimal, nearest bool) Decimal {
	if !dividesPlainly(x, y) {
		return c.specialRemainder(x, y)
	}
	_, r, ok := c.divideWhole(x, y, nearest)
	return c.fitIfPossible(r, ok)
}

// DivMod is DivInt and Rem at once.
func (c *Context) DivMod(x, y Decimal) (q, r Decimal) {
	if !dividesPlainly(x, y) {
		return c.specialQuotient(x, y), c.specialRemainder(x, y)
	}
	q, r, ok := c.divideWhole(x, y, false)
	return c.fitIfPossible(q, ok), c.fitIfPossible(r, ok)
}

func (c *Context) fitIfPossible(x Decimal, possible bool) Decimal {
	if !possible {
		return c.fail(DivisionImpossible)
	}
	return c.fit(x, exact)
}
