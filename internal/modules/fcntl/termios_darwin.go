package fcntl

import "golang.org/x/sys/unix"

type modeField = uint64

const getMode, setMode, bytesWaiting = unix.TIOCGETA, unix.TIOCSETA, 0x4004667f

// The queues that tcflush can empty.
const inputQueue, outputQueue, bothQueues = 1, 2, 3

func flush(fd, queues int) error {
	if queues < inputQueue || queues > bothQueues {
		return unix.EINVAL
	}
	return unix.IoctlSetPointerInt(fd, unix.TIOCFLUSH, queues)
}

func drain(fd int) error { return unix.IoctlSetInt(fd, unix.TIOCDRAIN, 0) }
