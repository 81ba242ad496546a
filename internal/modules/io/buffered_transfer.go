package io

import (
	"fmt"
	"slices"
	"syscall"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/binary"
)

func defineReading(d *object.Definition) {
	d.Methods(
		object.Fn2("read($self, size=-1, /)", bufferedRead),
		object.Fn2("read1($self, size=-1, /)", bufferedRead1),
		object.Fn2("peek($self, size=0, /)", bufferedPeek),
		object.Fn2("readline($self, size=-1, /)", func(t *object.Thread, b *buffered, size object.Value) (object.Value, error) {
			limit, err := sizeOrAll(t, size)
			if err != nil {
				return object.Nil, err
			}
			return b.readLine(t, limit)
		}),
		bufferedReadInto("readinto", false), bufferedReadInto("readinto1", true), forwarding(nameReadable, rawOf),
	)
}

// exchange lends a copy of data to raw's readinto or write, and returns the count and the copy.
func (b *buffered) exchange(t *object.Thread, method *object.Str, data []byte) (int, []byte, error) {
	lent := slices.Clone(data)
	memory := object.NewBytes(lent)
	if method == nameReadInto {
		memory = object.NewByteArray(lent).Value()
	}
	view, err := binary.NewMemoryView(t, memory)
	if err != nil {
		return 0, nil, err
	}
	count, err := callAgain(t, b.raw, method, view)
	if err != nil || count.IsNone() {
		return wouldBlock, nil, err
	}
	n, err := t.AsIndex(count, object.ValueError)
	if err != nil {
		return 0, nil, object.AsException(osError(t, "raw "+method.String()+"() failed")).From(err)
	}
	if n < 0 || n > len(data) {
		return 0, nil, osError(t, fmt.Sprintf("raw %s() returned invalid length %d (should have been between 0 and %d)", method, n, len(data)))
	}
	return n, lent[:n], nil
}

// direct reports whether raw is a file on which no method has been replaced.
func (b *buffered) direct(method *object.Str) bool {
	return b.file != nil && object.InstanceDict(b.raw).GetStr(method).IsNil()
}

func (b *buffered) readRaw(t *object.Thread, room []byte) (n int, err error) {
	if b.direct(nameReadInto) {
		n, err = b.file.read(t, room)
	} else {
		var data []byte
		n, data, err = b.exchange(t, nameReadInto, room)
		copy(room, data)
	}
	b.advance(n)
	return n, err
}

func (b *buffered) writeRaw(t *object.Thread, data []byte) (n int, err error) {
	if b.direct(nameWrite) {
		n, err = b.file.write(t, data)
	} else {
		n, _, err = b.exchange(t, nameWrite, data)
	}
	b.advance(n)
	return n, err
}

func (b *buffered) unread() []byte { return b.in[b.used:] }

// take consumes the next n bytes of the read buffer.
func (b *buffered) take(n int) object.Value {
	b.used += n
	return object.BytesFromString(string(b.in[b.used-n : b.used]))
}

// fill reads once into the read buffer, of which all is consumed.
func (b *buffered) fill(t *object.Thread) (int, error) {
	if err := b.drain(t); err != nil {
		return 0, err
	}
	room := slices.Grow(b.in[:0], b.size)[:b.size]
	b.in, b.used = room[:0], 0
	n, err := b.readRaw(t, room)
	if err == nil && n > 0 {
		b.in, b.used = room[:n], 0
	}
	return n, err
}

// readInto fills room, or as much as there is, or with once as much as one raw read gives.
func (b *buffered) readInto(t *object.Thread, room []byte, once bool) (int, error) {
	done := copy(room, b.unread())
	b.used += done
	for done < len(room) {
		rest, n := room[done:], 0
		err := b.drain(t)
		switch {
		case err != nil:
		case len(rest) >= b.size && b.size > 0:
			if b.in, b.used = b.in[:0], 0; !once {
				rest = rest[:len(rest)-len(rest)%b.size]
			}
			n, err = b.readRaw(t, rest)
		case once && done > 0:
		default:
			if n, err = b.fill(t); n > 0 {
				n = copy(rest, b.in)
				b.used = n
			}
		}
		if err != nil || n == wouldBlock && done == 0 {
			return n, err
		}
		if done += max(n, 0); n <= 0 || once {
			break
		}
	}
	return done, nil
}

func bufferedRead(t *object.Thread, b *buffered, limit object.Value) (object.Value, error) {
	size, err := sizeOrAll(t, limit)
	switch {
	case err != nil:
		return object.Nil, err
	case size < -1:
		return object.Nil, object.ValueError.Exception("read length must be non-negative or -1")
	case size > 0 && size <= len(b.unread()) && b.owner == nil:
		return b.take(size), nil
	}
	if err := b.begin(t, "read of"); err != nil {
		return object.Nil, err
	}
	defer b.unlock()
	if size < 0 {
		return b.readAll(t)
	}
	if err := t.CheckSize(size, 1); err != nil {
		return object.Nil, err
	}
	room := make([]byte, size)
	n, err := b.readInto(t, room, false)
	return bytesOrNone(room, n, err)
}

func (b *buffered) readAll(t *object.Thread) (object.Value, error) {
	if err := b.drain(t); err != nil {
		return object.Nil, err
	}
	all := slices.Clone(b.unread())
	b.in, b.used, b.position = b.in[:0], 0, -1
	method, err := t.OptionalAttr(b.raw, nameReadAll)
	for name := nameReadAll; err == nil; {
		if method.IsNil() {
			name = nameRead
		}
		var data object.Value
		if data, err = t.CallMethod(b.raw, name); err != nil {
			break
		}
		if !data.IsNone() && data.Bytes() == nil {
			return object.Nil, object.TypeError.Errorf("%s() should return bytes", name)
		}
		last := name == nameReadAll || data.IsNone() || data.Bytes().String() == ""
		if last && len(all) == 0 {
			return data, nil
		}
		if !data.IsNone() {
			all = append(all, data.Bytes().String()...)
		}
		if last {
			return object.NewBytes(all), nil
		}
	}
	return object.Nil, err
}

