//go:build unix

package main

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/krait/krait/internal/testenv"
)

// asKrait makes the test's executable act as the command, and so do the children that it starts.
const asKrait = "KRAIT_TEST_MAIN"

func TestMain(m *testing.M) {
	if os.Getenv(asKrait) != "" {
		main()
	}
	os.Exit(m.Run())
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// project returns a new folder with some files.
func project(t *testing.T, files map[string]string) string {
	folder := t.TempDir()
	for name, content := range files {
		path := filepath.Join(folder, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o777))
		check(t, os.WriteFile(path, []byte(content), 0o666))
	}
	return folder
}

// krait prepares a run in a folder. If lib is empty there is no library.
func kraitIn(t *testing.T, folder, lib string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	self, err := os.Executable()
	check(t, err)
	if lib == "" {
		lib = filepath.Join(folder, "no-library")
	}
	cmd := exec.CommandContext(ctx, self, args...)
	cmd.Dir, cmd.Env = folder, []string{asKrait + "=1", "KRAIT_STDLIB=" + lib, "HOME=" + folder, "PATH=/usr/bin:/bin"}
	return cmd
}

type example struct {
	name   string
	files  map[string]string
	env    []string
	args   []string
	stdin  string
	stdout string
	stderr string // a part of it; if empty, all of it
	status int
}

