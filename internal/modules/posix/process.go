//go:build unix

package posix

import (
	"os"
	"runtime"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/signal"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/structseq"
)

var timesResult = structseq.Declare("posix.times_result", 5, "user", "system", "children_user", "children_system", "elapsed")

func processFunctions() []*object.Spec {
	reading := func(name string, get func() int) *object.Spec {
		return object.Fn0(name+"()", func(*object.Thread) (object.Value, error) { return object.Int(get()), nil })
	}
	asking := func(signature string, ask func(int) (int, error)) *object.Spec {
		return object.Fn1(signature, func(t *object.Thread, pid int) (object.Value, error) {
			n, err := ask(pid)
			return object.Int(n), host.Error(t, err)
		})
	}
	becoming := func(name, noun string, set func(int) error) *object.Spec {
		return object.Fn1(name+"("+noun+", /)", func(t *object.Thread, v object.Value) (object.Value, error) {
			a := arguments{t: t}
			id := a.id(noun, v)
			return a.do(func() error { return set(id) })
		})
	}
	return append(statusFunctions(),
		reading("getpid", unix.Getpid), reading("getppid", unix.Getppid), reading("getpgrp", unix.Getpgrp),
		reading("getuid", unix.Getuid), reading("geteuid", unix.Geteuid), reading("getgid", unix.Getgid), reading("getegid", unix.Getegid),
		asking("getpgid(pid)", unix.Getpgid), asking("getsid(pid, /)", unix.Getsid),
		becoming("setuid", "uid", syscall.Setuid), becoming("seteuid", "uid", syscall.Seteuid),
		becoming("setgid", "gid", syscall.Setgid), becoming("setegid", "gid", syscall.Setegid),
		object.Fn0("getgroups()", func(t *object.Thread) (object.Value, error) {
			groups, err := unix.Getgroups()
			list := object.NewList()
			for _, group := range groups {
				list.Append(object.Int(group))
			}
			return list.Value(), host.Error(t, err)
		}),
		object.Fn0("setsid()", func(t *object.Thread) (object.Value, error) {
			_, err := unix.Setsid()
			return host.Done(t, err)
		}),
		object.Fn2("setpgid(pid, pgrp, /)", func(t *object.Thread, pid, group int) (object.Value, error) {
			return host.Done(t, unix.Setpgid(pid, group))
		}),
		object.Fn0("sched_yield()", func(t *object.Thread) (object.Value, error) {
			t.Blocking(runtime.Gosched)
			return object.None, nil
		}),
		object.Fn0("times()", times),
		object.Fn0("getlogin()", func(t *object.Thread) (object.Value, error) {
			if name, _ := host.LookupEnv(t, "LOGNAME"); name != "" { // which login sets
				return host.Decode(name), nil
			}
			return host.Done(t, unix.ENOTTY)
		}),
		object.Fn2("kill(pid, signal, /)", kill),
		object.Fn2("killpg(pgid, signal, /)", func(t *object.Thread, group, number int) (object.Value, error) { return kill(t, -group, number) }),
		object.Fn2("waitpid(pid, options, /)", waitFor),
		object.Fn0("wait()", func(t *object.Thread) (object.Value, error) { return waitFor(t, -1, 0) }),
		object.Fn1("system(command)", system),
		object.Fn2("execv(path, argv, /)", func(t *object.Thread, path, args object.Value) (object.Value, error) {
			return exec(t, path, args, object.Nil)
		}),
		object.Fn3("execve(path, argv, env)", exec),
		object.Fn1("_exit(status)", func(t *object.Thread, status int) (object.Value, error) {
			host.FlushFiles(t)
			os.Exit(status)
			return object.None, nil
		}),
		object.Fn0("abort()", func(t *object.Thread) (object.Value, error) {
			signal.Die(unix.SIGABRT)
			return object.Nil, object.SystemError.Exception("abort() did not abort")
		}),
	)
}

func statusFunctions() []*object.Spec {
	test := func(name string, holds func(unix.WaitStatus) bool) *object.Spec {
		return object.Fn1(name+"(status)", func(_ *object.Thread, status int) (object.Value, error) {
			return object.Bool(holds(unix.WaitStatus(status))), nil
		})
	}
	field := func(name string, shift, mask int) *object.Spec {
		return object.Fn1(name+"(status)", func(_ *object.Thread, status int) (object.Value, error) {
			return object.Int(status >> shift & mask), nil
		})
	}
	return []*object.Spec{
		test("WIFEXITED", unix.WaitStatus.Exited), test("WIFSIGNALED", unix.WaitStatus.Signaled), test("WIFSTOPPED", unix.WaitStatus.Stopped),
		test("WIFCONTINUED", unix.WaitStatus.Continued), test("WCOREDUMP", unix.WaitStatus.CoreDump),
		field("WEXITSTATUS", 8, 0xff), field("WSTOPSIG", 8, 0xff), field("WTERMSIG", 0, 0x7f),
		object.Fn1("waitstatus_to_exitcode(status)", func(_ *object.Thread, n int) (object.Value, error) {
			switch status := unix.WaitStatus(n); {
			case status.Exited():
				return object.Int(status.ExitStatus()), nil
			case status.Signaled():
				return object.Int(-int(status.Signal())), nil
			case status.Stopped():
				return object.Nil, object.ValueError.Errorf("process stopped by delivery of signal %d", int(status.StopSignal()))
			}
			return object.Nil, object.ValueError.Errorf("unknown wait status: %d", n)
		}),
	}
}

