// Package structs is the module _struct.
//
// It is part of the engine's insides and is not offered as an API.
package structs

import (
	"github.com/krait/krait/internal/object"
)

// packer is a Struct.
type packer struct {
	object.Header
	*layout
}

type unpackIter struct {
	object.Header
	*layout
	buffer object.Buffer // its Data shrinks as the iterator advances
}

var (
	errorType      = object.NewType[object.Exception]("struct.error", object.ExceptionType, object.Subclassable|object.WeakReferable)
	packerType     = object.NewType[packer]("_struct.Struct", object.ObjectType, object.Subclassable|object.WeakReferable)
	unpackIterType = object.NewType[unpackIter]("_struct.unpack_iterator", object.ObjectType, 0)
)

// cache holds an engine's recent formats.
type cache struct{ layouts map[string]*layout }

const cacheSize = 256

func layoutOf(t *object.Thread, format object.Value) (*layout, error) {
	var text string
	switch format.Kind() {
	case object.KindStr:
		if text = format.Str().String(); !format.Str().IsASCII() {
			_, err := t.CallMethod(format.Str().Exact().Value(), t.Intern("encode"), object.String("ascii"))
			return nil, err
		}
	case object.KindBytes:
		text = format.Bytes().String()
	default:
		return nil, object.TypeError.Errorf("Struct() argument 1 must be a str or bytes object, not %s", format.TypeName())
	}
	c := object.State[cache](t)
	if l := c.layouts[text]; l != nil {
		return l, nil
	}
	l, err := compile(text)
	if err != nil {
		return nil, err
	}
	if c.layouts == nil || len(c.layouts) >= cacheSize {
		c.layouts = map[string]*layout{}
	}
	c.layouts[text] = l
	return l, nil
}

// declare returns the five operations, either as functions that take a format or as methods
// of a Struct. find gives the layout of that first argument.
func declare(first string, find func(*object.Thread, object.Value) (*layout, error)) []*object.Spec {
	return []*object.Spec{
		object.Fn2("pack("+first+", /, *values)", withLayout(find, pack)).WithDoc("Return the values packed as bytes."),
		object.Fn2("pack_into("+first+", /, *args)", withLayout(find, packInto)).WithDoc("Pack values into a buffer at an offset."),
		object.Fn2("unpack("+first+", buffer, /)", withLayout(find, unpack)).WithDoc("Return the values in a buffer of just the right size."),
		object.Fn2("iter_unpack("+first+", buffer, /)", withLayout(find, iterUnpack)).WithDoc("Iterate over the records in a buffer."),
		object.Fn3("unpack_from("+first+", /, buffer, offset=0)", func(t *object.Thread, v object.Value, data []byte, offset int) (object.Value, error) {
			l, err := find(t, v)
			if err != nil {
				return object.Nil, err
			}
			return unpackFrom(l, data, offset)
		}).WithDoc("Return the values in a buffer at an offset."),
	}
}

func withLayout[A any](
	find func(*object.Thread, object.Value) (*layout, error), f func(*object.Thread, *layout, A) (object.Value, error),
) func(*object.Thread, object.Value, A) (object.Value, error) {
	return func(t *object.Thread, v object.Value, arg A) (object.Value, error) {
		l, err := find(t, v)
		if err != nil {
			return object.Nil, err
		}
		return f(t, l, arg)
	}
}

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	m.Set("__doc__", object.String("Conversions between Python values and C structs held as bytes."))
	m.Types(errorType, packerType)
	m.Functions(declare("format", layoutOf)...)
	m.Functions(
		object.Fn1("calcsize(format, /)", func(t *object.Thread, format object.Value) (object.Value, error) {
			l, err := layoutOf(t, format)
			if err != nil {
				return object.Nil, err
			}
			return object.Int(l.size), nil
		}).WithDoc("Return the size in bytes of the struct that a format describes."),
		object.Fn0("_clearcache()", func(t *object.Thread) (object.Value, error) {
			object.State[cache](t).layouts = nil
			return object.None, nil
		}),
	)
	return nil
}

