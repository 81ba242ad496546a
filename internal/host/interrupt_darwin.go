package host

import "golang.org/x/sys/unix"

// awaitInput stands in for breakCall: it fails with EINTR every so often until fd has input.
func awaitInput(fd int) error {
	if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0); err != nil || flags&unix.O_NONBLOCK != 0 {
		return nil
	}
	const milliseconds = 100
	n, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, milliseconds)
	if n == 0 && err == nil {
		return unix.EINTR
	}
	return err
}

const getTerminalAttributes = unix.TIOCGETA
