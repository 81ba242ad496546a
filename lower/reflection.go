package lower

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir/ssa"
)

// These are the built-ins whose answer follows from the shape of their first argument.

// byShape runs arm for each shape that v has had. An arm that cannot answer must emit nothing, and
// say so; its shape then goes on with all others.
func (b *builder) byShape(v val, arm func(*object.Shape) func(val)) {
	if v.obj != nil && v.obj.layout == pendingInt {
		return
	}
	shapes := []*object.Shape{b.knownShape(v)}
	if shapes[0] == nil {
		if shapes = nil; b.trustsProfile() {
			for _, r := range b.in.Rules() {
				shapes = append(shapes, r.Shape)
			}
		}
	}
	for _, shape := range shapes {
		if answer := arm(shape); answer != nil {
			b.when(b.hasShape(v, shape), func() { answer(b.withShape(v, shape)) })
		}
	}
}

var (
	nameClass        = object.Name("__class__")
	isInstanceHelper = ssa.NewHelper(func(t *object.Thread, v, class object.Value) (object.Value, error) {
		is, err := t.IsInstance(v, class)
		return object.Bool(is), err
	})
)

// plainClasses returns the constant classes that v is or holds, if none has a check of its own.
func (b *builder) plainClasses(v val) (classes []*object.Type) {
	items := []val{v}
	if known, ok := v.value(); ok && known.Exact() == object.KindTuple {
		items = nil
		for _, item := range known.Tuple().Items() {
			items = append(items, b.constant(item))
		}
	} else if v.obj != nil && v.obj.layout == tupleLayout {
		items = b.state(v.obj).values
	}
	for _, item := range items {
		class, ok := item.value()
		if !ok || class.Exact() != object.KindType {
			return nil
		}
		classes = append(classes, class.AsType())
	}
	return classes
}

func (b *builder) isInstance(args []val) {
	if classes := b.plainClasses(args[1]); classes != nil {
		b.byShape(args[0], func(shape *object.Shape) func(val) {
			claim, unchanged := shape.Type.Lookup(nameClass)
			if shape.Type.GetAttr != nil || claim != b.t.Lookup(object.ObjectType, nameClass) {
				return nil
			}
			b.assume(unchanged)
			is := false
			for _, class := range classes {
				is = is || shape.Type.IsSubtype(class)
			}
			return func(val) { b.give(b.constant(object.Bool(is))) }
		})
	}
	if class := args[1]; class.obj == nil && args[0].obj == nil && !b.dead() { // no __instancecheck__ is asked about its own instances
		b.when(test{ssa.Eq, b.load(b.load(args[0], shapeField), shapeType).p, class.p}, func() { b.give(b.constant(object.True)) })
	}
	if !b.dead() {
		b.give(b.bool(b.callGo(isInstanceHelper, b.boxAll(args...)...).n))
	}
}

// probe ends a call with found or, unless it is nil, missing, for the shapes that settle whether
// an attribute with a constant name exists.
func (b *builder) probe(v, name val, found func(val, *object.Rule) bool, missing func()) {
	if known, ok := name.value(); ok && known.Exact() == object.KindStr {
		b.byShape(v, func(shape *object.Shape) func(val) {
			r := b.t.LoadRule(shape, known.Str())
			switch {
			case r.Kind == object.Inline || r.Kind == object.Constant || r.Kind == object.Bound:
			case r.Kind != object.Absent || shape.Type.MissingAttr != nil || missing == nil:
				return nil
			}
			return func(v val) {
				if b.assume(&r.Assumption); r.Kind == object.Absent {
					missing()
				} else if !found(v, r) {
					b.general()
				}
			}
		})
	}
	b.general()
}

func (b *builder) hasAttr(args []val) {
	b.probe(args[0], args[1], func(val, *object.Rule) bool {
		b.give(b.constant(object.True))
		return true
	}, func() { b.give(b.constant(object.False)) })
}

func (b *builder) getAttr(args []val) {
	var missing func()
	if len(args) == 3 {
		missing = func() { b.give(args[2]) }
	}
	b.probe(args[0], args[1], func(v val, r *object.Rule) bool {
		switch r.Kind {
		case object.Inline:
			b.give(b.load(v, attribute(r.Index)))
		case object.Constant:
			b.give(b.constant(r.Value))
		}
		return r.Kind != object.Bound
	}, missing)
}

// callSpecialOf ends a call of a built-in such as abs with its argument's Python method, where it has one.
func (b *builder) callSpecialOf(v val, name *object.Str) {
	b.byShape(v, func(shape *object.Shape) func(val) {
		r := object.SpecialRule(shape, name)
		if r.Kind != object.Bound {
			return nil
		}
		return func(v val) {
			if !b.callMethod(r, object.AwaitValue, v) {
				b.general()
			}
		}
	})
}
