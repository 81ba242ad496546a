// Package namespace implements types.SimpleNamespace.
//
// It is part of the engine's insides and is not offered as an API.
package namespace

import (
	"strings"

	"github.com/krait/krait/internal/object"
)

type namespace struct{ object.Header }

// Type is types.SimpleNamespace.
var Type = object.NewType[namespace]("types.SimpleNamespace", object.ObjectType, object.Subclassable|object.HasDict)

// New returns an empty namespace. object.InstanceDict gives its attributes.
func New() object.Value { return object.New[namespace](Type).Value() }

func init() {
	Type.Doc = "A simple attribute-based namespace."
	Type.New = func(_ *object.Thread, class object.Value, _ []object.Value, _ *object.Tuple) (object.Value, error) {
		return object.New[namespace](class.AsType()).Value(), nil
	}
	Type.Init = object.Fn3("SimpleNamespace($self, mapping_or_iterable=?, /, **kwargs)", initialize).Call
	Type.Repr = repr
	Type.Compare = func(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
		if !other.HasType(Type) || op != object.Eq && op != object.Ne {
			return object.NotImplemented, nil
		}
		return t.Compare(object.InstanceDict(self).Value(), object.InstanceDict(other).Value(), op)
	}
	Type.Define(func(d *object.Definition) {
		object.Field(d, "__dict__", func(n *namespace) object.Value { return object.InstanceDict(n.Value()).Value() })
		d.Methods(
			object.Fn1("__reduce__($self, /)", func(_ *object.Thread, self object.Value) (object.Value, error) {
				return object.TupleOf(self.Type().Value(), object.EmptyTuple.Value(), object.InstanceDict(self).Value()), nil
			}),
			object.Fn2("__replace__($self, /, **changes)", replace),
		)
	})
}

func initialize(t *object.Thread, self, source object.Value, keywords *object.Dict) (object.Value, error) {
	var given *object.Dict
	if !source.IsNil() {
		copied, err := t.Call(object.DictType.Value(), source)
		if err != nil {
			return object.Nil, err
		}
		given = copied.Dict()
	}
	for name := range given.All() {
		if name.Kind() != object.KindStr {
			return object.Nil, object.TypeError.Exception("keywords must be strings")
		}
	}
	return object.None, update(t, self, given, keywords)
}

func update(t *object.Thread, self object.Value, sources ...*object.Dict) error {
	for _, source := range sources {
		for name, value := range source.All() {
			if err := object.InstanceDict(self).Set(t, name, value); err != nil {
				return err
			}
		}
	}
	return nil
}

func replace(t *object.Thread, self object.Value, changes *object.Dict) (object.Value, error) {
	result, err := t.Call(self.Type().Value())
	if err != nil {
		return object.Nil, err
	}
	if !result.HasType(Type) {
		return object.Nil, object.TypeError.Errorf("expect %s type, but %s() returned '%s' object", Type.FullName(), self.TypeName(), result.TypeName())
	}
	return result, update(t, result, object.InstanceDict(self), changes)
}

func repr(t *object.Thread, self object.Value) (object.Value, error) {
	name := self.TypeName()
	if self.Type() == Type {
		name = "namespace"
	}
	if !t.EnterRepr(self) {
		return object.String(name + "(...)"), nil
	}
	defer t.LeaveRepr()
	var pairs []string
	for key, value := range object.InstanceDict(self).Copy().All() {
		if key.Kind() != object.KindStr || key.Str().Len() == 0 {
			continue
		}
		text, err := t.Repr(value)
		if err != nil {
			return object.Nil, err
		}
		pairs = append(pairs, key.Str().String()+"="+text.String())
	}
	return object.String(name + "(" + strings.Join(pairs, ", ") + ")"), nil
}
