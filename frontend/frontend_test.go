package frontend_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/krait/krait/frontend"
	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/frontend/constant"
	"github.com/krait/krait/frontend/diag"
	"github.com/krait/krait/frontend/marshal"
	"github.com/krait/krait/frontend/parser"
	"github.com/krait/krait/frontend/unparse"
	"github.com/krait/krait/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite the golden listing")

func compileFile(t *testing.T, path string, optimize int) *bytecode.Code {
	t.Helper()
	src, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	code, err := frontend.Compile(src, frontend.Options{Options: parser.Options{File: path}, Optimize: optimize})
	if err != nil {
		t.Fatal(err)
	}
	return code
}

// flatten lists a code object and all those within it.
func flatten(code *bytecode.Code) []*bytecode.Code {
	all := []*bytecode.Code{code}
	for _, v := range code.Consts {
		if inner, ok := v.(*bytecode.Code); ok {
			all = append(all, flatten(inner)...)
		}
	}
	return all
}

func TestCodeEqualsCPythons(t *testing.T) {
	paths := []string{"testdata/constructs.py", "testdata/annotations.py"}
	for _, name := range strings.Fields("argparse asyncio/base_events calendar dataclasses enum pydoc tarfile typing") {
		paths = append(paths, filepath.Join(testenv.Lib(t), name+".py"))
	}
	const dump = `import marshal, sys
codes = [compile(open(p, "rb").read(), p, "exec", optimize=i % 3) for i, p in enumerate(sys.argv[1:])]
marshal.dump(tuple(codes), sys.stdout.buffer)`
	paths = append(paths, paths[0], paths[0])
	data, err := exec.Command(testenv.CPython(t), append([]string{"-c", dump}, paths...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	codes, err := marshal.Load(data)
	if err != nil {
		t.Fatal(err)
	}
	for i, path := range paths {
		want, got := flatten(codes.(constant.Tuple)[i].(*bytecode.Code)), flatten(compileFile(t, path, i%3))
		if len(got) != len(want) {
			t.Fatalf("%s: %d code objects, want %d", path, len(got), len(want))
		}
		for j, w := range slices.Backward(want) {
			if g := got[j]; !g.Equal(w) || g.QualName != w.QualName || g.StackSize != w.StackSize || !slices.Equal(g.LocalsPlusKinds, w.LocalsPlusKinds) {
				t.Fatalf("%s: %s differs\ngot:\n%s\nwant:\n%s", path, w.QualName, unparse.Disassemble(g), unparse.Disassemble(w))
			}
		}
	}
}

func TestListing(t *testing.T) {
	const golden = "testdata/constructs.txt"
	var listing strings.Builder
	for _, code := range flatten(compileFile(t, "testdata/constructs.py", 0)) {
		fmt.Fprintf(&listing, "%s:\n%s", code.QualName, unparse.Disassemble(code))
	}
	if *update {
		if err := os.WriteFile(golden, []byte(listing.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if want, _ := os.ReadFile(golden); listing.String() != string(want) {
		t.Errorf("the listing differs from %s: run with -update and review the change", golden)
	}
}

func TestDiagnostics(t *testing.T) {
	table, err := os.ReadFile("testdata/diagnostics.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		quoted, want, _ := strings.Cut(row, "\t")
		src, _ := strconv.Unquote(quoted)
		got := "accepted"
		_, err := frontend.Compile([]byte(src), frontend.Options{Options: parser.Options{File: "<test>", Warn: func(w diag.Warning) error {
			got = fmt.Sprintf("warning %d: %s", w.Line, w.Msg)
			return nil
		}}})
		if e := (*diag.Error)(nil); errors.As(err, &e) {
			got = fmt.Sprintf("%d:%d-%d:%d %s", e.Line, e.Offset, e.EndLine, e.EndOffset, e.Msg)
			got = strings.Replace(got, strconv.Itoa(diag.NoOffset), "None", 1)
		}
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", quoted, got, want)
		}
	}
}

func TestLongChainsAreRefusedOnlyPastTheLimit(t *testing.T) {
	for _, link := range []string{"+a", ".a", "()", "[0]"} {
		for length, refused := range map[int]bool{diag.MaxDepth * 8 / 10: false, diag.MaxDepth + 1: true} {
			_, err := frontend.Compile([]byte("a"+strings.Repeat(link, length)), frontend.Options{})
			if e := (*diag.Error)(nil); refused != (errors.As(err, &e) && e.Class == diag.RecursionError) || !refused && err != nil {
				t.Errorf("%d times %q: %v", length, link, err)
			}
		}
	}
}

// Whatever compiles must decode.
func FuzzCompile(f *testing.F) {
	for _, path := range []string{"testdata/constructs.py", "testdata/annotations.py"} {
		src, _ := os.ReadFile(path)
		for part := range strings.SplitSeq(string(src), "\n\n\n") {
			f.Add(part)
		}
	}
	f.Fuzz(func(t *testing.T, src string) {
		top, err := frontend.Compile([]byte(src), frontend.Options{})
		if err != nil {
			return
		}
		for _, code := range flatten(top) {
			_, instructionsErr := code.Instructions()
			_, handlersErr := code.Handlers()
			if err := errors.Join(instructionsErr, handlersErr, code.CheckShape()); err != nil {
				t.Error(err)
			}
		}
	})
}
