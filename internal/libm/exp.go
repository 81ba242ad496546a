package libm

import "math"

// expParts returns m and e such that exp(x) = m * 2**e, with m between about 1 and 2
// and not normalised. |x| must be below 1000.
func expParts(x pair) (m pair, e int) {
	k, n := nearest(x.hi, expSteps/math.Ln2)
	rh := fma(-k, ln2Hi/expSteps, x.hi) // exact
	rl := fma(-k, ln2Lo/expSteps, x.lo)
	r := rh + rl
	r2 := float64(r * r)
	tail := fma(r2, fma(r2, fma(r2, 1.0/720, fma(r, 1.0/120, 1.0/24)), fma(r, 1.0/6, 0.5)), rl)
	t := expTable[n&(expSteps-1)]
	hi := fma(t.hi, rh, t.hi)
	return pair{hi, fma(t.hi, tail, fma(t.lo, r, t.lo)+fma(t.hi, rh, t.hi-hi))}, n >> expBits
}

// assemble rounds m * 2**e once, even where the result is subnormal.
func assemble(m pair, e int) float64 {
	switch {
	case uint(e+1021) <= 2044:
		return float64(m.round() * twoTo(e))
	case e > 0:
		return math.Ldexp(m.round(), e)
	}
	m = m.normal().scale(twoTo(e + 1022))
	if m.hi < 1 {
		// Next to 1, floats are spaced as the subnormals are next to 2**-1022.
		m.hi = m.plus(1).hi - 1
	}
	return float64(m.hi * 0x1p-1022)
}

func expOf(x pair) float64 {
	switch {
	case math.Abs(x.hi) < 750:
		return assemble(expParts(x))
	case x.hi < 0:
		return 0
	}
	return x.hi + math.Inf(1)
}

// Exp returns e**x.
func Exp(x float64) float64 { return expOf(pair{x, 0}) }

// Exp2 returns 2**x.
func Exp2(x float64) float64 {
	if x <= -1075 {
		return 0
	}
	return expOf(pair{ln2Hi, ln2Lo}.times(x))
}

// expm1Pair returns exp(x)-1 for |x| below 700.
func expm1Pair(x float64) pair {
	if math.Abs(x) < 0x1p-24 {
		return pair{x, float64(x * x * fma(x, 1.0/6, 0.5))}
	}
	m, e := expParts(pair{x, 0})
	return m.scale(twoTo(e)).plus(-1)
}

// Expm1 returns e**x - 1.
func Expm1(x float64) float64 {
	switch {
	case x == 0:
		return x
	case math.Abs(x) < 100:
		return expm1Pair(x).round()
	}
	return Exp(x) - 1
}

// logPair returns log(x), normalised, for a positive finite x.
func logPair(x float64) pair {
	b := math.Float64bits(x)
	if b < 1<<52 {
		b = math.Float64bits(x*0x1p52) - 52<<52
	}
	// x = m * 2**e, with m between about √½ and √2 so that nothing cancels near 1.
	const lowest = 0x3fe6a000 << 32
	e := int64(b-lowest) >> 52
	m := math.Float64frombits(b - uint64(e)<<52)
	_, i := nearest(m, logSteps)
	t := &logTable[i-logFirst]
	p := product(m, t.inverse)
	r := p.hi - 1
	square := product(r, r)
	r2 := square.hi
	poly := fma(r2, fma(r2, fma(r, -1.0/8, 1.0/7), fma(r, -1.0/6, 1.0/5)), fma(r, -1.0/4, 1.0/3))
	first := orderedSum(fma(float64(e), ln2Short, t.hi), r) // the fma is exact
	second := orderedSum(first.hi, float64(-0.5*r2))
	lo := fma(float64(e), math.Ln2-ln2Short, t.lo) + fma(p.lo, r2-r, p.lo) + fma(-0.5, square.lo, first.lo+second.lo)
	return orderedSum(second.hi, fma(float64(r*r2), poly, lo))
}

func logOfPair(x pair) pair { return logPair(x.hi).plus(x.lo / x.hi) }

// log1pPair returns log(1+x) for a finite x above -1.
func log1pPair(x pair) pair {
	if math.Abs(x.hi) < 0x1p-24 {
		return pair{x.hi, fma(float64(x.hi*x.hi), fma(x.hi, 1.0/3, -0.5), x.lo)}
	}
	return logOfPair(x.plus(1))
}

func isPositiveFinite(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

// Log returns the natural logarithm of x.
func Log(x float64) float64 {
	if !isPositiveFinite(x) {
		return math.Log(x)
	}
	return logPair(x).hi
}

// Log2 returns the binary logarithm of x.
func Log2(x float64) float64 {
	if !isPositiveFinite(x) {
		return math.Log(x)
	}
	return logPair(x).mul(pair{log2eHi, math.Log2E - log2eHi}).round()
}

// Log10 returns the decimal logarithm of x.
func Log10(x float64) float64 {
	if !isPositiveFinite(x) {
		return math.Log(x)
	}
	return logPair(x).mul(pair{log10eHi, math.Log10E - log10eHi}).round()
}

// Log1p returns log(1+x).
func Log1p(x float64) float64 {
	if x == 0 || !isPositiveFinite(1+x) {
		return math.Log1p(x)
	}
	return log1pPair(pair{x, 0}).round()
}

// Pow returns x**y.
func Pow(x, y float64) float64 {
	switch {
	case y == 2:
		return float64(x * x)
	case x == 0 || !isFinite(x) || !isFinite(y):
		return math.Pow(x, y)
	case x < 0 && y != math.Trunc(y):
		return math.NaN()
	case x < 0 && math.Abs(y) < 1<<53 && int64(y)&1 != 0:
		return -Pow(-x, y)
	case y == 0.5:
		return math.Sqrt(x)
	case y == 3 && 0x1p-300 < x && x < 0x1p300:
		return product(x, x).times(x).round()
	}
	return expOf(logPair(math.Abs(x)).times(y))
}

// Cbrt returns the cube root of x.
func Cbrt(x float64) float64 {
	if x == 0 || !isFinite(x) {
		return x
	}
	return math.Copysign(expOf(logPair(math.Abs(x)).div(pair{3, 0})), x)
}

// Hypot returns the length of the vector (x, y).
func Hypot(x, y float64) float64 { return Norm([]float64{x, y}) }

// Norm returns the Euclidean length of v, without needless overflow or underflow.
func Norm(v []float64) float64 {
	largest, undefined := 0.0, false
	for _, x := range v {
		if x = math.Abs(x); x > largest {
			largest = x
		} else if math.IsNaN(x) {
			undefined = true
		}
	}
	switch {
	case math.IsInf(largest, 0):
		return largest
	case undefined:
		return math.NaN()
	}
	e := 0
	if largest > 0x1p400 {
		e = 600
	} else if largest < 0x1p-400 {
		e = -700
	}
	var total pair
	for _, x := range v {
		x = float64(x * twoTo(-e))
		square := product(x, x)
		s := sum(total.hi, square.hi)
		total = pair{s.hi, total.lo + (s.lo + square.lo)}
	}
	return float64(total.sqrt().round() * twoTo(e))
}
