package host

import (
	"runtime"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

func pinThread() int64 {
	runtime.LockOSThread()
	return int64(unix.Gettid())
}

func unpinThread() { runtime.UnlockOSThread() }

// breakCall makes a thread's system call fail with EINTR. It uses the signal with which Go preempts,
// which is harmless at any time.
func breakCall(thread int64) {
	stopRestarting()
	_ = unix.Tgkill(unix.Getpid(), int(thread), unix.SIGURG) // the thread may have ended
}

var stopRestarting = sync.OnceFunc(func() {
	const restart, maskSize = 0x10000000, 8
	var action struct{ handler, flags, restorer, mask uint64 }
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(unix.SIGURG), 0, uintptr(unsafe.Pointer(&action)), maskSize, 0, 0)
	action.flags &^= restart
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(unix.SIGURG), uintptr(unsafe.Pointer(&action)), 0, maskSize, 0, 0)
})

func awaitInput(int) error { return nil }

const getTerminalAttributes = unix.TCGETS
