//go:build unix

package mmap

import (
	"bytes"
	"io"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/binary"
)

type mapping struct {
	object.Header
	data     []byte // nil once it is closed
	fd       int    // its own copy, or -1
	position int
	readOnly bool
	exports  int
}

// The values of the argument access.
const accessDefault, accessRead, accessWrite, accessCopy = 0, 1, 2, 3

var mappingType = object.NewType[mapping]("mmap.mmap", object.ObjectType, object.Subclassable|object.WeakReferable)

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	m.Types(mappingType)
	m.Set("error", object.OSError.Value())
	host.SetConstants(m, map[string]int{
		"ACCESS_DEFAULT": accessDefault, "ACCESS_READ": accessRead, "ACCESS_WRITE": accessWrite, "ACCESS_COPY": accessCopy,
		"PROT_READ": unix.PROT_READ, "PROT_WRITE": unix.PROT_WRITE, "PROT_EXEC": unix.PROT_EXEC,
		"MAP_SHARED": unix.MAP_SHARED, "MAP_PRIVATE": unix.MAP_PRIVATE, "MAP_ANON": unix.MAP_ANON, "MAP_ANONYMOUS": unix.MAP_ANON,
		"PAGESIZE": unix.Getpagesize(), "ALLOCATIONGRANULARITY": unix.Getpagesize(),
	})
	return nil
}

func init() {
	typ := mappingType
	typ.New = object.Fn7("mmap($type, /, fileno, length, flags=1, prot=3, access=0, offset=0)", create).Call
	typ.Del = func(t *object.Thread, self object.Value) (object.Value, error) {
		if m := object.As[mapping](self); m.exports == 0 {
			return closeMapping(t, m)
		}
		return object.None, nil
	}
	typ.Len = func(_ *object.Thread, self object.Value) (int, error) {
		m := object.As[mapping](self)
		return len(m.data), m.check(false)
	}
	typ.Buffer = func(_ *object.Thread, self object.Value) (object.Buffer, error) {
		m := object.As[mapping](self)
		if err := m.check(false); err != nil {
			return object.Buffer{}, err
		}
		m.exports++
		return object.Buffer{Data: m.data, ReadOnly: m.readOnly, Release: func() { m.exports-- }}, nil
	}
	typ.GetItem = func(t *object.Thread, self, key object.Value) (object.Value, error) {
		return item(t, self, key, object.Nil)
	}
	typ.SetItem = func(t *object.Thread, self, key, value object.Value) error {
		if value.IsNil() {
			return object.TypeError.Exception("mmap doesn't support item deletion")
		}
		_, err := item(t, self, key, value)
		return err
	}
	typ.Define(define)
}

// item reads or, given a value, writes an item or a slice, as a memoryview does.
func item(t *object.Thread, self, key, value object.Value) (result object.Value, err error) {
	release := func(view object.Value) { _, _ = t.CallMethod(view, t.Intern("release")) } // nothing else has the view
	view, err := binary.NewMemoryView(t, self)
	if err != nil {
		return object.Nil, err
	}
	defer release(view)
	if !value.IsNil() {
		return object.None, t.SetItem(view, key, value)
	}
	if result, err = t.GetItem(view, key); err != nil || key.Slice() == nil {
		return result, err
	}
	defer release(result)
	return t.CallMethod(result, t.Intern("tobytes"))
}

func create(t *object.Thread, class *object.Type, fd, length, flags, protection, access int, offset int64) (object.Value, error) {
	if fd != -1 {
		if err := host.Require(t, host.Descriptors, object.String("mmap()")); err != nil {
			return object.Nil, err
		}
	} else if host.IsGuest(t) && t.CheckSize(length, 1) != nil {
		return object.Nil, object.NewException(object.MemoryError)
	}
	switch {
	case length < 0 || offset < 0:
		return object.Nil, object.OverflowError.Exception("memory mapped length and offset must be positive")
	case access < accessDefault || access > accessCopy:
		return object.Nil, object.ValueError.Exception("mmap invalid access parameter.")
	case access != accessDefault && (flags != unix.MAP_SHARED || protection != unix.PROT_READ|unix.PROT_WRITE):
		return object.Nil, object.ValueError.Exception("mmap can't specify both access and flags, prot.")
	case access == accessRead:
		protection = unix.PROT_READ
	case access == accessCopy:
		flags = unix.MAP_PRIVATE
	}
	host.FlushFiles(t)
	if info, err := host.Describe(fd); fd == -1 {
		flags |= unix.MAP_ANON
	} else if err == nil && info.IsRegular {
		if info.Size == 0 && length == 0 {
			return object.Nil, object.ValueError.Exception("cannot mmap an empty file")
		}
		if offset >= info.Size || int64(length) > info.Size-offset {
			return object.Nil, object.ValueError.Exception("mmap length is greater than file size")
		}
		if length == 0 {
			length = int(info.Size - offset)
		}
	}
	data, err := unix.Mmap(fd, offset, length, protection|unix.PROT_READ, flags)
	if err != nil {
		return object.Nil, host.Error(t, err)
	}
	m := object.New[mapping](class)
	m.data, m.readOnly = data, protection&unix.PROT_WRITE == 0
	if m.fd, err = unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0); err != nil {
		m.fd = -1
	}
	if class == mappingType {
		t.Engine.Mortal(t, m.Value())
	}
	return m.Value(), nil
}

