package object

var (
	nameGetAttr = Name("__getattr__")
	nameName    = Name("__name__")
)

// GetAttr implements v.name.
func (t *Thread) GetAttr(v Value, name *Str) (Value, error) {
	if name.shape != StrType.instances {
		return (&Rule{Name: name}).compute(t, v) // __getattribute__ must see the subclass
	}
	return t.LoadRule(v.p.shape, name).Load(t, v)
}

// GetAttrString is GetAttr for a Go string.
func (t *Thread) GetAttrString(v Value, name string) (Value, error) {
	return t.GetAttr(v, t.Intern(name))
}

// OptionalAttr is GetAttr, but gives Nil in place of an AttributeError.
func (t *Thread) OptionalAttr(v Value, name *Str) (Value, error) {
	r := t.LoadRule(v.p.shape, name)
	attr := r.Peek(v)
	if !attr.IsNil() {
		return attr, nil
	}
	if r.Kind == Absent && v.Type().MissingAttr == nil {
		return Nil, nil
	}
	var err error
	if r.Kind != General && r.Kind != InDict || v.Type().MissingAttr != nil || v.Kind() == KindModule {
		attr, err = t.GetAttr(v, name)
	} else {
		attr, err = t.findAttr(v, name) // spares making the error
	}
	if Matches(err, AttributeError) {
		return Nil, nil
	}
	return attr, err
}

// findAttr is __getattribute__, except that it may return Nil in place of an AttributeError.
func (t *Thread) findAttr(v Value, name *Str) (Value, error) {
	if get := v.Type().GetAttr; get != nil {
		return get(t, v, name)
	}
	return t.findStandardAttr(v, name, v.Kind())
}

// MissAttr finishes a load that found nothing, or failed with err, by turning to __getattr__.
func (t *Thread) MissAttr(v Value, name *Str, err error) (Value, error) {
	missing := v.Type().MissingAttr
	switch {
	case missing != nil && (err == nil || Matches(err, AttributeError)):
		var attr Value
		if attr, err = missing(t, v, name); err == nil {
			return attr, nil
		}
	case err == nil:
		return Nil, t.NoAttribute(v, name)
	}
	if e := Caught(err, AttributeError); e != nil && e.Field("name").Absent() && e.Field("obj").Absent() {
		e.SetField("name", name.Value()).SetField("obj", v)
	}
	return Nil, err
}

// StandardGetAttr is the __getattribute__ of type for KindType, of modules for KindModule, and
// otherwise of object.
func (t *Thread) StandardGetAttr(v Value, name *Str, kind Kind) (Value, error) {
	attr, err := t.findStandardAttr(v, name, kind)
	if attr.IsNil() && err == nil {
		err = t.NoAttribute(v, name)
	}
	return attr, err
}

func (t *Thread) findStandardAttr(v Value, name *Str, kind Kind) (Value, error) {
	typ := v.Type()
	attr := t.Lookup(typ, name)
	if !attr.IsNil() && attr.Type().Set != nil && attr.Type().Get != nil {
		return attr.Type().Get(t, attr, v, typ.Value())
	}
	if kind == KindType {
		if own := t.Lookup(As[Type](v), name); !own.IsNil() {
			return t.Describe(own, Nil, v)
		}
	} else if class := v.AsType(); class != nil {
		if own := class.Dict().GetStr(name); !own.IsNil() {
			return own, nil
		}
	} else if own := v.ownAttr(name); !own.IsNil() {
		return own, nil
	}
	if !attr.IsNil() {
		return t.Describe(attr, v, typ.Value())
	}
	if kind == KindModule {
		if missing := v.ownAttr(nameGetAttr); !missing.IsNil() {
			return t.Call(missing, name.Value())
		}
	}
	return Nil, nil
}

// Describe applies the descriptor protocol to a class attribute. instance may be Nil.
func (t *Thread) Describe(attr, instance, owner Value) (Value, error) {
	if get := attr.Type().Get; get != nil {
		return get(t, attr, instance, owner)
	}
	return attr, nil
}

