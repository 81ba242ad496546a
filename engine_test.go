package krait

import (
	"context"
	"errors"
	"io/fs"
	"math/big"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/krait/krait/internal/testenv"
)

var background = context.Background()

func must(t testing.TB, err error) {
	t.Helper()
	if exception := (*Error)(nil); errors.As(err, &exception) {
		t.Fatal(exception.Traceback)
	} else if err != nil {
		t.Fatal(err)
	}
}

func newEngine(t testing.TB, source string, options ...Option) *Engine {
	t.Helper()
	e, err := New(options...)
	must(t, err)
	t.Cleanup(func() { must(t, e.Close()) })
	must(t, e.Exec(background, source))
	return e
}

func wantValue(t *testing.T, e *Engine, expression string, want any) {
	t.Helper()
	if got, err := e.Eval(background, expression); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %#v, %v; want %#v", expression, got, err, want)
	}
}

func wantException(t *testing.T, what string, err error, class string) {
	t.Helper()
	if exception := (*Error)(nil); !errors.As(err, &exception) || exception.Type != class {
		t.Errorf("%s: got %v, want a %s", what, err, class)
	}
}

type point struct {
	X      int
	Label  string `krait:"label"`
	Secret string `krait:"-"`
	Next   *point
}

func TestValuesCrossBothWays(t *testing.T) {
	e := newEngine(t, "")
	for _, c := range []struct {
		value any
		repr  string
	}{
		{true, "True"}, {int8(-3), "-3"}, {uint64(1 << 63), "9223372036854775808"}, {1.5, "1.5"}, {2i, "2j"},
		{new(big.Int).Lsh(big.NewInt(1), 70), "1180591620717411303424"},
		{"é\xff", `'é\udcff'`}, {[]byte("b"), "b'b'"}, {[]string{"a"}, "['a']"}, {[2]int{1, 2}, "[1, 2]"},
		{map[string][]int{"b": {1}, "a": {}}, "{'a': [], 'b': [1]}"}, {map[[2]int]bool{{1, 2}: true}, "{(1, 2): True}"},
		{&point{X: 1, Next: &point{Label: "l"}}, "namespace(X=1, label='', Next=namespace(X=0, label='l', Next=None))"},
	} {
		must(t, e.Set("v", c.value))
		wantValue(t, e, "repr(v)", c.repr)
		back := reflect.New(reflect.TypeOf(c.value))
		if must(t, e.Get(background, "v", back.Interface())); !reflect.DeepEqual(back.Elem().Interface(), c.value) {
			t.Errorf("%s came back as %#v", c.repr, back.Elem())
		}
	}
	wantValue(t, e, "[None, 1, (2.5, 's'), bytearray(b'x'), {'k': True}, {1: 2}]",
		[]any{nil, int64(1), []any{2.5, "s"}, []byte("x"), map[string]any{"k": true}, map[any]any{int64(1): int64(2)}})
}

func TestValuesThatCannotCross(t *testing.T) {
	e := newEngine(t, "loop = []; loop.append(loop); big = 300; word = 'w'")
	ring := &point{}
	ring.Next = ring
	_, err := e.Eval(background, "loop")
	wantException(t, "a cyclic list", err, "RecursionError")
	wantException(t, "a cyclic struct", e.Set("v", ring), "RecursionError")
	wantException(t, "a channel", e.Set("v", make(chan int)), "TypeError")
	wantException(t, "300 as an int8", e.Get(background, "big", new(int8)), "OverflowError")
	wantException(t, "a str as a slice", e.Get(background, "word", new([]string)), "TypeError")
	wantException(t, "a function without an error", e.Get(background, "len", new(func())), "TypeError")
	wantException(t, "a missing global", e.Get(background, "missing", new(int)), "NameError")
	handle, err := e.Eval(background, "object()")
	must(t, err)
	wantException(t, "another engine's object", newEngine(t, "").Set("v", handle), "ValueError")
	if e.Get(background, "big", 0) == nil {
		t.Error("a destination that is no pointer was taken")
	}
}