func (e example) run(t *testing.T, lib string) {
	t.Run(e.name, func(t *testing.T) {
		t.Parallel()
		var stdout, stderr bytes.Buffer
		cmd := kraitIn(t, project(t, e.files), lib, e.args...)
		cmd.Env = append(cmd.Env, e.env...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(e.stdin), &stdout, &stderr
		err := cmd.Run()
		if cmd.ProcessState.ExitCode() != e.status || stdout.String() != e.stdout || !strings.Contains(stderr.String(), e.stderr) || e.stderr == "" && stderr.Len() > 0 {
			t.Errorf("got %v, stdout %q and stderr %q\nwant status %d, stdout %q and %q in stderr", err, &stdout, &stderr, e.status, e.stdout, e.stderr)
		}
	})
}

func source(text string) []string { return []string{"-c", text} }

func TestWithoutLibrary(t *testing.T) {
	const showArgs = "import sys; print(sys.argv)"
	const showSeed = "import sys, posix; print(sys.flags.hash_randomization, hash('a') == 4644417185603328019, [v for k, v in posix.environ.items() if b'SEED' in k])"
	for _, e := range []example{
		{name: "command", args: []string{"-uc", showArgs, "-x", "y"}, stdout: "['-c', '-x', 'y']\n"},
		{name: "file", files: map[string]string{"a.py": "\xef\xbb\xbfif 1:\r\n\t" + showArgs}, args: []string{"a.py", "--jit"}, stdout: "['a.py', '--jit']\n"},
		{name: "stdin", args: []string{"-", "x"}, stdin: showArgs, stdout: "['-', 'x']\n"},
		{name: "input", args: source("print(input('? ') * 2); input()"), stdin: "ab\n", stdout: "? abab\n", stderr: "EOFError", status: 1},
		{name: "status", args: source("print(1); exit(258)"), stdout: "1\n", status: 2},
		{name: "exit with text", args: source("raise SystemExit('no')"), stderr: "no\n", status: 1},
		{name: "traceback", args: source("print(1, end=''); 1/0"), stdout: "1", stderr: "~^~\nZeroDivisionError: division by zero\n", status: 1},
		{name: "syntax error", files: map[string]string{"a.py": "x = (1 +\n"}, args: []string{"a.py"}, stderr: "line 1\n    x = (1 +\n        ^\nSyntaxError", status: 1},
		{name: "no such file", args: []string{"a.py"}, stderr: "[Errno 2] No such file or directory", status: 2},
		{name: "unknown option", args: []string{"-z"}, stderr: "Unknown option: -z", status: 2},
		{name: "first line skipped", files: map[string]string{"a.py": "@echo off\r\n1/0"}, args: []string{"-x", "a.py"}, stderr: `a.py", line 2`, status: 1},
		{name: "seed", env: []string{"PYTHONHASHSEED=0"}, args: source(showSeed), stdout: "0 True [b'0']\n"},
		{name: "seed and -E", env: []string{"PYTHONHASHSEED=0"}, args: []string{"-Ec", showSeed}, stdout: "1 False [b'0']\n"},
		{name: "seed and -R", env: []string{"PYTHONHASHSEED=0"}, args: []string{"-Rc", showSeed}, stdout: "1 False [b'0']\n"},
		{name: "bad seed", env: []string{"PYTHONHASHSEED=x"}, args: source(""), stderr: "PYTHONHASHSEED must be", status: 1},
		{name: "exit under inspection", args: []string{"-ic", "x = 5; exit(3)"}, stdin: "x\n", stdout: "5\n", stderr: "SystemExit: 3"},
		{name: "verbose", files: map[string]string{"a.py": ""}, args: []string{"-vc", "import a"}, stderr: "import 'a' # from"},
		{name: "import times", files: map[string]string{"a.py": "import b", "b.py": ""}, args: []string{"-Ximporttime", "-c", "import a"}, stderr: "|   b\nimport time:"},
		{name: "variables are no -X options", env: []string{"PYTHONNODEBUGRANGES=1", "PYTHONFAULTHANDLER=1"}, stdout: "{} True None\n",
			args: source("import sys, faulthandler as f; print(sys._xoptions, f.is_enabled(), list(sys._getframe().f_code.co_positions())[1][2])")},
		{name: "unknown mode", env: []string{"KRAIT_JIT=on"}, args: source(""), stderr: "off, auto or always", status: 1},
		{name: "cut pyc", files: map[string]string{"a.pyc": "\xf3\r\r\n" + strings.Repeat("\x00", 12) + "c\x00"}, args: []string{"a.pyc"}, stderr: "Bad code object", status: 1},
		{name: "optimize", env: []string{"PYTHONOPTIMIZE=1"}, args: source("assert 0; print(__debug__)"), stdout: "False\n"},
		{name: "ignored environment", env: []string{"PYTHONOPTIMIZE=1"}, args: []string{"-Ec", "print(__debug__)"}, stdout: "True\n"},
		{name: "dump", args: []string{"--dump=bytecode:f", "-c", "def f(): return 7\nf()"}, stderr: "RETURN_CONST"},
		{name: "library", args: source("import json"), stderr: "krait --install-stdlib", status: 1},
		{name: "extension", files: map[string]string{"fast.abi3.so": ""}, args: source("import fast"), stderr: "C extension", status: 1},
		{name: "deep recursion", args: source("import sys\nsys.setrecursionlimit(10**6)\ndef f(n): return n and f(n - 1) + 1\nprint(f(900_000))"), stdout: "900000\n"},
		{name: "exit order", stdout: "main\natexit\ndel\n",
			args: source("import atexit\nclass A:\n def __del__(self): print('del')\na = A()\natexit.register(print, 'atexit')\nprint('main')")},
		{name: "own package", args: []string{"app/main.py"}, stdout: "3 pkg.b pkg\n", files: map[string]string{
			"app/main.py":         "from pkg import *\nimport space.c\nprint(a.x + space.c.z, a.b.__name__, a.__spec__.parent)",
			"app/pkg/__init__.py": "__all__ = ['a']", "app/pkg/a.py": "from . import b\nx = b.y", "app/pkg/b.py": "from . import a\ny = 1", "app/space/c.py": "z = 2",
		}},
	} {
		e.run(t, "")
	}
}

func TestWithLibrary(t *testing.T) {
	lib := testenv.Lib(t)
	for _, e := range []example{
		{name: "module", args: []string{"-m", "json.tool", "--compact"}, stdin: "[1, 2]", stdout: "[1,2]\n"},
		{name: "folder", files: map[string]string{"app/__main__.py": "print(__name__)"}, args: []string{"app"}, stdout: "__main__\n"},
		{name: "warning option", args: []string{"-Werror", "-c", "import _warnings; _warnings.warn('w')"}, stderr: "UserWarning: w", status: 1},
		{name: "shadowing", files: map[string]string{"os.py": "1/0", "json.py": "print('mine')"}, args: source("import os, json"), stdout: "mine\n"},
		{name: "real specs after booting", files: map[string]string{"a.py": "import importlib"}, stdout: "SourceFileLoader False\n",
			args: source("import a; print(type(a.__spec__.loader).__name__, a.__spec__._initializing)")},
		{name: "venv", env: []string{"VIRTUAL_ENV=venv"}, args: source("import a, b"), stdout: "a\nb\n", files: map[string]string{
			"venv/pyvenv.cfg": "", "venv/extra/b.py": "print('b')",
			"venv/lib/python3.13/site-packages/a.py": "print('a')", "venv/lib/python3.13/site-packages/x.pth": "../../../extra\n",
		}},
		{name: "unclosed file seen by a child", args: source("import os; open('f', 'w').write('kept'); os.system('cat f')"), stdout: "kept"},
		{name: "out of descriptors", stdout: "x\n", args: source("import resource as r\nr.setrlimit(r.RLIMIT_NOFILE, (30, 30))\n" +
			"for _ in range(200): open('f', 'w').write('x')\nprint(open('f').read())")},
		{name: "child", args: source("import subprocess as s, sys; sys.exit(s.call([sys.executable, '-c', 'print(1); exit(3)']))"), stdout: "1\n", status: 3},
		{name: "threads at exit", stdout: "late\n", args: source("from threading import *\ndef spin():\n while 1: pass\n" +
			"Thread(target=spin, daemon=True).start()\nTimer(0.05, print, ['late']).start()")},
		{name: "processes", args: []string{"a.py"}, stdout: "[1, 2]\n", files: map[string]string{"a.py": "from concurrent.futures import *\n" +
			"if __name__ == '__main__':\n with ProcessPoolExecutor(1) as pool: print(list(pool.map(abs, [-1, 2])))"}},
		{name: "own venv", stdout: "env True\n", args: source("import os, venv; venv.create('env', symlinks=True)\n" +
			`os.system("env/bin/python -c 'import sys; print(sys.prefix[-3:], sys.path[-1].startswith(sys.prefix))'")`)},
		{name: "prompt", args: []string{"-iq"}, stdin: "if 1:\n 6 * 7\n\n", stdout: "42\n", stderr: ">>> ... ... >>> \n"},
	} {
		e.run(t, lib)
	}
}

func TestPythonHome(t *testing.T) {
	home := project(t, map[string]string{"lib/other": ""})
	check(t, os.Symlink(testenv.Lib(t), home+"/lib/python3.13"))
	example{name: "prefix", env: []string{"KRAIT_STDLIB=", "PYTHONHOME=" + home}, args: source("import sys; print(sys.prefix)"), stdout: home + "\n"}.run(t, "")
}

func TestShebang(t *testing.T) {
	folder := t.TempDir()
	cmd := kraitIn(t, folder, "")
	check(t, os.WriteFile(folder+"/tool", []byte("#!"+cmd.Path+" -O\nimport sys; print(sys.argv[1:], __debug__)"), 0o777))
	cmd.Path, cmd.Args = "/bin/sh", []string{"sh", "-c", "./tool -c"}
	if got, err := cmd.CombinedOutput(); string(got) != "['-c'] False\n" {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestZippedLibrary(t *testing.T) {
	lib, folder := testenv.Lib(t), t.TempDir()
	var archive bytes.Buffer
	files := zip.NewWriter(&archive)
	for name := range strings.FieldsSeq("importlib/_bootstrap importlib/_bootstrap_external zipimport _opcode_metadata keyword stat") {
		content, err := os.ReadFile(filepath.Join(lib, name+".py"))
		check(t, err)
		file, err := files.Create(name + ".py")
		check(t, err)
		_, err = file.Write(content)
		check(t, err)
	}
	check(t, files.Close())
	check(t, os.WriteFile(folder+"/lib.zip", archive.Bytes(), 0o666))
	example{name: "import", args: []string{"-Sc", "import keyword, stat; print(keyword.iskeyword('if'), stat.S_IXOTH)"}, stdout: "True 1\n"}.run(t, folder+"/lib.zip")
}

func TestCaches(t *testing.T) {
	folder := project(t, map[string]string{"a.py": "print(1)"})
	own := filepath.Join(folder, "__pycache__/a.krait-313.pyc")
	expect := func(want string) {
		t.Helper()
		if got, err := kraitIn(t, folder, "", source("import a")...).CombinedOutput(); string(got) != want || err != nil {
			t.Fatalf("got %q and %v, want %q", got, err, want)
		}
	}
	// An edit that keeps the size and the time shows whether the cache is used.
	edit := func(text string) {
		check(t, os.WriteFile(folder+"/a.py", []byte(text), 0o666))
		check(t, os.Chtimes(folder+"/a.py", time.Time{}, time.Unix(1e9, 0)))
	}
	edit("print(1)")
	expect("1\n")
	edit("print(2)")
	expect("1\n")
	check(t, os.Rename(own, strings.Replace(own, "krait-313", "cpython-313", 1)))
	expect("1\n")
	edit("print(33)")
	expect("33\n")
	check(t, os.Truncate(own, 40))
	edit("print(44)")
	expect("44\n")
}

func TestUnclosedFileIsWrittenAtExit(t *testing.T) {
	folder := t.TempDir()
	_ = kraitIn(t, folder, "", source("f = open('f', 'w'); f.write('kept'); 1/0")...).Run()
	if got, _ := os.ReadFile(folder + "/f"); string(got) != "kept" {
		t.Errorf("the file holds %q", got)
	}
}

func TestInterrupt(t *testing.T) {
	for name, work := range map[string]string{
		"loop": "i = 0\n while True: i += 1", "read": "input()", "sleep": "time.sleep(1000)", "lock": "lock.acquire(); lock.acquire()",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// Setting a handler waits for the engine to be listening.
			cmd := kraitIn(t, t.TempDir(), "", source("import time, _thread, _signal as s\nlock = _thread.allocate_lock()\ns.signal(2, s.default_int_handler)\n"+
				"try:\n print('ready', flush=True)\n "+work+"\nfinally: print('stopped')")...)
			_, err := cmd.StdinPipe()
			check(t, err)
			pipe, err := cmd.StdoutPipe()
			check(t, err)
			check(t, cmd.Start())
			lines := bufio.NewScanner(pipe)
			lines.Scan()
			time.Sleep(100 * time.Millisecond)
			check(t, cmd.Process.Signal(os.Interrupt))
			lines.Scan()
			if err := cmd.Wait(); lines.Text() != "stopped" || cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGINT {
				t.Errorf("printed %q and ended with %v", lines.Text(), err)
			}
		})
	}
}

func TestClosedPipe(t *testing.T) {
	r, w, err := os.Pipe()
	check(t, err)
	check(t, r.Close())
	defer w.Close()
	var stderr bytes.Buffer
	cmd := kraitIn(t, t.TempDir(), "", source("print(1)")...)
	cmd.Stdout, cmd.Stderr = w, &stderr
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != statusUnflushed || strings.Count(stderr.String(), "BrokenPipeError") != 1 {
		t.Errorf("ended with %v and %q", err, &stderr)
	}
}
