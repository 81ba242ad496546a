package io

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/warnings"
	"github.com/krait/krait/internal/object"
)

// file is FileIO.
type file struct {
	base
	fd                 int
	open, ownsFD       bool
	readable, writable bool
	created, appending bool
	info               host.FileInfo // as it was on opening

	// A standard stream that the embedding program supplies has one of these in place of fd.
	source *source
	sink   io.Writer
}

var fileType = object.NewType[file]("_io.FileIO", rawBaseType, object.Subclassable)

func init() {
	fileType.Doc = "A file of the operating system, without buffering."
	fileType.New, fileType.Repr = allocate[file], fileRepr
	fileType.Init = object.Fn5("FileIO($self, /, file, mode='r', closefd=True, opener=None)", initFile).Call
	fileType.Define(func(d *object.Definition) {
		d.Methods(
			object.Fn2("read($self, size=-1, /)", fileRead),
			object.Fn1("readall($self, /)", fileReadAll),
			object.Fn2("readinto($self, buffer, /)", fileReadInto),
			object.Fn2("write($self, b, /)", fileWrite),
			object.Fn3("seek($self, pos, whence=0, /)", fileSeek),
			object.Fn1("tell($self, /)", func(t *object.Thread, f *file) (object.Value, error) { return fileSeek(t, f, 0, io.SeekCurrent) }),
			object.Fn2("truncate($self, size=None, /)", fileTruncate),
			object.Fn1("close($self, /)", fileClose),
			object.Fn2("_dealloc_warn($self, source, /)", warnUnclosed),
			fileFact("readable", func(f *file) object.Value { return object.Bool(f.readable) }),
			fileFact("writable", func(f *file) object.Value { return object.Bool(f.writable) }),
			fileFact("seekable", func(f *file) object.Value { return object.Bool(f.seekable()) }),
			fileFact("isatty", func(f *file) object.Value { return object.Bool(f.isTerminal()) }),
			object.Fn1("fileno($self, /)", func(t *object.Thread, f *file) (object.Value, error) {
				if f.supplied() {
					return object.Nil, unsupported(t, "fileno")
				}
				return object.Int(f.fd), f.checkOpen()
			}),
		)
		d.Getter("closed", func(_ *object.Thread, self object.Value) (object.Value, error) {
			return object.Bool(!object.As[file](self).open), nil
		})
		object.Field(d, "closefd", func(f *file) object.Value { return object.Bool(f.ownsFD) })
		object.Field(d, "mode", func(f *file) object.Value { return object.String(f.mode()) })
		object.Field(d, "_blksize", func(f *file) object.Value { return object.Int(f.blockSize()) })
		defineUnpicklable(d)
	})
}

func fileFact(name string, get func(*file) object.Value) *object.Spec {
	return object.Fn1(name+"($self, /)", func(_ *object.Thread, f *file) (object.Value, error) {
		if err := f.checkOpen(); err != nil {
			return object.Nil, err
		}
		return get(f), nil
	})
}

func (f *file) supplied() bool { return f.source != nil || f.sink != nil }

func (f *file) isTerminal() bool { return !f.supplied() && !f.info.IsRegular && host.IsTerminal(f.fd) }

func (f *file) seekable() bool {
	if f.info.IsRegular || f.supplied() {
		return f.info.IsRegular
	}
	_, err := host.Seek(f.fd, 0, io.SeekCurrent)
	return err == nil
}

// flushedEarly reports whether host.FlushFiles covers the file. What goes to the standard streams
// keeps CPython's order, even when they lead to a file.
func (f *file) flushedEarly() bool { return f != nil && f.info.IsRegular && f.fd > 2 }

func (f *file) blockSize() int {
	if f.info.BlockSize > 1 {
		return f.info.BlockSize
	}
	return defaultBufferSize
}

func (f *file) mode() string {
	var mode string
	switch {
	case f.created:
		mode = "xb"
	case f.appending:
		mode = "ab"
	case f.readable:
		mode = "rb"
	default:
		mode = "wb"
	}
	if f.readable && f.writable {
		mode += "+"
	}
	return mode
}

// setMode returns the flags with which to open a file in a mode.
func (f *file) setMode(mode string) (flags int, err error) {
	f.readable, f.writable, f.created, f.appending = false, false, false, false
	kinds := 0
	for _, c := range mode {
		switch c {
		case 'r':
			f.readable = true
		case 'w':
			f.writable, flags = true, os.O_CREATE|os.O_TRUNC
		case 'x':
			f.writable, f.created, flags = true, true, os.O_CREATE|os.O_EXCL
		case 'a':
			f.writable, f.appending, flags = true, true, os.O_CREATE|os.O_APPEND
		case '+':
			f.readable, f.writable = true, true
			continue
		case 'b':
			continue
		default:
			return 0, object.ValueError.Errorf("invalid mode: %.200s", mode)
		}
		kinds++
	}
	switch {
	case kinds != 1 || strings.Count(mode, "+") > 1:
		return 0, object.ValueError.Exception("Must have exactly one of create/read/write/append mode and at most one plus")
	case f.readable && f.writable:
		flags |= os.O_RDWR
	case f.writable:
		flags |= os.O_WRONLY
	}
	return flags | syscall.O_CLOEXEC, nil
}

