package decnum

import (
	"cmp"
	"math/bits"
	"slices"
)

// limbs is a natural number in base 10**19, the lowest limb first, with no zeros at the top. In a
// decimal base, rounding, aligning and printing take linear time.
//
// As in math/big, a method builds its result in the receiver's memory and returns it. Unless it says
// otherwise, the receiver may be an operand too.
type limbs []uint64

const base = 10_000_000_000_000_000_000

// carryOf divides two words, of which hi is below base, by base. It multiplies by a reciprocal, as
// in Möller and Granlund's "Improved division by invariant integers".
func carryOf(hi, lo uint64) (carry, limb uint64) {
	const reciprocal = (1<<128-1)/base - 1<<64
	q, fraction := bits.Mul64(hi, reciprocal)
	fraction, c := bits.Add64(fraction, lo, 0)
	q, _ = bits.Add64(q, hi, c)
	r := lo - (q+1)*base
	_, over := bits.Sub64(fraction, r, 0)
	if q, r = q+1-over, r+base&-over; r >= base {
		q, r = q+1, r-base
	}
	return q, r
}

// mulAdd returns a*b + c as two words.
func mulAdd(a, b, c uint64) (hi, lo uint64) {
	hi, lo = bits.Mul64(a, b)
	lo, carry := bits.Add64(lo, c, 0)
	hi, _ = bits.Add64(hi, 0, carry)
	return hi, lo
}

// cutWord divides x by unit, a power of ten, given its reciprocal.
func cutWord(x, unit, reciprocal uint64) (first, last uint64) {
	first, _ = bits.Mul64(x, reciprocal) // at most one too low
	last, short := bits.Sub64(x-first*unit, unit, 0)
	return first + 1 - short, last + unit&-short
}

// sized returns n limbs, which start as z's if z has room for them.
func (z limbs) sized(n int) limbs {
	if n > cap(z) {
		return make(limbs, n, n+n/8+4)
	}
	return z[:n]
}

func (z limbs) trimmed() limbs {
	for len(z) > 0 && z[len(z)-1] == 0 {
		z = z[:len(z)-1]
	}
	return z
}

func (z limbs) digits() int {
	if len(z) == 0 {
		return 1
	}
	return (len(z)-1)*wordDigits + digitsOfWord(z[len(z)-1])
}

func (z limbs) compare(y limbs) int {
	if len(z) != len(y) {
		return cmp.Compare(len(z), len(y))
	}
	for i := len(z) - 1; i >= 0; i-- {
		if z[i] != y[i] {
			return cmp.Compare(z[i], y[i])
		}
	}
	return 0
}

// addLimb returns a+b+carry as a limb and a carry.
func addLimb(a, b, carry uint64) (sum, carryOut uint64) {
	sum, short := bits.Sub64(a+carry, base-b, 0)
	return sum + base&-short, 1 - short
}

func subLimb(a, b, borrow uint64) (difference, borrowOut uint64) {
	difference, borrow = bits.Sub64(a, b+borrow, 0)
	return difference + base&-borrow, borrow
}

func (z limbs) add(x, y limbs) limbs {
	if len(x) < len(y) {
		x, y = y, x
	}
	z = z.sized(len(x) + 1)
	var carry uint64
	for i, b := range y {
		z[i], carry = addLimb(x[i], b, carry)
	}
	i := len(y)
	for ; carry != 0 && i < len(x); i++ {
		z[i], carry = addLimb(x[i], 0, carry)
	}
	copy(z[i:], x[i:])
	z[len(x)] = carry
	return z.trimmed()
}

// sub returns x-y for x >= y.
func (z limbs) sub(x, y limbs) limbs {
	z = z.sized(len(x))
	var borrow uint64
	for i, b := range y {
		z[i], borrow = subLimb(x[i], b, borrow)
	}
	i := len(y)
	for ; borrow != 0; i++ {
		z[i], borrow = subLimb(x[i], 0, borrow)
	}
	copy(z[i:], x[i:])
	return z.trimmed()
}

// mulLimb returns x*factor, with one more limb than x even if that is zero.
func (z limbs) mulLimb(x limbs, factor uint64) limbs {
	z = z.sized(len(x) + 1)
	var high, carry uint64
	for i, a := range x { // the products do not wait for each other, only the sums
		next, low := carryOf(bits.Mul64(a, factor))
		z[i], carry = addLimb(low, high, carry)
		high = next
	}
	z[len(x)] = high + carry
	return z
}

// divWord returns x/d and the remainder.
func (z limbs) divWord(x limbs, d uint64) (_ limbs, rem uint64) {
	z = z.sized(len(x))
	for i := len(x) - 1; i >= 0; i-- {
		hi, lo := mulAdd(rem, base, x[i])
		z[i], rem = bits.Div64(hi, lo, d)
	}
	return z.trimmed(), rem
}

// scale returns x * 10**n. z is not x.
func (z limbs) scale(x limbs, n int) limbs {
	whole, part := n/wordDigits, n%wordDigits
	z = z.sized(whole + len(x) + 1)
	clear(z[:whole])
	moved, factor := z[whole:], tens[part][0]
	unit, reciprocal := tens[wordDigits-part][0], reciprocals[wordDigits-part]
	var carry uint64
	for i, a := range x {
		first, last := cutWord(a, unit, reciprocal)
		moved[i], carry = last*factor+carry, first
	}
	moved[len(x)] = carry
	return z.trimmed()
}

// drop cuts the last n digits off x, which has that many, and from which rest is cut off already.
func (z limbs) drop(x limbs, n int, rest residue) (limbs, residue) {
	whole, part := (n-1)/wordDigits, (n-1)%wordDigits+1
	if slices.ContainsFunc(x[:whole], func(limb uint64) bool { return limb != 0 }) {
		rest = belowHalf
	}
	x = x[whole:]
	z = z.sized(len(x))
	unit, reciprocal, factor := tens[part][0], reciprocals[part], tens[wordDigits-part][0]
	carry, cut := cutWord(x[0], unit, reciprocal)
	for i, a := range x[1:] {
		first, last := cutWord(a, unit, reciprocal)
		z[i], carry = last*factor+carry, first
	}
	z[len(x)-1] = carry
	return z.trimmed(), wordResidue(cut, unit, rest)
}
