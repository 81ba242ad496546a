package number

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/krait/krait/internal/arith"
	"github.com/krait/krait/internal/object"
)

// Each operator tries operands of one word first, and then allocates its result once.

func bothInts(a, b object.Value) bool { return a.IsInt() && b.IsInt() }

func addWords(x, y word) object.Value {
	switch {
	case x.negative == y.negative:
		lo, hi := bits.Add64(x.magnitude, y.magnitude, 0)
		return fromWords(hi, lo, x.negative)
	case x.magnitude >= y.magnitude:
		return fromWords(0, x.magnitude-y.magnitude, x.negative)
	}
	return fromWords(0, y.magnitude-x.magnitude, y.negative)
}

func intAdd(t *object.Thread, a, b object.Value) (object.Value, error) {
	if x, ok := asWord(a); ok {
		if y, ok := asWord(b); ok {
			return addWords(x, y), nil
		}
	}
	if !bothInts(a, b) {
		return object.NotImplemented, nil
	}
	x, y := views(t, a, b)
	z := resultBig(t, max(size(x), size(y))+1)
	z.V.Add(x, y)
	return z.Finish(), nil
}

func intSub(t *object.Thread, a, b object.Value) (object.Value, error) {
	if x, ok := asWord(a); ok {
		if y, ok := asWord(b); ok {
			return addWords(x, word{y.magnitude, !y.negative}), nil
		}
	}
	if !bothInts(a, b) {
		return object.NotImplemented, nil
	}
	x, y := views(t, a, b)
	z := resultBig(t, max(size(x), size(y))+1)
	z.V.Sub(x, y)
	return z.Finish(), nil
}

func intMul(t *object.Thread, a, b object.Value) (object.Value, error) {
	if x, ok := asWord(a); ok {
		if y, ok := asWord(b); ok {
			hi, lo := bits.Mul64(x.magnitude, y.magnitude)
			return fromWords(hi, lo, x.negative != y.negative), nil
		}
	}
	if !bothInts(a, b) {
		return object.NotImplemented, nil
	}
	x, y := views(t, a, b)
	if err := CheckBits(t, size(x)+size(y), 64); err != nil {
		return object.Nil, err
	}
	if p := piecewise(t, size(x), size(y)); p != nil {
		z := p.Mul(x, y)
		return object.Big(z), p.Err
	}
	z := resultBig(t, size(x)+size(y))
	z.V.Mul(x, y)
	return z.Finish(), nil
}

// smallDivision returns operands that arith.FloorDiv and arith.Mod accept.
func smallDivision(a, b object.Value) (x, y int64, ok bool) {
	x, smallA := a.Small()
	y, smallB := b.Small()
	return x, y, smallA && smallB && y != 0 && x != math.MinInt64
}

func intFloorDiv(t *object.Thread, a, b object.Value) (object.Value, error) {
	if x, y, ok := smallDivision(a, b); ok {
		return object.Int(arith.FloorDiv(x, y)), nil
	}
	if !bothInts(a, b) {
		return object.NotImplemented, nil
	}
	x, y := views(t, a, b)
	switch {
	case y.Sign() == 0:
		return object.Nil, object.ZeroDivisionError.Exception("integer division or modulo by zero")
	case x.IsUint64() && y.IsUint64():
		return object.Uint(x.Uint64() / y.Uint64()), nil
	case x.Sign() > 0 && y.Sign() > 0:
		if q, ok := shortQuotient(x, y); ok {
			return object.Uint(q), nil
		}
	}
	q := resultBig(t, size(x)-size(y)+2)
	if err := floorDivMod(t, &q.V, &t.Bigs[2], x, y); err != nil {
		return object.Nil, err
	}
	return q.Finish(), nil
}

func intMod(t *object.Thread, a, b object.Value) (object.Value, error) {
	if x, y, ok := smallDivision(a, b); ok {
		return object.Int(arith.Mod(x, y)), nil
	}
	if !bothInts(a, b) {
		return object.NotImplemented, nil
	}
	x, y := views(t, a, b)
	switch {
	case y.Sign() == 0:
		return object.Nil, object.ZeroDivisionError.Exception("integer modulo by zero")
	case y.IsUint64():
		r := remainder(x, y.Uint64())
		if x.Sign() < 0 && r != 0 {
			r = y.Uint64() - r
		}
		return object.Uint(r), nil
	case size(y) == 2 && y.Sign() > 0 && y.Bits()[0] == 0 && y.Bits()[1] == 1: // 2**64
		return object.Uint(lowWord(x)), nil
	case x.Sign()*y.Sign() >= 0 && x.CmpAbs(y) < 0:
		return a.ExactInt(), nil
	}
	// Dividing takes the room of x, which a long-lived remainder should not keep.
	q, r := &t.Bigs[2], &t.Bigs[3]
	if err := floorDivMod(t, q, r, x, y); err != nil {
		return object.Nil, err
	}
	return copyBig(r), nil
}

func copyBig(x *big.Int) object.Value {
	z := newBig(size(x))
	z.V.Set(x)
	return z.Finish()
}

