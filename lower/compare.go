package lower

import (
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/ir/ssa"
)

var (
	signedConds   = [...]ssa.Cond{ssa.Lt, ssa.Le, ssa.Eq, ssa.Ne, ssa.Gt, ssa.Ge}
	unsignedConds = [...]ssa.Cond{ssa.LtU, ssa.LeU, ssa.Eq, ssa.Ne, ssa.GtU, ssa.GeU}
	floatConds    = [...]ssa.Cond{ssa.FLt, ssa.FLe, ssa.FEq, ssa.FNe, ssa.FGt, ssa.FGe}
)

// compareNumbers returns the test for a comparison of ints, floats or bools.
func (b *builder) compareNumbers(op object.CompareOp, x, y val) test {
	if x.tag() == floatTag || y.tag() == floatTag {
		return test{floatConds[op], b.exactFloat(x), b.exactFloat(y)}
	}
	return test{signedConds[op], x.n, y.n}
}

func (b *builder) lowerCompare() {
	in, op := b.in, object.CompareOp(b.in.Mode)
	x, y := b.get(in.A), b.get(in.B)
	switch xs, ys := b.kinds(x, in.Seen[0]), b.kinds(y, in.Seen[1]); {
	case xs.Within(ir.Instance | ir.Other):
		b.special()
	case (xs|ys)&ir.Wide != 0 && xs.Within(ir.Int|ir.Wide) && ys.Within(ir.Int|ir.Wide):
		first, _ := b.asInteger(x, in.Seen[0])
		second, _ := b.asInteger(b.get(in.B), in.Seen[1])
		b.decide(test{unsignedConds[op], b.asUnsigned(first), b.asUnsigned(second)})
	default:
		b.dispatch(x, in.Seen[0], numbers|ir.Str, func(x val, kind ir.Kinds) {
			if kind&ir.Str != 0 {
				b.dispatch(b.get(in.B), in.Seen[1], ir.Str, func(y val, _ ir.Kinds) { b.compareStrs(op, x, y) })
			} else {
				b.dispatch(b.get(in.B), in.Seen[1], numbers, func(y val, _ ir.Kinds) { b.decide(b.compareNumbers(op, x, y)) })
			}
		})
	}
}

var orderStrsHelper = ssa.NewHelper(func(x, y *object.Str) int { return strings.Compare(x.String(), y.String()) })

func (b *builder) compareStrs(op object.CompareOp, x, y val) {
	if x.tag() != nil {
		x, y, op = y, x, op.Swapped()
	}
	size := b.load(y, strSize).n
	differ := func() { b.decide(b.always(op == object.Ne)) }
	if op == object.Eq || op == object.Ne {
		b.when(test{ssa.Ne, b.load(x, strSize).n, size}, differ)
		if size.IsConst() && size.Int() <= maxInlineText {
			b.decide(test{signedConds[op], b.textDifference(x, y.tag().Value().Str().String()), b.word(0)})
			return
		}
		b.when(test{ssa.Eq, x.p, y.p}, func() { b.decide(b.always(op == object.Eq)) })
	}
	callOrder := func() []*ssa.Value {
		order, _ := b.callQuietly(orderStrsHelper, x.p, y.p)
		return words(order)
	}
	// Two strs of one byte are ordered as those bytes.
	single := b.op(ssa.Or, b.opWith(ssa.Xor, b.load(x, strSize).n, 1), b.opWith(ssa.Xor, size, 1))
	order := b.either(test{ssa.Eq, single, b.word(0)}, func() []*ssa.Value {
		return words(b.op(ssa.Sub, b.loadRaw(ssa.U8, b.load(x, strData).p, 0), b.loadRaw(ssa.U8, b.load(y, strData).p, 0)))
	}, callOrder)
	b.decide(test{signedConds[op], order[0], b.word(0)})
}

const maxInlineText = 16

// textDifference returns zero if a str of the right size holds text.
func (b *builder) textDifference(s val, text string) *ssa.Value {
	difference := b.word(0)
	for at := 0; at < len(text); {
		width := ssa.U8
		for _, w := range [...]ssa.Width{ssa.U16, ssa.U32, ssa.I64} {
			if at+w.Size() <= len(text) {
				width = w
			}
		}
		var want int64
		for i := range width.Size() {
			want |= int64(text[at+i]) << (8 * i)
		}
		difference = b.op(ssa.Or, b.opWith(ssa.Xor, b.loadRaw(width, b.load(s, strData).p, uintptr(at)), want), difference)
		at += width.Size()
	}
	return difference
}

var isHelper = ssa.NewHelper(object.Value.Is)

func (b *builder) lowerIs() {
	x, y := b.get(b.in.A), b.get(b.in.B)
	if x.tag() != nil {
		x, y = y, x
	}
	isObject := func(v val) bool { return v.obj != nil && v.obj.layout != pendingInt }
	byAddress := func(v val) bool {
		shape := b.knownShape(v)
		if known, ok := v.value(); ok {
			shape = known.Shape()
		}
		return shape != nil && shape.Exact != object.KindInt && shape.Exact != object.KindFloat && shape.Exact != object.KindBool
	}
	switch {
	case isObject(x) || isObject(y):
		b.decide(b.always(x.obj == y.obj))
	case y.tag() != nil && byAddress(y):
		b.decide(b.hasTag(x, y.tag()))
	case byAddress(x) || byAddress(y):
		b.decide(test{ssa.Eq, b.real(x).p, b.real(y).p})
	default:
		w := b.boxAll(x, y)
		b.when(test{ssa.Ne, w[1], w[3]}, func() { b.decide(b.never()) })
		b.when(test{ssa.Eq, w[0], w[2]}, func() { b.decide(b.always(true)) })
		// Big ints are the same if they are equal.
		b.when(test{ssa.Ne, b.loadRaw(ssa.U8, b.loadRaw(ssa.Pointer, w[0], 0), shapeKind), b.word(int64(object.KindInt))}, func() { b.decide(b.never()) })
		same, _ := b.callQuietly(isHelper, w...)
		b.decide(b.nonZero(same))
	}
}

var nameBool, nameLen = object.Name("__bool__"), object.Name("__len__")

func (b *builder) lowerTruth() {
	v := b.get(b.in.A)
	b.dispatchOr(v, b.in.Seen[0], numbers|ir.None|sized, func(v val, kind ir.Kinds) {
		switch kind {
		case ir.None:
			b.decide(b.never())
		case ir.Float:
			b.decide(test{ssa.FNe, v.n, b.Func.ConstFloat(0)})
		case ir.Int, ir.Bool:
			b.decide(b.nonZero(v.n))
		default:
			b.decide(b.nonZero(b.length(v, kind)))
		}
	}, func() {
		shape := b.shapeOf(v)
		if shape == nil || b.kinds(v, b.in.Seen[0])&^(numbers|ir.None|sized) != ir.Instance || shape.Type.Bool != nil || shape.Type.Len != nil {
			b.general()
			return
		}
		for _, name := range [...]*object.Str{nameBool, nameLen} {
			_, absent := shape.Type.Lookup(name)
			b.assume(absent)
		}
		b.expectShape(v, shape)
		b.decide(b.always(true))
	})
}
