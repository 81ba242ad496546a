package object

// Union is the result of | on types.
type Union struct {
	Header
	Args, Parameters *Tuple
}

// UnionType is the type of unions.
var UnionType = NewType[Union]("types.UnionType", ObjectType, 0)

// IsInstance implements isinstance.
func (t *Thread) IsInstance(v, class Value) (bool, error) {
	if v.Type().Value() == class {
		return true, nil
	}
	if class.Exact() == KindType {
		return t.PlainIsInstance(v, class)
	}
	return t.checkClass(v, class, nameInstanceCheck, (*Thread).IsInstance, (*Thread).PlainIsInstance)
}

// IsSubclass implements issubclass.
func (t *Thread) IsSubclass(derived, class Value) (bool, error) {
	if class.Exact() == KindType {
		return t.PlainIsSubclass(derived, class)
	}
	return t.checkClass(derived, class, nameSubclassCheck, (*Thread).IsSubclass, (*Thread).PlainIsSubclass)
}

type classCheck func(t *Thread, v, class Value) (bool, error)

func (t *Thread) checkClass(v, class Value, hook *Str, whole, plain classCheck) (bool, error) {
	if err := t.Enter(" in a class check"); err != nil {
		return false, err
	}
	defer t.Leave()
	if class.Type() == UnionType {
		class = As[Union](class).Args.Value()
	}
	if choices := class.Tuple(); choices != nil {
		for _, choice := range choices.Items() {
			if ok, err := whole(t, v, choice); ok || err != nil {
				return ok, err
			}
		}
		return false, nil
	}
	answer, err := t.CallSpecial(class, hook, v)
	switch {
	case err != nil:
		return false, err
	case answer.IsNil():
		return plain(t, v, class)
	}
	return t.Truth(answer)
}

// PlainIsInstance is type.__instancecheck__.
func (t *Thread) PlainIsInstance(v, class Value) (bool, error) {
	typ := class.AsType()
	if typ != nil && v.HasType(typ) {
		return true, nil
	}
	if typ == nil {
		if err := t.requireBases(class, "isinstance() arg 2 must be a type, a tuple of types, or a union"); err != nil {
			return false, err
		}
	}
	claimed, err := t.OptionalAttr(v, nameClass)
	switch {
	case claimed.IsNil():
		return false, err
	case typ == nil:
		return t.derives(claimed, class)
	}
	return claimed.Kind() == KindType && claimed != v.Type().Value() && claimed.AsType().IsSubtype(typ), nil
}

// PlainIsSubclass is type.__subclasscheck__.
func (t *Thread) PlainIsSubclass(derived, class Value) (bool, error) {
	if derived.Kind() == KindType && class.Kind() == KindType {
		return derived.AsType().IsSubtype(class.AsType()), nil
	}
	if err := t.requireBases(derived, "issubclass() arg 1 must be a class"); err != nil {
		return false, err
	}
	if err := t.requireBases(class, "issubclass() arg 2 must be a class, a tuple of classes, or a union"); err != nil {
		return false, err
	}
	return t.derives(derived, class)
}

// claimedBases returns the __bases__ that let any object pose as a class, or nil.
func (t *Thread) claimedBases(class Value) (*Tuple, error) {
	bases, err := t.OptionalAttr(class, nameBases)
	if bases.IsNil() {
		return nil, err
	}
	return bases.Tuple(), nil
}

func (t *Thread) requireBases(class Value, message string) error {
	bases, err := t.claimedBases(class)
	if bases == nil && err == nil {
		return TypeError.Exception(message)
	}
	return err
}

func (t *Thread) derives(derived, class Value) (bool, error) {
	if derived == class {
		return true, nil
	}
	if err := t.Enter(" in __issubclass__"); err != nil {
		return false, err
	}
	defer t.Leave()
	bases, err := t.claimedBases(derived)
	for _, base := range bases.Items() {
		if ok, err := t.derives(base, class); ok || err != nil {
			return ok, err
		}
	}
	return false, err
}
