package lower

import (
	"unsafe"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/number"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/ir/ssa"
)

// In a*b + c*d, nothing but the sum ever sees the products. Big ints that are so fleeting give their
// memory to later ones.

const shapeExact = unsafe.Offsetof(object.Shape{}.Exact)

var bigHelper = ssa.NewHelper(func(t *object.Thread, op object.BinaryOp, spent uint8, x, y object.Value) (object.Value, error) {
	v, err := object.IntType.Left[op](t, x, y)
	if spent&1 != 0 {
		number.Recycle(t, x)
	}
	if spent&2 != 0 {
		number.Recycle(t, y)
	}
	return v, err
})

// bigArithmetic ends an operator on ints that may be of any size.
func (b *builder) bigArithmetic(op object.BinaryOp) {
	in := b.in
	if !number.AlwaysAllocates(op) || (in.Seen[0]|in.Seen[1])&ir.Bool != 0 || in.Failures > 0 || b.dead() {
		b.general()
		return
	}
	var spent int64
	operands := b.boxAll(b.get(in.A), b.get(in.B))
	for i := range 2 {
		if p := operands[2*i]; b.fleeting[p] {
			spent |= 1 << i
		} else {
			exact := b.loadRaw(ssa.U8, b.loadRaw(ssa.Pointer, p, 0), shapeExact)
			b.guardFor(TypeChanged, test{ssa.Eq, exact, b.word(int64(object.KindInt))})
		}
	}
	v := b.callGo(bigHelper, append(words(b.word(int64(op)), b.word(spent)), operands...)...)
	if !b.dead() && b.feedsOneOperator() {
		b.fleeting[v.p] = true
	}
	b.give(v)
}

// feedsOneOperator reports whether the result of the instruction in hand goes to one operand of an
// operator close by, and nowhere else.
func (b *builder) feedsOneOperator() bool {
	const nearby = 16
	result := b.in.Dst
	if result.Number() < b.act.program.Variables {
		return false
	}
	for in := b.in.Next(); in.PC-b.in.PC < nearby && in.Target == nil && !in.Op.Has(ir.Ends); in = in.Next() {
		for o := range in.Uses {
			if o == result {
				return (in.Op == ir.Binary || in.Op == ir.InPlace) && in.A != in.B && !b.act.liveness.During(in).Has(result.Number())
			}
		}
	}
	return false
}
