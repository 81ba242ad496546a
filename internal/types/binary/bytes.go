// Package binary is the types bytes, bytearray and memoryview.
// It is part of the engine's insides and is not offered as an API.
package binary

import (
	"strings"

	"github.com/krait/krait/internal/encoding"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/strs"
	"github.com/krait/krait/internal/types/format"
	"github.com/krait/krait/internal/types/stringlike"
)

var nameBytes = object.Name("__bytes__")

func init() {
	typ := object.BytesType
	typ.Doc = "bytes(iterable_of_ints) -> bytes\nbytes(string, encoding[, errors]) -> bytes\nbytes(bytes_or_buffer) -> bytes\n" +
		"bytes(int) -> so many null bytes\nbytes() -> empty bytes\n\nConstruct an immutable array of bytes."
	setCommonSlots(typ, object.BytesIterType)
	typ.New = object.Fn4("bytes($type, /, source=?, encoding=?, errors=?)", newBytes).Call
	typ.Repr = func(_ *object.Thread, self object.Value) (object.Value, error) {
		var room [128]byte
		return object.StrFromBytes(strs.AppendBytesRepr(room[:0], self.Bytes().String())).Value(), nil
	}
	typ.Hash = func(_ *object.Thread, self object.Value) (int64, error) { return self.Bytes().Hash(), nil }
	typ.Buffer = func(_ *object.Thread, self object.Value) (object.Buffer, error) {
		return object.Buffer{Data: self.Bytes().Data(), ReadOnly: true}, nil
	}
	typ.Define(func(d *object.Definition) {
		exact := func(t *object.Thread, self object.Value) (object.Value, error) {
			return stringlike.Part(t, self, self.Bytes().String()), nil
		}
		d.Methods(
			object.Fn1("__bytes__($self, /)", exact),
			object.Fn1("__getnewargs__($self, /)", func(_ *object.Thread, b *object.Bytes) (object.Value, error) {
				return object.TupleOf(object.BytesFromString(b.String())), nil
			}),
		)
	})
}

// setCommonSlots gives a type what bytes and bytearray have in common.
func setCommonSlots(typ, iterator *object.Type) {
	typ.Str = func(t *object.Thread, self object.Value) (object.Value, error) {
		if t.Engine.WarnOfBytes {
			if err := t.Warn(object.BytesWarning, "str() on a "+typ.Name+" instance"); err != nil {
				return object.Nil, err
			}
		}
		return typ.Repr(t, self)
	}
	typ.Len, typ.Repeat = stringlike.Len, stringlike.Repeat
	typ.Compare, typ.Concat, typ.GetItem, typ.Contains = compare, concat, getItem, contains
	typ.Iter = func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.NewSeqIter(iterator, self, 0).Value(), nil
	}
	typ.SetBinary(object.Mod, func(t *object.Thread, left, right object.Value) (object.Value, error) {
		if !left.HasType(typ) {
			return object.NotImplemented, nil
		}
		out, err := format.BytesPercent(t, frozen(left), right)
		if err != nil {
			return object.Nil, err
		}
		return adopt(left, out), nil
	})
	stringlike.DefineIterator(iterator)
	typ.Define(stringlike.Define)
	typ.Define(func(d *object.Definition) {
		d.Methods(
			object.Fn3("decode($self, /, encoding='utf-8', errors='strict')", decode),
			object.Fn3("hex($self, /, sep=?, bytes_per_sep=1)", hex).WithDoc(hexDoc(d.Type.Name)),
			object.Fn2("fromhex($type, string, /)", fromHex),
			object.Fn2("maketrans(frm, to, /)", makeTranslation),
			object.Fn3("translate($self, table, /, delete=b'')", translate),
			object.Fn1("__sizeof__($self, /)", func(_ *object.Thread, self object.Value) (object.Value, error) {
				return object.Int(int(typ.Layout.Size()) + stringlike.Length(self)), nil
			}),
		)
	})
}

