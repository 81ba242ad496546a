package containers

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/alias"
)

var (
	nameKeys    = object.Name("keys")
	nameMissing = object.Name("__missing__")
)

func init() {
	typ := object.DictType
	typ.Doc = "dict() -> a new empty dictionary\ndict(mapping) -> a new dictionary with the mapping's items\n" +
		"dict(iterable) -> a new dictionary with the iterable's (key, value) pairs\ndict(**kwargs) -> a new dictionary with the keyword arguments"
	typ.New, typ.Init = Allocate[object.Dict], updater("dict")
	typ.Construct = func(t *object.Thread, items object.Value) (object.Value, error) {
		d := object.NewDictSized(object.Expect(items, maxExpected))
		defer t.Unpin(t.Pin(d.Value()))
		return object.Result(d, Update(t, d, items))
	}
	typ.Repr = func(t *object.Thread, self object.Value) (object.Value, error) { return reprDict(t, self.Dict()) }
	typ.Len = func(_ *object.Thread, self object.Value) (int, error) { return object.As[object.Dict](self).Len(), nil }
	typ.Contains, typ.GetItem, typ.SetItem = dictContains, dictItem, setDictItem
	typ.Iter = func(_ *object.Thread, self object.Value) (object.Value, error) {
		return newDictIter(object.DictKeyIterType, object.As[object.Dict](self)), nil
	}
	typ.Compare = func(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
		if other.Dict() == nil || op != object.Eq && op != object.Ne {
			return object.NotImplemented, nil
		}
		equal, err := equalDicts(t, self.Dict(), other.Dict())
		return Truth(equal == (op == object.Eq), err)
	}
	typ.SetBinary(object.Or, func(t *object.Thread, a, b object.Value) (object.Value, error) {
		if a.Dict() == nil || b.Dict() == nil {
			return object.NotImplemented, nil
		}
		union, err := copyDict(t, a)
		if err == nil {
			err = Update(t, union, b)
		}
		return object.Result(union, err)
	})
	typ.InPlace[object.Or] = func(t *object.Thread, self, other object.Value) (object.Value, error) {
		return object.Result(self.Dict(), Update(t, self.Dict(), other))
	}
	typ.Define(defineDict)
}

func defineDict(d *object.Definition) {
	alias.Generic(d)
	d.Methods(
		object.Fn1("clear($self, /)", func(_ *object.Thread, d *object.Dict) (object.Value, error) {
			d.Clear()
			return object.None, nil
		}).WithDoc("Remove all items from the dict."),
		object.Fn1("copy($self, /)", func(t *object.Thread, self object.Value) (object.Value, error) {
			return object.Result(copyDict(t, self))
		}).WithDoc("Return a shallow copy of the dict."),
		object.Fn3("fromkeys($type, iterable, value=None, /)", FromKeys).
			WithDoc("Create a new dictionary with keys from iterable and values set to value."),
		object.Fn3("get($self, key, default=None, /)", func(t *object.Thread, d *object.Dict, key, fallback object.Value) (object.Value, error) {
			v, err := d.Get(t, key)
			if v.IsNil() && err == nil {
				return fallback, nil
			}
			return v, err
		}).WithDoc("Return the value for key if key is in the dictionary, else default."),
		object.Fn3("pop($self, key, default=?, /)", Pop).
			WithDoc("Remove key and return its value. If it is not there, return default or raise KeyError."),
		object.Fn1("popitem($self, /)", func(_ *object.Thread, d *object.Dict) (object.Value, error) {
			if d.Len() == 0 {
				return object.Nil, object.KeyError.Exception("popitem(): dictionary is empty")
			}
			last := d.Last()
			key := d.Entries()[last].Key
			return object.TupleOf(key, d.DeleteAt(last)), nil
		}).WithDoc("Remove and return the newest (key, value) pair, or raise KeyError."),
		object.Fn3("setdefault($self, key, default=None, /)", setDefault).
			WithDoc("Return the value for key, having set it to default if key was not in the dictionary."),
		object.Raw("update($self, other=(), /, **kwargs)", updater("update")).
			WithDoc("Add the items of a mapping or an iterable of pairs, and then the keyword arguments."),
		ViewMethod("keys", object.DictKeysType), ViewMethod("values", object.DictValuesType), ViewMethod("items", object.DictItemsType),
		object.Fn1("__reversed__($self, /)", func(_ *object.Thread, d *object.Dict) (object.Value, error) {
			return newReversedDictIter(reversedKeysType, d), nil
		}).WithDoc("Return a reverse iterator over the keys."),
		object.Fn2("__getitem__($self, key, /)", dictItem).WithDoc("Return self[key]."),
		object.Fn2("__contains__($self, key, /)", func(t *object.Thread, self, key object.Value) (object.Value, error) {
			return Truth(dictContains(t, self, key))
		}).WithDoc("True if the dictionary has the specified key, else False."),
		sizeOf(func(d *object.Dict) int { return cap(d.Entries()) * (8 + 2*object.ValueSize) }),
	)
}

