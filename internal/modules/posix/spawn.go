//go:build unix

package posix

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
)

// InitSubprocess fills the module _posixsubprocess.
func InitSubprocess(_ *object.Thread, m *object.Module) error {
	m.Functions(object.FnN("fork_exec(args, executable_list, close_fds, pass_fds, cwd, env, p2cread, p2cwrite, c2pread, c2pwrite, "+
		"errread, errwrite, errpipe_read, errpipe_write, restore_signals, call_setsid, pgid_to_set, gid, extra_groups, uid, "+
		"child_umask, preexec_fn, allow_vfork, /)", forkExec))
	return nil
}

// The parameters of fork_exec that matter here.
const (
	forkArgs, forkPrograms, forkCloses, forkKept, forkFolder, forkEnvironment = 0, 1, 2, 3, 4, 5
	forkStdin, forkStdout, forkStderr, forkErrorPipe                          = 6, 9, 11, 13
	forkSession, forkGroup, forkGID, forkGroups, forkUID, forkMask, forkHook  = 15, 16, 17, 18, 19, 20, 21
)

// forkExec raises the errors that CPython's child would send through the error pipe.
func forkExec(t *object.Thread, _ object.Value, p []object.Value) (object.Value, error) {
	if !p[forkHook].IsNone() {
		return object.Nil, object.NotImplementedError.Exception("krait cannot run preexec_fn, as it cannot fork; start_new_session, process_group, user, group and umask do work")
	}
	a := arguments{t: t}
	attr := syscall.ProcAttr{Env: host.Environ(t), Sys: a.childSettings(p), Files: a.childFiles(p)}
	programs, argv := a.strings(p[forkPrograms]), []string(nil)
	if !p[forkArgs].IsNone() {
		argv = a.strings(p[forkArgs])
	}
	if !p[forkEnvironment].IsNone() {
		attr.Env = a.strings(p[forkEnvironment])
	}
	if !p[forkFolder].IsNone() {
		folder := a.path("cwd", p[forkFolder], object.Nil)
		attr.Dir, folder.given = folder.path, p[forkFolder]
		a.fail(a.call(func() error { return unix.Access(folder.path+"/.", unix.X_OK) }, folder))
	}
	mask := a.int(p[forkMask])
	if a.err != nil {
		return object.Nil, a.err
	}
	host.FlushFiles(t)
	if mask >= 0 {
		defer unix.Umask(unix.Umask(mask))
	}
	var failure error = unix.ENOENT
	for _, program := range programs {
		if filepath.IsAbs(program) && unix.Access(program, unix.F_OK) == unix.ENOENT {
			continue
		}
		pid, err := syscall.ForkExec(program, argv, &attr)
		if err == nil {
			return object.Int(pid), nil
		}
		if failure == unix.ENOENT && (err != unix.ENOTDIR || len(programs) == 1) {
			failure = err
		}
	}
	name := object.Nil
	if len(programs) == 1 {
		name = host.Decode(programs[0])
	} else if len(programs) > 1 {
		name = host.Decode(filepath.Base(programs[0]))
	}
	return object.Nil, host.Error(t, failure, name)
}

func (a *arguments) truth(v object.Value) bool {
	holds, err := a.t.Truth(v)
	a.fail(err)
	return holds
}

func (a *arguments) childSettings(p []object.Value) *syscall.SysProcAttr {
	settings := &syscall.SysProcAttr{Setsid: a.truth(p[forkSession])}
	if group := a.int(p[forkGroup]); group >= 0 {
		settings.Setpgid, settings.Pgid = true, group
	}
	if p[forkUID].IsNone() && p[forkGID].IsNone() && p[forkGroups].IsNone() {
		return settings
	}
	who := &syscall.Credential{Uid: uint32(unix.Getuid()), Gid: uint32(unix.Getgid()), NoSetGroups: p[forkGroups].IsNone()}
	if !p[forkUID].IsNone() {
		who.Uid = uint32(a.id("uid", p[forkUID]))
	}
	if !p[forkGID].IsNone() {
		who.Gid = uint32(a.id("gid", p[forkGID]))
	}
	if !who.NoSetGroups {
		a.fail(a.t.Each(p[forkGroups], func(group object.Value) error {
			who.Groups = append(who.Groups, uint32(a.id("gid", group)))
			return nil
		}))
	}
	settings.Credential = who
	return settings
}

func (a *arguments) childFiles(p []object.Value) []uintptr {
	var kept []int
	errorPipe := a.int(p[forkErrorPipe])
	a.fail(a.t.Each(p[forkKept], func(v object.Value) error {
		const largest = 1 << 20
		if fd := a.int(v); fd < 0 || fd > largest {
			return object.ValueError.Exception("bad value(s) in fds_to_keep")
		} else if fd != errorPipe {
			kept = append(kept, fd)
		}
		return nil
	}))
	files := inherited(kept, a.truth(p[forkCloses]))
	for fd, parameter := range [...]int{forkStdin, forkStdout, forkStderr} {
		if source := a.int(p[parameter]); source >= 0 {
			files[fd] = uintptr(source)
		}
	}
	return files
}

// inherited returns the descriptors of a child: the standard ones, those that are kept, and unless
// only is set, all others that are inheritable.
func inherited(kept []int, only bool) []uintptr {
	const closed = ^uintptr(0)
	files := []uintptr{closed, closed, closed}
	for _, fd := range append(openDescriptors(), kept...) {
		flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
		if !slices.Contains(kept, fd) && (err != nil || flags&unix.FD_CLOEXEC != 0) {
			continue
		}
		for len(files) <= fd {
			files = append(files, closed)
		}
		if fd <= 2 || !only || slices.Contains(kept, fd) {
			files[fd] = uintptr(fd)
		}
	}
	return files
}

// openDescriptors returns at least the descriptors that are open.
func openDescriptors() []int {
	all := []int{0, 1, 2}
	entries, _ := os.ReadDir("/dev/fd") // without it, only the standard ones are known
	for _, e := range entries {
		if fd, err := strconv.Atoi(e.Name()); err == nil && fd > 2 {
			all = append(all, fd)
		}
	}
	return all
}
