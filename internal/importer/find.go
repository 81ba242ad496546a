package importer

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/stdlib"
)

// place is where a module was found.
type place struct {
	kind      placeKind
	file      string       // of a sourceModule
	locations object.Value // __path__, or Nil for a module that is no package
	spec      object.Value // of a foreignModule
}

type placeKind uint8

const (
	nowhere placeKind = iota
	builtinModule
	frozenModule
	sourceModule
	namespacePackage
	foreignModule // a finder has given a spec
	unknown       // only importlib can tell
)

func (p place) origin() object.Value {
	switch p.kind {
	case builtinModule:
		return object.String("built-in")
	case frozenModule:
		return object.String("frozen")
	case sourceModule:
		return host.Decode(p.file)
	}
	return object.None
}

func (p place) packageOf(name string) string {
	if p.locations.IsNil() {
		name, _ = split(name)
	}
	return name
}

// mounted reports whether a package starts in a mount, where importlib may not find it.
func (p place) mounted(t *object.Thread) bool {
	mount, _ := host.ConfigOf(t).Mounted(p.locations.List().At(0).Str().String())
	return mount != nil
}

// unshadowed lists the modules that CPython has within it or has imported before any script runs, so
// that no file of the same name can take their place.
const unshadowed = " abc codecs encodings io os site stat _collections_abc _sitebuiltins genericpath ntpath posixpath runpy zipimport "

func isUnshadowed(name string) bool { return strings.Contains(unshadowed, " "+name+" ") }

// find looks for a module in path, its package's __path__, or None.
func (im *importer) find(t *object.Thread, name string, path object.Value) (p place, err error) {
	if !im.booted() {
		if p, err = im.findBare(t, name, path); err != nil || p.kind == builtinModule || p.kind == sourceModule {
			return p, err
		}
		if err := im.boot(t); err != nil {
			return p, err
		}
		if module := t.Engine.Modules.GetString(name); !module.IsNil() {
			return place{}, nil // booting has imported it, as load will see
		}
	}
	if im.booted() {
		p, err = im.findOnMetaPath(t, name, path)
	}
	if err == nil && (p.kind == nowhere || p.kind == unknown) {
		err = im.explainAbsence(t, name, path)
	}
	return p, err
}

func (im *importer) findBare(t *object.Thread, name string, path object.Value) (place, error) {
	switch {
	case path.IsNone() && im.builtin(name) != nil:
		return place{kind: builtinModule}, nil
	case isUnshadowed(name):
		return place{}, nil
	}
	return im.findInFolders(t, name, searchPath(t, path))
}

// searchPath returns the entries to look in, given a package's __path__ or None.
func searchPath(t *object.Thread, path object.Value) object.Value {
	if path.IsNone() {
		path = t.Engine.Sys.Get("path")
	}
	if path.IsNil() {
		config := host.ConfigOf(t)
		return host.DecodeAll(slices.Concat(config.MainPath, config.Path)).Value()
	}
	return path
}

func (im *importer) findOnMetaPath(t *object.Thread, name string, path object.Value) (place, error) {
	metaPath := t.Engine.Sys.Get("meta_path")
	if metaPath.Absent() {
		return place{}, t.Raise(object.ImportError, object.String("sys.meta_path is None, Python is likely shutting down"))
	}
	finders, err := t.Collect(metaPath)
	if err != nil {
		return place{}, err
	}
	if len(finders) == 0 {
		err = t.Warn(object.ImportWarning, "sys.meta_path is empty")
	}
	for i := 0; i < len(finders) && err == nil; i++ {
		var p place
		if p, err = im.standIn(t, finders[i], name, path); err == nil && (p.kind == unknown || p.kind == namespacePackage && !p.mounted(t)) {
			p, err = askFinder(t, finders[i], name, path)
		}
		if p.kind != nowhere {
			return p, err
		}
	}
	return place{}, err
}

// standIn gives the answer of one of the standard finders without running it.
func (im *importer) standIn(t *object.Thread, finder object.Value, name string, path object.Value) (place, error) {
	switch {
	case finder == im.frozenFinder && !isUnshadowed(name):
		return place{}, nil
	case finder == im.frozenFinder:
		return findInFolder(host.ConfigOf(t), im.library.Path, name), nil
	case im.patched() || host.ConfigOf(t).Verbose > 0:
	case finder == im.builtinFinder && im.builtin(name) != nil:
		return place{kind: builtinModule}, nil
	case finder == im.builtinFinder:
		return place{}, nil
	case finder == im.pathFinder:
		if hooks := t.Engine.Sys.Get("path_hooks").OrNone().List(); hooks != nil && slices.Equal(hooks.Snapshot(), im.pathHooks) {
			return im.findInFolders(t, name, searchPath(t, path))
		}
	}
	return place{kind: unknown}, nil
}

