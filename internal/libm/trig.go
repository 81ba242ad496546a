package libm

import (
	"math"
	"math/bits"
)

// angle is n steps of a turn's sinSteps, plus at most half a step.
type angle struct {
	n    int
	rest pair
}

// The size of a step in three parts.
const (
	step1 = 2 * piHi / sinSteps
	step2 = 2 * piMid / sinSteps
	step3 = 2 * (math.Pi - piHi - piMid) / sinSteps
)

// reduce splits a positive finite x.
func reduce(x float64) angle {
	if x > 0x1p24 {
		return reduceLarge(x)
	}
	k, n := nearest(x, sinSteps/(2*math.Pi))
	p := product(-k, step2)
	s := sum(fma(-k, step1, x), p.hi) // the fma is exact
	return angle{n, orderedSum(s.hi, fma(-k, step3, s.lo+p.lo))}
}

// reduceLarge multiplies x by just those 192 bits of 1/2π that bear on the
// fraction of a turn, after Payne and Hanek.
func reduceLarge(x float64) angle {
	b := math.Float64bits(x)
	m, at := b&(1<<52-1)|1<<52, uint(int(b>>52)-1075+64)
	window := func(i uint) uint64 {
		return turnsPerRadian[at/64+i]<<(at%64) | turnsPerRadian[at/64+i+1]>>(64-at%64)
	}
	c2, low := bits.Mul64(m, window(2))
	c1, mid := bits.Mul64(m, window(1))
	mid, carry := bits.Add64(mid, c2, 0)
	top := m*window(0) + c1 + carry
	// Below the step's number is a signed fraction of a step, added up in exact pieces.
	const spare = 64 - sinBits
	fraction := pair{float64(int64(top<<sinBits) >> 32), 0}.plus(float64(float64(uint32(top<<sinBits)) * 0x1p-32))
	unit := 0x1p-24
	for _, word := range [...]uint64{mid >> 32, mid & (1<<32 - 1), low >> 32, low & (1<<32 - 1)} {
		unit = float64(unit * 0x1p-32)
		fraction = fraction.plus(float64(float64(word) * unit))
	}
	return angle{int((top + 1<<(spare-1)) >> spare), fraction.scale(0x1p-32).mul(pair{step1, step2})}
}

// sin returns the sine, not normalised, of the angle advanced by some steps.
func (a angle) sin(advance int) pair {
	s, c := sinTable[(a.n+advance)&(sinSteps-1)], sinTable[(a.n+advance+quarterTurn)&(sinSteps-1)]
	r := a.rest.hi
	r2 := float64(r * r)
	sinTail := fma(float64(r*r2), fma(r2, fma(r2, -1.0/5040, 1.0/120), -1.0/6), a.rest.lo)
	cosTail := fma(r2, fma(r2, fma(r2, -1.0/720, 1.0/24), -0.5), float64(-r*a.rest.lo))
	hi := fma(c.hi, r, s.hi)
	return pair{hi, fma(s.hi, cosTail, fma(c.hi, sinTail, fma(c.lo, r, s.lo)+fma(c.hi, r, s.hi-hi)))}
}

const quarterTurn = sinSteps / 4

// withSignOf negates y if x is negative.
func withSignOf(y, x float64) float64 {
	return math.Float64frombits(math.Float64bits(y) ^ math.Float64bits(x)&(1<<63))
}

// Sin returns the sine of x.
func Sin(x float64) float64 {
	if !isFinite(x) {
		return math.NaN()
	}
	return withSignOf(reduce(math.Abs(x)).sin(0).round(), x)
}

// Cos returns the cosine of x.
func Cos(x float64) float64 {
	if !isFinite(x) {
		return math.NaN()
	}
	return reduce(math.Abs(x)).sin(quarterTurn).round()
}

// Tan returns the tangent of x.
func Tan(x float64) float64 {
	if !isFinite(x) {
		return math.NaN()
	}
	a := reduce(math.Abs(x))
	return withSignOf(a.sin(0).normal().div(a.sin(quarterTurn).normal()).round(), x)
}

// direction returns the angle of the point (x, y), or of (-x, y) if mirrored. Neither
// is negative, and the larger is of moderate size.
func direction(y, x pair, mirrored bool) float64 {
	steep := y.hi > x.hi
	if steep {
		x, y = y, x
	}
	// Turn back by the nearest angle in the table, which leaves a small slope.
	slope := y.div(x)
	k, n := nearest(slope.hi, atanSteps)
	k = float64(k / atanSteps)
	p := product(k, slope.hi)
	below := orderedSum(1, p.hi)
	below.lo += fma(k, slope.lo, p.lo)
	t := pair{slope.hi - k, slope.lo}.div(below)
	t2 := float64(t.hi * t.hi)
	a := orderedSum(atanTable[n].hi, t.hi)
	poly := fma(t2, fma(t2, fma(t2, 1.0/9, -1.0/7), 1.0/5), -1.0/3)
	a.lo = fma(float64(t.hi*t2), poly, a.lo+atanTable[n].lo+fma(-t2, t.lo, t.lo))
	switch {
	case steep && mirrored:
		return pair{piHi / 2, piMid / 2}.add(a).hi
	case steep:
		return pair{piHi / 2, piMid / 2}.add(a.neg()).hi
	case mirrored:
		return pair{piHi, piMid}.add(a.neg()).hi
	}
	return a.round()
}

// Atan returns the arctangent of x.
func Atan(x float64) float64 { return Atan2(x, 1) }

// Atan2 returns the angle of the point (x, y).
func Atan2(y, x float64) float64 {
	ax, ay := math.Abs(x), math.Abs(y)
	if ax == 0 || ay == 0 || !isFinite(ax) || !isFinite(ay) {
		return math.Atan2(y, x)
	}
	if x > 0 && float64(ay*0x1p60) < ax {
		return y / x
	}
	if larger := max(ax, ay); larger < 0x1p-500 {
		ax, ay = float64(ax*0x1p600), float64(ay*0x1p600)
	}
	return math.Copysign(direction(pair{ay, 0}, pair{ax, 0}, x < 0), y)
}

// otherLeg returns √(1-x²).
func otherLeg(x float64) pair { return product(-x, x).plus(1).sqrt() }

// Asin returns the arcsine of x.
func Asin(x float64) float64 {
	switch a := math.Abs(x); {
	case a < tiny:
		return x
	case a <= 1:
		return math.Copysign(direction(pair{a, 0}, otherLeg(a), false), x)
	}
	return math.NaN()
}

// Acos returns the arccosine of x.
func Acos(x float64) float64 {
	if a := math.Abs(x); a <= 1 {
		return direction(otherLeg(a), pair{a, 0}, x < 0)
	}
	return math.NaN()
}
