package host

import (
	"syscall"

	"github.com/krait/krait/internal/object"
)

// handle returns the handle behind a descriptor. Handles are multiples of four, so apart from the
// three standard streams each can be its own descriptor.
func handle(fd int) syscall.Handle {
	if standard := [...]syscall.Handle{syscall.Stdin, syscall.Stdout, syscall.Stderr}; fd >= 0 && fd < len(standard) {
		return standard[fd]
	}
	return syscall.Handle(fd)
}

// Open opens a descriptor that children do not inherit.
func Open(path string, flags int) (int, error) {
	h, err := syscall.Open(path, flags|syscall.O_CLOEXEC, 0o666)
	return int(h), err
}

// Read reads from a descriptor.
func Read(fd int, b []byte) (int, error) { return syscall.Read(handle(fd), b) }

// Write writes to a descriptor.
func Write(fd int, b []byte) (int, error) { return syscall.Write(handle(fd), b) }

// Seek moves a descriptor's position.
func Seek(fd int, offset int64, whence int) (int64, error) {
	return syscall.Seek(handle(fd), offset, whence)
}

// Truncate sets a file's size.
func Truncate(fd int, size int64) error { return syscall.Ftruncate(handle(fd), size) }

// Close closes a descriptor.
func Close(fd int) error { return syscall.Close(handle(fd)) }

// Describe describes the file behind a descriptor.
func Describe(fd int) (FileInfo, error) {
	kind, err := syscall.GetFileType(handle(fd))
	if err != nil || kind != syscall.FILE_TYPE_DISK {
		return FileInfo{}, err
	}
	var info syscall.ByHandleFileInformation
	err = syscall.GetFileInformationByHandle(handle(fd), &info)
	isDir := info.FileAttributes&syscall.FILE_ATTRIBUTE_DIRECTORY != 0
	return FileInfo{IsRegular: !isDir, IsDir: isDir, Size: int64(info.FileSizeHigh)<<32 | int64(info.FileSizeLow)}, err
}

// IsTerminal reports whether a descriptor is a terminal.
func IsTerminal(fd int) bool {
	var mode uint32
	return syscall.GetConsoleMode(handle(fd), &mode) == nil
}

// SetInheritable says whether children inherit a descriptor.
func SetInheritable(fd int, inherited bool) error {
	var flags uint32
	if inherited {
		flags = syscall.HANDLE_FLAG_INHERIT
	}
	return syscall.SetHandleInformation(handle(fd), syscall.HANDLE_FLAG_INHERIT, flags)
}

// AwaitReadable precedes a read that might wait.
func AwaitReadable(*object.Thread, int) error { return nil }

// WaitToWrite is Wait for Write.
func WaitToWrite(t *object.Thread, fd int, data []byte) (n int, err error) {
	err = Wait(t, func() (err error) {
		n, err = Write(fd, data)
		return err
	})
	return n, err
}
