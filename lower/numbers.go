package lower

import (
	"math"
	"math/bits"

	"github.com/krait/krait/internal/arith"
	"github.com/krait/krait/internal/libm"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/ops"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/ir/ssa"
)

const numbers = ir.Int | ir.Float | ir.Bool

func (b *builder) lowerBinary() {
	in, op := b.in, object.BinaryOp(b.in.Mode)
	x, y := b.get(in.A), b.get(in.B)
	xs, ys := b.kinds(x, in.Seen[0]), b.kinds(y, in.Seen[1])
	switch {
	case b.foldBinary(op, x, y):
	case op == object.Add && xs&ir.Str != 0 && ys&ir.Str != 0:
		b.concatStrs()
	case op == object.Add && xs == ir.Tuple && ys == ir.Tuple:
		b.concatTuples()
	case xs.Within(ir.Instance | ir.Other):
		b.special()
	case (xs|ys|in.Seen[2])&(ir.Wide|ir.Big) != 0 && xs.Within(ir.AnyInt) && ys.Within(ir.AnyInt):
		b.wideArithmetic(op, x, y)
	case in.Seen[2]&ir.Other != 0 || xs&numbers == 0 || ys&numbers == 0: // a NaN is Other
		b.general()
	default:
		b.dispatch(x, in.Seen[0], numbers, func(x val, _ ir.Kinds) {
			b.dispatch(b.get(in.B), in.Seen[1], numbers, func(y val, _ ir.Kinds) {
				if x.tag() == floatTag || y.tag() == floatTag {
					b.floatArithmetic(op, b.toFloat(x), b.toFloat(y))
				} else {
					b.intArithmetic(op, x, y)
				}
			})
		})
	}
}

// foldBinary computes an operator on two constant numbers now, unless that could take long.
func (b *builder) foldBinary(op object.BinaryOp, x, y val) bool {
	first, ok := x.value()
	second, also := y.value()
	if !ok || !also || first.OnHeap() || second.OnHeap() || first.IsNone() || second.IsNone() {
		return false
	}
	if n, small := second.Small(); (op == object.Pow || op == object.Lshift) && second.IsInt() && (!small || n > 64) {
		return false
	}
	result, err := ops.Binary(b.t, op, first, second)
	if err != nil || result.OnHeap() && !result.IsInt() {
		return false
	}
	b.give(b.constant(result))
	return true
}

func (b *builder) toFloat(v val) *ssa.Value {
	if v.n.Type == ssa.Float {
		return v.n
	}
	return b.op(ssa.IntToFloat, v.n, nil)
}

// exactFloat converts an int that a float can hold exactly, and guards against any other.
func (b *builder) exactFloat(v val) *ssa.Value {
	if v.n.Type != ssa.Float {
		b.guard(test{ssa.LeU, b.opWith(ssa.Add, v.n, 1<<53), b.word(1 << 54)})
	}
	return b.toFloat(v)
}

var (
	floatModHelper      = ssa.NewHelper(arith.FloatMod)
	floatFloorDivHelper = ssa.NewHelper(arith.FloatFloorDiv)
	floatPowHelper      = ssa.NewHelper(libm.Pow)
)

func (b *builder) floatArithmetic(op object.BinaryOp, x, y *ssa.Value) {
	if op == object.TrueDiv || op == object.FloorDiv || op == object.Mod {
		b.guard(test{ssa.FNe, y, b.Func.ConstFloat(0)})
	}
	var result *ssa.Value
	switch op {
	case object.Add:
		result = b.op(ssa.FAdd, x, y)
	case object.Sub:
		result = b.op(ssa.FSub, x, y)
	case object.Mul:
		result = b.op(ssa.FMul, x, y)
	case object.TrueDiv:
		if fraction, exponent := math.Frexp(y.Float()); y.IsConst() && fraction == 0.5 && exponent > -1000 && exponent < 1000 {
			result = b.op(ssa.FMul, x, b.Func.ConstFloat(1/y.Float()))
		} else {
			result = b.op(ssa.FDiv, x, y)
		}
	case object.Mod:
		result, _ = b.callQuietly(floatModHelper, x, y)
	case object.FloorDiv:
		result, _ = b.callQuietly(floatFloorDivHelper, x, y)
	case object.Pow:
		if y.IsConst() && y.Float() == 2 {
			result = b.op(ssa.FMul, x, x)
		} else {
			result, _ = b.callQuietly(floatPowHelper, x, y)
		}
		b.guardFinite(result) // the rest are errors, or complex
	default:
		b.general()
		return
	}
	b.give(b.float(result))
}

func (b *builder) guardFinite(x *ssa.Value) {
	b.guard(test{ssa.FLt, b.op(ssa.FAbs, x, nil), b.Func.ConstFloat(math.Inf(1))})
}

