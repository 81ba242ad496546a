//go:build unix

package main

import (
	"bytes"
	"os"
	"testing"

	"github.com/krait/krait/internal/testenv"
)

func TestPack(t *testing.T) {
	lib := testenv.Lib(t)
	folder := project(t, map[string]string{
		"main.py": "import importlib.resources, json, os, re, sys\nfrom pkg import a\ntry: import absent\nexcept ImportError: pass\n" +
			"print(json.dumps(sys.argv[1:]), re.sub('a', 'b', a.text), __import__('plug' + 'in').x, open(os.path.dirname(__file__) + '/data/d.txt').read(),\n" +
			"  importlib.resources.files('pkg').joinpath('r.txt').read_text())\na.fail()",
		"pkg/__init__.py": "", "pkg/a.py": "from .b import text\ndef fail(): raise KeyError(7)", "pkg/b.py": "text = 'aa'", "pkg/r.txt": "resource",
		"plugin.py": "x = 3", "data/d.txt": "data",
		"bad.py": "import absent, fast, ssl", "fast.cpython-313-x86_64-linux-gnu.so": "",
	})
	report, err := kraitIn(t, folder, lib, "--pack", "main.py", "-o", "app", "--include", "plugin", "--include=data").CombinedOutput()
	if err != nil || string(report) != "krait: warning: main.py: no module named absent\n" {
		t.Fatalf("packing gave %v and %q", err, report)
	}
	report, err = kraitIn(t, folder, lib, "--pack", "bad.py", "-o", "app").CombinedOutput()
	for _, want := range []string{"bad.py: no module named absent", "fast is a C extension", "ssl.py: krait does not have the module _ssl"} {
		if err == nil || !bytes.Contains(report, []byte(want)) {
			t.Errorf("packing gave %v and %q, want %q", err, report, want)
		}
	}
	// The failure has left the first app, which needs nothing around it.
	elsewhere := t.TempDir()
	check(t, os.Rename(folder+"/app", elsewhere+"/app"))
	check(t, os.RemoveAll(folder))
	app := kraitIn(t, elsewhere, "", "--help", "-c")
	app.Path = elsewhere + "/app"
	output, _ := app.CombinedOutput()
	if !bytes.HasPrefix(output, []byte(`["--help", "-c"] bb 3 data resource`)) || !bytes.Contains(output, []byte("    def fail(): raise KeyError(7)\n")) {
		t.Errorf("the app printed %s", output)
	}
}

const selfAwareScript = `import multiprocessing, os, pathlib, pkgutil, shutil, subprocess, sys, venv, zipimport
from ctypes import c_long, sizeof
def square(x): return x * x
if __name__ == "__main__":
    data = pathlib.Path(__file__).resolve().parent / "data"
    print([p.name for p in data.iterdir()], (data / "d.txt").stat().st_size, (data / "e").exists(), os.access(data, os.W_OK))
    print(os.listdir(shutil.copytree(data, "copy")))
    with multiprocessing.Pool(1) as pool:
        print(pool.map(square, [2, 3]))
    print(subprocess.check_output([sys.executable, "-c", "print(7)"]))
    venv.create("env", symlinks=True)
    print(os.path.exists("env/bin/activate"))
`

func TestPackedScriptSeesItsFilesAndStartsPython(t *testing.T) {
	folder := project(t, map[string]string{"main.py": selfAwareScript, "data/d.txt": "four"})
	if report, err := kraitIn(t, folder, testenv.Lib(t), "--pack", "main.py", "-o", "app", "--include", "data").CombinedOutput(); err != nil {
		t.Fatalf("packing gave %v and %s", err, report)
	}
	app := kraitIn(t, t.TempDir(), "")
	app.Path = folder + "/app"
	if got, err := app.CombinedOutput(); string(got) != "['d.txt'] 4 False False\n['d.txt']\n[4, 9]\nb'7\\n'\nTrue\n" {
		t.Errorf("the app gave %v and %s", err, got)
	}
}
