//go:build unix

package host

import (
	"math"
	"runtime"
	"time"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/object"
)

// A guest may not signal the process's threads out of their system calls. So that its host can stop
// it all the same, it enters a call that might wait only once poll says that it will not.

// Glance is the longest that a guest waits in a system call before it serves its interrupts.
const Glance = 10 * time.Millisecond

// Poll waits until one of some descriptors is ready, or the timeout ends. It returns their number,
// and an error as Call does.
func Poll(t *object.Thread, fds []unix.PollFd, timeout time.Duration) (n int, err error) {
	start, guest := time.Now(), IsGuest(t)
	err = Wait(t, func() (err error) {
		for {
			left := time.Duration(math.MaxInt32) * time.Millisecond
			if timeout >= 0 {
				left = min(max(timeout-time.Since(start), 0), left)
			}
			step := left
			if guest {
				step = min(left, Glance)
			}
			n, err = unix.Poll(fds, int((step+time.Millisecond-1)/time.Millisecond))
			switch {
			case n != 0 || err != nil || step == left && timeout >= 0:
				return err
			case t.Interrupt.Load() != 0:
				return unix.EINTR
			}
		}
	})
	return n, err
}

func waits(t *object.Thread, fd int) bool {
	if !IsGuest(t) {
		return false
	}
	flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
	return err == nil && flags&unix.O_NONBLOCK == 0
}

// AwaitReadable precedes a read that might wait.
func AwaitReadable(t *object.Thread, fd int) (err error) {
	if waits(t, fd) {
		_, err = Poll(t, []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, object.Forever)
	}
	return err
}

// WaitToWrite is Wait for Write.
func WaitToWrite(t *object.Thread, fd int, data []byte) (written int, err error) {
	var st unix.Stat_t
	piece := len(data)
	careful := piece > 0 && waits(t, fd) && unix.Fstat(fd, &st) == nil && st.Mode&unix.S_IFMT == unix.S_IFIFO
	if careful {
		piece = 512 // what any writable pipe takes without waiting
		if runtime.GOOS == "linux" {
			piece = 4096
		}
	}
	for {
		var n int
		if careful {
			_, err = Poll(t, []unix.PollFd{{Fd: int32(fd), Events: unix.POLLOUT}}, object.Forever)
		}
		if err == nil {
			err = Wait(t, func() (err error) {
				n, err = Write(fd, data[written:min(written+piece, len(data))])
				return err
			})
		}
		if written += max(n, 0); err != nil || !careful || written == len(data) {
			return written, err
		}
	}
}
