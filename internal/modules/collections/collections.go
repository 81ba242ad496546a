// Package collections is the module _collections.
//
// It is part of the engine's insides and is not offered as an API.
package collections

import (
	"math"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/containers"
)

var (
	nameGet      = object.Name("get")
	nameItems    = object.Name("items")
	nameKeys     = object.Name("keys")
	nameSetItem  = object.Name("__setitem__")
	nameGetState = object.Name("__getstate__")
)

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	m.Set("__doc__", object.String("High performance data structures."))
	m.Types(dequeType, dequeIterType, reversedDequeIterType, defaultDictType, orderedDictType, object.TupleGetterType)
	m.Functions(object.Fn2("_count_elements(mapping, iterable, /)", countElements).
		WithDoc("Count the elements of the iterable, updating the mapping."))
	return nil
}

func countElements(t *object.Thread, mapping, iterable object.Value) (object.Value, error) {
	inherited := func(name *object.Str) bool { return t.Lookup(mapping.Type(), name) == t.Lookup(object.DictType, name) }
	one := object.Int(1)
	if d := mapping.Dict(); d != nil && inherited(nameGet) && inherited(nameSetItem) {
		return containers.Done(t.Each(iterable, func(key object.Value) error {
			i, hash, err := d.Find(t, key)
			if i < 0 {
				if err == nil {
					err = d.Insert(t, key, hash, one)
				}
				return err
			}
			if n, ok := d.Entries()[i].Value.Small(); ok && n < math.MaxInt64 {
				d.SetAt(i, object.Int(n+1))
				return nil
			}
			sum, err := t.Binary(object.Add, d.Entries()[i].Value, one)
			if err != nil {
				return err
			}
			return d.Set(t, key, sum)
		}))
	}
	return containers.Done(t.Each(iterable, func(key object.Value) error {
		n, err := t.CallMethod(mapping, nameGet, key, object.Int(0))
		if err == nil {
			n, err = t.Binary(object.Add, n, one)
		}
		if err != nil {
			return err
		}
		return t.SetItem(mapping, key, n)
	}))
}

// reduceMapping returns the __reduce__ value of a mapping that is rebuilt item by item.
func reduceMapping(t *object.Thread, self, args, state object.Value) (object.Value, error) {
	items, err := t.CallMethod(self, nameItems)
	if err == nil {
		items, err = t.Iter(items)
	}
	if err != nil {
		return object.Nil, err
	}
	return object.TupleOf(self.Type().Value(), args, state, object.None, items), nil
}

func init() {
	typ := object.TupleGetterType
	typ.New = object.Fn3("_tuplegetter($type, index, doc, /)", func(_ *object.Thread, _ object.Value, index int, doc object.Value) (object.Value, error) {
		g := object.New[object.TupleGetter](typ)
		g.Index, g.Doc = index, doc
		return g.Value(), nil
	}).Call
	typ.Get = func(_ *object.Thread, self, instance, _ object.Value) (object.Value, error) {
		i := object.As[object.TupleGetter](self).Index
		switch {
		case instance.Absent():
			return self, nil
		case instance.Tuple() == nil:
			return object.Nil, object.TypeError.Errorf("descriptor for index '%d' for tuple subclasses doesn't apply to a '%s' object", i, instance.TypeName())
		case uint(i) >= uint(instance.Tuple().Len()):
			return object.Nil, object.IndexError.Exception("tuple index out of range")
		}
		return instance.Tuple().Items()[i], nil
	}
	typ.Set = func(_ *object.Thread, _, _, v object.Value) error {
		if v.IsNil() {
			return object.AttributeError.Exception("can't delete attribute")
		}
		return object.AttributeError.Exception("can't set attribute")
	}
	typ.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		g := object.As[object.TupleGetter](self)
		return containers.ReprCall(t, typ.Name, object.Int(g.Index), g.Doc.OrNone())
	}
	typ.Define(func(d *object.Definition) {
		object.MutableField(d, "__doc__", func(g *object.TupleGetter) *object.Value { return &g.Doc })
		d.Methods(containers.Reduce(func(_ *object.Thread, g *object.TupleGetter) (object.Value, error) {
			return object.TupleOf(typ.Value(), object.TupleOf(object.Int(g.Index), g.Doc.OrNone())), nil
		}))
	})
}
