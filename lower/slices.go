package lower

import (
	"math"
	"unsafe"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/containers"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/ir/ssa"
)

var (
	sliceStart  = at(frozen, aValue, unsafe.Offsetof(object.Slice{}.Start))
	sliceStop   = at(frozen, aValue, unsafe.Offsetof(object.Slice{}.Stop))
	sliceStep   = at(frozen, aValue, unsafe.Offsetof(object.Slice{}.Step))
	sliceLayout = newLayout(allocateStruct[object.Slice], sliceStart, sliceStop, sliceStep)

	substringHelper = ssa.NewHelper(func(t *object.Thread, s *object.Str, lo, hi int) *object.Str {
		start, _, count := object.Bounds{Start: lo, Stop: hi, Step: 1}.Fit(s.Len())
		return t.Strs.Sub(s, start, start+count)
	})
	sublistHelper = ssa.NewHelper(containers.Sublist)
	// spliceHelper declines to make a list longer, which the size limit may forbid.
	spliceHelper = ssa.NewHelper(func(l *object.List, lo, hi int, items *object.List) bool {
		start, _, count := object.Bounds{Start: lo, Stop: hi, Step: 1}.Fit(l.Len())
		if items.Len() <= count {
			l.Splice(start, start+count, items)
		}
		return items.Len() <= count
	})
)

func (b *builder) lowerBuildSlice() {
	step := b.get(b.in.C)
	if step.isNil() {
		step = b.constant(object.None)
	}
	b.give(b.newOf(sliceLayout, object.SliceType, b.get(b.in.A), b.get(b.in.B), step))
}

// bounds returns the words of a slice's ends, which default to those given. Where one is neither
// None nor a small int, the instruction gets its general form.
func (b *builder) bounds(lo, hi val, lowest, highest int64) []*ssa.Value {
	bounds := words(b.word(lowest), b.word(highest))
	for i, v := range [...]val{lo, hi} {
		if v.tag() != noneTag && !b.dead() {
			b.rarely(b.hasTag(v, intTag).not(), b.general)
			bounds[i] = b.withTag(v, intTag).n
		}
	}
	return bounds
}

func (b *builder) giveSublist(list val, bounds []*ssa.Value, step int64) {
	if !b.dead() {
		sub, _ := b.callQuietly(sublistHelper, list.p, bounds[0], bounds[1], b.word(step))
		b.give(b.heap(sub, object.ListType))
	}
}

func (b *builder) lowerGetSlice() {
	in := b.in
	b.dispatch(b.get(in.A), in.Seen[0], ir.Str|ir.List, func(v val, kind ir.Kinds) {
		if bounds := b.bounds(b.get(in.B), b.get(in.C), 0, math.MaxInt); kind&ir.Str != 0 {
			b.giveStr(substringHelper, v.p, bounds[0], bounds[1])
		} else {
			b.giveSublist(v, bounds, 1)
		}
	})
}

// stepThrough ends a GetItem whose key is a virtual slice.
func (b *builder) stepThrough(container, slice val) {
	known, _ := b.load(slice, sliceStep).value()
	step, small := known.Small()
	if !small || step == 0 || step == math.MinInt64 {
		b.special()
		return
	}
	lo, hi := b.load(slice, sliceStart), b.load(slice, sliceStop)
	b.dispatchOr(container, b.in.Seen[0], ir.List, func(list val, _ ir.Kinds) {
		if step > 0 {
			b.giveSublist(list, b.bounds(lo, hi, 0, math.MaxInt), step)
		} else {
			b.giveSublist(list, b.bounds(lo, hi, math.MaxInt, math.MinInt), step)
		}
	}, b.special)
}

func (b *builder) lowerSetSlice() {
	list := object.ListType.InstanceShape()
	operand := func(i int) val { return b.get(b.in.List[i]) }
	b.when(b.hasShape(operand(0), list).not(), b.general)
	b.when(b.hasShape(operand(1), list).not(), b.general)
	if bounds := b.bounds(operand(2), operand(3), 0, math.MaxInt); !b.dead() {
		done, _ := b.callQuietly(spliceHelper, operand(1).p, bounds[0], bounds[1], operand(0).p)
		b.forget(listHeads, elements)
		b.when(b.nonZero(done), b.next)
		b.general()
	}
}