// NoAttribute returns the error for an attribute that v lacks.
func (t *Thread) NoAttribute(v Value, name *Str) error {
	var e *Exception
	switch v.Kind() {
	case KindType:
		e = AttributeError.Exception("type object '" + As[Type](v).FullName() + "' has no attribute '" + name.s + "'")
	case KindModule:
		e = AttributeError.Exception(t.describeMissingGlobal(As[Module](v), name))
	default:
		e = AttributeError.Exception("'" + v.TypeName() + "' object has no attribute '" + name.s + "'")
	}
	return e.SetField("name", name.Value()).SetField("obj", v)
}

// SetAttr implements v.name = value.
func (t *Thread) SetAttr(v Value, name *Str, value Value) error {
	if name.shape != StrType.instances {
		return t.changeAttr(v, name, value)
	}
	return t.StoreRule(v.p.shape, name).Store(t, v, value)
}

// SetAttrString is SetAttr for a Go string.
func (t *Thread) SetAttrString(v Value, name string, value Value) error {
	return t.SetAttr(v, t.Intern(name), value)
}

// DelAttr implements del v.name.
func (t *Thread) DelAttr(v Value, name *Str) error { return t.changeAttr(v, name, Nil) }

func (t *Thread) changeAttr(v Value, name *Str, value Value) error {
	if set := v.Type().SetAttr; set != nil {
		return set(t, v, name, value)
	}
	return t.StandardSetAttr(v, name, value)
}

// StandardSetAttr is object's __setattr__ or, given Nil, its __delattr__.
func (t *Thread) StandardSetAttr(v Value, name *Str, value Value) error {
	typ := v.Type()
	attr := t.Lookup(typ, name)
	switch {
	case !attr.IsNil() && attr.Type().Set != nil:
		return attr.Type().Set(t, attr, v, value)
	case typ.Is(HasDict) && v.Kind() != KindType && !value.IsNil():
		v.SetOwnAttr(name, value)
		return nil
	case typ.Is(HasDict) && !v.ownAttr(name).IsNil():
		InstanceDict(v).DeleteStr(name)
		return nil
	case !typ.Is(HasDict) && !attr.IsNil():
		return AttributeError.Errorf("'%s' object attribute '%s' is read-only", typ.FullName(), name)
	}
	message := "'" + typ.FullName() + "' object has no attribute '" + name.s + "'"
	if !typ.Is(HasDict) && typ.SetAttr == nil {
		message += " and no __dict__ for setting new attributes"
	}
	return AttributeError.Exception(message).SetField("name", name.Value()).SetField("obj", v)
}

// LookupSpecial returns a special method of v's type bound to v, or Nil.
func (t *Thread) LookupSpecial(v Value, name *Str) (Value, error) {
	attr := t.Lookup(v.Type(), name)
	if attr.IsNil() {
		return Nil, nil
	}
	return t.Describe(attr, v, v.Type().Value())
}

// CallSpecial calls a special method of self's type, and returns Nil if there is none.
func (t *Thread) CallSpecial(self Value, name *Str, args ...Value) (Value, error) {
	attr := t.Lookup(self.Type(), name)
	if attr.IsNil() {
		return Nil, nil
	}
	return t.CallBound(attr, self, args, nil)
}

// CallBound calls attr, an attribute of self's class, as a method of self.
func (t *Thread) CallBound(attr, self Value, args []Value, kw *Tuple) (Value, error) {
	if k := attr.Kind(); k == KindFunction || k == KindMethodDescriptor {
		return t.CallWith(attr, self, args, kw)
	}
	method, err := t.Describe(attr, self, self.Type().Value())
	if err != nil {
		return Nil, err
	}
	return t.CallWith(method, Nil, args, kw)
}

// CallMethod implements v.name(args...).
func (t *Thread) CallMethod(v Value, name *Str, args ...Value) (Value, error) {
	callee, self, err := t.LoadRule(v.p.shape, name).Method(t, v)
	if err != nil {
		return Nil, err
	}
	return t.CallWith(callee, self, args, nil)
}
