package signal

import (
	"os/signal"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// restoreDefault gives a signal the kernel's default action. signal.Reset would give it Go's, which
// for most is to do nothing.
func restoreDefault(number syscall.Signal) {
	switch number {
	case unix.SIGURG, unix.SIGPROF, unix.SIGSEGV, unix.SIGBUS, unix.SIGFPE: // Go needs these
		signal.Reset(number)
	default:
		if number == unix.SIGCHLD && !signal.Ignored(number) { // ignoring it even briefly could lose a child
			signal.Reset(number)
			return
		}
		signal.Ignore(number) // so that Go installs its handler anew when asked
		const maskSize = 8
		var action struct{ handler, flags, restorer, mask uint64 }
		_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(number), uintptr(unsafe.Pointer(&action)), 0, maskSize, 0, 0)
	}
}
