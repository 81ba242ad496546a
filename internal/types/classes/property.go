package classes

import (
	"github.com/krait/krait/internal/object"
)

var nameIsAbstract = object.Name("__isabstractmethod__")

func init() {
	typ := object.PropertyType
	typ.Doc = "property(fget=None, fset=None, fdel=None, doc=None)\n--\n\nProperty attribute."
	typ.New, typ.Get, typ.Set = allocate[object.Property], propertyGet, propertySet
	typ.Init = object.Fn5("property($self, /, fget=None, fset=None, fdel=None, doc=None)", propertyInit).Call
	typ.Define(defineProperty)

	for _, typ := range [...]*object.Type{object.StaticMethodType, object.ClassMethodType} {
		typ.New = allocate[object.Wrapped]
		typ.Init = object.Fn2(typ.Name+"($self, function, /)", wrappedInit).Call
		typ.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
			text, err := t.Repr(object.As[object.Wrapped](self).Callable.OrNone())
			if err != nil {
				return object.Nil, err
			}
			return object.String("<" + typ.Name + "(" + text.String() + ")>"), nil
		}
		typ.Define(defineWrapped)
	}
	object.StaticMethodType.Doc = "staticmethod(function, /)\n--\n\nConvert a function to be a static method."
	object.StaticMethodType.Get = func(_ *object.Thread, self, _, _ object.Value) (object.Value, error) { return unwrapped(self) }
	object.StaticMethodType.Call = func(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
		f, err := unwrapped(self)
		if err != nil {
			return object.Nil, err
		}
		return t.CallWith(f, object.Nil, args, kw)
	}
	object.ClassMethodType.Doc = "classmethod(function, /)\n--\n\nConvert a function to be a class method."
	object.ClassMethodType.Get = func(_ *object.Thread, self, _, owner object.Value) (object.Value, error) {
		f, err := unwrapped(self)
		if err != nil {
			return object.Nil, err
		}
		return object.NewMethod(f, owner).Value(), nil
	}
}

func orNil(v object.Value) object.Value {
	if v.Absent() {
		return object.Nil
	}
	return v
}

func propertyInit(t *object.Thread, p *object.Property, getter, setter, deleter, doc object.Value) (_ object.Value, err error) {
	p.SetAccessors(orNil(getter), orNil(setter), orNil(deleter))
	p.Doc, p.Name, p.DocFromGetter = object.Nil, object.Nil, false
	if doc.IsNone() && !getter.IsNone() {
		if doc, err = t.OptionalAttr(getter, nameDoc); err != nil {
			return object.Nil, err
		}
		p.DocFromGetter = !doc.Absent()
	}
	if p.Class() == object.PropertyType {
		p.Doc = doc
		return object.None, nil
	}
	// A subclass's own __doc__ hides the member. One with __slots__ may have no room for another.
	if err = t.SetAttr(p.Value(), nameDoc, doc.OrNone()); object.Matches(err, object.AttributeError) && !p.DocFromGetter {
		err = nil
	}
	return none(err)
}

// propertyName returns __name__, or Nil.
func propertyName(t *object.Thread, p *object.Property) (object.Value, error) {
	if !p.Name.IsNil() || p.Getter.IsNil() {
		return p.Name, nil
	}
	return t.OptionalAttr(p.Getter, nameName)
}

func lacksAccessor(t *object.Thread, p *object.Property, instance object.Value, accessor string) error {
	name, err := propertyName(t, p)
	if err != nil {
		return err
	}
	subject := "property"
	if !name.IsNil() {
		subject += " " + t.Show(name)
	}
	return object.AttributeError.Errorf("%s of '%s' object has no %s", subject, instance.Type().QualName, accessor)
}

func propertyGet(t *object.Thread, self, instance, _ object.Value) (object.Value, error) {
	switch p := object.As[object.Property](self); {
	case instance.Absent():
		return self, nil
	case p.Getter.IsNil():
		return object.Nil, lacksAccessor(t, p, instance, "getter")
	default:
		return t.Call(p.Getter, instance)
	}
}

func propertySet(t *object.Thread, self, instance, value object.Value) (err error) {
	switch p := object.As[object.Property](self); {
	case value.IsNil() && p.Deleter.IsNil():
		err = lacksAccessor(t, p, instance, "deleter")
	case value.IsNil():
		_, err = t.Call(p.Deleter, instance)
	case p.Setter.IsNil():
		err = lacksAccessor(t, p, instance, "setter")
	default:
		_, err = t.Call(p.Setter, instance, value)
	}
	return err
}

