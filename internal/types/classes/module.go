package classes

import "github.com/krait/krait/internal/object"

func init() {
	typ := object.ModuleType
	typ.Doc = "module(name, doc=None)\n--\n\nCreate a module object.\n\nThe name must be a string; the optional doc argument can have any type."
	typ.New = func(_ *object.Thread, class object.Value, _ []object.Value, _ *object.Tuple) (object.Value, error) {
		return object.AllocModule(class.AsType()).Value(), nil
	}
	typ.Init = object.Fn3("module($self, /, name, doc=None)", moduleInit).Call
	typ.Repr = moduleRepr
	typ.Define(func(d *object.Definition) {
		defineStandardGetAttr(d, object.KindModule)
		d.Methods(object.Fn1("__dir__($self, /)", moduleDir).WithDoc("__dir__() -> list\nspecialized dir() implementation"))
		object.Field(d, "__dict__", func(m *object.Module) object.Value { return m.Dict().Value() })
		d.GetSet("__annotations__", moduleAnnotations, setModuleAnnotations)
	})
}

func moduleInit(_ *object.Thread, m *object.Module, name *object.Str, doc object.Value) (object.Value, error) {
	m.Dict().SetStr(nameName, name.Value())
	m.Dict().SetStr(nameDoc, doc)
	for _, attr := range [...]string{"__package__", "__loader__", "__spec__"} {
		m.Set(attr, object.None)
	}
	return object.None, nil
}

// visibleDict returns a module's __dict__, which a subclass may have replaced.
func visibleDict(t *object.Thread, module object.Value) (*object.Dict, error) {
	dict, err := t.GetAttr(module, nameDict)
	if err != nil {
		return nil, err
	}
	if dict.Kind() != object.KindDict {
		return nil, object.TypeError.Exception("<module>.__dict__ is not a dictionary")
	}
	return dict.Dict(), nil
}

func moduleDir(t *object.Thread, self object.Value) (object.Value, error) {
	dict, err := visibleDict(t, self)
	if err != nil {
		return object.Nil, err
	}
	if own := dict.GetString("__dir__"); !own.IsNil() {
		return t.Call(own)
	}
	return keysOf(dict), nil
}

func moduleAnnotations(t *object.Thread, self object.Value) (object.Value, error) {
	dict, err := visibleDict(t, self)
	if err != nil {
		return object.Nil, err
	}
	if dict.GetStr(nameAnnotations).IsNil() {
		dict.SetStr(nameAnnotations, object.NewDict().Value())
	}
	return dict.GetStr(nameAnnotations), nil
}

func setModuleAnnotations(t *object.Thread, self, value object.Value) error {
	dict, err := visibleDict(t, self)
	switch {
	case err != nil:
	case value.IsNil():
		_, err = required(dict.DeleteStr(nameAnnotations), nameAnnotations)
	default:
		dict.SetStr(nameAnnotations, value)
	}
	return err
}

// attributeReader loads optional attributes, and keeps the first error.
type attributeReader struct {
	t   *object.Thread
	err error
}

func (r *attributeReader) get(v object.Value, name string) (attr object.Value) {
	if r.err == nil {
		attr, r.err = r.t.OptionalAttr(v, r.t.Intern(name))
	}
	return attr
}

func (r *attributeReader) text(convert func(object.Value) (*object.Str, error), v object.Value) string {
	if r.err != nil {
		return ""
	}
	s, err := convert(v)
	if r.err = err; err != nil {
		return ""
	}
	return s.String()
}

func moduleRepr(t *object.Thread, self object.Value) (object.Value, error) {
	r := attributeReader{t: t}
	var name, origin object.Value
	var loader, where string
	source, loaderName, located := self, "__loader__", true
	if spec := r.get(self, "__spec__"); spec.Absent() {
		name, origin = r.get(self, "__name__"), r.get(self, "__file__")
	} else {
		name, origin = orNil(r.get(spec, "name")), orNil(r.get(spec, "origin"))
		source, loaderName, located = spec, "loader", r.get(spec, "has_location") == object.True
	}
	if name.IsNil() {
		name = object.String("?")
	}
	switch {
	case !origin.IsNil() && located:
		where = " from " + r.text(t.Repr, origin)
	case !origin.IsNil():
		where = " (" + r.text(t.Str, origin) + ")"
	default:
		if v := r.get(source, loaderName); !v.Absent() {
			if loader = r.text(t.Repr, v); source != self && v.Type().Name == "NamespaceLoader" {
				paths := object.NewList()
				if path := r.get(v, "_path"); !path.IsNil() {
					r.err = t.Extend(paths, path)
				}
				where = " (namespace) from " + r.text(t.Repr, paths.Value())
			} else {
				where = " (" + loader + ")"
			}
		}
	}
	text := "<module " + r.text(t.Repr, name) + where + ">"
	if r.err != nil {
		return object.Nil, r.err
	}
	return object.String(text), nil
}