var (
	bitwiseOps  = map[object.BinaryOp]ssa.Op{object.And: ssa.And, object.Or: ssa.Or, object.Xor: ssa.Xor}
	checkedOps  = map[object.BinaryOp]ssa.Op{object.Add: ssa.AddChecked, object.Sub: ssa.SubChecked, object.Mul: ssa.MulChecked}
	wrappingOps = map[object.BinaryOp]ssa.Op{
		object.Add: ssa.Add, object.Sub: ssa.Sub, object.Mul: ssa.Mul, object.Lshift: ssa.Shl,
		object.And: ssa.And, object.Or: ssa.Or, object.Xor: ssa.Xor,
	}
)

// intArithmetic handles small ints and bools.
func (b *builder) intArithmetic(op object.BinaryOp, first, second val) {
	x, y := first.n, second.n
	switch op {
	case object.Add, object.Sub, object.Mul:
		b.give(b.int(b.op(checkedOps[op], x, y)))
	case object.And, object.Or, object.Xor:
		if first.tag() == boolTag && second.tag() == boolTag {
			b.give(b.bool(b.op(bitwiseOps[op], x, y)))
		} else {
			b.give(b.int(b.op(bitwiseOps[op], x, y)))
		}
	case object.FloorDiv:
		quotient, _ := b.divide(x, y)
		b.give(b.int(quotient))
	case object.Mod:
		_, remainder := b.divide(x, y)
		b.give(b.int(remainder))
	case object.TrueDiv:
		b.floatArithmetic(op, b.exactFloat(first), b.exactFloat(second))
	case object.Lshift:
		b.guardShift(y)
		shifted := b.op(ssa.Shl, x, y)
		b.guardFor(Overflow, test{ssa.Eq, b.op(ssa.Sar, shifted, y), x})
		b.give(b.int(shifted))
	case object.Rshift:
		b.guard(test{ssa.Ge, y, b.word(0)})
		b.give(b.int(b.op(ssa.Sar, x, b.choose(test{ssa.Lt, y, b.word(63)}, y, b.word(63)))))
	case object.Pow:
		if !y.IsConst() || y.Int() < 1 || y.Int() > 4 {
			b.general()
			return
		}
		power := x
		for range y.Int() - 1 {
			power = b.op(ssa.MulChecked, power, x)
		}
		b.give(b.int(power))
	default:
		b.general()
	}
}

func (b *builder) guardShift(count *ssa.Value) { b.guard(test{ssa.LtU, count, b.word(64)}) }

func isPowerOfTwo(y *ssa.Value) bool {
	return y.IsConst() && y.Int() > 0 && bits.OnesCount64(y.Bits) == 1
}

// divide rounds down. It guards against a divisor that is not positive.
func (b *builder) divide(x, y *ssa.Value) (quotient, remainder *ssa.Value) {
	if isPowerOfTwo(y) {
		return b.opWith(ssa.Sar, x, int64(bits.TrailingZeros64(y.Bits))), b.opWith(ssa.And, x, y.Int()-1)
	}
	if b.guard(test{ssa.Gt, y, b.word(0)}); b.dead() {
		return x, x
	}
	// For a negative x, ^x is not negative and the quotient is ^(^x / y).
	sign := b.opWith(ssa.Sar, x, 63)
	quotient = b.op(ssa.Xor, b.op(ssa.Div, b.op(ssa.Xor, x, sign), y), sign)
	return quotient, b.op(ssa.Sub, x, b.op(ssa.Mul, quotient, y))
}

// integer is an int of which the low 64 bits are at hand.
type integer struct {
	val
	low   *ssa.Value
	width width
}

// maxPendingDepth keeps a pending int small enough that computing it cannot fail.
const maxPendingDepth = 6

func (i integer) depth() int {
	if i.width != pendingWidth {
		return 0
	}
	return i.obj.depth
}

type width uint8

const (
	signedWord width = iota
	unsignedWord
	pendingWidth
)

// asInteger guards that v fits a word, signed or not, unless it is pending.
func (b *builder) asInteger(v val, seen ir.Kinds) (integer, bool) {
	switch kinds := b.kinds(v, seen); {
	case v.obj != nil && v.obj.layout == pendingInt:
		return integer{v, b.state(v.obj).values[2].n, pendingWidth}, true
	case v.isUnsigned():
		return integer{v, v.n, unsignedWord}, true
	case kinds == ir.Int || v.tag() == boolTag:
		if v.tag() != boolTag {
			v = b.expectTag(v, intTag)
		}
		return integer{v, v.n, signedWord}, true
	case kinds.Within(ir.Int | ir.Wide):
		b.guardFor(TypeChanged, test{ssa.Eq, v.p, b.unsignedTag(v.n)})
		return integer{b.replace(v, b.unsigned(v.n)), v.n, unsignedWord}, true
	}
	return integer{}, false
}

// asUnsigned guards that a word is not negative.
func (b *builder) asUnsigned(x integer) *ssa.Value {
	if x.width == signedWord {
		b.guard(test{ssa.Ge, x.low, b.word(0)})
	}
	return x.low
}

var mulModHelper = ssa.NewHelper(func(x, y, modulus uint64) uint64 {
	high, low := bits.Mul64(x, y)
	return bits.Rem64(high, low, modulus)
})

