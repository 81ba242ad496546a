package io

import (
	"bytes"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
)

// base is _IOBase, with which every stream starts.
type base struct {
	object.Header
	closed, finalizing bool
	// outer returns the stream that wraps this one. Both die together, and that one must be
	// finalised first, while it can still write. A closure hides it from the search for garbage.
	outer func() object.Value
}

var (
	baseType         = object.NewType[base]("_io._IOBase", object.ObjectType, object.Subclassable|object.HasDict|object.WeakReferable)
	rawBaseType      = object.NewType[base]("_io._RawIOBase", baseType, object.Subclassable)
	bufferedBaseType = object.NewType[base]("_io._BufferedIOBase", baseType, object.Subclassable)
	textBaseType     = object.NewType[base]("_io._TextIOBase", baseType, object.Subclassable)
)

// allocate is the __new__ of a stream. An instance of a subclass is made mortal by the call of its class.
func allocate[T any](t *object.Thread, class object.Value, _ []object.Value, _ *object.Tuple) (object.Value, error) {
	typ := class.AsType()
	v := any(object.New[T](typ)).(interface{ Value() object.Value }).Value()
	if !typ.Is(object.HeapType) && typ != bytesIOType && typ != stringIOType {
		t.Engine.Mortal(t, v)
	}
	return v, nil
}

// wrap notes that outer wraps inner or, if it is Nil, that nothing does any more.
func wrap(inner, outer object.Value) {
	if b := object.Cast[base](inner, baseType); b != nil && outer.IsNil() {
		b.outer = nil
	} else if b != nil {
		b.outer = func() object.Value { return outer }
	}
}

func init() {
	baseType.Doc = "The abstract base class for all I/O classes."
	baseType.New, baseType.Del, baseType.Iter, baseType.Next = allocate[base], finalize, enter, nextLine
	baseType.Define(func(d *object.Definition) {
		d.Methods(
			refusing("seek($self, offset, whence=0, /)"), refusing("truncate($self, size=None, /)"), refusing("fileno($self, /)"),
			answering("seekable", false), answering("readable", false), answering("writable", false),
			checking("_checkSeekable", nameSeekable), checking("_checkReadable", nameReadable), checking("_checkWritable", nameWritable),
			object.Fn1("_checkClosed($self, /)", func(t *object.Thread, self object.Value) (object.Value, error) {
				return none(checkOpen(t, self))
			}),
			object.Fn1("tell($self, /)", func(t *object.Thread, self object.Value) (object.Value, error) {
				return t.CallMethod(self, nameSeek, object.Int(0), object.Int(1))
			}),
			object.Fn1("isatty($self, /)", func(t *object.Thread, self object.Value) (object.Value, error) {
				return object.False, checkOpen(t, self)
			}),
			object.Fn1("flush($self, /)", func(_ *object.Thread, b *base) (object.Value, error) {
				if b.closed {
					return object.Nil, errClosed()
				}
				return object.None, nil
			}),
			object.Fn1("close($self, /)", func(t *object.Thread, b *base) (object.Value, error) { return none(b.close(t)) }),
			object.Fn1("__enter__($self, /)", enter),
			object.Fn2("__exit__($self, /, *args)", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
				return t.CallMethod(self, nameClose)
			}),
			object.Fn2("readline($self, size=-1, /)", readLineSlowly),
			object.Fn2("readlines($self, hint=-1, /)", readLines),
			object.Fn2("writelines($self, lines, /)", writeLines),
		)
		d.Getter("closed", func(_ *object.Thread, self object.Value) (object.Value, error) {
			return object.Bool(object.As[base](self).closed), nil
		})
	})
	rawBaseType.Doc = "Base class for raw binary I/O."
	rawBaseType.Define(func(d *object.Definition) {
		abstract := func(*object.Thread, object.Value, []object.Value, *object.Tuple) (object.Value, error) {
			return object.Nil, object.NewException(object.NotImplementedError)
		}
		d.Methods(object.Fn2("read($self, size=-1, /)", rawRead), object.Fn1("readall($self, /)", rawReadAll),
			object.Raw("readinto($self, buffer, /)", abstract), object.Raw("write($self, b, /)", abstract))
	})
	bufferedBaseType.Doc = "Base class for buffered IO objects."
	bufferedBaseType.Define(func(d *object.Definition) {
		d.Methods(refusing("detach($self, /)"), refusing("read($self, size=-1, /)"), refusing("read1($self, size=-1, /)"),
			refusing("write($self, b, /)"), readingInto("readinto", nameRead), readingInto("readinto1", nameRead1))
	})
	textBaseType.Doc = "Base class for text I/O."
	textBaseType.Define(func(d *object.Definition) {
		d.Methods(refusing("detach($self, /)"), refusing("read($self, size=-1, /)"),
			refusing("readline($self, size=-1, /)"), refusing("write($self, s, /)"))
		for _, name := range []string{"encoding", "newlines", "errors"} {
			d.Getter(name, func(*object.Thread, object.Value) (object.Value, error) { return object.None, nil })
		}
	})
}

