package ops

import (
	"github.com/krait/krait/internal/object"
)

var (
	nameQualName = object.Name("__qualname__")
	nameModule   = object.Name("__module__")
)

// misused returns the error for an operand that only hand-made bytecode could give.
func misused(op, want string, got object.Value) error {
	return object.SystemError.Errorf("%s needs a %s, not '%s'", op, want, got.TypeName())
}

// BuildSet returns a set of the items.
func BuildSet(t *object.Thread, items []object.Value) (object.Value, error) {
	s := object.NewSet()
	for _, item := range items {
		if err := s.Add(t, item); err != nil {
			return object.Nil, err
		}
	}
	return s.Value(), nil
}

// BuildMap returns a dict of keys and values given in turn.
func BuildMap(t *object.Thread, keysAndValues []object.Value) (object.Value, error) {
	d := object.NewDictSized(len(keysAndValues) / 2)
	for i := 0; i+1 < len(keysAndValues); i += 2 {
		if err := d.Set(t, keysAndValues[i], keysAndValues[i+1]); err != nil {
			return object.Nil, err
		}
	}
	return d.Value(), nil
}

// BuildConstKeyMap returns a dict of a tuple's keys and as many values.
func BuildConstKeyMap(t *object.Thread, keys object.Value, values []object.Value) (object.Value, error) {
	if keys.Tuple() == nil || keys.Tuple().Len() != len(values) {
		return object.Nil, object.SystemError.Exception("bad BUILD_CONST_KEY_MAP keys argument")
	}
	d := object.NewDictSized(len(values))
	for i, key := range keys.Tuple().Items() {
		if err := d.Set(t, key, values[i]); err != nil {
			return object.Nil, err
		}
	}
	return d.Value(), nil
}

// SetAdd adds an item to a set that is being built.
func SetAdd(t *object.Thread, set, item object.Value) error {
	if set.Kind() != object.KindSet {
		return misused("SET_ADD", "set", set)
	}
	return set.Set().Add(t, item)
}

// SetUpdate implements {*iterable}.
func SetUpdate(t *object.Thread, set, iterable object.Value) error {
	if set.Kind() != object.KindSet {
		return misused("SET_UPDATE", "set", set)
	}
	return set.Set().Update(t, iterable)
}

// ListExtend implements [*iterable].
func ListExtend(t *object.Thread, list, iterable object.Value) error {
	if list.List() == nil {
		return misused("LIST_EXTEND", "list", list)
	}
	if !object.Iterable(iterable) {
		return object.TypeError.Errorf("Value after * must be an iterable, not %s", iterable.TypeName())
	}
	return t.Extend(list.List(), iterable)
}

// DictUpdate implements {**other}.
func DictUpdate(t *object.Thread, dict, other object.Value) error {
	if dict.Dict() == nil {
		return misused("DICT_UPDATE", "dict", dict)
	}
	err := dict.Dict().Merge(t, other, nil)
	if object.Matches(err, object.AttributeError) {
		return object.TypeError.Errorf("'%s' object is not a mapping", other.TypeName())
	}
	return err
}

// DictMerge implements callee(**other).
func DictMerge(t *object.Thread, dict, other, callee object.Value) error {
	if dict.Dict() == nil {
		return misused("DICT_MERGE", "dict", dict)
	}
	err := dict.Dict().Merge(t, other, func(key object.Value) error {
		name, err := t.Str(key)
		if err != nil {
			return err
		}
		return object.TypeError.Errorf("%s got multiple values for keyword argument '%s'", FunctionName(t, callee), name)
	})
	if object.Matches(err, object.AttributeError) {
		return object.TypeError.Errorf("%s argument after ** must be a mapping, not %s", FunctionName(t, callee), other.TypeName())
	}
	return err
}

// FunctionName names a callee in a message about its arguments, as in "module.f()".
func FunctionName(t *object.Thread, callee object.Value) string {
	text := func(v object.Value) string {
		if s, err := t.Str(v); err == nil {
			return s.String()
		}
		return t.Show(v)
	}
	name, _ := t.OptionalAttr(callee, nameQualName)
	if name.IsNil() {
		return text(callee)
	}
	if module, _ := t.OptionalAttr(callee, nameModule); !module.Absent() && text(module) != "builtins" {
		return text(module) + "." + text(name) + "()"
	}
	return text(name) + "()"
}