func initFile(t *object.Thread, f *file, name object.Value, mode string, closeFD bool, opener object.Value) (object.Value, error) {
	if err := f.release(t); err != nil {
		return object.Nil, err
	}
	fd, path, err := fileTarget(t, name)
	if err != nil {
		return object.Nil, err
	}
	flags, err := f.setMode(mode)
	if err != nil {
		return object.Nil, err
	}
	if err := host.Audit(t, "open", name, object.String(mode), object.Int(flags)); err != nil {
		return object.Nil, err
	}
	opened := fd < 0
	if mount, inner := host.ConfigOf(t).Mounted(path); !opened {
		err = host.Require(t, host.Descriptors, name)
	} else if mount == nil || inner == "." || f.writable {
		err = host.Require(t, host.Files, name)
	}
	if err != nil {
		return object.Nil, err
	}
	host.FlushFiles(t)
	if opened && !closeFD {
		return object.Nil, object.ValueError.Exception("Cannot use closefd=False with file name")
	}
	if opened {
		if fd, err = openPath(t, name, path, flags, opener); err != nil {
			return object.Nil, err
		}
	}
	if err := f.adopt(t, fd, name); err != nil {
		if opened {
			_ = host.Close(fd) // the first error matters more
		}
		return object.Nil, err
	}
	f.open, f.closed, f.ownsFD = true, false, closeFD
	return object.None, nil
}

// fileTarget returns the descriptor that name is or, with -1, the path.
func fileTarget(t *object.Thread, name object.Value) (fd int, path string, err error) {
	if name.IsBool() {
		if err := t.Warn(object.RuntimeWarning, "bool is used as a file descriptor"); err != nil {
			return 0, "", err
		}
	}
	if name.Type().Index != nil {
		if fd, err = host.CInt(t, name); err == nil && fd < 0 {
			return 0, "", object.ValueError.Exception("negative file descriptor")
		} else if err == nil {
			return fd, "", nil
		}
	}
	path, err = host.Path(t, name)
	return -1, path, err
}

func openPath(t *object.Thread, name object.Value, path string, flags int, opener object.Value) (fd int, err error) {
	if opener.IsNone() {
		config := host.ConfigOf(t)
		err = host.Allocate(t, func() (err error) {
			fd, err = config.OpenFile(path, flags)
			return err
		})
		return fd, host.Error(t, err, name)
	}
	result, err := t.Call(opener, name, object.Int(flags))
	if err != nil {
		return 0, err
	}
	if !result.IsInt() {
		return 0, object.TypeError.Exception("expected integer from opener")
	}
	if fd, err = host.CInt(t, result); err != nil {
		return 0, err
	}
	if fd < 0 {
		return 0, object.ValueError.Errorf("opener returned %d", fd)
	}
	return fd, host.Error(t, host.SetInheritable(fd, false))
}

func (f *file) adopt(t *object.Thread, fd int, name object.Value) (err error) {
	if f.info, err = host.Describe(fd); err == syscall.EBADF {
		return host.Error(t, err)
	}
	if f.info.IsDir {
		return host.Error(t, syscall.EISDIR, name)
	}
	f.fd = fd
	if f.appending {
		if _, err := host.Seek(fd, 0, io.SeekEnd); err != nil && err != syscall.ESPIPE {
			return host.Error(t, err)
		}
	}
	return t.SetAttr(f.Value(), nameName, name)
}

func (f *file) checkOpen() error {
	if !f.open {
		return object.ValueError.Exception("I/O operation on closed file")
	}
	return nil
}

func (f *file) check(t *object.Thread, able bool, purpose string) error {
	if f.open && !able {
		return unsupported(t, "File not open for "+purpose)
	}
	return f.checkOpen()
}

// wouldBlock is the count of a transfer that a stream without blocking could not start.
const wouldBlock = -1

// transferred is the outcome of a system call that has moved n bytes.
func transferred(t *object.Thread, n int, err error) (int, error) {
	if err == syscall.EAGAIN {
		return wouldBlock, nil
	}
	return n, host.Error(t, err)
}

func (f *file) read(t *object.Thread, room []byte) (n int, err error) {
	if err := f.check(t, f.readable, "reading"); err != nil {
		return 0, err
	}
	fd := f.fd
	call := func() (err error) {
		n, err = host.Read(fd, room)
		return err
	}
	switch {
	case f.source != nil:
		n, err = f.source.read(t, room)
	case f.info.IsRegular || len(room) == 0:
		err = host.Call(t, call)
	default:
		if err = host.AwaitReadable(t, fd); err == nil {
			err = host.Wait(t, call)
		}
	}
	return transferred(t, n, err)
}

