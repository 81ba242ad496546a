package binary

import (
	"bytes"
	"slices"

	"github.com/krait/krait/internal/codec"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/strs"
	"github.com/krait/krait/internal/types/stringlike"
)

var byteArrayIterType = object.NewType[object.SeqIter]("bytearray_iterator", object.ObjectType, 0)

func init() {
	typ := object.ByteArrayType
	typ.Doc = "bytearray(iterable_of_ints) -> bytearray\nbytearray(string, encoding[, errors]) -> bytearray\n" +
		"bytearray(bytes_or_buffer) -> bytearray\nbytearray(int) -> so many null bytes\nbytearray() -> empty bytearray\n\n" +
		"Construct a mutable array of bytes."
	setCommonSlots(typ, byteArrayIterType)
	typ.New = func(_ *object.Thread, cls object.Value, _ []object.Value, _ *object.Tuple) (object.Value, error) {
		return object.New[object.ByteArray](cls.AsType()).Value(), nil
	}
	typ.Init = object.Fn4("bytearray($self, /, source=?, encoding=?, errors=?)", initByteArray).Call
	typ.Repr = reprByteArray
	typ.SetItem, typ.InPlaceConcat, typ.InPlaceRepeat = setItem, concatInPlace, repeatInPlace
	typ.Buffer = func(_ *object.Thread, self object.Value) (object.Buffer, error) {
		b := self.ByteArray()
		b.Exports++
		return object.Buffer{Data: b.Data, Release: func() { b.Exports-- }}, nil
	}
	typ.Define(defineByteArray)
}

func defineByteArray(d *object.Definition) {
	d.Methods(
		object.Fn2("append($self, item, /)", appendByte),
		object.Fn2("extend($self, iterable_of_ints, /)", extend),
		object.Fn3("insert($self, index, item, /)", insert),
		object.Fn2("pop($self, index=-1, /)", pop),
		object.Fn2("remove($self, value, /)", remove),
		object.Fn1("clear($self, /)", func(t *object.Thread, b *object.ByteArray) (object.Value, error) {
			return none(splice(t, b, 0, len(b.Data), nil))
		}),
		object.Fn1("copy($self, /)", func(_ *object.Thread, b *object.ByteArray) (object.Value, error) {
			return object.NewByteArray(bytes.Clone(b.Data)).Value(), nil
		}),
		object.Fn1("reverse($self, /)", func(_ *object.Thread, b *object.ByteArray) (object.Value, error) {
			slices.Reverse(b.Data)
			return object.None, nil
		}),
		object.Fn1("__alloc__($self, /)", func(_ *object.Thread, b *object.ByteArray) (object.Value, error) {
			return object.Int(cap(b.Data) + min(cap(b.Data), 1)), nil // as if there were a final NUL
		}),
		object.Fn2("__reduce_ex__($self, proto=0, /)", reduce),
		object.Fn1("__reduce__($self, /)", func(t *object.Thread, b *object.ByteArray) (object.Value, error) { return reduce(t, b, 2) }),
	)
}

func none(err error) (object.Value, error) {
	if err != nil {
		return object.Nil, err
	}
	return object.None, nil
}

func initByteArray(t *object.Thread, b *object.ByteArray, source object.Value, codec, errors *object.Str) (object.Value, error) {
	if err := splice(t, b, 0, len(b.Data), nil); err != nil {
		return object.Nil, err
	}
	if codec == nil && errors == nil && !source.IsNil() && source.Type().Next != nil && source.Type().Index == nil && source.Type().Buffer == nil {
		// An iterator can watch the array grow.
		return none(t.Each(source, func(item object.Value) error {
			_, err := appendByte(t, b, item)
			return err
		}))
	}
	data, err := contentFrom(t, "bytearray", source, codec, errors)
	if err == nil && len(data) > 0 {
		if err = resizable(t, b); err == nil {
			b.Data = data
		}
	}
	return none(err)
}

