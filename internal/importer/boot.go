package importer

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/stdlib"
)

// machinery is the part of importlib that the importer calls or stands in for.
type machinery struct {
	bootstrap, external *object.Module
	ready               bool

	moduleSpec, sourceLoader, zipLoader, fileFinder object.Value
	builtinFinder, frozenFinder, pathFinder         object.Value
	pathHooks                                       []object.Value
	// unpatched holds while the classes above are as importlib made them.
	unpatched []*object.Assumption
}

func (m *machinery) booted() bool { return m.ready }

func (m *machinery) call(t *object.Thread, function string, args ...object.Value) (object.Value, error) {
	return t.CallMethod(m.bootstrap.Value(), t.Intern(function), args...)
}

func (m *machinery) patched() bool {
	return slices.ContainsFunc(m.unpatched, func(a *object.Assumption) bool { return !a.Holds() })
}

// lazySys names the attributes that sys gets when the library is looked for.
var lazySys = [...]string{"path", "meta_path", "path_hooks", "path_importer_cache",
	"prefix", "exec_prefix", "base_prefix", "base_exec_prefix", "_stdlib_dir"}

var lazySysSpec *object.Spec

func init() {
	lazySysSpec = object.Fn1("__getattr__(name, /)", func(t *object.Thread, name *object.Str) (object.Value, error) {
		if !slices.Contains(lazySys[:], name.String()) {
			return object.Nil, t.NoAttribute(t.Engine.Sys.Value(), name)
		}
		if err := of(t).boot(t); err != nil {
			return object.Nil, err
		}
		return t.GetAttr(t.Engine.Sys.Value(), name)
	})
}

// Boot looks for the library and starts it, if there is one and that has not been done.
func Boot(t *object.Thread) error { return of(t).boot(t) }

func (im *importer) boot(t *object.Thread) error {
	if im.sought {
		return nil
	}
	config, sys := host.ConfigOf(t), t.Engine.Sys
	im.sought = true
	im.library, im.missing = findLibrary(config)
	lib, path := im.library, host.DecodeAll(config.Path)
	if lib == nil {
		lib = new(stdlib.Library)
	} else {
		path.Append(host.Decode(lib.Path))
	}
	environment := lib.Environment
	if config.NoSite || config.Standalone {
		environment = lib.Prefix
	}
	// What the script has assigned already goes back in place once the library has started.
	assigned := map[string]object.Value{}
	for i, v := range [len(lazySys)]object.Value{path.Value(), object.NewList().Value(), object.NewList().Value(), object.NewDict().Value(),
		host.Decode(environment), host.Decode(environment), host.Decode(lib.Prefix), host.Decode(lib.Prefix), host.Decode(lib.Path)} {
		if own := sys.Get(lazySys[i]); !own.IsNil() {
			assigned[lazySys[i]] = own
		}
		sys.Set(lazySys[i], v)
	}
	sys.Dict().DeleteStr(t.Intern(lazySysSpec.Name))

	var err error
	if im.library != nil {
		err = im.start(t)
	}
	if path := sys.Get("path").OrNone().List(); path != nil {
		path.Splice(0, 0, host.DecodeAll(config.MainPath))
	}
	for name, own := range assigned {
		sys.Set(name, own)
	}
	return err
}

func findLibrary(config *host.Config) (*stdlib.Library, error) {
	if mount, name := config.Mounted(config.Stdlib); mount != nil {
		files, err := fs.Sub(mount.Files, name)
		if err != nil {
			return nil, err
		}
		return stdlib.In(files, config.Stdlib, config.Executable)
	}
	if config.Guest != nil && config.Guest.Granted&host.Files == 0 {
		return nil, errors.New("this engine has no standard library: give it one with krait.WithLibrary")
	}
	lib, err := stdlib.Find(config.Stdlib, config.Executable)
	if err == nil && lib.IsZip {
		config.Mounts = append(slices.Clip(config.Mounts), host.Mount{Path: lib.Path, Files: lib.Files, Zip: true})
	}
	return lib, err
}

// Library boots the library and returns it, or says why there is none.
func Library(t *object.Thread) (*stdlib.Library, error) {
	im := of(t)
	if err := im.boot(t); err != nil {
		return nil, err
	}
	return im.library, im.missing
}

// start runs the library's first modules. The script did not ask for them, so they are kept from
// seeing how deep it has recursed.
func (im *importer) start(t *object.Thread) error {
	const headroom = 200
	limit := t.MaxDepth
	t.MaxDepth = max(limit, t.Top().Depth+headroom)
	defer func() { t.MaxDepth = int32(t.Engine.RecursionLimit()) }()

	if err := im.installMachinery(t); err != nil {
		return err
	}
	config := host.ConfigOf(t)
	if len(config.WarnOptions) > 0 {
		if _, err := Import(t, "warnings"); err != nil {
			return err
		}
	}
	if config.NoSite || config.Standalone {
		return nil
	}
	_, err := Import(t, "site")
	return err
}