func init() {
	packerType.Doc = "Struct(format) -> a compiled format."
	packerType.New = func(_ *object.Thread, cls object.Value, _ []object.Value, _ *object.Tuple) (object.Value, error) {
		p := object.New[packer](cls.AsType())
		p.layout = new(layout)
		return p.Value(), nil
	}
	packerType.Init = object.Fn2("Struct($self, /, format)", func(t *object.Thread, p *packer, format object.Value) (object.Value, error) {
		l, err := layoutOf(t, format)
		if err != nil {
			return object.Nil, err
		}
		p.layout = l
		return object.None, nil
	}).Call
	packerType.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		return object.String(self.Type().Name + "(" + t.Show(object.String(object.As[packer](self).format)) + ")"), nil
	}
	packerType.Define(func(d *object.Definition) {
		d.Methods(declare("$self", func(_ *object.Thread, self object.Value) (*layout, error) { return object.As[packer](self).layout, nil })...)
		object.Field(d, "format", func(p *packer) object.Value { return object.String(p.format) })
		object.Field(d, "size", func(p *packer) object.Value { return object.Int(p.size) })
	})

	unpackIterType.Iter = object.SelfIter
	unpackIterType.Next = func(_ *object.Thread, self object.Value) (object.Value, error) {
		it := object.As[unpackIter](self)
		if len(it.buffer.Data) == 0 {
			it.buffer.Close()
			return object.Nil, nil
		}
		record := it.unpack(it.buffer.Data)
		it.buffer.Data = it.buffer.Data[it.size:]
		return record, nil
	}
	unpackIterType.Define(func(d *object.Definition) {
		d.Methods(object.Fn1("__length_hint__($self, /)", func(_ *object.Thread, it *unpackIter) (object.Value, error) {
			return object.Int(len(it.buffer.Data) / it.size), nil
		}))
	})
}

func pack(t *object.Thread, l *layout, values []object.Value) (object.Value, error) {
	if len(values) != l.values {
		return object.Nil, errorType.Errorf("pack expected %d items for packing (got %d)", l.values, len(values))
	}
	if err := t.CheckSize(l.size, 1); err != nil {
		return object.Nil, err
	}
	data := make([]byte, l.size)
	if err := l.pack(t, data, values); err != nil {
		return object.Nil, err
	}
	return object.NewBytes(data), nil
}

func packInto(t *object.Thread, l *layout, args []object.Value) (object.Value, error) {
	if len(args) < 2 {
		return object.Nil, errorType.Errorf("pack_into expected %s argument", [...]string{"buffer", "offset"}[len(args)])
	}
	if len(args)-2 != l.values {
		return object.Nil, errorType.Errorf("pack_into expected %d items for packing (got %d)", l.values, len(args)-2)
	}
	buffer, err := t.Buffer(args[0])
	if err != nil || buffer.ReadOnly {
		buffer.Close()
		return object.Nil, object.TypeError.Errorf("argument must be read-write bytes-like object, not %s", args[0].TypeName())
	}
	defer buffer.Close()
	offset, err := t.AsIndex(args[1], object.IndexError)
	if err != nil {
		return object.Nil, err
	}
	if offset < 0 && offset+l.size > 0 {
		return object.Nil, errorType.Errorf("no space to pack %d bytes at offset %d", l.size, offset)
	}
	data, err := l.within(buffer.Data, offset, "pack_into", "packing")
	if err != nil {
		return object.Nil, err
	}
	clear(data)
	if err := l.pack(t, data, args[2:]); err != nil {
		return object.Nil, err
	}
	return object.None, nil
}

// within returns the part of data that a record at an offset, perhaps from the end, takes.
func (l *layout) within(data []byte, offset int, function, doing string) ([]byte, error) {
	if offset < -len(data) {
		return nil, errorType.Errorf("offset %d out of range for %d-byte buffer", offset, len(data))
	}
	if offset < 0 {
		offset += len(data)
	}
	if len(data)-offset < l.size {
		return nil, errorType.Errorf("%s requires a buffer of at least %d bytes for %s %d bytes at offset %d (actual buffer size is %d)",
			function, uint(l.size)+uint(offset), doing, l.size, offset, len(data))
	}
	return data[offset:][:l.size], nil
}

func unpack(_ *object.Thread, l *layout, data []byte) (object.Value, error) {
	if len(data) != l.size {
		return object.Nil, errorType.Errorf("unpack requires a buffer of %d bytes", l.size)
	}
	return l.unpack(data), nil
}

func unpackFrom(l *layout, data []byte, offset int) (object.Value, error) {
	if offset < 0 && offset+l.size > 0 {
		return object.Nil, errorType.Errorf("not enough data to unpack %d bytes at offset %d", l.size, offset)
	}
	data, err := l.within(data, offset, "unpack_from", "unpacking")
	if err != nil {
		return object.Nil, err
	}
	return l.unpack(data), nil
}

func iterUnpack(t *object.Thread, l *layout, source object.Value) (object.Value, error) {
	if l.size == 0 {
		return object.Nil, errorType.Exception("cannot iteratively unpack with a struct of length 0")
	}
	buffer, err := t.Buffer(source)
	if err != nil {
		return object.Nil, err
	}
	if len(buffer.Data)%l.size != 0 {
		buffer.Close()
		return object.Nil, errorType.Errorf("iterative unpacking requires a buffer of a multiple of %d bytes", l.size)
	}
	it := object.New[unpackIter](unpackIterType)
	it.layout, it.buffer = l, buffer
	return it.Value(), nil
}
