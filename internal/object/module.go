package object

// Module is a module. Its namespace is its __dict__.
type Module struct {
	Header
	builtin string // see Builtin.Home
}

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
	SetInstanceDict(m.Value(), NewDictSized(maxUnindexed))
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

// Functions adds built-in functions.
func (m *Module) Functions(specs ...*Spec) {
	name := m.Dict().GetStr(nameName)
	m.builtin = m.Name()
	for _, spec := range specs {
		f := NewBuiltin(spec, m.Value())
		f.Module = name
		m.Set(spec.Name, f.Value())
	}
}

// Home returns the name of the built-in module whose function f is, or "". Unlike __module__, it
// cannot be assigned.
func (f *Builtin) Home() string {
	if m := f.Self.OrNone().Module(); m != nil && f.Spec.Owner == nil {
		return m.builtin
	}
	return ""
}

// Template is the part of a built-in module that is the same in all engines. Copying it is several
// times quicker than making it.
type Template struct {
	model     *Module
	functions []int // the positions of the model's own
}

// NewTemplate returns what fill puts in a module: functions, built-in types, and constants that are
// never written to, so strs must come from Name. Copies have room for spare more names.
func NewTemplate(name string, spare int, fill func(*Module)) *Template {
	tp := &Template{model: NewModule(name)}
	tp.model.Dict().SetStr(nameName, Name(name).Value())
	fill(tp.model)
	d := tp.model.Dict()
	d.rebuild(d.used + spare)
	for i, e := range d.entries {
		if e.Value.Kind() == KindBuiltin {
			tp.functions = append(tp.functions, i)
		}
	}
	return tp
}

// Fill adds the template's names to a new module.
func (tp *Template) Fill(m *Module) {
	d, model := m.Dict(), tp.model.Dict()
	own := d.entries
	d.entries, d.used = append(make([]Entry, 0, cap(model.entries)), model.entries...), model.used
	d.copyIndex(model)
	functions := make([]Builtin, len(tp.functions))
	for i, at := range tp.functions {
		f := &functions[i]
		*f = *As[Builtin](d.entries[at].Value)
		f.Self, d.entries[at].Value = m.Value(), f.Value()
	}
	m.builtin = tp.model.builtin
	for _, e := range own {
		if !e.Value.Absent() {
			d.SetStr(e.Key.Str(), e.Value)
		}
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
