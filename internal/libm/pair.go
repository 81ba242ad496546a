// Package libm has elementary functions that are nearly always correctly rounded.
// Go's own are often a bit or more off, which shows in what programs print. Each
// function here reduces its argument with a table, carries 62 to 70 bits in pairs of
// floats and rounds once (but see hyperbolic.go). Special values follow C99's Annex F.
//
// Results are the same on every architecture. Go may fuse a product with a later
// sum, so every product here is either inside fma or wrapped in float64().
//
// It is part of the engine's insides and is not offered as an API.
package libm

import "math"

// pair is the unevaluated sum hi+lo, in which lo is far the smaller.
type pair struct{ hi, lo float64 }

func fma(a, b, c float64) float64 { return math.FMA(a, b, c) }

// sum returns a+b exactly.
func sum(a, b float64) pair {
	s := a + b
	v := s - a
	return pair{s, (a - (s - v)) + (b - v)}
}

// orderedSum returns a+b exactly, given that a is zero or the larger.
func orderedSum(a, b float64) pair {
	s := a + b
	return pair{s, b - (s - a)}
}

// product returns a*b exactly.
func product(a, b float64) pair {
	p := float64(a * b)
	return pair{p, math.FMA(a, b, -p)}
}

func (a pair) round() float64 { return a.hi + a.lo }

func (a pair) normal() pair { return orderedSum(a.hi, a.lo) }

func (a pair) neg() pair { return pair{-a.hi, -a.lo} }

func (a pair) add(b pair) pair {
	s := sum(a.hi, b.hi)
	return orderedSum(s.hi, s.lo+(a.lo+b.lo))
}

func (a pair) plus(b float64) pair {
	s := sum(a.hi, b)
	return orderedSum(s.hi, s.lo+a.lo)
}

func (a pair) mul(b pair) pair {
	p := product(a.hi, b.hi)
	return pair{p.hi, fma(a.hi, b.lo, fma(a.lo, b.hi, p.lo))}
}

func (a pair) times(b float64) pair {
	p := product(a.hi, b)
	return pair{p.hi, fma(a.lo, b, p.lo)}
}

// scale multiplies by a power of two.
func (a pair) scale(b float64) pair { return pair{float64(a.hi * b), float64(a.lo * b)} }

func (a pair) div(b pair) pair {
	q := a.hi / b.hi
	return pair{q, fma(-q, b.lo, fma(-q, b.hi, a.hi)+a.lo) / b.hi}
}

func (a pair) sqrt() pair {
	s := math.Sqrt(a.hi)
	if s == 0 {
		return pair{}
	}
	return pair{s, (fma(-s, s, a.hi) + a.lo) / (s + s)}
}

// twoTo returns 2**n for n from -1022 to 1023.
func twoTo(n int) float64 { return math.Float64frombits(uint64(n+1023) << 52) }

// nearest returns the integer nearest to x*y, which must be below 2**31, in both types.
func nearest(x, y float64) (float64, int) {
	const shift = 0x1.8p52
	k := fma(x, y, shift)
	return k - shift, int(int32(math.Float64bits(k)))
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
