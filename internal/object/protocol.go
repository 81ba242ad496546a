package object

import (
	"github.com/krait/krait/internal/arith"
)

var (
	nameFormat        = Name("__format__")
	nameClassGetItem  = Name("__class_getitem__")
	nameLengthHint    = Name("__length_hint__")
	nameClass         = Name("__class__")
	nameBases         = Name("__bases__")
	nameInstanceCheck = Name("__instancecheck__")
	nameSubclassCheck = Name("__subclasscheck__")
)

// Truth implements bool(v).
func (t *Thread) Truth(v Value) (bool, error) {
	if v.p == &boolTag || v.p == &intTag || v.p == &noneTag {
		return v.n != 0, nil
	}
	typ := v.Type()
	if typ.Bool != nil {
		return typ.Bool(t, v)
	}
	if typ.Len != nil {
		n, err := typ.Len(t, v)
		return n > 0, err
	}
	return true, nil
}

// Hash implements hash(v).
func (t *Thread) Hash(v Value) (int64, error) {
	switch {
	case v.p == &intTag:
		return arith.HashInt(int64(v.n)), nil
	case v.p.shape == StrType.instances:
		return As[Str](v).Hash(), nil
	case v.p.shape == TupleType.instances:
		return As[Tuple](v).Hash(t)
	}
	if hash := v.Type().Hash; hash != nil {
		return hash(t, v)
	}
	return 0, TypeError.Errorf("unhashable type: '%s'", v.TypeName())
}

// Repr implements repr(v).
func (t *Thread) Repr(v Value) (*Str, error) {
	return t.text(v, v.Type().Repr, "__repr__", " while getting the repr of an object")
}

// Str implements str(v).
func (t *Thread) Str(v Value) (*Str, error) {
	if v.p.shape == StrType.instances {
		return As[Str](v), nil
	}
	return t.text(v, v.Type().Str, "__str__", " while getting the str of an object")
}

func (t *Thread) text(v Value, slot UnaryFunc, method, where string) (*Str, error) {
	if err := t.Halted(); err != nil {
		return nil, err
	}
	if err := t.Enter(where); err != nil {
		return nil, err
	}
	s, err := slot(t, v)
	t.Leave()
	if err != nil {
		return nil, err
	}
	if s.Kind() != KindStr {
		return nil, TypeError.Errorf("%s returned non-string (type %s)", method, s.TypeName())
	}
	if len(As[Str](s).s) > t.Engine.SizeLimit {
		return nil, NewException(MemoryError)
	}
	return As[Str](s), nil
}

// Show returns repr(v) for an error message, or a placeholder if that fails.
func (t *Thread) Show(v Value) string {
	s, err := t.Repr(v)
	if err != nil {
		return "<" + v.TypeName() + " object>"
	}
	return s.s
}

// Format implements format(v, spec).
func (t *Thread) Format(v Value, spec *Str) (*Str, error) {
	if k := v.Exact(); spec.length == 0 && (k == KindStr || k == KindInt || k == KindFloat) {
		return t.Str(v)
	}
	s, err := t.CallSpecial(v, nameFormat, spec.Value())
	switch {
	case err != nil:
		return nil, err
	case s.IsNil():
		return nil, TypeError.Errorf("Type %s doesn't define __format__", v.TypeName())
	case s.Kind() != KindStr:
		return nil, TypeError.Errorf("__format__ must return a str, not %s", s.TypeName())
	}
	return As[Str](s), nil
}

// Len implements len(v).
func (t *Thread) Len(v Value) (int, error) {
	if length := v.Type().Len; length != nil {
		return length(t, v)
	}
	return 0, TypeError.Errorf("object of type '%s' has no len()", v.TypeName())
}

