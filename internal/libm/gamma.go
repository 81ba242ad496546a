package libm

import "math"

// logGammaPositive returns log Γ(x) for a positive x, by Stirling's series once
// Γ(x+1) = xΓ(x) has made x large enough.
func logGammaPositive(x float64) pair {
	z, shifted := pair{x, 0}, pair{1, 0}
	for ; z.hi < 16; z = z.plus(1) {
		shifted = shifted.mul(z)
	}
	w := 1 / float64(z.hi*z.hi)
	series := -3617.0 / 122400
	for _, c := range [...]float64{1.0 / 156, -691.0 / 360360, 1.0 / 1188, -1.0 / 1680, 1.0 / 1260, -1.0 / 360} {
		series = fma(series, w, c)
	}
	correction := pair{1, 0}.div(z.times(12)).plus(float64(series*w) / z.hi)
	constant := logOfPair(pair{2 * piHi, 2 * piMid}).plus(-1).scale(0.5)
	return z.plus(-0.5).mul(logOfPair(z).plus(-1)).add(constant).add(correction).add(logOfPair(shifted).neg())
}

// logGamma returns log|Γ(x)| and the sign of Γ(x), for an x that is neither tiny, huge nor a pole.
func logGamma(x float64) (pair, float64) {
	if x > 0 {
		return logGammaPositive(x), 1
	}
	// Γ(x)Γ(-x) = -π / (x sin πx)
	k, n := nearest(math.Mod(x, 2), sinSteps/2)
	sine := angle{n, pair{piHi, piMid}.times(fma(-k, 2.0/sinSteps, math.Mod(x, 2)))}.sin(0).normal()
	sign := math.Copysign(1, sine.hi)
	return logOfPair(pair{piHi, piMid}.div(sine.times(float64(-x * sign)))).add(logGammaPositive(-x).neg()), sign
}

func isPole(x float64) bool { return x <= 0 && x == math.Floor(x) }

// Gamma returns Γ(x).
func Gamma(x float64) float64 {
	switch {
	case math.Abs(x) < 0x1p-70:
		return 1 / x
	case math.IsNaN(x) || isPole(x):
		return math.NaN()
	case x > 172:
		return math.Inf(1)
	}
	l, sign := logGamma(x)
	return math.Copysign(expOf(l), sign)
}

// Lgamma returns log|Γ(x)|.
func Lgamma(x float64) float64 {
	switch {
	case math.IsNaN(x):
		return x
	case isPole(x):
		return math.Inf(1)
	case x == 1 || x == 2:
		return 0
	case math.Abs(x) < 0x1p-70:
		return -Log(math.Abs(x))
	case x > 0x1p900:
		return float64(x * (Log(x) - 1))
	}
	l, _ := logGamma(x)
	return l.hi
}
