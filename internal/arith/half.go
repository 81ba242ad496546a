package arith

import "math"

// HalfToFloat returns the value of an IEEE 754 binary16 number.
func HalfToFloat(half uint16) float64 {
	exponent, fraction := int(half>>10&31), float64(half&1023)
	x := math.Ldexp(1024+fraction, exponent-25)
	switch {
	case exponent == 0:
		x = math.Ldexp(fraction, -24)
	case exponent == 31 && fraction == 0:
		x = math.Inf(1)
	case exponent == 31:
		x = math.NaN()
	}
	return math.Copysign(x, -float64(half>>15)+0.5)
}

// FloatToHalf rounds x to a binary16 number, unless it is finite and too large.
func FloatToHalf(x float64) (half uint16, ok bool) {
	const infinity = 31 << 10
	sign := uint16(math.Float64bits(x)>>63) << 15
	switch x = math.Abs(x); {
	case math.IsNaN(x):
		return sign | infinity | 512, true
	case math.IsInf(x, 0):
		return sign | infinity, true
	}
	// A fraction that rounds up to the next power of two carries into the exponent.
	exponent := max(math.Ilogb(x), -14)
	bits := (exponent+14)<<10 + int(math.RoundToEven(math.Ldexp(x, 10-exponent)))
	return sign | uint16(bits), bits < infinity
}
