//go:build unix

package socket

import (
	"fmt"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/selects"
	"github.com/krait/krait/internal/modules/warnings"
	"github.com/krait/krait/internal/object"
)

type socket struct {
	object.Header
	fd                     int // -1 once it is closed
	family, kind, protocol int
	// timeout is Forever for a descriptor that blocks. With any other, the descriptor does not.
	timeout time.Duration
}

var socketType = object.NewType[socket]("_socket.socket", object.ObjectType, object.Subclassable)

func init() {
	socketType.New = func(t *object.Thread, class object.Value, _ []object.Value, _ *object.Tuple) (object.Value, error) {
		return newSocket(t, class.AsType()).Value(), nil
	}
	socketType.Init = object.Fn5("socket($self, /, family=-1, type=-1, proto=-1, fileno=None)", initSocket).Call
	socketType.Repr = func(_ *object.Thread, self object.Value) (object.Value, error) {
		s := object.As[socket](self)
		return object.String(fmt.Sprintf("<socket object, fd=%d, family=%d, type=%d, proto=%d>", s.fd, s.family, s.kind, s.protocol)), nil
	}
	socketType.Del = func(t *object.Thread, self object.Value) (object.Value, error) {
		s := object.As[socket](self)
		if s.fd < 0 {
			return object.None, nil
		}
		defer func() { _, _ = closeSocket(t, s) }() // nobody is left to tell
		return object.None, warnings.WarnAbout(t, object.ResourceWarning, "unclosed "+t.Show(self), 1, self)
	}
	socketType.Define(define)
	socketType.Define(defineTransfers)
}

func newSocket(t *object.Thread, class *object.Type) *socket {
	s := object.New[socket](class)
	if s.fd, s.timeout = -1, object.Forever; class == socketType {
		t.Engine.Mortal(t, s.Value())
	}
	return s
}

func define(d *object.Definition) {
	fact := func(name string, get func(*socket) object.Value) *object.Spec {
		return object.Fn1(name+"($self, /)", func(_ *object.Thread, s *socket) (object.Value, error) { return get(s), nil })
	}
	naming := func(name string, get func(int) (unix.Sockaddr, error)) *object.Spec {
		return object.Fn1(name+"($self, /)", func(t *object.Thread, s *socket) (object.Value, error) {
			address, err := get(s.fd)
			return addressValue(address), host.Error(t, err)
		})
	}
	object.Field(d, "family", func(s *socket) object.Value { return object.Int(s.family) })
	object.Field(d, "type", func(s *socket) object.Value { return object.Int(s.kind) })
	object.Field(d, "proto", func(s *socket) object.Value { return object.Int(s.protocol) })
	object.Field(d, "timeout", func(s *socket) object.Value { return seconds(s.timeout) })
	d.Methods(
		fact("fileno", func(s *socket) object.Value { return object.Int(s.fd) }),
		fact("gettimeout", func(s *socket) object.Value { return seconds(s.timeout) }),
		fact("getblocking", func(s *socket) object.Value { return object.Bool(s.timeout != 0) }),
		fact("detach", func(s *socket) object.Value { return object.Int(s.detach()) }),
		naming("getsockname", unix.Getsockname), naming("getpeername", unix.Getpeername),
		object.Fn1("close($self, /)", closeSocket),
		object.Fn1("_accept($self, /)", accept),
		object.Fn2("bind($self, address, /)", func(t *object.Thread, s *socket, v object.Value) (object.Value, error) {
			address, err := s.parseAddress(t, "bind", v)
			if err == nil {
				err = unix.Bind(s.fd, address)
			}
			return host.Done(t, err)
		}),
		object.Fn2("listen($self, backlog=128, /)", func(t *object.Thread, s *socket, backlog int) (object.Value, error) {
			return host.Done(t, unix.Listen(s.fd, max(backlog, 0)))
		}),
		object.Fn2("shutdown($self, how, /)", func(t *object.Thread, s *socket, how int) (object.Value, error) {
			return host.Done(t, unix.Shutdown(s.fd, how))
		}),
		object.Fn2("connect($self, address, /)", func(t *object.Thread, s *socket, v object.Value) (object.Value, error) {
			return host.Done(t, s.connect(t, v))
		}),
		object.Fn2("connect_ex($self, address, /)", func(t *object.Thread, s *socket, v object.Value) (object.Value, error) {
			err := s.connect(t, v)
			if errno, ok := err.(unix.Errno); ok {
				return object.Int(int(errno)), nil
			} else if object.Matches(err, object.TimeoutError) {
				return object.Int(int(unix.EAGAIN)), nil
			}
			return object.Int(0), err
		}),
		object.Fn2("settimeout($self, timeout, /)", func(t *object.Thread, s *socket, v object.Value) (object.Value, error) {
			timeout, err := parseTimeout(t, v)
			if err == nil {
				err = s.setTimeout(timeout)
			}
			return host.Done(t, err)
		}),
		object.Fn2("setblocking($self, flag, /)", func(t *object.Thread, s *socket, blocking bool) (object.Value, error) {
			if blocking {
				return host.Done(t, s.setTimeout(object.Forever))
			}
			return host.Done(t, s.setTimeout(0))
		}),
		object.Fn4("setsockopt($self, level, option, value, /)", setOption),
		object.Fn4("getsockopt($self, level, option, buflen=0, /)", getOption),
	)
}

