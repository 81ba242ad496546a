package collections

import (
	"cmp"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/containers"
)

// orderedDict is an OrderedDict. Its order is that of the dict itself.
type orderedDict struct {
	object.Dict
	changes int // to the keys or their order, which iterators must notice
}

type orderedIter struct {
	object.Header
	dict          *orderedDict // nil at the end
	part          containers.Part
	index, step   int
	changes, size int // of the dict at the start
	remaining     int
}

var (
	orderedDictType = object.NewType[orderedDict]("collections.OrderedDict", object.DictType, object.Subclassable|object.HasDict|object.WeakReferable)
	orderedIterType = object.NewType[orderedIter]("odict_iterator", object.ObjectType, 0)

	orderedViewTypes = [...]*object.Type{
		containers.Keys:   object.NewType[object.DictView]("odict_keys", object.DictKeysType, 0),
		containers.Values: object.NewType[object.DictView]("odict_values", object.DictValuesType, 0),
		containers.Items:  object.NewType[object.DictView]("odict_items", object.DictItemsType, 0),
	}
)

func init() {
	typ := orderedDictType
	typ.Doc = "Dictionary that remembers insertion order"
	typ.New, typ.Repr, typ.Compare = containers.Allocate[orderedDict], reprOrdered, compareOrdered
	typ.Init = orderedUpdater("expected at most 1 argument, got %d")
	typ.Iter = func(_ *object.Thread, self object.Value) (object.Value, error) {
		return newOrderedIter(self, containers.Keys, 1), nil
	}
	typ.SetItem = func(t *object.Thread, self, key, v object.Value) error {
		d := object.As[orderedDict](self)
		defer d.noteResize(d.Len())
		return object.DictType.SetItem(t, self, key, v)
	}
	typ.SetBinary(object.Or, func(t *object.Thread, a, b object.Value) (object.Value, error) {
		class := a.Type()
		if !a.HasType(typ) {
			class = b.Type()
		}
		if a.Dict() == nil || b.Dict() == nil {
			return object.NotImplemented, nil
		}
		union, err := t.Call(class.Value(), a)
		if err != nil {
			return object.Nil, err
		}
		return updated(t, union, b)
	})
	typ.InPlace[object.Or] = updated
	typ.Define(defineOrderedDict)

	for part, view := range orderedViewTypes {
		iterate := func(self object.Value, step int) (object.Value, error) {
			return newOrderedIter(object.As[object.DictView](self).Dict.Value(), containers.Part(part), step), nil
		}
		view.Iter = func(_ *object.Thread, self object.Value) (object.Value, error) { return iterate(self, 1) }
		view.Define(func(d *object.Definition) {
			d.Methods(object.Fn1("__reversed__($self, /)", func(_ *object.Thread, self object.Value) (object.Value, error) {
				return iterate(self, -1)
			}))
		})
	}

	containers.Iterator(orderedIterType, nextOrdered)
	orderedIterType.Define(func(d *object.Definition) {
		d.Methods(containers.ReduceIterator("iter", containers.Remainder[orderedIter]))
	})
}

func (d *orderedDict) noteResize(before int) {
	if d.Len() != before {
		d.changes++
	}
}

