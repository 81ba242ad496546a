package lower

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/classes"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/ir/ssa"
)

// shapeOf returns the shape of operand A, as known or as profiled, or nil.
func (b *builder) shapeOf(v val) *object.Shape {
	if shape := b.knownShape(v); shape != nil {
		return shape
	}
	if site := b.in.Site; b.trustsProfile() && site != nil && !b.in.Varied {
		return site.Shape
	}
	return nil
}

// byRule ends an instruction in an arm for each shape that the object may have. If the profile is
// partial, other shapes get the general form.
func (b *builder) byRule(v val, ruleOf func(*object.Shape, *object.Str) *object.Rule, partial bool, arm func(val, *object.Rule)) {
	in := b.in
	run := func(v val, shape *object.Shape) {
		if r := ruleOf(shape, in.Name); r.Kind == object.General || !r.Holds() {
			b.general()
		} else if !b.dead() {
			b.assume(&r.Assumption)
			arm(v, r)
		}
	}
	if v.obj != nil && v.obj.layout == pendingInt {
		v = b.real(v)
	}
	shape := b.knownShape(v)
	if known, ok := v.value(); ok {
		shape = known.Shape()
	}
	if shape != nil {
		run(b.expectShape(v, shape), shape)
		return
	}
	rules := in.Rules()
	if !b.trustsProfile() || in.ManyRules || len(rules) == 0 {
		b.general()
		return
	}
	if b.attributeOfAny(v, rules, ruleOf) {
		return
	}
	b.branching += len(rules) - 1
	defer func() { b.branching -= len(rules) - 1 }()
	for i, r := range rules {
		if i == len(rules)-1 && (!partial || in.Seen[0] == ir.Instance && in.Failures == 0) {
			run(b.expectShape(v, r.Shape), r.Shape)
			return
		}
		b.when(b.hasShape(v, r.Shape), func() { run(b.withShape(v, r.Shape), r.Shape) })
	}
	b.general()
}

// attributeOfAny ends a LoadAttr with one load, if all the shapes keep the attribute in one slot, as
// the subclasses of a class mostly do.
func (b *builder) attributeOfAny(v val, seen []*object.Rule, ruleOf func(*object.Shape, *object.Str) *object.Rule) bool {
	if b.in.Op != ir.LoadAttr || len(seen) < 2 {
		return false
	}
	rules := make([]*object.Rule, len(seen))
	for i, old := range seen {
		if rules[i] = ruleOf(old.Shape, b.in.Name); rules[i].Kind != object.Inline || rules[i].Index != rules[0].Index {
			return false
		}
	}
	shape, matches := b.load(v, shapeField).p, b.word(0)
	for _, r := range rules {
		b.assume(&r.Assumption)
		matches = b.op(ssa.Or, matches, b.outcome(test{ssa.Eq, shape, pointer(b, r.Shape)}))
	}
	b.guardFor(TypeChanged, b.nonZero(matches))
	b.give(b.load(v, attribute(rules[0].Index)))
	return true
}

