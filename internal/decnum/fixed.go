package decnum

import (
	"math"
	"math/big"
	"sync"
)

// The elementary functions work in binary fixed point, where a big.Int stands for itself divided by
// 2**bits. Each is wrong by at most some tens in the last place.

// exponentBits is how many more bits ln 10 needs when it is multiplied by an exponent.
const exponentBits = 64

// bitsFor returns enough bits for so many decimal places, and for those errors to vanish.
func bitsFor(places int) uint { return uint(places*3322/1000 + 24) }

func (w *workspace) toFixed(x Decimal, bits uint) *big.Int {
	z := new(big.Int)
	if x.Adjusted() < -int(bits) {
		return z
	}
	if z.Lsh(w.toBig(x.coef), bits); x.neg() {
		z.Neg(z)
	}
	if x.exp() < 0 {
		return w.quoBig(z, w.pow10(-x.exp()))
	}
	return w.scaleBig(z, z, x.exp())
}

// fromFixed returns x * 10**places as an integer.
func (w *workspace) fromFixed(x *big.Int, bits uint, places int) *big.Int {
	return x.Rsh(w.scaleBig(&w.product, x, places), bits)
}

// expFixed returns e**x for |x| < 3. It halves x until Taylor's series is short, and squares the
// sum as many times.
func (w *workspace) expFixed(x *big.Int, bits uint) *big.Int {
	const guard = 32
	halvings := uint(max(int(math.Sqrt(float64(bits)))+x.BitLen()-int(bits), 0))
	work := bits + halvings + guard
	small := new(big.Int).Lsh(x, guard)
	sum, term, index := new(big.Int).Lsh(big.NewInt(1), work), new(big.Int).Set(small), new(big.Int)
	for i := int64(2); term.Sign() != 0; i++ {
		sum.Add(sum, term)
		w.product.Rsh(w.mulBig(&w.product, term, small), work)
		term.QuoRem(&w.product, index.SetInt64(i), &w.unused)
	}
	for range halvings {
		sum.Rsh(w.mulBig(&w.product, sum, sum), work)
	}
	return sum.Rsh(sum, work-bits)
}

// lnFixed returns ln x for x from 0.1 to 10, by Halley's method, which triples the right bits.
func (w *workspace) lnFixed(x *big.Int, bits uint) *big.Int {
	if bits <= 48 {
		return big.NewInt(int64(math.Ldexp(math.Log(math.Ldexp(float64(x.Int64()), -int(bits))), int(bits))))
	}
	gained := bits - (bits/3 + 8)
	y := w.lnFixed(new(big.Int).Rsh(x, gained), bits-gained)
	power := w.expFixed(y.Lsh(y, gained), bits)
	miss := new(big.Int).Sub(x, power)
	return y.Add(y, w.quoBig(miss.Lsh(miss, bits+1), power.Add(power, x)))
}

// ln10Bits is the precision of the constant that is kept.
const ln10Bits = 2048

var keptLn10 = sync.OnceValue(func() *big.Int { return (&workspace{host: patientHost{}}).computeLn10(ln10Bits) })

// patientHost allows everything.
type patientHost struct{}

func (patientHost) Poll() error       { return nil }
func (patientHost) Reserve(int) error { return nil }

func (w *workspace) computeLn10(bits uint) *big.Int {
	return w.lnFixed(new(big.Int).Lsh(big.NewInt(10), bits), bits)
}

func (w *workspace) ln10(bits uint) *big.Int {
	if bits > ln10Bits {
		return w.computeLn10(bits)
	}
	return new(big.Int).Rsh(keptLn10(), ln10Bits-bits)
}