// LengthHint implements operator.length_hint.
func (t *Thread) LengthHint(v Value, fallback int) (int, error) {
	if length := v.Type().Len; length != nil {
		if n, err := length(t, v); !Matches(err, TypeError) {
			return n, err
		}
	}
	hint, err := t.CallSpecial(v, nameLengthHint)
	switch {
	case err != nil && !Matches(err, TypeError):
		return 0, err
	case hint.IsNil() || hint.IsNotImplemented():
		return fallback, nil
	case !hint.IsInt():
		return 0, TypeError.Errorf("__length_hint__ must be an integer, not %s", hint.TypeName())
	case hint.Sign() < 0:
		return 0, ValueError.Exception("__length_hint__() should return >= 0")
	}
	return t.AsInt(hint)
}

// GetItem implements v[key].
func (t *Thread) GetItem(v, key Value) (Value, error) {
	if get := v.Type().GetItem; get != nil {
		return get(t, v, key)
	}
	class := v.AsType()
	if class == nil {
		return Nil, TypeError.Errorf("'%s' object is not subscriptable", v.TypeName())
	}
	if class == TypeType {
		alias, err := t.GetAttr(ListType.Value(), nameClassGetItem)
		if err != nil {
			return Nil, err
		}
		// type[int] is an alias like list[int], but its instances must not inherit the method.
		return As[Builtin](alias).Spec.Call(t, v, []Value{key}, nil)
	}
	get, err := t.OptionalAttr(v, nameClassGetItem)
	if err != nil {
		return Nil, err
	}
	if get.Absent() {
		return Nil, TypeError.Errorf("type '%s' is not subscriptable", class.FullName())
	}
	return t.Call(get, key)
}

// OptionalItem is GetItem, but gives Nil in place of a KeyError.
func (t *Thread) OptionalItem(mapping, key Value) (Value, error) {
	if mapping.Exact() == KindDict {
		return As[Dict](mapping).Get(t, key)
	}
	v, err := t.GetItem(mapping, key)
	if Matches(err, KeyError) {
		return Nil, nil
	}
	return v, err
}

// SetItem implements v[key] = value.
func (t *Thread) SetItem(v, key, value Value) error {
	if set := v.Type().SetItem; set != nil {
		return set(t, v, key, value)
	}
	return TypeError.Errorf("'%s' object does not support item assignment", v.TypeName())
}

// DelItem implements del v[key].
func (t *Thread) DelItem(v, key Value) error {
	if set := v.Type().SetItem; set != nil {
		return set(t, v, key, Nil)
	}
	if v.Type().Len != nil && key.Type().Index != nil {
		return TypeError.Errorf("'%s' object doesn't support item deletion", v.TypeName())
	}
	return TypeError.Errorf("'%s' object does not support item deletion", v.TypeName())
}

// Contains implements item in container.
func (t *Thread) Contains(container, item Value) (bool, error) {
	if contains := container.Type().Contains; contains != nil {
		return contains(t, container, item)
	}
	it, err := t.Iter(container)
	if Matches(err, TypeError) {
		err = TypeError.Errorf("argument of type '%s' is not iterable", container.TypeName())
	}
	for found := false; err == nil; {
		var v Value
		if v, err = t.Next(it); v.IsNil() {
			break
		}
		if found, err = t.Equal(v, item); found {
			return true, nil
		}
	}
	return false, err
}

// Iterable reports whether v's type offers iteration.
func Iterable(v Value) bool {
	typ := v.Type()
	return typ.Iter != nil || typ.GetItem != nil && (typ.Is(HeapType) || typ.Len != nil && !typ.Is(IsMapping))
}

// Iter implements iter(v).
func (t *Thread) Iter(v Value) (Value, error) {
	iter := v.Type().Iter
	if iter == nil {
		if !Iterable(v) {
			return Nil, TypeError.Errorf("'%s' object is not iterable", v.TypeName())
		}
		return (&GetItemIter{Header: Header{GetItemIterType.instances}, Seq: v}).Value(), nil
	}
	it, err := iter(t, v)
	if err == nil && it.Type().Next == nil {
		return Nil, TypeError.Errorf("iter() returned non-iterator of type '%s'", it.TypeName())
	}
	t.walked[uint(t.nesting)%uint(len(t.walked))] = it
	return it, err
}

