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
	script, err := os.Stat(c.target)
	if err != nil {
		return err
	}
	if output, err := os.Stat(c.output); err == nil && os.SameFile(script, output) {
		return errors.New("the output would replace the script")
	}
	c.MainPath = []string{filepath.Dir(c.target)}
	e, err := engine.New(c.Options)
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

// application returns the command that runs a packed script, which gets all the arguments.
func application(self string, args []string) *command {
	c := &command{action: runPacked, target: filepath.Join(self, pack.Script)}
	c.Args, c.OriginalArgs, c.Executable, c.MainPath = args, args, self, []string{filepath.Join(self, pack.App)}
	c.Signals, c.Standalone, c.IgnoreEnvironment, c.NoUserSite = true, true, true, true
	return c
}