func initSocket(t *object.Thread, s *socket, family, kind, protocol int, fileno object.Value) (object.Value, error) {
	if err := host.Require(t, host.Network, object.String("socket()")); err != nil {
		return object.Nil, err
	}
	var fd int
	var err error
	if fileno.IsNone() {
		if family == -1 {
			family = unix.AF_INET
		}
		if kind == -1 {
			kind = unix.SOCK_STREAM
		}
		err = host.Allocate(t, func() (err error) {
			if fd, err = unix.Socket(family, kind, max(protocol, 0)); err == nil {
				unix.CloseOnExec(fd)
			}
			return err
		})
	} else if fd, err = host.CInt(t, fileno); err == nil && fd < 0 {
		err = object.ValueError.Exception("negative file descriptor")
	} else if err == nil {
		family, kind, err = complete(fd, family, kind)
	}
	if err == nil {
		err = s.adopt(t, fd, family, kind, max(protocol, 0))
	}
	return host.Done(t, err)
}

// complete finds out whichever of a descriptor's family and kind is -1.
func complete(fd, family, kind int) (int, int, error) {
	actualKind, err := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_TYPE)
	if kind == -1 {
		kind = actualKind
	}
	if family == -1 && err == nil {
		var address unix.Sockaddr
		address, err = unix.Getsockname(fd)
		switch address.(type) {
		case *unix.SockaddrInet4:
			family = unix.AF_INET
		case *unix.SockaddrInet6:
			family = unix.AF_INET6
		default:
			family = unix.AF_UNIX
		}
	}
	return family, kind, err
}

func (s *socket) adopt(t *object.Thread, fd, family, kind, protocol int) error {
	s.fd, s.family, s.kind, s.protocol = fd, family, kind, protocol
	if timeout := object.State[defaults](t).timeout; timeout >= 0 {
		return s.setTimeout(timeout)
	}
	return nil
}

func pair(t *object.Thread, family, kind, protocol int) (object.Value, error) {
	var fds [2]int
	err := host.Allocate(t, func() (err error) {
		fds, err = unix.Socketpair(family, kind, protocol)
		return err
	})
	ends := object.MakeTuple(len(fds))
	for i := 0; i < len(fds) && err == nil; i++ {
		s := newSocket(t, socketType)
		unix.CloseOnExec(fds[i])
		ends.Items()[i], err = s.Value(), s.adopt(t, fds[i], family, kind, protocol)
	}
	return object.Result(ends, host.Error(t, err))
}

func (s *socket) setTimeout(timeout time.Duration) error {
	s.timeout = timeout
	return unix.SetNonblock(s.fd, timeout >= 0)
}

func (s *socket) detach() (fd int) {
	fd, s.fd = s.fd, -1
	return fd
}

func closeSocket(t *object.Thread, s *socket) (object.Value, error) {
	if fd := s.detach(); fd >= 0 {
		if err := host.Close(fd); err != unix.ECONNRESET {
			return host.Done(t, err)
		}
	}
	return object.None, nil
}

