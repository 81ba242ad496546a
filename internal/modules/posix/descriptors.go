//go:build unix

package posix

import (
	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/structseq"
)

var terminalSize = structseq.Declare("os.terminal_size", 2, "columns", "lines")

// onDescriptor declares a function whose first parameter is a descriptor and whose others are ints.
func onDescriptor(signature string, call func(fd int, n []int) (object.Value, error)) *object.Spec {
	return object.FnN(signature, func(t *object.Thread, _ object.Value, params []object.Value) (result object.Value, err error) {
		a, numbers := arguments{t: t}, make([]int, len(params)-1)
		fd := a.int(params[0])
		for i := range numbers {
			numbers[i], err = t.AsInt(params[i+1])
			a.fail(err)
		}
		if a.err != nil {
			return object.Nil, a.err
		}
		err = host.Call(t, func() (err error) {
			result, err = call(fd, numbers)
			return err
		})
		return result, host.Error(t, err)
	})
}

// onFile declares a function that takes a descriptor or a file object.
func onFile(name string, call func(fd int) error) *object.Spec {
	return object.Fn1(name+"(fd)", func(t *object.Thread, file object.Value) (object.Value, error) {
		fd, err := host.Descriptor(t, file)
		return (&arguments{t: t, err: err}).do(func() error { return call(fd) })
	})
}

func descriptorFunctions() []*object.Spec {
	none := object.None
	flag := func(command, mask int) func(int, []int) (object.Value, error) {
		return func(fd int, _ []int) (object.Value, error) {
			flags, err := unix.FcntlInt(uintptr(fd), command, 0)
			return object.Bool(flags&mask == 0), err
		}
	}
	return []*object.Spec{
		onDescriptor("close(fd)", func(fd int, _ []int) (object.Value, error) { return none, host.Close(fd) }),
		onDescriptor("closerange(fd_low, fd_high, /)", func(low int, n []int) (object.Value, error) {
			for _, fd := range openDescriptors() {
				if fd >= low && fd < n[0] && !belongsToGo(fd) {
					_ = host.Close(fd) // errors are ignored by definition
				}
			}
			return none, nil
		}),
		onDescriptor("lseek(fd, position, whence, /)", func(fd int, n []int) (object.Value, error) {
			position, err := unix.Seek(fd, int64(n[0]), n[1])
			return object.Int(position), err
		}),
		onDescriptor("isatty(fd, /)", func(fd int, _ []int) (object.Value, error) { return object.Bool(host.IsTerminal(fd)), nil }),
		onDescriptor("ftruncate(fd, length, /)", func(fd int, n []int) (object.Value, error) { return none, unix.Ftruncate(fd, int64(n[0])) }),
		onDescriptor("fchmod(fd, mode)", func(fd int, n []int) (object.Value, error) { return none, unix.Fchmod(fd, uint32(n[0])) }),
		onDescriptor("fchown(fd, uid, gid)", func(fd int, n []int) (object.Value, error) { return none, unix.Fchown(fd, n[0], n[1]) }),
		onDescriptor("get_inheritable(fd, /)", flag(unix.F_GETFD, unix.FD_CLOEXEC)),
		onDescriptor("set_inheritable(fd, inheritable, /)", func(fd int, n []int) (object.Value, error) { return none, host.SetInheritable(fd, n[0] != 0) }),
		onDescriptor("get_blocking(fd, /)", flag(unix.F_GETFL, unix.O_NONBLOCK)),
		onDescriptor("set_blocking(fd, blocking, /)", func(fd int, n []int) (object.Value, error) { return none, unix.SetNonblock(fd, n[0] == 0) }),
		onDescriptor("tcgetpgrp(fd, /)", func(fd int, _ []int) (object.Value, error) {
			group, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP)
			return object.Int(int32(group)), err
		}),
		onFile("fsync", unix.Fsync), onFile("fchdir", unix.Fchdir),
		object.Fn1("dup(fd, /)", dup),
		object.Fn3("dup2(fd, fd2, inheritable=True)", dup2),
		object.Fn0("pipe()", func(t *object.Thread) (object.Value, error) { return pipe(t, unix.O_CLOEXEC) }),
		object.Fn2("read(fd, length, /)", func(t *object.Thread, fd, length int) (object.Value, error) {
			if length > 0 {
				if err := host.AwaitReadable(t, fd); err != nil {
					return host.Done(t, err)
				}
			}
			return read(t, length, func(room []byte) (int, error) { return host.Read(fd, room) })
		}),
		object.Fn3("pread(fd, length, offset, /)", func(t *object.Thread, fd, length int, offset int64) (object.Value, error) {
			return read(t, length, func(room []byte) (int, error) { return unix.Pread(fd, room, offset) })
		}),
		object.Fn2("write(fd, data, /)", func(t *object.Thread, fd int, data []byte) (object.Value, error) {
			n, err := host.WaitToWrite(t, fd, data)
			return object.Int(n), host.Error(t, err)
		}),
		object.Fn3("pwrite(fd, data, offset, /)", func(t *object.Thread, fd int, data []byte, offset int64) (object.Value, error) {
			return count(t, func() (int, error) { return unix.Pwrite(fd, data, offset) })
		}),
		// The line editor asks; only C extensions can install such a hook.
		object.Fn0("_is_inputhook_installed()", func(*object.Thread) (object.Value, error) { return object.False, nil }),
		object.Fn1("get_terminal_size(fd=1, /)", func(t *object.Thread, fd int) (object.Value, error) {
			size, err := unix.IoctlGetWinsize(fd, unix.TIOCGWINSZ)
			if err != nil {
				return object.Nil, host.Error(t, err)
			}
			return terminalSize.Make(object.Int(size.Col), object.Int(size.Row)), nil
		}),
		object.Fn1("device_encoding(fd)", func(_ *object.Thread, fd int) (object.Value, error) {
			if host.IsTerminal(fd) {
				return object.String("utf-8"), nil
			}
			return none, nil
		}),
	}
}

// count makes a system call that may wait, and returns its number.
func count(t *object.Thread, call func() (int, error)) (object.Value, error) {
	var n int
	err := host.Wait(t, func() (err error) {
		n, err = call()
		return err
	})
	return object.Int(n), host.Error(t, err)
}

func read(t *object.Thread, length int, into func([]byte) (int, error)) (object.Value, error) {
	if length < 0 {
		return object.Nil, host.Error(t, unix.EINVAL)
	}
	if err := t.CheckSize(length, 1); err != nil {
		return object.Nil, err
	}
	room := make([]byte, length)
	got, err := count(t, func() (int, error) { return into(room) })
	if err != nil {
		return object.Nil, err
	}
	if n, _ := got.Small(); int(n) < length {
		return object.BytesFromString(string(room[:n])), nil
	}
	return object.NewBytes(room), nil
}

func dup(t *object.Thread, fd int) (object.Value, error) {
	var twin int
	err := host.Allocate(t, func() (err error) {
		twin, err = unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
		return err
	})
	return object.Int(twin), host.Error(t, err)
}

func dup2(t *object.Thread, fd, twin int, inheritable bool) (object.Value, error) {
	_, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
	if err == nil && fd != twin {
		err = unix.Dup2(fd, twin)
	}
	if err == nil && !inheritable {
		err = host.SetInheritable(twin, false)
	}
	return object.Int(twin), host.Error(t, err)
}

func pipe(t *object.Thread, flags int) (object.Value, error) {
	var ends [2]int
	err := host.Allocate(t, func() error { return makePipe(ends[:], flags) })
	return object.TupleOf(object.Int(ends[0]), object.Int(ends[1])), host.Error(t, err)
}