func updater(name string) object.Func {
	return func(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
		d, given := object.As[object.Dict](self), len(args)-kw.Len()
		if given > 1 {
			return object.Nil, object.TypeError.Errorf("%s expected at most 1 argument, got %d", name, given)
		}
		if given == 1 {
			if err := Update(t, d, args[0]); err != nil {
				return object.Nil, err
			}
		}
		for i, key := range kw.Items() {
			if err := d.Set(t, key, args[given+i]); err != nil {
				return object.Nil, err
			}
		}
		return object.None, nil
	}
}

// Update implements dict.update for a mapping or an iterable of pairs.
func Update(t *object.Thread, d *object.Dict, other object.Value) error {
	if other.Exact() == object.KindDict {
		return d.Merge(t, other, nil)
	}
	if z := object.Cast[object.Zip](other, object.ZipType); z != nil && z.Class() == object.ZipType && z.Sources.Len() == 2 && !z.Strict {
		return updateFromColumns(t, d, z.Sources.Items()[0], z.Sources.Items()[1])
	}
	if keys, err := t.OptionalAttr(other, nameKeys); err != nil {
		return err
	} else if !keys.IsNil() {
		return d.Merge(t, other, nil)
	}
	n := -1
	return t.Each(other, func(item object.Value) error {
		if n++; !object.Iterable(item) {
			return object.TypeError.Errorf("cannot convert dictionary update sequence element #%d to a sequence", n)
		}
		pair, err := t.Collect(item)
		if err != nil {
			return err
		}
		if len(pair) != 2 {
			return object.ValueError.Errorf("dictionary update sequence element #%d has length %d; 2 is required", n, len(pair))
		}
		return d.Set(t, pair[0], pair[1])
	})
}

// updateFromColumns is Update for a zip, without the pairs.
func updateFromColumns(t *object.Thread, d *object.Dict, keys, values object.Value) error {
	for {
		key, err := t.Next(keys)
		if key.IsNil() {
			return err
		}
		mark := t.Pin(key)
		v, err := t.Next(values)
		if t.Unpin(mark); v.IsNil() {
			return err
		}
		if err := d.Set(t, key, v); err != nil {
			return err
		}
	}
}

// maxExpected bounds the room that a new dict is given for keys that may repeat.
const maxExpected = 64

func copyDict(t *object.Thread, self object.Value) (*object.Dict, error) {
	if d := self.Dict(); object.PlainDict(self) != nil || d.Len() == 0 {
		return d.Copy(), nil
	}
	c := object.NewDict()
	return c, c.Merge(t, self, nil)
}

