package object

import (
	"math"
	"math/big"
)

// BigInt is an int below -2**63 or from 2**64 up, or any instance of a subclass of int.
type BigInt struct {
	Header
	V big.Int
}

// bigShape sets exact big ints apart from the tagged ones.
var bigShape = &Shape{Kind: KindInt, Exact: KindInt}

// Int returns an int.
func Int[T ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32](i T) Value {
	return Value{&intTag, uint64(int64(i))}
}

// Uint returns an int.
func Uint(u uint64) Value {
	if u > math.MaxInt64 {
		return Value{&wideTag, u}
	}
	return Value{&intTag, u}
}

// Big returns an int, which takes over x's digits.
func Big(x *big.Int) Value {
	if v, ok := tagged(x); ok {
		return v
	}
	return (&BigInt{Header{bigShape}, *x}).Value()
}

// Finish returns the exact int held by b, a BigInt that the caller allocated and computed into.
func (b *BigInt) Finish() Value {
	if v, ok := tagged(&b.V); ok {
		return v
	}
	b.shape = bigShape
	return b.Value()
}

func tagged(x *big.Int) (Value, bool) {
	switch {
	case len(x.Bits()) > 1:
		return Nil, false
	case x.IsInt64():
		return Int(x.Int64()), true
	case x.IsUint64():
		return Uint(x.Uint64()), true
	}
	return Nil, false
}

// Small returns the value of an exact int that fits an int64. It is the quickest test.
func (v Value) Small() (int64, bool) { return int64(v.n), v.p == &intTag }

// Wide returns the value of an exact int from 2**63 up to 2**64.
func (v Value) Wide() (uint64, bool) { return v.n, v.p == &wideTag }

// IsInt reports whether v is an int of any size, a bool or an instance of a subclass.
func (v Value) IsInt() bool { k := v.Kind(); return k == KindInt || k == KindBool }

// Int64 returns the value of anything that IsInt, if it fits.
func (v Value) Int64() (int64, bool) {
	if v.p == &intTag || v.p == &boolTag {
		return int64(v.n), true
	}
	if b := v.BigInt(); b != nil && b.V.IsInt64() {
		return b.V.Int64(), true
	}
	return 0, false
}

// BigInt returns v if it is an int on the heap, and otherwise nil.
func (v Value) BigInt() *BigInt {
	if v.p == &intTag || v.p == &wideTag {
		return nil
	}
	return ofKind[BigInt](v, KindInt)
}

// Big returns the value of anything that IsInt. The result must not be changed.
func (v Value) Big() *big.Int {
	switch v.p {
	case &intTag, &boolTag:
		return big.NewInt(int64(v.n))
	case &wideTag:
		return new(big.Int).SetUint64(v.n)
	}
	return &As[BigInt](v).V
}

// ExactInt returns the value of anything that IsInt as an exact int.
func (v Value) ExactInt() Value {
	switch {
	case v.p == &boolTag:
		return Value{&intTag, v.n}
	case v.Exact() == KindInt:
		return v
	}
	return Big(v.Big())
}

// Sign returns -1, 0 or 1 for anything that IsInt.
func (v Value) Sign() int {
	if b := v.BigInt(); b != nil {
		return b.V.Sign()
	}
	switch {
	case v.n == 0:
		return 0
	case v.p == &intTag && int64(v.n) < 0:
		return -1
	}
	return 1
}

func sameBig(v, w Value) bool { return As[BigInt](v).V.Cmp(&As[BigInt](w).V) == 0 }
