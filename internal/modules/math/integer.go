package math

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/krait/krait/internal/arith"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/number"
)

// binaryGCD is Stein's algorithm.
func binaryGCD(a, b uint64) uint64 {
	if a == 0 || b == 0 {
		return a | b
	}
	twos := bits.TrailingZeros64(a | b)
	for a >>= bits.TrailingZeros64(a); b != 0; {
		b >>= bits.TrailingZeros64(b) & 63
		a, b = min(a, b), max(a, b)-min(a, b)
	}
	return a << twos
}

func gcdOfTwo(t *object.Thread, a, b object.Value) object.Value {
	if a.BigInt() != nil {
		a, b = b, a
	}
	if x, ok := a.Small(); ok && x != 0 {
		if _, ok := b.Small(); !ok {
			b, _ = t.Binary(object.Mod, b, a) // of two ints, the second not zero
		}
		y, _ := b.Small()
		return object.Uint(binaryGCD(arith.Abs(x), arith.Abs(y)))
	}
	return object.Big(new(big.Int).GCD(nil, nil, a.Big(), b.Big()))
}

// fold combines integers from the left. One alone gives its absolute value.
func fold(t *object.Thread, args []object.Value, identity int, combine object.BinaryFunc) (object.Value, error) {
	result := object.Int(identity)
	for i, arg := range args {
		n, err := t.Index(arg)
		if err == nil && i > 0 {
			n, err = combine(t, result, n)
		}
		if err != nil {
			return object.Nil, err
		}
		result = n
	}
	if result.Sign() < 0 {
		return t.Unary(object.Neg, result)
	}
	return result, nil
}

func gcd(t *object.Thread, args []object.Value) (object.Value, error) {
	return fold(t, args, 0, func(t *object.Thread, a, b object.Value) (object.Value, error) { return gcdOfTwo(t, a, b), nil })
}

func lcm(t *object.Thread, args []object.Value) (object.Value, error) {
	return fold(t, args, 1, func(t *object.Thread, a, b object.Value) (object.Value, error) {
		if b.Sign() == 0 {
			return b, nil
		}
		rest, _ := t.Binary(object.FloorDiv, b, gcdOfTwo(t, a, b)) // of two ints, the second not zero
		return t.Binary(object.Mul, a, rest)
	})
}

func sqrtWord(n uint64) uint64 {
	r := min(uint64(math.Sqrt(float64(n))), math.MaxUint32)
	if r*r > n {
		r--
	}
	return r
}

// sqrtBig takes the root of the upper half of n, which one step of Newton's method makes
// right or one too large. That costs far less than big.Int's Sqrt, whose every step is full size.
func sqrtBig(n *big.Int) *big.Int {
	if n.IsUint64() {
		return new(big.Int).SetUint64(sqrtWord(n.Uint64()))
	}
	k := uint(n.BitLen()-1) / 4
	z := new(big.Int)
	r := sqrtBig(z.Rsh(n, 2*k))
	z.Quo(z.Rsh(n, k+1), r)
	r.Add(r.Lsh(r, k-1), z)
	if z.Mul(r, r).Cmp(n) > 0 {
		r.Sub(r, big.NewInt(1))
	}
	return r
}

func isqrt(t *object.Thread, v object.Value) (object.Value, error) {
	n, err := t.Index(v)
	switch {
	case err != nil:
		return object.Nil, err
	case n.Sign() < 0:
		return object.Nil, object.ValueError.Exception("isqrt() argument must be nonnegative")
	case n.BigInt() == nil:
		return object.Uint(sqrtWord(n.Payload())), nil
	}
	return object.Big(sqrtBig(n.Big())), nil
}

// falling returns n * (n-1) * ... with k factors, multiplying numbers of about equal size.
func falling(t *object.Thread, n object.Value, k int) (object.Value, error) {
	if top, ok := n.Small(); ok && k <= 64 && k*bits.Len64(uint64(top)) <= 64 {
		product := uint64(1)
		for i := range int64(k) {
			product *= uint64(top - i)
		}
		return object.Uint(product), nil
	}
	if k <= 1 {
		return t.Binary(object.Pow, n, object.Int(k))
	}
	if k > 1000 {
		if err := number.CheckBits(t, k, n.Big().BitLen()); err != nil {
			return object.Nil, err
		}
		if err := t.Poll(); err != nil {
			return object.Nil, err
		}
	}
	upper, err := falling(t, n, k/2)
	if err != nil {
		return object.Nil, err
	}
	n, _ = t.Binary(object.Sub, n, object.Int(k/2)) // of two ints
	lower, err := falling(t, n, k-k/2)
	if err != nil {
		return object.Nil, err
	}
	return t.Binary(object.Mul, upper, lower)
}

func factorial(t *object.Thread, v object.Value) (object.Value, error) {
	n, err := t.Index(v)
	k, fits := n.Small()
	switch {
	case err != nil:
		return object.Nil, err
	case n.Sign() < 0:
		return object.Nil, object.ValueError.Exception("factorial() not defined for negative values")
	case !fits:
		return object.Nil, object.OverflowError.Errorf("factorial() argument should not exceed %d", math.MaxInt64)
	}
	return falling(t, n, int(k))
}

// choice converts the arguments of comb and perm.
func choice(t *object.Thread, total, chosen object.Value) (n, k object.Value, err error) {
	if n, err = t.Index(total); err == nil {
		k, err = t.Index(chosen)
	}
	switch {
	case err != nil:
	case n.Sign() < 0:
		err = object.ValueError.Exception("n must be a non-negative integer")
	case k.Sign() < 0:
		err = object.ValueError.Exception("k must be a non-negative integer")
	}
	return n, k, err
}

func perm(t *object.Thread, total, chosen object.Value) (object.Value, error) {
	if chosen.IsNone() {
		return factorial(t, total)
	}
	n, k, err := choice(t, total, chosen)
	count, fits := k.Small()
	switch {
	case err != nil:
		return object.Nil, err
	case number.CompareInts(t, k, n) > 0:
		return object.Int(0), nil
	case !fits:
		return object.Nil, object.OverflowError.Errorf("k must not exceed %d", math.MaxInt64)
	}
	return falling(t, n, int(count))
}

func comb(t *object.Thread, total, chosen object.Value) (object.Value, error) {
	n, k, err := choice(t, total, chosen)
	if err != nil {
		return object.Nil, err
	}
	rest, _ := t.Binary(object.Sub, n, k) // of two ints
	if rest.Sign() < 0 {
		return object.Int(0), nil
	}
	if number.CompareInts(t, rest, k) < 0 {
		k = rest
	}
	count, fits := k.Small()
	if !fits {
		return object.Nil, object.OverflowError.Errorf("min(n - k, k) must not exceed %d", math.MaxInt64)
	}
	if top, ok := n.Small(); ok {
		if ways, ok := combWord(uint64(top), uint64(count)); ok {
			return object.Uint(ways), nil
		}
	}
	ordered, err := falling(t, n, int(count))
	if err != nil {
		return object.Nil, err
	}
	orders, err := falling(t, k, int(count))
	if err != nil {
		return object.Nil, err
	}
	return t.Binary(object.FloorDiv, ordered, orders)
}

// combWord returns n choose k, for k up to n/2, if that fits.
func combWord(n, k uint64) (uint64, bool) {
	ways := uint64(1)
	for i := range k {
		hi, lo := bits.Mul64(ways, n-i)
		if hi > i {
			return 0, false
		}
		ways, _ = bits.Div64(hi, lo, i+1)
	}
	return ways, true
}