func intDivMod(t *object.Thread, a, b object.Value) (object.Value, error) {
	if x, y, ok := smallDivision(a, b); ok {
		return object.TupleOf(object.Int(arith.FloorDiv(x, y)), object.Int(arith.Mod(x, y))), nil
	}
	if !bothInts(a, b) {
		return object.NotImplemented, nil
	}
	x, y := views(t, a, b)
	if y.Sign() == 0 {
		return object.Nil, object.ZeroDivisionError.Exception("integer division or modulo by zero")
	}
	q, r := newBig(size(x)-size(y)+2), &t.Bigs[2]
	if err := floorDivMod(t, &q.V, r, x, y); err != nil {
		return object.Nil, err
	}
	return object.TupleOf(q.Finish(), copyBig(r)), nil
}

func intTrueDiv(t *object.Thread, a, b object.Value) (object.Value, error) {
	if x, y, ok := smallDivision(a, b); ok {
		return object.Float(arith.TrueDiv(x, y)), nil
	}
	if !bothInts(a, b) {
		return object.NotImplemented, nil
	}
	x, y := views(t, a, b)
	if y.Sign() == 0 {
		return object.Nil, object.ZeroDivisionError.Exception("division by zero")
	}
	if size(x) == 1 && y.Sign() > 0 && y.BitLen() < 1000 && int(y.TrailingZeroBits()) == y.BitLen()-1 {
		// How random bits become a fraction. Scaling by a power of two is exact.
		return object.Float(math.Ldexp(float64(x.Bits()[0])*float64(x.Sign()), 1-y.BitLen())), nil
	}
	f, ok := arith.BigTrueDiv(x, y)
	if !ok {
		return object.Nil, object.OverflowError.Exception("integer division result too large for a float")
	}
	return object.Float(f), nil
}

// shiftCount returns a count that is not negative, clamped to an int.
func shiftCount(v object.Value) (int, error) {
	if v.Sign() < 0 {
		return 0, object.ValueError.Exception("negative shift count")
	}
	if n, ok := v.Int64(); ok {
		return int(n), nil
	}
	return math.MaxInt, nil
}

func intLshift(t *object.Thread, a, b object.Value) (object.Value, error) {
	if n, ok := b.Small(); ok && uint64(n) <= 64 {
		if x, ok := asWord(a); ok {
			return fromWords(x.magnitude>>(64-n), x.magnitude<<n, x.negative), nil
		}
	}
	if !bothInts(a, b) {
		return object.NotImplemented, nil
	}
	n, err := shiftCount(b)
	switch {
	case err != nil:
		return object.Nil, err
	case a.Sign() == 0:
		return object.Int(0), nil
	case n == math.MaxInt && b.Big().BitLen() > 66:
		return object.Nil, object.OverflowError.Exception("too many digits in integer")
	}
	if err := CheckBits(t, n, 1); err != nil {
		return object.Nil, err
	}
	x := view(a, &t.Bigs[0])
	z := newBig(size(x) + n/64 + 1)
	z.V.Lsh(x, uint(n))
	return z.Finish(), nil
}

func intRshift(t *object.Thread, a, b object.Value) (object.Value, error) {
	if !bothInts(a, b) {
		return object.NotImplemented, nil
	}
	n, err := shiftCount(b)
	if err != nil {
		return object.Nil, err
	}
	if i, ok := a.Small(); ok {
		return object.Int(i >> n), nil
	}
	if u, ok := a.Wide(); ok {
		return object.Uint(u >> n), nil
	}
	x := view(a, &t.Bigs[0])
	if x.Sign() > 0 && x.BitLen()-n <= 64 {
		return object.Uint(wordAt(x.Bits(), n)), nil
	}
	z := newBig(size(x) - n/64 + 1)
	z.V.Rsh(x, uint(n))
	return z.Finish(), nil
}

// lowBits returns the last 64 bits of any int in two's complement.
func lowBits(v object.Value) uint64 {
	if b := v.BigInt(); b != nil {
		return lowWord(&b.V)
	}
	return v.Payload()
}

func intAnd(t *object.Thread, a, b object.Value) (object.Value, error) {
	if !bothInts(a, b) {
		return object.NotImplemented, nil
	}
	_, masksA := natural(b)
	if _, masksB := natural(a); masksA || masksB {
		return object.Uint(lowBits(a) & lowBits(b)), nil
	}
	if x, y, ok := bothInt64(a, b); ok {
		return object.Int(x & y), nil
	}
	x, y := views(t, a, b)
	words := max(size(x), size(y)) + 1
	if x.Sign() > 0 && y.Sign() > 0 {
		words = min(size(x), size(y))
	}
	z := newBig(words)
	z.V.And(x, y)
	return z.Finish(), nil
}

func bothInt64(a, b object.Value) (x, y int64, ok bool) {
	x, fitsA := a.Int64()
	y, fitsB := b.Int64()
	return x, y, fitsA && fitsB
}

