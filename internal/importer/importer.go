// Package importer is the import system.
//
// An engine starts bare: it knows the built-in modules and the script's own folders, and has read
// nothing of Lib. The first import that those cannot serve, or the first look at an attribute of sys
// such as path or meta_path, boots the library: it is found, importlib's machinery is installed and
// site runs, after which the engine is as CPython is when it starts.
//
// Even then, the usual import does not run importlib. This package walks sys.meta_path, stands in for
// the standard finders and the source loader as long as nobody has changed them, and calls the rest.
//
// It is part of the engine's insides and is not offered as an API.
package importer

import (
	"strings"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/csizes"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/stdlib"
)

// Builtin fills a built-in module.
type Builtin = func(*object.Thread, *object.Module) error

// importer is an engine's import system.
type importer struct {
	builtin func(name string) Builtin

	sought  bool            // the library has been looked for
	library *stdlib.Library // nil if there is none
	missing error           // why not
	machinery

	loading  []*attempt // the imports under way that hold no lock, as none is needed with one thread
	global   globalLock
	timer    importTimer
	onImport map[string]func(t *object.Thread, module object.Value) error
}

// attempt is an import under way.
type attempt struct {
	name string
	lock object.Value // importlib's lock on the name, or Nil
}

var (
	namePath         = object.Name("__path__")
	nameSpec         = object.Name("__spec__")
	nameName         = object.Name("__name__")
	namePackage      = object.Name("__package__")
	nameAll          = object.Name("__all__")
	nameParent       = object.Name("parent")
	nameInitializing = object.Name("_initializing")
)

func of(t *object.Thread) *importer { return object.State[importer](t) }

// Install gives an engine its import system. builtin returns nil for a name that is not built in.
func Install(t *object.Thread, builtin func(name string) Builtin) {
	of(t).builtin = builtin
	t.Engine.Import = Import
	t.Engine.Sys.Functions(lazySysSpec)
}

// OnImport has prepare called with a module of the library if and when that is imported.
func OnImport(t *object.Thread, name string, prepare func(t *object.Thread, module object.Value) error) {
	im := of(t)
	if im.onImport == nil {
		im.onImport = map[string]func(*object.Thread, object.Value) error{}
	}
	im.onImport[name] = prepare
}

// Spec is __import__.
var Spec = object.Fn5("__import__(name, globals=None, locals=None, fromlist=(), level=0)", importStatement).
	WithDoc("Import a module, as the import statement does. importlib.import_module is easier to use.")

func importStatement(t *object.Thread, given, globals, _, fromList object.Value, level int) (object.Value, error) {
	if given.Str() == nil {
		return object.Nil, object.TypeError.Exception("module name must be a string")
	}
	name := given.Str().String()
	absolute, err := resolve(t, name, globals, level)
	if err != nil {
		return object.Nil, err
	}
	module, err := Import(t, absolute)
	if absolute == "ctypes" && object.Matches(err, object.ImportError) && csizes.Covers(fromList.Tuple()) {
		return csizes.Module(t, fromList.Tuple())
	}
	if err != nil {
		return object.Nil, err
	}
	if wanted, err := t.Truth(fromList); err != nil {
		return object.Nil, err
	} else if wanted {
		return module, importMembers(t, module, fromList, false)
	}
	if dot := strings.IndexByte(name, '.'); dot >= 0 {
		return Import(t, absolute[:len(absolute)-len(name)+dot])
	}
	return module, nil
}

// resolve returns the absolute form of a name that level dots precede.
func resolve(t *object.Thread, name string, globals object.Value, level int) (string, error) {
	switch {
	case level < 0:
		return "", object.ValueError.Exception("level must be >= 0")
	case level == 0 && name == "":
		return "", object.ValueError.Exception("Empty module name")
	case level == 0:
		return name, nil
	case globals.Dict() == nil:
		return "", object.TypeError.Exception("globals must be a dict")
	}
	base, err := packageOf(t, globals.Dict())
	if err != nil {
		return "", err
	}
	if base == "" {
		return "", t.Raise(object.ImportError, object.String("attempted relative import with no known parent package"))
	}
	for range level - 1 {
		if base, _ = split(base); base == "" {
			return "", t.Raise(object.ImportError, object.String("attempted relative import beyond top-level package"))
		}
	}
	if name == "" {
		return base, nil
	}
	return base + "." + name, nil
}

