package lower

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/ops"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/ir/ssa"
)

// special ends an instruction with the Python method that operand A has for it, if it has one.
func (b *builder) special() {
	in := b.in
	if in.MethodName() == nil || in.Op == ir.Call {
		b.general()
		return
	}
	ruleOf := func(shape *object.Shape, _ *object.Str) *object.Rule {
		return object.SpecialRule(shape, in.MethodName())
	}
	b.byRule(b.get(in.A), ruleOf, true, func(self val, r *object.Rule) {
		call := func(await object.Await, args ...val) {
			if !b.callMethod(r, await, args...) {
				b.general()
			}
		}
		switch in.Op {
		case ir.Unary, ir.ForIter:
			call(object.AwaitValue, self)
		case ir.GetItem, ir.TryItem:
			call(object.AwaitValue, self, b.get(in.B))
		case ir.SetItem:
			call(object.AwaitValue, self, b.get(in.B), b.get(in.C))
		case ir.Contains:
			call(object.AwaitOperator, self, b.get(in.B))
		default:
			b.unlessRightGoesFirst(r.Shape.Type, b.get(in.B))
			call(object.AwaitOperator, self, b.get(in.B))
		}
	})
}

// callMethod ends the instruction with a call of a special method, if that is in Python.
func (b *builder) callMethod(r *object.Rule, await object.Await, args ...val) bool {
	if r.Kind != object.Bound {
		return false
	}
	b.assume(&r.Assumption)
	return b.callFunction(b.constant(r.Value), r.Value.Function(), args, nil, await)
}

var derivesHelper = ssa.NewHelper((*object.Type).IsSubtype)

// unlessRightGoesFirst gives the general form to the paths on which an operator does not start
// with the method of typ, the class of its left operand.
func (b *builder) unlessRightGoesFirst(typ *object.Type, right val) {
	b.assume(typ.Stable())
	if !b.in.LeftGoesFirst(typ, object.None) {
		b.general()
		return
	}
	if right.obj != nil && right.obj.layout == pendingInt {
		return
	}
	if known := b.knownShape(right); known != nil {
		if b.assume(known.Type.Stable()); known.Type != typ && known.Type.IsSubtype(typ) {
			b.general()
		}
		return
	}
	// A class with no subclass is the usual case, and takes no code.
	if leaf := typ.Leaf(); leaf.Holds() {
		b.assume(leaf)
		return
	}
	class := b.load(b.load(right, shapeField), shapeType).p
	derives := b.either(test{ssa.Eq, class, pointer(b, typ)}, func() []*ssa.Value { return words(b.word(0)) }, func() []*ssa.Value {
		is, _ := b.callQuietly(derivesHelper, class, pointer(b, typ))
		return words(is)
	})
	b.rarely(b.nonZero(derives[0]), b.general)
}

// lowerLoadWith binds a context manager's methods without allocating them, if both are in Python.
func (b *builder) lowerLoadWith() {
	manager := b.get(b.in.A)
	if shape := b.shapeOf(manager); shape != nil {
		names := ops.WithNames[b.in.Mode]
		enter, exit := object.SpecialRule(shape, names[0]), object.SpecialRule(shape, names[1])
		if enter.Kind == object.Bound && exit.Kind == object.Bound {
			b.when(b.hasShape(manager, shape), func() {
				self := b.withShape(manager, shape)
				bind := func(r *object.Rule) val {
					b.assume(&r.Assumption)
					return b.newOf(methodLayout, object.MethodType, b.constant(r.Value), self)
				}
				b.spread(bind(exit), bind(enter))
			})
		}
	}
	b.general()
}
