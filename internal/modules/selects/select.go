//go:build unix

package selects

import (
	"math"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
)

// poller is what select.poll returns.
type poller struct {
	object.Header
	watched []unix.PollFd
	busy    bool
}

var pollerType = object.NewType[poller]("select.poll", object.ObjectType, 0)

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	m.Set("error", object.OSError.Value())
	host.SetConstants(m, map[string]int{
		"PIPE_BUF": 512, "POLLIN": unix.POLLIN, "POLLPRI": unix.POLLPRI, "POLLOUT": unix.POLLOUT,
		"POLLERR": unix.POLLERR, "POLLHUP": unix.POLLHUP, "POLLNVAL": unix.POLLNVAL,
	})
	m.Functions(
		object.Fn4("select(rlist, wlist, xlist, timeout=None, /)", selectReady),
		object.Fn0("poll()", func(*object.Thread) (object.Value, error) { return object.New[poller](pollerType).Value(), nil }),
	)
	return nil
}

// Poll waits until one of some descriptors is ready, or the timeout ends. It returns their number.
func Poll(t *object.Thread, fds []unix.PollFd, timeout time.Duration) (n int, err error) {
	n, err = host.Poll(t, fds, timeout)
	return n, host.Error(t, err)
}

// Timeout converts a number of units, or None for no end.
func Timeout(t *object.Thread, v object.Value, unit time.Duration) (time.Duration, error) {
	if v.IsNone() {
		return object.Forever, nil
	}
	units, err := t.AsFloat(v)
	switch nanoseconds := math.Ceil(math.Abs(units) * float64(unit)); {
	case err != nil:
		return 0, err
	case math.IsNaN(units):
		return 0, object.ValueError.Exception("Invalid value NaN (not a number)")
	case nanoseconds >= math.MaxInt64/2:
		return 0, object.OverflowError.Exception("timeout is too large")
	default:
		return time.Duration(math.Copysign(nanoseconds, units)), nil
	}
}

func selectReady(t *object.Thread, readers, writers, others, limit object.Value) (object.Value, error) {
	timeout, err := Timeout(t, limit, time.Second)
	if err != nil {
		return object.Nil, err
	}
	if timeout < 0 && !limit.IsNone() {
		return object.Nil, object.ValueError.Exception("timeout must be non-negative")
	}
	events := [...]int16{unix.POLLIN, unix.POLLOUT, unix.POLLPRI}
	var groups [len(events)][]object.Value
	var fds []unix.PollFd
	for i, group := range [...]object.Value{readers, writers, others} {
		if groups[i], err = t.Collect(group); err != nil {
			return object.Nil, err
		}
		for _, file := range groups[i] {
			fd, err := host.Descriptor(t, file)
			if err != nil {
				return object.Nil, err
			}
			fds = append(fds, unix.PollFd{Fd: int32(fd), Events: events[i]})
		}
	}
	if _, err := Poll(t, fds, timeout); err != nil {
		return object.Nil, err
	}
	result := object.MakeTuple(len(groups))
	for i, group := range groups {
		ready, counts := object.NewList(), events[i]|[...]int16{unix.POLLERR | unix.POLLHUP, unix.POLLERR, 0}[i]
		for j, file := range group {
			if fds[j].Revents&unix.POLLNVAL != 0 {
				return object.Nil, host.Error(t, unix.EBADF)
			} else if fds[j].Revents&counts != 0 {
				ready.Append(file)
			}
		}
		result.Items()[i], fds = ready.Value(), fds[len(group):]
	}
	return result.Value(), nil
}

func init() {
	pollerType.Define(func(d *object.Definition) {
		d.Methods(
			object.Fn3("register($self, fd, eventmask=7, /)", func(t *object.Thread, p *poller, file object.Value, mask int) (object.Value, error) {
				return p.watch(t, file, mask, true)
			}),
			object.Fn3("modify($self, fd, eventmask, /)", func(t *object.Thread, p *poller, file object.Value, mask int) (object.Value, error) {
				return p.watch(t, file, mask, false)
			}),
			object.Fn2("unregister($self, fd, /)", unregister),
			object.Fn2("poll($self, timeout=None, /)", poll),
		)
	})
}

func (p *poller) find(t *object.Thread, file object.Value) (fd, index int, err error) {
	fd, err = host.Descriptor(t, file)
	return fd, slices.IndexFunc(p.watched, func(w unix.PollFd) bool { return int(w.Fd) == fd }), err
}

func (p *poller) watch(t *object.Thread, file object.Value, mask int, add bool) (object.Value, error) {
	fd, i, err := p.find(t, file)
	switch {
	case err != nil:
	case mask < 0:
		err = object.ValueError.Exception("value must be positive")
	case mask > math.MaxUint16:
		err = object.OverflowError.Exception("Python int too large for C unsigned short")
	case i >= 0:
		p.watched[i].Events = int16(mask)
	case add:
		p.watched = append(p.watched, unix.PollFd{Fd: int32(fd), Events: int16(mask)})
	default:
		err = unix.ENOENT
	}
	return host.Done(t, err)
}

func unregister(t *object.Thread, p *poller, file object.Value) (object.Value, error) {
	fd, i, err := p.find(t, file)
	if err != nil {
		return object.Nil, err
	}
	if i < 0 {
		return object.Nil, object.NewKeyError(object.Int(fd))
	}
	p.watched = slices.Delete(p.watched, i, i+1)
	return object.None, nil
}

func poll(t *object.Thread, p *poller, limit object.Value) (object.Value, error) {
	timeout, err := Timeout(t, limit, time.Millisecond)
	if err != nil {
		return object.Nil, err
	}
	if p.busy {
		return object.Nil, object.RuntimeError.Exception("concurrent poll() invocation")
	}
	fds := slices.Clone(p.watched)
	p.busy = true
	_, err = Poll(t, fds, timeout)
	p.busy = false
	ready := object.NewList()
	for _, fd := range fds {
		if fd.Revents != 0 {
			ready.Append(object.TupleOf(object.Int(fd.Fd), object.Int(uint16(fd.Revents))))
		}
	}
	return object.Result(ready, err)
}
