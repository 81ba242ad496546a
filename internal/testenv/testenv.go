// Package testenv finds the outside programs that some tests need.
// It is part of the engine's insides and is not offered as an API.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// Missing skips the test with the reason. CI installs everything, so there it fails.
func Missing(tb testing.TB, reason string) {
	tb.Helper()
	if os.Getenv("CI") == "true" {
		tb.Fatal(reason)
	}
	tb.Skip(reason)
}

// Program returns the path of a program on PATH.
func Program(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(tb, name+" is not installed")
	}
	return path
}

type installation struct{ python, lib string }

var oracle = sync.OnceValue(func() installation {
	home, _ := os.UserHomeDir()
	const probe = "import os, sys; assert sys.version_info[:3] == (3, 13, 0); print(os.path.dirname(os.__file__))"
	for _, python := range []string{os.Getenv("KRAIT_ORACLE"), filepath.Join(home, ".pyenv/versions/3.13.0/bin/python3"), "python3.13"} {
		if lib, err := exec.Command(python, "-c", probe).Output(); err == nil {
			return installation{python, strings.TrimSpace(string(lib))}
		}
	}
	return installation{}
})

// CPython returns the command of CPython 3.13.0, whose answers krait must give.
func CPython(tb testing.TB) string {
	tb.Helper()
	if oracle().python == "" {
		Missing(tb, "CPython 3.13.0 is not installed; KRAIT_ORACLE can name it")
	}
	return oracle().python
}

// Lib returns the folder of CPython's standard library.
func Lib(tb testing.TB) string {
	tb.Helper()
	CPython(tb)
	return oracle().lib
}