// Next returns an iterator's next item, or Nil at the end or with an error. It polls, so a loop
// around it can be interrupted.
func (t *Thread) Next(it Value) (Value, error) {
	next := it.Type().Next
	if next == nil {
		return Nil, TypeError.Errorf("'%s' object is not an iterator", it.TypeName())
	}
	if err := t.Enter(""); err != nil {
		return Nil, err
	}
	if t.Interrupt.Load() != 0 {
		mark := t.Pin(it)
		err := t.serveInterrupt()
		if t.Unpin(mark); err != nil {
			t.Leave()
			return Nil, err
		}
	}
	v, err := next(t, it)
	t.Leave()
	if err == nil {
		return v, nil
	}
	if Matches(err, StopIteration) {
		err = nil
	}
	return Nil, err
}

// Each calls visit with each item of an iterable, until it returns an error.
func (t *Thread) Each(iterable Value, visit func(Value) error) error {
	switch iterable.Exact() {
	case KindList:
		for l, i := As[List](iterable), 0; i < l.length; i++ {
			if err := visit(l.At(i)); err != nil {
				return err
			}
		}
		return nil
	case KindTuple:
		for _, v := range As[Tuple](iterable).Items() {
			if err := visit(v); err != nil {
				return err
			}
		}
		return nil
	case KindBytes:
		for _, b := range As[Bytes](iterable).Data() {
			if err := visit(Int(b)); err != nil {
				return err
			}
		}
		return nil
	}
	it, err := t.Iter(iterable)
	for err == nil {
		var v Value
		if v, err = t.Next(it); v.IsNil() {
			break
		}
		err = visit(v)
	}
	return err
}

// Collect returns the items of an iterable. The slice must not be changed: it may be a tuple's own.
func (t *Thread) Collect(iterable Value) ([]Value, error) {
	switch iterable.Exact() {
	case KindList:
		return As[List](iterable).Snapshot(), nil
	case KindTuple:
		return As[Tuple](iterable).Items(), nil
	}
	draft, err := t.Gather(iterable)
	if err != nil {
		return nil, err
	}
	if draft.capacity != draftItems {
		return draft.Values(), nil
	}
	defer t.Scrap(draft)
	return draft.Snapshot(), nil
}

// Extend implements list.extend.
func (t *Thread) Extend(l *List, iterable Value) error {
	if iterable.Exact() == KindList || iterable == l.Value() {
		err := t.CheckSize(l.length+As[List](iterable).length, ValueSize)
		if err == nil {
			l.Splice(l.length, l.length, As[List](iterable))
		}
		return err
	}
	if n := plainLength(iterable); t.CheckSize(n, ValueSize) != nil || t.CheckSize(l.length+n, ValueSize) != nil {
		return NewException(MemoryError)
	}
	if l.extendPlain(iterable) {
		return nil
	}
	it, err := t.Iter(iterable)
	if err != nil {
		return err
	}
	if iterable.Type().Is(HeapType) { // its answer is not to be trusted, but its error counts
		if _, err = t.LengthHint(iterable, 0); err != nil {
			return err
		}
	}
	return t.extendFrom(l, it, plainLength(it))
}

func (t *Thread) extendFrom(l *List, it Value, expected int) error {
	defer t.Unpin(t.Pin(l.Value(), it))
	for first := true; ; first = false {
		v, err := t.NextPast(it, l, Nil)
		if v.IsNil() || err != nil {
			return err
		}
		if err := l.CheckRoom(t); err != nil {
			return err
		}
		if l.Append(v); first && expected > 1 && expected < t.Engine.SizeLimit/ValueSize {
			l.Reserve(expected - 1)
		}
	}
}

// Pin keeps values that only Go code holds from being finalised, until Unpin is given its result.
func (t *Thread) Pin(values ...Value) int {
	mark := len(t.scratch)
	t.scratch = append(t.scratch, values...)
	return mark
}

// Unpin undoes Pin.
func (t *Thread) Unpin(mark int) { t.scratch = t.scratch[:mark] }
