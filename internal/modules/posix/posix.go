//go:build unix

package posix

import (
	"cmp"
	"crypto/rand"
	"os"
	"runtime"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/exceptions"
	"github.com/krait/krait/internal/types/structseq"
)

var unameResult = structseq.Declare("posix.uname_result", 5, "sysname", "nodename", "release", "version", "machine")

// abilities is _have_functions, from which os learns which functions take descriptors.
const abilities = "FACCESSAT FCHDIR FCHMOD FCHMODAT FCHOWN FCHOWNAT FDOPENDIR FSTATAT FSTATVFS FTRUNCATE FUTIMENS " +
	"LINKAT LCHOWN LSTAT MKDIRAT OPENAT READLINKAT RENAMEAT SYMLINKAT UNLINKAT UTIMENSAT"

// Init fills the module posix.
func Init(t *object.Thread, m *object.Module) error {
	m.Types(statResult.Type, statVFSResult.Type, unameResult.Type, timesResult.Type, terminalSize.Type, entryType)
	m.Set("error", object.OSError.Value())
	for _, group := range [...]map[string]int{constants(), platformConstants()} {
		host.SetConstants(m, group)
	}
	have := object.NewList()
	for name := range strings.FieldsSeq(abilities) {
		have.Append(object.String("HAVE_" + name))
	}
	m.Set("_have_functions", have.Value())
	environment := object.NewDict()
	for _, entry := range host.Environ(t) {
		if name, value, ok := strings.Cut(entry, "="); ok {
			_ = environment.Set(t, object.BytesFromString(name), object.BytesFromString(value)) // bytes always hash
		}
	}
	m.Set("environ", environment.Value())
	for _, group := range [...]func() []*object.Spec{systemFunctions, pathFunctions, statFunctions, folderFunctions, descriptorFunctions, processFunctions, platformFunctions} {
		m.Functions(group()...)
	}
	return nil
}

func constants() map[string]int {
	return map[string]int{
		"F_OK": unix.F_OK, "R_OK": unix.R_OK, "W_OK": unix.W_OK, "X_OK": unix.X_OK,
		"O_RDONLY": unix.O_RDONLY, "O_WRONLY": unix.O_WRONLY, "O_RDWR": unix.O_RDWR, "O_ACCMODE": unix.O_ACCMODE,
		"O_APPEND": unix.O_APPEND, "O_CREAT": unix.O_CREAT, "O_EXCL": unix.O_EXCL, "O_TRUNC": unix.O_TRUNC,
		"O_NONBLOCK": unix.O_NONBLOCK, "O_NDELAY": unix.O_NDELAY, "O_SYNC": unix.O_SYNC, "O_DSYNC": unix.O_DSYNC,
		"O_NOCTTY": unix.O_NOCTTY, "O_CLOEXEC": unix.O_CLOEXEC, "O_ASYNC": unix.O_ASYNC, "O_DIRECTORY": unix.O_DIRECTORY, "O_NOFOLLOW": unix.O_NOFOLLOW,
		"SEEK_DATA": unix.SEEK_DATA, "SEEK_HOLE": unix.SEEK_HOLE, "ST_RDONLY": 1, "ST_NOSUID": 2,
		"WNOHANG": unix.WNOHANG, "WUNTRACED": unix.WUNTRACED, "WCONTINUED": unix.WCONTINUED,
		"PRIO_PROCESS": unix.PRIO_PROCESS, "PRIO_PGRP": unix.PRIO_PGRP, "PRIO_USER": unix.PRIO_USER,
		"EX_OK": 0, "EX_USAGE": 64, "EX_DATAERR": 65, "EX_NOINPUT": 66, "EX_NOUSER": 67, "EX_NOHOST": 68, "EX_UNAVAILABLE": 69, "EX_SOFTWARE": 70,
		"EX_OSERR": 71, "EX_OSFILE": 72, "EX_CANTCREAT": 73, "EX_IOERR": 74, "EX_TEMPFAIL": 75, "EX_PROTOCOL": 76, "EX_NOPERM": 77, "EX_CONFIG": 78,
	}
}

func systemFunctions() []*object.Spec {
	return []*object.Spec{
		object.Fn1("fspath(path)", host.FSPath),
		object.Fn1("strerror(code, /)", func(_ *object.Thread, code int) (object.Value, error) {
			return object.String(exceptions.Strerror(syscall.Errno(code))), nil
		}),
		object.Fn0("uname()", uname),
		object.Fn0("cpu_count()", func(t *object.Thread) (object.Value, error) {
			return object.Int(cmp.Or(host.ConfigOf(t).CPUCount, runtime.NumCPU())), nil
		}),
		object.Fn1("sysconf(name, /)", sysconf),
		object.Fn1("urandom(size, /)", urandom),
		object.Fn2("putenv(name, value, /)", putenv),
		object.Fn1("unsetenv(name, /)", func(t *object.Thread, name object.Value) (object.Value, error) { return putenv(t, name, object.Nil) }),
	}
}

func uname(t *object.Thread) (object.Value, error) {
	var u unix.Utsname
	err := unix.Uname(&u)
	field := func(b []byte) object.Value { return host.Decode(unix.ByteSliceToString(b)) }
	return unameResult.Make(field(u.Sysname[:]), field(u.Nodename[:]), field(u.Release[:]), field(u.Version[:]), field(u.Machine[:])), host.Error(t, err)
}

func sysconf(t *object.Thread, name string) (object.Value, error) {
	switch name {
	case "SC_PAGESIZE", "SC_PAGE_SIZE":
		return object.Int(os.Getpagesize()), nil
	case "SC_NPROCESSORS_ONLN", "SC_NPROCESSORS_CONF":
		return object.Int(runtime.NumCPU()), nil
	case "SC_CLK_TCK":
		return object.Int(100), nil
	case "SC_IOV_MAX":
		return object.Int(1024), nil
	case "SC_OPEN_MAX":
		var limit unix.Rlimit
		err := unix.Getrlimit(unix.RLIMIT_NOFILE, &limit)
		return object.Uint(limit.Cur), host.Error(t, err)
	}
	return object.Nil, object.ValueError.Exception("unrecognized configuration name")
}

func urandom(t *object.Thread, size int) (object.Value, error) {
	if size < 0 {
		return object.Nil, object.ValueError.Exception("negative argument not allowed")
	}
	if err := t.CheckSize(size, 1); err != nil {
		return object.Nil, err
	}
	data := make([]byte, size)
	_, _ = rand.Read(data) // it never fails
	return object.NewBytes(data), nil
}

// putenv sets a variable or, given Nil, removes it.
func putenv(t *object.Thread, name, value object.Value) (object.Value, error) {
	key, err := host.Path(t, name)
	switch {
	case err != nil:
		return object.Nil, err
	case value.IsNil() && (key == "" || strings.Contains(key, "=")):
		return host.Done(t, unix.EINVAL)
	case value.IsNil():
		return host.Done(t, host.Unsetenv(t, key))
	case strings.Contains(key, "="):
		return object.Nil, object.ValueError.Exception("illegal environment variable name")
	}
	text, err := host.Path(t, value)
	if err != nil {
		return object.Nil, err
	}
	return host.Done(t, host.Setenv(t, key, text))
}
