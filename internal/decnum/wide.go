package decnum

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"sync"
)

// wide is a number of four words, the lowest first: room for a product or a dividend before it is
// rounded. It is narrow if it fits two.
type wide [4]uint64

// The first NewContext fills these tables, which start-up has no time for. Nothing may compute before it.
var (
	tens        [78]wide               // the powers of ten that are wides
	reciprocals [wordDigits + 1]uint64 // 2**64 divided by those that are words
	tablesOnce  sync.Once
)

func fillTables() {
	power := wide{1}
	for n := range tens {
		if tens[n] = power; n < len(reciprocals) {
			reciprocals[n] = math.MaxUint64 / power[0]
		}
		power.multiply(10)
	}
}

func (v *wide) isNarrow() bool { return v[2]|v[3] == 0 }
func (v *wide) narrow() nat    { return nat{lo: v[0], hi: v[1]} }

// setWide returns the limbs of v.
func (z limbs) setWide(v *wide) limbs {
	return z.setWords([]big.Word{big.Word(v[0]), big.Word(v[1]), big.Word(v[2]), big.Word(v[3])})
}

// top returns the index of the highest word in use.
func (v *wide) top() int {
	i := len(v) - 1
	for i > 0 && v[i] == 0 {
		i--
	}
	return i
}

func (v *wide) digits() int {
	top := v.top()
	n := digitsAtMost(64*top + bits.Len64(v[top]))
	for i := top; i >= 0; i-- {
		if ten := tens[n][i]; v[i] < ten {
			return n
		} else if v[i] > ten {
			break
		}
	}
	return n + 1
}

// setProduct multiplies two numbers that are not big.
func (v *wide) setProduct(a, b nat) {
	h00, l00 := bits.Mul64(a.lo, b.lo)
	h01, l01 := bits.Mul64(a.lo, b.hi)
	h10, l10 := bits.Mul64(a.hi, b.lo)
	h11, l11 := bits.Mul64(a.hi, b.hi)
	v1, carry := bits.Add64(h00, l01, 0)
	v2, carry := bits.Add64(h01, l11, carry)
	v3 := h11 + carry
	v1, carry = bits.Add64(v1, l10, 0)
	v2, carry = bits.Add64(v2, h10, carry)
	v[0], v[1], v[2], v[3] = l00, v1, v2, v3+carry
}

func (v *wide) multiply(factor uint64) {
	var high uint64
	for i := range v {
		hi, lo := bits.Mul64(v[i], factor)
		lo, carry := bits.Add64(lo, high, 0)
		v[i], high = lo, hi+carry
	}
}

func (v *wide) add(b nat) {
	v0, carry := bits.Add64(v[0], b.lo, 0)
	v1, carry := bits.Add64(v[1], b.hi, carry)
	v2, carry := bits.Add64(v[2], 0, carry)
	v[0], v[1], v[2], v[3] = v0, v1, v2, v[3]+carry
}

// subtract leaves the magnitude of v-b, and reports whether that is negative.
func (v *wide) subtract(b nat) (negative bool) {
	if a := v.narrow(); v.isNarrow() && (a.hi < b.hi || a.hi == b.hi && a.lo < b.lo) {
		v[0], v[1], b, negative = b.lo, b.hi, a, true
	}
	v0, borrow := bits.Sub64(v[0], b.lo, 0)
	v1, borrow := bits.Sub64(v[1], b.hi, borrow)
	v2, borrow := bits.Sub64(v[2], 0, borrow)
	v[0], v[1], v[2], v[3] = v0, v1, v2, v[3]-borrow
	return negative
}

func (v *wide) divideByWord(d uint64) (rem uint64) {
	i := v.top()
	if v[i] < d { // which saves one slow instruction
		rem, v[i] = v[i], 0
		i--
	}
	for ; i >= 0; i-- {
		v[i], rem = bits.Div64(rem, v[i], d)
	}
	return rem
}

// divide leaves the quotient, which must be narrow, and returns the remainder. d is not big.
func (v *wide) divide(d nat) nat {
	if d.hi == 0 {
		return word(v.divideByWord(d.lo))
	}
	// Long division guesses well once the divisor's top bit is set.
	shift := uint(bits.LeadingZeros64(d.hi))
	d1, d0 := d.hi<<shift|d.lo>>(64-shift), d.lo<<shift
	v.multiply(1 << shift)
	q1, r1, r0 := divideStep(v[3], v[2], v[1], d1, d0)
	q0, r1, r0 := divideStep(r1, r0, v[0], d1, d0)
	v[0], v[1], v[2], v[3] = q0, q1, 0, 0
	return nat{lo: r0>>shift | r1<<(64-shift), hi: r1 >> shift}
}

// divideStep divides three words by two, where the quotient is one.
func divideStep(u2, u1, u0, d1, d0 uint64) (q, r1, r0 uint64) {
	if q = math.MaxUint64; u2 < d1 {
		q, _ = bits.Div64(u2, u1, d1)
	}
	h0, l0 := bits.Mul64(q, d0)
	h1, l1 := bits.Mul64(q, d1)
	middle, carry := bits.Add64(h0, l1, 0)
	r0, borrow := bits.Sub64(u0, l0, 0)
	r1, borrow = bits.Sub64(u1, middle, borrow)
	for r2 := u2 - h1 - carry - borrow; r2 != 0; r2 += carry { // the guess is at most two too high
		q--
		r0, carry = bits.Add64(r0, d0, 0)
		r1, carry = bits.Add64(r1, d1, carry)
	}
	return q, r1, r0
}

// drop cuts off the last n digits.
func (v *wide) drop(n int, rest residue) residue {
	for ; n > 0; n -= wordDigits {
		unit := tens[min(n, wordDigits)][0]
		rest = wordResidue(v.divideByWord(unit), unit, rest)
	}
	return rest
}

// wordResidue classifies the remainder of a division by unit, a power of ten above one.
func wordResidue(rem, unit uint64, earlier residue) residue {
	return residueOf(rem == 0, cmp.Compare(rem, unit/2), earlier)
}
