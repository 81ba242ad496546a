package io

import (
	"io"
	"math"
	"slices"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/binary"
)

// bytesIO is BytesIO.
type bytesIO struct {
	base
	data     []byte
	shared   bool // data belongs to a bytes object too, and must be copied before it changes
	position int
	exports  int
}

// bytesIOBuffer is the object under the memoryview that getbuffer returns.
type bytesIOBuffer struct {
	object.Header
	stream *bytesIO
}

var (
	bytesIOType       = object.NewType[bytesIO]("_io.BytesIO", bufferedBaseType, object.Subclassable)
	bytesIOBufferType = object.NewType[bytesIOBuffer]("_io._BytesIOBuffer", object.ObjectType, 0)
)

func init() {
	bytesIOType.Doc = "A buffered stream of bytes in memory."
	bytesIOType.New, bytesIOType.Iter = allocate[bytesIO], object.SelfIter
	bytesIOType.Init = object.Fn2("BytesIO($self, /, initial_bytes=b'')", initBytesIO).Call
	bytesIOType.Next = func(_ *object.Thread, self object.Value) (object.Value, error) {
		b := object.As[bytesIO](self)
		if err := b.check(); err != nil || len(b.rest()) == 0 {
			return object.Nil, err
		}
		return b.take(lineLength(b.rest(), -1)), nil
	}
	bytesIOType.Define(defineBytesIO)
	bytesIOBufferType.Buffer = func(_ *object.Thread, self object.Value) (object.Buffer, error) {
		b := object.As[bytesIOBuffer](self).stream
		b.own()
		b.exports++
		return object.Buffer{Data: b.data, Release: func() { b.exports-- }}, nil
	}
}

func defineBytesIO(d *object.Definition) {
	fact := func(name string, get func(*bytesIO) object.Value) *object.Spec {
		return object.Fn1(name+"($self, /)", func(_ *object.Thread, b *bytesIO) (object.Value, error) { return get(b), b.check() })
	}
	yes := func(*bytesIO) object.Value { return object.True }
	whole := func(data []byte, limit int) int {
		if limit < 0 {
			return len(data)
		}
		return min(len(data), limit)
	}
	d.Methods(
		fact("readable", yes), fact("writable", yes), fact("seekable", yes),
		fact("isatty", func(*bytesIO) object.Value { return object.False }),
		fact("flush", func(*bytesIO) object.Value { return object.None }),
		fact("tell", func(b *bytesIO) object.Value { return object.Int(b.position) }),
		fact("getvalue", (*bytesIO).value),
		bytesIOReading("read", whole), bytesIOReading("read1", whole), bytesIOReading("readline", lineLength),
		object.Fn2("readlines($self, size=None, /)", bytesIOReadLines),
		object.Fn2("readinto($self, buffer, /)", bytesIOReadInto),
		object.Fn2("write($self, b, /)", bytesIOWrite),
		object.Fn2("writelines($self, lines, /)", func(t *object.Thread, b *bytesIO, lines object.Value) (object.Value, error) {
			if err := b.check(); err != nil {
				return object.Nil, err
			}
			return none(t.Each(lines, func(line object.Value) error {
				_, err := bytesIOWrite(t, b, line)
				return err
			}))
		}),
		object.Fn3("seek($self, pos, whence=0, /)", bytesIOSeek),
		object.Fn2("truncate($self, size=None, /)", bytesIOTruncate),
		object.Fn1("getbuffer($self, /)", func(t *object.Thread, b *bytesIO) (object.Value, error) {
			if err := b.check(); err != nil {
				return object.Nil, err
			}
			exporter := object.New[bytesIOBuffer](bytesIOBufferType)
			exporter.stream = b
			return binary.NewMemoryView(t, exporter.Value())
		}),
		object.Fn1("close($self, /)", func(t *object.Thread, b *bytesIO) (object.Value, error) {
			if err := b.checkUnexported(t); err != nil {
				return object.Nil, err
			}
			b.closed, b.data = true, nil
			return object.None, nil
		}),
		object.Fn1("__getstate__($self, /)", func(_ *object.Thread, b *bytesIO) (object.Value, error) {
			return object.TupleOf(b.value(), object.Int(b.position), savedAttributes(b.Value())), b.check()
		}),
		object.Fn2("__setstate__($self, state, /)", setBytesIOState),
		object.Fn1("__sizeof__($self, /)", func(_ *object.Thread, b *bytesIO) (object.Value, error) {
			return object.Int(int(d.Type.Layout.Size()) + cap(b.data)), nil
		}),
	)
}

func (b *bytesIO) check() error {
	if b.closed {
		return errClosed()
	}
	return nil
}

func (b *bytesIO) checkUnexported(t *object.Thread) error {
	if t.StillExported(&b.exports) {
		return object.BufferError.Exception("Existing exports of data: object cannot be re-sized")
	}
	return nil
}

func (b *bytesIO) checkResizable(t *object.Thread) error {
	if err := b.checkUnexported(t); err != nil {
		return err
	}
	return b.check()
}

func (b *bytesIO) own() {
	if b.shared {
		b.data, b.shared = slices.Clone(b.data), false
	}
}

func (b *bytesIO) rest() []byte { return b.data[min(b.position, len(b.data)):] }

func (b *bytesIO) value() object.Value {
	if b.exports > 0 {
		return object.BytesFromString(string(b.data))
	}
	b.shared = true
	return object.NewBytes(b.data)
}

func (b *bytesIO) take(n int) object.Value {
	data := b.rest()[:n]
	if b.position += n; n == len(b.data) {
		return b.value()
	}
	return object.BytesFromString(string(data))
}

