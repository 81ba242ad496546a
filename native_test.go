package krait

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/pprof"
	"runtime/trace"
	"strings"
	"testing"

	"github.com/krait/krait/internal/jit"
	"github.com/krait/krait/internal/native"
	"github.com/krait/krait/lower"
)

// eager compiles after two calls or passes.
var eager = jit.Options{Stress: jit.Stress{Threshold: 2}}

func needNative(t *testing.T) {
	if err := native.Supported(); err != nil {
		t.Skip(err)
	}
}

// checkSource runs a program without the library, and returns what the JIT did.
func checkSource(t *testing.T, source, want string) jit.Stats {
	t.Helper()
	dir := t.TempDir()
	script := filepath.Join(dir, "script.py")
	if err := os.WriteFile(script, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	got, compiler := runScript(t, script, filepath.Join(dir, "absent"), eager)
	compareLines(t, got, want)
	stats := compiler.Stats()
	for _, fault := range stats.Faults {
		t.Errorf("the compiler failed: %v", fault)
	}
	return stats
}

// The profiler's signals arrive in native code, and the tracer walks frame pointers, while several
// engines compile at once.
func TestCasesWhileProfiledAndTraced(t *testing.T) {
	needNative(t)
	// Either fails only if the test binary's flags have started it already.
	if pprof.StartCPUProfile(io.Discard) == nil {
		t.Cleanup(pprof.StopCPUProfile)
	}
	if trace.Start(io.Discard) == nil {
		t.Cleanup(trace.Stop)
	}
	scripts, _ := filepath.Glob("testdata/cases/core_*.py")
	for i, script := range scripts {
		if testing.Short() && i%8 != 0 {
			continue
		}
		t.Run(filepath.Base(script), func(t *testing.T) {
			t.Parallel()
			got, _ := runScript(t, script, filepath.Join(t.TempDir(), "absent"), jit.Options{})
			compareLines(t, got, string(read(t, strings.TrimSuffix(script, "py")+"out")))
		})
	}
}

func TestFunctionsWithManyBranches(t *testing.T) {
	needNative(t)
	// A branch takes two instructions, so the first function is just within the limit.
	for branches, compiles := range map[int]bool{lower.MaxInstructions/2 - 10: true, 20_000: false} {
		if testing.Short() && compiles {
			branches /= 4
		}
		var source strings.Builder
		source.WriteString("def f(x):\n n = 0\n")
		want := 0
		for i := range branches {
			fmt.Fprintf(&source, " if x > %d: n += %d\n", i, i%7)
			want += i % 7
		}
		source.WriteString(" return n\n")
		source.WriteString(strings.Repeat("f(10**6)\n", 5) + "print(f(10**6), f(3), f(2.5))\n")
		stats := checkSource(t, source.String(), fmt.Sprintln(want, 3, 3))
		if (stats.Entered > 0) != compiles {
			t.Errorf("with %d branches, native code was entered %d times", branches, stats.Entered)
		}
	}
}

func TestCodeMemoryIsBounded(t *testing.T) {
	needNative(t)
	if testing.Short() {
		t.Skip("it takes thousands of compilations")
	}
	const functions, bound = 50_000, 33 << 20 // a page for each would be more
	stats := checkSource(t, fmt.Sprintf(`
total = 0
for i in range(%d):
    scope = {}
    exec(f"def f(x): return x + {i}", scope)
    total += max(map(scope["f"], range(5)))
print(total)
`, functions), fmt.Sprintln(functions*(functions-1)/2+4*functions))
	if stats.Compiled < functions || stats.CodeBytes > bound {
		t.Errorf("%d compilations hold %d bytes", stats.Compiled, stats.CodeBytes)
	}
}

// faulty makes the back end panic as it shows its work.
type faulty struct{}

func (faulty) Write([]byte) (int, error) { panic("planted") }

func TestCompilerFaultLeavesFunctionInterpreted(t *testing.T) {
	needNative(t)
	script, options := filepath.Join(t.TempDir(), "script.py"), eager
	must(t, os.WriteFile(script, []byte("def f(x): return x + 1\ndef g(x): return x * 2\nprint(sum(map(g, map(f, range(100)))))"), 0o600))
	options.Dump, options.DumpTo = jit.Dump{SSA: true, Function: "f"}, faulty{}
	got, compiler := runScript(t, script, filepath.Join(t.TempDir(), "absent"), options)
	compareLines(t, got, "10100\n")
	if stats := compiler.Stats(); len(stats.Faults) != 1 || !strings.Contains(stats.Faults[0].Error(), "planted") || stats.Compiled != 1 {
		t.Errorf("got %+v, want one fault for f, and g compiled", stats)
	}
}
