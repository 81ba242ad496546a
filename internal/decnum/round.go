package decnum

// Rounding is a rounding mode.
type Rounding uint8

// The rounding modes.
const (
	Up Rounding = iota
	Down
	Ceiling
	Floor
	HalfUp
	HalfDown
	HalfEven
	ZeroFiveUp
)

// residue is how what has been cut off a coefficient compares with a unit of its last place.
type residue uint8

const (
	exact residue = iota
	belowHalf
	half
	aboveHalf
)

// residueOf classifies digits that are cut off, given their order against half a unit, and the
// residue of any that were cut off before.
func residueOf(isZero bool, order int, earlier residue) residue {
	switch {
	case isZero && earlier == exact:
		return exact
	case order < 0:
		return belowHalf
	case order == 0 && earlier == exact:
		return half
	}
	return aboveHalf
}

// increments reports whether an inexact coefficient is rounded away from zero.
func (mode Rounding) increments(coef nat, neg bool, rest residue) bool {
	switch mode {
	case HalfEven:
		return rest == aboveHalf || rest == half && coef.isOdd()
	case HalfUp:
		return rest >= half
	case HalfDown:
		return rest == aboveHalf
	case Ceiling:
		return !neg
	case Floor:
		return neg
	case ZeroFiveUp:
		return coef.isMultipleOfFive()
	}
	return mode == Up
}

// roundTo rounds x, from which rest is cut off already, to an exponent that is not below its own.
// It returns the conditions that this meets, and raises none.
func (w *workspace) roundTo(x Decimal, rest residue, exp int, mode Rounding) (Decimal, Conditions) {
	if exp > x.exp() {
		x.coef, rest = w.drop(x.coef, exp-x.exp(), rest)
		x = x.with(x.coef, exp)
	}
	if rest == exact {
		return x, Rounded
	}
	if mode.increments(x.coef, x.neg(), rest) {
		x.coef = w.plus(x.coef, word(1))
	}
	return x, Rounded | Inexact
}

// Apply fits any x to the context.
func (c *Context) Apply(x Decimal) Decimal {
	switch {
	case x.isFinite():
		return c.fit(x, exact)
	case x.IsNaN():
		x.coef = c.lastDigits(x.coef, c.maxPayloadDigits())
	}
	return x
}

// fit makes a result of a finite x. If rest is not exact, x has at least the full precision.
func (c *Context) fit(x Decimal, rest residue) Decimal {
	digits := x.coef.digits()
	if !c.isInside(x.exp() + digits - 1) {
		return c.fitAtEdge(x, rest)
	}
	if excess := digits - c.Prec; excess > 0 {
		x.coef, rest = c.drop(x.coef, excess, rest)
		x = x.with(x.coef, x.exp()+excess)
		c.Raised |= Rounded
	}
	if rest == exact {
		return x
	}
	if c.Raised |= Rounded | Inexact; c.Rounding.increments(x.coef, x.neg(), rest) {
		if x.coef = c.plus(x.coef, word(1)); !x.coef.isOdd() && x.coef.digits() > c.Prec { // nines have carried
			x, _ = c.roundTo(x, exact, x.exp()+1, Down)
		}
	}
	return x
}

// isInside reports whether a number with this adjusted exponent stays in range however it is rounded.
func (s *Settings) isInside(adjusted int) bool {
	return adjusted >= s.Emin && adjusted < s.maxExponent()
}

// fitAtEdge is fit for what may overflow, underflow or be clamped.
func (c *Context) fitAtEdge(x Decimal, rest residue) Decimal {
	if x.coef.isZero() {
		if exp := min(max(x.exp(), c.Etiny()), c.maxExponent()); exp != x.exp() {
			x = x.with(x.coef, exp)
			c.Raised |= Clamped
		}
		return x
	}
	adjusted := x.Adjusted()
	if adjusted < c.Emin {
		c.Raised |= Subnormal
	}
	if exp := max(adjusted, c.Emin) - c.Prec + 1; exp > x.exp() || rest != exact {
		var met Conditions
		x, met = c.roundTo(x, rest, exp, c.Rounding)
		if adjusted < c.Emin && met&Inexact != 0 {
			if met |= Underflow; x.coef.isZero() {
				met |= Clamped
			}
		}
		c.Raised |= met
		if x.coef.digits() > c.Prec { // nines have carried
			x, _ = c.roundTo(x, exact, exp+1, Down)
			adjusted++
		}
	}
	if adjusted > c.Emax {
		return c.overflow(x.neg())
	}
	if top := c.maxExponent(); x.exp() > top {
		x = x.with(c.scale(x.coef, x.exp()-top), top)
		c.Raised |= Clamped
	}
	return x
}

// fitEven is fit for the operations that always round half to even.
func (c *Context) fitEven(x Decimal, rest residue) Decimal {
	even := c.rounding(HalfEven)
	x = even.fit(x, rest)
	c.Raised |= even.Raised
	return x
}

// fitWide is fit for an exact coefficient of up to four words.
func (c *Context) fitWide(neg bool, coef *wide, exp int) Decimal {
	rest := exact
	if !coef.isNarrow() {
		if c.Prec > narrowDigits {
			c.result = c.result.setWide(coef)
			return c.fitLong(neg, c.result, exp, exact)
		}
		excess := coef.digits() - c.Prec
		rest, exp = coef.drop(excess, exact), exp+excess
		c.Raised |= Rounded
	}
	return c.fit(finite(neg, coef.narrow(), exp), rest)
}

// fitLong is fit for a coefficient in the workspace, which it rounds in place and copies only once.
func (c *Context) fitLong(neg bool, coef limbs, exp int, rest residue) Decimal {
	digits := coef.digits()
	isInside := c.isInside(exp + digits - 1)
	if excess := digits - c.Prec; excess > 0 {
		coef, rest = coef.drop(coef, excess, rest)
		exp += excess
		c.Raised |= Rounded
	}
	if rest != exact && isInside {
		if c.Raised |= Rounded | Inexact; c.Rounding.increments(word(coef[0]), neg, rest) {
			coef = coef.add(coef, limbs{1})
		}
		rest = exact
	}
	return c.fit(finite(neg, keep(coef), exp), rest)
}

func (c *Context) overflow(neg bool) Decimal {
	c.Raised |= Overflow | Inexact | Rounded
	if c.Rounding.increments(word(9), neg, aboveHalf) {
		return infinity(neg)
	}
	return c.largest(neg)
}

// largest returns the finite number that is furthest from zero.
func (c *Context) largest(neg bool) Decimal {
	return finite(neg, c.minus(c.scale(word(1), c.Prec), word(1)), c.Etop())
}

// outOfRange returns a number that overflows in every context, or else one that underflows.
func outOfRange(neg, large bool) Decimal {
	if large {
		return finite(neg, word(1), farExponent)
	}
	return finite(neg, word(1), -farExponent)
}
