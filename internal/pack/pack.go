// Package pack joins krait's executable, the standard library and perhaps an application into one file.
//
// What is added is a zip at the executable's end, with the library under lib and the application
// under app. Each source has its .pyc, uncompressed so that importing is quick.
//
// It is part of the engine's insides and is not offered as an API.
package pack

import (
	"archive/zip"
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/krait/krait/frontend"
	"github.com/krait/krait/frontend/marshal"
	"github.com/krait/krait/frontend/parser"
	"github.com/krait/krait/internal/host"
)

// The places within the zip.
const (
	Library = "lib"
	App     = "app"
	Script  = App + "/__main__.py"
)

// The zip's comment, which ends the file, is the mark and then the size of the bare executable.
const (
	mark       = "krait-pack "
	sizeDigits = 16
)

// Open returns what is packed into an executable, or nil if nothing is.
func Open(executable string) (*zip.Reader, error) {
	file, bare, size, err := measure(executable)
	if err != nil {
		return nil, nil // an executable that cannot be read can still run
	}
	if bare == size {
		return nil, file.Close()
	}
	return zip.NewReader(file, size)
}

// HasScript reports whether what Open returned is an application, rather than nothing or only a library.
func HasScript(packed *zip.Reader) bool {
	return packed != nil && slices.ContainsFunc(packed.File, func(f *zip.File) bool { return f.Name == Script })
}

// measure opens an executable, and returns its size without and with what is packed into it.
func measure(executable string) (file *os.File, bare, size int64, err error) {
	if file, err = os.Open(executable); err != nil {
		return nil, 0, 0, err
	}
	var tail [len(mark) + sizeDigits]byte
	if size, err = file.Seek(0, io.SeekEnd); err == nil {
		_, err = file.ReadAt(tail[:], size-int64(len(tail)))
	}
	bare = size
	if digits, packed := strings.CutPrefix(string(tail[:]), mark); packed {
		bare, err = strconv.ParseInt(digits, 16, 64)
	}
	if err != nil {
		_ = file.Close() // it was only read
	}
	return file, bare, size, err
}

// Contents is the files to pack, by their names within the zip.
type Contents map[string]file

type file struct {
	from fs.FS
	name string
}

// unpacked lists what no program on krait can use of a CPython's Lib.
var unpacked = []string{"test", "site-packages", "dist-packages", "lib-dynload", "idlelib", "tkinter", "turtledemo", "turtle.py"}

// AddLibrary adds a standard library.
func (c Contents) AddLibrary(lib fs.FS) error {
	entries, err := fs.ReadDir(lib, ".")
	for _, entry := range entries {
		if name := entry.Name(); err == nil && !slices.Contains(unpacked, name) && !strings.HasPrefix(name, "config-") && !strings.HasPrefix(name, "_sysconfigdata") {
			err = c.addTree(lib, name, path.Join(Library, name))
		}
	}
	return err
}

// addTree adds a file, or a folder with all in it but caches and C extensions.
func (c Contents) addTree(from fs.FS, root, to string) error {
	return fs.WalkDir(from, root, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "__pycache__" || entry.Name() == ".git"):
			return fs.SkipDir
		}
		if info, err := fs.Stat(from, name); err == nil && info.Mode().IsRegular() && !isExtension(name) {
			c[to+name[len(root):]] = file{from, name}
		}
		return nil
	})
}

func isExtension(name string) bool { return path.Ext(name) == ".so" || path.Ext(name) == ".pyd" }

// Write writes a copy of an executable with the contents packed into it, in place of any that it
// has. The output changes in one step, or not at all.
func (c Contents) Write(executable, output string) error {
	engine, bare, _, err := measure(executable)
	if err != nil {
		return err
	}
	defer engine.Close()
	partial, err := os.CreateTemp(filepath.Dir(output), "."+filepath.Base(output)+"-")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	defer partial.Close()
	w := bufio.NewWriterSize(partial, 1<<20)
	for _, step := range []func() error{
		func() error { _, err := io.Copy(w, io.NewSectionReader(engine, 0, bare)); return err },
		func() error { return c.writeZip(w, bare) },
		w.Flush,
		func() error { return partial.Chmod(0o755) },
		partial.Close,
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return os.Rename(partial.Name(), output)
}

func (c Contents) writeZip(w io.Writer, offset int64) error {
	archive := zip.NewWriter(w)
	archive.SetOffset(offset)
	put := func(name string, content []byte) error {
		method := zip.Deflate
		if path.Ext(name) == ".pyc" {
			method = zip.Store
		}
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: method})
		if err == nil {
			_, err = entry.Write(content)
		}
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(c)) {
		content, err := fs.ReadFile(c[name].from, c[name].name)
		if err == nil {
			err = put(name, content)
		}
		if err == nil && path.Ext(name) == ".py" {
			if pyc := compiled(name, content); pyc != nil {
				err = put(host.MountedCache(name), pyc)
			}
		}
		if err != nil {
			return err
		}
	}
	if err := archive.SetComment(fmt.Sprintf("%s%0*x", mark, sizeDigits, offset)); err != nil {
		return err
	}
	return archive.Close()
}

// compiled returns a .pyc that is valid whatever its source's time. It is nil for source that does
// not compile here, which is then compiled, and any fault reported, if it is ever imported.
func compiled(name string, source []byte) []byte {
	code, err := frontend.Compile(source, frontend.Options{Options: parser.Options{File: name}})
	if err != nil {
		return nil
	}
	pyc, _ := marshal.WritePyc(marshal.Header{Flags: marshal.HashBased}, code)
	return pyc
}
