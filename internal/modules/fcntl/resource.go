//go:build unix

package fcntl

import (
	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/structseq"
)

var usageResult = structseq.Declare("resource.struct_rusage", 16, "ru_utime", "ru_stime", "ru_maxrss", "ru_ixrss", "ru_idrss", "ru_isrss",
	"ru_minflt", "ru_majflt", "ru_nswap", "ru_inblock", "ru_oublock", "ru_msgsnd", "ru_msgrcv", "ru_nsignals", "ru_nvcsw", "ru_nivcsw")

// InitResource fills the module resource.
func InitResource(_ *object.Thread, m *object.Module) error {
	infinity := uint64(unix.RLIM_INFINITY)
	m.Types(usageResult.Type)
	m.Set("error", object.OSError.Value())
	host.SetConstants(m, map[string]int{
		"RLIMIT_AS": unix.RLIMIT_AS, "RLIMIT_CORE": unix.RLIMIT_CORE, "RLIMIT_CPU": unix.RLIMIT_CPU, "RLIMIT_DATA": unix.RLIMIT_DATA,
		"RLIMIT_FSIZE": unix.RLIMIT_FSIZE, "RLIMIT_MEMLOCK": unix.RLIMIT_MEMLOCK, "RLIMIT_NOFILE": unix.RLIMIT_NOFILE,
		"RLIMIT_NPROC": unix.RLIMIT_NPROC, "RLIMIT_RSS": unix.RLIMIT_RSS, "RLIMIT_STACK": unix.RLIMIT_STACK,
		"RLIM_INFINITY": int(infinity), "RUSAGE_SELF": unix.RUSAGE_SELF, "RUSAGE_CHILDREN": unix.RUSAGE_CHILDREN,
	})
	m.Functions(
		object.Fn0("getpagesize()", func(*object.Thread) (object.Value, error) { return object.Int(unix.Getpagesize()), nil }),
		object.Fn1("getrlimit(resource, /)", func(_ *object.Thread, resource int) (object.Value, error) {
			var limit unix.Rlimit
			if unix.Getrlimit(resource, &limit) != nil {
				return object.Nil, object.ValueError.Exception("invalid resource specified")
			}
			return object.TupleOf(object.Int(int64(limit.Cur)), object.Int(int64(limit.Max))), nil
		}),
		object.Fn2("setrlimit(resource, limits, /)", setLimit),
		object.Fn1("getrusage(who, /)", usage),
	)
	return nil
}

// integers converts a sequence that must have n ints.
func integers(t *object.Thread, sequence object.Value, n int) ([]int, error) {
	var all []int
	err := t.Each(sequence, func(v object.Value) error {
		i, err := t.AsInt(v)
		all = append(all, i)
		return err
	})
	if err == nil && len(all) != n {
		err = object.ValueError.Errorf("expected a tuple of %d integers", n)
	}
	return all, err
}

func setLimit(t *object.Thread, resource int, limits object.Value) (object.Value, error) {
	pair, err := integers(t, limits, 2)
	if err != nil {
		return object.Nil, err
	}
	switch err = unix.Setrlimit(resource, &unix.Rlimit{Cur: uint64(pair[0]), Max: uint64(pair[1])}); err {
	case unix.EINVAL:
		err = object.ValueError.Exception("current limit exceeds maximum limit")
	case unix.EPERM:
		err = object.ValueError.Exception("not allowed to raise maximum limit")
	}
	return host.Done(t, err)
}

func usage(_ *object.Thread, who int) (object.Value, error) {
	var u unix.Rusage
	if unix.Getrusage(who, &u) != nil {
		return object.Nil, object.ValueError.Exception("invalid who parameter")
	}
	fields := []object.Value{object.Float(float64(u.Utime.Nano()) / 1e9), object.Float(float64(u.Stime.Nano()) / 1e9)}
	for _, n := range [...]int64{u.Maxrss, u.Ixrss, u.Idrss, u.Isrss, u.Minflt, u.Majflt, u.Nswap, u.Inblock, u.Oublock, u.Msgsnd, u.Msgrcv, u.Nsignals, u.Nvcsw, u.Nivcsw} {
		fields = append(fields, object.Int(n))
	}
	return usageResult.Make(fields...), nil
}
