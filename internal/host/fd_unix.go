//go:build unix

package host

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// maxTransfer is the most that every kernel moves in one call.
const maxTransfer = 1<<31 - 1

// Open opens a descriptor that children do not inherit.
func Open(path string, flags int) (int, error) {
	return syscall.Open(path, flags|syscall.O_CLOEXEC, 0o666)
}

// Read reads from a descriptor.
func Read(fd int, b []byte) (int, error) {
	if err := awaitInput(fd); err != nil {
		return 0, err
	}
	return syscall.Read(fd, b[:min(len(b), maxTransfer)])
}

// Write writes to a descriptor.
func Write(fd int, b []byte) (int, error) { return syscall.Write(fd, b[:min(len(b), maxTransfer)]) }

// Seek moves a descriptor's position.
func Seek(fd int, offset int64, whence int) (int64, error) { return syscall.Seek(fd, offset, whence) }

// Truncate sets a file's size.
func Truncate(fd int, size int64) error { return syscall.Ftruncate(fd, size) }

// Close closes a descriptor.
func Close(fd int) error {
	if err := syscall.Close(fd); err != syscall.EINTR {
		return err
	}
	return nil // it is closed all the same
}

// Describe describes the file behind a descriptor.
func Describe(fd int) (FileInfo, error) {
	var st syscall.Stat_t
	err := syscall.Fstat(fd, &st)
	kind := st.Mode & syscall.S_IFMT
	return FileInfo{kind == syscall.S_IFREG, kind == syscall.S_IFDIR, st.Size, int(st.Blksize)}, err
}

// IsTerminal reports whether a descriptor is a terminal.
func IsTerminal(fd int) bool {
	_, err := unix.IoctlGetTermios(fd, getTerminalAttributes)
	return err == nil
}

// SetInheritable says whether children inherit a descriptor.
func SetInheritable(fd int, inherited bool) error {
	flags := unix.FD_CLOEXEC
	if inherited {
		flags = 0
	}
	_, err := unix.FcntlInt(uintptr(fd), unix.F_SETFD, flags)
	return err
}
