package io

import (
	"fmt"
	"io"

	"github.com/krait/krait/internal/object"
)

// buffered is BufferedReader, BufferedWriter or BufferedRandom. At any time at most one of its two
// buffers holds data.
type buffered struct {
	base
	raw      object.Value // Nil before __init__ and after detach
	file     *file        // raw, if neither is a subclass
	detached bool
	size     int

	in       []byte // what was last read from raw, of which in[:used] is consumed
	used     int
	out      []byte // what is yet to be written to raw
	position int64  // of raw, or -1 if that is unknown
	listed   bool   // with host.FlushLater

	// Calls to raw let other threads run, so they are made under a lock.
	owner    *object.Thread
	released chan struct{} // closed with the lock, if anyone waits
}

var (
	readerType = object.NewType[buffered]("_io.BufferedReader", bufferedBaseType, object.Subclassable)
	writerType = object.NewType[buffered]("_io.BufferedWriter", bufferedBaseType, object.Subclassable)
	randomType = object.NewType[buffered]("_io.BufferedRandom", bufferedBaseType, object.Subclassable)
)

func init() {
	readerType.Doc = "A buffer for reading from a raw stream."
	writerType.Doc = "A buffer for writing to a raw stream."
	randomType.Doc = "A buffer for reading from and writing to a raw stream that can seek."
	declareBuffered(readerType, nameReadable)
	declareBuffered(writerType, nameWritable)
	declareBuffered(randomType, nameSeekable, nameReadable, nameWritable)
}

func declareBuffered(typ *object.Type, abilities ...*object.Str) {
	typ.New, typ.Repr = allocate[buffered], bufferedRepr
	typ.Init = object.Fn3(typ.Name+"($self, /, raw, buffer_size=8192)", func(t *object.Thread, b *buffered, raw object.Value, size int) (object.Value, error) {
		b.raw, b.file, b.detached = object.Nil, nil, false
		for _, ability := range abilities {
			if err := require(t, raw, ability); err != nil {
				return object.Nil, err
			}
		}
		return none(b.attach(t, raw, size))
	}).Call
	if typ != writerType {
		typ.Next = bufferedNext
	}
	typ.Define(func(d *object.Definition) {
		defineBuffered(d)
		if typ != writerType {
			defineReading(d)
		}
		if typ == readerType {
			d.Methods(forwarding(nameFlush, rawOf))
		} else {
			d.Methods(object.Fn1("flush($self, /)", bufferedFlush), object.Fn2("write($self, buffer, /)", bufferedWrite), forwarding(nameWritable, rawOf))
		}
	})
}

func defineBuffered(d *object.Definition) {
	d.Methods(
		object.Fn1("close($self, /)", bufferedClose),
		object.Fn1("detach($self, /)", bufferedDetach),
		object.Fn3("seek($self, target, whence=0, /)", bufferedSeek),
		object.Fn1("tell($self, /)", bufferedTell),
		object.Fn2("truncate($self, pos=None, /)", bufferedTruncate),
		object.Fn2("_dealloc_warn($self, source, /)", func(t *object.Thread, b *buffered, source object.Value) (object.Value, error) {
			passWarning(t, b.raw, source)
			return object.None, nil
		}),
		object.Fn1("__sizeof__($self, /)", func(_ *object.Thread, b *buffered) (object.Value, error) {
			return object.Int(int(d.Type.Layout.Size()) + b.size), nil
		}),
		forwarding(nameSeekable, rawOf), forwarding(nameFileno, rawOf), forwarding(nameIsatty, rawOf),
	)
	object.Field(d, "raw", func(b *buffered) object.Value { return b.raw })
	forwardAttributes(d, rawOf, nameClosed, nameName, nameMode)
	defineUnpicklable(d)
}

// inner returns the stream that self wraps.
type inner func(self object.Value) (object.Value, error)

func forwarding(method *object.Str, to inner) *object.Spec {
	return object.Fn1(method.String()+"($self, /)", func(t *object.Thread, self object.Value) (object.Value, error) {
		stream, err := to(self)
		if err != nil {
			return object.Nil, err
		}
		return t.CallMethod(stream, method)
	})
}

