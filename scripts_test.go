package krait

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/krait/krait/internal/engine"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/jit"
	"github.com/krait/krait/internal/testenv"
)

// tiers are the ways in which every script must give the same output.
var tiers = []struct {
	name    string
	options jit.Options
	short   bool // it also runs under -short
}{
	{"off", jit.Options{Mode: jit.Off}, false},
	{"auto", jit.Options{Mode: jit.Auto}, true},
	{"always", jit.Options{Mode: jit.Always, Stress: jit.Stress{Verify: true}}, false},
	{"stress", jit.Options{Stress: jit.Stress{Threshold: 2, FailGuards: 1, Starve: true, Verify: true}}, true},
}

// TestLanguage runs scripts that need nothing of CPython's Lib.
func TestLanguage(t *testing.T) { runScripts(t, "testdata/lang/*.py", "", false) }

// TestLibrary runs scripts that import from Lib.
func TestLibrary(t *testing.T) {
	if testing.Short() {
		t.Skip("the library's scripts are left out of short runs")
	}
	runScripts(t, "testdata/lib/*.py", testenv.Lib(t), false)
}

// TestCases runs scripts that each break an assumption of compiled code in a hot loop.
func TestCases(t *testing.T) {
	t.Run("core", func(t *testing.T) { runScripts(t, "testdata/cases/core_*.py", "", true) })
	t.Run("lib", func(t *testing.T) { runScripts(t, "testdata/cases/lib_*.py", testenv.Lib(t), true) })
}

// BenchmarkWorkloads runs ordinary programs on both tiers. "make pgo" profiles it for Go's compiler.
func BenchmarkWorkloads(b *testing.B) {
	scripts, _ := filepath.Glob("bench/workloads/*.py")
	for _, script := range scripts {
		for _, mode := range []jit.Mode{jit.Off, jit.Auto} {
			b.Run(filepath.Base(script)+"/"+mode.String(), func(b *testing.B) {
				for b.Loop() {
					runScript(b, script, testenv.Lib(b), jit.Options{Mode: mode})
				}
			})
		}
	}
}

// runScripts compares what each script prints with CPython's output, in the .out file beside it.
// Without lib there is no library. A hot script must run as native code.
func runScripts(t *testing.T, pattern, lib string, hot bool) {
	scripts, _ := filepath.Glob(pattern)
	if len(scripts) == 0 {
		t.Fatalf("no script matches %s", pattern)
	}
	if lib == "" {
		lib = filepath.Join(t.TempDir(), "absent")
	}
	for _, script := range scripts {
		stem := strings.TrimSuffix(script, ".py")
		for _, tier := range tiers {
			if testing.Short() && !tier.short {
				continue
			}
			t.Run(filepath.Base(stem)+"/"+tier.name, func(t *testing.T) {
				t.Parallel()
				got, compiler := runScript(t, script, lib, tier.options)
				compareLines(t, got, string(read(t, stem+".out")))
				stats := compiler.Stats()
				for _, fault := range stats.Faults {
					t.Errorf("the compiler failed: %v", fault)
				}
				if hot && tier.options.Mode != jit.Off && compiler.Unavailable() == nil && stats.Entered == 0 {
					t.Error("no native code ran")
				}
			})
		}
	}
}

func runScript(t testing.TB, script, lib string, options jit.Options) (string, *jit.JIT) {
	path, err := filepath.Abs(script)
	if err != nil {
		t.Fatal(err)
	}
	var stdout, stderr bytes.Buffer
	e, err := engine.New(engine.Options{JIT: options, Config: host.Config{
		Flags: host.Flags{DontWriteBytecode: true, NoUserSite: true},
		Args:  []string{path}, MainPath: []string{filepath.Dir(path)}, Stdlib: lib,
		Stdin: strings.NewReader(""), Stdout: &stdout, Stderr: &stderr,
	}})
	if err != nil {
		t.Fatal(err)
	}
	status := e.Report(e.RunFile(path, read(t, path)))
	if !e.Close() || status != 0 {
		t.Errorf("exit status %d:\n%s", status, &stderr)
	}
	return stdout.String(), e.JIT
}

func read(t testing.TB, path string) []byte {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func compareLines(t *testing.T, got, want string) {
	const end = "\n(the end)"
	gotLines, wantLines := strings.Split(got+end, "\n"), strings.Split(want+end, "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Errorf("line %d of the output:\n got %s\nwant %s", i+1, gotLines[i], wantLines[i])
			return
		}
	}
}
