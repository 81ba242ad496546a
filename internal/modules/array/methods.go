package array

import (
	"math"
	"reflect"
	"slices"

	"github.com/krait/krait/internal/encoding"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/alias"
	"github.com/krait/krait/internal/wtf8"
)

func defineMethods(d *object.Definition) {
	d.Methods(
		object.Fn2("append($self, v, /)", func(t *object.Thread, a *array, v object.Value) (object.Value, error) {
			return object.None, a.insert(t, math.MaxInt, v)
		}).WithDoc("Add an item at the end."),
		object.Fn3("insert($self, i, v, /)", func(t *object.Thread, a *array, i int, v object.Value) (object.Value, error) {
			i, _ = a.resolve(i)
			return object.None, a.insert(t, max(i, 0), v)
		}).WithDoc("Add an item before position i."),
		object.Fn2("extend($self, bb, /)", extend).WithDoc("Add the items of an iterable at the end."),
		object.Fn2("pop($self, i=-1, /)", pop).WithDoc("Remove and return an item, by default the last."),
		object.Fn2("remove($self, v, /)", remove).WithDoc("Remove the first item that equals v."),
		object.Fn1("clear($self, /)", func(t *object.Thread, a *array) (object.Value, error) {
			return object.None, a.splice(t, 0, a.len(), nil)
		}).WithDoc("Remove all items."),
		object.Fn2("count($self, v, /)", count).WithDoc("Return how many items equal v."),
		object.Fn4("index($self, v, start=0, stop=?, /)", index).WithDoc("Return the position of the first item that equals v."),
		object.Fn1("reverse($self, /)", func(_ *object.Thread, a *array) (object.Value, error) {
			slices.Reverse(a.data)
			swapBytes(a.data, a.size)
			return object.None, nil
		}).WithDoc("Reverse the order of the items."),
		object.Fn1("byteswap($self, /)", func(_ *object.Thread, a *array) (object.Value, error) {
			swapBytes(a.data, a.size)
			return object.None, nil
		}).WithDoc("Reverse the bytes of each item."),
		object.Fn1("buffer_info($self, /)", func(_ *object.Thread, a *array) (object.Value, error) {
			return object.TupleOf(object.Uint(uint64(reflect.ValueOf(a.data).Pointer())), object.Int(a.len())), nil
		}).WithDoc("Return the address and the number of the items."),
		object.Fn2("frombytes($self, buffer, /)", fromBytes).WithDoc("Add items from their machine representation."),
		object.Fn3("fromfile($self, f, n, /)", fromFile).WithDoc("Add n items read from a binary file."),
		object.Fn2("fromlist($self, list, /)", fromList).WithDoc("Add the items of a list, or none if one is unsuitable."),
		object.Fn2("fromunicode($self, ustr, /)", fromUnicode).WithDoc("Add the characters of a str."),
		object.Fn1("tobytes($self, /)", func(_ *object.Thread, a *array) (object.Value, error) {
			return a.bytes(), nil
		}).WithDoc("Return the machine representation of the items."),
		object.Fn2("tofile($self, f, /)", func(t *object.Thread, a *array, file object.Value) (object.Value, error) {
			_, err := t.CallMethod(file, t.Intern("write"), a.bytes())
			return object.None, err
		}).WithDoc("Write the items to a binary file."),
		object.Fn1("tolist($self, /)", toList).WithDoc("Return the items as a list."),
		object.Fn1("tounicode($self, /)", toUnicode).WithDoc("Return the characters as a str."),
		object.Fn1("__copy__($self, /)", func(t *object.Thread, self object.Value) (object.Value, error) { return repeat(t, self, 1) }),
		object.Fn2("__deepcopy__($self, unused, /)", func(t *object.Thread, self, _ object.Value) (object.Value, error) { return repeat(t, self, 1) }),
		object.Fn2("__reduce_ex__($self, value, /)", reduce),
		object.Fn1("__sizeof__($self, /)", func(_ *object.Thread, a *array) (object.Value, error) {
			return object.Int(int(arrayType.Layout.Size()) + cap(a.data)), nil
		}),
	)
	object.Field(d, "typecode", func(a *array) object.Value { return object.String(a.code) })
	object.Field(d, "itemsize", func(a *array) object.Value { return object.Int(a.size) })
	alias.Generic(d)
}