// frozen returns the content of bytes, or a copy of a bytearray's.
func frozen(self object.Value) string {
	if b := self.Bytes(); b != nil {
		return b.String()
	}
	return string(self.ByteArray().Data)
}

// adopt returns an exact object of self's kind that takes over data.
func adopt(self object.Value, data []byte) object.Value {
	if self.Kind() == object.KindBytes {
		return object.NewBytes(data)
	}
	return object.NewByteArray(data).Value()
}

func newBytes(t *object.Thread, cls *object.Type, source object.Value, codec, errors *object.Str) (object.Value, error) {
	var result object.Value
	var err error
	if !source.IsNil() && codec == nil && errors == nil {
		if result, err = t.CallSpecial(source, nameBytes); err != nil {
			return object.Nil, err
		}
	}
	if result.IsNil() {
		data, err := contentFrom(t, "bytes", source, codec, errors)
		if err != nil {
			return object.Nil, err
		}
		result = object.NewBytes(data)
	} else if result.Kind() != object.KindBytes {
		return object.Nil, object.TypeError.Errorf("__bytes__ returned non-bytes (type %s)", result.TypeName())
	}
	if cls != object.BytesType {
		return object.NewBytesOf(cls, result.Bytes().String()).Value(), nil
	}
	return result, nil
}

// contentFrom returns fresh memory with what the arguments of the named constructor ask for.
func contentFrom(t *object.Thread, name string, source object.Value, codec, errors *object.Str) ([]byte, error) {
	switch s := source.OrNone().Str(); {
	case s != nil && codec == nil:
		return nil, object.TypeError.Errorf("string argument without an encoding")
	case s != nil:
		encoded, err := encoding.Encode(t, s, codec.String(), encoding.NameOr(errors, "strict"))
		if err != nil {
			return nil, err
		}
		return []byte(encoded.Bytes().String()), nil
	case codec != nil:
		return nil, object.TypeError.Errorf("encoding without a string argument")
	case errors != nil:
		return nil, object.TypeError.Errorf("errors without a string argument")
	case source.IsNil():
		return nil, nil
	case source.Type().Index != nil:
		switch n, err := t.AsIndex(source, object.OverflowError); {
		case object.Matches(err, object.TypeError):
		case err != nil:
			return nil, err
		case n < 0:
			return nil, object.ValueError.Errorf("negative count")
		default:
			if err := t.CheckSize(n, 1); err != nil {
				return nil, err
			}
			return make([]byte, n), nil
		}
	}
	return Gather(t, source, name)
}

// Gather returns a copy of the bytes of a buffer or an iterable of ints, for the type named.
func Gather(t *object.Thread, source object.Value, name string) ([]byte, error) {
	if source.Type().Buffer != nil {
		return copyBuffer(t, source)
	}
	if source.Kind() == object.KindStr || !object.Iterable(source) {
		return nil, object.TypeError.Errorf("cannot convert '%s' object to %s", source.TypeName(), name)
	}
	var data []byte
	if list := source.List(); list != nil {
		data = make([]byte, 0, list.Len())
	}
	err := t.Each(source, func(item object.Value) error {
		if err := t.CheckRoom(len(data), 1); err != nil {
			return err
		}
		i, err := t.AsIndex(item, nil)
		if data = append(data, byte(i)); err != nil || uint(i) <= 0xFF {
			return err
		}
		if name == "bytes" {
			return object.ValueError.Errorf("bytes must be in range(0, 256)")
		}
		return object.ValueError.Errorf("byte must be in range(0, 256)")
	})
	return data, err
}

// copyBuffer also takes a memoryview that is not contiguous.
func copyBuffer(t *object.Thread, source object.Value) ([]byte, error) {
	if v := object.Cast[view](source, MemoryViewType); v != nil {
		if err := v.usable(); err != nil {
			return nil, err
		}
		return v.gather(), nil
	}
	data, err := t.BytesOf(source)
	return append([]byte(nil), data...), err
}