func bufferedRead1(t *object.Thread, b *buffered, size int) (object.Value, error) {
	if err := b.begin(t, "read of"); err != nil {
		return object.Nil, err
	}
	defer b.unlock()
	if size < 0 {
		size = b.size
	}
	if have := len(b.unread()); have > 0 || size == 0 {
		return b.take(min(have, size)), nil
	}
	if err := either(t.CheckSize(size, 1), b.settle(t)); err != nil {
		return object.Nil, err
	}
	room := make([]byte, size)
	n, err := b.readRaw(t, room)
	return bytesOrNone(room, max(n, 0), err)
}

func bufferedPeek(t *object.Thread, b *buffered, _ int) (object.Value, error) {
	if err := b.begin(t, "peek of"); err != nil {
		return object.Nil, err
	}
	defer b.unlock()
	if len(b.unread()) == 0 {
		if _, err := b.fill(t); err != nil {
			return object.Nil, err
		}
	}
	return object.BytesFromString(string(b.unread())), nil
}

func bufferedReadInto(name string, once bool) *object.Spec {
	return object.Fn2(name+"($self, buffer, /)", func(t *object.Thread, b *buffered, target object.Value) (object.Value, error) {
		room, err := host.WritableBuffer(t, name, target)
		if err != nil {
			return object.Nil, err
		}
		defer room.Close()
		if err := b.begin(t, "readinto of"); err != nil {
			return object.Nil, err
		}
		defer b.unlock()
		return countOrNone(b.readInto(t, room.Data, once))
	})
}

func (b *buffered) readLine(t *object.Thread, limit int) (object.Value, error) {
	if err := b.begin(t, "readline of"); err != nil {
		return object.Nil, err
	}
	defer b.unlock()
	for line := []byte(nil); ; {
		data := b.unread()
		n := lineLength(data, limit-len(line))
		complete := n > 0 && data[n-1] == '\n' || len(line)+n == limit
		if complete && line == nil {
			return b.take(n), nil
		}
		line = append(line, data[:n]...)
		if b.used += n; complete {
			return object.NewBytes(line), nil
		}
		if n, err := b.fill(t); n <= 0 || err != nil {
			return object.NewBytes(line), err
		}
	}
}

func bufferedNext(t *object.Thread, self object.Value) (line object.Value, err error) {
	b := object.As[buffered](self)
	if !self.Type().Is(object.HeapType) {
		line, err = b.readLine(t, -1)
	} else if line, err = t.CallMethod(self, nameReadLine); err == nil && line.Bytes() == nil {
		err = osError(t, "readline() should have returned a bytes object, not '"+line.TypeName()+"'")
	}
	if err != nil || line.Bytes().String() == "" {
		return object.Nil, err
	}
	return line, nil
}

func errWouldBlock(t *object.Thread, written int) error {
	return t.Raise(object.BlockingIOError, object.Int(int(syscall.EAGAIN)), object.String("write could not complete without blocking"), object.Int(written))
}

// drain writes out the write buffer. What cannot be written stays in it.
func (b *buffered) drain(t *object.Thread) error {
	for len(b.out) > 0 {
		n, err := b.writeRaw(t, b.out)
		if err != nil {
			return err
		}
		if n == wouldBlock {
			return errWouldBlock(t, 0)
		}
		// A signal may have cut the write short, and its handler must run before the next one waits.
		if b.out = b.out[:copy(b.out, b.out[min(n, len(b.out)):])]; len(b.out) > 0 {
			if err := t.Poll(); err != nil {
				return err
			}
		}
	}
	return nil
}

// keep adds to the write buffer.
func (b *buffered) keep(t *object.Thread, data []byte) {
	b.out = append(b.out, data...)
	if !b.listed && len(data) > 0 && b.file.flushedEarly() {
		b.listed = true
		host.FlushLater(t, func(t *object.Thread) {
			if b.listed = false; b.owner == nil && b.file != nil && b.file.open {
				b.owner = t
				_ = b.drain(t) // the data stays, and its owner gets the error at the next flush
				b.unlock()
			}
		})
	}
}

func bufferedWrite(t *object.Thread, b *buffered, data []byte) (object.Value, error) {
	if err := b.begin(t, "write to"); err != nil {
		return object.Nil, err
	}
	defer b.unlock()
	if err := b.dropInput(t); err != nil {
		return object.Nil, err
	}
	rest := data
	if len(b.out)+len(data) > b.size || len(data) == b.size {
		err := b.drain(t)
		blocked := object.Matches(err, object.BlockingIOError)
		for err == nil && !blocked && len(rest) >= max(b.size, 1) {
			var n int
			if n, err = b.writeRaw(t, rest); err == nil && n != wouldBlock {
				if rest = rest[n:]; len(rest) > 0 {
					err = t.Poll()
				}
			}
			blocked = err == nil && n == wouldBlock
		}
		if err != nil && !blocked {
			return object.Nil, err
		}
		if room := max(b.size-len(b.out), 0); len(rest) > room {
			b.keep(t, rest[:room])
			return object.Nil, errWouldBlock(t, len(data)-len(rest)+room)
		}
	}
	b.keep(t, rest)
	return object.Int(len(data)), nil
}
