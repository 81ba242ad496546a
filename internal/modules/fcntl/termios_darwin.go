package fcntl

import "golang.org/x/sys/unix"

type modeField = uint64

const getMode, setMode, bytesWaiting = unix.TIOCGETA, unix.TIOCSETA, 0x4004667f
