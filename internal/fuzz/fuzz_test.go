package fuzz

import (
	"log"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/krait/krait/internal/testenv"
)

// The test binary is its own engine.
func TestMain(m *testing.M) {
	if len(os.Args) != 3 || os.Args[1] != "serve" {
		m.Run()
	} else if err := Serve(os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func tier(name string) Engine { return Engine{os.Args[0], "serve", name} }

func check(t *testing.T, first uint64, count int, engines ...Engine) []*Mismatch {
	found, err := Check(engines, first, count)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestASeedGivesOneProgram(t *testing.T) {
	first := Generate(7)
	if other, again := Generate(8), Generate(7); first != again || first == other {
		t.Error("programs do not follow their seeds")
	}
}

func TestTiersAgree(t *testing.T) {
	for _, m := range check(t, 1, 50, tier("off"), tier("auto"), tier("always"), tier("eager"), tier("stressed")) {
		t.Error(m.Report())
	}
}

func TestCPythonAgrees(t *testing.T) {
	for _, m := range check(t, 101, 50, Engine{testenv.CPython(t)}, tier("eager")) {
		t.Error(m.Report())
	}
}

func TestAFaultIsFoundAndShrunk(t *testing.T) {
	faulty := Engine{testenv.CPython(t), "-Sc", "import sys; exec(sys.stdin.read().replace(' ^ ', ' | '))"}
	found := check(t, 1, 80, tier("off"), faulty)
	if len(found) == 0 {
		t.Fatal("the fault was not found")
	}
	m := slices.MinFunc(found, func(a, b *Mismatch) int { return len(a.Program) - len(b.Program) })
	size := len(m.Program)
	if err := m.Shrink(time.Minute); err != nil || len(m.Program) > size/2 || !strings.Contains(m.Program, " ^ ") {
		t.Errorf("%v: %d bytes shrank to\n%s", err, size, m.Program)
	}
}

func TestACrashSpoilsOnlyItsOwnProgram(t *testing.T) {
	results, err := tier("off").Run([]string{"out = 1", "sys.exit(3)", "out = 2"})
	if err != nil || !strings.HasPrefix(results[1], died) || !strings.HasSuffix(results[2], " 2") {
		t.Errorf("got %q, %v", results, err)
	}
}