func reprByteArray(_ *object.Thread, self object.Value) (object.Value, error) {
	s := stringlike.Content(self)
	quote := string(strs.QuoteFor(s))
	return object.String(self.Type().Name + "(b" + quote + codec.EncodeBytesEscape(s) + quote + ")"), nil
}

func resizable(t *object.Thread, b *object.ByteArray) error {
	if t.StillExported(&b.Exports) {
		return object.BufferError.Errorf("Existing exports of data: object cannot be re-sized")
	}
	return nil
}

// splice replaces the bytes from lo up to hi with data, which may overlap them.
func splice(t *object.Thread, b *object.ByteArray, lo, hi int, data []byte) error {
	if hi-lo == len(data) {
		copy(b.Data[lo:], data)
		return nil
	}
	if err := t.CheckSize(len(b.Data)-(hi-lo)+len(data), 1); err != nil {
		return err
	}
	if err := resizable(t, b); err != nil {
		return err
	}
	hi = min(hi, len(b.Data)) // a finaliser may just have run
	switch lo = min(lo, hi); {
	case lo == 0 && hi == len(b.Data):
		b.Data = bytes.Clone(data)
	case lo == 0 && len(data) == 0: // a queue is consumed from the front in constant time
		b.Data = b.Data[hi:]
	case hi == len(b.Data):
		b.Data = append(b.Data[:lo], data...)
	default:
		b.Data = slices.Replace(b.Data, lo, hi, bytes.Clone(data)...)
	}
	return nil
}

func appendByte(t *object.Thread, b *object.ByteArray, item object.Value) (object.Value, error) {
	c, err := stringlike.Byte(t, item)
	if err == nil {
		err = t.CheckRoom(len(b.Data), 1)
	}
	if err == nil {
		if err = resizable(t, b); err == nil {
			b.Data = append(b.Data, c)
		}
	}
	return none(err)
}

func extend(t *object.Thread, b *object.ByteArray, source object.Value) (object.Value, error) {
	var data []byte
	var err error
	switch {
	case source.Type().Buffer != nil:
		if data, err = t.BytesOf(source); err != nil {
			err = object.TypeError.Errorf("can't set bytearray slice from %s", source.TypeName())
		}
	case !object.Iterable(source):
		err = object.TypeError.Errorf("can't extend bytearray with %s", source.TypeName())
	case source.Kind() != object.KindStr:
		if _, err = t.LengthHint(source, 0); err == nil {
			data, err = Gather(t, source, "bytearray")
		}
	case source.Str().Len() > 0:
		err = object.TypeError.Errorf("expected iterable of integers; got: 'str'")
	}
	if err != nil {
		return object.Nil, err
	}
	return none(splice(t, b, len(b.Data), len(b.Data), data))
}

func insert(t *object.Thread, b *object.ByteArray, index int, item object.Value) (object.Value, error) {
	c, err := stringlike.Byte(t, item)
	if err != nil {
		return object.Nil, err
	}
	at, _, _ := object.Bounds{Start: index, Step: 1}.Fit(len(b.Data))
	return none(splice(t, b, at, at, []byte{c}))
}

func pop(t *object.Thread, b *object.ByteArray, i int) (object.Value, error) {
	if i < 0 {
		i += len(b.Data)
	}
	if len(b.Data) == 0 {
		return object.Nil, object.IndexError.Errorf("pop from empty bytearray")
	}
	if uint(i) >= uint(len(b.Data)) {
		return object.Nil, object.IndexError.Errorf("pop index out of range")
	}
	c := b.Data[i]
	if err := splice(t, b, i, i+1, nil); err != nil {
		return object.Nil, err
	}
	return object.Int(c), nil
}

func remove(t *object.Thread, b *object.ByteArray, item object.Value) (object.Value, error) {
	c, err := stringlike.Byte(t, item)
	if err != nil {
		return object.Nil, err
	}
	if i := bytes.IndexByte(b.Data, c); i >= 0 {
		return none(splice(t, b, i, i+1, nil))
	}
	return object.Nil, object.ValueError.Errorf("value not found in bytearray")
}

