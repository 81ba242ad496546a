//go:build unix

package posix

import (
	"math"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
)

func pathFunctions() []*object.Spec {
	return []*object.Spec{
		object.Fn4("open(path, flags, mode=511, *, dir_fd=None)", open),
		object.Fn5("access(path, mode, *, dir_fd=None, effective_ids=False, follow_symlinks=True)", access),
		object.Fn1("chdir(path)", chdir),
		object.Fn0("getcwd()", func(t *object.Thread) (object.Value, error) { return getcwd(t, target{}) }),
		object.Fn0("getcwdb()", func(t *object.Thread) (object.Value, error) { return getcwd(t, target{inBytes: true}) }),
		object.Fn4("chmod(path, mode, *, dir_fd=None, follow_symlinks=True)", chmod),
		object.Fn5("chown(path, uid, gid, *, dir_fd=None, follow_symlinks=True)", chown),
		object.Fn3("lchown(path, uid, gid)", func(t *object.Thread, path, user, group object.Value) (object.Value, error) {
			return chown(t, path, user, group, object.Nil, false)
		}),
		object.Fn3("mkdir(path, mode=511, *, dir_fd=None)", func(t *object.Thread, path object.Value, mode int, folder object.Value) (object.Value, error) {
			a := arguments{t: t, function: "mkdir"}
			file := a.path("path", path, folder)
			return a.do(func() error { return unix.Mkdirat(file.folder, file.path, uint32(mode)) }, file)
		}),
		object.Fn2("mkfifo(path, mode=438)", func(t *object.Thread, path object.Value, mode int) (object.Value, error) {
			a := arguments{t: t, function: "mkfifo"}
			file := a.path("path", path, object.Nil)
			return a.do(func() error { return unix.Mkfifo(file.path, uint32(mode)) })
		}),
		removing("unlink", 0), removing("remove", 0), removing("rmdir", unix.AT_REMOVEDIR),
		renaming("rename"), renaming("replace"),
		object.Fn5("link(src, dst, *, src_dir_fd=None, dst_dir_fd=None, follow_symlinks=True)", link),
		object.Fn4("symlink(src, dst, target_is_directory=False, *, dir_fd=None)", symlink),
		object.Fn2("readlink(path, *, dir_fd=None)", readlink),
		object.Fn2("truncate(path, length)", truncate),
		object.Fn5("utime(path, times=None, *, ns=?, dir_fd=None, follow_symlinks=True)", utime),
		object.Fn1("umask(mask, /)", func(_ *object.Thread, mask int) (object.Value, error) { return object.Int(unix.Umask(mask)), nil }),
	}
}

func open(t *object.Thread, path object.Value, flags, mode int, folder object.Value) (object.Value, error) {
	a, fd := arguments{t: t, function: "open"}, 0
	file := a.path("path", path, folder)
	if a.err != nil {
		return object.Nil, a.err
	}
	host.FlushFiles(t)
	err := host.Allocate(t, func() (err error) {
		fd, err = unix.Openat(file.folder, file.path, flags|unix.O_CLOEXEC, uint32(mode))
		return err
	})
	return object.Int(fd), host.Error(t, err, file.given)
}

func access(t *object.Thread, path object.Value, mode int, folder object.Value, effective, follow bool) (object.Value, error) {
	a, flags := arguments{t: t, function: "access"}, linkFlags(follow)
	file := a.path("path", path, folder)
	if mounted := a.mounted(file); mounted != nil {
		return object.Bool(mounted.allows(mode)), a.err
	}
	if effective {
		flags |= unix.AT_EACCESS
	}
	return object.Bool(a.err == nil && unix.Faccessat(file.folder, file.path, uint32(mode), flags) == nil), a.err
}

func chdir(t *object.Thread, path object.Value) (object.Value, error) {
	a := arguments{t: t, function: "chdir"}
	file := a.pathOrFD(path, object.Nil, true)
	return a.do(func() error {
		if file.isFD {
			return unix.Fchdir(file.fd)
		}
		return unix.Chdir(file.path)
	}, file)
}

func getcwd(t *object.Thread, like target) (object.Value, error) {
	path, err := syscall.Getwd()
	return like.name(path), host.Error(t, err)
}

func chmod(t *object.Thread, path object.Value, mode int, folder object.Value, follow bool) (object.Value, error) {
	a := arguments{t: t, function: "chmod"}
	file := a.pathOrFD(path, folder, true)
	err := a.call(func() error {
		if file.isFD {
			return unix.Fchmod(file.fd, uint32(mode))
		}
		return unix.Fchmodat(file.folder, file.path, uint32(mode), linkFlags(follow))
	}, file)
	if e := object.Caught(err, object.OSError); e != nil && !follow && e.Field("errno") == object.Int(int(unix.EOPNOTSUPP)) {
		err = object.NotImplementedError.Exception("chmod: follow_symlinks unavailable on this platform")
	}
	return object.None, err
}

// id converts a user's or a group's number, for which -1 means no change.
func (a *arguments) id(noun string, v object.Value) int {
	if v.Type().Index == nil {
		a.fail(object.TypeError.Errorf("%s should be integer, not %s", noun, v.Type().Name))
		return 0
	}
	n, err := a.t.AsIndex(v, nil)
	if a.fail(err); n < -1 {
		a.fail(object.OverflowError.Errorf("%s is less than minimum", noun))
	} else if n >= math.MaxUint32 {
		a.fail(object.OverflowError.Errorf("%s is greater than maximum", noun))
	}
	return n
}