func askFinder(t *object.Thread, finder object.Value, name string, path object.Value) (place, error) {
	findSpec, err := t.OptionalAttr(finder, t.Intern("find_spec"))
	if findSpec.IsNil() {
		return place{}, err
	}
	if _, err := acquireGlobal(t); err != nil {
		return place{}, err
	}
	spec, err := t.Call(findSpec, object.String(name), path, object.None)
	_, _ = releaseGlobal(t) // unless the finder has done so
	if err != nil || spec.IsNone() {
		return place{}, err
	}
	return place{kind: foreignModule, spec: spec}, nil
}

func (im *importer) findInFolders(t *object.Thread, name string, path object.Value) (place, error) {
	entries, err := t.Collect(path)
	if err != nil {
		return place{}, err
	}
	host.FlushFiles(t)
	_, last := split(name)
	if strings.ContainsAny(last, "/\\\x00") {
		return place{}, nil
	}
	finders := t.Engine.Sys.Get("path_importer_cache").OrNone().Dict()
	config, portions := host.ConfigOf(t), object.NewList()
	for _, entry := range entries {
		if entry.Str() == nil {
			continue
		}
		mount, _ := config.Mounted(entry.Str().String())
		if finder := finders.GetStr(entry.Str()); mount == nil && !finder.Absent() && (finder.Type().Value() != im.fileFinder || !im.hasStandardLoaders(t, finder)) {
			return place{kind: unknown}, nil
		}
		folder, err := host.Encode(t, entry.Str())
		if err == nil && !filepath.IsAbs(folder) {
			folder, err = filepath.Abs(folder)
		}
		if err != nil {
			continue
		}
		if p := findInFolder(config, folder, last); p.kind == namespacePackage {
			portions.Append(p.locations.List().At(0))
		} else if p.kind != nowhere {
			return p, nil
		}
	}
	if portions.Len() > 0 {
		return place{kind: namespacePackage, locations: portions.Value()}, nil
	}
	return place{}, nil
}

// hasStandardLoaders reports whether a FileFinder loads .py and .pyc files as usual, and nothing else.
func (im *importer) hasStandardLoaders(t *object.Thread, finder object.Value) bool {
	loaders, _ := t.OptionalAttr(finder, t.Intern("_loaders"))
	list := loaders.OrNone().List()
	return list != nil && list.Len() == 2 && slices.Contains(list.At(0).Tuple().Items(), im.sourceLoader)
}

func findInFolder(config *host.Config, folder, name string) place {
	stem := strings.TrimSuffix(folder, string(filepath.Separator)) + string(filepath.Separator) + name
	info, err := config.Stat(stem)
	if errors.Is(err, syscall.ENOTDIR) { // the entry is a zip, or in one
		return place{kind: unknown}
	}
	var fallback place
	if err == nil && info.IsDir() {
		locations := object.NewList(host.Decode(stem)).Value()
		if p := findFile(config, stem+string(filepath.Separator)+"__init__"); p.kind != nowhere && spelledSo(config, stem) {
			p.locations = locations
			return p
		}
		fallback = place{kind: namespacePackage, locations: locations}
	}
	if p := findFile(config, stem); p.kind != nowhere {
		return p
	}
	return fallback
}

func findFile(config *host.Config, stem string) place {
	isFile := func(path string) bool {
		info, err := config.Stat(path)
		return err == nil && info.Mode().IsRegular() && spelledSo(config, path)
	}
	switch {
	case isFile(stem + ".py"):
		return place{kind: sourceModule, file: stem + ".py"}
	case isFile(stem + ".pyc"):
		return place{kind: unknown}
	}
	return place{}
}

// spelledSo reports whether a file that exists has the case that path gives it.
func spelledSo(config *host.Config, path string) bool {
	if mount, _ := config.Mounted(path); mount != nil || runtime.GOOS == "linux" {
		return true
	}
	entries, _ := os.ReadDir(filepath.Dir(path))
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == filepath.Base(path) })
}

// explainAbsence returns the error for a module that was not found.
func (im *importer) explainAbsence(t *object.Thread, name string, path object.Value) error {
	message := "No module named " + t.Show(object.String(name))
	if im.library == nil && stdlib.Has(name) {
		return notFound(name, message+": "+host.Decode(im.missing.Error()).Str().String())
	}
	var folders []string
	if stdlib.Has(name) {
		folders = append(folders, filepath.Join(im.library.Path, "lib-dynload"))
	} else {
		entries, _ := t.Collect(searchPath(t, path)) // a path that cannot be read has been reported
		for _, entry := range entries {
			if entry.Str() != nil {
				folders = append(folders, entry.Str().String())
			}
		}
	}
	_, last := split(name)
	for _, folder := range folders {
		for _, suffix := range [...]string{".cpython-313-" + host.Multiarch + ".so", ".abi3.so", ".so"} {
			if _, err := host.ConfigOf(t).Stat(filepath.Join(folder, last+suffix)); err == nil {
				return notFound(name, message+": it is a C extension, which krait cannot load")
			}
		}
	}
	return notFound(name, message)
}
