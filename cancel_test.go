package krait

import (
	"context"
	"errors"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/krait/krait/internal/testenv"
)

// cancellations do not end on their own for a long time. Each calls start once it is about to be
// stuck. Those whose names start with "lib" need the library, and with "os" also Unix.
var cancellations = map[string]string{
	"loop":      "start()\nwhile True: pass",
	"caught":    "start()\nwhile True:\n try:\n  while True: pass\n except BaseException: caught = True\n except: caught = True",
	"bare":      "try:\n start()\n while True: pass\nexcept: caught = True",
	"group":     "try:\n start()\n while True: pass\nexcept* BaseException: caught = True",
	"returning": "def f():\n try:\n  while True: pass\n finally: len(''); return\nstart(); f(); caught = True",
	"exiting":   "class C:\n __enter__ = __exit__ = lambda *_: 1\nwith C():\n start()\n while True: pass\ncaught = True",
	"replacing": "try:\n try:\n  start()\n  while True: pass\n finally: 1 / 0\nexcept Exception: caught = True",
	"stubborn":  "def f():\n try:\n  while True: pass\n finally: f()\nstart(); f()",
	"handling":  "try: 1 / 0\nexcept Exception:\n start()\n while True: pass",
	"recursion": "def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)\nstart(); fib(200)",
	"generator": "def g():\n while True: yield\nstart()\nfor _ in g(): pass",
	"drained":   "start(); any(False for _ in range(10**15))",
	"nested":    "def spin():\n while True: pass\nstart()\ntry: nest(spin)\nexcept Exception: caught = True",
	"sleep":     "import time; start(); time.sleep(1e6)",
	"lock":      "import _thread; l = _thread.allocate_lock(); l.acquire(); start(); l.acquire()",
	"input":     "start(); input()",

	"sum":         "start(); sum(range(10**15), 0.5)",
	"max":         "start(); max(iter(int, 1))",
	"count":       "import itertools; start(); sum(itertools.count())",
	"in":          "import itertools; start(); 1 in itertools.repeat(0)",
	"in range":    "start(); 0.5 in range(10**15)",
	"filter":      "import itertools; start(); next(filter(None, itertools.repeat(0)))",
	"islice":      "import itertools; start(); next(itertools.islice(itertools.cycle([1]), 10**15, None))",
	"comparison":  "a = b = 0\nfor _ in range(80): a, b = [a, a], [b, b]\nstart(); a == b",
	"hash":        "a = ()\nfor _ in range(80): a = a, a\nstart(); hash(a)",
	"repr":        "a = ()\nfor _ in range(80): a = a, a\nstart(); repr(a)",
	"power":       "n = 9; start(); n ** n ** n",
	"product":     "n = (1 << 10**8) - 1; start(); n * n",
	"quotient":    "n = (1 << 10**8) - 1; d = n >> 5 * 10**7; start(); divmod(n, d)",
	"lib decimal": "import decimal; c = decimal.Context(prec=10**7); start(); c.ln(2)",
	"modular":     "n = 3 ** 10**5; start(); pow(7, n, n + 2)",
	"factorial":   "import math; start(); math.factorial(10**7)",
	"sort":        "items = [i * 7919 % 1000003 / 7 for i in range(3 * 10**6)]\nstart()\nwhile True: items.sort(); items.sort(key=hash)",
	"slow sort":   "items = [[0] * 2000 + [i * 7919 % 10007] for i in range(500)] * 2000\nstart(); items.sort()",
	"lib regex":   "import re; p = re.compile('(a+)+b'); start(); p.match('a' * 80)",
	"lib search":  "import re; p, s = re.compile(r'(a*)\\1[bc]'), 'a' * 10**6; start(); p.search(s)",
	"lib queue":   "import queue; start(); queue.Queue().get()",
	"lib join":    "import threading; t = threading.Thread(target=threading.Event().wait); t.start(); start(); t.join()",
	"os read":     "import os; r, w = map(open, os.pipe(), 'rw'); start(); r.read()",
	"os raw read": "import os; r, w = map(open, os.pipe(), 'rw'); start(); os.read(r.fileno(), 1)",
	"os write":    "import os; r, w = map(open, os.pipe(), 'rw'); start(); os.write(w.fileno(), bytes(10**7))",
	"os select":   "import select; start(); select.select([], [], [])",
	"os recv":     "import socket; a, b = socket.socketpair(); start(); a.recv(1)",
	"os send":     "import socket; a, b = socket.socketpair(); data = bytes(10**8); start(); a.sendall(data)",
	"os accept":   "import socket; s = socket.create_server(('127.0.0.1', 0)); start(); s.accept()",
	"os wait":     "import subprocess; p = subprocess.Popen('/bin/cat', stdin=subprocess.PIPE); start(); p.wait()",
	"os asyncio":  "import asyncio; start(); asyncio.new_event_loop().run_forever()",
}

// cancelLate runs source, cancels it once it is under way, and returns how long it took to stop.
func cancelLate(t testing.TB, e *Engine, source string) time.Duration {
	ctx, cancel := context.WithCancel(background)
	defer cancel()
	cancelled := make(chan time.Time, 1)
	must(t, e.Set("start", func() { time.AfterFunc(12*time.Millisecond, func() { cancelled <- time.Now(); cancel() }) }))
	must(t, e.Set("nest", func(f func() error) error { return f() }))
	if err := e.Exec(ctx, source); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	return time.Since(<-cancelled)
}

