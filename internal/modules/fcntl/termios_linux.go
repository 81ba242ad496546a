package fcntl

import "golang.org/x/sys/unix"

type modeField = uint32

const getMode, setMode, bytesWaiting = unix.TCGETS, unix.TCSETS, unix.TIOCINQ

// The queues that tcflush can empty.
const inputQueue, outputQueue, bothQueues = unix.TCIFLUSH, unix.TCOFLUSH, unix.TCIOFLUSH

func flush(fd, queues int) error { return unix.IoctlSetInt(fd, unix.TCFLSH, queues) }

// drain asks for a break whose length is not zero, which sends none and only waits for the output.
func drain(fd int) error { return unix.IoctlSetInt(fd, unix.TCSBRK, 1) }
