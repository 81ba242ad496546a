package fuzz

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/krait/krait/internal/testenv"
)

func TestASeedGivesOneProgram(t *testing.T) {
	first := Generate(7)
	if other, again := Generate(8), Generate(7); first != again || first == other {
		t.Error("programs do not follow their seeds")
	}
}

func TestEngines(t *testing.T) {
	krait := filepath.Join(t.TempDir(), "krait.exe")
	if out, err := exec.Command("go", "build", "-o", krait, "../../cmd/krait").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	interpreter := Engine{krait, "--jit=off"}
	check := func(t *testing.T, first uint64, count int, engines ...Engine) []*Mismatch {
		found, err := Check(engines, first, count)
		if err != nil {
			t.Fatal(err)
		}
		return found
	}

	t.Run("tiers agree", func(t *testing.T) {
		for _, m := range check(t, 1, 100, interpreter, Engine{krait, "--jit=auto"}, Engine{krait, "--jit=always"}) {
			t.Error(m.Report())
		}
	})
	t.Run("CPython agrees", func(t *testing.T) {
		for _, m := range check(t, 101, 60, Engine{testenv.CPython(t)}, interpreter) {
			t.Error(m.Report())
		}
	})
	t.Run("a fault is found and shrunk", func(t *testing.T) {
		faulty := Engine{krait, "--jit=off", "-c", "import sys; exec(sys.stdin.read().replace(' ^ ', ' | '))"}
		found := check(t, 1, 15, interpreter, faulty)
		if len(found) == 0 {
			t.Fatal("the fault was not found")
		}
		m := found[0]
		size := len(m.Program)
		if err := m.Shrink(time.Minute); err != nil || len(m.Program) > size/3 || !strings.Contains(m.Program, " ^ ") {
			t.Errorf("%v: %d bytes shrank to\n%s", err, size, m.Program)
		}
	})
	t.Run("a crash spoils only its own program", func(t *testing.T) {
		results, err := interpreter.Run([]string{"out = 1", "sys.exit(3)", "out = 2"})
		if err != nil || !strings.HasPrefix(results[1], died) || !strings.HasSuffix(results[2], " 2") {
			t.Errorf("got %q, %v", results, err)
		}
	})
}
