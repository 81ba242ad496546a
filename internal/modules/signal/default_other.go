//go:build !linux

package signal

import (
	"os/signal"
	"syscall"
)

func restoreDefault(number syscall.Signal) { signal.Reset(number) }
