package classes

import (
	"slices"

	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/internal/object"
)

// super looks attributes up in the part of selfClass's MRO that follows class.
type super struct {
	object.Header
	class     *object.Type
	self      object.Value // Nil if unbound
	selfClass *object.Type
}

// SuperType is super.
var SuperType = object.NewType[super]("super", object.ObjectType, object.Subclassable)

func init() {
	typ := SuperType
	typ.Doc = "super() -> same as super(__class__, <first argument>)\nsuper(type) -> unbound super object\nsuper(type, obj) -> bound super object; requires isinstance(obj, type)\nsuper(type, type2) -> bound super object; requires issubclass(type2, type)"
	typ.New, typ.Init, typ.Get = allocate[super], superInit, superGet
	typ.GetAttr = func(t *object.Thread, self object.Value, name *object.Str) (object.Value, error) {
		if attr, err := object.As[super](self).attribute(t, name); err != nil || !attr.IsNil() {
			return attr, err
		}
		return t.StandardGetAttr(self, name, object.KindOther)
	}
	typ.Repr = func(_ *object.Thread, self object.Value) (object.Value, error) {
		s, class, instance := object.As[super](self), "NULL", "NULL"
		if s.class != nil {
			class = s.class.FullName()
		}
		if s.selfClass != nil {
			instance = "<" + s.selfClass.FullName() + " object>"
		}
		return object.String("<super: <class '" + class + "'>, " + instance + ">"), nil
	}
	typ.Define(func(d *object.Definition) {
		object.Field(d, "__thisclass__", func(s *super) object.Value { return optionalClass(s.class) })
		object.Field(d, "__self__", func(s *super) object.Value { return s.self })
		object.Field(d, "__self_class__", func(s *super) object.Value { return optionalClass(s.selfClass) })
	})
}

// allocate is the New slot of a type whose instances start zeroed.
func allocate[T any, P interface {
	*T
	Value() object.Value
}](_ *object.Thread, class object.Value, _ []object.Value, _ *object.Tuple) (object.Value, error) {
	return P(object.New[T](class.AsType())).Value(), nil
}

func optionalClass(typ *object.Type) object.Value {
	if typ == nil {
		return object.None
	}
	return typ.Value()
}

// Inherited returns what super(class, x) finds under a name, unbound, for an x whose MRO is typ's.
// That is Nil if only the super object itself can have the name. The result stands while the
// assumption that typ.Lookup gives for the name holds.
func Inherited(class, typ *object.Type, name *object.Str) object.Value {
	at := slices.Index(typ.MRO, class)
	if at < 0 || name.Equal(nameClass) {
		return object.Nil
	}
	return search(typ.MRO[at+1:], name)
}

// attribute returns an inherited attribute, or Nil.
func (s *super) attribute(t *object.Thread, name *object.Str) (object.Value, error) {
	if s.selfClass == nil {
		return object.Nil, nil
	}
	attr := Inherited(s.class, s.selfClass, name)
	if attr.IsNil() {
		return object.Nil, nil
	}
	if s.self == s.selfClass.Value() {
		return t.Describe(attr, object.Nil, s.self)
	}
	return t.Describe(attr, s.self, s.selfClass.Value())
}

// SuperClass returns the class whose MRO super(class, self) searches.
func SuperClass(t *object.Thread, class *object.Type, self object.Value) (*object.Type, error) {
	asClass := self.AsType()
	if asClass != nil && asClass.IsSubtype(class) {
		return asClass, nil
	}
	if self.HasType(class) {
		return self.Type(), nil
	}
	claimed, err := t.OptionalAttr(self, nameClass)
	if err != nil {
		return nil, err
	}
	if typ := claimed.OrNone().AsType(); typ != nil && typ.IsSubtype(class) {
		return typ, nil
	}
	what := "instance of " + self.TypeName()
	if asClass != nil {
		what = "type " + asClass.FullName()
	}
	return nil, object.TypeError.Errorf("super(type, obj): obj (%s) is not an instance or subtype of type (%s).", what, class.FullName())
}

func superInit(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (_ object.Value, err error) {
	var class, instance object.Value
	switch {
	case kw.Len() > 0:
		return object.Nil, object.NoKeywords("super", kw)
	case len(args) > 2:
		return object.Nil, object.TypeError.Errorf("super() expected at most 2 arguments, got %d", len(args))
	case len(args) == 0:
		if class, instance, err = impliedArguments(t.Current()); err != nil {
			return object.Nil, err
		}
	case args[0].Kind() != object.KindType:
		return object.Nil, object.TypeError.Errorf("super() argument 1 must be a type, not %s", args[0].TypeName())
	case len(args) == 1:
		class = args[0]
	default:
		class, instance = args[0], args[1]
	}
	return none(object.As[super](self).bind(t, class.AsType(), instance))
}

func (s *super) bind(t *object.Thread, class *object.Type, self object.Value) error {
	if self.Absent() {
		s.class, s.self, s.selfClass = class, object.Nil, nil
		return nil
	}
	selfClass, err := SuperClass(t, class, self)
	if err == nil {
		s.class, s.self, s.selfClass = class, self, selfClass
	}
	return err
}

// impliedArguments returns __class__ and the first argument of the method that f runs.
func impliedArguments(f *object.Frame) (class, self object.Value, err error) {
	fail := func(problem string) (object.Value, object.Value, error) {
		return object.Nil, object.Nil, object.RuntimeError.Exception("super(): " + problem)
	}
	if f == nil {
		return fail("no current frame")
	}
	if f.Code.ArgCount == 0 {
		return fail("no arguments")
	}
	variable := func(i int) object.Value {
		v := f.Variables()[i]
		if f.Code.LocalsPlusKinds[i]&(bytecode.KindCell|bytecode.KindFree) != 0 && !v.IsNil() && v.Type() == object.CellType {
			return object.As[object.Cell](v).V
		}
		return v
	}
	if self = variable(0); self.IsNil() {
		return fail("arg[0] deleted")
	}
	for i, name := range f.Code.LocalsPlusNames {
		if name != "__class__" || f.Code.LocalsPlusKinds[i]&bytecode.KindFree == 0 {
			continue
		}
		switch class = variable(i); {
		case class.IsNil():
			return fail("empty __class__ cell")
		case class.Kind() != object.KindType:
			return fail("__class__ is not a type (" + class.TypeName() + ")")
		}
		return class, self, nil
	}
	return fail("__class__ cell not found")
}

func superGet(t *object.Thread, self, instance, _ object.Value) (object.Value, error) {
	s := object.As[super](self)
	if instance.Absent() || !s.self.IsNil() || s.class == nil {
		return self, nil
	}
	return t.Call(self.Type().Value(), s.class.Value(), instance)
}
