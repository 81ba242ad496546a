package engine

import (
	"slices"
	"strings"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/importer"
	"github.com/krait/krait/internal/object"
)

// free marks what a guest needs no access for.
const free host.Access = 0

// A policy says what access the functions of a module need. One that it does not list needs usual,
// so that a new function is refused until someone has thought about it.
type policy struct {
	usual host.Access
	named map[host.Access]string
}

// policyOf returns the policy of a module that reaches outside the engine, or nil.
func policyOf(module string) *policy {
	switch module {
	case "posix":
		return &policy{host.Ownership, map[host.Access]string{
			free: "fspath strerror uname cpu_count sysconf urandom times major minor makedev putenv unsetenv sched_yield sched_getaffinity " +
				"getpid getppid getuid geteuid getgid getegid getgroups getpgrp getpgid getsid getloadavg getpriority waitstatus_to_exitcode " +
				"WIFEXITED WEXITSTATUS WIFSIGNALED WTERMSIG WIFSTOPPED WSTOPSIG WIFCONTINUED WCOREDUMP isatty device_encoding " +
				"_path_normpath _path_splitroot_ex " +
				"stat lstat listdir scandir", // these four ask for themselves, unless the file is in a mount
			host.Files: "open access getcwd getcwdb statvfs fstatvfs chmod chown lchown fchmod fchown mkdir mkfifo " +
				"link symlink readlink rename replace remove unlink rmdir truncate ftruncate utime fsync fdatasync sync getlogin " +
				"getxattr setxattr removexattr listxattr",
			host.Processes: "system kill killpg wait waitpid openpty tcgetpgrp",
			host.Descriptors: "close dup pipe pipe2 read pread write pwrite lseek fstat sendfile get_terminal_size " +
				"get_inheritable set_inheritable get_blocking set_blocking",
		}}
	case "_posixsubprocess":
		return &policy{usual: host.Processes}
	case "_socket":
		return &policy{host.Network, map[host.Access]string{
			free: "htons htonl ntohs ntohl inet_pton inet_ntop inet_aton inet_ntoa getdefaulttimeout setdefaulttimeout",
		}}
	case "select", "fcntl", "_multiprocessing", "mmap":
		return &policy{usual: host.Descriptors}
	case "pwd", "grp", "_posixshmem":
		return &policy{usual: host.Files}
	case "termios":
		return &policy{host.Ownership, map[host.Access]string{host.Descriptors: "tcgetattr tcgetwinsize"}}
	case "resource":
		return &policy{host.Ownership, map[host.Access]string{free: "getpagesize getrlimit getrusage"}}
	case "_signal":
		return &policy{host.Signals, map[host.Access]string{free: "default_int_handler getsignal strsignal valid_signals"}}
	case "time":
		return &policy{free, map[host.Access]string{host.Ownership: "clock_settime clock_settime_ns"}}
	}
	return nil
}

func (p *policy) needs(function string) host.Access {
	for access, names := range p.named {
		if slices.Contains(strings.Fields(names), function) {
			return access
		}
	}
	return p.usual
}

// guarded returns what fills a module and, for a guest, makes the functions that it may not use refuse.
func guarded(name string, fill importer.Builtin) importer.Builtin {
	return func(t *object.Thread, m *object.Module) error {
		if err := fill(t, m); err != nil || !host.IsGuest(t) {
			return err
		}
		p := policyOf(name)
		for _, v := range m.Dict().All() {
			if p == nil || v.Type() != object.BuiltinType {
				continue
			}
			f := object.As[object.Builtin](v)
			if access := p.needs(f.Spec.Name); access != free && f.Self == m.Value() && !host.May(t, access) {
				f.Spec = refusing(f.Spec, access)
			}
		}
		return nil
	}
}

func refusing(spec *object.Spec, access host.Access) *object.Spec {
	return object.Raw(spec.Signature, func(t *object.Thread, _ object.Value, _ []object.Value, _ *object.Tuple) (object.Value, error) {
		return object.Nil, host.Require(t, access, object.String(spec.Name+"()"))
	}).WithDoc(spec.Doc)
}
