package stdlib

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// isolate gives the test a home and a cache of its own, with no Python in reach.
func isolate(t *testing.T) string {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "PATH", "PYENV_ROOT", "UV_PYTHON_INSTALL_DIR"} {
		t.Setenv(name, home)
	}
	t.Setenv("VIRTUAL_ENV", "")
	t.Setenv("CONDA_PREFIX", "")
	return home
}

func write(t *testing.T, path, content string) {
	check(t, os.MkdirAll(filepath.Dir(path), 0o777))
	check(t, os.WriteFile(path, []byte(content), 0o777))
}

// install makes the outline of a Python 3.13, and returns its Lib.
func install(t *testing.T, prefix string) string {
	lib := filepath.Join(prefix, "lib", FolderName)
	for _, path := range []string{filepath.Join(prefix, "bin", FolderName), filepath.Join(lib, landmark), filepath.Join(lib, "_opcode_metadata.py")} {
		write(t, path, "")
	}
	return lib
}

func TestSearchOrder(t *testing.T) {
	home, err := filepath.EvalSymlinks(isolate(t))
	check(t, err)
	expect := func(path, want string) *Library {
		t.Helper()
		lib, err := Find(path, "")
		if check(t, err); !strings.HasSuffix(lib.Path, strings.TrimPrefix(want, home)) {
			t.Errorf("found %s, want %s", lib.Path, want)
		}
		return lib
	}
	install(t, home+"/versions/3.13.9")
	expect("", install(t, home+"/versions/3.13.11"))
	t.Setenv("PATH", home+"/on-path/bin")
	expect("", install(t, home+"/on-path"))
	t.Setenv("CONDA_PREFIX", home+"/conda")
	expect("", install(t, home+"/conda"))
	t.Setenv("VIRTUAL_ENV", home+"/venv")
	write(t, home+"/venv/pyvenv.cfg", "home = "+home+"/base/bin\r\n")
	write(t, home+"/venv/lib/python3.13/site-packages/a.py", "")
	if lib := expect("", install(t, home+"/base")); lib.Environment != home+"/venv" || lib.Prefix != home+"/base" {
		t.Errorf("environment %s over %s", lib.Environment, lib.Prefix)
	}
	named := install(t, home+"/named")
	expect(named, named)
}

func TestRefusals(t *testing.T) {
	home := isolate(t)
	install(t, home+"/versions/3.13.0") // a named library is never passed over for this one
	write(t, filepath.Join(home, "old", landmark), "#     Python 3.11a7 3494\n#     Python 3.12b1 3531 (x)\n#     Python 3.13 will start with 3550\n")
	write(t, home+"/text", "no zip")
	for path, want := range map[string]string{"old": "of Python 3.12, not of 3.13", "absent": "does not exist", "text": "neither", "versions": "is not a Python"} {
		if _, err := Find(filepath.Join(home, path), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}

func TestInstall(t *testing.T) {
	home := isolate(t)
	var archive bytes.Buffer
	compressed := gzip.NewWriter(&archive)
	files := tar.NewWriter(compressed)
	for _, name := range []string{"LICENSE", "Lib/" + landmark, "Lib/_opcode_metadata.py", "Lib/../../escaped", "Python/ceval.c"} {
		check(t, files.WriteHeader(&tar.Header{Name: "Python-3.13.0/" + name, Typeflag: tar.TypeReg}))
	}
	check(t, files.Close())
	check(t, compressed.Close())
	sum := sha256.Sum256(archive.Bytes())
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/whole":
			_, _ = w.Write(archive.Bytes())
		case "/cut":
			_, _ = w.Write(archive.Bytes()[:50])
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	at := func(path string) Release { return Release{server.URL + path, hex.EncodeToString(sum[:])} }
	target, err := cachePath()
	check(t, err)

	for path, want := range map[string]string{"/cut": "SHA-256", "/absent": "404"} {
		if _, err := at(path).Install(t.Context(), "", io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
		if _, err := os.Stat(target); err == nil {
			t.Errorf("%s: a failure has left a library", path)
		}
	}
	write(t, home+"/local.tgz", archive.String())
	for _, local := range []string{"", home + "/local.tgz"} {
		write(t, filepath.Join(target, "damaged"), "")
		var progress strings.Builder
		_, err := at("/whole").Install(t.Context(), local, &progress)
		if check(t, err); strings.Contains(progress.String(), "####]") != (local == "") {
			t.Errorf("progress %q", progress.String())
		}
		beside, _ := filepath.Glob(filepath.Dir(target) + "/*")
		within, _ := filepath.Glob(target + "/*")
		if _, err := Open(target); err != nil || len(beside) != 1 || len(within) != 3 {
			t.Errorf("installed %v among %v: %v", within, beside, err)
		}
		check(t, os.RemoveAll(target))
	}
}
