package lower_test

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/krait/krait/internal/engine"
	"github.com/krait/krait/internal/jit"
	"github.com/krait/krait/internal/native"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// TestGolden compares the register code and the SSA of each script's function f with the file
// beside it. A script's first line says what to look for there.
func TestGolden(t *testing.T) {
	if err := native.Supported(); err != nil {
		t.Skip(err)
	}
	scripts, _ := filepath.Glob("testdata/*.py")
	if len(scripts) == 0 {
		t.Fatal("no scripts")
	}
	for _, script := range scripts {
		t.Run(filepath.Base(script), func(t *testing.T) {
			got, golden := dump(t, script), strings.TrimSuffix(script, ".py")+".golden"
			if *update {
				if err := os.WriteFile(golden, got, 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if want, err := os.ReadFile(golden); err != nil || !bytes.Equal(got, want) {
				t.Errorf("the dump differs from %s (-update rewrites it):\n%s", golden, got)
			}
		})
	}
}

func dump(t *testing.T, script string) []byte {
	source, err := os.ReadFile(script)
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	e, err := engine.New(engine.Options{JIT: jit.Options{
		Dump: jit.Dump{IR: true, SSA: true, Function: "f"}, DumpTo: &out, Stress: jit.Stress{Threshold: 20, Verify: true},
	}})
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	if err := e.RunFile(script, source); err != nil {
		t.Fatal(err)
	}
	if faults := e.JIT.Stats().Faults; faults != nil {
		t.Fatal(faults)
	}
	return unstable.ReplaceAll(out.Bytes(), []byte("$1$2"))
}

// unstable matches what any change to the thread or to a file of helpers would renumber.
var unstable = regexp.MustCompile(`(Context)\+\d+|(\.func)\d+`)
