//go:build unix

package posix

import (
	"math"
	"math/big"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/structseq"
)

var (
	statResult = structseq.Declare("os.stat_result", 10, "st_mode", "st_ino", "st_dev", "st_nlink", "st_uid", "st_gid", "st_size", "", "", "",
		"st_atime", "st_mtime", "st_ctime", "st_atime_ns", "st_mtime_ns", "st_ctime_ns", "st_blksize", "st_blocks", "st_rdev")
	statVFSResult = structseq.Declare("os.statvfs_result", 10, "f_bsize", "f_frsize", "f_blocks", "f_bfree", "f_bavail",
		"f_files", "f_ffree", "f_favail", "f_flag", "f_namemax", "f_fsid")
)

// The places of the times among the fields of a stat_result.
const wholeTimes, floatTimes = 7, 10

func init() {
	// One made from a bare tuple has no times but the whole seconds.
	construct := statResult.Type.New
	statResult.Type.New = func(t *object.Thread, class object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
		v, err := construct(t, class, args, kw)
		for i := 0; i < 3 && err == nil; i++ {
			if statResult.Get(v, floatTimes+i).IsNone() {
				statResult.Set(v, floatTimes+i, statResult.Get(v, wholeTimes+i))
			}
		}
		return v, err
	}
}

func statFunctions() []*object.Spec {
	device := func(signature string, f func(uint64) uint32) *object.Spec {
		return object.Fn1(signature, func(_ *object.Thread, number int64) (object.Value, error) { return object.Int(f(uint64(number))), nil })
	}
	return []*object.Spec{
		object.Fn3("stat(path, *, dir_fd=None, follow_symlinks=True)", func(t *object.Thread, path, folder object.Value, follow bool) (object.Value, error) {
			a := arguments{t: t, function: "stat"}
			return a.stat(a.pathOrFD(path, folder, follow), follow)
		}),
		object.Fn2("lstat(path, *, dir_fd=None)", func(t *object.Thread, path, folder object.Value) (object.Value, error) {
			a := arguments{t: t, function: "lstat"}
			return a.stat(a.path("path", path, folder), false)
		}),
		object.Fn1("fstat(fd)", func(t *object.Thread, fd object.Value) (object.Value, error) {
			a := arguments{t: t}
			return a.stat(target{fd: a.int(fd), isFD: true}, true)
		}),
		object.Fn1("statvfs(path)", statVFS), object.Fn1("fstatvfs(fd, /)", statVFS),
		device("major(device, /)", unix.Major), device("minor(device, /)", unix.Minor),
		object.Fn2("makedev(major, minor, /)", func(_ *object.Thread, major, minor int) (object.Value, error) {
			return object.Uint(unix.Mkdev(uint32(major), uint32(minor))), nil
		}),
	}
}

func unsigned[T int16 | int32 | int64 | uint16 | uint32 | uint64](n T) object.Value {
	return object.Uint(uint64(n))
}

func (a *arguments) stat(file target, follow bool) (object.Value, error) {
	var st unix.Stat_t
	mounted := a.inspected(file)
	err := a.call(func() error {
		if file.isFD {
			return unix.Fstat(file.fd, &st)
		} else if mounted != nil {
			return mounted.stat(&st)
		}
		return unix.Fstatat(file.folder, file.path, &st, linkFlags(follow))
	}, file)
	if err != nil {
		return object.Nil, err
	}
	return statResult.Make(unsigned(st.Mode), unsigned(st.Ino), unsigned(st.Dev), unsigned(st.Nlink), unsigned(st.Uid), unsigned(st.Gid), object.Int(st.Size),
		object.Int(st.Atim.Sec), object.Int(st.Mtim.Sec), object.Int(st.Ctim.Sec), seconds(st.Atim), seconds(st.Mtim), seconds(st.Ctim),
		nanoseconds(st.Atim), nanoseconds(st.Mtim), nanoseconds(st.Ctim), object.Int(st.Blksize), object.Int(st.Blocks), unsigned(st.Rdev)), nil
}

func seconds(ts unix.Timespec) object.Value {
	return object.Float(float64(ts.Sec) + float64(1e-9*float64(ts.Nsec)))
}

func nanoseconds(ts unix.Timespec) object.Value {
	if limit := int64(math.MaxInt64 / billion); ts.Sec > -limit && ts.Sec < limit {
		return object.Int(ts.Nano())
	}
	n := new(big.Int).Mul(big.NewInt(ts.Sec), big.NewInt(billion))
	return object.Big(n.Add(n, big.NewInt(ts.Nsec)))
}

func statVFS(t *object.Thread, path object.Value) (object.Value, error) {
	var st unix.Statfs_t
	a := arguments{t: t, function: "statvfs"}
	file := a.pathOrFD(path, object.Nil, true)
	err := a.call(func() error {
		if file.isFD {
			return unix.Fstatfs(file.fd, &st)
		}
		return unix.Statfs(file.path, &st)
	}, file)
	fragment, nameLength, flags := describeFileSystem(&st)
	return statVFSResult.Make(unsigned(st.Bsize), object.Int(fragment), unsigned(st.Blocks), unsigned(st.Bfree), unsigned(st.Bavail),
		unsigned(st.Files), unsigned(st.Ffree), unsigned(st.Ffree), object.Int(flags), object.Int(nameLength),
		object.Uint(uint64(uint32(st.Fsid.Val[1]))<<32|uint64(uint32(st.Fsid.Val[0])))), err
}