func packageOf(t *object.Thread, globals *object.Dict) (string, error) {
	declared, spec := globals.GetStr(namePackage), globals.GetStr(nameSpec)
	if !declared.Absent() && declared.Str() == nil {
		return "", object.TypeError.Exception("package must be a string")
	}
	if !spec.Absent() {
		parent, err := t.GetAttr(spec, nameParent)
		switch {
		case err != nil:
			return "", err
		case declared.Absent() && parent.Str() == nil:
			return "", object.TypeError.Exception("__spec__.parent must be a string")
		case declared.Absent():
			return parent.Str().String(), nil
		case parent.Str() == nil || !parent.Str().Equal(declared.Str()):
			return declared.Str().String(), t.Warn(object.DeprecationWarning, "__package__ != __spec__.parent")
		}
	}
	if !declared.Absent() {
		return declared.Str().String(), nil
	}
	if err := t.Warn(object.ImportWarning, "can't resolve package from __spec__ or __package__, falling back on __name__ and __path__"); err != nil {
		return "", err
	}
	name := globals.GetStr(nameName)
	switch {
	case name.IsNil():
		return "", object.NewKeyError(object.String("'__name__' not in globals"))
	case name.Str() == nil:
		return "", object.TypeError.Exception("__name__ must be a string")
	case !globals.GetStr(namePath).IsNil():
		return name.Str().String(), nil
	}
	parent, _ := split(name.Str().String())
	return parent, nil
}

// split returns the package of a dotted name, and its last part.
func split(name string) (parent, last string) {
	dot := strings.LastIndexByte(name, '.')
	return name[:max(dot, 0)], name[dot+1:]
}

// importMembers imports those of names that are a package's submodules.
func importMembers(t *object.Thread, module, names object.Value, fromAll bool) error {
	if m := module.Module(); m != nil && m.Class() == object.ModuleType && m.Dict().GetStr(namePath).IsNil() {
		return nil
	}
	if path, err := t.OptionalAttr(module, namePath); path.IsNil() {
		return err
	}
	return t.Each(names, func(name object.Value) error {
		if name.Str() != nil && name.Str().String() == "*" {
			all, err := t.OptionalAttr(module, nameAll)
			if all.IsNil() || fromAll {
				return err
			}
			return importMembers(t, module, all, true)
		}
		if name.Str() != nil {
			if member, err := t.OptionalAttr(module, name.Str()); !member.IsNil() || err != nil {
				return err
			}
		}
		return importMember(t, module, name, fromAll)
	})
}

func importMember(t *object.Thread, module, name object.Value, fromAll bool) error {
	ownerName, err := t.GetAttr(module, nameName)
	if err != nil {
		return err
	}
	owner, err := t.Str(ownerName)
	switch {
	case err != nil:
		return err
	case name.Str() == nil && fromAll:
		return object.TypeError.Errorf("Item in %s.__all__ must be str, not %s", owner, name.Type().Name)
	case name.Str() == nil:
		return object.TypeError.Errorf("Item in ``from list'' must be str, not %s", name.Type().Name)
	}
	full := owner.String() + "." + name.Str().String()
	_, err = Import(t, full)
	if e := object.Caught(err, object.ModuleNotFoundError); e != nil && !t.Engine.Modules.GetString(full).IsNone() {
		if missing := e.Field("name").OrNone().Str(); missing != nil && missing.String() == full {
			return nil // the statement itself reports the name
		}
	}
	return err
}

func notFound(name, message string) error {
	text := object.String(message)
	return object.NewException(object.ModuleNotFoundError, text).SetField("msg", text).SetField("name", object.String(name))
}

// Import imports a module by its absolute name.
func Import(t *object.Thread, name string) (object.Value, error) {
	module := t.Engine.Modules.GetString(name)
	switch {
	case module.IsNil():
		return of(t).importNew(t, name)
	case module.IsNone():
		return object.Nil, notFound(name, "import of "+name+" halted; None in sys.modules")
	case len(t.Engine.Threads()) > 1 && module.Module() != nil && t.Initializing(module.Module()) && of(t).booted():
		_, err := of(t).call(t, "_lock_unlock_module", object.String(name))
		return module, err
	}
	return module, nil
}