// FromKeys implements dict.fromkeys.
func FromKeys(t *object.Thread, class, keys, v object.Value) (object.Value, error) {
	made, err := t.Call(class)
	if err != nil {
		return object.Nil, err
	}
	switch kind := keys.Exact(); {
	case made.Exact() != object.KindDict:
		err = t.Each(keys, func(key object.Value) error { return t.SetItem(made, key, v) })
	case kind == object.KindSet || kind == object.KindFrozenSet:
		for key, hash := range keys.Set().All() {
			if err = setHashed(t, made.Dict(), key, hash, v); err != nil {
				break
			}
		}
	case kind == object.KindDict:
		for i, d := 0, keys.Dict(); i < len(d.Entries()) && err == nil; i++ {
			if e := d.Entries()[i]; !e.Key.IsNil() {
				err = setHashed(t, made.Dict(), e.Key, e.Hash, v)
			}
		}
	default:
		err = t.Each(keys, func(key object.Value) error { return made.Dict().Set(t, key, v) })
	}
	if err != nil {
		return object.Nil, err
	}
	return made, nil
}

func setHashed(t *object.Thread, d *object.Dict, key object.Value, hash int64, v object.Value) error {
	i, err := d.FindHashed(t, key, hash)
	if i >= 0 {
		d.SetAt(i, v)
	} else if err == nil {
		err = d.Insert(t, key, hash, v)
	}
	return err
}

// Pop implements dict.pop. fallback may be Nil.
func Pop(t *object.Thread, d *object.Dict, key, fallback object.Value) (object.Value, error) {
	if d.Len() > 0 {
		if v, err := d.Delete(t, key); !v.IsNil() || err != nil {
			return v, err
		}
	}
	if fallback.IsNil() {
		return object.Nil, object.NewKeyError(key)
	}
	return fallback, nil
}

func setDefault(t *object.Thread, d *object.Dict, key, fallback object.Value) (object.Value, error) {
	i, hash, err := d.Find(t, key)
	switch {
	case err != nil:
		return object.Nil, err
	case i >= 0:
		return d.Entries()[i].Value, nil
	}
	return fallback, d.Insert(t, key, hash, fallback)
}

func dictContains(t *object.Thread, self, key object.Value) (bool, error) {
	i, _, err := object.As[object.Dict](self).Find(t, key)
	return i >= 0, err
}

func dictItem(t *object.Thread, self, key object.Value) (object.Value, error) {
	v, err := object.As[object.Dict](self).Get(t, key)
	if v.IsNil() && err == nil && self.Exact() != object.KindDict {
		v, err = t.CallSpecial(self, nameMissing, key)
	}
	if v.IsNil() && err == nil {
		return object.Nil, object.NewKeyError(key)
	}
	return v, err
}

func setDictItem(t *object.Thread, self, key, v object.Value) error {
	d := object.As[object.Dict](self)
	if !v.IsNil() {
		return d.Set(t, key, v)
	}
	old, err := d.Delete(t, key)
	if old.IsNil() && err == nil {
		return object.NewKeyError(key)
	}
	return err
}

func equalDicts(t *object.Thread, a, b *object.Dict) (bool, error) {
	if a.Len() != b.Len() {
		return false, nil
	}
	for i := 0; i < len(a.Entries()); i++ {
		e := a.Entries()[i]
		if e.Key.IsNil() {
			continue
		}
		j, err := b.FindHashed(t, e.Key, e.Hash)
		if j < 0 {
			return false, err
		}
		if equal, err := t.Equal(e.Value, b.Entries()[j].Value); !equal {
			return false, err
		}
	}
	return true, nil
}

func reprDict(t *object.Thread, d *object.Dict) (object.Value, error) {
	if !t.EnterRepr(d.Value()) {
		return object.String("{...}"), nil
	}
	defer t.LeaveRepr()
	text := append(make([]byte, 0, 128), '{')
	separator := ""
	for key, v := range d.All() {
		var err error
		if text, err = AppendRepr(t, append(text, separator...), key); err != nil {
			return object.Nil, err
		}
		if text, err = AppendRepr(t, append(text, ": "...), v); err != nil {
			return object.Nil, err
		}
		separator = ", "
	}
	return object.StrFromBytes(append(text, '}')).Value(), nil
}
