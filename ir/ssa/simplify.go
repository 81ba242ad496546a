package ssa

import (
	"math"
	"math/bits"
)

// simplify puts values in the forms that machines have instructions for:
// constants on the right, tests fused with what they test, and as much of each
// address as possible in the load or store.
func simplify(f *Func) {
	s := simplifier{f: f}
	for _, b := range f.Blocks {
		s.block, s.doubled = b, [len(s.doubled)]*Value{}
		b.rewrite(s.value)
		s.value(b.Control)
	}
}

type simplifier struct {
	f     *Func
	block *Block // new values go at its end, before the value in hand
	// doubled remembers some of the block's doubled indexes, by the index's ID.
	doubled [8]*Value
}

func (s *simplifier) value(v *Value) {
	for i, arg := range v.Args {
		if arg.Op == Copy {
			v.Args[i] = arg.Resolved()
		}
	}
	switch {
	case v.Op.Is(Conditional):
		s.condition(v)
	case v.Op == Load || v.Op == Store:
		s.access(v)
	case v.Op == FloatBits && v.Args[0].Op == FloatFromBits, v.Op == FloatFromBits && v.Args[0].Op == FloatBits:
		v.ReplaceWith(v.Args[0].Args[0])
	case v.Op == FloatFromBits && v.Args[0].Op == Load && v.Args[0].Width == I64:
		s.loadAsFloat(v)
	case ops[v.Op].fold != nil:
		s.arithmetic(v)
	}
}

func isKnown(v *Value) bool { return v.Op == Const || v.Op == FrameSize }

func (s *simplifier) condition(v *Value) {
	for {
		x, y := v.Args[0], v.Args[1]
		if isKnown(x) && !isKnown(y) {
			x, y, v.Cond = y, x, v.Cond.Swapped()
			v.Args[0], v.Args[1] = x, y
		}
		if v.Cond != Eq && v.Cond != Ne || !y.IsConst() {
			return
		}
		var whenTrue Cond
		switch {
		case x.Op == Compare && y.Bits <= 1:
			whenTrue = x.Cond
		case x.Op == And && y.Bits == 0:
			whenTrue = AnyBits
		default:
			return
		}
		if (v.Cond == Ne) != (y.Bits == 0) {
			whenTrue = whenTrue.Negated()
		}
		v.Cond, v.Args[0], v.Args[1] = whenTrue, x.Args[0], x.Args[1]
	}
}

func (s *simplifier) arithmetic(v *Value) {
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	if x.IsConst() && y.IsConst() {
		if result, ok := v.Op.Fold(x.Bits, y.Bits); ok {
			v.ReplaceWith(s.f.ConstBits(v.Type, result))
		}
		return
	}
	if v.Op.Is(Commutative) && (x.IsConst() || isKnown(x) && !isKnown(y)) {
		x, y = y, x
		v.Args[0], v.Args[1] = x, y
	}
	switch {
	case !y.IsConst():
	case x.Op == FrameSize:
		s.frameSize(v, x, y.Bits)
	case y.Bits == 0 && (v.Op == Add || v.Op == Sub || v.Op >= Or && v.Op <= Sar):
		v.ReplaceWith(x)
	case v.Op == Mul && bits.OnesCount64(y.Bits) == 1:
		v.Op, v.Args[1] = Shl, s.f.ConstInt(int64(bits.TrailingZeros64(y.Bits)))
	case v.Op == FDiv && y.Bits<<12 == 0 && math.Abs(y.Float()) > 0x1p-1000 && math.Abs(y.Float()) < 0x1p1000:
		// The reciprocal of a power of two is exact.
		v.Op, v.Args[1] = FMul, s.f.ConstFloat(1/y.Float())
	}
}

func (s *simplifier) frameSize(v, size *Value, k uint64) {
	plus, _ := v.Op.Fold(size.Bits, k)
	scale, _ := v.Op.Fold(uint64(size.Offset), k)
	switch {
	case v.Op == Add || v.Op == Sub:
		v.ReplaceWith(s.f.scaledFrameSize(size.Offset, plus))
	case (v.Op == Mul || v.Op == Shl) && scale <= 256:
		v.ReplaceWith(s.f.scaledFrameSize(int32(scale), plus))
	}
}

// loadAsFloat reads a float straight into a float register, if memory cannot have
// changed since its bits were loaded.
func (s *simplifier) loadAsFloat(v *Value) {
	load, earlier := v.Args[0], s.block.Values
	for i := len(earlier) - 1; i >= max(0, len(earlier)-16); i-- {
		if earlier[i] == load {
			v.Op, v.Width = Load, F64
			v.setAddress(load.Address())
			return
		}
		if earlier[i].Op == Store || earlier[i].Op.Is(Calls) {
			return
		}
	}
}

func (s *simplifier) access(v *Value) {
	if v.Op == Store && v.Width == I64 && v.Args[0].Op == FloatBits {
		v.Width, v.Args[0] = F64, v.Args[0].Args[0]
	}
	a := v.Address()
	for a.absorb() {
	}
	if a.Index != nil && a.Scale == 16 && a.Index.Op != FrameSize {
		// No machine scales by 16, and both words of a slot can share the doubling.
		cached := &s.doubled[int(a.Index.ID)%len(s.doubled)]
		if *cached == nil || (*cached).Args[0] != a.Index {
			*cached = s.block.Binary(Add, a.Index, a.Index)
		}
		a.Index, a.Scale = *cached, 8
	}
	v.setAddress(a)
}

// absorb moves one step of the computation of a's operands into a.
func (a *Address) absorb() bool {
	base, index := a.Base, a.Index
	switch {
	case index != nil && index.IsConst() && a.displace(index.Int(), a.Scale):
		a.Index = nil
	case base.Op == AddPtr && base.Args[1].IsConst() && a.displace(base.Args[1].Int(), 1):
		a.Base = base.Args[0]
	case base.Op == AddPtr && index == nil:
		a.Base, a.Index, a.Scale = base.Args[0], base.Args[1], 1
	case index != nil && index.Op == Add && index.Args[1].IsConst() && a.displace(index.Args[1].Int(), a.Scale):
		a.Index = index.Args[0]
	case index != nil && index.Op == Shl && index.Args[1].IsConst() && index.Args[1].Bits <= 4 && int(a.Scale)<<index.Args[1].Bits <= 16:
		a.Index, a.Scale = index.Args[0], a.Scale<<index.Args[1].Bits
	default:
		return false
	}
	return true
}

// displace adds n×scale to the offset, if the sum fits.
func (a *Address) displace(n int64, scale uint8) bool {
	sum := int64(a.Offset) + n*int64(scale)
	if n != int64(int32(n)) || sum != int64(int32(sum)) {
		return false
	}
	a.Offset = int32(sum)
	return true
}
