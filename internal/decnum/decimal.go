// Package decnum is the General Decimal Arithmetic specification on plain Go types.
//
// A coefficient below 2**128 is binary and sits in the Decimal itself, so arithmetic to 37 digits
// allocates nothing; a larger one is on the heap, in base 10**19. The operations are methods of [Context], in which
// they record the conditions that they raise. One that is interrupted, or needs more than
// [MaxDigits], unwinds to [Recover].
//
// It is part of the engine's insides and is not offered as an API.
package decnum

// Kind tells numbers from the special values.
type Kind uint8

// The kinds, in the total order of their magnitudes.
const (
	Finite Kind = iota
	Infinite
	SignalingNaN
	QuietNaN
)

// Decimal is an immutable number. The zero value is 0. It has four words, the most that Go keeps in
// registers: with a fifth, copying takes longer than arithmetic.
type Decimal struct {
	coef nat // of a NaN, the payload
	form int // twice the exponent, plus one for a minus sign
}

// specialExponent, plus its Kind, stands for the exponent of what is not finite.
const specialExponent = 1<<62 - 4

var one = Decimal{coef: word(1)}

func finite(neg bool, coef nat, exp int) Decimal { return Decimal{coef, exp << 1}.WithSign(neg) }

func special(neg bool, payload nat, kind Kind) Decimal {
	return finite(neg, payload, specialExponent+int(kind))
}

// NaN returns a quiet NaN with no payload.
func NaN() Decimal { return special(false, nat{}, QuietNaN) }

func infinity(neg bool) Decimal { return special(neg, nat{}, Infinite) }

func (x Decimal) exp() int       { return x.form >> 1 }
func (x Decimal) neg() bool      { return x.form&1 != 0 }
func (x Decimal) isFinite() bool { return x.form <= specialExponent<<1 }

func bothFinite(x, y Decimal) bool { return x.isFinite() && y.isFinite() }

// with returns a number with x's sign.
func (x Decimal) with(coef nat, exp int) Decimal { return Decimal{coef, exp<<1 | x.form&1} }

// Kind returns x's kind.
func (x Decimal) Kind() Kind { return Kind(max(x.exp(), specialExponent) - specialExponent) }

// IsNaN reports whether x is a NaN of either kind.
func (x Decimal) IsNaN() bool { return x.Kind() >= SignalingNaN }

// IsZero reports whether x is a zero of any sign and exponent.
func (x Decimal) IsZero() bool { return x.isFinite() && x.coef.isZero() }

// IsSigned reports whether x has a minus sign.
func (x Decimal) IsSigned() bool { return x.neg() }

// Exponent returns the power of ten of a finite x's last digit.
func (x Decimal) Exponent() int { return x.exp() }

// Digits returns the length of the coefficient.
func (x Decimal) Digits() int { return x.coef.digits() }

// ExtraBytes returns the size of a coefficient that does not fit in the Decimal itself.
func (x Decimal) ExtraBytes() int {
	if x.coef.big == nil {
		return 0
	}
	return 8 * len(*x.coef.big)
}

// Adjusted returns the power of ten of a finite x's first digit.
func (x Decimal) Adjusted() int { return x.exp() + x.coef.digits() - 1 }

// WithSign returns x with a minus sign, or without.
func (x Decimal) WithSign(neg bool) Decimal {
	if x.form &^= 1; neg {
		x.form |= 1
	}
	return x
}

// SameQuantum reports whether x and y have one exponent, are both infinite or are both NaNs.
func SameQuantum(x, y Decimal) bool {
	return x.IsNaN() && y.IsNaN() || x.exp() == y.exp()
}

// IsNormal reports whether x is finite, not zero and not subnormal.
func (s *Settings) IsNormal(x Decimal) bool {
	return x.isFinite() && !x.IsZero() && x.Adjusted() >= s.Emin
}

// IsSubnormal reports whether x is not zero, and too small to have the full precision.
func (s *Settings) IsSubnormal(x Decimal) bool {
	return x.isFinite() && !x.IsZero() && x.Adjusted() < s.Emin
}

// Class returns the specification's name for x's class.
func (s *Settings) Class(x Decimal) string {
	class := "Normal"
	switch {
	case x.Kind() == QuietNaN:
		return "NaN"
	case x.Kind() == SignalingNaN:
		return "sNaN"
	case x.Kind() == Infinite:
		class = "Infinity"
	case x.IsZero():
		class = "Zero"
	case s.IsSubnormal(x):
		class = "Subnormal"
	}
	if x.neg() {
		return "-" + class
	}
	return "+" + class
}
