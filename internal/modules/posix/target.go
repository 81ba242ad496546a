//go:build unix

package posix

import (
	"strings"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
)

// target is the file that a function is to act on: a path from a folder, or a descriptor.
type target struct {
	path   string
	folder int
	fd     int
	isFD   bool
	given  object.Value // for errors
	// inBytes says that names derived from this one are bytes objects too.
	inBytes bool
}

// arguments converts the arguments of one call, and keeps the first error.
type arguments struct {
	t        *object.Thread
	function string
	err      error
}

func (a *arguments) fail(err error) {
	if a.err == nil {
		a.err = err
	}
}

func (a *arguments) int(v object.Value) int {
	n, err := host.CInt(a.t, v)
	a.fail(err)
	return n
}

// path converts a parameter that is a path, and its dir_fd, which may be Nil.
func (a *arguments) path(parameter string, v, folder object.Value) target {
	return a.convert(parameter, v, folder, "string, bytes or os.PathLike")
}

// pathOrFD is path for a parameter that may be a descriptor.
func (a *arguments) pathOrFD(v, folder object.Value, follow bool) target {
	if v.Type().Index == nil {
		return a.convert("path", v, folder, "string, bytes, os.PathLike or integer")
	}
	if v.IsBool() {
		a.fail(a.t.Warn(object.RuntimeWarning, "bool is used as a file descriptor"))
	}
	fd := a.int(v)
	if !folder.Absent() {
		a.fail(object.ValueError.Errorf("%s: can't specify both dir_fd and fd", a.function))
	}
	if !follow {
		a.fail(object.ValueError.Errorf("%s: cannot use fd and follow_symlinks together", a.function))
	}
	return target{fd: fd, isFD: true, given: v}
}

func (a *arguments) convert(parameter string, v, folder object.Value, accepted string) target {
	file := target{folder: unix.AT_FDCWD}
	if a.err != nil {
		return file
	}
	if !host.IsPath(a.t, v) {
		a.err = object.TypeError.Errorf("%s: %s should be %s, not %s", a.function, parameter, accepted, v.Type().Name)
		return file
	}
	if file.given, a.err = host.FSPath(a.t, v); a.err != nil {
		return file
	}
	if b := file.given.Bytes(); b != nil {
		file.path, file.inBytes = b.String(), true
	} else {
		file.path, a.err = host.Encode(a.t, file.given.Str())
	}
	if strings.IndexByte(file.path, 0) >= 0 {
		a.fail(object.ValueError.Errorf("%s: embedded null character in %s", a.function, parameter))
	}
	if !folder.Absent() && folder.Type().Index == nil {
		a.fail(object.TypeError.Errorf("argument should be integer or None, not %s", folder.Type().Name))
	} else if !folder.Absent() {
		file.folder = a.int(folder)
	}
	return file
}

// call makes a system call about some files, unless an argument was bad.
func (a *arguments) call(call func() error, files ...target) error {
	if a.err != nil {
		return a.err
	}
	host.FlushFiles(a.t)
	err := host.Call(a.t, call)
	if err == nil {
		return nil
	}
	var names [2]object.Value
	for i, file := range files {
		names[i] = file.given
	}
	return host.Error(a.t, err, names[:]...)
}

// do is call for a function that returns None.
func (a *arguments) do(call func() error, files ...target) (object.Value, error) {
	return object.None, a.call(call, files...)
}

// name returns a name from the operating system as the same type that the target was given in.
func (file target) name(s string) object.Value {
	if file.inBytes {
		return object.BytesFromString(s)
	}
	return host.Decode(s)
}

func linkFlags(follow bool) int {
	if follow {
		return 0
	}
	return unix.AT_SYMLINK_NOFOLLOW
}
