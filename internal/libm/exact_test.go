package libm

import (
	"math"
	"math/big"
)

// exact is a number carried with far more bits than any result needs.
type exact struct{ *big.Float }

const exactBits = 1400

func from(x float64) exact { return exact{new(big.Float).SetPrec(exactBits).SetFloat64(x)} }

func (a exact) add(b exact) exact { return exact{from(0).Add(a.Float, b.Float)} }
func (a exact) sub(b exact) exact { return exact{from(0).Sub(a.Float, b.Float)} }
func (a exact) mul(b exact) exact { return exact{from(0).Mul(a.Float, b.Float)} }
func (a exact) div(b exact) exact { return exact{from(0).Quo(a.Float, b.Float)} }

func (a exact) float() float64 {
	f, _ := a.Float64()
	return f
}

func (a exact) pair() pair { return pair{a.float(), a.sub(from(a.float())).float()} }

// series sums terms until they fall below 2**-bits. Each is the last times x and ratio's fraction.
func series(first, x exact, bits int, ratio func(n float64) (above, below float64)) exact {
	total, term := first, first
	for n := 1.0; term.Sign() != 0 && term.MantExp(nil) > -bits; n++ {
		above, below := ratio(n)
		term = term.mul(x).mul(from(above)).div(from(below))
		total = total.add(term)
	}
	return total
}

const tableBits = 160

func exactExp(x exact) exact {
	return series(from(1), x, tableBits, func(n float64) (float64, float64) { return 1, n })
}

func exactLog(x exact) exact {
	u := x.sub(from(1)).div(x.add(from(1)))
	return series(u.add(u), u.mul(u), tableBits, func(n float64) (float64, float64) { return 2*n - 1, 2*n + 1 })
}

func exactSin(x exact) exact {
	return series(x, x.mul(x), tableBits, func(n float64) (float64, float64) { return -1, 2 * n * (2*n + 1) })
}

// exactAtan uses Euler's series.
func exactAtan(x exact, bits int) exact {
	d := x.mul(x).add(from(1))
	return series(x.div(d), x.mul(x).div(d), bits, func(n float64) (float64, float64) { return 2 * n, 2*n + 1 })
}

func roundTo(x, unit float64) float64 { return math.Round(x/unit) * unit }