// wideArithmetic handles the ints of hashes and random generators, which outgrow a word only to be
// cut down again. Sums, products and shifts stay pending, and a mask takes their low bits.
func (b *builder) wideArithmetic(op object.BinaryOp, first, second val) {
	x, ok := b.asInteger(first, b.in.Seen[0])
	if modulus, _ := second.value(); ok && op == object.Mod && isTwoToThe64(modulus) {
		b.give(b.unsigned(x.low))
		return
	}
	y, also := b.asInteger(b.get(b.in.B), b.in.Seen[1])
	if op == object.And && y.width > x.width {
		x, y = y, x
	}
	switch widest := max(x.width, y.width); {
	case !ok || !also || b.dead():
		b.bigArithmetic(op)
	case widest == signedWord && (bitwiseOps[op] != 0 || wrappingOps[op] == 0):
		b.intArithmetic(op, x.val, y.val)
	case op == object.And && y.width == signedWord && (x.width == pendingWidth || y.low.IsConst() && y.low.Int() >= 0):
		b.give(b.int(b.op(ssa.And, x.low, b.asUnsigned(y))))
	case op == object.And && (x.width == unsignedWord || y.width == unsignedWord):
		b.give(b.unsigned(b.op(ssa.And, x.low, y.low)))
	case bitwiseOps[op] != 0 && widest == unsignedWord:
		b.give(b.unsigned(b.op(bitwiseOps[op], b.asUnsigned(x), b.asUnsigned(y))))
	case op == object.Mod && y.width != pendingWidth && y.low.IsConst() && bits.OnesCount64(y.low.Bits) == 1 && y.val.tag() != nil:
		b.give(b.int(b.op(ssa.And, x.low, b.opWith(ssa.Sub, b.asUnsigned(y), 1))))
	case op == object.Mod && x.width == pendingWidth && x.obj.op == object.Mul && y.width == signedWord:
		b.productModulo(x, y)
	case widest == pendingWidth && wrappingOps[op] == 0 || op == object.Lshift && y.width != signedWord:
		b.general()
	case op == object.Rshift && y.width == signedWord:
		b.guardShift(y.low)
		if shifted := b.op(ssa.Shr, x.low, y.low); y.low.IsConst() && y.low.Bits > 0 {
			b.give(b.int(shifted))
		} else {
			b.give(b.unsigned(shifted))
		}
	case op == object.Mod || op == object.FloorDiv:
		b.guard(test{ssa.Ne, y.low, b.word(0)})
		b.give(b.unsigned(b.op(map[bool]ssa.Op{true: ssa.RemU, false: ssa.DivU}[op == object.Mod], b.asUnsigned(x), b.asUnsigned(y))))
	case wrappingOps[op] != 0 && max(x.depth(), y.depth()) < maxPendingDepth:
		if op == object.Lshift {
			b.guardShift(y.low)
		}
		pending := b.newVirtual(pendingInt, nil, x.val, y.val, b.int(b.op(wrappingOps[op], x.low, y.low)))
		pending.obj.op, pending.obj.depth = op, 1+max(x.depth(), y.depth())
		b.give(pending)
	default:
		b.general()
	}
}

func isTwoToThe64(v object.Value) bool {
	return !v.IsNil() && v.Exact() == object.KindInt && v.Sign() > 0 && v.Big().BitLen() == 65 && v.Big().TrailingZeroBits() == 64
}

func (b *builder) productModulo(product, modulus integer) {
	var factors [2]*ssa.Value
	for i, factor := range b.state(product.obj).values[:2] {
		if factor.tag() != intTag && !factor.isUnsigned() {
			b.general()
			return
		}
		if factors[i] = factor.n; factor.tag() == intTag {
			b.guard(test{ssa.Ge, factor.n, b.word(0)})
		}
	}
	b.guard(test{ssa.Gt, modulus.low, b.word(0)})
	remainder, _ := b.callQuietly(mulModHelper, factors[0], factors[1], modulus.low)
	b.give(b.int(remainder))
}

func (b *builder) lowerUnary() { b.unary(object.UnaryOp(b.in.Mode), b.get(b.in.A), b.in.Seen[0]) }

func (b *builder) unary(op object.UnaryOp, v val, seen ir.Kinds) {
	if op == object.Abs {
		b.callSpecialOf(v, object.UnaryNames[op])
	}
	b.dispatchOr(v, seen, ir.Int|ir.Float, func(v val, kind ir.Kinds) {
		switch {
		case op == object.Pos:
			b.give(v)
		case kind == ir.Float && op == object.Neg:
			b.give(b.float(b.op(ssa.FNeg, v.n, nil)))
		case kind == ir.Float && op == object.Abs:
			b.give(b.float(b.op(ssa.FAbs, v.n, nil)))
		case kind == ir.Float:
			b.general()
		case op == object.Invert:
			b.give(b.int(b.op(ssa.Not, v.n, nil)))
		case op == object.Neg:
			b.give(b.int(b.op(ssa.SubChecked, b.word(0), v.n)))
		default:
			b.give(b.int(b.choose(test{ssa.Lt, v.n, b.word(0)}, b.op(ssa.SubChecked, b.word(0), v.n), v.n)))
		}
	}, b.special)
}
