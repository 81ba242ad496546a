package arith

import (
	"math"
	"math/big"
)

// The constants of sys.hash_info. A number hashes to its value modulo HashModulus,
// so equal numbers of different types hash alike.
const (
	HashModulus = 1<<61 - 1
	HashInf     = 314159
	HashImag    = 1000003
)

// HashInt returns hash(i).
func HashInt(i int64) int64 {
	if uint64(i) < HashModulus {
		return i
	}
	return notMinusOne(i % HashModulus)
}

// HashBig returns hash(x).
func HashBig(x *big.Int) int64 {
	var h uint64
	w := x.Bits()
	for i := len(w) - 1; i >= 0; i-- {
		h = (timesPowerOfTwo(h, 64%61) + uint64(w[i])%HashModulus) % HashModulus
	}
	return notMinusOne(int64(h) * int64(x.Sign()))
}

// HashFloat returns hash(x). A NaN, which Python hashes by identity, gives 0.
func HashFloat(x float64) int64 {
	var h int64
	switch {
	case math.IsNaN(x):
		return 0
	case math.IsInf(x, 0):
		h = HashInf
	default:
		m, e := Decompose(x)
		h = int64(timesPowerOfTwo(m, uint(e+61*18)%61))
	}
	if x < 0 {
		return notMinusOne(-h)
	}
	return h
}

// HashComplex combines the hashes of the two parts of a complex number.
func HashComplex(re, im int64) int64 { return notMinusOne(re + HashImag*im) }

// timesPowerOfTwo returns h * 2**n modulo 2**61-1, which is a rotation.
func timesPowerOfTwo(h uint64, n uint) uint64 { return h<<n&HashModulus | h>>(61-n) }

func notMinusOne(h int64) int64 {
	if h == -1 {
		return -2
	}
	return h
}