func (f *file) write(t *object.Thread, data []byte) (n int, err error) {
	if err := f.check(t, f.writable, "writing"); err != nil {
		return 0, err
	}
	switch fd, sink := f.fd, f.sink; {
	case sink != nil:
		t.Blocking(func() { n, err = sink.Write(data) })
	case f.info.IsRegular:
		err = host.Call(t, func() (err error) {
			n, err = host.Write(fd, data)
			return err
		})
	default:
		n, err = host.WaitToWrite(t, fd, data)
	}
	return transferred(t, n, err)
}

func countOrNone(n int, err error) (object.Value, error) {
	if err != nil || n == wouldBlock {
		return none(err)
	}
	return object.Int(n), nil
}

// bytesOrNone returns the first n bytes of room, which it takes over unless that would waste much.
func bytesOrNone(room []byte, n int, err error) (object.Value, error) {
	if err != nil || n == wouldBlock {
		return none(err)
	}
	if n < cap(room)/2 {
		return object.BytesFromString(string(room[:n])), nil
	}
	return object.NewBytes(room[:n]), nil
}

func fileRead(t *object.Thread, f *file, limit object.Value) (object.Value, error) {
	size, err := sizeOrAll(t, limit)
	if err == nil {
		err = t.CheckSize(size, 1)
	}
	if err != nil {
		return object.Nil, err
	}
	if size < 0 {
		return fileReadAll(t, f)
	}
	room := make([]byte, size)
	n, err := f.read(t, room)
	return bytesOrNone(room, n, err)
}

func fileReadAll(t *object.Thread, f *file) (object.Value, error) {
	expected := defaultBufferSize
	if f.open && f.info.IsRegular {
		info, _ := host.Describe(f.fd) // these two only guide the allocation
		position, _ := host.Seek(f.fd, 0, io.SeekCurrent)
		expected = int(max(info.Size-position, 0)) + 1
	}
	for all := []byte(nil); ; expected = max(len(all)/2, defaultBufferSize) {
		if len(all) == cap(all) {
			if err := t.CheckSize(len(all)+expected, 1); err != nil {
				return object.Nil, err
			}
			all = slices.Grow(all, expected)
		}
		n, err := f.read(t, all[len(all):cap(all)])
		if err != nil || n == wouldBlock && len(all) == 0 {
			return none(err)
		}
		if n <= 0 {
			return bytesOrNone(all, len(all), nil)
		}
		all = all[:len(all)+n]
	}
}

func fileReadInto(t *object.Thread, f *file, target object.Value) (object.Value, error) {
	room, err := host.WritableBuffer(t, "readinto", target)
	if err != nil {
		return object.Nil, err
	}
	defer room.Close()
	return countOrNone(f.read(t, room.Data))
}

func fileWrite(t *object.Thread, f *file, data []byte) (object.Value, error) {
	n, err := f.write(t, data)
	if err == nil && n < len(data) {
		err = t.Poll() // a signal may be what cut it short
	}
	return countOrNone(n, err)
}

func fileSeek(t *object.Thread, f *file, offset int64, whence int) (object.Value, error) {
	if err := f.checkOpen(); err != nil {
		return object.Nil, err
	}
	if f.supplied() {
		return object.Nil, host.Error(t, syscall.ESPIPE)
	}
	position, err := host.Seek(f.fd, offset, whence)
	return object.Int(position), host.Error(t, err)
}

func fileTruncate(t *object.Thread, f *file, size object.Value) (object.Value, error) {
	err := f.check(t, f.writable && !f.supplied(), "writing")
	if err == nil && size.IsNone() {
		size, err = fileSeek(t, f, 0, io.SeekCurrent)
	}
	if err != nil {
		return object.Nil, err
	}
	n, err := t.AsInt(size)
	if err != nil {
		return object.Nil, err
	}
	return size, host.Error(t, host.Truncate(f.fd, int64(n)))
}

// release gives up the descriptor.
func (f *file) release(t *object.Thread) error {
	owned, fd := f.open && f.ownsFD, f.fd
	if f.open = false; !owned {
		return nil
	}
	return host.Error(t, host.Call(t, func() error { return host.Close(fd) }))
}

func fileClose(t *object.Thread, f *file) (object.Value, error) {
	err := f.close(t)
	if f.finalizing {
		_, _ = warnUnclosed(t, f, f.Value()) // it reports its own errors
	}
	return none(either(err, f.release(t)))
}

func warnUnclosed(t *object.Thread, f *file, source object.Value) (object.Value, error) {
	if f.open && f.ownsFD {
		if err := warnings.WarnAbout(t, object.ResourceWarning, "unclosed file "+t.Show(source), 1, source); object.Matches(err, object.Warning) {
			t.Engine.Unraisable(t, err, "", f.Value())
		}
	}
	return object.None, nil
}

func fileRepr(t *object.Thread, self object.Value) (object.Value, error) {
	f := object.As[file](self)
	if !f.open {
		return object.String("<" + self.TypeName() + " [closed]>"), nil
	}
	name, err := describe(t, self, nameName)
	if name == "" {
		name = fmt.Sprintf(" fd=%d", f.fd)
	}
	return object.String(fmt.Sprintf("<%s%s mode='%s' closefd=%s>", self.TypeName(), name, f.mode(), t.Show(object.Bool(f.ownsFD)))), err
}
