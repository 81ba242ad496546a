//go:build unix

package posix

import (
	"io/fs"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/alias"
)

// entry is DirEntry.
type entry struct {
	object.Header
	file       target
	name, path object.Value
	kind       fs.FileMode
	stats      [2]object.Value // of the entry itself, and of what it links to; Nil until asked for
}

// scanner is what scandir returns. It has read the whole folder, so it holds no descriptor.
type scanner struct {
	object.Header
	folder  target
	entries []os.DirEntry
}

var (
	entryType   = object.NewType[entry]("posix.DirEntry", object.ObjectType, 0)
	scannerType = object.NewType[scanner]("posix.ScandirIterator", object.ObjectType, 0)
)

func folderFunctions() []*object.Spec {
	return []*object.Spec{
		object.Fn1("listdir(path=None)", func(t *object.Thread, path object.Value) (object.Value, error) {
			s, err := scan(t, "listdir", path)
			names := object.NewList()
			for _, e := range s.entries {
				names.Append(s.folder.name(e.Name()))
			}
			return object.Result(names, err)
		}),
		object.Fn1("scandir(path=None)", func(t *object.Thread, path object.Value) (object.Value, error) {
			return object.Result(scan(t, "scandir", path))
		}),
	}
}

func scan(t *object.Thread, function string, path object.Value) (*scanner, error) {
	a, s := arguments{t: t, function: function}, object.New[scanner](scannerType)
	switch {
	case path.IsNone():
		s.folder = target{path: "."}
	case path.Type().Index == nil:
		s.folder = a.convert("path", path, object.Nil, "string, bytes, os.PathLike, integer or None")
	default:
		s.folder = a.pathOrFD(path, object.Nil, true)
	}
	mounted := a.inspected(s.folder)
	if a.err != nil {
		return s, a.err
	}
	if mounted != nil {
		s.entries, a.err = mounted.entries()
		return s, host.Error(t, a.err, s.folder.given)
	}
	from, name := unix.AT_FDCWD, s.folder.path
	if s.folder.isFD {
		from, name = s.folder.fd, "."
	}
	var entries []os.DirEntry
	err := host.Allocate(t, func() error {
		fd, err := unix.Openat(from, name, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		if err != nil {
			return err
		}
		folder := os.NewFile(uintptr(fd), name)
		defer folder.Close()
		entries, err = folder.ReadDir(-1)
		return err
	})
	s.entries = entries
	return s, host.Error(t, err, s.folder.given)
}

func init() {
	scannerType.Iter, scannerType.Next = object.SelfIter, nextEntry
	scannerType.Define(func(d *object.Definition) {
		finish := func(_ *object.Thread, s *scanner, _ []object.Value) (object.Value, error) {
			s.entries = nil
			return object.None, nil
		}
		d.Methods(object.Fn1("__enter__($self, /)", object.SelfIter), object.Fn2("__exit__($self, /, *args)", finish),
			object.Fn1("close($self, /)", func(t *object.Thread, s *scanner) (object.Value, error) { return finish(t, s, nil) }))
	})
	entryType.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		return object.String("<DirEntry " + t.Show(object.As[entry](self).name) + ">"), nil
	}
	entryType.Define(defineEntry)
}

func nextEntry(_ *object.Thread, self object.Value) (object.Value, error) {
	s := object.As[scanner](self)
	if len(s.entries) == 0 {
		return object.Nil, nil
	}
	found, e := s.entries[0], object.New[entry](entryType)
	s.entries = s.entries[1:]
	if e.file = (target{path: found.Name(), folder: s.folder.fd}); !s.folder.isFD {
		e.file = target{path: strings.TrimSuffix(s.folder.path, "/") + "/" + found.Name(), folder: unix.AT_FDCWD}
	}
	e.name, e.path, e.kind = s.folder.name(found.Name()), s.folder.name(e.file.path), found.Type()
	e.file.given = e.path
	return e.Value(), nil
}

func defineEntry(d *object.Definition) {
	fact := func(name string, get func(*entry) object.Value) *object.Spec {
		return object.Fn1(name+"($self, /)", func(_ *object.Thread, e *entry) (object.Value, error) { return get(e), nil })
	}
	object.Field(d, "name", func(e *entry) object.Value { return e.name })
	object.Field(d, "path", func(e *entry) object.Value { return e.path })
	d.Methods(
		fact("__fspath__", func(e *entry) object.Value { return e.path }),
		fact("is_symlink", func(e *entry) object.Value { return object.Bool(e.kind == fs.ModeSymlink) }),
		fact("is_junction", func(*entry) object.Value { return object.False }),
		kindTest("is_dir", fs.ModeDir, unix.S_IFDIR), kindTest("is_file", 0, unix.S_IFREG),
		object.Fn2("stat($self, /, *, follow_symlinks=True)", statEntry),
		object.Fn1("inode($self, /)", func(t *object.Thread, e *entry) (object.Value, error) {
			st, err := statEntry(t, e, false)
			if err != nil {
				return object.Nil, err
			}
			return statResult.Get(st, 1), nil
		}),
	)
	alias.Generic(d)
}

func statEntry(t *object.Thread, e *entry, follow bool) (st object.Value, err error) {
	known := &e.stats[0]
	if follow = follow && e.kind == fs.ModeSymlink; follow {
		known = &e.stats[1]
	}
	if known.IsNil() {
		*known, err = (&arguments{t: t}).stat(e.file, follow)
	}
	return *known, err
}

func kindTest(name string, kind fs.FileMode, format int64) *object.Spec {
	return object.Fn2(name+"($self, /, *, follow_symlinks=True)", func(t *object.Thread, e *entry, follow bool) (object.Value, error) {
		if !follow || e.kind != fs.ModeSymlink {
			return object.Bool(e.kind == kind), nil
		}
		st, err := statEntry(t, e, true)
		if object.Matches(err, object.FileNotFoundError) {
			return object.False, nil
		} else if err != nil {
			return object.Nil, err
		}
		mode, _ := statResult.Get(st, 0).Small()
		return object.Bool(mode&unix.S_IFMT == format), nil
	})
}
