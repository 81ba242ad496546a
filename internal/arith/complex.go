package arith

import "math"

// ComplexMul returns z*w with each product rounded, which Go's operator does not promise.
func ComplexMul(z, w complex128) complex128 {
	a, b, c, d := real(z), imag(z), real(w), imag(w)
	return complex(float64(a*c)-float64(b*d), float64(a*d)+float64(b*c))
}

// ComplexDiv returns z/w by Smith's method. Unlike Go's operator it turns no NaN into an
// infinity. The caller excludes w == 0.
func ComplexDiv(z, w complex128) complex128 {
	a, b, c, d := real(z), imag(z), real(w), imag(w)
	if math.Abs(c) >= math.Abs(d) {
		ratio := d / c
		scale := c + float64(d*ratio)
		return complex((a+float64(b*ratio))/scale, (b-float64(a*ratio))/scale)
	}
	ratio := c / d
	scale := float64(c*ratio) + d
	return complex((float64(a*ratio)+b)/scale, (float64(b*ratio)-a)/scale)
}