func defineOrderedDict(d *object.Definition) {
	d.Methods(
		containers.ViewMethod("keys", orderedViewTypes[containers.Keys]),
		containers.ViewMethod("values", orderedViewTypes[containers.Values]),
		containers.ViewMethod("items", orderedViewTypes[containers.Items]),
		object.Raw("update($self, other=(), /, **kwargs)", orderedUpdater("update() takes at most 1 positional argument (%d given)")).
			WithDoc("Add the items of a mapping or an iterable of pairs, and then the keyword arguments."),
		object.Fn3("fromkeys($type, /, iterable, value=None)", containers.FromKeys).
			WithDoc("Create a new ordered dictionary with keys from iterable and values set to value."),
		object.Fn1("clear($self, /)", func(_ *object.Thread, d *orderedDict) (object.Value, error) {
			defer d.noteResize(d.Len())
			d.Clear()
			return object.None, nil
		}).WithDoc("Remove all items."),
		object.Fn1("copy($self, /)", copyOrdered).WithDoc("Return a shallow copy."),
		object.Fn3("move_to_end($self, /, key, last=True)", moveToEnd).
			WithDoc("Move an existing key to the end, or to the beginning if last is false."),
		object.Fn3("pop($self, /, key, default=?)", func(t *object.Thread, d *orderedDict, key, fallback object.Value) (object.Value, error) {
			defer d.noteResize(d.Len())
			return containers.Pop(t, &d.Dict, key, fallback)
		}).WithDoc("Remove key and return its value. If it is not there, return default or raise KeyError."),
		object.Fn2("popitem($self, /, last=True)", popItem).WithDoc("Remove and return the last (key, value) pair, or the first if last is false."),
		object.Fn3("setdefault($self, /, key, default=None)", func(t *object.Thread, self, key, fallback object.Value) (object.Value, error) {
			if in, err := t.Contains(self, key); err != nil {
				return object.Nil, err
			} else if in {
				return t.GetItem(self, key)
			}
			if err := t.SetItem(self, key, fallback); err != nil {
				return object.Nil, err
			}
			return fallback, nil
		}).WithDoc("Return the value for key, having set it to default if key was not in the dictionary."),
		object.Fn1("__reversed__($self, /)", func(_ *object.Thread, self object.Value) (object.Value, error) {
			return newOrderedIter(self, containers.Keys, -1), nil
		}).WithDoc("Return a reverse iterator over the keys."),
		object.Fn1("__reduce__($self, /)", func(t *object.Thread, self object.Value) (object.Value, error) {
			state, err := t.CallMethod(self, nameGetState)
			if err != nil {
				return object.Nil, err
			}
			return reduceMapping(t, self, object.TupleOf(), state)
		}).WithDoc("Return the state for pickling."),
	)
}