func chown(t *object.Thread, path, user, group, folder object.Value, follow bool) (object.Value, error) {
	a := arguments{t: t, function: "chown"}
	file, uid, gid := a.pathOrFD(path, folder, follow), a.id("uid", user), a.id("gid", group)
	return a.do(func() error {
		if file.isFD {
			return unix.Fchown(file.fd, uid, gid)
		}
		return unix.Fchownat(file.folder, file.path, uid, gid, linkFlags(follow))
	}, file)
}

func removing(name string, flags int) *object.Spec {
	return object.Fn2(name+"(path, *, dir_fd=None)", func(t *object.Thread, path, folder object.Value) (object.Value, error) {
		a := arguments{t: t, function: name}
		file := a.path("path", path, folder)
		return a.do(func() error { return unix.Unlinkat(file.folder, file.path, flags) }, file)
	})
}

func renaming(name string) *object.Spec {
	return object.Fn4(name+"(src, dst, *, src_dir_fd=None, dst_dir_fd=None)", func(t *object.Thread, src, dst, srcFolder, dstFolder object.Value) (object.Value, error) {
		a := arguments{t: t, function: name}
		from, to := a.path("src", src, srcFolder), a.path("dst", dst, dstFolder)
		return a.do(func() error { return unix.Renameat(from.folder, from.path, to.folder, to.path) }, from, to)
	})
}

func link(t *object.Thread, src, dst, srcFolder, dstFolder object.Value, follow bool) (object.Value, error) {
	a := arguments{t: t, function: "link"}
	from, to := a.path("src", src, srcFolder), a.path("dst", dst, dstFolder)
	return a.do(func() error {
		switch {
		case !follow:
			return unix.Linkat(from.folder, from.path, to.folder, to.path, 0)
		case srcFolder.IsNone() && dstFolder.IsNone():
			return unix.Link(from.path, to.path)
		}
		return unix.Linkat(from.folder, from.path, to.folder, to.path, unix.AT_SYMLINK_FOLLOW)
	}, from, to)
}

func symlink(t *object.Thread, src, dst object.Value, _ bool, folder object.Value) (object.Value, error) {
	a := arguments{t: t, function: "symlink"}
	from, to := a.path("src", src, object.Nil), a.path("dst", dst, folder)
	return a.do(func() error { return unix.Symlinkat(from.path, to.folder, to.path) }, from, to)
}

func readlink(t *object.Thread, path, folder object.Value) (object.Value, error) {
	a := arguments{t: t, function: "readlink"}
	file, room := a.path("path", path, folder), make([]byte, unix.PathMax)
	err := a.call(func() error {
		n, err := unix.Readlinkat(file.folder, file.path, room)
		if err == nil {
			room = room[:n]
		}
		return err
	}, file)
	if err != nil {
		return object.Nil, err
	}
	return file.name(string(room)), nil
}

func truncate(t *object.Thread, path object.Value, length int64) (object.Value, error) {
	a := arguments{t: t, function: "truncate"}
	file := a.pathOrFD(path, object.Nil, true)
	if file.isFD {
		return a.do(func() error { return unix.Ftruncate(file.fd, length) })
	}
	return a.do(func() error { return unix.Truncate(file.path, length) }, file)
}

const billion = 1_000_000_000

// timestamp converts a number of seconds or, with inNanoseconds, of those.
func (a *arguments) timestamp(v object.Value, inNanoseconds bool) unix.Timespec {
	if f, ok := v.Float64(); ok && !inNanoseconds {
		whole := math.Floor(f)
		if !(math.Abs(whole) < math.MaxInt64) {
			a.fail(object.OverflowError.Exception("timestamp out of range for platform time_t"))
		}
		return unix.Timespec{Sec: int64(whole), Nsec: min(int64((f-whole)*billion), billion-1)}
	}
	n, err := a.t.AsInt(v)
	if a.fail(err); inNanoseconds {
		return unix.NsecToTimespec(int64(n))
	}
	return unix.Timespec{Sec: int64(n)}
}

func utime(t *object.Thread, path, times, nanoseconds, folder object.Value, follow bool) (object.Value, error) {
	a := arguments{t: t, function: "utime"}
	file := a.pathOrFD(path, folder, follow)
	switch {
	case !times.IsNone() && !nanoseconds.IsNil():
		a.fail(object.ValueError.Exception("utime: you may specify either 'times' or 'ns' but not both"))
	case !times.IsNone() && times.Tuple().Len() != 2:
		a.fail(object.TypeError.Exception("utime: 'times' must be either a tuple of two ints or None"))
	case !nanoseconds.IsNil() && nanoseconds.Tuple().Len() != 2:
		a.fail(object.TypeError.Exception("utime: 'ns' must be a tuple of two ints"))
	case !nanoseconds.IsNil():
		times = nanoseconds
	}
	var stamps []unix.Timespec // nil means now
	for _, v := range times.Tuple().Items() {
		stamps = append(stamps, a.timestamp(v, !nanoseconds.IsNil()))
	}
	return a.do(func() error {
		if file.isFD {
			return setTimesOf(file.fd, stamps)
		}
		return unix.UtimesNanoAt(file.folder, file.path, stamps, linkFlags(follow))
	}, file)
}
