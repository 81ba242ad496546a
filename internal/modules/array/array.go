// Package array is the module array.
//
// It is part of the engine's insides and is not offered as an API.
package array

import (
	"bytes"
	"math/bits"
	"slices"

	"github.com/krait/krait/internal/object"
)

type array struct {
	object.Header
	*itemType
	data    []byte
	exports int // open buffers; while there are any it cannot be resized
}

type iterator struct {
	object.Header
	array *array // nil at the end
	index int
}

var (
	arrayType    = object.NewType[array]("array.array", object.ObjectType, object.Subclassable|object.WeakReferable|object.IsSequence)
	iteratorType = object.NewType[iterator]("array.arrayiterator", object.ObjectType, 0)
)

// Init fills the module.
func Init(t *object.Thread, m *object.Module) error {
	m.Set("__doc__", object.String("Compact sequences of numbers or characters of one type."))
	m.Types(arrayType)
	m.Set("ArrayType", arrayType.Value())
	m.Functions(object.Fn4("_array_reconstructor(arraytype, typecode, mformat_code, items, /)", reconstruct))
	codes := ""
	for _, k := range itemTypes {
		codes += k.code
	}
	m.Set("typecodes", object.String(codes))
	sequence, err := t.ImportFrom("_collections_abc", "MutableSequence")
	if object.Matches(err, object.ImportError) {
		return nil // without the library there is nothing to register with
	} else if err == nil {
		_, err = t.CallMethod(sequence, t.Intern("register"), arrayType.Value())
	}
	return err
}

func init() {
	typ := arrayType
	typ.Doc = "array(typecode [, initializer]) -> array\n\nA mutable sequence whose items are all of the C type that typecode names."
	typ.New, typ.Repr, typ.Compare, typ.GetItem, typ.SetItem = newArray, repr, compare, getItem, setItem
	typ.Concat, typ.InPlaceConcat, typ.Repeat, typ.InPlaceRepeat = concat, concatInPlace, repeat, repeatInPlace
	typ.Len = func(_ *object.Thread, self object.Value) (int, error) { return of(self).len(), nil }
	typ.Contains = func(t *object.Thread, self, item object.Value) (bool, error) {
		i, err := of(self).find(t, item, 0, of(self).len())
		return i >= 0, err
	}
	typ.Iter = func(_ *object.Thread, self object.Value) (object.Value, error) {
		it := object.New[iterator](iteratorType)
		it.array = of(self)
		return it.Value(), nil
	}
	typ.Buffer = func(_ *object.Thread, self object.Value) (object.Buffer, error) {
		a, format := of(self), of(self).code
		if a.class == character {
			format = "w"
		}
		a.exports++
		return object.Buffer{Data: a.data, Format: format, ItemSize: a.size, Release: func() { a.exports-- }}, nil
	}
	typ.Define(defineMethods)

	iteratorType.Iter = object.SelfIter
	iteratorType.Next = func(_ *object.Thread, self object.Value) (object.Value, error) {
		it := object.As[iterator](self)
		if it.array == nil || it.index >= it.array.len() {
			it.array = nil
			return object.Nil, nil
		}
		it.index++
		return it.array.at(it.index - 1)
	}
	iteratorType.Define(defineIterator)
}

func of(v object.Value) *array { return object.As[array](v) }

func makeArray(typ *object.Type, k *itemType, data []byte) *array {
	a := object.New[array](typ)
	a.itemType, a.data = k, data
	return a
}

func (a *array) len() int { return len(a.data) >> bits.TrailingZeros(uint(a.size)) }

func (a *array) at(i int) (object.Value, error) { return a.decode(a.load(a.data, i)) }

// splice replaces the items from lo up to hi with those in data.
func (a *array) splice(t *object.Thread, lo, hi int, data []byte) error {
	if err := t.CheckSize(len(a.data)-(hi-lo)*a.size+len(data), 1); err != nil {
		return err
	}
	if len(data) != (hi-lo)*a.size && a.exports > 0 {
		return object.BufferError.Exception("cannot resize an array that is exporting buffers")
	}
	if lo == a.len() {
		a.data = append(a.data, data...)
	} else {
		a.data = slices.Replace(a.data, lo*a.size, hi*a.size, data...)
	}
	return nil
}

func (a *array) appendBytes(t *object.Thread, data []byte) error {
	return a.splice(t, a.len(), a.len(), data)
}

// insert puts v before item i, or last if there is no such item.
func (a *array) insert(t *object.Thread, i int, v object.Value) error {
	word, err := a.encode(t, v)
	if err != nil {
		return err
	}
	var item [8]byte
	a.store(item[:], 0, word)
	i = min(i, a.len())
	return a.splice(t, i, i, item[:a.size])
}

