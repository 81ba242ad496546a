package lower

import (
	"github.com/krait/krait/internal/arith"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/ir/ssa"
)

// The helpers here take a list or a tuple whole. They run no Python code, so the caller keeps what
// it knows of memory.

// foldSmall combines the items of a list or a tuple. It gives up unless they are small ints, at least one.
func foldSmall(seq object.Value, combine func(a, b int64) (int64, bool)) (result int64, ok bool) {
	if l := seq.List(); l != nil {
		if ok = l.Tag() == intTag && l.Len() > 0; ok {
			result = int64(l.Words()[0])
			for i := 1; i < l.Len() && ok; i++ {
				result, ok = combine(result, int64(l.Words()[i]))
			}
		}
		return result, ok
	}
	for i, item := range seq.Tuple().Items() {
		n, small := item.Small()
		if ok = small; i == 0 {
			result = n
		} else if ok {
			result, ok = combine(result, n)
		}
		if !ok {
			break
		}
	}
	return result, ok
}

func folder(combine func(a, b int64) (int64, bool)) *ssa.Helper {
	return ssa.NewHelper(func(seq object.Value) (int64, bool) { return foldSmall(seq, combine) })
}

var (
	sumHelper      = folder(arith.Add)
	extremeHelpers = map[object.CompareOp]*ssa.Helper{
		object.Lt: folder(func(a, b int64) (int64, bool) { return min(a, b), true }),
		object.Gt: folder(func(a, b int64) (int64, bool) { return max(a, b), true }),
	}
)

// reduce ends a call of sum, min or max with one argument.
func (b *builder) reduce(h *ssa.Helper, args []val) {
	b.dispatch(args[0], b.seen(args, 0), ir.IntList|ir.Tuple, func(seq val, _ ir.Kinds) {
		result, ok := b.callQuietly(h, b.boxAll(seq)...)
		b.when(b.nonZero(ok), func() { b.give(b.int(result)) })
		b.general()
	})
}

var concatTuplesHelper = ssa.NewHelper(func(x, y *object.Tuple) *object.Tuple {
	sum := object.MakeTuple(x.Len() + y.Len())
	copy(sum.Items()[copy(sum.Items(), x.Items()):], y.Items())
	return sum
})

// maxQuietItems is far below any limit on an object's size.
const maxQuietItems = 64

func (b *builder) concatTuples() {
	tuple := object.TupleType.InstanceShape()
	x := b.expectShape(b.get(b.in.A), tuple)
	y := b.expectShape(b.get(b.in.B), tuple)
	m, n := b.length(x, ir.Tuple), b.length(y, ir.Tuple)
	// With an empty operand, the result is the other one itself.
	b.within(test{ssa.LtU, b.op(ssa.Or, b.opWith(ssa.Sub, m, 1), b.opWith(ssa.Sub, n, 1)), b.word(maxQuietItems)}, func() {
		if !m.IsConst() || !n.IsConst() || m.Int()+n.Int() > maxVirtualFields {
			sum, _ := b.callQuietly(concatTuplesHelper, b.real(x).p, b.real(y).p)
			b.give(b.heap(sum, object.TupleType))
			return
		}
		var items []val
		for _, part := range [...]val{x, y} {
			for i := range b.length(part, ir.Tuple).Int() {
				items = append(items, b.item(part, ir.Tuple, b.word(i)))
			}
		}
		b.give(b.newTuple(items...))
	})
	b.general()
}