func refusing(signature string) (spec *object.Spec) {
	spec = object.FnN(signature, func(t *object.Thread, _ object.Value, _ []object.Value) (object.Value, error) {
		return object.Nil, unsupported(t, spec.Name)
	})
	return spec
}

func answering(name string, answer bool) *object.Spec {
	return object.Fn1(name+"($self, /)", func(*object.Thread, object.Value) (object.Value, error) { return object.Bool(answer), nil })
}

func checking(name string, ability *object.Str) *object.Spec {
	return object.Fn1(name+"($self, /)", func(t *object.Thread, self object.Value) (object.Value, error) {
		return object.True, require(t, self, ability)
	})
}

// require refuses a stream that is not readable, writable or seekable.
func require(t *object.Thread, stream object.Value, ability *object.Str) error {
	answer, err := t.CallMethod(stream, ability)
	if err == nil && answer != object.True {
		return unsupported(t, "File or stream is not "+ability.String()+".")
	}
	return err
}

// defineUnpicklable adds what the streams over files have in common.
func defineUnpicklable(d *object.Definition) {
	refuse := func(_ *object.Thread, self object.Value, _ []object.Value, _ *object.Tuple) (object.Value, error) {
		return object.Nil, object.TypeError.Errorf("cannot pickle '%s' instances", self.Type().Name)
	}
	d.Methods(object.Raw("__getstate__($self, /)", refuse))
	d.GetSet("_finalizing", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Bool(object.As[base](self).finalizing), nil
	}, func(_ *object.Thread, self, value object.Value) error {
		object.As[base](self).finalizing = value == object.True
		return nil
	})
}

func isClosed(t *object.Thread, stream object.Value) (bool, error) {
	closed, err := t.GetAttr(stream, nameClosed)
	if err != nil {
		return false, err
	}
	return t.Truth(closed)
}

func checkOpen(t *object.Thread, stream object.Value) error {
	closed, err := isClosed(t, stream)
	if closed {
		return errClosed()
	}
	if object.Matches(err, object.AttributeError) {
		return nil
	}
	return err
}

func (b *base) close(t *object.Thread) error {
	if b.closed {
		return nil
	}
	_, err := t.CallMethod(b.Value(), nameFlush)
	b.closed = true
	return err
}

func finalize(t *object.Thread, self object.Value) (object.Value, error) {
	if b := object.As[base](self); b.outer != nil {
		outer := b.outer()
		b.outer = nil
		_, _ = finalize(t, outer) // it reports its own errors
	}
	if closed, err := isClosed(t, self); closed || err != nil {
		return object.None, nil // an object that was never set up has nothing to close
	}
	_ = t.SetAttr(self, nameFinalizing, object.True) // only for the sake of a warning
	if _, err := t.CallMethod(self, nameClose); err != nil {
		t.Engine.Unraisable(t, err, "", self)
	}
	return object.None, nil
}

func enter(t *object.Thread, self object.Value) (object.Value, error) {
	return self, checkOpen(t, self)
}

func nextLine(t *object.Thread, self object.Value) (object.Value, error) {
	line, err := t.CallMethod(self, nameReadLine)
	if err != nil {
		return object.Nil, err
	}
	if n, err := t.Len(line); n == 0 || err != nil {
		return object.Nil, err
	}
	return line, nil
}

// readLineSlowly reads a line through read, and peek if there is one.
func readLineSlowly(t *object.Thread, self, size object.Value) (object.Value, error) {
	limit, err := sizeOrAll(t, size)
	if err != nil {
		return object.Nil, err
	}
	peek, err := t.OptionalAttr(self, namePeek)
	if err != nil {
		return object.Nil, err
	}
	var line []byte
	for len(line) != limit && !bytes.HasSuffix(line, []byte("\n")) {
		want := 1
		if !peek.IsNil() {
			ahead, err := callForBytes(t, self, namePeek, 1)
			if err != nil {
				return object.Nil, err
			}
			want = max(1, lineLength(ahead, limit-len(line)))
		}
		data, err := callForBytes(t, self, nameRead, want)
		if err != nil {
			return object.Nil, err
		}
		if len(data) == 0 {
			break
		}
		line = append(line, data...)
	}
	return object.NewBytes(line), nil
}

