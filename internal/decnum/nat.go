package decnum

import (
	"cmp"
	"math/bits"
	"slices"
)

// nat is a natural number.
type nat struct {
	lo, hi uint64 // if big is set, lo is its first limb and hi all ones, so that one test finds a single word
	big    *limbs // set from 2**128 up
}

// Every number of so many digits fits one word, or two.
const (
	wordDigits   = 19
	narrowDigits = 38
)

func word(n uint64) nat { return nat{lo: n} }

func (a nat) isZero() bool { return a.lo|a.hi == 0 }
func (a nat) isOdd() bool  { return a.lo&1 != 0 }

func (a nat) isMultipleOfFive() bool {
	if a.big != nil {
		return a.lo%5 == 0
	}
	return (a.hi%5+a.lo%5)%5 == 0 // as 2**64 leaves one
}

// digitsAtMost returns how many digits a number of so many bits has, or one less, up to four words.
func digitsAtMost(bitLen int) int { return bitLen * 1233 >> 12 }

// digits returns the length of a in decimal. Zero has one digit.
func (a nat) digits() int {
	switch {
	case a.hi == 0:
		return digitsOfWord(a.lo)
	case a.big != nil:
		return a.big.digits()
	}
	n := digitsAtMost(64 + bits.Len64(a.hi))
	_, below := bits.Sub64(a.lo, tens[n][0], 0)
	_, below = bits.Sub64(a.hi, tens[n][1], below)
	return n + 1 - int(below)
}

func digitsOfWord(x uint64) int {
	n := digitsAtMost(bits.Len64(x))
	_, below := bits.Sub64(x|1, tens[n][0], 0)
	return n + 1 - int(below)
}

func (a nat) compare(b nat) int {
	switch {
	case a.big != nil && b.big != nil:
		return a.big.compare(*b.big)
	case a.big != nil:
		return 1
	case b.big != nil:
		return -1
	case a.hi != b.hi:
		return cmp.Compare(a.hi, b.hi)
	}
	return cmp.Compare(a.lo, b.lo)
}

func (a nat) mod(m uint64) (rem uint64) {
	switch {
	case a.hi == 0:
		return a.lo % m
	case a.big == nil:
		return bits.Rem64(a.hi, a.lo, m)
	}
	for _, limb := range slices.Backward(*a.big) {
		hi, lo := mulAdd(rem, base, limb)
		_, rem = bits.Div64(hi, lo, m)
	}
	return rem
}

func (w *workspace) plus(a, b nat) nat {
	lo, carry := bits.Add64(a.lo, b.lo, 0)
	if hi, carry := bits.Add64(a.hi, b.hi, carry); carry == 0 && a.big == nil && b.big == nil {
		return nat{lo: lo, hi: hi}
	}
	w.result = w.result.add(w.view(a, 0), w.view(b, 1))
	return keep(w.result)
}

// minus returns a-b for a >= b.
func (w *workspace) minus(a, b nat) nat {
	if a.big == nil {
		lo, borrow := bits.Sub64(a.lo, b.lo, 0)
		return nat{lo: lo, hi: a.hi - b.hi - borrow}
	}
	w.result = w.result.sub(*a.big, w.view(b, 1))
	return keep(w.result)
}

func (w *workspace) times(a, b nat) nat {
	if a.big == nil && b.big == nil {
		var p wide
		if p.setProduct(a, b); p.isNarrow() {
			return p.narrow()
		}
	}
	w.result = w.mul(w.result, w.view(a, 0), w.view(b, 1))
	return keep(w.result)
}

func (w *workspace) quoRem(a, b nat) (q, r nat) {
	switch {
	case a.hi|b.hi == 0:
		return word(a.lo / b.lo), word(a.lo % b.lo)
	case a.big == nil && b.big == nil:
		n := wide{a.lo, a.hi}
		r = n.divide(b)
		return n.narrow(), r
	}
	w.quotient, w.remainder = w.div(w.quotient, w.remainder, w.view(a, 0), w.view(b, 1))
	return keep(w.quotient), keep(w.remainder)
}

// scale returns a * 10**n.
func (w *workspace) scale(a nat, n int) nat {
	switch {
	case a.hi == 0 && n <= wordDigits:
		hi, lo := bits.Mul64(a.lo, tens[n][0])
		return nat{lo: lo, hi: hi}
	case n == 0 || a.isZero():
		return a
	case n <= narrowDigits && a.digits()+n <= narrowDigits:
		return w.times(a, tens[n].narrow())
	}
	return keep(w.scaled(a, n))
}

// drop cuts the last n digits off a, from which rest is cut off already.
func (w *workspace) drop(a nat, n int, rest residue) (nat, residue) {
	switch {
	case a.hi == 0 && n <= wordDigits:
		first, last := cutWord(a.lo, tens[n][0], reciprocals[n])
		return word(first), wordResidue(last, tens[n][0], rest)
	case n > a.digits():
		return nat{}, residueOf(a.isZero(), -1, rest)
	case a.big != nil:
		w.result, rest = w.result.drop(*a.big, n, rest)
		return keep(w.result), rest
	}
	for ; n > 0; n -= wordDigits {
		step := min(n, wordDigits)
		unit := tens[step][0]
		var cut uint64
		a.hi, cut = cutWord(a.hi, unit, reciprocals[step])
		a.lo, cut = bits.Div64(cut, a.lo, unit)
		rest = wordResidue(cut, unit, rest)
	}
	return a, rest
}

// split separates the last n digits of a from the others.
func (w *workspace) split(a nat, n int) (first, last nat) {
	if n == 0 {
		return a, nat{}
	}
	first, _ = w.drop(a, n, exact)
	return first, w.minus(a, w.scale(first, n))
}

func (w *workspace) lastDigits(a nat, n int) nat {
	_, last := w.split(a, n)
	return last
}

// trim removes up to limit trailing zeros from a, which is not zero, and returns how many.
func (w *workspace) trim(a nat, limit int) (_ nat, count int) {
	if a.hi == 0 {
		a.lo, count = trimWord(a.lo, limit)
		return a, count
	}
	x := w.view(a, 0)
	whole := slices.IndexFunc(x, func(limb uint64) bool { return limb != 0 })
	_, count = trimWord(x[whole], wordDigits)
	if count = min(whole*wordDigits+count, limit); count <= 0 {
		return a, 0
	}
	a, _ = w.drop(a, count, exact)
	return a, count
}

func trimWord(x uint64, limit int) (_ uint64, count int) {
	for ; count+4 <= limit && x%10000 == 0; count += 4 {
		x /= 10000
	}
	for ; count < limit && x%10 == 0; count++ {
		x /= 10
	}
	return x, count
}