func forwardAttributes(d *object.Definition, to inner, names ...*object.Str) {
	for _, name := range names {
		d.Getter(name.String(), func(t *object.Thread, self object.Value) (object.Value, error) {
			stream, err := to(self)
			if err != nil {
				return object.Nil, err
			}
			return t.GetAttr(stream, name)
		})
	}
}

// passWarning lets the file under some layers warn that source was not closed.
func passWarning(t *object.Thread, stream, source object.Value) {
	if !stream.IsNil() {
		_, _ = t.CallMethod(stream, nameDeallocWarn, source) // not every stream has the method
	}
}

func rawOf(self object.Value) (object.Value, error) {
	b := object.As[buffered](self)
	return b.raw, b.checkAttached()
}

func (b *buffered) attach(t *object.Thread, raw object.Value, size int) error {
	if size <= 0 {
		return object.ValueError.Exception("buffer size must be strictly positive")
	}
	if err := t.CheckSize(size, 1); err != nil {
		return err
	}
	b.raw, b.size, b.position, b.in, b.used, b.out = raw, size, -1, nil, 0, nil
	if raw.Type() == fileType && !b.Class().Is(object.HeapType) {
		b.file = object.As[file](raw)
	}
	wrap(raw, b.Value())
	return nil
}

func (b *buffered) checkAttached() error {
	switch {
	case b.detached:
		return object.ValueError.Exception("raw stream has been detached")
	case b.raw.IsNil():
		return errUninitialized()
	}
	return nil
}

// check refuses an action, such as "read of", on a stream that is not open.
func (b *buffered) check(t *object.Thread, action string) error {
	if b.file != nil && b.file.open {
		return nil
	}
	if err := b.checkAttached(); err != nil {
		return err
	}
	closed, err := isClosed(t, b.raw)
	if closed && len(b.unread()) == 0 {
		return object.ValueError.Exception(action + " closed file")
	}
	return err
}

func (b *buffered) lock(t *object.Thread) error {
	for b.owner != nil {
		if b.owner == t {
			return object.RuntimeError.Errorf("reentrant call inside %s", t.Show(b.Value()))
		}
		if t.Finalizing() {
			break // the owner will never run again
		}
		if b.released == nil {
			b.released = make(chan struct{})
		}
		if _, err := t.Wait(b.released, object.Forever); err != nil {
			return err
		}
	}
	b.owner = t
	return nil
}

func (b *buffered) unlock() {
	if b.owner = nil; b.released != nil {
		close(b.released)
		b.released = nil
	}
}

// begin takes the lock for an action on an open stream.
func (b *buffered) begin(t *object.Thread, action string) error {
	if err := b.lock(t); err != nil {
		return err
	}
	err := b.check(t, action)
	if err != nil {
		b.unlock()
	}
	return err
}

// locate records where raw says that it is.
func (b *buffered) locate(t *object.Thread, method *object.Str, args ...object.Value) error {
	answer, err := t.CallMethod(b.raw, method, args...)
	if err != nil {
		return err
	}
	position, err := t.AsIndex(answer, object.ValueError)
	if err != nil {
		return err
	}
	if position < 0 {
		return osError(t, fmt.Sprintf("Raw stream returned invalid position %d", position))
	}
	b.position = int64(position)
	return nil
}

func (b *buffered) advance(n int) {
	if b.position >= 0 && n > 0 {
		b.position += int64(n)
	}
}

// dropInput empties the read buffer, and moves raw back to the first byte that was not consumed.
func (b *buffered) dropInput(t *object.Thread) error {
	ahead := len(b.unread())
	if b.in, b.used = b.in[:0], 0; ahead == 0 {
		return nil
	}
	return b.locate(t, nameSeek, object.Int(-ahead), object.Int(io.SeekCurrent))
}

func bufferedFlush(t *object.Thread, b *buffered) (object.Value, error) {
	if err := b.begin(t, "flush of"); err != nil {
		return object.Nil, err
	}
	defer b.unlock()
	return none(b.settle(t))
}