func (b *builder) lowerLoadAttr() {
	forCall := b.in.Op == ir.LoadMethod
	found := func(attr val) {
		if forCall {
			b.spread(attr, b.constant(object.Nil))
		} else {
			b.give(attr)
		}
	}
	bound := func(callee object.Value, self val) {
		switch {
		case forCall:
			b.spread(b.constant(callee), self)
		case callee.Kind() == object.KindFunction:
			b.give(b.newOf(methodLayout, object.MethodType, b.constant(callee), self))
		case callee.Type() == object.MethodDescriptorType:
			b.give(b.newOf(builtinLayout, object.BuiltinType, b.heap(pointer(b, object.As[object.MethodDescriptor](callee).Spec), nil), self))
		default:
			b.general()
		}
	}
	b.byRule(b.get(b.in.A), b.t.LoadRule, false, func(v val, r *object.Rule) {
		switch r.Kind {
		case object.Inline:
			found(b.load(v, attribute(r.Index)))
		case object.Overflow:
			found(b.loadAt(b.overflow(v), nil, attribute(r.OverflowIndex()-1)))
		case object.InlineSlot:
			attr := b.load(v, attribute(r.Index))
			b.guard(b.hasTag(attr, nil).not())
			found(attr)
		case object.TupleItem:
			b.guard(test{ssa.LtU, b.word(int64(r.Index)), b.length(v, ir.Tuple)})
			found(b.item(v, ir.Tuple, b.word(int64(r.Index))))
		case object.Constant:
			found(b.constant(r.Value))
		case object.Bound:
			bound(r.Value, v)
		case object.ClassBound:
			bound(r.Value, b.constant(r.Class()))
		case object.ForCall:
			if forCall {
				found(b.constant(r.Value))
			}
			b.general()
		case object.InModule:
			if r.Binding.Slot.IsNil() {
				b.general()
			} else {
				found(b.global(r.Binding))
			}
		case object.ViaProperty:
			if forCall || r.Shape.Type.MissingAttr != nil || !b.callFunction(b.constant(r.Value), r.Value.Function(), []val{v}, nil, object.AwaitValue) {
				b.general()
			}
		case object.ViaGetSet:
			if r.Name.Equal(nameClass) && r.Value == b.t.Lookup(object.ObjectType, nameClass) {
				found(b.constant(r.Shape.Type.Value()))
				return
			}
			fallthrough
		default:
			b.loadByRule(v, r, found, bound)
		}
	})
}

// overflow returns the array of the attributes that an instance has no room for. Only Go moves it.
func (b *builder) overflow(instance val) *ssa.Value {
	extra := b.load(b.real(instance), field{goOnly, aPointer, object.InstanceExtraOffset})
	return b.loadAt(extra.p, nil, field{goOnly, aPointer, object.ExtraValuesOffset}).p
}

var (
	peekHelper  = ssa.NewHelper((*object.Rule).Peek)
	loadHelper  = ssa.NewHelper(func(t *object.Thread, r *object.Rule, v object.Value) (object.Value, error) { return r.Load(t, v) })
	storeHelper = ssa.NewHelper(func(t *object.Thread, r *object.Rule, v, attr object.Value) (object.Value, error) {
		return object.None, r.Store(t, v, attr)
	})
)

// loadByRule handles the attributes that Go finds without running any code.
func (b *builder) loadByRule(v val, r *object.Rule, found func(val), bound func(object.Value, val)) {
	if r.Kind != object.InDict {
		if b.in.Op == ir.LoadAttr {
			b.give(b.callGo(loadHelper, append(words(pointer(b, r)), b.boxAll(v)...)...))
		}
		b.general()
		return
	}
	v = b.real(v)
	p, n := b.callQuietly(peekHelper, pointer(b, r), v.p, v.n)
	if r.Value.IsNil() {
		b.when(test{ssa.Ne, p, b.null()}, func() { found(val{p: p, n: n}) })
		b.general()
		return
	}
	b.guard(test{ssa.Eq, p, b.null()})
	bound(r.Value, v)
}

func (b *builder) lowerStoreAttr() {
	b.byRule(b.get(b.in.A), b.t.StoreRule, false, func(v val, r *object.Rule) {
		attr := b.get(b.in.B)
		if r.Kind != object.ViaProperty || !b.callFunction(b.constant(r.Value), r.Value.Function(), []val{v, attr}, nil, object.AwaitValue) {
			b.storeByRule(v, r, attr)
		}
	})
}

// storeByRule ends the instruction with a store, and None for a result.
func (b *builder) storeByRule(v val, r *object.Rule, attr val) {
	switch r.Kind {
	case object.Inline, object.InlineSlot:
		b.store(v, attribute(r.Index), attr)
	case object.Overflow:
		b.storeAt(b.overflow(v), nil, attribute(r.OverflowIndex()-1), attr)
	case object.AddInline:
		b.store(v, attribute(r.Index), attr)
		if v = b.resolve(v); v.obj != nil && !b.dead() {
			b.change(v.obj).shape = r.Next
		} else {
			b.store(v, shapeField, b.heap(pointer(b, r.Next), nil))
		}
	default:
		b.callGo(storeHelper, append(words(pointer(b, r)), b.boxAll(v, attr)...)...)
	}
	b.give(b.constant(object.None))
}