func (m *mapping) check(writing bool) error {
	switch {
	case m.data == nil:
		return object.ValueError.Exception("mmap closed or invalid")
	case writing && m.readOnly:
		return object.TypeError.Exception("mmap can't modify a readonly memory map.")
	}
	return nil
}

func (m *mapping) rest() []byte { return m.data[min(m.position, len(m.data)):] }

func (m *mapping) take(n int) (object.Value, error) {
	data := string(m.rest()[:n])
	m.position += n
	return object.BytesFromString(data), m.check(false)
}

func define(d *object.Definition) {
	d.Getter("closed", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Bool(object.As[mapping](self).data == nil), nil
	})
	d.Methods(
		object.Fn1("close($self, /)", closeMapping),
		object.Fn1("__enter__($self, /)", func(_ *object.Thread, m *mapping) (object.Value, error) { return m.Value(), m.check(false) }),
		object.Fn2("__exit__($self, /, *args)", func(t *object.Thread, m *mapping, _ []object.Value) (object.Value, error) { return closeMapping(t, m) }),
		object.Fn1("tell($self, /)", func(_ *object.Thread, m *mapping) (object.Value, error) {
			return object.Int(m.position), m.check(false)
		}),
		object.Fn1("seekable($self, /)", func(*object.Thread, *mapping) (object.Value, error) { return object.True, nil }),
		object.Fn3("seek($self, pos, whence=0, /)", seek),
		object.Fn1("size($self, /)", func(t *object.Thread, m *mapping) (object.Value, error) {
			info, err := host.Describe(m.fd)
			return object.Int(info.Size), host.Error(t, err)
		}),
		object.Fn3("flush($self, offset=0, size=0, /)", func(t *object.Thread, m *mapping, _, _ int) (object.Value, error) {
			if err := m.check(false); err != nil {
				return object.Nil, err
			}
			return host.Done(t, unix.Msync(m.data, unix.MS_SYNC))
		}),
		object.Fn2("read($self, n=None, /)", read),
		object.Fn1("readline($self, /)", func(_ *object.Thread, m *mapping) (object.Value, error) {
			_, after, _ := bytes.Cut(m.rest(), []byte("\n"))
			return m.take(len(m.rest()) - len(after))
		}),
		object.Fn2("write($self, bytes, /)", write),
		searching("find", bytes.Index), searching("rfind", bytes.LastIndex),
	)
}

func read(t *object.Thread, m *mapping, limit object.Value) (_ object.Value, err error) {
	n := -1
	if !limit.IsNone() {
		if n, err = t.AsInt(limit); err != nil {
			return object.Nil, err
		}
	}
	if n < 0 || n > len(m.rest()) {
		n = len(m.rest())
	}
	return m.take(n)
}

func write(_ *object.Thread, m *mapping, data []byte) (object.Value, error) {
	if err := m.check(true); err != nil {
		return object.Nil, err
	}
	if len(data) > len(m.rest()) {
		return object.Nil, object.ValueError.Exception("data out of range")
	}
	m.position += copy(m.rest(), data)
	return object.Int(len(data)), nil
}

func seek(_ *object.Thread, m *mapping, offset, whence int) (object.Value, error) {
	if whence < io.SeekStart || whence > io.SeekEnd {
		return object.Nil, object.ValueError.Exception("unknown seek type")
	}
	position := [...]int{0, m.position, len(m.data)}[whence] + offset
	if position < 0 || position > len(m.data) {
		return object.Nil, object.ValueError.Exception("seek out of range")
	}
	m.position = position
	return object.Int(position), m.check(false)
}

func searching(name string, index func(data, sought []byte) int) *object.Spec {
	return object.Fn4(name+"($self, sub, start=?, end=?, /)", func(t *object.Thread, m *mapping, sub, start, end object.Value) (object.Value, error) {
		bounds := [...]int{m.position, len(m.data)}
		for i, given := range [...]object.Value{start, end} {
			if given.IsNil() {
				continue
			}
			n, err := t.AsInt(given)
			if err != nil {
				return object.Nil, err
			}
			if bounds[i] = n; n < 0 {
				bounds[i] = max(n+len(m.data), 0)
			}
		}
		sought, err := t.BytesOf(sub)
		if err != nil {
			return object.Nil, err
		}
		if lo, hi := bounds[0], min(bounds[1], len(m.data)); lo <= hi {
			if i := index(m.data[lo:hi], sought); i >= 0 {
				return object.Int(lo + i), m.check(false)
			}
		}
		return object.Int(-1), m.check(false)
	})
}

func closeMapping(t *object.Thread, m *mapping) (object.Value, error) {
	if t.StillExported(&m.exports) {
		return object.Nil, object.BufferError.Exception("cannot close exported pointers exist")
	}
	data, fd := m.data, m.fd
	if m.data, m.fd = nil, -1; data == nil {
		return object.None, nil
	}
	if fd >= 0 {
		_ = unix.Close(fd) // nothing was written through it
	}
	return host.Done(t, unix.Munmap(data))
}
