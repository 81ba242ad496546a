package decnum

import (
	"math"
	"math/bits"
	"slices"
)

// splitLimbs is the length of divisor and quotient from which it pays to turn a division into products.
const splitLimbs = 16

// div returns x/y and the remainder, in q and r, which are neither x nor y.
func (w *workspace) div(q, r, x, y limbs) (_, _ limbs) {
	length := len(x) - len(y) // of the quotient, or one less
	w.reserve(len(x) * wordDigits)
	switch excess := len(y) - length - 2; {
	case length < 0:
		return q[:0], append(r[:0], x...)
	case len(y) == 1:
		q, rem := q.divWord(x, y[0])
		return q, append(r[:0], rem).trimmed()
	case min(length, len(y)) < splitLimbs:
		return w.longDivision(q, r, x, y)
	case excess > 0: // without the divisor's last limbs, the quotient is at most one too large
		q, r = w.div(q, r, x[excess:], y[excess:])
		r = append(append(make(limbs, 0, len(y)+2), x[:excess]...), r...).trimmed()
		owed := w.mul(nil, q, y[:excess].trimmed())
		if r.compare(owed) < 0 {
			q, r = q.sub(q, limbs{1}), r.add(r, y)
		}
		return q, r.sub(r, owed)
	}
	half := length / 2
	upper, r := w.div(nil, r, x[half:], y)
	q, r = w.div(q, r, slices.Concat(x[:half], r).trimmed(), y)
	q = append(q, make(limbs, half-len(q))...)
	return append(q, upper...).trimmed(), r
}

// longDivision is div, one limb at a time, for a y of two limbs or more.
func (w *workspace) longDivision(q, r, x, y limbs) (_, _ limbs) {
	// Once the divisor's top limb is at least half the base, a guess is at most two too high.
	n := len(y)
	factor := base / (y[n-1] + 1)
	w.spare = w.spare.mulLimb(y, factor)
	y, r, q = w.spare[:n], r.mulLimb(x, factor), q.sized(len(x)-n+1)
	for k := len(q) - 1; k >= 0; k-- {
		window, top := r[k:k+n], r[k+n]
		guess := uint64(base - 1)
		if top < y[n-1] {
			hi, lo := mulAdd(top, base, window[n-1])
			guess, _ = bits.Div64(hi, lo, y[n-1])
		}
		var high, borrow uint64
		for i, limb := range y {
			next, low := carryOf(mulAdd(limb, guess, high))
			window[i], borrow = subLimb(window[i], low, borrow)
			high = next
		}
		for top -= high + borrow; top != 0; guess-- {
			var carry uint64
			for i, limb := range y {
				window[i], carry = addLimb(window[i], limb, carry)
			}
			top += carry
		}
		q[k] = guess
	}
	if r = r[:n].trimmed(); factor > 1 {
		r, _ = r.divWord(r, factor)
	}
	return q.trimmed(), r
}

// sqrt returns the square root of a, truncated, and whether that is exact.
func (w *workspace) sqrt(a nat) (root nat, isExact bool) {
	for root = w.nearRoot(a); ; root = w.minus(root, word(1)) {
		if order := w.times(root, root).compare(a); order <= 0 {
			return root, order == 0
		}
	}
}

// nearRoot returns the truncated square root of a, or one more.
func (w *workspace) nearRoot(a nat) nat {
	digits := a.digits()
	if digits <= 30 {
		return word(uint64(math.Sqrt(float64(a.hi)*0x1p64+float64(a.lo)) + 0.5))
	}
	// A step of Newton's method doubles the digits that are right, and never falls short.
	n := (digits - 3) / 4
	upper, _ := w.drop(a, 2*n, exact)
	root := w.scale(w.nearRoot(upper), n)
	other, _ := w.quoRem(a, root)
	root, _ = w.quoRem(w.plus(root, other), word(2))
	return root
}
