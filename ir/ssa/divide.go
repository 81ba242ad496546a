package ssa

import "math/bits"

// smallDividend, in the Bits of a DivU or a RemU, says that the dividend is below 1<<63.
const smallDividend = 1

// reduceDivisions replaces division by a constant with multiplication by its scaled
// reciprocal, as Granlund and Montgomery describe.
func reduceDivisions(f *Func) {
	for _, b := range f.Blocks {
		b.rewrite(func(v *Value) {
			if v.Op < Div || v.Op > RemU {
				return
			}
			if divisor := v.Args[1].Resolved(); divisor.IsConst() && divisor.Int() > 1 {
				v.ReplaceWith(b.divide(v, divisor))
			}
		})
	}
}

func (b *Block) divide(v, divisor *Value) *Value {
	x, d := v.Args[0], divisor.Bits
	with := func(op Op, x *Value, k uint64) *Value { return b.Binary(op, x, b.Func.ConstBits(Int, k)) }
	log := uint64(bits.Len64(d - 1)) // rounded up
	reciprocal, _ := bits.Div64(1<<(log-1), 0, d)
	var quotient *Value
	switch {
	case v.Op == Div || v.Op == Rem:
		scaled := b.Binary(Add, with(MulHi, x, reciprocal+1), x)
		quotient = b.Binary(Sub, with(Sar, scaled, log-1), with(Sar, x, 63))
	case d == 1<<log && v.Op == RemU:
		return with(And, x, d-1)
	case d == 1<<log:
		return with(Shr, x, log)
	case v.Bits == smallDividend:
		quotient = with(Shr, with(MulHiU, x, reciprocal+1), log-1)
	default:
		// The reciprocal has 65 bits.
		low, _ := bits.Div64(1<<log-d, 0, d)
		high := with(MulHiU, x, low+1)
		quotient = with(Shr, b.Binary(Add, with(Shr, b.Binary(Sub, x, high), 1), high), log-1)
	}
	if v.Op == Div || v.Op == DivU {
		return quotient
	}
	return b.Binary(Sub, x, b.Binary(Mul, quotient, divisor))
}
