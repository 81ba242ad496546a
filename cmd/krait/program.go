package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/krait/krait/internal/engine"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/types/exceptions"
)

func (c *command) interactive() bool { return c.Interactive > 0 || host.IsTerminal(0) }

// promptFollows reads the variable afresh, as the program may have set it.
func (c *command) promptFollows() bool {
	return c.action != runInput && (c.Inspect > 0 || c.variable("PYTHONINSPECT") != "") && c.interactive()
}

// program settles the first entry of sys.path, and returns what runs the program.
func (c *command) program() (func(*engine.Engine) error, error) {
	if c.Quiet == 0 && (c.Verbose > 0 || c.action == runInput && c.interactive()) {
		fmt.Fprintf(os.Stderr, "%s on %s\n", version, runtime.GOOS)
		if !c.NoSite {
			fmt.Fprintln(os.Stderr, `Type "help", "copyright", "credits" or "license" for more information.`)
		}
	}
	startPathWith := func(folder string) {
		if !c.SafePath {
			c.MainPath = []string{folder}
		}
	}
	switch c.action {
	case runCommand:
		startPathWith("")
		return func(e *engine.Engine) error { return e.RunCommand(c.target) }, nil
	case runModule:
		if folder, err := syscall.Getwd(); err == nil {
			startPathWith(folder)
		}
		return func(e *engine.Engine) error { return e.RunModule(c.target, true) }, nil
	case runInput:
		startPathWith("")
		if c.interactive() {
			return (*engine.Engine).Greet, nil
		}
		source, err := io.ReadAll(os.Stdin)
		return func(e *engine.Engine) error { return e.RunFile("<stdin>", source) }, err
	}
	path := c.target
	if folder, err := syscall.Getwd(); err == nil && (path == "" || path == ".") {
		path = folder
	} else if err == nil && !filepath.IsAbs(path) {
		path = folder + string(filepath.Separator) + path
	}
	content, err := c.ReadFile(path)
	if info, _ := c.Stat(path); info != nil && info.IsDir() || isZip(content) {
		c.MainPath = []string{path}
		return func(e *engine.Engine) error { return e.RunModule("__main__", false) }, nil
	}
	if errno := syscall.Errno(0); errors.As(err, &errno) {
		return nil, fmt.Errorf("can't open file '%s': [Errno %d] %s", path, errno, exceptions.Strerror(errno))
	}
	if c.skipFirstLine { // its end stays, so that lines keep their numbers
		content = bytes.TrimLeftFunc(content, func(r rune) bool { return r != '\n' })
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