// setAttrPlainly is object.__setattr__, by which a frozen dataclass fills its fields.
func (b *builder) setAttrPlainly(args []val) {
	shape := b.knownShape(args[0])
	if name, ok := args[1].value(); ok && name.Exact() == object.KindStr && shape.Kind == object.KindInstance {
		if r := b.t.PlainStoreRule(shape, name.Str()); r.Kind != object.General && r.Holds() {
			b.assume(&r.Assumption)
			b.storeByRule(args[0], r, args[2])
		}
	}
	b.general()
}

// lowerSuperMethod resolves super().name for the class and the shape of self that were seen.
func (b *builder) lowerSuperMethod() {
	in := b.in
	super, _ := b.get(in.A).value()
	self := b.get(in.C)
	shape := b.shapeOf(self)
	if super != classes.SuperType.Value() || shape == nil || !b.trustsProfile() || in.Site.Callee == nil {
		b.general()
		return
	}
	class, typ, onClass := in.Site.Callee.Value().AsType(), shape.Type, shape.Kind == object.KindType
	if onClass && shape.Owner != nil { // as in __new__ and class methods
		typ = shape.Owner.Value().AsType()
	}
	method := object.Nil
	if class != nil && typ.IsSubtype(class) && !typ.IsVariable(in.Name) && (!onClass || shape.Owner != nil) {
		method = classes.Inherited(class, typ, in.Name)
	}
	binds := !onClass
	switch method = method.OrNone(); {
	case method.Type() == object.StaticMethodType:
		method, binds = object.As[object.Wrapped](method).Callable.OrNone(), false
	case method.Type() == object.ClassMethodType && onClass:
		method, binds = object.As[object.Wrapped](method).Callable.OrNone(), true
	case method.Type() == object.BuiltinType:
		binds = false
	}
	if kind := method.Kind(); kind != object.KindFunction && kind != object.KindMethodDescriptor && method.Type() != object.BuiltinType {
		b.general()
		return
	}
	_, unchanged := typ.Lookup(in.Name) // it falls if any class of the MRO sets the name
	b.assume(unchanged)
	b.guardFor(CalleeChanged, b.hasTag(b.get(in.B), &class.Header))
	if self = b.expectShape(self, shape); onClass {
		self = b.constant(typ.Value())
	}
	if !binds {
		self = b.constant(object.Nil)
	}
	b.spread(b.constant(method), self)
}

// global returns the value of a name that is bound.
func (b *builder) global(binding *object.Binding) val {
	if !binding.Mutable {
		b.assume(binding.Constant())
		return b.constant(*binding.Slot)
	}
	b.assume(binding.Placed())
	return b.loadAt(pointer(b, binding.Slot), nil, globalSlot)
}

// binding returns the binding of the global that the instruction names, if its code has such.
func (b *builder) binding() *object.Binding {
	p := b.act.program
	if p.Code.Globals == nil {
		return nil
	}
	b.assume(&p.OwnsGlobals)
	return p.Code.Globals.Binding(b.in.Name)
}

// visibleBinding returns the binding of the global or built-in that the instruction names, or nil.
func (b *builder) visibleBinding() *object.Binding {
	binding := b.binding()
	if binding != nil && binding.Slot.IsNil() && !binding.Mutable {
		if builtin := b.act.program.Code.Builtins.Binding(b.in.Name); !builtin.Slot.IsNil() {
			b.assume(binding.Constant())
			binding = builtin
		}
	}
	if binding == nil || binding.Slot.IsNil() {
		return nil
	}
	return binding
}

func (b *builder) lowerLoadGlobal() {
	if binding := b.visibleBinding(); binding != nil {
		b.give(b.global(binding))
	} else {
		b.general()
	}
}

func (b *builder) lowerStoreGlobal() {
	binding := b.binding()
	if binding == nil || !binding.Mutable || binding.Slot.IsNil() {
		b.general()
		return
	}
	b.assume(binding.Placed())
	b.storeAt(pointer(b, binding.Slot), nil, globalSlot, b.get(b.in.A))
	b.next()
}