func initBytesIO(t *object.Thread, b *bytesIO, initial object.Value) (object.Value, error) {
	if err := b.checkUnexported(t); err != nil {
		return object.Nil, err
	}
	b.data, b.shared = nil, false
	var err error
	if b.position = 0; initial.Exact() == object.KindBytes {
		b.data, b.shared, b.closed = initial.Bytes().Data(), true, false
	} else if !initial.IsNone() {
		_, err = bytesIOWrite(t, b, initial)
	}
	b.position = 0
	return none(err)
}

func bytesIOReading(name string, measure func(data []byte, limit int) int) *object.Spec {
	return object.Fn2(name+"($self, size=-1, /)", func(t *object.Thread, b *bytesIO, size object.Value) (object.Value, error) {
		limit, err := sizeOrAll(t, size)
		if err = either(err, b.check()); err != nil {
			return object.Nil, err
		}
		return b.take(measure(b.rest(), limit)), nil
	})
}

func bytesIOReadLines(t *object.Thread, b *bytesIO, size object.Value) (object.Value, error) {
	if !size.IsNone() && !size.IsInt() {
		return object.Nil, object.TypeError.Errorf("integer argument expected, got '%s'", size.TypeName())
	}
	hint, err := sizeOrAll(t, size)
	lines := object.NewList()
	for start := b.position; err == nil && len(b.rest()) > 0 && (hint <= 0 || b.position-start < hint); {
		lines.Append(b.take(lineLength(b.rest(), -1)))
	}
	return object.Result(lines, either(err, b.check()))
}

func bytesIOReadInto(t *object.Thread, b *bytesIO, target object.Value) (object.Value, error) {
	room, err := host.WritableBuffer(t, "readinto", target)
	if err != nil {
		return object.Nil, err
	}
	defer room.Close()
	n := copy(room.Data, b.rest())
	b.position += n
	return object.Int(n), b.check()
}

func bytesIOWrite(t *object.Thread, b *bytesIO, source object.Value) (object.Value, error) {
	data, err := t.BytesOf(source)
	if err = either(err, b.checkResizable(t)); err != nil || len(data) == 0 {
		return object.Int(0), err
	}
	if b.position > math.MaxInt-len(data) {
		return object.Nil, object.OverflowError.Exception("new buffer size too large")
	}
	if err := t.CheckSize(b.position+len(data), 1); err != nil {
		return object.Nil, err
	}
	b.own()
	if gap := b.position - len(b.data); gap > 0 {
		b.data = append(b.data, make([]byte, gap)...)
	}
	b.data = append(b.data, data[copy(b.rest(), data):]...)
	b.position += len(data)
	return object.Int(len(data)), nil
}

func bytesIOSeek(_ *object.Thread, b *bytesIO, offset, whence int) (object.Value, error) {
	switch {
	case b.closed:
		return object.Nil, errClosed()
	case whence < io.SeekStart || whence > io.SeekEnd:
		return object.Nil, object.ValueError.Errorf("invalid whence (%d, should be 0, 1 or 2)", whence)
	case whence == io.SeekStart && offset < 0:
		return object.Nil, object.ValueError.Errorf("negative seek value %d", offset)
	}
	from := [...]int{0, b.position, len(b.data)}[whence]
	if offset > math.MaxInt-from {
		return object.Nil, object.OverflowError.Exception("new position too large")
	}
	b.position = max(from+offset, 0)
	return object.Int(b.position), nil
}

// truncation converts the argument of truncate.
func truncation(t *object.Thread, size object.Value, position int) (int, error) {
	if size.IsNone() {
		return position, nil
	}
	return sizeOrAll(t, size)
}

func bytesIOTruncate(t *object.Thread, b *bytesIO, limit object.Value) (object.Value, error) {
	size, err := truncation(t, limit, b.position)
	if err = either(err, b.checkResizable(t)); err != nil {
		return object.Nil, err
	}
	if size < 0 {
		return object.Nil, object.ValueError.Errorf("negative size value %d", size)
	}
	b.data = b.data[:min(size, len(b.data))]
	return object.Int(size), nil
}

func savedAttributes(stream object.Value) object.Value {
	if dict := object.InstanceDict(stream); dict.Len() > 0 {
		return dict.Copy().Value()
	}
	return object.None
}

// stateItems checks that what is given to __setstate__ is a tuple of at least n items.
func stateItems(stream, state object.Value, n int) ([]object.Value, error) {
	if state.Tuple().Len() < n {
		return nil, object.TypeError.Errorf("%s.__setstate__ argument should be %d-tuple, got %s", stream.TypeName(), n, state.TypeName())
	}
	return state.Tuple().Items(), nil
}

// restoreState sets the saved attributes of a stream in memory, and returns its saved position.
func restoreState(t *object.Thread, stream, position, attributes object.Value) (int, error) {
	if !position.IsInt() {
		return 0, object.TypeError.Errorf("the position in a state must be an integer, not %s", position.TypeName())
	}
	if position.Sign() < 0 {
		return 0, object.ValueError.Exception("position value cannot be negative")
	}
	if !attributes.IsNone() {
		if attributes.Dict() == nil {
			return 0, object.TypeError.Errorf("the last item of a state should be a dict, got a %s", attributes.TypeName())
		}
		if err := object.InstanceDict(stream).Merge(t, attributes, nil); err != nil {
			return 0, err
		}
	}
	return t.AsInt(position)
}

func setBytesIOState(t *object.Thread, b *bytesIO, state object.Value) (object.Value, error) {
	items, err := stateItems(b.Value(), state, 3)
	if err = either(err, b.checkResizable(t)); err != nil {
		return object.Nil, err
	}
	b.data, b.shared, b.position = nil, false, 0
	if _, err := bytesIOWrite(t, b, items[0]); err != nil {
		return object.Nil, err
	}
	b.position, err = restoreState(t, b.Value(), items[1], items[2])
	return none(err)
}
