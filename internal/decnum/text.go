package decnum

import (
	"slices"
	"strconv"
)

// AppendDigits appends the coefficient of x, or the payload of a NaN if it has one.
func (c *Context) AppendDigits(dst []byte, x Decimal) []byte {
	if x.IsNaN() && x.coef.isZero() {
		return dst
	}
	return c.appendNat(dst, x.coef)
}

func (w *workspace) appendNat(dst []byte, a nat) []byte { return w.appendPadded(dst, a, a.digits()) }

// appendPadded appends a with zeros before it, to make up n digits.
func (w *workspace) appendPadded(dst []byte, a nat, n int) []byte {
	dst = slices.Grow(dst, n+1)[:len(dst)+n] // a point may follow
	field := dst[len(dst)-n:]
	if a.hi == 0 {
		putDigits(field, a.lo)
		return dst
	}
	x := w.view(a, 0)
	for _, limb := range x[:len(x)-1] {
		putDigits(field[len(field)-wordDigits:], limb)
		field = field[:len(field)-wordDigits]
	}
	putDigits(field, x[len(x)-1])
	return dst
}

// putDigits fills field with the last digits of x, and returns those that are left.
func putDigits(field []byte, x uint64) uint64 {
	i := len(field)
	for ; i >= 2; i -= 2 {
		pair := uint32(x % 100)
		field[i-2], field[i-1], x = byte('0'+pair/10), byte('0'+pair%10), x/100
	}
	if i == 1 {
		field[0], x = byte('0'+x%10), x/10
	}
	return x
}

func appendZeros(dst []byte, n int) []byte {
	dst = slices.Grow(dst, max(n, 0))
	for range n {
		dst = append(dst, '0')
	}
	return dst
}

// isPlain reports whether a number is written without an exponent.
func isPlain(digits, exp int) bool { return exp <= 0 && exp+digits > -6 }

// Notation says how a number that needs an exponent is written.
type Notation struct {
	Capitals    bool
	Engineering bool // the exponent is a multiple of three
}

// AppendString appends the specification's string for x.
func (c *Context) AppendString(dst []byte, x Decimal, notation Notation) []byte {
	if x.neg() {
		dst = append(dst, '-')
	}
	if !x.isFinite() {
		return c.appendSpecial(dst, x)
	}
	shown := 0 // the exponent
	if !isPlain(x.Digits(), x.exp()) {
		shown = x.Adjusted()
		if excess := (shown%3 + 3) % 3; notation.Engineering && x.coef.isZero() {
			shown += (3 - excess) % 3
		} else if notation.Engineering {
			shown -= excess
		}
	}
	dst, _ = c.appendPositional(dst, x.coef, x.exp()-shown, ".")
	if shown != 0 {
		dst = appendExponent(dst, shown, notation.Capitals)
	}
	return dst
}

func (c *Context) appendSpecial(dst []byte, x Decimal) []byte {
	switch x.Kind() {
	case Infinite:
		return append(dst, "Infinity"...)
	case SignalingNaN:
		dst = append(dst, 's')
	}
	return c.AppendDigits(append(dst, "NaN"...), x)
}

// appendPositional writes out coef * 10**exp, and returns where the whole part ends.
func (w *workspace) appendPositional(dst []byte, coef nat, exp int, point string) (_ []byte, wholeEnd int) {
	w.reserve(max(exp, -exp))
	if exp >= 0 {
		dst = appendZeros(w.appendNat(dst, coef), exp)
		return dst, len(dst)
	}
	dst = w.appendPadded(dst, coef, max(coef.digits(), 1-exp))
	wholeEnd = len(dst) + exp
	dst = append(dst, point...)
	copy(dst[wholeEnd+len(point):], dst[wholeEnd:])
	copy(dst[wholeEnd:], point)
	return dst, wholeEnd
}

func appendExponent(dst []byte, exp int, capitals bool) []byte {
	if capitals {
		dst = append(dst, 'E')
	} else {
		dst = append(dst, 'e')
	}
	if exp >= 0 {
		dst = append(dst, '+')
	}
	return strconv.AppendInt(dst, int64(exp), 10)
}
