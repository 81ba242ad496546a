//go:build unix

package fcntl

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
)

// Init fills the module fcntl.
func Init(_ *object.Thread, m *object.Module) error {
	host.SetConstants(m, map[string]int{
		"F_DUPFD": unix.F_DUPFD, "F_DUPFD_CLOEXEC": unix.F_DUPFD_CLOEXEC, "F_GETFD": unix.F_GETFD, "F_SETFD": unix.F_SETFD,
		"F_GETFL": unix.F_GETFL, "F_SETFL": unix.F_SETFL, "F_GETLK": unix.F_GETLK, "F_SETLK": unix.F_SETLK, "F_SETLKW": unix.F_SETLKW,
		"F_GETOWN": unix.F_GETOWN, "F_SETOWN": unix.F_SETOWN, "F_RDLCK": unix.F_RDLCK, "F_WRLCK": unix.F_WRLCK, "F_UNLCK": unix.F_UNLCK,
		"FD_CLOEXEC": unix.FD_CLOEXEC, "FASYNC": unix.O_ASYNC,
		"LOCK_SH": unix.LOCK_SH, "LOCK_EX": unix.LOCK_EX, "LOCK_NB": unix.LOCK_NB, "LOCK_UN": unix.LOCK_UN,
	})
	m.Functions(
		object.Fn3("fcntl(fd, cmd, arg=0, /)", func(t *object.Thread, file object.Value, command int, arg object.Value) (object.Value, error) {
			return control(t, syscall.SYS_FCNTL, file, command, arg, false)
		}),
		object.Fn4("ioctl(fd, request, arg=0, mutate_flag=True, /)", func(t *object.Thread, file object.Value, request int, arg object.Value, mutate bool) (object.Value, error) {
			return control(t, syscall.SYS_IOCTL, file, int(uint32(request)), arg, mutate)
		}),
		object.Fn2("flock(fd, operation, /)", func(t *object.Thread, file object.Value, operation int) (object.Value, error) {
			return onFile(t, file, func(fd int) error { return unix.Flock(fd, operation) })
		}),
		object.Fn5("lockf(fd, cmd, len=0, start=0, whence=0, /)", lockRange),
	)
	return nil
}

func onFile(t *object.Thread, file object.Value, call func(fd int) error) (object.Value, error) {
	fd, err := host.Descriptor(t, file)
	if err != nil {
		return object.Nil, err
	}
	return host.Done(t, host.Wait(t, func() error { return call(fd) }))
}

// control makes a system call whose argument is an int or points to a copy of some bytes. It returns
// that copy, unless it may write it back.
func control(t *object.Thread, trap uintptr, file object.Value, command int, arg object.Value, mutate bool) (_ object.Value, err error) {
	const roomSize = 1024
	var room []byte
	var given object.Buffer
	var number int
	if arg.Type().Buffer == nil && arg.Str() == nil {
		number, err = t.AsInt(arg)
	} else if arg.Str() != nil {
		given = object.Buffer{Data: []byte(arg.Str().String()), ReadOnly: true}
	} else {
		given, err = t.Buffer(arg)
	}
	if err != nil {
		return object.Nil, err
	}
	defer given.Close()
	if arg.Type().Buffer != nil || arg.Str() != nil {
		room = make([]byte, len(given.Data)+roomSize)
		copy(room, given.Data)
	}
	var result uintptr
	_, err = onFile(t, file, func(fd int) error {
		var errno syscall.Errno
		if room == nil {
			result, _, errno = syscall.Syscall(trap, uintptr(fd), uintptr(command), uintptr(number))
		} else {
			result, _, errno = syscall.Syscall(trap, uintptr(fd), uintptr(command), uintptr(unsafe.Pointer(&room[0])))
		}
		if errno != 0 {
			return errno
		}
		return nil
	})
	if room != nil && (!mutate || given.ReadOnly) {
		return object.BytesFromString(string(room[:len(given.Data)])), err
	}
	copy(given.Data, room)
	return object.Int(int(result)), err
}

func lockRange(t *object.Thread, file object.Value, operation int, length, start int64, whence int) (object.Value, error) {
	lock, command := unix.Flock_t{Whence: int16(whence), Start: start, Len: length}, unix.F_SETLKW
	switch {
	case operation == unix.LOCK_UN:
		lock.Type = unix.F_UNLCK
	case operation&unix.LOCK_SH != 0:
		lock.Type = unix.F_RDLCK
	case operation&unix.LOCK_EX != 0:
		lock.Type = unix.F_WRLCK
	default:
		return object.Nil, object.ValueError.Exception("unrecognized lockf argument")
	}
	if operation&unix.LOCK_NB != 0 {
		command = unix.F_SETLK
	}
	return onFile(t, file, func(fd int) error { return unix.FcntlFlock(uintptr(fd), command, &lock) })
}