func defineIterator(d *object.Definition) {
	d.Methods(
		object.Fn1("__reduce__($self, /)", func(t *object.Thread, it *iterator) (object.Value, error) {
			iter, err := t.ImportFrom("builtins", "iter")
			if it.array == nil {
				return object.TupleOf(iter, object.TupleOf(object.TupleOf())), err
			}
			return object.TupleOf(iter, object.TupleOf(it.array.Value()), object.Int(it.index)), err
		}),
		object.Fn2("__setstate__($self, state, /)", func(_ *object.Thread, it *iterator, index int) (object.Value, error) {
			if it.array != nil {
				it.index = max(min(index, it.array.len()), 0)
			}
			return object.None, nil
		}),
	)
}

func (a *array) bytes() object.Value { return object.BytesFromString(string(a.data)) }

func swapBytes(data []byte, size int) {
	for item := range slices.Chunk(data, size) {
		slices.Reverse(item)
	}
}

func extend(t *object.Thread, a *array, source object.Value) (object.Value, error) {
	switch other := object.Cast[array](source, arrayType); {
	case other == nil:
		return object.None, a.appendAll(t, source)
	case other.itemType != a.itemType:
		return object.Nil, object.TypeError.Exception("can only extend with array of same kind")
	default:
		return object.None, a.appendBytes(t, other.data)
	}
}

func pop(t *object.Thread, a *array, i int) (object.Value, error) {
	i, ok := a.resolve(i)
	switch {
	case a.len() == 0:
		return object.Nil, object.IndexError.Exception("pop from empty array")
	case !ok:
		return object.Nil, object.IndexError.Exception("pop index out of range")
	}
	item, err := a.at(i)
	if err != nil {
		return object.Nil, err
	}
	return item, a.splice(t, i, i+1, nil)
}

func remove(t *object.Thread, a *array, v object.Value) (object.Value, error) {
	i, err := a.find(t, v, 0, math.MaxInt)
	switch {
	case err != nil:
		return object.Nil, err
	case i < 0:
		return object.Nil, object.ValueError.Exception("array.remove(x): x not in array")
	}
	return object.None, a.splice(t, min(i, a.len()), min(i+1, a.len()), nil)
}

func count(t *object.Thread, a *array, v object.Value) (object.Value, error) {
	for n, i := 0, -1; ; n++ {
		var err error
		if i, err = a.find(t, v, i+1, math.MaxInt); i < 0 || err != nil {
			return object.Int(n), err
		}
	}
}

func index(t *object.Thread, a *array, v, start, stop object.Value) (object.Value, error) {
	bounds, err := t.SliceBounds(start, stop.OrNone(), object.None)
	if err != nil {
		return object.Nil, err
	}
	lo, hi, _ := bounds.Fit(a.len())
	i, err := a.find(t, v, lo, hi)
	if i < 0 && err == nil {
		err = object.ValueError.Exception("array.index(x): x not in array")
	}
	return object.Int(i), err
}

func fromBytes(t *object.Thread, a *array, source object.Value) (object.Value, error) {
	buffer, err := t.Buffer(source)
	if err != nil {
		return object.Nil, err
	}
	defer buffer.Close()
	switch {
	case buffer.ItemSize > 1:
		return object.Nil, object.TypeError.Exception("a bytes-like object is required")
	case len(buffer.Data)%a.size != 0:
		return object.Nil, object.ValueError.Exception("bytes length not a multiple of item size")
	}
	return object.None, a.appendBytes(t, buffer.Data)
}

func fromFile(t *object.Thread, a *array, file object.Value, n int) (object.Value, error) {
	if n < 0 {
		return object.Nil, object.ValueError.Exception("negative count")
	}
	if err := t.CheckSize(n, a.size); err != nil {
		return object.Nil, err
	}
	data, err := t.CallMethod(file, t.Intern("read"), object.Int(n*a.size))
	if err != nil {
		return object.Nil, err
	}
	if data.Bytes() == nil {
		return object.Nil, object.TypeError.Exception("read() didn't return bytes")
	}
	if _, err = fromBytes(t, a, data); err == nil && len(data.Bytes().Data()) != n*a.size {
		err = object.EOFError.Exception("read() didn't return enough bytes")
	}
	return object.None, err
}

func fromList(t *object.Thread, a *array, source object.Value) (object.Value, error) {
	list := source.List()
	if list == nil {
		return object.Nil, object.TypeError.Exception("arg must be list")
	}
	n := list.Len()
	data := make([]byte, n*a.size)
	for i := range n {
		word, err := a.encode(t, list.At(i))
		if err != nil {
			return object.Nil, err
		}
		if a.store(data, i, word); list.Len() != n {
			return object.Nil, object.RuntimeError.Exception("list changed size during iteration")
		}
	}
	return object.None, a.appendBytes(t, data)
}

