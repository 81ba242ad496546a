//go:build unix

package socket

import (
	"time"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
)

func defineTransfers(d *object.Definition) {
	d.Methods(
		receiving("recv", false), receiving("recvfrom", true), receivingInto("recv_into", false), receivingInto("recvfrom_into", true),
		object.Fn3("send($self, data, flags=0, /)", func(t *object.Thread, s *socket, data []byte, flags int) (object.Value, error) {
			n, err := s.send(t, data, flags, nil, time.Now())
			return object.Int(n), err
		}),
		object.Fn3("sendall($self, data, flags=0, /)", sendAll),
		object.Fn4("sendto($self, data, flags, address=?, /)", sendTo),
	)
}

// receive returns what answer makes of the count, with the sender's address if that is wanted.
func (s *socket) receive(t *object.Thread, room []byte, flags int, withSender bool, answer func(n int) object.Value) (object.Value, error) {
	var n int
	var sender unix.Sockaddr
	err := s.do(t, unix.POLLIN, time.Now(), flags, func(fd, flags int) (err error) {
		n, sender, err = unix.Recvfrom(fd, room, flags)
		return err
	})
	switch {
	case err != nil:
		return object.Nil, err
	case withSender:
		return object.TupleOf(answer(n), addressValue(sender)), nil
	}
	return answer(n), nil
}

func receiving(name string, withSender bool) *object.Spec {
	return object.Fn3(name+"($self, bufsize, flags=0, /)", func(t *object.Thread, s *socket, size, flags int) (object.Value, error) {
		if size < 0 {
			return object.Nil, object.ValueError.Errorf("negative buffersize in %s", name)
		}
		if err := t.CheckSize(size, 1); err != nil {
			return object.Nil, err
		}
		room := make([]byte, size)
		return s.receive(t, room, flags, withSender, func(n int) object.Value { return object.BytesFromString(string(room[:min(n, size)])) })
	})
}

func receivingInto(name string, withSender bool) *object.Spec {
	return object.Fn4(name+"($self, /, buffer, nbytes=0, flags=0)", func(t *object.Thread, s *socket, target object.Value, size, flags int) (object.Value, error) {
		room, err := host.WritableBuffer(t, name, target)
		if err != nil {
			return object.Nil, err
		}
		defer room.Close()
		switch {
		case size < 0:
			return object.Nil, object.ValueError.Errorf("negative buffersize in %s", name)
		case size > len(room.Data):
			return object.Nil, object.ValueError.Exception("buffer too small for requested bytes")
		case size == 0:
			size = len(room.Data)
		}
		return s.receive(t, room.Data[:size], flags, withSender, object.Int[int])
	})
}

func (s *socket) send(t *object.Thread, data []byte, flags int, to unix.Sockaddr, start time.Time) (n int, err error) {
	err = s.do(t, unix.POLLOUT, start, flags, func(fd, flags int) (err error) {
		n, err = unix.SendmsgN(fd, data, nil, to, flags)
		return err
	})
	return n, err
}

func sendAll(t *object.Thread, s *socket, data []byte, flags int) (object.Value, error) {
	for start := time.Now(); ; {
		n, err := s.send(t, data, flags, nil, start)
		if err != nil || n == len(data) {
			return object.None, err
		}
		data = data[n:]
	}
}

// sendTo takes its flags, which are optional, before the address.
func sendTo(t *object.Thread, s *socket, data []byte, second, third object.Value) (object.Value, error) {
	if third.IsNil() {
		second, third = object.Int(0), second
	}
	flags, err := host.CInt(t, second)
	if err != nil {
		return object.Nil, err
	}
	address, err := s.parseAddress(t, "sendto", third)
	if err != nil {
		return object.Nil, err
	}
	n, err := s.send(t, data, flags, address, time.Now())
	return object.Int(n), err
}
