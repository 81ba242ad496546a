//go:build unix

package krait

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/krait/krait/internal/testenv"
)

func TestAccess(t *testing.T) {
	lib, folder := WithLibrary(os.DirFS(testenv.Lib(t))), t.TempDir()
	must(t, os.WriteFile(filepath.Join(folder, "local.py"), []byte("x = 1"), 0o600))
	t.Setenv("KRAIT_TEST_SECRET", "host")
	const prelude = "import os, sys, _socket, _signal; folder = sys.argv[0]"
	e := newEngine(t, prelude, lib, WithArgs(folder), WithEnv("GIVEN=1"))
	for _, source := range []string{
		"open(folder + '/local.py')", "open(folder + '/new', 'w')", "open(1, 'w', closefd=False)", "os.listdir(folder)", "os.mkdir(folder + '/d')",
		"os.write(1, b'')", "os.system('true')", "_socket.socket()", "_socket.socketpair()", "_signal.signal(_signal.SIGUSR1, print)",
		"import mmap; mmap.mmap(0, 1)", "import _multiprocessing; _multiprocessing.SemLock(1, 1, 1, '/krait-test', True)", "os.getcwd()",
	} {
		wantException(t, source, e.Exec(background, source), "PermissionError")
	}
	wantException(t, "an import from disk", e.Exec(background, "sys.path.append(folder); import local"), "ModuleNotFoundError")
	if err := e.Exec(background, "compile('return', folder + '/local.py', 'exec')"); strings.Contains(err.(*Error).Traceback, "x = 1") {
		t.Error("a syntax error quotes a file")
	}
	must(t, e.Exec(background, "os.environ['KRAIT_TEST_SECRET'] = 'guest'; import json, dataclasses, random, logging, datetime"))
	wantValue(t, e, "sorted(os.environ), json.dumps([1])", []any{[]any{"GIVEN", "KRAIT_TEST_SECRET"}, "[1]"})
	if os.Getenv("KRAIT_TEST_SECRET") != "host" {
		t.Error("the host's environment has changed")
	}

	e = newEngine(t, prelude, lib, WithArgs(folder), WithAccess(Files|Processes|Network|Signals))
	wantValue(t, e, `open(folder + '/local.py').read(), os.system('test -z "$KRAIT_TEST_SECRET"'), len(_socket.socketpair())`, []any{"x = 1", int64(0), int64(2)})
	for _, source := range []string{"os._exit(1)", "os.abort()", "os.chdir(folder)", "os.execv(folder, ['x'])", "os.umask(0)",
		"os.kill(os.getpid(), _signal.SIGUSR2)", "_signal.raise_signal(_signal.SIGUSR2)", "os.killpg(os.getpgrp(), _signal.SIGWINCH)"} {
		wantException(t, source, e.Exec(background, source), "PermissionError")
	}
}

func TestClockAndAlarmAreTheEnginesOwn(t *testing.T) {
	e := newEngine(t, `
import _signal, time
rung = []
_signal.signal(_signal.SIGALRM, lambda *_: rung.append(1))
_signal.setitimer(0, 0.001)
while not rung: time.sleep(0.001)`, WithAccess(Signals), WithEnv("TZ=XYZ-3"))
	wantValue(t, e, "time.localtime(0).tm_hour", int64(3))
}

func TestAsyncioNeedsOnlyTheNetwork(t *testing.T) {
	e := newEngine(t, "import asyncio", WithLibrary(os.DirFS(testenv.Lib(t))), WithAccess(Network))
	wantValue(t, e, "asyncio.run(asyncio.sleep(0.001, 'done'))", "done")
}

func TestTheLibrarySeesSuppliedFiles(t *testing.T) {
	modules := fstest.MapFS{"app/__init__.py": {}, "app/rule.py": {Data: []byte("def f(): pass\n")}, "app/data.txt": {Data: []byte("data")}}
	e := newEngine(t, "import app, importlib, importlib.resources, inspect, os, pkgutil", WithModules(modules), WithLibrary(os.DirFS(testenv.Lib(t))))
	wantValue(t, e, "importlib.import_module('colorsys').ONE_THIRD, inspect.getsource(importlib.import_module('app.rule').f)", []any{1.0 / 3, "def f(): pass\n"})
	wantValue(t, e, "[m.name for m in pkgutil.iter_modules(app.__path__)], importlib.resources.read_text(app, 'data.txt')", []any{[]any{"rule"}, "data"})
	wantValue(t, e, "[os.path.exists(app.__path__[0] + name) for name in ('', '/none', '/../../..')], os.path.exists('/')", []any{[]any{true, false, false}, false})
	for _, source := range []string{"os.stat(0)", "os.scandir()", "os.lstat('/')", "open(app.__file__, 'w')"} {
		wantException(t, source, e.Exec(background, source), "PermissionError")
	}
}
