// Command krait runs Python 3.13 programs. docs/cli.md describes its options.
package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	ossignal "os/signal"
	"path/filepath"
	"syscall"

	"github.com/krait/krait/internal/engine"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/signal"
	"github.com/krait/krait/internal/pack"
	"github.com/krait/krait/internal/stdlib"
)

// The exit statuses that are not the program's own.
const (
	statusFailed    = 1
	statusMisuse    = 2
	statusUnflushed = 120
)

const version = "Python 3.13.0 (krait " + host.Version + ")"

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
	if pack.HasScript(packed) {
		c, err = application(self, args)
	} else if c, err = parse(args); err == nil {
		c.Executable, c.BaseExecutable = startedAs(args[0], self), self
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "%v\n%sTry `krait -h' for more information.\n", err, usage)
		return statusMisuse
	}
	switch c.action {
	case showHelp:
		fmt.Print(usage + help)
		return 0
	case showVersion:
		fmt.Println(version)
		return 0
	case installStdlib:
		return install(c.target)
	}
	if err := cmp.Or(c.settleHashSeed(self), c.readEnvironment()); err != nil {
		return fail(statusFailed, "%v", err)
	}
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
		if fail(statusMisuse, "%v", err); !c.promptFollows() {
			return statusMisuse
		}
		program = func(*engine.Engine) error { return nil }
	}
	tuneHeap()
	e, err := c.start()
	if err != nil {
		return fail(statusFailed, "cannot start: %v", err)
	}
	if err := e.JIT.Unavailable(); err != nil {
		fmt.Fprintf(os.Stderr, "krait: interpreting only: %v\n", err)
	}
	report := e.Report
	if c.Inspect > 0 && c.action != runInput {
		report = e.ReportForInspection
	}
	status := report(program(e))
	if c.promptFollows() {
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