func (im *importer) installMachinery(t *object.Thread) (err error) {
	// The machinery loads late, so a program may have blocked the modules that it needs.
	for _, name := range []string{"_thread", "_warnings", "_weakref"} {
		if modules := t.Engine.Modules; modules.GetString(name).IsNone() {
			modules.DeleteStr(t.Intern(name))
			defer modules.SetString(name, object.None)
		}
	}
	if im.bootstrap, err = im.loadFrozen(t, "_frozen_importlib", "importlib/_bootstrap.py"); err != nil {
		return err
	}
	imp, err := Import(t, "_imp")
	if err != nil {
		return err
	}
	if _, err = im.call(t, "_install", t.Engine.Sys.Value(), imp); err != nil {
		return err
	}
	if im.external, err = im.loadFrozen(t, "_frozen_importlib_external", "importlib/_bootstrap_external.py"); err != nil {
		return err
	}
	if _, err = im.call(t, "_install_external_importers"); err != nil {
		return err
	}
	zipImport, err := im.loadFrozen(t, "zipimport", "zipimport.py")
	if err != nil {
		return err
	}
	hooks := t.Engine.Sys.Get("path_hooks").List()
	im.zipLoader = zipImport.Get("zipimporter")
	hooks.Insert(0, im.zipLoader)
	im.pathHooks = hooks.Snapshot()
	im.moduleSpec, im.builtinFinder, im.frozenFinder = im.bootstrap.Get("ModuleSpec"), im.bootstrap.Get("BuiltinImporter"), im.bootstrap.Get("FrozenImporter")
	im.sourceLoader, im.fileFinder, im.pathFinder = im.external.Get("SourceFileLoader"), im.external.Get("FileFinder"), im.external.Get("PathFinder")
	for _, class := range []object.Value{im.sourceLoader, im.fileFinder, im.pathFinder, im.builtinFinder} {
		im.unpatched = append(im.unpatched, class.AsType().Stable())
	}
	im.ready = true
	return im.replaceBareSpecs(t)
}

// loadFrozen runs one of the modules that importlib itself needs, under the name that CPython gives it.
func (im *importer) loadFrozen(t *object.Thread, name, file string) (*object.Module, error) {
	shown := "<frozen " + strings.ReplaceAll(strings.TrimSuffix(file, ".py"), "/", ".") + ">"
	code, err := sourceCode(t, filepath.Join(im.library.Path, file), shown)
	if err != nil {
		return nil, err
	}
	m := object.NewModule(name)
	m.Set("__spec__", newBareSpec(name, place{kind: frozenModule}))
	t.Engine.Modules.SetString(name, m.Value())
	return m, run(t, code, m)
}

// replaceBareSpecs gives the modules that were loaded without importlib their real specs and loaders.
func (im *importer) replaceBareSpecs(t *object.Thread) error {
	for _, v := range t.Engine.Modules.Copy().All() {
		m := v.Module()
		if m == nil {
			continue
		}
		bare := object.Cast[bareSpec](m.Dict().GetStr(nameSpec), bareSpecType)
		if bare == nil {
			continue
		}
		initializing := t.Initializing(m)
		spec, err := im.describe(t, m, bare.name, bare.place)
		if err == nil && initializing {
			err = t.SetAttr(spec, nameInitializing, object.True)
		}
		if err != nil {
			return err
		}
	}
	return im.describeMain(t)
}

func (im *importer) describeMain(t *object.Thread) (err error) {
	main := t.Engine.Modules.GetString("__main__").OrNone().Module()
	if main == nil || !main.Get("__loader__").Absent() {
		return nil
	}
	loader := im.builtinFinder
	if file := main.Get("__file__").OrNone().Str(); file != nil && file.String() != "<stdin>" {
		if loader, err = im.loaderOf(t, "__main__", file.String(), false); err != nil {
			return err
		}
	}
	main.Set("__loader__", loader)
	return nil
}

// bareSpec stands in for a ModuleSpec until the library has booted.
type bareSpec struct {
	object.Header
	name  string
	place place
}

var bareSpecType = object.NewType[bareSpec]("_frozen_importlib.ModuleSpec", object.ObjectType, object.HasDict)

func newBareSpec(name string, p place) object.Value {
	spec := object.New[bareSpec](bareSpecType)
	spec.name, spec.place = name, p
	return spec.Value()
}

func init() {
	bareSpecType.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		spec := object.As[bareSpec](self)
		return object.String("ModuleSpec(name=" + t.Show(object.String(spec.name)) + ", origin=" + t.Show(spec.place.origin()) + ")"), nil
	}
	bareSpecType.Define(func(d *object.Definition) {
		object.Field(d, "name", func(s *bareSpec) object.Value { return object.String(s.name) })
		object.Field(d, "parent", func(s *bareSpec) object.Value { return object.String(s.place.packageOf(s.name)) })
		object.Field(d, "origin", func(s *bareSpec) object.Value { return s.place.origin() })
		object.Field(d, "has_location", func(s *bareSpec) object.Value { return object.Bool(s.place.kind == sourceModule) })
		object.Field(d, "submodule_search_locations", func(s *bareSpec) object.Value { return s.place.locations })
		object.Field(d, "loader", func(*bareSpec) object.Value { return object.None })
	})
}
