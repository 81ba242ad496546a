package posix

import (
	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/object"
)

func platformConstants() map[string]int {
	return map[string]int{"O_EXLOCK": unix.O_EXLOCK, "O_SHLOCK": unix.O_SHLOCK, "O_SYMLINK": unix.O_SYMLINK}
}

func platformFunctions() []*object.Spec { return nil }

// makePipe makes a pipe that children do not inherit.
func makePipe(ends []int, _ int) error {
	if err := unix.Pipe(ends); err != nil {
		return err
	}
	unix.CloseOnExec(ends[0])
	unix.CloseOnExec(ends[1])
	return nil
}

func setTimesOf(fd int, stamps []unix.Timespec) error {
	var times []unix.Timeval
	for _, stamp := range stamps {
		times = append(times, unix.NsecToTimeval(stamp.Nano()))
	}
	return unix.Futimes(fd, times)
}

// belongsToGo reports whether a descriptor is a kqueue, as the runtime has one.
func belongsToGo(fd int) bool {
	_, err := unix.Kevent(fd, nil, nil, &unix.Timespec{})
	return err == nil
}

func describeFileSystem(st *unix.Statfs_t) (fragment, nameLength, flags int64) {
	if st.Flags&unix.MNT_NOSUID != 0 {
		flags = 2
	}
	return int64(st.Bsize), 255, flags | int64(st.Flags&unix.MNT_RDONLY)
}