// lineLength returns how much of data belongs to its first line, but at most limit unless that is negative.
func lineLength(data []byte, limit int) int {
	if limit >= 0 && limit < len(data) {
		data = data[:limit]
	}
	if i := bytes.IndexByte(data, '\n'); i >= 0 {
		return i + 1
	}
	return len(data)
}

func callForBytes(t *object.Thread, stream object.Value, method *object.Str, size int) ([]byte, error) {
	data, err := callAgain(t, stream, method, object.Int(size))
	if err != nil {
		return nil, err
	}
	if data.Bytes() == nil {
		return nil, osError(t, method.String()+"() should have returned a bytes object, not '"+data.TypeName()+"'")
	}
	return data.Bytes().Data(), nil
}

func readLines(t *object.Thread, self, hint object.Value) (object.Value, error) {
	limit, err := sizeOrAll(t, hint)
	if err != nil {
		return object.Nil, err
	}
	lines := object.NewList()
	if limit <= 0 {
		return lines.Value(), t.Extend(lines, self)
	}
	it, err := t.Iter(self)
	for n := 0; err == nil && limit >= 0; limit -= n {
		var line object.Value
		if line, err = t.Next(it); line.IsNil() {
			break
		}
		lines.Append(line)
		n, err = t.Len(line)
	}
	return object.Result(lines, err)
}

func writeLines(t *object.Thread, self, lines object.Value) (object.Value, error) {
	if err := checkOpen(t, self); err != nil {
		return object.Nil, err
	}
	return none(t.Each(lines, func(line object.Value) error {
		_, err := callAgain(t, self, nameWrite, line)
		return err
	}))
}

func rawRead(t *object.Thread, self object.Value, size int) (object.Value, error) {
	if size < 0 {
		return t.CallMethod(self, nameReadAll)
	}
	if err := t.CheckSize(size, 1); err != nil {
		return object.Nil, err
	}
	room := object.NewByteArray(make([]byte, size))
	count, err := t.CallMethod(self, nameReadInto, room.Value())
	if err != nil || count.IsNone() {
		return count, err
	}
	n, err := t.AsIndex(count, object.ValueError)
	if err != nil {
		return object.Nil, err
	}
	if n < 0 || n > len(room.Data) {
		return object.Nil, object.ValueError.Errorf("readinto returned %d outside buffer size %d", n, len(room.Data))
	}
	return object.BytesFromString(string(room.Data[:n])), nil
}

func rawReadAll(t *object.Thread, self object.Value) (object.Value, error) {
	var all []byte
	for {
		data, err := callAgain(t, self, nameRead, object.Int(defaultBufferSize))
		switch {
		case err != nil || data.IsNone() && all == nil:
			return data, err
		case !data.IsNone() && data.Bytes() == nil:
			return object.Nil, object.TypeError.Exception("read() should return bytes")
		case data.IsNone() || data.Bytes().String() == "":
			return object.NewBytes(all), nil
		}
		all = append(all, data.Bytes().String()...)
	}
}

func readingInto(name string, read *object.Str) *object.Spec {
	return object.Fn2(name+"($self, buffer, /)", func(t *object.Thread, self, target object.Value) (object.Value, error) {
		room, err := host.WritableBuffer(t, name, target)
		if err != nil {
			return object.Nil, err
		}
		defer room.Close()
		data, err := t.CallMethod(self, read, object.Int(len(room.Data)))
		switch {
		case err != nil:
			return object.Nil, err
		case data.Bytes() == nil:
			return object.Nil, object.TypeError.Exception("read() should return bytes")
		case len(data.Bytes().String()) > len(room.Data):
			return object.Nil, object.ValueError.Errorf("read() returned too much data: %d bytes requested, %d returned", len(room.Data), len(data.Bytes().String()))
		}
		return object.Int(copy(room.Data, data.Bytes().String())), nil
	})
}

// describe returns " label=VALUE" for a repr, or "" if the stream has no such attribute.
func describe(t *object.Thread, stream object.Value, attr *object.Str) (string, error) {
	v, err := t.OptionalAttr(stream, attr)
	if v.IsNil() {
		if object.Matches(err, object.ValueError) { // it is detached
			err = nil
		}
		return "", err
	}
	if !t.EnterRepr(stream) {
		return "", object.RuntimeError.Errorf("reentrant call inside %s.__repr__", stream.TypeName())
	}
	defer t.LeaveRepr()
	s, err := t.Repr(v)
	if err != nil {
		return "", err
	}
	return " " + attr.String() + "=" + s.String(), nil
}
