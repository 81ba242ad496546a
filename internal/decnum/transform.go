package decnum

import "math/bits"

// Long numbers are multiplied with number-theoretic transforms. The columns of the product are found
// modulo each of three primes, whose product is above any column, and then put together.

// field is arithmetic modulo a prime just below 2**62 that is one more than a multiple of 2**32.
// A factor in Montgomery's form is one that has been multiplied by 2**64.
type field struct {
	p, inverse uint64 // p * inverse is 1, modulo 2**64
}

const prime0, prime1, prime2 = 0x3fffffee00000001, 0x3fffffb400000001, 0x3fffffa000000001

// nonSquare is no square modulo any of the primes, so its powers include all the roots of unity.
const nonSquare = 31

func fieldOf(p uint64) field { return field{p, 2 - p} }

func (f field) add(a, b uint64) uint64 { return f.sub(a, f.p-b) }

func (f field) sub(a, b uint64) uint64 {
	d, borrow := bits.Sub64(a, b, 0)
	return d + f.p&-borrow
}

// mul returns a*b / 2**64, for any word a. If b is in Montgomery's form, that is their product.
func (f field) mul(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	excess, _ := bits.Mul64(lo*f.inverse, f.p)
	return f.sub(hi, excess)
}

func (f field) montgomery(a uint64) uint64 { return bits.Rem64(a, 0, f.p) }

// power returns a**n in Montgomery's form.
func (f field) power(a, n uint64) uint64 {
	power := f.montgomery(1)
	for a = f.montgomery(a); n > 0; a, n = f.mul(a, a), n/2 {
		if n%2 != 0 {
			power = f.mul(power, a)
		}
	}
	return power
}

// reciprocal returns 1/a in Montgomery's form.
func (f field) reciprocal(a uint64) uint64 { return f.power(a, f.p-2) }

// fillRoots lists the roots of unity, or their inverses, with the bits of their exponents reversed.
// So the k-th block at any level of a transform needs only the k-th root.
func (f field) fillRoots(roots []uint64, inverted bool) {
	roots[0] = f.montgomery(1)
	for n := 1; n < len(roots); n *= 2 {
		exponent := (f.p - 1) / uint64(4*n)
		if inverted {
			exponent = f.p - 1 - exponent
		}
		step := f.power(nonSquare, exponent)
		for i, root := range roots[:n] {
			roots[n+i] = f.mul(root, step)
		}
	}
}

// spread is a level of the transform, on blocks of the given size that have a root each.
func (f field) spread(a []uint64, size int, roots []uint64) {
	for _, root := range roots[:len(a)/size] {
		low, high := a[:size/2], a[size/2:size]
		for i, u := range low {
			v := f.mul(high[i], root)
			low[i], high[i] = f.add(u, v), f.sub(u, v)
		}
		a = a[size:]
	}
}

// gather undoes spread but for a factor of two, given the inverted roots.
func (f field) gather(a []uint64, size int, roots []uint64) {
	for _, root := range roots[:len(a)/size] {
		low, high := a[:size/2], a[size/2:size]
		for i, u := range low {
			v := high[i]
			low[i], high[i] = f.add(u, v), f.mul(u+f.p-v, root)
		}
		a = a[size:]
	}
}

// cachedBlock is the size of a block that goes through all its levels at once.
const cachedBlock = 1 << 11

// transform works in place on the k-th block of its size.
func (w *workspace) transform(f field, a, roots []uint64, k int) {
	if len(a) <= cachedBlock {
		for size := len(a); size > 1; size, k = size/2, 2*k {
			f.spread(a, size, roots[k:])
		}
		return
	}
	w.poll()
	f.spread(a, len(a), roots[k:])
	w.transform(f, a[:len(a)/2], roots, 2*k)
	w.transform(f, a[len(a)/2:], roots, 2*k+1)
}

// restore undoes transform but for a factor of len(a).
func (w *workspace) restore(f field, a, roots []uint64, k int) {
	if len(a) <= cachedBlock {
		for size := 2; size <= len(a); size *= 2 {
			f.gather(a, size, roots[k*len(a)/size:])
		}
		return
	}
	w.restore(f, a[:len(a)/2], roots, 2*k)
	w.restore(f, a[len(a)/2:], roots, 2*k+1)
	w.poll()
	f.gather(a, len(a), roots[k:])
}

// columnsModulo returns the columns of x*y in a field. other and roots are room to work in.
func (w *workspace) columnsModulo(f field, x, y limbs, other, roots []uint64) []uint64 {
	load := func(a []uint64, x limbs) {
		unit := f.montgomery(1)
		for i, limb := range x {
			a[i] = f.mul(limb, unit)
		}
		clear(a[len(x):])
		w.transform(f, a, roots, 0)
	}
	columns := make([]uint64, len(other))
	f.fillRoots(roots, false)
	if load(columns, x); len(x) == len(y) && &x[0] == &y[0] {
		other = columns
	} else {
		load(other, y)
	}
	scale := f.montgomery(f.reciprocal(uint64(len(columns)))) // which makes up for mul and for restore
	for i, a := range columns {
		columns[i] = f.mul(f.mul(a, other[i]), scale)
	}
	f.fillRoots(roots, true)
	w.restore(f, columns, roots, 0)
	return columns
}

// convolve fills z with x*y.
func (w *workspace) convolve(z, x, y limbs) limbs {
	size := 1 << bits.Len(uint(len(z)-2))
	other, roots := make([]uint64, size), make([]uint64, size/2)
	f0, f1, f2 := fieldOf(prime0), fieldOf(prime1), fieldOf(prime2)
	r0 := w.columnsModulo(f0, x, y, other, roots)
	r1 := w.columnsModulo(f1, x, y, other, roots)
	r2 := w.columnsModulo(f2, x, y, other, roots)

	// By Garner's method, a column is r0 + prime0*(a + prime1*b).
	over0In1, over0In2, over1In2 := f1.reciprocal(prime0), f2.reciprocal(prime0), f2.reciprocal(prime1)
	var sum column
	for k := range len(z) - 1 {
		a := f1.mul(r1[k]+2*prime1-r0[k], over0In1)
		b := f2.mul(f2.mul(r2[k]+2*prime2-r0[k], over0In2)+2*prime2-a, over1In2)
		hi, lo := mulAdd(b, prime1, a)
		mid, lo := mulAdd(lo, prime0, r0[k])
		hi, mid = mulAdd(hi, prime0, mid)
		z[k], sum = sum.add(lo, mid, hi).carry()
	}
	z[len(z)-1] = sum.lo
	return z
}