func (a *array) appendAll(t *object.Thread, iterable object.Value) error {
	return t.Each(iterable, func(v object.Value) error { return a.insert(t, a.len(), v) })
}

// find returns the position of the first item from lo up to hi that equals v, or -1.
func (a *array) find(t *object.Thread, v object.Value, lo, hi int) (int, error) {
	for i := lo; i < min(hi, a.len()); i++ {
		item, err := a.at(i)
		if err != nil {
			return -1, err
		}
		if equal, err := t.Equal(item, v); equal || err != nil {
			return i, err
		}
	}
	return -1, nil
}

func parseTypeCode(code object.Value, function, unknown string) (*itemType, error) {
	if code.Str() == nil || code.Str().Len() != 1 {
		return nil, object.TypeError.Errorf("%s must be a unicode character, not %s", function, code.TypeName())
	}
	if k := findItemType(code.Str().String()); k != nil {
		return k, nil
	}
	return nil, object.ValueError.Exception(unknown)
}

func newArray(t *object.Thread, cls object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if kw.Len() > 0 && object.SameFunc(cls.AsType().Init, arrayType.Init) {
		return object.Nil, object.NoKeywords("array.array", kw)
	}
	switch args = args[:len(args)-kw.Len()]; {
	case len(args) == 0:
		return object.Nil, object.TypeError.Exception("array() takes at least 1 argument (0 given)")
	case len(args) > 2:
		return object.Nil, object.TypeError.Errorf("array() takes at most 2 arguments (%d given)", len(args))
	}
	k, err := parseTypeCode(args[0], "array() argument 1", "bad typecode (must be b, B, u, h, H, i, I, l, L, q, Q, f or d)")
	if err == nil && k.code == "u" {
		err = t.Warn(object.DeprecationWarning, "The 'u' type code is deprecated and will be removed in Python 3.16")
	}
	if err != nil {
		return object.Nil, err
	}
	a := makeArray(cls.AsType(), k, nil)
	if len(args) == 2 {
		if err := a.initialise(t, args[1]); err != nil {
			return object.Nil, err
		}
	}
	return a.Value(), nil
}

func (a *array) initialise(t *object.Thread, source object.Value) (err error) {
	switch other := object.Cast[array](source, arrayType); {
	case a.class != character && source.Str() != nil:
		return object.TypeError.Errorf("cannot use a str to initialize an array with typecode '%s'", a.code)
	case a.class != character && other != nil && other.class == character:
		return object.TypeError.Errorf("cannot use a unicode array to initialize an array with typecode '%s'", a.code)
	case other != nil && other.itemType == a.itemType:
		return a.appendBytes(t, other.data)
	case source.Bytes() != nil || source.ByteArray() != nil:
		_, err = fromBytes(t, a, source)
		return err
	case source.List() != nil:
		a.data = make([]byte, 0, source.List().Len()*a.size)
	}
	return a.appendAll(t, source)
}

func repr(t *object.Thread, self object.Value) (object.Value, error) {
	a := of(self)
	text := self.Type().Name + "('" + a.code + "'"
	if a.len() > 0 {
		content := toList
		if a.class == character {
			content = toUnicode
		}
		items, err := content(t, a)
		if err != nil {
			return object.Nil, err
		}
		text += ", " + t.Show(items)
	}
	return object.String(text + ")"), nil
}

func compare(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	a, b := of(self), object.Cast[array](other, arrayType)
	if b == nil {
		return object.NotImplemented, nil
	}
	if (op == object.Eq || op == object.Ne) && a.itemType == b.itemType && a.class != floating {
		return object.Bool(bytes.Equal(a.data, b.data) == (op == object.Eq)), nil
	}
	for i := range min(a.len(), b.len()) {
		x, err := a.at(i)
		if err != nil {
			return object.Nil, err
		}
		y, err := b.at(i)
		if err != nil {
			return object.Nil, err
		}
		if equal, _ := t.Equal(x, y); !equal { // numbers and strs compare without error
			return t.Compare(x, y, op)
		}
	}
	return object.Bool(op.Holds(a.len() - b.len())), nil
}

func position(t *object.Thread, key object.Value) (int, error) {
	if key.Type().Index == nil {
		return 0, object.TypeError.Exception("array indices must be integers")
	}
	return t.AsIndex(key, object.IndexError)
}

