package functools

import (
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/alias"
	"github.com/krait/krait/internal/types/containers"
)

type partial struct {
	object.Header
	function object.Value
	args     *object.Tuple
	keywords *object.Dict
}

var partialType = object.NewType[partial]("functools.partial", object.ObjectType, object.Subclassable|object.HasDict|object.WeakReferable)

func init() {
	typ := partialType
	typ.Doc = "partial(func, /, *args, **keywords)\n--\n\nCreate a new function with partial application of the given arguments\nand keywords."
	typ.New, typ.Call, typ.Repr = newPartial, callPartial, reprPartial
	typ.Get = func(t *object.Thread, self, instance, _ object.Value) (object.Value, error) {
		if instance.Absent() {
			return self, nil
		}
		return object.Result(object.As[partial](self), t.Warn(object.FutureWarning,
			"functools.partial will be a method descriptor in future Python versions; wrap it in staticmethod() if you want to preserve the old behavior"))
	}
	typ.Define(func(d *object.Definition) {
		alias.Generic(d)
		object.Field(d, "func", func(p *partial) object.Value { return p.function })
		object.Field(d, "args", func(p *partial) object.Value { return p.args.Value() })
		object.Field(d, "keywords", func(p *partial) object.Value { return p.keywords.Value() })
		d.Methods(
			containers.Reduce(func(_ *object.Thread, p *partial) (object.Value, error) {
				attributes := object.None
				if hasAttributes(p.Value()) {
					attributes = object.InstanceDict(p.Value()).Value()
				}
				state := object.TupleOf(p.function, p.args.Value(), p.keywords.Value(), attributes)
				return object.TupleOf(p.Class().Value(), object.TupleOf(p.function), state), nil
			}),
			containers.SetState(restorePartial),
		)
	})
}

func hasAttributes(v object.Value) (any bool) {
	object.EachAttribute(v, func(_, _ object.Value) { any = true })
	return any
}

func newPartial(t *object.Thread, class object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	args, keywords := object.SplitKeywords(args, kw)
	if len(args) == 0 {
		return object.Nil, object.TypeError.Exception("type 'partial' takes at least one argument")
	}
	if !object.Callable(args[0]) {
		return object.Nil, object.TypeError.Exception("the first argument must be callable")
	}
	p := object.New[partial](class.AsType())
	inner := object.Cast[partial](args[0], partialType)
	if inner == nil || !object.SameFunc(inner.Class().Call, partialType.Call) || hasAttributes(args[0]) {
		if keywords == nil {
			keywords = object.NewDict()
		}
		p.function, p.args, p.keywords = args[0], object.NewTuple(args[1:]...), keywords
		return p.Value(), nil
	}
	p.function, p.args = inner.function, object.NewTuple(slices.Concat(inner.args.Items(), args[1:])...)
	var err error
	p.keywords, err = overridden(t, inner.keywords, keywords)
	return object.Result(p, err)
}

// overridden returns a copy of keywords, updated with others, which may be nil.
func overridden(t *object.Thread, keywords, others *object.Dict) (*object.Dict, error) {
	merged := keywords.Copy()
	if others == nil {
		return merged, nil
	}
	return merged, merged.Merge(t, others.Value(), nil)
}

func callPartial(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	p := object.As[partial](self)
	all := append(append(make([]object.Value, 0, 8), p.args.Items()...), args...)
	switch {
	case p.keywords.Len() == 0:
		return t.CallWith(p.function, object.Nil, all, kw)
	case kw == nil:
		return t.CallDict(p.function, all, p.keywords)
	}
	all, given := object.SplitKeywords(all, kw)
	keywords, err := overridden(t, p.keywords, given)
	if err != nil {
		return object.Nil, err
	}
	return t.CallDict(p.function, all, keywords)
}

func reprPartial(t *object.Thread, self object.Value) (object.Value, error) {
	if !t.EnterRepr(self) {
		return object.String("..."), nil
	}
	defer t.LeaveRepr()
	p := object.As[partial](self)
	module, err := t.GetAttrString(self.Type().Value(), "__module__")
	if err != nil {
		return object.Nil, err
	}
	prefix, err := t.Str(module)
	if err != nil {
		return object.Nil, err
	}
	return containers.ReprCallWith(t, prefix.String()+"."+self.Type().QualName, slices.Concat([]object.Value{p.function}, p.args.Items()), p.keywords)
}

func restorePartial(_ *object.Thread, p *partial, state object.Value) error {
	parts := state.Tuple().Items()
	optionalDict := func(v object.Value) bool { return v.IsNone() || v.Dict() != nil }
	if len(parts) != 4 || !object.Callable(parts[0]) || parts[1].Tuple() == nil || !optionalDict(parts[2]) || !optionalDict(parts[3]) {
		return object.TypeError.Exception("invalid partial state")
	}
	p.function, p.args, p.keywords = parts[0], parts[1].Tuple(), parts[2].Dict()
	if parts[1].Exact() != object.KindTuple {
		p.args = object.NewTuple(p.args.Items()...)
	}
	if parts[2].Exact() != object.KindDict {
		p.keywords = p.keywords.Copy()
	}
	object.SetInstanceDict(p.Value(), parts[3].Dict())
	return nil
}