func compare(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	if other.Kind() != object.KindBytes && (self.Kind() == object.KindBytes || other.Type().Buffer == nil) {
		if t.Engine.WarnOfBytes && (op == object.Eq || op == object.Ne) {
			if err := warnOfComparison(t, self, other); err != nil {
				return object.Nil, err
			}
		}
		return object.NotImplemented, nil
	}
	var right string
	if b := other.Bytes(); b != nil {
		right = b.String()
	} else if data, err := t.BytesOf(other); err == nil {
		right = object.View(data)
	} else {
		return object.NotImplemented, nil
	}
	if op == object.Eq || op == object.Ne {
		return object.Bool(stringlike.Content(self) == right == (op == object.Eq)), nil
	}
	return object.Bool(op.Holds(strings.Compare(stringlike.Content(self), right))), nil
}

func warnOfComparison(t *object.Thread, self, other object.Value) error {
	switch isBytes := self.Kind() == object.KindBytes; {
	case isBytes && other.Kind() == object.KindStr:
		return t.Warn(object.BytesWarning, "Comparison between bytes and string")
	case isBytes && other.IsInt():
		return t.Warn(object.BytesWarning, "Comparison between bytes and int")
	case other.Kind() == object.KindStr:
		return t.Warn(object.BytesWarning, "Comparison between bytearray and string")
	}
	return nil
}

func addend(t *object.Thread, self, other object.Value) ([]byte, error) {
	tail, err := t.BytesOf(other)
	if err != nil {
		return nil, object.TypeError.Errorf("can't concat %s to %s", other.TypeName(), self.TypeName())
	}
	return tail, t.CheckSize(stringlike.Length(self)+len(tail), 1)
}

func concat(t *object.Thread, self, other object.Value) (object.Value, error) {
	tail, err := addend(t, self, other)
	head := stringlike.Content(self)
	switch {
	case err != nil:
		return object.Nil, err
	case len(tail) == 0:
		return stringlike.Part(t, self, head), nil
	case head == "" && self.Kind() == object.KindBytes && other.Exact() == object.KindBytes:
		return other, nil
	}
	return adopt(self, append(append(make([]byte, 0, len(head)+len(tail)), head...), tail...)), nil
}

// position converts an index, which may resize self, and then checks it.
func position(t *object.Thread, self, key object.Value) (int, error) {
	noun, prefix := "byte", ""
	if self.Kind() == object.KindByteArray {
		noun, prefix = "bytearray", "bytearray "
	}
	if key.Type().Index == nil {
		return 0, object.TypeError.Errorf("%s indices must be integers or slices, not %s", noun, key.TypeName())
	}
	i, err := t.AsIndex(key, object.IndexError)
	length := stringlike.Length(self)
	if i < 0 {
		i += length
	}
	if err == nil && uint(i) >= uint(length) {
		err = object.IndexError.Exception(prefix + "index out of range")
	}
	return i, err
}

func getItem(t *object.Thread, self, key object.Value) (object.Value, error) {
	if i, ok := key.Small(); ok && uint64(i) < uint64(len(stringlike.Content(self))) {
		return object.Int(stringlike.Content(self)[i]), nil
	}
	if slice := key.Slice(); slice != nil {
		return stringlike.Slice(t, self, slice)
	}
	i, err := position(t, self, key)
	if err != nil {
		return object.Nil, err
	}
	return object.Int(stringlike.Content(self)[i]), nil
}

func contains(t *object.Thread, self, item object.Value) (bool, error) {
	if item.Type().Index != nil {
		if b, err := stringlike.Byte(t, item); err == nil || item.Type().Buffer == nil {
			return err == nil && strings.IndexByte(stringlike.Content(self), b) >= 0, err
		}
	}
	sub, err := t.BytesOf(item)
	return err == nil && strings.Contains(stringlike.Content(self), object.View(sub)), err
}

func decode(t *object.Thread, self object.Value, codec, errors string) (object.Value, error) {
	s, err := encoding.DecodeString(t, frozen(self), codec, errors)
	if err != nil {
		return object.Nil, err
	}
	return s.Value(), nil
}
