package host

import (
	"os"

	"golang.org/x/sys/unix"
)

// openCopy keeps the copy in memory where it may, as a container can lack a folder to write in.
func openCopy(content []byte, flags int) (int, error) {
	fd, err := unix.MemfdCreate("krait", unix.MFD_CLOEXEC)
	if err != nil {
		return openTemporaryCopy(content, flags)
	}
	twin := os.NewFile(uintptr(fd), "")
	defer twin.Close()
	if _, err := twin.WriteAt(content, 0); err != nil {
		return 0, err
	}
	return unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
}