func concatInPlace(t *object.Thread, self, other object.Value) (object.Value, error) {
	tail, err := addend(t, self, other)
	if b := self.ByteArray(); err == nil {
		err = splice(t, b, len(b.Data), len(b.Data), tail)
	}
	if err != nil {
		return object.Nil, err
	}
	return self, nil
}

func repeatInPlace(t *object.Thread, self object.Value, count int) (object.Value, error) {
	b := self.ByteArray()
	if count == 1 || len(b.Data) == 0 {
		return self, nil
	}
	if err := resizable(t, b); err != nil {
		return object.Nil, err
	}
	repeated, err := stringlike.Repeat(t, self, count)
	if err != nil {
		return object.Nil, err
	}
	b.Data = repeated.ByteArray().Data
	return self, nil
}

func setItem(t *object.Thread, self, key, value object.Value) error {
	b := self.ByteArray()
	if slice := key.Slice(); slice != nil {
		return setSlice(t, b, slice, value)
	}
	var c byte
	var err error
	if !value.IsNil() && key.Type().Index != nil {
		if c, err = stringlike.Byte(t, value); err != nil {
			return err
		}
	}
	switch i, err := position(t, self, key); {
	case err != nil:
		return err
	case value.IsNil():
		return splice(t, b, i, i+1, nil)
	default:
		b.Data[i] = c
		return nil
	}
}

func setSlice(t *object.Thread, b *object.ByteArray, slice *object.Slice, value object.Value) error {
	bounds, err := slice.Bounds(t)
	var data []byte
	switch {
	case err != nil || value.IsNil():
	case value != b.Value() && (value.Exact() == object.KindBytes || value.Kind() == object.KindByteArray):
		data = object.ReadOnly(stringlike.Content(value))
	case value.Kind() == object.KindStr || value.Kind() == object.KindComplex || value.Type().Index != nil || value.Type().Float != nil:
		err = object.TypeError.Errorf("can assign only bytes, buffers, or iterables of ints in range(0, 256)")
	default:
		data, err = Gather(t, value, "bytearray")
	}
	if err != nil {
		return err
	}
	start, _, count := bounds.Fit(len(b.Data))
	switch {
	case bounds.Step == 1:
		return splice(t, b, start, start+count, data)
	case len(data) == 0:
		return deleteStrided(t, b, bounds)
	case len(data) != count:
		return object.ValueError.Errorf("attempt to assign bytes of size %d to extended slice of size %d", len(data), count)
	}
	for i, c := range data {
		b.Data[start+i*bounds.Step] = c
	}
	return nil
}

func deleteStrided(t *object.Thread, b *object.ByteArray, bounds object.Bounds) error {
	if err := resizable(t, b); err != nil {
		return err
	}
	next, _, count := bounds.Fit(len(b.Data))
	step := bounds.Step
	if step < 0 {
		next, step = next+(count-1)*step, -step
	}
	kept := b.Data[:0]
	for i, c := range b.Data {
		if i == next && count > 0 {
			next, count = next+step, count-1
		} else {
			kept = append(kept, c)
		}
	}
	b.Data = kept
	return nil
}

func reduce(t *object.Thread, b *object.ByteArray, protocol int) (object.Value, error) {
	state, err := t.CallMethod(b.Value(), t.Intern("__getstate__"))
	if err != nil {
		return object.Nil, err
	}
	args := object.TupleOf(object.BytesFromString(string(b.Data)))
	if len(b.Data) == 0 {
		args = object.TupleOf()
	} else if protocol < 3 { // which Python 2 can read
		args = object.TupleOf(object.String(codec.DecodeLatin1(string(b.Data))), object.String("latin-1"))
	}
	return object.TupleOf(b.Class().Value(), args, state), nil
}
