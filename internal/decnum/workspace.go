package decnum

import (
	"math/big"
	"math/bits"
	"slices"
)

// MaxDigits is the length of the longest number, and text, that a Host should allow.
const MaxDigits = 250_000_000

// manyDigits is the length from which the Host is asked for room.
const manyDigits = 1000

// workspace does arithmetic on coefficients, with memory that it uses again and again.
type workspace struct {
	host Host

	result, quotient, remainder, spare limbs
	views                              [2][3]uint64

	product, unused big.Int
	powers          [61]struct { // a cache of the powers of ten in binary
		n     int
		value *big.Int
	}
}

func (w *workspace) poll() { abortOn(w.host.Poll()) }

// reserve precedes work on a number of so many digits.
func (w *workspace) reserve(digits int) {
	if digits >= manyDigits {
		w.reserveMany(digits)
	}
}

func (w *workspace) reserveMany(digits int) {
	abortOn(w.host.Reserve(digits))
	w.poll()
}

// view returns a as limbs, for reading until the next view in the same slot.
func (w *workspace) view(a nat, slot int) limbs {
	if a.big != nil {
		return *a.big
	}
	v := &w.views[slot]
	if a.hi == 0 && a.lo < base {
		v[0] = a.lo
		return v[:min(a.lo, 1)]
	}
	upper, low := carryOf(a.hi%base, a.lo)
	v[2], v[1] = carryOf(a.hi/base, upper)
	v[0] = low
	return limbs(v[:]).trimmed()
}

// keep returns a copy of x.
func keep(x limbs) nat {
	switch len(x) {
	case 0:
		return nat{}
	case 1:
		return word(x[0])
	case 2:
		hi, lo := mulAdd(x[1], base, x[0])
		return nat{lo: lo, hi: hi}
	case 3:
		top, middle := mulAdd(x[2], base, x[1])
		hi, lo := mulAdd(middle, base, x[0])
		if hi, carry := bits.Add64(hi, base*top, 0); top <= 1 && carry == 0 {
			return nat{lo: lo, hi: hi}
		}
	}
	var kept *limbs
	switch { // a short one takes a single allocation
	case len(x) <= 5:
		both := new(struct {
			limbs
			room [5]uint64
		})
		kept, both.limbs = &both.limbs, append(both.room[:0], x...)
	case len(x) <= 13:
		both := new(struct {
			limbs
			room [13]uint64
		})
		kept, both.limbs = &both.limbs, append(both.room[:0], x...)
	default:
		kept = new(limbs)
		*kept = slices.Clone(x)
	}
	return nat{x[0], 1<<64 - 1, kept}
}

// scaled returns a * 10**n, for reading. It may be in the workspace's result, or its first view.
func (w *workspace) scaled(a nat, n int) limbs {
	x := w.view(a, 0)
	if n == 0 || len(x) == 0 {
		return x
	}
	w.reserve(len(x)*wordDigits + n)
	w.result = w.result.scale(x, n)
	return w.result
}