func (im *importer) importNew(t *object.Thread, name string) (module object.Value, err error) {
	if err := t.Enter(" while importing"); err != nil {
		return object.Nil, err
	}
	defer t.Leave()
	if err := host.Audit(t, "import", object.String(name), object.None, t.Engine.Sys.Get("path").OrNone(),
		t.Engine.Sys.Get("meta_path").OrNone(), t.Engine.Sys.Get("path_hooks").OrNone()); err != nil {
		return object.Nil, err
	}
	if host.ConfigOf(t).ImportTime {
		defer im.timer.start(name)()
	}
	a := &attempt{name: name}
	if len(t.Engine.Threads()) == 1 || !im.booted() {
		im.loading = append(im.loading, a)
		defer func() { im.loading = im.loading[:max(len(im.loading)-1, 0)] }()
	} else if err := im.acquire(t, a); err != nil {
		return object.Nil, err
	}
	module, err = im.importLocked(t, name)
	if !a.lock.IsNil() {
		if _, failure := t.CallMethod(a.lock, t.Intern("release")); err == nil {
			err = failure
		}
	}
	trimTraceback(err)
	return module, err
}

func (im *importer) acquire(t *object.Thread, a *attempt) error {
	lock, err := im.call(t, "_get_module_lock", object.String(a.name))
	if err == nil {
		_, err = t.CallMethod(lock, t.Intern("acquire"))
	}
	if err == nil {
		a.lock = lock
	}
	return err
}

// PrepareForThreads makes imports safe for the thread that t is about to start.
func PrepareForThreads(t *object.Thread) error {
	im := of(t)
	if err := im.boot(t); err != nil || !im.booted() || len(t.Engine.Threads()) > 1 {
		return err
	}
	for _, a := range im.loading {
		if a.lock.IsNil() {
			if err := im.acquire(t, a); err != nil {
				return err
			}
		}
	}
	return nil
}

func (im *importer) importLocked(t *object.Thread, name string) (module object.Value, err error) {
	parentName, last := split(name)
	parent, path := object.Nil, object.None
	if parentName != "" {
		if parent = t.Engine.Modules.GetString(parentName); parent.IsNil() {
			if parent, err = Import(t, parentName); err != nil {
				return object.Nil, err
			}
		}
	}
	if module = t.Engine.Modules.GetString(name); !module.IsNil() {
		return Import(t, name) // its package, or another thread, has imported it
	}
	if parentName != "" {
		if path, err = t.OptionalAttr(parent, namePath); err != nil {
			return object.Nil, err
		} else if path.IsNil() {
			return object.Nil, notFound(name, "No module named "+t.Show(object.String(name))+"; "+t.Show(object.String(parentName))+" is not a package")
		}
	}
	place, err := im.find(t, name, path)
	if err == nil {
		module, err = im.load(t, name, place)
	}
	if prepare := im.onImport[name]; prepare != nil && err == nil {
		err = prepare(t, module)
	}
	if err != nil || parentName == "" {
		return module, err
	}
	if current := t.Engine.Modules.GetString(parentName); !current.IsNil() {
		parent = current
	}
	if err = t.SetAttrString(parent, last, module); object.Matches(err, object.AttributeError) {
		err = t.Warn(object.ImportWarning, "Cannot set an attribute on '"+parentName+"' for child module '"+last+"'")
	}
	return module, err
}

// trimTraceback drops importlib's own frames from an ImportError, and from any other error those
// that only lead to a module's code.
func trimTraceback(err error) {
	e, ok := err.(*object.Exception)
	if !ok {
		return
	}
	always := object.Matches(e, object.ImportError)
	for link, run := &e.Traceback, &e.Traceback; *link != nil; {
		entry := *link
		code := entry.Frame.Code()
		inside := strings.HasPrefix(code.Filename, "<frozen importlib._bootstrap")
		if link = &entry.Next; !inside {
			run = link
		} else if always || code.Name == "_call_with_frames_removed" {
			*run, link = entry.Next, run
		}
	}
}
