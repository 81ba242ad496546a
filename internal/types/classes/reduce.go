package classes

import "github.com/krait/krait/internal/object"

var (
	nameReduce       = object.Name("__reduce__")
	nameGetState     = object.Name("__getstate__")
	nameSetState     = object.Name("__setstate__")
	nameGetNewArgs   = object.Name("__getnewargs__")
	nameGetNewArgsEx = object.Name("__getnewargs_ex__")
	nameSlotNames    = object.Name("__slotnames__")
)

func callCopyreg(t *object.Thread, name string, args ...object.Value) (object.Value, error) {
	f, err := t.ImportFrom("copyreg", name)
	if err != nil {
		return object.Nil, err
	}
	return t.Call(f, args...)
}

func reduceEx(t *object.Thread, self object.Value, protocol int) (object.Value, error) {
	if t.Lookup(self.Type(), nameReduce) != t.Lookup(object.ObjectType, nameReduce) {
		if override, err := t.OptionalAttr(self, nameReduce); err != nil {
			return object.Nil, err
		} else if !override.IsNil() {
			return t.Call(override)
		}
	}
	return reduce(t, self, protocol)
}

func cannotPickle(v object.Value) error {
	return object.TypeError.Errorf("cannot pickle '%s' object", v.TypeName())
}

func reduce(t *object.Thread, self object.Value, protocol int) (object.Value, error) {
	if protocol < 2 {
		return callCopyreg(t, "_reduce_ex", self, object.Int(protocol))
	}
	if self.Type().New == nil {
		return object.Nil, cannotPickle(self)
	}
	args, keywords, err := newArguments(t, self)
	if err != nil {
		return object.Nil, err
	}
	maker, makerArgs := "__newobj__", append([]object.Value{self.Type().Value()}, args.Items()...)
	if keywords.Len() > 0 {
		maker, makerArgs = "__newobj_ex__", append(makerArgs[:1], args.Value(), keywords.Value())
	}
	create, err := t.ImportFrom("copyreg", maker)
	if err != nil {
		return object.Nil, err
	}
	kind := self.Kind()
	state, err := stateOf(t, self, args == nil && kind != object.KindList && kind != object.KindDict)
	items, pairs := object.None, object.None
	if err == nil && kind == object.KindList {
		items, err = t.Iter(self)
	}
	if err == nil && kind == object.KindDict {
		if pairs, err = t.CallMethod(self, t.Intern("items")); err == nil {
			pairs, err = t.Iter(pairs)
		}
	}
	if err != nil {
		return object.Nil, err
	}
	return object.TupleOf(create, object.TupleOf(makerArgs...), state, items, pairs), nil
}

// newArguments returns what self wants passed to __new__, which may be nil.
func newArguments(t *object.Thread, self object.Value) (*object.Tuple, *object.Dict, error) {
	both, err := t.CallSpecial(self, nameGetNewArgsEx)
	if err != nil {
		return nil, nil, err
	}
	if both.IsNil() {
		args, err := t.CallSpecial(self, nameGetNewArgs)
		if !args.IsNil() && args.Kind() != object.KindTuple {
			err = object.TypeError.Errorf("__getnewargs__ should return a tuple, not '%s'", args.TypeName())
		}
		return args.OrNone().Tuple(), nil, err
	}
	switch pair := both.Tuple().Items(); {
	case both.Kind() != object.KindTuple:
		err = object.TypeError.Errorf("__getnewargs_ex__ should return a tuple, not '%s'", both.TypeName())
	case len(pair) != 2:
		err = object.ValueError.Errorf("__getnewargs_ex__ should return a tuple of len 2, not %d", len(pair))
	case pair[0].Kind() != object.KindTuple:
		err = object.TypeError.Errorf("first item of the tuple returned by __getnewargs_ex__ must be a tuple, not '%s'", pair[0].TypeName())
	case pair[1].Kind() != object.KindDict:
		err = object.TypeError.Errorf("second item of the tuple returned by __getnewargs_ex__ must be a dict, not '%s'", pair[1].TypeName())
	default:
		return pair[0].Tuple(), pair[1].Dict(), nil
	}
	return nil, nil, err
}

// stateOf calls __getstate__. If whole is set, the state must be all that there is to the object.
func stateOf(t *object.Thread, self object.Value, whole bool) (object.Value, error) {
	get, err := t.GetAttr(self, nameGetState)
	if err != nil {
		return object.Nil, err
	}
	if get.Kind() == object.KindBuiltin {
		if bound := object.As[object.Builtin](get); bound.Self == self && bound.Spec.Owner == object.ObjectType && bound.Spec.Name == nameGetState.String() {
			return defaultState(t, self, whole)
		}
	}
	return t.Call(get)
}

func defaultState(t *object.Thread, self object.Value, whole bool) (object.Value, error) {
	names, err := slotNames(t, self.Type())
	if err != nil {
		return object.Nil, err
	}
	if whole && (self.Kind() != object.KindInstance || len(names) < self.Type().NumSlots) {
		return object.Nil, cannotPickle(self)
	}
	state, attributes := object.None, object.InstanceDict
	if whole && t.Lookup(self.Type(), nameSetState).IsNil() {
		attributes = object.PeekDict // only a __setstate__ could tell a copy from the dict itself
	}
	if dict := attributes(self); dict.Len() > 0 {
		state = dict.Value()
	}
	if len(names) == 0 {
		return state, nil
	}
	slots := object.NewDict()
	for _, item := range names {
		name, err := attributeName(item)
		if err != nil {
			return object.Nil, err
		}
		if v, err := t.OptionalAttr(self, name); err != nil {
			return object.Nil, err
		} else if !v.IsNil() {
			slots.SetStr(name, v)
		}
	}
	if slots.Len() == 0 {
		return state, nil
	}
	return object.TupleOf(state, slots.Value()), nil
}

func slotNames(t *object.Thread, typ *object.Type) ([]object.Value, error) {
	names := typ.Dict().GetStr(nameSlotNames)
	switch {
	case names.IsNil() && typ.NumSlots == 0:
		return nil, nil
	case names.IsNil():
		var err error
		if names, err = callCopyreg(t, "_slotnames", typ.Value()); err != nil {
			return nil, err
		}
	}
	if list := names.List(); list != nil {
		return list.Snapshot(), nil
	}
	if !names.IsNone() {
		return nil, object.TypeError.Errorf("%s.__slotnames__ should be a list or None, not %s", typ.FullName(), names.TypeName())
	}
	return nil, nil
}
