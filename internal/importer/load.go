package importer

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
)

// load makes and runs a module that has been found, and returns what sys.modules then has for it.
func (im *importer) load(t *object.Thread, name string, p place) (object.Value, error) {
	modules, key := t.Engine.Modules, t.Intern(name)
	switch p.kind {
	case nowhere:
		return Import(t, name)
	case foreignModule:
		return im.call(t, "_load_unlocked", p.spec)
	}
	m := object.NewModule(name)
	if p.kind == builtinModule {
		if original := originalModule(t, name); original != nil {
			modules.SetStr(key, original.Value())
			return original.Value(), nil
		}
	}
	defer t.Unpin(t.Pin(m.Value()))
	m.Set("__package__", object.String(p.packageOf(name)))
	spec, err := im.describe(t, m, name, p)
	if err != nil {
		return object.Nil, err
	}
	if !p.locations.IsNil() {
		m.Set("__path__", p.locations)
	}
	if err := t.SetAttr(spec, nameInitializing, object.True); err != nil {
		return object.Nil, err
	}
	modules.SetStr(key, m.Value())
	err = im.execute(t, m, name, p)
	if current := m.Dict().GetStr(nameSpec); spec.Type() == bareSpecType && !current.Absent() {
		spec = current // the library may have booted meanwhile
	}
	_ = t.SetAttr(spec, nameInitializing, object.False) // the module may have put anything there
	module := modules.DeleteStr(key)
	switch {
	case err != nil:
		return object.Nil, err
	case module.IsNil():
		return object.Nil, object.NewKeyError(key.Value())
	}
	modules.SetStr(key, module)
	traceLoaded(t, name, p)
	return module, nil
}

// originalModule returns sys or builtins, of which an engine has only one, or nil.
func originalModule(t *object.Thread, name string) *object.Module {
	return map[string]*object.Module{"sys": t.Engine.Sys, "builtins": t.Engine.Builtins}[name]
}

func (im *importer) execute(t *object.Thread, m *object.Module, name string, p place) error {
	switch p.kind {
	case builtinModule:
		return im.builtin(name)(t, m)
	case namespacePackage:
		m.Set("__file__", object.None)
		return nil
	}
	m.Set("__file__", p.origin())
	m.Set("__cached__", host.Decode(cachePath(t, p.file, ownTag)))
	code, err := sourceCode(t, p.file, p.origin().Str().String())
	if err != nil {
		return err
	}
	return run(t, code, m)
}

func run(t *object.Thread, code *object.Code, m *object.Module) error {
	m.Set("__builtins__", t.Engine.Builtins.Dict().Value())
	_, err := t.Exec(code, m.Dict(), m.Dict().Value(), nil)
	return err
}

// describe gives a module its spec, which it returns, and its loader.
func (im *importer) describe(t *object.Thread, m *object.Module, name string, p place) (spec object.Value, err error) {
	if !im.booted() {
		spec = newBareSpec(name, p)
		m.Set("__spec__", spec)
		return spec, nil
	}
	loader := im.builtinFinder
	switch p.kind {
	case namespacePackage:
		loader = object.None
	case frozenModule:
		loader = im.frozenFinder
	case sourceModule:
		if loader, err = im.loaderOf(t, name, p.file, !p.locations.IsNil()); err != nil {
			return object.Nil, err
		}
	}
	if spec, err = t.Call(im.moduleSpec, object.String(name), loader); err != nil {
		return object.Nil, err
	}
	m.Set("__spec__", spec)
	m.Set("__loader__", loader)
	for _, attr := range [...]struct {
		name  string
		value object.Value
	}{{"origin", p.origin()}, {"submodule_search_locations", p.locations.OrNone()}, {"_set_fileattr", object.Bool(p.kind == sourceModule)}} {
		if err := t.SetAttrString(spec, attr.name, attr.value); err != nil {
			return object.Nil, err
		}
	}
	return spec, nil
}

// loaderOf returns the loader of a source file.
func (im *importer) loaderOf(t *object.Thread, name, file string, isPackage bool) (object.Value, error) {
	mount, inner := host.ConfigOf(t).Mounted(file)
	if strings.HasSuffix(file, ".pyc") {
		return t.Call(im.external.Get("SourcelessFileLoader"), object.String(name), host.Decode(file))
	} else if mount == nil || !mount.Zip {
		return t.Call(im.sourceLoader, object.String(name), host.Decode(file))
	}
	folder := path.Dir(inner)
	if isPackage {
		folder = path.Dir(folder)
	}
	// Calling the class would read the zip's directory, which few programs need it to.
	loader, err := t.CallMethod(im.zipLoader, t.Intern("__new__"), im.zipLoader)
	if err == nil {
		err = t.SetAttrString(loader, "archive", host.Decode(mount.Path))
	}
	if err == nil {
		err = t.SetAttrString(loader, "prefix", host.Decode(filepath.FromSlash(strings.TrimPrefix(folder+"/", "./"))))
	}
	return loader, err
}

// Register puts in sys.modules a built-in module that the engine has made itself.
func Register(t *object.Thread, m *object.Module) {
	m.Set("__package__", object.EmptyStr.Value())
	m.Set("__spec__", newBareSpec(m.Name(), place{kind: builtinModule}))
	t.Engine.Modules.SetString(m.Name(), m.Value())
}
