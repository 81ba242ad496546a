package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/krait/krait/internal/engine"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/pack"
)

// packing is the arguments of --pack.
type packing struct {
	output   string
	includes []string
}

// parsePack reads what follows --pack, in any order.
func (c *command) parsePack(args []string) error {
	for ; len(args) > 0; args = args[1:] {
		option, value, attached := strings.Cut(args[0], "=")
		switch {
		case option != "-o" && option != "--include" && c.target == "" && !strings.HasPrefix(option, "-"):
			c.target = args[0]
			continue
		case option != "-o" && option != "--include":
			return fmt.Errorf("--pack takes one script, -o and --include, not %s", args[0])
		case !attached && len(args) == 1:
			return fmt.Errorf("Argument expected for the %s option", option)
		case !attached:
			args = args[1:]
			value = args[0]
		}
		if option == "-o" {
			c.output = value
		} else {
			c.includes = append(c.includes, value)
		}
	}
	if c.target == "" || c.output == "" {
		return errors.New("--pack needs a script and -o APP")
	}
	return nil
}

func (c *command) pack(self string) error {
	if _, err := os.Stat(c.target); err != nil {
		return err
	}
	if sameFile(c.target, c.output) {
		return errors.New("the output would replace the script")
	}
	c.MainPath = []string{filepath.Dir(c.target)}
	e, err := c.start()
	if err != nil {
		return err
	}
	defer e.Close()
	lib, path, err := e.Imports()
	if err != nil {
		return err
	}
	contents := pack.Contents{}
	if err := contents.AddApplication(pack.Application{
		Script: c.target, Includes: c.includes, Path: path, Library: lib, IsBuiltin: engine.IsBuiltin, Decode: e.Decode,
		Warn: func(message string) { fmt.Fprintln(os.Stderr, "krait: warning:", message) },
	}); err != nil {
		return err
	}
	if err := contents.AddLibrary(lib); err != nil {
		return err
	}
	return contents.Write(self, c.output)
}

// mount lets the engine use what is packed into its executable.
func (c *command) mount(self string, packed fs.FS) {
	c.Mounts = append(c.Mounts, host.Mount{Path: self, Files: packed, Zip: true})
	c.Stdlib = filepath.Join(self, pack.Library)
}

// application returns the command of an executable with a script, which gets all the arguments.
//
// Programs start sys.executable to get another Python, as multiprocessing does. So that is a spelling
// of the executable's path that nobody types, and under it the arguments are Python's.
func application(self string, args []string) (c *command, err error) {
	folder, name := filepath.Split(self)
	python := folder + filepath.FromSlash("./././") + name
	line := args
	if args[0] != python {
		line = append([]string{python, self}, args[1:]...)
	}
	if c, err = parse(line); err != nil {
		return nil, err
	}
	if args[0] != python {
		c.args = args
	}
	if c.action == runFile && (args[0] != python || sameFile(c.target, self)) {
		c.target = filepath.Join(self, pack.Script)
	} else {
		c.Path = []string{filepath.Join(self, pack.App)}
	}
	c.OriginalArgs, c.Executable = args, python
	c.Standalone, c.IgnoreEnvironment, c.NoUserSite = true, true, true
	return c, nil
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return first != nil && second != nil && os.SameFile(first, second)
}