// await waits for an event on the socket, within its timeout from start.
func (s *socket) await(t *object.Thread, event int16, start time.Time) error {
	left := s.timeout
	if left > 0 {
		left = max(left-time.Since(start), 0)
	}
	n, err := selects.Poll(t, []unix.PollFd{{Fd: int32(s.fd), Events: event}}, left)
	if n == 0 && err == nil {
		return object.TimeoutError.Exception("timed out")
	}
	return err
}

// waitsAsGuest reports whether the socket's calls must not block, though it has no timeout: see host.Glance.
func (s *socket) waitsAsGuest(t *object.Thread) bool { return s.timeout < 0 && host.IsGuest(t) }

// do makes a system call with some flags that needs an event on the socket, within its timeout from start.
func (s *socket) do(t *object.Thread, event int16, start time.Time, asked int, call func(fd, flags int) error) error {
	flags := asked
	if s.waitsAsGuest(t) && asked&unix.MSG_WAITALL == 0 {
		flags |= unix.MSG_DONTWAIT
	}
	for {
		fd := s.fd
		err := host.Wait(t, func() error { return call(fd, flags) })
		if err != unix.EAGAIN || s.timeout <= 0 && flags == asked {
			return host.Error(t, err)
		}
		if err := s.await(t, event, start); err != nil {
			return err
		}
	}
}

func accept(t *object.Thread, s *socket) (object.Value, error) {
	var peer int
	var address unix.Sockaddr
	if listening, _ := unix.GetsockoptInt(s.fd, unix.SOL_SOCKET, unix.SO_ACCEPTCONN); listening != 0 {
		if err := host.AwaitReadable(t, s.fd); err != nil {
			return host.Done(t, err)
		}
	}
	err := s.do(t, unix.POLLIN, time.Now(), 0, func(fd, _ int) (err error) {
		if peer, address, err = unix.Accept(fd); err == nil {
			unix.CloseOnExec(peer)
		}
		return err
	})
	return object.TupleOf(object.Int(peer), addressValue(address)), err
}

// connect returns the system's own error, or an exception.
func (s *socket) connect(t *object.Thread, v object.Value) error {
	address, err := s.parseAddress(t, "connect", v)
	if err != nil {
		return err
	}
	fd, start := s.fd, time.Now()
	if _, local := address.(*unix.SockaddrUnix); !local && s.waitsAsGuest(t) && unix.SetNonblock(fd, true) == nil {
		defer func() { _ = unix.SetNonblock(fd, false) }() // it fails only if the socket has been closed
	}
	err = host.Wait(t, func() error { return unix.Connect(fd, address) })
	if s.timeout == 0 || err != unix.EINPROGRESS && err != unix.EALREADY {
		return err
	}
	if err := s.await(t, unix.POLLOUT, start); err != nil {
		return err
	}
	outcome, err := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_ERROR)
	if outcome != 0 {
		return unix.Errno(outcome)
	}
	return err
}

func setOption(t *object.Thread, s *socket, level, option int, value object.Value) (object.Value, error) {
	if value.IsInt() {
		n, err := host.CInt(t, value)
		if err == nil {
			err = unix.SetsockoptInt(s.fd, level, option, n)
		}
		return host.Done(t, err)
	}
	data, err := t.BytesOf(value)
	if err == nil {
		err = unix.SetsockoptString(s.fd, level, option, string(data))
	}
	return host.Done(t, err)
}

func getOption(t *object.Thread, s *socket, level, option, size int) (object.Value, error) {
	if size == 0 {
		n, err := unix.GetsockoptInt(s.fd, level, option)
		return object.Int(n), host.Error(t, err)
	}
	if size < 0 || size > 1024 {
		return object.Nil, object.OSError.Exception("getsockopt buflen out of range")
	}
	room, length := make([]byte, size), uint32(size)
	_, _, errno := syscall.Syscall6(syscall.SYS_GETSOCKOPT, uintptr(s.fd), uintptr(level), uintptr(option),
		uintptr(unsafe.Pointer(&room[0])), uintptr(unsafe.Pointer(&length)), 0)
	if errno != 0 {
		return object.Nil, host.Error(t, errno)
	}
	return object.NewBytes(room[:min(int(length), size)]), nil
}
