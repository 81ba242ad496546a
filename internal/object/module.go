package object

import "sync"

// Module is a module. Its namespace is its __dict__.
type Module struct{ Header }

// ModuleType is the type of modules.
var ModuleType = coreType[Module]("module", KindModule, Subclassable|HasDict|WeakReferable)

// AllocModule returns an instance of typ, ModuleType or a subclass, with an empty namespace.
func AllocModule(typ *Type) *Module {
	m := New[Module](typ)
	own := *typ.instances
	own.Owner, own.rules = &m.Header, nil
	m.shape = &own
	return m
}

// NewModule returns a module with the attributes that every module has.
func NewModule(name string) *Module {
	m := AllocModule(ModuleType)
	m.Dict().SetStr(nameName, String(name))
	for _, attr := range moduleAttrs {
		m.Dict().SetStr(attr, None)
	}
	return m
}

var moduleAttrs = dunders("", "doc", "package", "loader", "spec")

// Dict returns the namespace.
func (m *Module) Dict() *Dict { return InstanceDict(m.Value()) }

// Name returns __name__, or "" if that is not a str.
func (m *Module) Name() string {
	if name := m.Dict().GetStr(nameName); !name.IsNil() && name.Kind() == KindStr {
		return name.Str().s
	}
	return ""
}

// Get returns a global, or Nil.
func (m *Module) Get(name string) Value { return m.Dict().GetString(name) }

// Set sets a global.
func (m *Module) Set(name string, v Value) { m.Dict().SetString(name, v) }

// specNaming orders the engines that share a spec: the first of them gives it its module.
var specNaming sync.Mutex

// Functions adds built-in functions.
func (m *Module) Functions(specs ...*Spec) {
	name := m.Dict().GetStr(nameName)
	for _, spec := range specs {
		specNaming.Lock()
		if spec.Module == "" {
			spec.Module = m.Name()
		}
		specNaming.Unlock()
		f := NewBuiltin(spec, m.Value())
		f.Module = name
		m.Set(spec.Name, f.Value())
	}
}

// Types adds types under their names.
func (m *Module) Types(types ...*Type) {
	for _, typ := range types {
		m.Set(typ.Name, typ.Value())
	}
}

// Initializing reports whether the module's body is still running.
func (t *Thread) Initializing(m *Module) bool {
	spec := m.Get("__spec__")
	if spec.Absent() {
		return false
	}
	flag, _ := t.OptionalAttr(spec, t.Intern("_initializing"))
	return flag == True
}

func (t *Thread) describeMissingGlobal(m *Module, name *Str) string {
	lacks := "has no attribute '" + name.s + "'"
	switch {
	case m.Name() == "":
		return "module " + lacks
	case !t.Initializing(m):
		return "module '" + m.Name() + "' " + lacks
	}
	from := ""
	if file := m.Get("__file__"); !file.IsNil() && file.Kind() == KindStr {
		from = "from '" + file.Str().s + "' "
	}
	return "partially initialized module '" + m.Name() + "' " + from + lacks + " (most likely due to a circular import)"
}