func times(t *object.Thread) (object.Value, error) {
	var own, children unix.Rusage
	var now unix.Timespec
	for _, err := range [...]error{unix.Getrusage(unix.RUSAGE_SELF, &own), unix.Getrusage(unix.RUSAGE_CHILDREN, &children), unix.ClockGettime(unix.CLOCK_MONOTONIC, &now)} {
		if err != nil {
			return object.Nil, host.Error(t, err)
		}
	}
	of := func(tv unix.Timeval) object.Value { return seconds(unix.NsecToTimespec(tv.Nano())) }
	return timesResult.Make(of(own.Utime), of(own.Stime), of(children.Utime), of(children.Stime), seconds(now)), nil
}

func kill(t *object.Thread, pid, number int) (object.Value, error) {
	if pid == unix.Getpid() {
		return object.None, signal.Raise(t, number)
	}
	if includesSelf := pid == 0 || pid == -1 || pid == -unix.Getpgrp(); includesSelf && number != 0 {
		if err := host.Require(t, host.Ownership, object.String("kill()")); err != nil {
			return object.Nil, err
		}
	}
	return host.Done(t, unix.Kill(pid, syscall.Signal(number)))
}

func waitFor(t *object.Thread, pid, options int) (object.Value, error) {
	var status unix.WaitStatus
	mode := options
	if host.IsGuest(t) { // see host.Glance
		mode |= unix.WNOHANG
	}
	for pause := 100 * time.Microsecond; ; pause = min(2*pause, host.Glance) {
		child, err := count(t, func() (int, error) { return unix.Wait4(pid, &status, mode, nil) })
		if err == nil && child == object.Int(0) && mode != options {
			if err = t.Sleep(pause); err == nil {
				continue
			}
		}
		return object.TupleOf(child, object.Int(uint32(status))), err
	}
}

func system(t *object.Thread, command object.Value) (object.Value, error) {
	text, err := host.Path(t, command)
	if err != nil {
		return object.Nil, err
	}
	host.FlushFiles(t)
	pid, err := syscall.ForkExec("/bin/sh", []string{"sh", "-c", text}, &syscall.ProcAttr{Env: host.Environ(t), Files: inherited(nil, false)})
	if err != nil {
		return object.Int(-1), nil
	}
	result, err := waitFor(t, pid, 0)
	return result.Tuple().Items()[1], err
}

// strings converts a sequence of arguments or paths.
func (a *arguments) strings(sequence object.Value) (all []string) {
	a.fail(a.t.Each(sequence, func(v object.Value) error {
		s, err := host.Path(a.t, v)
		all = append(all, s)
		return err
	}))
	return all
}

func (a *arguments) environment(mapping object.Value) []string {
	variables := object.NewDict()
	a.fail(variables.Merge(a.t, mapping, nil))
	all := []string{}
	for name, value := range variables.All() {
		pair := a.strings(object.TupleOf(name, value))
		if a.err == nil && (pair[0] == "" || strings.Contains(pair[0][1:], "=")) {
			a.fail(object.ValueError.Exception("illegal environment variable name"))
		}
		all = append(all, strings.Join(pair, "="))
	}
	return all
}

func exec(t *object.Thread, path, args, variables object.Value) (object.Value, error) {
	a, environment := arguments{t: t, function: "execv"}, os.Environ()
	file := a.path("path", path, object.Nil)
	if args.Tuple() == nil && args.List() == nil {
		return object.Nil, object.TypeError.Exception("execv() arg 2 must be a tuple or list")
	}
	argv := a.strings(args)
	if len(argv) == 0 {
		a.fail(object.ValueError.Exception("execv() arg 2 must not be empty"))
	} else if argv[0] == "" {
		a.fail(object.ValueError.Exception("execv() arg 2 first element cannot be empty"))
	}
	if !variables.IsNil() {
		environment = a.environment(variables)
	}
	return a.do(func() error { return syscall.Exec(file.path, argv, environment) }, file)
}