// withAccessor returns a copy of p in which accessor i is f.
func withAccessor(t *object.Thread, p *object.Property, i int, f object.Value) (object.Value, error) {
	args := [...]object.Value{p.Getter.OrNone(), p.Setter.OrNone(), p.Deleter.OrNone(), p.Doc.OrNone()}
	if !f.IsNone() {
		args[i] = f
	}
	if p.DocFromGetter && !args[0].IsNone() {
		args[3] = object.None
	}
	result, err := t.Call(p.Class().Value(), args[:]...)
	if copied := object.Cast[object.Property](result, object.PropertyType); copied != nil {
		copied.Name = p.Name
	}
	return result, err
}

// IsAbstract reports whether v, which may be Nil, is marked as an abstract method.
func IsAbstract(t *object.Thread, v object.Value) (bool, error) {
	if v.IsNil() {
		return false, nil
	}
	flag, err := t.OptionalAttr(v, nameIsAbstract)
	if flag.IsNil() {
		return false, err
	}
	return t.Truth(flag)
}

func defineProperty(d *object.Definition) {
	for i, role := range [...]string{"getter", "setter", "deleter"} {
		d.Methods(object.Fn2(role+"($self, object, /)", func(t *object.Thread, p *object.Property, f object.Value) (object.Value, error) {
			return withAccessor(t, p, i, f)
		}).WithDoc("Descriptor to obtain a copy of the property with a different " + role + "."))
	}
	d.Methods(object.Raw("__set_name__($self, owner, name, /)", func(_ *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
		if len(args) != 2 || kw.Len() > 0 {
			return object.Nil, object.TypeError.Errorf("__set_name__() takes 2 positional arguments but %d were given", len(args)-kw.Len())
		}
		object.As[object.Property](self).Name = args[1]
		return object.None, nil
	}).WithDoc("Method to set name of a property."))
	object.Field(d, "fget", func(p *object.Property) object.Value { return p.Getter })
	object.Field(d, "fset", func(p *object.Property) object.Value { return p.Setter })
	object.Field(d, "fdel", func(p *object.Property) object.Value { return p.Deleter })
	object.MutableField(d, "__doc__", func(p *object.Property) *object.Value { return &p.Doc })
	d.GetSet("__name__", func(t *object.Thread, self object.Value) (object.Value, error) {
		name, err := propertyName(t, object.As[object.Property](self))
		if name.IsNil() && err == nil {
			err = object.AttributeError.Exception("'property' object has no attribute '__name__'")
		}
		return name, err
	}, func(_ *object.Thread, self, value object.Value) error {
		object.As[object.Property](self).Name = value
		return nil
	})
	d.Getter("__isabstractmethod__", func(t *object.Thread, self object.Value) (object.Value, error) {
		p := object.As[object.Property](self)
		for _, f := range [...]object.Value{p.Getter, p.Setter, p.Deleter} {
			if abstract, err := IsAbstract(t, f); abstract || err != nil {
				return boolean(abstract, err)
			}
		}
		return object.False, nil
	})
}

func unwrapped(self object.Value) (object.Value, error) {
	if f := object.As[object.Wrapped](self).Callable; !f.IsNil() {
		return f, nil
	}
	return object.Nil, object.RuntimeError.Errorf("uninitialized %s object", builtinBase(self.Type()).Name)
}

func wrappedInit(t *object.Thread, w *object.Wrapped, f object.Value) (object.Value, error) {
	w.Callable = f
	for _, name := range [...]*object.Str{nameModule, nameName, nameQualName, nameDoc, nameAnnotations} {
		v, err := t.OptionalAttr(f, name)
		if !v.IsNil() {
			err = t.SetAttr(w.Value(), name, v)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return object.None, nil
}

func defineWrapped(d *object.Definition) {
	callable := func(w *object.Wrapped) object.Value { return w.Callable }
	object.Field(d, "__func__", callable)
	object.Field(d, "__wrapped__", callable)
	d.Getter("__isabstractmethod__", func(t *object.Thread, self object.Value) (object.Value, error) {
		return boolean(IsAbstract(t, object.As[object.Wrapped](self).Callable))
	})
}