// Unpack fills dst with the items of v, which must have exactly so many.
func Unpack(t *object.Thread, v object.Value, dst []object.Value) error {
	switch v.Exact() {
	case object.KindTuple:
		if items := v.Tuple().Items(); len(items) == len(dst) {
			copy(dst, items)
			return nil
		}
	case object.KindList:
		if l := v.List(); l.Len() == len(dst) {
			for i := range dst {
				dst[i] = l.At(i)
			}
			return nil
		}
	}
	items := make([]object.Value, 0, 8) // dst may be variables, which a failure must leave alone
	it, items, err := take(t, v, len(dst)+1, items)
	switch {
	case err != nil:
		return err
	case !it.IsNil():
		return object.ValueError.Errorf("too many values to unpack (expected %d)", len(dst))
	case len(items) < len(dst):
		return object.ValueError.Errorf("not enough values to unpack (expected %d, got %d)", len(dst), len(items))
	}
	copy(dst, items)
	return nil
}

// take appends up to n items of v to items. It returns the iterator, or Nil if that ran out.
func take(t *object.Thread, v object.Value, n int, items []object.Value) (object.Value, []object.Value, error) {
	if !object.Iterable(v) {
		return object.Nil, nil, object.TypeError.Errorf("cannot unpack non-iterable %s object", v.TypeName())
	}
	it, err := t.Iter(v)
	if err != nil {
		return object.Nil, nil, err
	}
	defer t.Unpin(t.Pin(it))
	for range n {
		item, err := t.Next(it)
		if item.IsNil() {
			return object.Nil, items, err
		}
		t.Pin(item)
		items = append(items, item)
	}
	return it, items, nil
}

// UnpackStar is Unpack with a starred target at dst[before], which gets a list.
func UnpackStar(t *object.Thread, v object.Value, before int, dst []object.Value) error {
	after := len(dst) - before - 1
	var first []object.Value
	rest := object.NewList()
	if l := v.List(); v.Exact() == object.KindList && l.Len() >= before {
		first, rest = l.Sub(0, before).Snapshot(), l.Sub(before, l.Len())
	} else {
		var it object.Value
		var err error
		if it, first, err = take(t, v, before, make([]object.Value, 0, 8)); err == nil && !it.IsNil() {
			err = t.Extend(rest, it)
		}
		if err != nil {
			return err
		}
	}
	if got := len(first) + rest.Len(); got < before+after {
		return object.ValueError.Errorf("not enough values to unpack (expected at least %d, got %d)", before+after, got)
	}
	copy(dst, first)
	for i := len(dst) - 1; i > before; i-- {
		dst[i] = rest.Pop()
	}
	dst[before] = rest.Value()
	return nil
}

// plainBounds clips lo and hi to a length, if each is a small int or None.
func plainBounds(lo, hi object.Value, length int) (start, stop int, ok bool) {
	start, startOK := plainBound(lo, 0, length)
	stop, stopOK := plainBound(hi, length, length)
	return start, max(start, stop), startOK && stopOK
}

func plainBound(v object.Value, fallback, length int) (int, bool) {
	i, ok := v.Small()
	switch {
	case !ok:
		return fallback, v.IsNone()
	case i < 0:
		return max(int(i)+length, 0), true
	}
	return min(int(i), length), true
}

// GetSlice implements v[lo:hi].
func GetSlice(t *object.Thread, v, lo, hi object.Value) (object.Value, error) {
	switch v.Exact() {
	case object.KindStr:
		s := object.As[object.Str](v)
		if start, stop, ok := plainBounds(lo, hi, s.Len()); ok {
			return t.Strs.Sub(s, start, stop).Value(), nil
		}
	case object.KindList:
		l := object.As[object.List](v)
		if start, stop, ok := plainBounds(lo, hi, l.Len()); ok {
			return l.Sub(start, stop).Value(), nil
		}
	case object.KindTuple:
		items := object.As[object.Tuple](v).Items()
		if start, stop, ok := plainBounds(lo, hi, len(items)); ok && stop-start < len(items) {
			return object.TupleOf(items[start:stop]...), nil
		}
	case object.KindBytes:
		s := object.As[object.Bytes](v).String()
		if start, stop, ok := plainBounds(lo, hi, len(s)); ok && stop-start < len(s) {
			return object.BytesFromString(s[start:stop]), nil
		}
	}
	return t.GetItem(v, object.NewSlice(lo, hi, object.None).Value())
}

// SetSlice implements v[lo:hi] = value.
func SetSlice(t *object.Thread, v, lo, hi, value object.Value) error {
	if v.Exact() == object.KindList && value.Exact() == object.KindList {
		l := object.As[object.List](v)
		if start, stop, ok := plainBounds(lo, hi, l.Len()); ok && (l.Len()+object.As[object.List](value).Len())*object.ValueSize <= t.Engine.SizeLimit {
			l.Splice(start, stop, object.As[object.List](value))
			return nil
		}
	}
	return t.SetItem(v, object.NewSlice(lo, hi, object.None).Value(), value)
}
