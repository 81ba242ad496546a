package decnum

import "math/bits"

const (
	// transformLimbs is the length of the shorter factor from which transforms beat long multiplication.
	transformLimbs = 400
	// pollEvery is how many steps of a long loop pass between polls.
	pollEvery = 1 << 12
)

// mul returns x*y in z, which is neither.
func (w *workspace) mul(z, x, y limbs) limbs {
	if len(x) < len(y) {
		x, y = y, x
	}
	w.reserve((len(x) + len(y)) * wordDigits)
	switch {
	case len(y) == 0:
		return z[:0]
	case len(y) == 1:
		return z.mulLimb(x, y[0]).trimmed()
	case len(y) >= transformLimbs:
		return w.convolve(z.sized(len(x)+len(y)), x, y).trimmed()
	}
	// Summing by columns, in binary, leaves only one carry to be found for each.
	z = z.sized(len(x) + len(y))
	var sum column
	for k := range len(z) - 1 {
		if k%pollEvery == pollEvery-1 {
			w.poll()
		}
		first, last := max(k-len(x)+1, 0), min(k, len(y)-1)
		z[k], sum = sum.addProducts(y[first:last+1], x[k-last:k-first+1]).carry()
	}
	z[len(z)-1] = sum.lo
	return z.trimmed()
}

// column is a sum of products of limbs.
type column struct{ lo, mid, hi uint64 }

// addProducts pairs x's limbs with those of y, which has as many, in reverse.
//
//go:noinline
func (c column) addProducts(x, y limbs) column {
	y = y[:len(x)]
	for i, j := 0, len(y)-1; i < len(x) && j >= 0; i, j = i+1, j-1 {
		hi, lo := bits.Mul64(x[i], y[j])
		c = c.add(lo, hi, 0)
	}
	return c
}

func (c column) add(lo, mid, hi uint64) column {
	lo, carry := bits.Add64(c.lo, lo, 0)
	mid, carry = bits.Add64(c.mid, mid, carry)
	hi, _ = bits.Add64(c.hi, hi, carry)
	return column{lo, mid, hi}
}

// carry returns the column's limb, and what goes on to the next.
func (c column) carry() (limb uint64, next column) {
	next.mid, limb = carryOf(c.hi, c.mid)
	next.lo, limb = carryOf(limb, c.lo)
	return limb, next
}
