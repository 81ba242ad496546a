package decnum

import (
	"math/big"

	"github.com/krait/krait/internal/arith"
)

// Python's ints and the elementary functions are binary. This file converts, by halves where a
// number is long, and does the arithmetic of math/big so that it can be interrupted.

// convertWords is the length up to which a number is converted one word at a time.
const convertWords = 64

// toBig returns a new big.Int.
func (w *workspace) toBig(a nat) *big.Int {
	if a.big == nil {
		return new(big.Int).SetBits([]big.Word{big.Word(a.lo), big.Word(a.hi)})
	}
	return w.limbsToBig(*a.big)
}

func (w *workspace) limbsToBig(x limbs) *big.Int {
	if len(x) > convertWords {
		half := len(x) / 2
		z := w.limbsToBig(x[half:])
		return z.Add(w.scaleBig(z, z, half*wordDigits), w.limbsToBig(x[:half]))
	}
	words := make([]big.Word, 0, len(x))
	for i := len(x) - 1; i >= 0; i-- {
		carry := x[i]
		for j, word := range words {
			hi, lo := mulAdd(uint64(word), base, carry)
			words[j], carry = big.Word(lo), hi
		}
		words = append(words, big.Word(carry))
	}
	return new(big.Int).SetBits(words)
}

// fromBig returns the magnitude of x.
func (w *workspace) fromBig(x *big.Int) nat {
	words := x.Bits()
	w.reserve(len(words) * wordDigits)
	var units []limbs // 2**64 to the powers convertWords, 2*convertWords, 4*convertWords...
	for n := convertWords; n < len(words); n *= 2 {
		if n == convertWords {
			units = append(units, limbs(nil).setWords(append(make([]big.Word, n), 1)))
		} else {
			last := units[len(units)-1]
			units = append(units, w.mul(nil, last, last))
		}
	}
	w.result = w.wordsToLimbs(w.result, words, units)
	return keep(w.result)
}

func (w *workspace) wordsToLimbs(z limbs, words []big.Word, units []limbs) limbs {
	if len(words) <= convertWords {
		return z.setWords(words)
	}
	for convertWords<<(len(units)-1) >= len(words) {
		units = units[:len(units)-1]
	}
	half := convertWords << (len(units) - 1)
	z = w.mul(z, w.wordsToLimbs(nil, words[half:], units), units[len(units)-1])
	return z.add(z, w.wordsToLimbs(nil, words[:half], units))
}

func (z limbs) setWords(words []big.Word) limbs {
	z = z[:0]
	for i := len(words) - 1; i >= 0; i-- {
		carry := uint64(words[i])
		for j, limb := range z {
			carry, z[j] = carryOf(limb, carry)
		}
		for ; carry != 0; carry /= base {
			z = append(z, carry%base)
		}
	}
	return z
}

// pow10 returns 10**n, for reading.
func (w *workspace) pow10(n int) *big.Int {
	cached := &w.powers[n%len(w.powers)]
	if cached.n == n && cached.value != nil {
		return cached.value
	}
	w.reserve(n)
	var power *big.Int
	if n <= narrowDigits {
		power = w.toBig(tens[n].narrow())
	} else {
		// Squaring only the factors of five takes half the time.
		power = new(big.Int).Rsh(w.pow10(n/2), uint(n/2))
		if w.mulBig(power, power, power); n%2 != 0 {
			power.Mul(power, big.NewInt(5))
		}
		power.Lsh(power, uint(n))
	}
	cached.n, cached.value = n, power
	return power
}

// scaleBig sets z to x * 10**n.
func (w *workspace) scaleBig(z, x *big.Int, n int) *big.Int {
	if n == 0 || x.Sign() == 0 {
		return z.Set(x)
	}
	return w.mulBig(z, x, w.pow10(n))
}

// mulBig is z.Mul.
func (w *workspace) mulBig(z, x, y *big.Int) *big.Int {
	if w.reserve((len(x.Bits()) + len(y.Bits())) * wordDigits); !arith.Lengthy(len(x.Bits()), len(y.Bits())) {
		return z.Mul(x, y)
	}
	pieces := arith.Piecewise{Poll: w.host.Poll}
	*z = *pieces.Mul(x, y)
	abortOn(pieces.Err)
	return z
}

// quoBig returns x/y, truncated.
func (w *workspace) quoBig(x, y *big.Int) *big.Int {
	if !arith.Lengthy(len(x.Bits()), len(y.Bits())) {
		q, _ := new(big.Int).QuoRem(x, y, &w.unused)
		return q
	}
	pieces := arith.Piecewise{Poll: w.host.Poll}
	q, _ := pieces.QuoRem(x, y)
	abortOn(pieces.Err)
	return q
}
