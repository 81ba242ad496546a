package lower

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/ir/ssa"
)

// lowerFuse chooses a generator expression's twin now, if the consumer is known.
func (b *builder) lowerFuse() {
	consumer, self, fn := b.get(b.in.A), b.get(b.in.B), b.get(b.in.C)
	known, ok := consumer.value()
	sample := b.virtualFunction(fn)
	if !ok || sample == nil || !self.isNil() && b.knownShape(self) == nil {
		b.general()
		return
	}
	fusion, then := ir.Fusion(known, !self.isNil())
	switch twin := sample.Code.Twin(fusion); {
	case twin == nil: // a generator will always do
		b.give(consumer)
	case twin.Globals != sample.Code.Globals || !self.isNil() && b.knownShape(self).Kind != object.KindStr:
		b.general()
	default:
		b.store(fn, functionCode, b.constant(twin.Value()))
		b.give(b.constant(then))
	}
}

// lowerAccumulate follows number.Sum for as long as that has small ints or finite floats.
func (b *builder) lowerAccumulate() {
	in := b.in
	b.dispatch(b.get(in.A), in.Seen[0], ir.Int|ir.Float, func(total val, _ ir.Kinds) {
		lost := b.expectTag(b.get(in.C), total.tag())
		b.dispatch(b.get(in.B), in.Seen[1], numbers, func(item val, _ ir.Kinds) {
			if total.tag() != floatTag && item.tag() != floatTag {
				b.spread(b.int(b.op(ssa.AddChecked, total.n, item.n)), lost)
				return
			}
			before, x, lost := b.toFloat(total), b.toFloat(item), lost
			next := b.op(ssa.FAdd, before, x)
			switch {
			case total.tag() != floatTag:
				b.guardFinite(next)
				lost = b.float(b.Func.ConstFloat(0))
			case item.tag() == floatTag:
				added := b.op(ssa.FSub, next, before)
				b.guardFinite(added)
				rounding := b.op(ssa.FAdd, b.op(ssa.FSub, before, b.op(ssa.FSub, next, added)), b.op(ssa.FSub, x, added))
				lost = b.float(b.op(ssa.FAdd, lost.n, rounding))
			}
			b.spread(b.float(next), lost)
		})
	})
}

func (b *builder) lowerSumUp() {
	b.dispatch(b.get(b.in.A), b.in.Seen[0], ir.Int|ir.Float, func(total val, kind ir.Kinds) {
		if kind == ir.Float {
			lost := b.expectTag(b.get(b.in.B), floatTag).n
			b.guardFinite(lost)
			total = b.float(b.op(ssa.FAdd, total.n, lost))
		}
		b.give(total)
	})
}
