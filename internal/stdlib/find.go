// Package stdlib finds and installs the Python half of the standard library, CPython 3.13's Lib.
//
// It is part of the engine's insides and is not offered as an API.
package stdlib

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Library is a copy of Lib.
type Library struct {
	Path  string // of the folder or the zip
	Files fs.FS
	IsZip bool
	// Prefix is the root of the installation, and Environment that of the active venv, or Prefix.
	Prefix, Environment string
}

// ErrNotFound says that there is no library, and how to get one.
var ErrNotFound = errors.New("krait found no Python 3.13 standard library; `krait --install-stdlib` downloads one")

const (
	// FolderName is what Lib is called under the lib folder of an installation.
	FolderName = "python3.13"
	// landmark is a file that every Lib has, and no site-packages.
	landmark = "importlib/_bootstrap_external.py"
)

// Find returns the library at path or, if that is empty, the first in the usual places. It starts no
// process. executable is krait's own path, which may be in a venv.
func Find(path, executable string) (*Library, error) {
	environment, home := activeEnvironment(executable)
	var lib *Library
	err := ErrNotFound
	if path != "" {
		if lib, err = Open(path); err != nil {
			return nil, fmt.Errorf("KRAIT_STDLIB names %s, which %w; `krait --install-stdlib` downloads one to use with the variable unset", path, err)
		}
	} else {
		for candidate := range candidates(home) {
			if lib, _ = Open(candidate); lib != nil {
				break
			}
		}
	}
	if lib == nil {
		return nil, err
	}
	lib.enter(environment, executable)
	return lib, nil
}

// In returns the library among files, which are shown as being at path.
func In(files fs.FS, path, executable string) (*Library, error) {
	prefix := filepath.Dir(path)
	lib, err := (&Library{Path: path, Prefix: prefix, Environment: prefix}).checked(files)
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	environment, _ := activeEnvironment(executable)
	lib.enter(environment, executable)
	return lib, nil
}

// enter makes a venv of 3.13 the library's environment, unless it holds krait, as site then does that.
func (lib *Library) enter(environment, executable string) {
	if _, err := os.Stat(filepath.Join(environment, "lib", FolderName)); environment != "" && err == nil && environment != filepath.Dir(filepath.Dir(executable)) {
		lib.Environment = environment
	}
}

// Open returns the library in a folder or a zip. Its error is a predicate about path.
func Open(path string) (*Library, error) {
	path, _ = filepath.Abs(path) // a failure shows when the path is used
	info, err := os.Stat(path)
	if err != nil {
		return nil, errors.New("does not exist, so there is no standard library")
	}
	lib, files := &Library{Path: path, Prefix: filepath.Dir(path)}, os.DirFS(path)
	if filepath.Base(lib.Prefix) == "lib" || filepath.Base(lib.Prefix) == "lib64" {
		lib.Prefix = filepath.Dir(lib.Prefix)
	}
	lib.Environment = lib.Prefix
	if !info.IsDir() {
		archive, err := zip.OpenReader(path)
		if err != nil {
			return nil, errors.New("is neither a folder nor a zip with the standard library")
		}
		lib.IsZip, files = true, archive
	}
	return lib.checked(files)
}

// checked tells a Lib's version by what it has. That takes no reading when the version is right.
func (lib *Library) checked(files fs.FS) (*Library, error) {
	has := func(name string) bool {
		_, err := fs.Stat(files, name)
		return err == nil
	}
	switch {
	case !has(landmark):
		return nil, errors.New("is not a Python standard library")
	case has("_opcode_metadata.py") && !has("annotationlib.py"):
		lib.Files = files
		return lib, nil
	}
	return nil, fmt.Errorf("is the standard library of %s, not of 3.13", versionOf(files))
}

// versionOf returns the newest version that a Lib's history of bytecode formats mentions.
func versionOf(files fs.FS) string {
	if _, err := fs.Stat(files, "annotationlib.py"); err == nil {
		return "Python 3.14 or later"
	}
	source, _ := fs.ReadFile(files, landmark)
	version := "another Python"
	for line := range bytes.Lines(source) {
		var minor int
		if words := strings.Fields(string(line)); len(words) > 3 && words[0] == "#" && words[1] == "Python" && words[3] != "will" {
			if _, err := fmt.Sscanf(words[2], "3.%d", &minor); err == nil {
				version = fmt.Sprintf("Python 3.%d", minor)
			}
		}
	}
	return version
}

// activeEnvironment returns the venv that holds krait or is active, and the folder of its Python.
func activeEnvironment(executable string) (root, home string) {
	for _, root := range []string{filepath.Dir(filepath.Dir(executable)), os.Getenv("VIRTUAL_ENV")} {
		if root == "" || root == "." {
			continue
		}
		settings, err := os.ReadFile(filepath.Join(root, "pyvenv.cfg"))
		if err != nil {
			continue
		}
		for line := range strings.Lines(string(settings)) {
			if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "home" {
				home = strings.TrimSpace(value)
			}
		}
		return root, home
	}
	return "", ""
}

// candidates yields the places to look in, best first. home is the folder of a venv's Python, or empty.
func candidates(home string) iter.Seq[string] {
	return func(yield func(string) bool) {
		under := func(prefix string) bool {
			return yield(filepath.Join(prefix, "lib", FolderName)) && yield(filepath.Join(prefix, "lib64", FolderName))
		}
		programs := filepath.SplitList(os.Getenv("PATH"))
		if conda := os.Getenv("CONDA_PREFIX"); conda != "" {
			programs = slices.Insert(programs, 0, filepath.Join(conda, "bin"))
		}
		if home != "" {
			programs = slices.Insert(programs, 0, home)
		}
		for _, folder := range programs {
			if _, err := os.Lstat(filepath.Join(folder, FolderName)); err != nil || !filepath.IsAbs(folder) {
				continue
			}
			if python, err := filepath.EvalSymlinks(filepath.Join(folder, FolderName)); err == nil && !under(filepath.Dir(filepath.Dir(python))) {
				return
			}
		}
		for _, pattern := range usualPrefixes() {
			prefixes, _ := filepath.Glob(pattern) // a home with odd characters just matches nothing
			slices.SortFunc(prefixes, newestFirst)
			for _, prefix := range prefixes {
				if !under(prefix) {
					return
				}
			}
		}
		if cached, err := cachePath(); err == nil {
			yield(cached)
		}
	}
}

func usualPrefixes() []string {
	home, _ := os.UserHomeDir()
	from := func(variable, fallback string) string {
		if folder := os.Getenv(variable); folder != "" {
			return folder
		}
		return filepath.Join(home, fallback)
	}
	const framework = "Frameworks/Python.framework/Versions/3.13"
	return []string{
		filepath.Join(from("PYENV_ROOT", ".pyenv"), "versions", "3.13*"),
		filepath.Join(from("UV_PYTHON_INSTALL_DIR", ".local/share/uv/python"), "cpython-3.13*"),
		"/opt/homebrew/" + framework, "/usr/local/" + framework, "/Library/" + framework,
		"/home/linuxbrew/.linuxbrew/opt/python@3.13", "/usr/local", "/usr",
	}
}

// newestFirst orders paths that differ only in a patch number.
func newestFirst(a, b string) int {
	if len(a) != len(b) {
		return len(b) - len(a)
	}
	return strings.Compare(b, a)
}

// cachePath returns where Install puts the library.
func cachePath() (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "krait", "lib", FolderName), err
}
