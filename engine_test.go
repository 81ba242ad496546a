package krait

import (
	"context"
	"errors"
	"io/fs"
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
		"add":       func(a, b float64) float64 { return a + b },
		"join":      func(sep string, parts ...string) (string, int) { return strings.Join(parts, sep), len(parts) },
		"tenant":    func(ctx context.Context) any { return ctx.Value(key{}) },
		"apply":     func(f func(int) (int, error)) (int, error) { return f(20) },
		"fail":      func() error { return fs.ErrNotExist },
		"refuse":    func() error { return &Error{Type: "KeyError", Message: "k"} },
		"crash":     func() { _ = []int{}[len(t.Name())] },
		"typed_nil": func() error { return (*Error)(nil) },
		"close":     e.Close,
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
	if err := e.Exec(background, "try: fail()\nexcept RuntimeError as x: raise KeyError from x"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the cause was lost: %v", err)
	}
	wantException(t, "a nil *Error", e.Exec(background, "typed_nil()"), "RuntimeError")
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

type brokenStream struct{}

func (brokenStream) Read([]byte) (int, error)  { panic("broken") }
func (brokenStream) Write([]byte) (int, error) { panic("broken") }

func TestStreamsThatPanic(t *testing.T) {
	e := newEngine(t, "", WithStdin(brokenStream{}), WithStdout(brokenStream{}))
	for _, source := range []string{"input()", "print()"} {
		if err := e.Exec(background, source); err == nil || !strings.Contains(err.Error(), "broken") {
			t.Errorf("%s gave %v", source, err)
		}
	}
}

func TestThreadsShareAWriter(t *testing.T) {
	var out strings.Builder
	newEngine(t, `
import _thread, sys
def write(stream):
    for _ in range(500): stream.write('x')
for thread in [_thread.start_joinable_thread(lambda s=s: write(s)) for s in (sys.stdout, sys.stderr) * 2]: thread.join()`, WithStdout(&out), WithStderr(&out))
	if out.Len() != 2000 {
		t.Errorf("%d bytes were written", out.Len())
	}
}

func TestBadOptions(t *testing.T) {
	for i, option := range []Option{WithJIT(-1), WithLibrary(nil), WithModules(nil), WithAccess(Signals << 1), WithSizeLimit(0), WithEnv("NAME")} {
		if _, err := New(nil, option); err == nil {
			t.Errorf("option %d was taken", i)
		}
	}
}

func TestEnginesDoNotSeeEachOther(t *testing.T) {
	newEngine(t, "import sys, builtins; builtins.abs = len.__module__ = sys.implementation.name = sys.maxsize = sys.exit.__module__ = None")
	wantValue(t, newEngine(t, "import sys"), "abs(-1), len.__module__, sys.implementation.name, sys.maxsize > 0, sys.exit.__self__ is sys",
		[]any{int64(1), "builtins", "krait", true, true})
}

func TestUseAfterClose(t *testing.T) {
	e := newEngine(t, "import _thread")
	waiting := make(chan struct{})
	must(t, e.Set("wait", func(ctx context.Context) { close(waiting); <-ctx.Done() }))
	var typed func(context.Context, int) (int, error)
	var reflected func(int8) (int8, error)
	var handle *Object
	for _, dst := range []any{&typed, &reflected, &handle} {
		must(t, e.Get(background, "abs", dst))
	}
	must(t, e.Exec(background, "_thread.start_new_thread(wait, ())"))
	<-waiting
	must(t, e.Close())
	failure := func(_ any, err error) error { return err }
	for i, err := range []error{failure(typed(background, 1)), failure(reflected(1)), failure(handle.Call(background)), e.Set("x", 1), e.SetModule("m", nil)} {
		if !errors.Is(err, ErrClosed) {
			t.Errorf("use %d gave %v", i, err)
		}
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
		time.Sleep(2 * watchDelay) // a stopped timer may still hold its engine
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
