package posix

import (
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
)

func platformConstants() map[string]int {
	return map[string]int{
		"O_PATH": unix.O_PATH, "O_TMPFILE": unix.O_TMPFILE, "O_DIRECT": unix.O_DIRECT, "O_NOATIME": unix.O_NOATIME, "O_RSYNC": unix.O_RSYNC, "O_LARGEFILE": 0,
		"XATTR_CREATE": unix.XATTR_CREATE, "XATTR_REPLACE": unix.XATTR_REPLACE, "XATTR_SIZE_MAX": maxAttribute,
	}
}

const maxAttribute = 65536

func platformFunctions() []*object.Spec {
	return []*object.Spec{
		object.Fn1("pipe2(flags, /)", pipe),
		onFile("fdatasync", unix.Fdatasync),
		object.Fn4("sendfile(out_fd, in_fd, offset, count)", sendFile),
		object.Fn1("sched_getaffinity(pid, /)", affinity),
		object.Fn0("getloadavg()", func(t *object.Thread) (object.Value, error) {
			var info unix.Sysinfo_t
			err := unix.Sysinfo(&info)
			load := func(i int) object.Value { return object.Float(float64(info.Loads[i]) / (1 << 16)) }
			return object.TupleOf(load(0), load(1), load(2)), host.Error(t, err)
		}),
		object.Fn0("openpty()", openTerminal),
		object.Fn3("getxattr(path, attribute, *, follow_symlinks=True)", getAttribute),
		object.Fn5("setxattr(path, attribute, value, flags=0, *, follow_symlinks=True)", setAttribute),
		object.Fn3("removexattr(path, attribute, *, follow_symlinks=True)", removeAttribute),
		object.Fn2("listxattr(path=None, *, follow_symlinks=True)", listAttributes),
	}
}

func makePipe(ends []int, flags int) error { return unix.Pipe2(ends, flags) }

func descriptorPath(fd int) string { return "/proc/self/fd/" + strconv.Itoa(fd) }

func setTimesOf(fd int, stamps []unix.Timespec) error {
	if _, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); err != nil {
		return err
	}
	return unix.UtimesNanoAt(unix.AT_FDCWD, descriptorPath(fd), stamps, 0)
}

// belongsToGo reports whether a descriptor may be one of the runtime's, without which it crashes.
func belongsToGo(fd int) bool {
	link, _ := os.Readlink(descriptorPath(fd))
	return strings.HasPrefix(link, "anon_inode:[event")
}

func describeFileSystem(st *unix.Statfs_t) (fragment, nameLength, flags int64) {
	const valid = 0x20 // says only that the kernel has filled in the flags
	return st.Frsize, st.Namelen, st.Flags &^ valid
}

func sendFile(t *object.Thread, to, from int, offset object.Value, length int) (object.Value, error) {
	var position *int64
	if !offset.IsNone() {
		n, err := t.AsInt(offset)
		if err != nil {
			return object.Nil, err
		}
		position = new(int64(n))
	}
	return count(t, func() (int, error) { return unix.Sendfile(to, from, position, length) })
}

func affinity(t *object.Thread, pid int) (object.Value, error) {
	var set unix.CPUSet
	if err := unix.SchedGetaffinity(pid, &set); err != nil {
		return object.Nil, host.Error(t, err)
	}
	processors := object.NewList()
	for i := 0; processors.Len() < set.Count(); i++ {
		if set.IsSet(i) {
			processors.Append(object.Int(i))
		}
	}
	return t.Call(object.SetType.Value(), processors.Value())
}

func openTerminal(t *object.Thread) (object.Value, error) {
	const flags = unix.O_RDWR | unix.O_NOCTTY | unix.O_CLOEXEC
	master, err := unix.Open("/dev/ptmx", flags, 0)
	if err != nil {
		return object.Nil, host.Error(t, err)
	}
	var number uint32
	var slave int
	if err = unix.IoctlSetPointerInt(master, unix.TIOCSPTLCK, 0); err == nil {
		number, err = unix.IoctlGetUint32(master, unix.TIOCGPTN)
	}
	if err == nil {
		slave, err = unix.Open("/dev/pts/"+strconv.Itoa(int(number)), flags, 0)
	}
	if err != nil {
		_ = unix.Close(master) // the first error matters more
	}
	return object.TupleOf(object.Int(master), object.Int(slave)), host.Error(t, err)
}

// attributed returns the path of a file whose extended attributes are wanted, and which of the two
// forms of a call to use on it.
func attributed[F any](a *arguments, path object.Value, follow bool, following, direct F) (target, F) {
	file := a.pathOrFD(path, object.Nil, follow)
	if file.isFD {
		file.path = descriptorPath(file.fd)
	}
	if follow {
		return file, following
	}
	return file, direct
}

func getAttribute(t *object.Thread, path, attribute object.Value, follow bool) (object.Value, error) {
	a, room, n := arguments{t: t, function: "getxattr"}, make([]byte, maxAttribute), 0
	file, get := attributed(&a, path, follow, unix.Getxattr, unix.Lgetxattr)
	name := a.path("attribute", attribute, object.Nil)
	err := a.call(func() (err error) {
		n, err = get(file.path, name.path, room)
		return err
	}, file)
	return object.BytesFromString(string(room[:max(n, 0)])), err
}

func setAttribute(t *object.Thread, path, attribute object.Value, value []byte, flags int, follow bool) (object.Value, error) {
	a := arguments{t: t, function: "setxattr"}
	file, set := attributed(&a, path, follow, unix.Setxattr, unix.Lsetxattr)
	name := a.path("attribute", attribute, object.Nil)
	return a.do(func() error { return set(file.path, name.path, value, flags) }, file)
}

func removeAttribute(t *object.Thread, path, attribute object.Value, follow bool) (object.Value, error) {
	a := arguments{t: t, function: "removexattr"}
	file, remove := attributed(&a, path, follow, unix.Removexattr, unix.Lremovexattr)
	name := a.path("attribute", attribute, object.Nil)
	return a.do(func() error { return remove(file.path, name.path) }, file)
}

func listAttributes(t *object.Thread, path object.Value, follow bool) (object.Value, error) {
	if path.IsNone() {
		path = object.String(".")
	}
	a, room, n := arguments{t: t, function: "listxattr"}, make([]byte, maxAttribute), 0
	file, list := attributed(&a, path, follow, unix.Listxattr, unix.Llistxattr)
	if a.mounted(file) != nil { // shutil asks when it copies a file
		return object.NewList().Value(), a.err
	}
	err := a.call(func() (err error) {
		n, err = list(file.path, room)
		return err
	}, file)
	return host.DecodeAll(strings.FieldsFunc(string(room[:max(n, 0)]), func(r rune) bool { return r == 0 })).Value(), err
}
