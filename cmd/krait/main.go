// Command krait runs Python 3.13 programs. docs/cli.md describes its options.
package main

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	ossignal "os/signal"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/krait/krait/internal/engine"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/signal"
	"github.com/krait/krait/internal/pack"
	"github.com/krait/krait/internal/stdlib"
	"github.com/krait/krait/internal/types/exceptions"
)

// The exit statuses that are not the program's own.
const (
	statusFailed    = 1
	statusMisuse    = 2
	statusUnflushed = 120
)

func main() {
	status := run(os.Args)
	if status == engine.Interrupted {
		signal.Die(syscall.SIGINT)
		status = 128 + int(syscall.SIGINT)
	}
	os.Exit(status)
}

func run(args []string) int {
	self, _ := os.Executable() // sys.executable is empty when it is unknown
	packed, err := pack.Open(self)
	if err != nil {
		return fail(statusFailed, "what is packed into %s is damaged: %v", self, err)
	}
	var c *command
	if packed != nil && slices.ContainsFunc(packed.File, func(f *zip.File) bool { return f.Name == pack.Script }) {
		c = application(self, args)
	} else if c, err = parse(args); err != nil {
		fmt.Fprintf(os.Stderr, "%v\n%sTry `krait -h' for more information.\n", err, usage)
		return statusMisuse
	}
	switch c.action {
	case showHelp:
		fmt.Print(usage + help)
		return 0
	case showVersion:
		fmt.Printf("Python 3.13.0 (krait %s)\n", host.Version)
		return 0
	case installStdlib:
		return install(c.target)
	}
	if err := c.readEnvironment(); err != nil {
		return fail(statusFailed, "%v", err)
	}
	c.Executable, c.BaseExecutable = startedAs(args[0], self), self
	if packed != nil {
		c.mount(self, packed)
	}
	if c.action == packScript {
		tuneHeap()
		if err := c.pack(self); err != nil {
			return fail(statusFailed, "cannot pack %s:\n%v", c.target, err)
		}
		return 0
	}
	program, err := c.program()
	if err != nil {
		return fail(statusMisuse, "%v", err)
	}
	tuneHeap()
	e, err := engine.New(c.Options)
	if err != nil {
		return fail(statusFailed, "cannot start: %v", err)
	}
	if err := e.JIT.Unavailable(); err != nil {
		fmt.Fprintf(os.Stderr, "krait: interpreting only: %v\n", err)
	}
	status := e.Report(program(e))
	if c.Inspect > 0 && c.action != runInput && c.interactive() {
		status = e.Report(e.Interact())
	}
	flushed := e.Close()
	if !c.writeReport(e) && status == 0 {
		status = statusFailed
	}
	if !flushed && status != engine.Interrupted {
		return statusUnflushed
	}
	return status
}

// startedAs returns the path by which the executable self was started, which may be a link in a venv.
func startedAs(name, self string) string {
	if path, err := exec.LookPath(name); err == nil {
		path, _ = filepath.Abs(path)
		if real, _ := filepath.EvalSymlinks(path); path == self || real == self {
			return path
		}
	}
	return self
}

func install(archive string) int {
	ctx, stop := ossignal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	folder, err := stdlib.Pinned.Install(ctx, archive, os.Stderr)
	if err != nil {
		return fail(statusFailed, "cannot install the standard library: %v", err)
	}
	fmt.Println("The standard library is in", folder)
	return 0
}

func fail(status int, format string, args ...any) int {
	fmt.Fprintf(os.Stderr, "krait: "+format+"\n", args...)
	return status
}

func (c *command) interactive() bool { return c.Interactive > 0 || host.IsTerminal(0) }

// program settles the first entry of sys.path, and returns what runs the program.
func (c *command) program() (func(*engine.Engine) error, error) {
	startPathWith := func(folder string) {
		if !c.SafePath {
			c.MainPath = []string{folder}
		}
	}
	switch c.action {
	case runCommand:
		startPathWith("")
		return func(e *engine.Engine) error { return e.RunCommand(c.target) }, nil
	case runPacked:
		source, err := c.ReadFile(c.target)
		return func(e *engine.Engine) error { return e.RunFile(c.target, source) }, err
	case runModule:
		if folder, err := syscall.Getwd(); err == nil {
			startPathWith(folder)
		}
		return func(e *engine.Engine) error { return e.RunModule(c.target, true) }, nil
	case runInput:
		startPathWith("")
		if c.interactive() {
			if c.Quiet == 0 {
				fmt.Fprintf(os.Stderr, "Python 3.13.0 (krait %s)\n", host.Version)
			}
			return (*engine.Engine).Greet, nil
		}
		source, err := io.ReadAll(os.Stdin)
		return func(e *engine.Engine) error { return e.RunFile("<stdin>", source) }, err
	}
	path := c.target
	if folder, err := syscall.Getwd(); err == nil && !filepath.IsAbs(path) {
		path = folder + string(filepath.Separator) + path
	}
	content, err := os.ReadFile(path)
	if info, _ := os.Stat(path); info != nil && info.IsDir() || isZip(content) {
		c.MainPath = []string{path}
		return func(e *engine.Engine) error { return e.RunModule("__main__", false) }, nil
	}
	if errno := syscall.Errno(0); errors.As(err, &errno) {
		return nil, fmt.Errorf("can't open file '%s': [Errno %d] %s", path, errno, exceptions.Strerror(errno))
	}
	if real, err := filepath.EvalSymlinks(path); err == nil {
		startPathWith(filepath.Dir(real))
	} else {
		startPathWith(filepath.Dir(path))
	}
	return func(e *engine.Engine) error { return e.RunFile(path, content) }, err
}

// isZip reports whether content is an archive, which may follow a line such as a shebang.
func isZip(content []byte) bool {
	_, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	return err == nil
}
