package fcntl

import "golang.org/x/sys/unix"

type modeField = uint32

const getMode, setMode, bytesWaiting = unix.TCGETS, unix.TCSETS, unix.TIOCINQ
