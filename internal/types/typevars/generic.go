package typevars

import (
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/alias"
	"github.com/krait/krait/internal/types/classes"
)

type state struct{ generic *object.Type }

// Generic returns the engine's typing.Generic, which the library expects to be a heap type.
func Generic(t *object.Thread) (_ *object.Type, err error) {
	s := object.State[state](t)
	if s.generic != nil {
		return s.generic, nil
	}
	namespace, slots := object.NewDict(), t.Intern("__slots__")
	namespace.SetStr(slots, object.EmptyTuple.Value())
	namespace.SetString("__doc__", object.String("Abstract base class for generic types."))
	for _, names := range [...][2]string{{"__class_getitem__", "_generic_class_getitem"}, {"__init_subclass__", "_generic_init_subclass"}} {
		method := object.NewBuiltin(object.Raw(names[0], func(t *object.Thread, _ object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
			f, err := t.ImportFrom("typing", names[1])
			if err != nil {
				return object.Nil, err
			}
			return t.CallWith(f, object.Nil, args, kw)
		}), object.Nil)
		namespace.SetString(names[0], object.NewWrapped(object.ClassMethodType, method.Value()).Value())
	}
	if s.generic, err = classes.NewClass(t, "typing", "Generic", namespace); err == nil {
		t.SetOwn(s.generic, slots, object.Nil)
	}
	return s.generic, err
}

// unpackAll returns parameters with each TypeVarTuple starred.
func unpackAll(t *object.Thread, parameters *object.Tuple) (object.Value, error) {
	items := slices.Clone(parameters.Items())
	for i, parameter := range items {
		if parameter.Type() == TypeVarTuple {
			var err error
			if items[i], err = unpack(t, parameter); err != nil {
				return object.Nil, err
			}
		}
	}
	return object.TupleOf(items...), nil
}

// SubscriptGeneric returns the base that a class gets from its type parameter list.
func SubscriptGeneric(t *object.Thread, parameters *object.Tuple) (object.Value, error) {
	generic, err := Generic(t)
	if err != nil {
		return object.Nil, err
	}
	args, err := unpackAll(t, parameters)
	if err != nil {
		return object.Nil, err
	}
	return callTyping(t, "_GenericAlias", generic.Value(), args)
}

// typeAlias is what a type statement makes.
type typeAlias struct {
	object.Header
	name, module object.Value
	parameters   *object.Tuple
	value        lazy
}

// TypeAlias is typing.TypeAliasType.
var TypeAlias = object.NewType[typeAlias]("typing.TypeAliasType", object.ObjectType, 0)

// NewAlias returns the alias of a type statement. parameters may be nil.
func NewAlias(name *object.Str, parameters *object.Tuple, compute *object.Function) object.Value {
	return newAlias(name, compute.Module, parameters, lazy{compute: compute.Value()})
}

func newAlias(name *object.Str, module object.Value, parameters *object.Tuple, value lazy) object.Value {
	a := object.New[typeAlias](TypeAlias)
	if a.name, a.module, a.parameters, a.value = name.Value(), module, parameters, value; parameters == nil {
		a.parameters = object.EmptyTuple
	}
	return a.Value()
}

func init() {
	typ := TypeAlias
	typ.Doc = "Type alias."
	typ.New = object.Fn4("typealias($type, /, name, value, *, type_params=())", func(t *object.Thread, _ object.Value, name *object.Str, value, parameters object.Value) (object.Value, error) {
		if parameters.Kind() != object.KindTuple {
			return object.Nil, object.TypeError.Exception("type_params must be a tuple")
		}
		return newAlias(name, callerModule(t), parameters.Tuple(), lazy{value: value}), nil
	}).Call
	name := func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.As[typeAlias](self).name, nil
	}
	typ.Repr = name
	typ.SetBinary(object.Or, alias.Or)
	typ.GetItem = func(_ *object.Thread, self, args object.Value) (object.Value, error) {
		if object.As[typeAlias](self).parameters.Len() == 0 {
			return object.Nil, object.TypeError.Exception("Only generic type aliases are subscriptable")
		}
		return alias.New(self, args), nil
	}
	typ.Define(func(d *object.Definition) {
		object.Field(d, "__name__", func(a *typeAlias) object.Value { return a.name })
		lazyAttribute(d, "__value__", func(a *typeAlias) *lazy { return &a.value }, object.None)
		d.Getter("__module__", func(_ *object.Thread, self object.Value) (object.Value, error) {
			return object.As[typeAlias](self).module.OrNone(), nil
		})
		d.Getter("__type_params__", func(_ *object.Thread, self object.Value) (object.Value, error) {
			return object.As[typeAlias](self).parameters.Value(), nil
		})
		d.Getter("__parameters__", func(t *object.Thread, self object.Value) (object.Value, error) {
			return unpackAll(t, object.As[typeAlias](self).parameters)
		})
		d.Methods(object.Fn1("__reduce__($self, /)", name))
	})
}