// settle empties both buffers.
func (b *buffered) settle(t *object.Thread) error {
	if err := b.drain(t); err != nil {
		return err
	}
	return b.dropInput(t)
}

func bufferedClose(t *object.Thread, b *buffered) (object.Value, error) {
	if err := b.checkAttached(); err != nil {
		return object.Nil, err
	}
	if closed, err := isClosed(t, b.raw); closed || err != nil {
		return none(err)
	}
	raw := b.raw
	if b.finalizing {
		passWarning(t, raw, b.Value())
	}
	_, flushErr := t.CallMethod(b.Value(), nameFlush)
	if err := b.lock(t); err != nil {
		return object.Nil, either(flushErr, err)
	}
	defer b.unlock()
	_, err := t.CallMethod(raw, nameClose)
	b.in, b.used, b.out, b.size = nil, 0, nil, 0
	return none(either(flushErr, err))
}

func bufferedDetach(t *object.Thread, b *buffered) (object.Value, error) {
	if err := b.checkAttached(); err != nil {
		return object.Nil, err
	}
	raw := b.raw
	if _, err := t.CallMethod(b.Value(), nameFlush); err != nil {
		return object.Nil, err
	}
	if err := b.lock(t); err != nil {
		return object.Nil, err
	}
	defer b.unlock()
	wrap(raw, object.Nil)
	b.raw, b.file, b.detached, b.in, b.used = object.Nil, nil, true, nil, 0
	return raw, nil
}

func bufferedTell(t *object.Thread, b *buffered) (object.Value, error) {
	err := b.checkAttached()
	if err == nil {
		err = b.locate(t, nameTell)
	}
	return object.Int(max(b.position-int64(len(b.unread()))+int64(len(b.out)), 0)), err
}

// lastWhence allows for SEEK_DATA and SEEK_HOLE.
const lastWhence = 4

func bufferedSeek(t *object.Thread, b *buffered, where object.Value, whence int) (object.Value, error) {
	if whence < 0 || whence > lastWhence {
		return object.Nil, object.ValueError.Errorf("whence value %d unsupported", whence)
	}
	if err := b.begin(t, "seek of"); err != nil {
		return object.Nil, err
	}
	defer b.unlock()
	if err := require(t, b.raw, nameSeekable); err != nil {
		return object.Nil, err
	}
	target, err := t.AsIndex(where, object.ValueError)
	if err != nil {
		return object.Nil, err
	}
	if ahead := len(b.unread()); ahead > 0 && whence != io.SeekEnd {
		if b.position < 0 {
			if err := b.locate(t, nameTell); err != nil {
				return object.Nil, err
			}
		}
		here, step := int(b.position)-ahead, target
		if whence == io.SeekStart {
			step -= here
		}
		if whence < io.SeekEnd && step >= -b.used && step <= ahead {
			b.used += step
			return object.Int(max(here+step, 0)), nil
		}
		if whence == io.SeekCurrent {
			target -= ahead
		}
	}
	if err := b.drain(t); err != nil {
		return object.Nil, err
	}
	if err := b.locate(t, nameSeek, object.Int(target), object.Int(whence)); err != nil {
		return object.Nil, err
	}
	b.in, b.used = b.in[:0], 0
	return object.Int(b.position), nil
}

func bufferedTruncate(t *object.Thread, b *buffered, size object.Value) (object.Value, error) {
	if err := b.begin(t, "truncate of"); err != nil {
		return object.Nil, err
	}
	defer b.unlock()
	if b.Value().HasType(readerType) {
		return object.Nil, unsupported(t, "truncate")
	}
	if err := b.settle(t); err != nil {
		return object.Nil, err
	}
	b.position = -1
	return t.CallMethod(b.raw, nameTruncate, size)
}

func bufferedRepr(t *object.Thread, self object.Value) (object.Value, error) {
	name, err := describe(t, self, nameName)
	return object.String("<" + self.TypeName() + name + ">"), err
}