func TestHandles(t *testing.T) {
	e := newEngine(t, `
import gc
class Account:
    dead = False
    def __init__(self): self.X = 0
    def add(self, n): self.X += n
    def __del__(self): Account.dead = True`)
	v, err := e.Call(background, "Account")
	must(t, err)
	account := v.(*Object)
	add, err := account.Attr(background, "add")
	must(t, err)
	_, err = add.(*Object).Call(background, 5)
	must(t, err)
	wantValue(t, e, "(gc.collect(), Account.dead)[1]", false)
	var p point
	if must(t, account.Decode(background, &p)); p.X != 5 {
		t.Errorf("decoded %+v", p)
	}
}

func TestHostFunctions(t *testing.T) {
	e := newEngine(t, "def attempt(f):\n try: f()\n except Exception as x: return repr(x)")
	type key struct{}
	must(t, e.SetModule("host", map[string]any{
		"add":    func(a, b float64) float64 { return a + b },
		"join":   func(sep string, parts ...string) (string, int) { return strings.Join(parts, sep), len(parts) },
		"tenant": func(ctx context.Context) any { return ctx.Value(key{}) },
		"apply":  func(f func(int) (int, error)) (int, error) { return f(20) },
		"fail":   func() error { return fs.ErrNotExist },
		"refuse": func() error { return &Error{Type: "KeyError", Message: "k"} },
		"crash":  func() { _ = []int{}[len(t.Name())] },
		"close":  e.Close,
	}))
	must(t, e.Exec(background, "from host import *"))
	wantValue(t, e, "add(1, 0.5), join('-', 'a', 'b'), apply(lambda n: apply(lambda m: m + n))", []any{1.5, []any{"a-b", int64(2)}, int64(40)})
	wantValue(t, e, "attempt(refuse), attempt(lambda: apply(lambda n: [][n]))", []any{"KeyError('k')", "IndexError('list index out of range')"})
	if v, _ := e.Eval(context.WithValue(background, key{}, "acme"), "tenant()"); v != "acme" {
		t.Errorf("the context gave %v", v)
	}
	for _, call := range []string{"add(1)", "add(1, 'x')", "add(a=1, b=2)", "join()"} {
		wantException(t, call, e.Exec(background, call), "TypeError")
	}
	if err := e.Exec(background, "fail()"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the Go error was lost: %v", err)
	}
	if err := e.Exec(background, "crash()"); !errors.As(err, new(runtime.Error)) {
		t.Errorf("the panic was lost: %v", err)
	}
	if err := e.Exec(background, "close()"); !errors.Is(err, ErrBusy) {
		t.Errorf("closing from inside gave %v", err)
	}
	wantException(t, "exit", e.Exec(background, "raise SystemExit(3)"), "SystemExit")
	_, err := Compile("bad.py", "def (")
	wantException(t, "bad source", err, "SyntaxError")
}