func orderedUpdater(tooMany string) object.Func {
	return func(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (_ object.Value, err error) {
		given := len(args) - kw.Len()
		if given > 1 {
			err = object.TypeError.Errorf(tooMany, given)
		} else if given == 1 {
			err = update(t, self, args[0])
		}
		for i := 0; i < kw.Len() && err == nil; i++ {
			err = t.SetItem(self, kw.Items()[i], args[given+i])
		}
		return containers.Done(err)
	}
}

func updated(t *object.Thread, self, other object.Value) (object.Value, error) {
	if err := update(t, self, other); err != nil {
		return object.Nil, err
	}
	return self, nil
}

// update adds the items of other through self's own __setitem__.
func update(t *object.Thread, self, other object.Value) error {
	if keys, err := t.OptionalAttr(other, nameKeys); err != nil {
		return err
	} else if !keys.IsNil() {
		if keys, err = t.Call(keys); err != nil {
			return err
		}
		return copyItems(t, self, other, keys)
	}
	items, err := t.OptionalAttr(other, nameItems)
	if !items.IsNil() {
		other, err = t.Call(items)
	}
	if err != nil {
		return err
	}
	return t.Each(other, func(item object.Value) error {
		pair, err := t.Collect(item)
		switch {
		case err != nil:
			return err
		case len(pair) == 0:
			return object.ValueError.Exception("need more than 0 values to unpack")
		case len(pair) == 1:
			return object.ValueError.Exception("need more than 1 value to unpack")
		case len(pair) > 2:
			return object.ValueError.Exception("too many values to unpack (expected 2)")
		}
		return t.SetItem(self, pair[0], pair[1])
	})
}

func copyItems(t *object.Thread, to, from, keys object.Value) error {
	return t.Each(keys, func(key object.Value) error {
		v, err := t.GetItem(from, key)
		if err != nil {
			return err
		}
		return t.SetItem(to, key, v)
	})
}

func copyOrdered(t *object.Thread, self object.Value) (object.Value, error) {
	c, err := t.Call(self.Type().Value())
	if err == nil {
		err = copyItems(t, c, self, newOrderedIter(self, containers.Keys, 1))
	}
	if err != nil {
		return object.Nil, err
	}
	return c, nil
}

func moveToEnd(t *object.Thread, d *orderedDict, key object.Value, last bool) (object.Value, error) {
	switch i, _, err := d.Find(t, key); {
	case err != nil:
		return object.Nil, err
	case i < 0:
		return object.Nil, object.NewKeyError(key)
	case last && i < d.Last():
		d.MoveToEnd(i)
		d.changes++
	case !last && i > d.First():
		d.MoveToFront(i)
		d.changes++
	}
	return object.None, nil
}

func popItem(_ *object.Thread, d *orderedDict, last bool) (object.Value, error) {
	if d.Len() == 0 {
		return object.Nil, object.KeyError.Exception("dictionary is empty")
	}
	i := d.Last()
	if !last {
		i = d.First()
	}
	d.changes++
	key := d.Entries()[i].Key
	return object.TupleOf(key, d.DeleteAt(i)), nil
}

func reprOrdered(t *object.Thread, self object.Value) (object.Value, error) {
	if n, err := t.Len(self); n == 0 || err != nil {
		return object.Result(object.NewStr(self.Type().Name+"()"), err)
	}
	if !t.EnterRepr(self) {
		return object.String("..."), nil
	}
	defer t.LeaveRepr()
	plain := object.NewDict()
	if err := plain.Merge(t, self, nil); err != nil {
		return object.Nil, err
	}
	return containers.ReprCall(t, self.Type().Name, plain.Value())
}

func compareOrdered(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	asDicts, err := object.DictType.Compare(t, self, other, op)
	if asDicts != object.Bool(op == object.Eq) || !other.HasType(orderedDictType) {
		return asDicts, err
	}
	same, err := sameOrder(t, newOrderedIter(self, containers.Keys, 1), newOrderedIter(other, containers.Keys, 1))
	return containers.Truth(same == (op == object.Eq), err)
}

// sameOrder reports whether two iterators yield equal keys.
func sameOrder(t *object.Thread, a, b object.Value) (bool, error) {
	for {
		x, errX := t.Next(a)
		y, errY := t.Next(b)
		if x.IsNil() || y.IsNil() {
			return x == y, cmp.Or(errX, errY)
		}
		if equal, err := t.Equal(x, y); !equal {
			return false, err
		}
	}
}

func newOrderedIter(dict object.Value, part containers.Part, step int) object.Value {
	it, d := object.New[orderedIter](orderedIterType), object.As[orderedDict](dict)
	it.dict, it.part, it.step, it.changes, it.size, it.remaining = d, part, step, d.changes, d.Len(), d.Len()
	if it.index = len(d.Entries()) - 1; step > 0 {
		it.index = d.First()
	}
	return it.Value()
}

func nextOrdered(_ *object.Thread, it *orderedIter) (object.Value, error) {
	switch d := it.dict; {
	case d == nil || it.remaining == 0:
	case it.changes != d.changes:
		it.dict = nil
		return object.Nil, object.RuntimeError.Exception("OrderedDict mutated during iteration")
	case it.size != d.Len():
		it.size = -1 // for good
		return object.Nil, object.RuntimeError.Exception("OrderedDict changed size during iteration")
	default:
		for i, entries := it.index, d.Entries(); uint(i) < uint(len(entries)); i += it.step {
			if e := &entries[i]; !e.Key.IsNil() {
				it.index, it.remaining = i+it.step, it.remaining-1
				return it.part.Of(e), nil
			}
		}
	}
	it.dict = nil
	return object.Nil, nil
}