func bothNatural(a, b object.Value) (x, y uint64, ok bool) {
	x, fitsA := natural(a)
	y, fitsB := natural(b)
	return x, y, fitsA && fitsB
}

func intOr(t *object.Thread, a, b object.Value) (object.Value, error) {
	if x, y, ok := bothNatural(a, b); ok {
		return object.Uint(x | y), nil
	}
	if x, y, ok := bothInt64(a, b); ok {
		return object.Int(x | y), nil
	}
	return bitwise(t, a, b, (*big.Int).Or), nil
}

func intXor(t *object.Thread, a, b object.Value) (object.Value, error) {
	if x, y, ok := bothNatural(a, b); ok {
		return object.Uint(x ^ y), nil
	}
	if x, y, ok := bothInt64(a, b); ok {
		return object.Int(x ^ y), nil
	}
	return bitwise(t, a, b, (*big.Int).Xor), nil
}

func bitwise(t *object.Thread, a, b object.Value, op func(z, x, y *big.Int) *big.Int) object.Value {
	if !bothInts(a, b) {
		return object.NotImplemented
	}
	x, y := views(t, a, b)
	z := resultBig(t, max(size(x), size(y))+1)
	op(&z.V, x, y)
	return z.Finish()
}

func intPow(t *object.Thread, a, b object.Value) (object.Value, error) {
	if x, n, ok := bothInt64(a, b); ok {
		if r, ok := arith.Pow(x, n); ok {
			return object.Int(r), nil
		}
	}
	switch {
	case !bothInts(a, b):
		return object.NotImplemented, nil
	case b.Sign() < 0:
		return floatPow(t, a, b)
	}
	x, y := views(t, a, b)
	if x.BitLen() <= 1 { // for 0, 1 and -1, only a huge exponent's parity matters
		return intPow(t, a, object.Int(2+int(y.Bit(0))))
	}
	n, _ := shiftCount(b)
	if err := CheckBits(t, n, x.BitLen()-1); err != nil {
		return object.Nil, err
	}
	// The factors of two become one shift.
	twos := x.TrailingZeroBits()
	odd := t.Bigs[2].Rsh(x, twos)
	half := (odd.BitLen() - 1) * n / 128
	z, err := exp(t, odd, y, nil, half, half)
	if err != nil {
		return object.Nil, err
	}
	return object.Big(z.Lsh(z, twos*uint(n))), nil
}

func intPower(t *object.Thread, a, b, modulus object.Value) (object.Value, error) {
	switch {
	case modulus.Absent():
		return intPow(t, a, b)
	case !bothInts(a, b) || !modulus.IsInt():
		return object.NotImplemented, nil
	case modulus.Sign() == 0:
		return object.Nil, object.ValueError.Exception("pow() 3rd argument cannot be 0")
	}
	if n, m, ok := bothNatural(b, modulus); ok {
		base, _ := intMod(t, a, modulus) // the modulus is one word, and not zero
		return object.Uint(arith.PowMod(base.Payload(), n, m)), nil
	}
	m := new(big.Int).Abs(modulus.Big())
	z := new(big.Int)
	if err := floorDivMod(t, new(big.Int), z, a.Big(), m); err != nil {
		return object.Nil, err
	}
	if b.Sign() < 0 && z.ModInverse(z, m) == nil {
		return object.Nil, object.ValueError.Exception("base is not invertible for the given modulus")
	}
	power := new(big.Int).Abs(b.Big())
	z, err := exp(t, z, power, m, size(m)+2, size(m)*power.BitLen()/4)
	if err != nil {
		return object.Nil, err
	}
	if modulus.Sign() < 0 && z.Sign() != 0 {
		z.Sub(z, m)
	}
	return object.Big(z), nil
}

func intNeg(_ *object.Thread, v object.Value) (object.Value, error) {
	if x, ok := asWord(v); ok {
		return fromWords(0, x.magnitude, !x.negative), nil
	}
	z := new(object.BigInt)
	if z.V.SetBits(v.Big().Bits()); v.Sign() > 0 { // digits never change, so they can be shared
		z.V.Neg(&z.V)
	}
	return z.Finish(), nil
}

func intAbs(t *object.Thread, v object.Value) (object.Value, error) {
	if v.Sign() < 0 {
		return intNeg(t, v)
	}
	return v.ExactInt(), nil
}

func intInvert(t *object.Thread, v object.Value) (object.Value, error) {
	return intSub(t, object.Int(-1), v)
}

// CompareInts returns -1, 0 or 1 as a is below, equal to or above b.
func CompareInts(t *object.Thread, a, b object.Value) int {
	x, y := views(t, a, b)
	return x.Cmp(y)
}

func intCompare(t *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	if !b.IsInt() {
		return object.NotImplemented, nil
	}
	return object.Bool(op.Holds(CompareInts(t, a, b))), nil
}

func intHash(t *object.Thread, v object.Value) (int64, error) {
	if i, ok := v.Int64(); ok {
		return arith.HashInt(i), nil
	}
	return arith.HashBig(view(v, &t.Bigs[0])), nil
}
