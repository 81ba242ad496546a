package object

var nameKeys = Name("keys")

// MappingProxy is a read-only view of a mapping.
type MappingProxy struct {
	Header
	Mapping Value
}

// MappingProxyType is the type of read-only views of mappings.
var MappingProxyType = NewType[MappingProxy]("mappingproxy", ObjectType, IsMapping)

// NewMappingProxy returns a read-only view of a mapping.
func NewMappingProxy(mapping Value) Value {
	return (&MappingProxy{Header{MappingProxyType.instances}, mapping}).Value()
}

// PlainDict returns v if it is a dict whose type iterates as dict does, and otherwise nil. Such a
// dict's entries may be read directly.
func PlainDict(v Value) *Dict {
	if v.Exact() == KindDict || v.Kind() == KindDict && SameFunc(v.Type().Iter, DictType.Iter) {
		return As[Dict](v)
	}
	return nil
}

// Keys returns the items of mapping.keys().
func (t *Thread) Keys(mapping Value) ([]Value, error) {
	keys, err := t.CallMethod(mapping, nameKeys)
	if err != nil {
		return nil, err
	}
	if !Iterable(keys) {
		return nil, TypeError.Errorf("%s.keys() returned a non-iterable (type %s)", mapping.TypeName(), keys.TypeName())
	}
	return t.Collect(keys)
}

// Merge adds the items of a mapping. If repeated is not nil, it makes the error for a key that the
// dict has already.
func (d *Dict) Merge(t *Thread, mapping Value, repeated func(key Value) error) error {
	if other := PlainDict(mapping); other != nil {
		return d.mergeDict(t, other, repeated)
	}
	keys, err := t.Keys(mapping)
	if err != nil {
		return err
	}
	for _, key := range keys {
		if repeated != nil {
			if i, _, err := d.Find(t, key); err != nil {
				return err
			} else if i >= 0 {
				return repeated(key)
			}
		}
		value, err := t.GetItem(mapping, key)
		if err != nil {
			return err
		}
		if err := d.Set(t, key, value); err != nil {
			return err
		}
	}
	return nil
}

func (d *Dict) mergeDict(t *Thread, other *Dict, repeated func(key Value) error) error {
	if other == d || other.used == 0 {
		return nil
	}
	if d.used == 0 && d.bindings == nil {
		d.fillFrom(other)
		return nil
	}
	if other.used > cap(d.entries) {
		d.rebuild(d.used + other.used)
	}
	for at, n := 0, len(other.entries); at < n; at++ {
		e := other.entries[at]
		if e.Key.p == nil {
			continue
		}
		i, err := d.FindHashed(t, e.Key, e.Hash)
		switch {
		case err != nil:
			return err
		case i < 0:
			if err := d.Insert(t, e.Key, e.Hash, e.Value); err != nil {
				return err
			}
		case repeated != nil:
			return repeated(e.Key)
		default:
			d.SetAt(i, e.Value)
		}
		if len(other.entries) != n {
			return RuntimeError.Exception("dict mutated during update")
		}
	}
	return nil
}