func TestTypedCallsDoNotAllocate(t *testing.T) {
	e := newEngine(t, "def twice(n): return double(n)")
	must(t, e.Set("double", func(n int64) int64 { return 2 * n }))
	var twice func(context.Context, int64) (int64, error)
	must(t, e.Get(background, "twice", &twice))
	if n := testing.AllocsPerRun(100, func() { _, _ = twice(t.Context(), 1000) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

// cancellations never end on their own. Each calls start once it is about to be stuck.
var cancellations = map[string]string{
	"loop":      "start()\nwhile True: pass",
	"caught":    "start()\nwhile True:\n try:\n  while True: pass\n except BaseException: caught = True\n finally: caught = True",
	"handling":  "try: 1 / 0\nexcept Exception:\n start()\n while True: pass",
	"recursion": "def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)\nstart(); fib(200)",
	"sleep":     "import time; start(); time.sleep(1e6)",
	"lock":      "import _thread; l = _thread.allocate_lock(); l.acquire(); start(); l.acquire()",
	"builtin":   "import itertools; start(); sum(itertools.count())",
	"sort":      "items = [i * 7919 % 100003 for i in range(200000)]\nstart()\nwhile True: sorted(items)",
	"slow sort": "items = [[0] * 2000 + [i * 7919 % 10007] for i in range(500)] * 2000\nstart(); items.sort()",
	"generator": "def g():\n while True: yield\nstart()\nfor _ in g(): pass",
	"nested":    "def spin():\n while True: pass\nstart()\ntry: nest(spin)\nexcept Exception: caught = True",
	"regex":     "import re; p = re.compile('(a+)+b'); start(); p.match('a' * 80)",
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
	options := []Option{WithJIT(mode)}
	if cancellation == "regex" {
		options = append(options, WithLibrary(os.DirFS(testenv.Lib(t))))
	}
	return newEngine(t, "import sys; caught = False", options...)
}

func TestCancellation(t *testing.T) {
	for name, source := range cancellations {
		t.Run(name, func(t *testing.T) {
			for _, mode := range []JITMode{JITOff, JITAuto} {
				e := engineFor(t, name, mode)
				cancelLate(t, e, source)
				wantValue(t, e, "caught, sys.exception(), sum(range(5))", []any{false, nil, int64(10)})
			}
		})
	}
}

func TestSizeLimit(t *testing.T) {
	e := newEngine(t, "n = 2 << 20", WithSizeLimit(1<<20))
	for _, source := range []string{
		"'x' * n", "bytes(n)", "[None] * n", "(1,) * n", "list(range(n))", "1 << 8 * n", "3 ** (8 * n)", "''.center(n)", "f'{1:{n}}'", "'%*d' % (n, 1)",
		"'ab'.join(['x' * 1000] * 2000)", "[*(None for _ in range(n))]",
		"s = 'x'\nwhile True: s += s", "l = [None]\nwhile True: l += l", "i = 3\nwhile True: i *= i",
	} {
		wantException(t, source, e.Exec(background, source), "MemoryError")
	}
	wantValue(t, e, "len('x' * 1000)", int64(1000))
}

func TestAccess(t *testing.T) {
	lib, folder := WithLibrary(os.DirFS(testenv.Lib(t))), t.TempDir()
	must(t, os.WriteFile(filepath.Join(folder, "local.py"), []byte("x = 1"), 0o600))
	t.Setenv("KRAIT_TEST_SECRET", "host")
	const prelude = "import os, sys, _socket, _signal; folder = sys.argv[0]"
	e := newEngine(t, prelude, lib, WithArgs(folder), WithEnv("GIVEN=1"))
	for _, source := range []string{
		"open(folder + '/local.py')", "open(folder + '/new', 'w')", "open(1, 'w', closefd=False)", "os.listdir(folder)", "os.mkdir(folder + '/d')",
		"os.write(1, b'')", "os.system('true')", "_socket.socket()", "_socket.socketpair()", "_signal.signal(_signal.SIGUSR1, print)",
	} {
		wantException(t, source, e.Exec(background, source), "PermissionError")
	}
	wantException(t, "an import from disk", e.Exec(background, "sys.path.append(folder); import local"), "ModuleNotFoundError")
	must(t, e.Exec(background, "os.environ['KRAIT_TEST_SECRET'] = 'guest'; import json, dataclasses, random, logging, datetime"))
	wantValue(t, e, "sorted(os.environ), json.dumps([1])", []any{[]any{"GIVEN", "KRAIT_TEST_SECRET"}, "[1]"})
	if os.Getenv("KRAIT_TEST_SECRET") != "host" {
		t.Error("the host's environment has changed")
	}

	e = newEngine(t, prelude, lib, WithArgs(folder), WithAccess(Files|Processes|Network|Signals))
	wantValue(t, e, `open(folder + '/local.py').read(), os.system('test -z "$KRAIT_TEST_SECRET"'), len(_socket.socketpair())`, []any{"x = 1", int64(0), int64(2)})
	for _, source := range []string{"os._exit(1)", "os.abort()", "os.chdir(folder)", "os.execv(folder, ['x'])", "os.umask(0)"} {
		wantException(t, source, e.Exec(background, source), "PermissionError")
	}
}

func TestModulesAndStreams(t *testing.T) {
	var out, errs strings.Builder
	modules := fstest.MapFS{"app/__init__.py": {}, "app/main.py": {Data: []byte("from . import util"), Mode: 0o444}, "app/util.py": {Data: []byte("print(input())")}}
	e := newEngine(t, "import sys, app.main; sys.stderr.write('e')", WithModules(modules), WithStdin(strings.NewReader("in\n")), WithStdout(&out), WithStderr(&errs))
	if out.String() != "in\n" || errs.String() != "e" {
		t.Errorf("wrote %q and %q", out.String(), errs.String())
	}
	if err := e.Exec(background, "import json"); err == nil || !strings.Contains(err.Error(), "WithLibrary") {
		t.Errorf("importing without a library gave %v", err)
	}
}

func TestCloseFreesThreadsAndFiles(t *testing.T) {
	path, before := filepath.Join(t.TempDir(), "kept"), runtime.NumGoroutine()
	e := newEngine(t, `
import sys, threading, time
file = open(sys.argv[0], 'w'); file.write('data')
def spin():
    while True: pass
for target in spin, threading.Event().wait, lambda: time.sleep(1e6):
    threading.Thread(target=target).start()`, WithLibrary(os.DirFS(testenv.Lib(t))), WithAccess(Files), WithArgs(path))
	wantValue(t, e, "threading.active_count()", int64(4))
	must(t, e.Close())
	if data, _ := os.ReadFile(path); string(data) != "data" {
		t.Errorf("the file holds %q", data)
	}
	awaitGoroutines(t, before)
	if err := e.Exec(background, "pass"); !errors.Is(err, ErrClosed) {
		t.Errorf("a closed engine gave %v", err)
	}
}

func awaitGoroutines(t *testing.T, want int) {
	t.Helper()
	for tries := 0; runtime.NumGoroutine() > want; tries++ {
		if time.Sleep(time.Millisecond); tries == 5000 {
			t.Fatalf("%d goroutines, up from %d", runtime.NumGoroutine(), want)
		}
	}
}

const hotSource = "def f(n):\n s = 0\n for i in range(n): s += i\n return s\ntotal = f(3000)"

func TestManyEnginesLeaveNothingBehind(t *testing.T) {
	program, err := Compile("hot.py", hotSource)
	must(t, err)
	cycle := func(engines int) (heap uint64, mappings int) {
		for range engines {
			e, err := New()
			must(t, err)
			must(t, e.Run(t.Context(), program))
			if jit := e.core.JIT; jit.Unavailable() == nil && jit.Stats().Compiled == 0 {
				t.Fatal("nothing was compiled")
			}
			must(t, e.Close())
		}
		var stats runtime.MemStats
		time.Sleep(2 * watchInterval) // a stopped timer may still hold its engine
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&stats)
		maps, _ := os.ReadFile("/proc/self/maps") // which only Linux has
		return stats.HeapAlloc, strings.Count(string(maps), "\n")
	}
	engines, goroutines := 10_000, runtime.NumGoroutine()
	if testing.Short() {
		engines = 500
	}
	heap, mappings := cycle(100)
	if laterHeap, laterMappings := cycle(engines); laterHeap > heap+512<<10 || laterMappings > mappings+32 {
		t.Errorf("the heap went from %d to %d bytes, and the mappings from %d to %d", heap, laterHeap, mappings, laterMappings)
	}
	awaitGoroutines(t, goroutines)
}

func TestEnginesRunInParallel(t *testing.T) {
	program, err := Compile("mixed.py", hotSource+`
import gc, math, itertools, _weakref
class A:
    def __del__(self): pass
class B(A, dict): pass
try: B().missing
except AttributeError as e: text = f"{e} {math.pi:.2f} {sorted({3, 1})} {'é' * 40}"[-3]
keep = _weakref.ref(int), type.__subclasses__(int), int.__add__.__doc__, hash(b''), gc.collect()`)
	must(t, err)
	var group sync.WaitGroup
	for range 16 {
		e := newEngine(t, "")
		group.Go(func() {
			if err := e.Run(t.Context(), program); err != nil {
				t.Error(err)
			}
			wantValue(t, e, "total, text", []any{int64(4498500), "é"})
		})
	}
	group.Wait()
}

func TestOneEngineFromManyGoroutines(t *testing.T) {
	e := newEngine(t, "count = 0\ndef bump():\n global count\n pause()\n count += 1")
	must(t, e.Set("pause", runtime.Gosched))
	var group sync.WaitGroup
	served := make([]int64, 8)
	for i := range served {
		group.Go(func() {
			for range 200 {
				if _, err := e.Call(t.Context(), "bump"); err == nil {
					served[i]++
				} else if !errors.Is(err, ErrBusy) {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	must(t, e.Set("served", served))
	wantValue(t, e, "count == sum(served) > 0", true)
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
