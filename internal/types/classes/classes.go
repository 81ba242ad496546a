// Package classes implements object, type, super, the descriptors and modules, and ties the names
// of special methods to the slots of a type.
//
// It is part of the engine's insides and is not offered as an API.
package classes

import (
	"math"
	"math/big"

	"github.com/krait/krait/internal/arith"
	"github.com/krait/krait/internal/object"
)

// Types returns the types of this package that the builtins module shows.
func Types() []*object.Type {
	return []*object.Type{
		object.ObjectType, object.TypeType, SuperType,
		object.PropertyType, object.ClassMethodType, object.StaticMethodType,
	}
}

// Builtins returns the built-in functions that deal with classes and attributes.
func Builtins() []*object.Spec {
	return []*object.Spec{
		object.Raw("__build_class__", buildClass).WithDoc("Run the body of a class statement and return the class."),
		object.Fn2("isinstance(obj, class_or_tuple, /)", func(t *object.Thread, v, class object.Value) (object.Value, error) {
			return boolean(t.IsInstance(v, class))
		}).WithDoc("Return whether an object is an instance of a class or of a subclass thereof."),
		object.Fn2("issubclass(cls, class_or_tuple, /)", func(t *object.Thread, derived, class object.Value) (object.Value, error) {
			return boolean(t.IsSubclass(derived, class))
		}).WithDoc("Return whether 'cls' is derived from another class or is the same class."),
		object.Fn3("getattr(object, name, default=?, /)", getattr).WithDoc("Get a named attribute from an object."),
		object.Fn2("hasattr(obj, name, /)", hasattr).WithDoc("Return whether the object has an attribute with the given name."),
		object.Fn3("setattr(obj, name, value, /)", setattr).WithDoc("Set the named attribute on the given object to the specified value."),
		object.Fn2("delattr(obj, name, /)", func(t *object.Thread, v, name object.Value) (object.Value, error) {
			return setattr(t, v, name, object.Nil)
		}).WithDoc("Delete the named attribute from the given object."),
		object.Fn1("callable(obj, /)", func(_ *object.Thread, v object.Value) (object.Value, error) {
			return object.Bool(object.Callable(v)), nil
		}).WithDoc("Return whether the object is callable (i.e., some kind of function).").
			WithDirect(func(_ *object.Thread, v object.Value) bool { return object.Callable(v) }),
		object.Fn1("id(obj, /)", func(_ *object.Thread, v object.Value) (object.Value, error) {
			return Identity(v), nil
		}).WithDoc("Return the identity of an object.").WithDirect(func(_ *object.Thread, v object.Value) object.Value { return Identity(v) }),
		object.Fn1("hash(obj, /)", func(t *object.Thread, v object.Value) (object.Value, error) {
			return integer(t.Hash(v))
		}).WithDoc("Return the hash value for the given object.").WithDirect(
			func(_ *object.Thread, s *object.Str) int { return int(s.Hash()) },
			func(_ *object.Thread, i int) int { return int(arith.HashInt(int64(i))) },
		),
		object.Fn1("repr(obj, /)", func(t *object.Thread, v object.Value) (object.Value, error) {
			return object.Result(t.Repr(v))
		}).WithDoc("Return the canonical string representation of the object."),
	}
}

func boolean(b bool, err error) (object.Value, error) {
	if err != nil {
		return object.Nil, err
	}
	return object.Bool(b), nil
}

func integer[T int | int64](i T, err error) (object.Value, error) {
	if err != nil {
		return object.Nil, err
	}
	return object.Int(i), nil
}

func none(err error) (object.Value, error) {
	if err != nil {
		return object.Nil, err
	}
	return object.None, nil
}

func attributeName(v object.Value) (*object.Str, error) {
	if name := v.Str(); name != nil {
		return name, nil
	}
	return nil, object.TypeError.Errorf("attribute name must be string, not '%s'", v.TypeName())
}

func getattr(t *object.Thread, v, nameArg, fallback object.Value) (object.Value, error) {
	name, err := attributeName(nameArg)
	if err != nil {
		return object.Nil, err
	}
	if fallback.IsNil() {
		return t.GetAttr(v, name)
	}
	attr, err := t.OptionalAttr(v, name)
	if attr.IsNil() && err == nil {
		return fallback, nil
	}
	return attr, err
}

func hasattr(t *object.Thread, v, nameArg object.Value) (object.Value, error) {
	name, err := attributeName(nameArg)
	if err != nil {
		return object.Nil, err
	}
	attr, err := t.OptionalAttr(v, name)
	return boolean(!attr.IsNil(), err)
}

func setattr(t *object.Thread, v, nameArg, value object.Value) (object.Value, error) {
	name, err := attributeName(nameArg)
	switch {
	case err != nil:
		return object.Nil, err
	case value.IsNil():
		return none(t.DelAttr(v, name))
	}
	return none(t.SetAttr(v, name, value))
}

// The low bits of an id, which are zero in an address.
const (
	idTagBits = 3

	idNatural  = 1
	idNegative = 3
	idFloat    = 5
	idTrue     = 4
)

// Identity implements id. That of a number is made from its value, as "is" compares those.
func Identity(v object.Value) object.Value {
	if i, ok := v.Small(); ok && i >= 0 && i <= math.MaxInt64>>idTagBits {
		return object.Int(i<<idTagBits | idNatural)
	}
	var payload big.Int
	var tag int64
	switch _, plainFloat := v.PlainFloat(); {
	case plainFloat:
		payload.SetUint64(v.Payload())
		tag = idFloat
	case v.Exact() == object.KindInt:
		payload.Abs(v.Big())
		if tag = idNatural; v.Sign() < 0 {
			tag = idNegative
		}
	case v == object.True:
		return object.Uint(uint64(v.Address()) | idTrue)
	default:
		return object.Uint(uint64(v.Address()))
	}
	return object.Big(payload.Or(payload.Lsh(&payload, idTagBits), big.NewInt(tag)))
}
