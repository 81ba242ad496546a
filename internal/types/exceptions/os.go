package exceptions

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"github.com/krait/krait/internal/object"
)

// classOf returns the subclass of OSError that stands for an error number.
func classOf(errno syscall.Errno) *object.Type {
	switch errno {
	case syscall.EAGAIN, syscall.EALREADY, syscall.EINPROGRESS:
		return object.BlockingIOError
	case syscall.EPIPE, syscall.ESHUTDOWN:
		return object.BrokenPipeError
	case syscall.ECHILD:
		return object.ChildProcessError
	case syscall.ECONNABORTED:
		return object.ConnectionAbortedError
	case syscall.ECONNREFUSED:
		return object.ConnectionRefusedError
	case syscall.ECONNRESET:
		return object.ConnectionResetError
	case syscall.EEXIST:
		return object.FileExistsError
	case syscall.ENOENT:
		return object.FileNotFoundError
	case syscall.EISDIR:
		return object.IsADirectoryError
	case syscall.ENOTDIR:
		return object.NotADirectoryError
	case syscall.EINTR:
		return object.InterruptedError
	case syscall.EACCES, syscall.EPERM:
		return object.PermissionError
	case syscall.ESRCH:
		return object.ProcessLookupError
	case syscall.ETIMEDOUT:
		return object.TimeoutError
	}
	return object.OSError
}

// Strerror describes an error number as the C library does.
func Strerror(errno syscall.Errno) string {
	text := errno.Error()
	if errno == 0 {
		return "Success"
	}
	if number, unknown := strings.CutPrefix(text, "errno "); unknown {
		return "Unknown error " + number
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

func errnoOf(err error) (syscall.Errno, bool) {
	var errno syscall.Errno
	switch {
	case errors.As(err, &errno):
		return errno, true
	case errors.Is(err, fs.ErrNotExist):
		return syscall.ENOENT, true
	case errors.Is(err, fs.ErrExist):
		return syscall.EEXIST, true
	case errors.Is(err, fs.ErrPermission):
		return syscall.EACCES, true
	case errors.Is(err, fs.ErrClosed):
		return syscall.EBADF, true
	case errors.Is(err, fs.ErrInvalid):
		return syscall.EINVAL, true
	case errors.Is(err, os.ErrDeadlineExceeded):
		return syscall.ETIMEDOUT, true
	}
	return 0, false
}

// FromOS turns an error from the operating system into an OSError about up to two files, which may
// be Nil. It passes on nil and Python's own exceptions.
func FromOS(_ *object.Thread, err error, files ...object.Value) error {
	if _, ours := err.(*object.Exception); ours || err == nil {
		return err
	}
	errno, ok := errnoOf(err)
	if !ok {
		return object.OSError.Exception(err.Error())
	}
	number, text := object.Int(int(errno)), object.String(Strerror(errno))
	e := object.NewException(classOf(errno), number, text).SetField("errno", number).SetField("strerror", text)
	for i, name := range [...]string{"filename", "filename2"} {
		if i < len(files) && !files[i].Absent() {
			e.SetField(name, files[i])
		}
	}
	return e
}

const charactersWritten = "characters_written"

func init() {
	typ := object.OSError
	typ.Doc = "Base class for I/O related errors."
	extend(typ, osInit, "errno", "strerror", "filename", "filename2")
	typ.New, typ.Str = osNew, osStr
	typ.Define(func(d *object.Definition) {
		d.GetSet(charactersWritten, getWritten, setWritten)
		d.Methods(object.Fn1("__reduce__($self, /)", osReduce))
	})
}

// waitsForInit reports whether a class has only an __init__ of its own, which then chooses the arguments.
func waitsForInit(typ *object.Type) bool {
	return !object.SameFunc(typ.Init, osInit) && object.SameFunc(typ.New, osNew)
}

func osNew(t *object.Thread, class object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	typ := class.AsType()
	if waitsForInit(typ) {
		return object.NewException(typ).Value(), nil
	}
	if err := object.NoKeywords(typ.FullName(), kw); err != nil {
		return object.Nil, err
	}
	if typ == object.OSError && len(args) >= 2 && len(args) <= 5 {
		if errno, ok := args[0].Int64(); ok {
			typ = classOf(syscall.Errno(errno))
		}
	}
	e := object.NewException(typ)
	return object.Result(e, fillOSError(t, e, args))
}

func osInit(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if !waitsForInit(self.Type()) {
		return object.None, nil
	}
	if err := object.NoKeywords(self.TypeName(), kw); err != nil {
		return object.Nil, err
	}
	return none(fillOSError(t, self.Exception(), args))
}

// fillOSError reads errno, strerror, filename, winerror and filename2.
func fillOSError(t *object.Thread, e *object.Exception, args []object.Value) error {
	setArgs(e, args)
	if len(args) < 2 || len(args) > 5 {
		return nil
	}
	e.SetField("errno", args[0]).SetField("strerror", args[1])
	if len(args) == 2 || args[2].IsNone() {
		return nil
	}
	if typ := args[2].Type(); e.Class() == object.BlockingIOError && (typ.Index != nil || typ.Int != nil || typ.Float != nil) {
		return setWritten(t, e.Value(), args[2])
	}
	if e.SetField("filename", args[2]); len(args) == 5 && !args[4].IsNone() {
		e.SetField("filename2", args[4])
	}
	setArgs(e, args[:2])
	return nil
}

func getWritten(_ *object.Thread, self object.Value) (object.Value, error) {
	if v := self.Exception().Field(charactersWritten); !v.IsNil() {
		return v, nil
	}
	return object.Nil, object.AttributeError.Exception(charactersWritten)
}

func setWritten(t *object.Thread, self, value object.Value) (err error) {
	if value.IsNil() {
		_, err = getWritten(t, self)
	} else {
		var n int
		n, err = t.AsIndex(value, object.ValueError)
		value = object.Int(n)
	}
	if err == nil {
		self.Exception().SetField(charactersWritten, value)
	}
	return err
}

func osStr(t *object.Thread, self object.Value) (object.Value, error) {
	e, w := self.Exception(), writer{t: t}
	errno, text, file := e.Field("errno"), e.Field("strerror"), e.Field("filename")
	if file.IsNil() && (errno.IsNil() || text.IsNil()) {
		return baseStr(t, self)
	}
	message := "[Errno " + w.str(errno) + "] " + w.str(text)
	if !file.IsNil() {
		message += ": " + w.repr(file)
		if second := e.Field("filename2"); !second.IsNil() {
			message += " -> " + w.repr(second)
		}
	}
	return w.finish(message)
}

func osReduce(_ *object.Thread, e *object.Exception) (object.Value, error) {
	args := e.Args.Items()
	if file := e.Field("filename"); len(args) == 2 && !file.IsNil() {
		args = append(args[:2:2], file)
		if second := e.Field("filename2"); !second.IsNil() {
			args = append(args, object.None, second)
		}
	}
	return reduction(e, object.NewTuple(args...), object.InstanceDict(e.Value())), nil
}
