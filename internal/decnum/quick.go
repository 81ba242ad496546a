package decnum

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// The operations of this file serve everyday numbers, whose coefficients are single words. They need
// no Host, and are not ok for all that they leave to a Context.

func (x Decimal) isShort() bool { return x.coef.hi == 0 && x.isFinite() }

// holdsShort reports whether a word and an exponent are a result as they stand. It says no near the
// ends of the range.
func (s *Settings) holdsShort(coef uint64, exp int) bool {
	return (s.Prec > wordDigits || coef < tens[s.Prec][0]) && exp >= s.Emin && exp+wordDigits <= s.Emax && !s.Clamp
}

// align returns the coefficients of x and y at the lower of their exponents, if both are words.
func align(x, y Decimal) (a, b uint64, ok bool) {
	var high uint64
	a, b = x.coef.lo, y.coef.lo
	switch gap := x.exp() - y.exp(); {
	case gap == 0:
	case gap > wordDigits || gap < -wordDigits:
		return 0, 0, false
	case gap > 0:
		high, a = bits.Mul64(a, tens[gap][0])
	default:
		high, b = bits.Mul64(b, tens[-gap][0])
	}
	return a, b, high == 0 && x.isShort() && y.isShort()
}

// QuickAdd is Add, where that raises nothing.
func (s *Settings) QuickAdd(x, y Decimal) (_ Decimal, ok bool) {
	a, b, ok := align(x, y)
	neg, exp := x.neg(), min(x.exp(), y.exp())
	switch {
	case neg == y.neg():
		a += b
		ok = ok && a >= b
	case a > b:
		a -= b
	case a < b:
		a, neg = b-a, !neg
	default:
		a, neg = 0, s.Rounding == Floor
	}
	return finite(neg, word(a), exp), ok && s.holdsShort(a, exp)
}

// QuickSub is Sub, where that raises nothing.
func (s *Settings) QuickSub(x, y Decimal) (_ Decimal, ok bool) {
	return s.QuickAdd(x, y.WithSign(!y.neg()))
}

// QuickMul is Mul, where that raises nothing.
func (s *Settings) QuickMul(x, y Decimal) (_ Decimal, ok bool) {
	high, coef := bits.Mul64(x.coef.lo, y.coef.lo)
	exp := x.exp() + y.exp()
	return finite(x.neg() != y.neg(), word(coef), exp), high == 0 && x.isShort() && y.isShort() && s.holdsShort(coef, exp)
}

// QuickRescale is Rescale in the given mode. It returns what that raises.
func (s *Settings) QuickRescale(x Decimal, exp int, mode Rounding) (_ Decimal, raised Conditions, ok bool) {
	coef, gap := x.coef.lo, exp-x.exp()
	switch {
	case !x.isShort() || gap > wordDigits || gap < -wordDigits:
		return x, 0, false
	case gap <= 0:
		var high uint64
		if high, coef = bits.Mul64(coef, tens[-gap][0]); high != 0 {
			return x, 0, false
		}
	case coef != 0:
		var cut uint64
		coef, cut = cutWord(coef, tens[gap][0], reciprocals[gap])
		if raised = Rounded; cut != 0 {
			if raised |= Inexact; mode.increments(word(coef), x.neg(), wordResidue(cut, tens[gap][0], exact)) {
				coef++
			}
		}
	}
	return finite(x.neg(), word(coef), exp), raised, s.holdsShort(coef, exp)
}

// QuickOrder is Order. It serves coefficients of two words too.
func QuickOrder(x, y Decimal) (order int, ok bool) {
	if a, b, ok := align(x, y); ok {
		order = cmp.Compare(a, b)
	} else if order, ok = narrowOrder(x, y); !ok {
		return 0, false
	}
	if x.neg() != y.neg() && !(x.coef.isZero() && y.coef.isZero()) {
		order = 1
	}
	if x.neg() {
		order = -order
	}
	return order, true
}

// narrowOrder compares magnitudes.
func narrowOrder(x, y Decimal) (order int, ok bool) {
	if order = 1; x.exp() < y.exp() {
		x, y, order = y, x, -1
	}
	gap := x.exp() - y.exp()
	if !x.isFinite() || x.coef.big != nil || y.coef.big != nil || gap > narrowDigits {
		return 0, false
	}
	var scaled wide
	if scaled.setProduct(x.coef, tens[gap].narrow()); scaled.isNarrow() {
		order *= scaled.narrow().compare(y.coef)
	}
	return order, true
}

// QuickAppend is AppendString, for a number that is written without an exponent.
func (x Decimal) QuickAppend(dst []byte) (_ []byte, ok bool) {
	digits, places := digitsOfWord(x.coef.lo), -x.exp()
	if x.coef.hi != 0 || !isPlain(digits, x.exp()) {
		return dst, false
	}
	if x.neg() {
		dst = append(dst, '-')
	}
	start, point := len(dst), len(dst)+max(digits-places, 1)
	dst = slices.Grow(dst, 2*wordDigits)[:point+1+places]
	putDigits(dst[start:point], putDigits(dst[point+1:], x.coef.lo))
	if dst[point] = '.'; places == 0 {
		return dst[:point], true
	}
	return dst, true
}

// QuickParse returns the exact value of a short text with no exponent, and no spaces.
func QuickParse(s string) (x Decimal, ok bool) {
	s, neg := cutSign(s)
	if len(s) > wordDigits || s == "" || s == "." {
		return x, false
	}
	var coef uint64
	exp, hasPoint := 0, false
	for i := range len(s) {
		switch digit := s[i] - '0'; {
		case digit <= 9:
			coef = coef*10 + uint64(digit)
		case s[i] == '.' && !hasPoint:
			exp, hasPoint = i+1-len(s), true
		default:
			return x, false
		}
	}
	return finite(neg, word(coef), exp), true
}

// QuickRatio is Ratio.
func (x Decimal) QuickRatio() (numerator, denominator int64, ok bool) {
	if !x.isShort() || x.coef.lo > math.MaxInt64 || x.exp() > 0 || x.exp() <= -wordDigits {
		return 0, 0, false
	}
	above, below := x.coef.lo, tens[-x.exp()][0]
	for above%5 == 0 && below%5 == 0 {
		above, below = above/5, below/5
	}
	twos := bits.TrailingZeros64(above | below)
	return int64(x.sign()) * int64(above>>twos), int64(below >> twos), true
}