// resolve counts a negative position from the end, and reports whether there is an item there.
func (a *array) resolve(i int) (int, bool) {
	if i < 0 {
		i += a.len()
	}
	return i, uint(i) < uint(a.len())
}

func getItem(t *object.Thread, self, key object.Value) (object.Value, error) {
	a := of(self)
	if s := key.Slice(); s != nil {
		bounds, err := s.Bounds(t)
		if err != nil {
			return object.Nil, err
		}
		start, _, count := bounds.Fit(a.len())
		if bounds.Step == 1 {
			return makeArray(arrayType, a.itemType, slices.Clone(a.data[start*a.size:][:count*a.size])).Value(), nil
		}
		data := make([]byte, count*a.size)
		for i := range count {
			a.store(data, i, a.load(a.data, start+i*bounds.Step))
		}
		return makeArray(arrayType, a.itemType, data).Value(), nil
	}
	i, err := position(t, key)
	if err != nil {
		return object.Nil, err
	}
	if i, ok := a.resolve(i); ok {
		return a.at(i)
	}
	return object.Nil, object.IndexError.Exception("array index out of range")
}

func setItem(t *object.Thread, self, key, value object.Value) error {
	a := of(self)
	if s := key.Slice(); s != nil {
		return a.setSlice(t, s, value)
	}
	i, err := position(t, key)
	if err != nil {
		return err
	}
	i, ok := a.resolve(i)
	if ok && value.IsNil() {
		return a.splice(t, i, i+1, nil)
	}
	if ok {
		word, err := a.encode(t, value)
		if err != nil {
			return err
		}
		if i < a.len() { // converting the value may have shrunk the array
			a.store(a.data, i, word)
			return nil
		}
	}
	return object.IndexError.Exception("array assignment index out of range")
}

func mismatch() error { return object.TypeError.Exception("bad argument type for built-in operation") }

func (a *array) setSlice(t *object.Thread, s *object.Slice, value object.Value) error {
	bounds, err := s.Bounds(t)
	if err != nil {
		return err
	}
	var data []byte
	if !value.IsNil() {
		other := object.Cast[array](value, arrayType)
		switch {
		case other == nil:
			return object.TypeError.Errorf(`can only assign array (not "%s") to array slice`, value.TypeName())
		case other.itemType != a.itemType:
			return mismatch()
		}
		if data = other.data; other == a {
			data = slices.Clone(data)
		}
	}
	start, _, count := bounds.Fit(a.len())
	switch step := bounds.Step; {
	case step == 1:
		return a.splice(t, start, start+count, data)
	case len(data) == count*a.size:
		for i := range count {
			a.store(a.data, start+i*step, a.load(data, i))
		}
	case len(data) > 0:
		return object.ValueError.Errorf("attempt to assign array of size %d to extended slice of size %d", len(data)/a.size, count)
	default:
		first, last := min(start, start+(count-1)*step), max(start, start+(count-1)*step)
		for i := first; i < last; i += max(step, -step) {
			data = append(data, a.data[(i+1)*a.size:(i+max(step, -step))*a.size]...)
		}
		return a.splice(t, first, last+1, data)
	}
	return nil
}

func concat(t *object.Thread, self, other object.Value) (object.Value, error) {
	a, b := of(self), object.Cast[array](other, arrayType)
	switch {
	case b == nil:
		return object.Nil, object.TypeError.Errorf(`can only append array (not "%s") to array`, other.TypeName())
	case a.itemType != b.itemType:
		return object.Nil, mismatch()
	}
	if err := t.CheckSize(len(a.data)+len(b.data), 1); err != nil {
		return object.Nil, err
	}
	return makeArray(arrayType, a.itemType, slices.Concat(a.data, b.data)).Value(), nil
}

func concatInPlace(t *object.Thread, self, other object.Value) (object.Value, error) {
	if !other.HasType(arrayType) {
		return object.Nil, object.TypeError.Errorf(`can only extend array with array (not "%s")`, other.TypeName())
	}
	_, err := extend(t, of(self), other)
	return self, err
}

func repeat(t *object.Thread, self object.Value, count int) (object.Value, error) {
	a := of(self)
	if err := t.CheckSize(count, len(a.data)); err != nil {
		return object.Nil, err
	}
	return makeArray(arrayType, a.itemType, bytes.Repeat(a.data, max(count, 0))).Value(), nil
}

func repeatInPlace(t *object.Thread, self object.Value, count int) (object.Value, error) {
	repeated, err := repeat(t, self, count)
	if err != nil {
		return object.Nil, err
	}
	return self, of(self).splice(t, 0, of(self).len(), of(repeated).data)
}