func (a *array) requireCharacters(method string) error {
	if a.class != character {
		return object.ValueError.Errorf("%s() may only be called on unicode type arrays ('u' or 'w')", method)
	}
	return nil
}

func fromUnicode(t *object.Thread, a *array, s *object.Str) (object.Value, error) {
	if err := a.requireCharacters("fromunicode"); err != nil {
		return object.Nil, err
	}
	return object.None, a.appendAll(t, s.Exact().Value())
}

func toUnicode(_ *object.Thread, a *array) (object.Value, error) {
	if err := a.requireCharacters("tounicode"); err != nil {
		return object.Nil, err
	}
	var text []byte
	for i := range a.len() {
		if _, err := a.at(i); err != nil {
			return object.Nil, err
		}
		text = wtf8.Append(text, rune(a.load(a.data, i)))
	}
	return object.String(object.View(text)), nil
}

func toList(_ *object.Thread, a *array) (object.Value, error) {
	list := object.NewList()
	for i := range a.len() {
		item, err := a.at(i)
		if err != nil {
			return object.Nil, err
		}
		list.Append(item)
	}
	return list.Value(), nil
}

// machineFormats gives the type codes for the format numbers that pickles hold. From the third
// on they come in pairs, little-endian and then big-endian. UTF-16 has no type code.
const machineFormats = "BbHHhhIIiiQQqqffdd??ww"

func reduce(t *object.Thread, a *array, protocol object.Value) (object.Value, error) {
	if !protocol.IsInt() {
		return object.Nil, object.TypeError.Exception("__reduce_ex__ argument should be an integer")
	}
	attributes, err := t.OptionalAttr(a.Value(), t.Intern("__dict__"))
	if err != nil {
		return object.Nil, err
	}
	class, code := a.Class().Value(), object.String(a.code)
	if version, _ := protocol.Int64(); version < 3 {
		items, err := toList(t, a)
		return object.TupleOf(class, object.TupleOf(code, items), attributes.OrNone()), err
	}
	format := slices.IndexFunc([]byte(machineFormats), func(code byte) bool {
		k := findItemType(string(code))
		return k != nil && k.class == a.class && k.size == a.size
	})
	rebuild, err := t.ImportFrom("array", "_array_reconstructor")
	return object.TupleOf(rebuild, object.TupleOf(class, code, object.Int(format), a.bytes()), attributes.OrNone()), err
}

func reconstruct(t *object.Thread, class, code object.Value, format int, items object.Value) (object.Value, error) {
	typ := class.AsType()
	switch {
	case typ == nil:
		return object.Nil, object.TypeError.Errorf("first argument must be a type object, not %s", class.TypeName())
	case !typ.IsSubtype(arrayType):
		return object.Nil, object.TypeError.Errorf("%s is not a subtype of array.array", typ.FullName())
	}
	k, err := parseTypeCode(code, "_array_reconstructor() argument 2", "second argument must be a valid type code")
	switch {
	case err != nil:
		return object.Nil, err
	case format < 0 || format >= len(machineFormats):
		return object.Nil, object.ValueError.Exception("third argument must be a valid machine format code.")
	case items.Bytes() == nil:
		return object.Nil, object.TypeError.Errorf("fourth argument should be bytes, not %s", items.TypeName())
	}
	stored := findItemType(machineFormats[format : format+1])
	if stored == nil {
		text, err := encoding.Decode(t, items, [...]string{"utf-16-le", "utf-16-be"}[format%2], "surrogatepass")
		if err != nil {
			return object.Nil, err
		}
		a := makeArray(typ, k, nil)
		return a.Value(), a.initialise(t, text.Value())
	}
	source := makeArray(typ, stored, nil)
	if _, err := fromBytes(t, source, items); err != nil {
		return object.Nil, err
	}
	if format%2 == 1 {
		swapBytes(source.data, stored.size)
	}
	// An array from a machine whose C types have other sizes keeps the size of its items.
	if stored.class == k.class && stored.size == k.size {
		source.itemType = k
	} else if stored.class == floating {
		a := makeArray(typ, k, nil)
		return a.Value(), a.appendAll(t, makeArray(arrayType, stored, source.data).Value())
	}
	return source.Value(), nil
}
