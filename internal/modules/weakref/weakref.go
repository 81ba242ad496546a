// Package weakref implements the module _weakref.
//
// It is part of the engine's insides and is not offered as an API.
package weakref

import (
	"fmt"

	"github.com/krait/krait/internal/finalize"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/alias"
)

// RefType is weakref.ref.
var RefType = object.NewType[finalize.Ref]("weakref.ReferenceType", object.ObjectType, object.Subclassable)

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	m.Set("ref", RefType.Value())
	m.Types(RefType, proxyType, callableProxyType)
	m.Functions(
		object.Fn1("getweakrefcount(object, /)", func(t *object.Thread, v object.Value) (object.Value, error) {
			return object.Int(len(finalize.References(t, v))), nil
		}).WithDoc("Return the number of weak references to 'object'."),
		object.Fn1("getweakrefs(object, /)", func(t *object.Thread, v object.Value) (object.Value, error) {
			return object.ListOf(finalize.References(t, v)).Value(), nil
		}).WithDoc("Return a list of all weak reference objects pointing to 'object'."),
		object.Fn2("proxy(object, callback=?, /)", func(t *object.Thread, v, callback object.Value) (object.Value, error) {
			if object.Callable(v) {
				return refer(t, callableProxyType, v, callback)
			}
			return refer(t, proxyType, v, callback)
		}).WithDoc("Create a proxy object that weakly refers to 'object'."),
		object.Fn2("_remove_dead_weakref(dct, key, /)", removeDead).WithDoc("Delete a key from a dict if its value is a dead weak reference."),
	)
	return nil
}

func refer(t *object.Thread, typ *object.Type, target, callback object.Value) (object.Value, error) {
	if callback.IsNone() {
		callback = object.Nil
	}
	return object.Result(finalize.Refer(t, typ, target, callback))
}

func targetOf(ref object.Value) object.Value { return object.As[finalize.Ref](ref).Target }

func removeDead(t *object.Thread, dict *object.Dict, key object.Value) (object.Value, error) {
	i, _, err := dict.Find(t, key)
	if i < 0 {
		return object.None, err
	}
	ref := dict.Entries()[i].Value
	if ref.Type().Layout != RefType.Layout {
		return object.Nil, object.TypeError.Exception("not a weakref")
	}
	if targetOf(ref).IsNil() {
		dict.DeleteAt(i)
	}
	return object.None, nil
}

func init() {
	typ := RefType
	create := object.Fn3("__new__($type, object, callback=?, /)", refer).Call
	typ.New = func(t *object.Thread, class object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
		return create(t, class, args[:len(args)-kw.Len()], nil) // a subclass's __init__ may take keywords
	}
	typ.Init = object.Fn3("ref($self, object, callback=?, /)", func(_ *object.Thread, _, _, _ object.Value) (object.Value, error) {
		return object.None, nil
	}).Call
	typ.Call = object.Fn1("weakref($self, /)", func(_ *object.Thread, ref *finalize.Ref) (object.Value, error) {
		return ref.Target.OrNone(), nil
	}).Call
	typ.Repr, typ.Hash, typ.Compare = repr, hash, compare
	typ.Define(func(d *object.Definition) {
		alias.Generic(d)
		object.Field(d, "__callback__", func(ref *finalize.Ref) object.Value { return ref.Callback })
	})
}

func repr(t *object.Thread, self object.Value) (object.Value, error) {
	noun, target := "weakproxy", targetOf(self)
	if self.HasType(RefType) {
		noun = "weakref"
	}
	if target.IsNil() {
		return object.String(fmt.Sprintf("<%s at %#x; dead>", noun, self.Address())), nil
	}
	class, suffix := target.Type().ReprName(), ""
	if name, _ := t.LookupSpecial(target, t.Intern("__name__")); name.OrNone().Kind() == object.KindStr && noun == "weakref" {
		suffix = " (" + name.Str().String() + ")"
	}
	return object.String(fmt.Sprintf("<%s at %#x; to '%s' at %#x%s>", noun, self.Address(), class, target.Address(), suffix)), nil
}

func hash(t *object.Thread, self object.Value) (_ int64, err error) {
	ref := object.As[finalize.Ref](self)
	if !ref.Hashed {
		if ref.Target.IsNil() {
			return 0, object.TypeError.Exception("weak object has gone away")
		}
		ref.Hash, err = t.Hash(ref.Target)
		ref.Hashed = err == nil
	}
	return ref.Hash, err
}

func compare(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	if !other.HasType(RefType) || op != object.Eq && op != object.Ne {
		return object.NotImplemented, nil
	}
	a, b := targetOf(self), targetOf(other)
	if a.IsNil() || b.IsNil() {
		return object.Bool((self == other) == (op == object.Eq)), nil
	}
	return t.Compare(a, b, op)
}
