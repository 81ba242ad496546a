// Package functools is the module _functools.
//
// It is part of the engine's insides and is not offered as an API.
package functools

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/containers"
)

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	m.Set("__doc__", object.String("Tools that operate on functions."))
	m.Types(partialType, cacheType)
	m.Functions(
		object.Fn3("reduce(function, iterable, initial=?, /)", reduce).
			WithDoc("Apply a function of two arguments cumulatively to the items of an iterable, from left to right."),
		object.Fn1("cmp_to_key(mycmp)", func(_ *object.Thread, compare object.Value) (object.Value, error) {
			return newKey(compare, object.Nil), nil
		}).WithDoc("Convert a function that compares two items into a key function."),
	)
	return nil
}

func reduce(t *object.Thread, function, iterable, total object.Value) (object.Value, error) {
	it, err := t.Iter(iterable)
	if object.Matches(err, object.TypeError) {
		err = object.TypeError.Exception("reduce() arg 2 must support iteration")
	}
	for err == nil {
		var item object.Value
		if item, err = t.Next(it); item.IsNil() {
			break
		}
		if total.IsNil() {
			total = item
		} else {
			total, err = t.Call(function, total, item)
		}
	}
	switch {
	case err != nil:
		return object.Nil, err
	case total.IsNil():
		return object.Nil, object.TypeError.Exception("reduce() of empty iterable with no initial value")
	}
	return total, nil
}

// key is what cmp_to_key returns, with no item, and what calling that returns.
type key struct {
	object.Header
	compare, item object.Value
}

var keyType = object.NewType[key]("functools.KeyWrapper", object.ObjectType, 0)

func newKey(compare, item object.Value) object.Value {
	k := object.New[key](keyType)
	k.compare, k.item = compare, item
	return k.Value()
}

func init() {
	keyType.Call = object.Fn2("K($self, /, obj)", func(_ *object.Thread, k *key, item object.Value) (object.Value, error) {
		return newKey(k.compare, item), nil
	}).Call
	keyType.Compare = func(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
		if other.Type() != keyType {
			return object.Nil, object.TypeError.Exception("other argument must be K instance")
		}
		a, b := object.As[key](self), object.As[key](other)
		if a.item.IsNil() || b.item.IsNil() {
			return object.Nil, object.AttributeError.Exception("object")
		}
		order, err := t.Call(a.compare, a.item, b.item)
		if err != nil {
			return object.Nil, err
		}
		return containers.Truth(t.Holds(order, object.Int(0), op))
	}
	keyType.Define(func(d *object.Definition) {
		object.MutableField(d, "obj", func(k *key) *object.Value { return &k.item })
		d.Getter("__text_signature__", func(*object.Thread, object.Value) (object.Value, error) { return object.String("(obj)"), nil })
	})
}
