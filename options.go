package krait

import (
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/krait/krait/internal/engine"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/jit"
)

// Option is a choice for [New]. A nil one chooses nothing.
type Option func(*engine.Options) error

func option(set func(*engine.Options)) Option {
	return func(o *engine.Options) error { set(o); return nil }
}

// guestOptions are where an embedded engine starts from. The command starts from CPython's instead.
func guestOptions() engine.Options {
	var o engine.Options
	o.Args, o.Guest, o.Unbuffered = []string{""}, new(host.Guest), true
	o.Isolated, o.IgnoreEnvironment, o.SafePath, o.UTF8Mode = true, true, true, true
	o.NoSite, o.NoUserSite, o.DontWriteBytecode = true, true, true
	return o
}

// WithStdin sets sys.stdin, which is otherwise empty.
func WithStdin(r io.Reader) Option { return option(func(o *engine.Options) { o.Stdin = r }) }

// WithStdout sets sys.stdout, which otherwise discards its output. Nothing is held back in a buffer,
// and an engine makes one Write at a time.
func WithStdout(w io.Writer) Option { return option(func(o *engine.Options) { o.Stdout = w }) }

// WithStderr is [WithStdout] for sys.stderr.
func WithStderr(w io.Writer) Option { return option(func(o *engine.Options) { o.Stderr = w }) }

// WithArgs sets sys.argv.
func WithArgs(args ...string) Option {
	args = slices.Clone(args)
	return option(func(o *engine.Options) { o.Args = args })
}

// WithEnv sets os.environ from entries of the form "NAME=value". It is the engine's own copy, which
// its child processes inherit.
func WithEnv(entries ...string) Option {
	entries = slices.Clone(entries)
	return func(o *engine.Options) error {
		for i, entry := range entries {
			if strings.IndexByte(entry, '=') < 0 {
				return fmt.Errorf("krait: entry %d of the environment is not of the form NAME=value", i)
			}
		}
		o.Guest.Environ = slices.Clone(entries)
		return nil
	}
}

// JITMode says when Python code is compiled to native code.
type JITMode int

// The modes.
const (
	JITAuto   JITMode = iota // once it has run often; the default
	JITOff                   // never
	JITAlways                // as early as possible
)

// WithJIT sets the mode. Where native code cannot run, an engine interprets in any mode.
func WithJIT(mode JITMode) Option {
	return func(o *engine.Options) error {
		modes := [...]jit.Mode{JITAuto: jit.Auto, JITOff: jit.Off, JITAlways: jit.Always}
		if mode < 0 || int(mode) >= len(modes) {
			return fmt.Errorf("krait: unknown JIT mode %d", mode)
		}
		o.JIT.Mode = modes[mode]
		return nil
	}
}

// mount makes files readable under a path that stands for no real folder, and returns that.
func mount(o *engine.Options, name string, files fs.FS) (string, error) {
	if files == nil {
		return "", fmt.Errorf("krait: the file system for %s is nil", name)
	}
	path, err := filepath.Abs(filepath.FromSlash("/<krait>/" + name))
	o.Mounts = append(o.Mounts, host.Mount{Path: path, Files: files})
	return path, err
}

// WithLibrary supplies the standard library: the content of CPython 3.13's Lib folder. Without it
// only the modules built into krait can be imported, unless the engine has access to [Files] and
// finds an installed library.
func WithLibrary(lib fs.FS) Option {
	return func(o *engine.Options) (err error) {
		o.Stdlib, err = mount(o, "lib"+strconv.Itoa(len(o.Mounts)), lib)
		return err
	}
}

// WithModules adds a tree of modules and packages to sys.path. It may be given several times.
func WithModules(modules fs.FS) Option {
	return func(o *engine.Options) error {
		path, err := mount(o, "modules"+strconv.Itoa(len(o.Mounts)), modules)
		o.Path = append(o.Path, path)
		return err
	}
}

// Access is a set of the things outside an engine that its Python code may use.
type Access uint

// The kinds of access. Python code that lacks one gets a PermissionError.
const (
	Files     = Access(host.Files)     // the host's file system
	Processes = Access(host.Processes) // starting, awaiting and killing processes
	Network   = Access(host.Network)   // sockets, which asyncio also needs for itself
	Signals   = Access(host.Signals)   // handling the process's signals; Ctrl-C raises KeyboardInterrupt
)

// WithAccess grants access, in addition to any that was granted before. Nothing
// grants what would end or reconfigure the host, such as
// os._exit, os.execv or os.chdir.
func WithAccess(granted Access) Option {
	return func(o *engine.Options) error {
		if unknown := granted &^ (Files | Processes | Network | Signals); unknown != 0 {
			return fmt.Errorf("krait: unknown access %#x", uint(unknown))
		}
		if o.Signals = o.Signals || granted&Signals != 0; o.Guest != nil {
			o.Guest.Granted |= host.Access(granted)
		}
		return nil
	}
}

// minSizeLimit leaves room for the buffers of streams.
const minSizeLimit = 64 << 10

// WithSizeLimit makes an operation raise MemoryError rather than allocate a string, a container or
// an int of more than so many bytes, which must be at least 64 KiB. It is no cap on the total, as
// there can be any number of objects.
func WithSizeLimit(bytes int) Option {
	return func(o *engine.Options) error {
		if o.SizeLimit = bytes; bytes < minSizeLimit {
			return fmt.Errorf("krait: a size limit must be at least %d bytes, not %d", minSizeLimit, bytes)
		}
		return nil
	}
}