func engineFor(t testing.TB, cancellation string, mode JITMode) *Engine {
	input, silent := io.Pipe()
	t.Cleanup(func() { must(t, silent.Close()) })
	options := []Option{WithJIT(mode), WithStdin(input)}
	if kind, _, _ := strings.Cut(cancellation, " "); kind == "os" && runtime.GOOS == "windows" {
		t.Skip("it needs Unix")
	} else if kind == "os" || kind == "lib" {
		options = append(options, WithLibrary(os.DirFS(testenv.Lib(t))), WithAccess(Files|Processes|Network))
	}
	return newEngine(t, "import sys; caught = False", options...)
}

func TestCancellation(t *testing.T) {
	for name, source := range cancellations {
		t.Run(name, func(t *testing.T) {
			modes := []JITMode{JITAuto, JITOff}
			if !strings.Contains(source, "while") && !strings.Contains(source, "def ") || strings.Contains(name, "sort") {
				modes = modes[:1] // it is stuck in Go
			}
			for _, mode := range modes {
				e := engineFor(t, name, mode)
				cancelLate(t, e, source)
				wantValue(t, e, "caught, sys.exception(), sum(range(5))", []any{false, nil, int64(10)})
			}
		})
	}
}

func TestCancellationReleasesLocks(t *testing.T) {
	for _, mode := range []JITMode{JITOff, JITAuto, JITAlways} {
		e := newEngine(t, `
import _thread, _io
outer, inner, file = _thread.allocate_lock(), _thread.allocate_lock(), _io.StringIO()
def spin():
    with inner, file:
        try:
            while True: pass
        finally: spin_again()
def spin_again():
    try:
        while True: pass
    finally: spin_again()
def run():
    with outer:
        try: 1 / 0
        except ZeroDivisionError: start(); spin()`, WithJIT(mode))
		cancelLate(t, e, "run()")
		wantValue(t, e, "outer.locked(), inner.locked(), file.closed", []any{false, false, true})
	}
}

func TestCancellationCleansUp(t *testing.T) {
	for name, stuck := range map[string]string{"waiting": "await asyncio.sleep(1e6)", "spinning": "while True: pass"} {
		e := engineFor(t, "os "+name, JITAuto)
		e.grace = 500 * time.Millisecond // however slow the machine is
		must(t, e.Exec(background, `
import asyncio, contextlib, io
log = []
@contextlib.contextmanager
def noted():
    try: yield
    finally:
        try: 1 / 0
        except ZeroDivisionError: log.extend(sorted("ba"))
async def stuck():
    start()
    `+stuck))
		cancelLate(t, e, "with contextlib.redirect_stdout(io.StringIO()), noted(): asyncio.run(stuck())")
		wantValue(t, e, "log, sys.stdout is sys.__stdout__, asyncio.run(asyncio.sleep(0, 7))", []any{[]any{"a", "b"}, true, int64(7)})
	}
}

func TestCancelledImportCanBeRepeated(t *testing.T) {
	slow := WithModules(fstest.MapFS{"slow.py": {Data: []byte("import __main__ as m\nif m.stuck: m.start()\nwhile m.stuck: pass\nready = True")}})
	for _, statement := range []string{"import slow", "import threading; import slow", "import importlib; slow = importlib.import_module('slow')"} {
		e := newEngine(t, "stuck = True", slow, WithLibrary(os.DirFS(testenv.Lib(t))))
		cancelLate(t, e, statement)
		must(t, e.Exec(background, "stuck = False; "+statement))
		wantValue(t, e, "slow.ready", true)
	}
}

func TestCancelledInputLosesNothing(t *testing.T) {
	input, keyboard := io.Pipe()
	e := newEngine(t, "", WithStdin(input))
	cancelLate(t, e, "start(); input()")
	_, err := io.WriteString(keyboard, "late\n")
	must(t, err)
	wantValue(t, e, "input()", "late")
}

func TestOnlyItsOwnCallIsCancelled(t *testing.T) {
	e, cause := newEngine(t, ""), errors.New("too slow")
	must(t, e.Set("attempt", func(ctx context.Context) bool {
		ctx, cancel := context.WithTimeoutCause(ctx, time.Millisecond, cause)
		defer cancel()
		err := e.Exec(ctx, "while True: pass")
		return errors.Is(err, context.DeadlineExceeded) && errors.Is(err, cause)
	}))
	if v, err := e.Eval(t.Context(), "all([attempt() for _ in range(3)])"); v != true {
		t.Errorf("got %v, %v", v, err)
	}
}

func BenchmarkCancellation(b *testing.B) {
	for name, source := range cancellations {
		b.Run(name, func(b *testing.B) {
			e, worst := engineFor(b, name, JITAuto), time.Duration(0)
			for b.Loop() {
				worst = max(worst, cancelLate(b, e, source))
			}
			b.ReportMetric(worst.Seconds()*1000, "worst-ms")
		})
	}
}
