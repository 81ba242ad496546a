package classes

import (
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/alias"
)

var (
	nameAbstractMethods = object.Name("__abstractmethods__")
	nameAnnotations     = object.Name("__annotations__")
	nameTypeParams      = object.Name("__type_params__")
	nameBases           = object.Name("__bases__")
)

func init() {
	typ := object.TypeType
	typ.Doc = "type(object) -> the object's type\ntype(name, bases, dict, **kwds) -> a new type"
	typ.New, typ.Init, typ.Call, typ.SetAttr = typeNew, typeInit, typeCall, typeSetAttr
	typ.Repr = func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.String("<class '" + qualifiedName(self.AsType()) + "'>"), nil
	}
	typ.SetBinary(object.Or, alias.Or)
	typ.Define(defineTypeMethods)
	typ.Define(defineTypeAttributes)
}

func typeCall(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	typ := object.As[object.Type](self)
	if typ == object.TypeType {
		switch given := len(args) - kw.Len(); {
		case given == 1 && kw.Len() == 0:
			return args[0].Type().Value(), nil
		case given == 1:
			return object.Nil, object.NoKeywords("type", kw)
		case given != 3:
			return object.Nil, object.TypeError.Exception("type() takes 1 or 3 arguments")
		}
	}
	if typ.Construct != nil && len(args) == 1 && kw == nil {
		return typ.Construct(t, args[0])
	}
	if typ.New == nil {
		return object.Nil, object.TypeError.Errorf("cannot create '%s' instances", typ.FullName())
	}
	v, err := typ.New(t, self, args, kw)
	if err != nil {
		return v, err
	}
	return AfterNew(t, typ, v, args, kw)
}

// NeedsOnlyNew reports whether AfterNew has nothing to do for an instance of typ.
func NeedsOnlyNew(typ *object.Type) bool {
	return typ.Del == nil && object.SameFunc(typ.Init, objectInit)
}

// AfterNew finishes a call of typ, whose __new__ has returned v.
func AfterNew(t *object.Thread, typ *object.Type, v object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if v.Type() != typ && !v.HasType(typ) {
		return v, nil
	}
	noteMortal(t, v)
	if initialize := v.Type().Init; !object.SameFunc(initialize, objectInit) {
		mark := t.Pin(v)
		_, err := initialize(t, v, args, kw)
		if t.Unpin(mark); err != nil {
			return object.Nil, err
		}
	}
	return v, nil
}

func typeInit(_ *object.Thread, _ object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	switch given := len(args) - kw.Len(); {
	case given == 1:
		return none(object.NoKeywords("type.__init__", kw))
	case given != 3:
		return object.Nil, object.TypeError.Exception("type.__init__() takes 1 or 3 arguments")
	}
	return object.None, nil
}

func immutable(typ *object.Type, name string) error {
	return object.TypeError.Errorf("cannot set '%s' attribute of immutable type '%s'", name, typ.FullName())
}

func typeSetAttr(t *object.Thread, self object.Value, name *object.Str, value object.Value) error {
	typ := object.As[object.Type](self)
	if !typ.Is(object.HeapType) {
		return immutable(typ, name.String())
	}
	name = name.Exact()
	if attr := t.Lookup(typ.Class(), name); !attr.IsNil() && attr.Type().Set != nil {
		return attr.Type().Set(t, attr, self, value)
	}
	if typ.Dict().GetStr(name).IsNil() {
		if name = t.InternStr(name); value.IsNil() {
			return t.NoAttribute(self, name)
		}
	}
	t.SetOwn(typ, name, value)
	if slots := slotsNamed(name.String()); slots != nil {
		refreshSlots(t, typ, slots)
		t.Changed(typ)
	}
	return nil
}

// moduleOf returns a class's __module__, or Nil.
func moduleOf(t *object.Thread, typ *object.Type) object.Value {
	if typ.Is(object.HeapType) {
		return typ.Dict().GetStr(nameModule)
	}
	return t.Intern(typ.Module).Value()
}

// qualifiedName returns the name by which a repr knows a class.
func qualifiedName(typ *object.Type) string {
	if typ.Is(object.HeapType) {
		if module := typ.Dict().GetStr(nameModule).OrNone().Str(); module != nil && module.String() != "builtins" {
			return module.String() + "." + typ.QualName
		}
	}
	return typ.FullName()
}

func classValues(classes []*object.Type) []object.Value {
	values := make([]object.Value, len(classes))
	for i, class := range classes {
		values[i] = class.Value()
	}
	return values
}

func defineTypeMethods(d *object.Definition) {
	defineStandardGetAttr(d, object.KindType)
	d.Methods(
		object.Fn1("mro($self, /)", func(_ *object.Thread, typ *object.Type) (object.Value, error) {
			order, err := linearize(typ)
			return object.Result(object.ListOf(classValues(order)), err)
		}).WithDoc("Return a type's method resolution order."),
		object.Fn1("__subclasses__($self, /)", func(t *object.Thread, typ *object.Type) (object.Value, error) {
			return object.ListOf(classValues(Subclasses(t, typ))).Value(), nil
		}).WithDoc("Return a list of immediate subclasses."),
		object.Raw("__prepare__($type, name, bases, /, **kwds)", func(*object.Thread, object.Value, []object.Value, *object.Tuple) (object.Value, error) {
			return object.NewDict().Value(), nil
		}).WithDoc("Create the namespace for the class statement"),
		object.Fn2("__instancecheck__($self, instance, /)", func(t *object.Thread, class, v object.Value) (object.Value, error) {
			return boolean(t.PlainIsInstance(v, class))
		}).WithDoc("Check if an object is an instance."),
		object.Fn2("__subclasscheck__($self, subclass, /)", func(t *object.Thread, class, derived object.Value) (object.Value, error) {
			return boolean(t.PlainIsSubclass(derived, class))
		}).WithDoc("Check if a class is a subclass."),
		object.Fn1("__dir__($self, /)", func(t *object.Thread, class object.Value) (object.Value, error) {
			return listNames(t, object.NewDict(), class)
		}).WithDoc("Specialized __dir__ implementation for types."),
	)
}

// Subclasses implements type.__subclasses__.
func Subclasses(t *object.Thread, typ *object.Type) []*object.Type {
	if typ.Is(object.HeapType) {
		return t.Subclasses(typ)
	}
	var all []*object.Type
	for _, builtin := range object.BuiltinTypes() {
		if slices.Contains(builtin.Bases, typ) {
			all = append(all, builtin)
		}
	}
	return append(all, t.Subclasses(typ)...)
}

// typeAttribute adds an attribute of classes. set may assume a heap type and, unless the attribute
// is deletable, a value.
func typeAttribute(d *object.Definition, name string, deletable bool, get func(*object.Thread, *object.Type) (object.Value, error), set func(*object.Thread, *object.Type, object.Value) error) {
	d.GetSet(name, func(t *object.Thread, self object.Value) (object.Value, error) {
		return get(t, object.As[object.Type](self))
	}, func(t *object.Thread, self, value object.Value) error {
		typ := object.As[object.Type](self)
		switch {
		case !typ.Is(object.HeapType):
			return immutable(typ, name)
		case value.IsNil() && !deletable:
			return object.TypeError.Errorf("cannot delete '%s' attribute of immutable type '%s'", name, typ.FullName())
		}
		return set(t, typ, value)
	})
}

func defineTypeAttributes(d *object.Definition) {
	nameAttribute := func(name string, field func(*object.Type) *string, check func(*object.Thread, string) error) {
		typeAttribute(d, name, false, func(t *object.Thread, typ *object.Type) (object.Value, error) {
			return t.Intern(*field(typ)).Value(), nil
		}, func(t *object.Thread, typ *object.Type, value object.Value) error {
			if value.Kind() != object.KindStr {
				return object.TypeError.Errorf("can only assign string to %s.%s, not '%s'", typ.Name, name, value.TypeName())
			}
			err := check(t, value.Str().String())
			if err == nil {
				*field(typ) = value.Str().String()
			}
			return err
		})
	}
	stored := func(name *object.Str, deletable bool, get func(*object.Thread, *object.Type) (object.Value, error)) {
		typeAttribute(d, name.String(), deletable, get, func(t *object.Thread, typ *object.Type, value object.Value) error {
			return storeOwn(t, typ, name, value)
		})
	}
	nameAttribute("__name__", func(typ *object.Type) *string { return &typ.Name }, checkName)
	nameAttribute("__qualname__", func(typ *object.Type) *string { return &typ.QualName }, func(*object.Thread, string) error { return nil })
	typeAttribute(d, "__bases__", false, func(_ *object.Thread, typ *object.Type) (object.Value, error) {
		return object.TupleOf(classValues(typ.Bases)...), nil
	}, setBases)
	typeAttribute(d, "__abstractmethods__", true, func(_ *object.Thread, typ *object.Type) (object.Value, error) {
		return required(ownOfHeapType(typ, nameAbstractMethods), nameAbstractMethods)
	}, setAbstractMethods)
	stored(nameModule, false, func(t *object.Thread, typ *object.Type) (object.Value, error) {
		return required(moduleOf(t, typ), nameModule)
	})
	stored(nameDoc, false, typeDoc)
	stored(nameAnnotations, true, typeAnnotations)
	stored(nameTypeParams, false, func(_ *object.Thread, typ *object.Type) (object.Value, error) {
		if params := ownOfHeapType(typ, nameTypeParams); !params.IsNil() {
			return params, nil
		}
		return object.EmptyTuple.Value(), nil
	})
	d.Getter("__mro__", func(_ *object.Thread, self object.Value) (object.Value, error) {
		if mro := self.AsType().MRO; mro != nil {
			return object.TupleOf(classValues(mro)...), nil
		}
		return object.None, nil
	})
	d.Getter("__dict__", object.NewDictDescriptor(d.Type).Getter)
	d.Getter("__text_signature__", func(_ *object.Thread, self object.Value) (object.Value, error) {
		signature, _ := self.AsType().SplitDoc()
		return optionalString(signature), nil
	})
	object.Field(d, "__base__", func(typ *object.Type) object.Value {
		if typ.Base == nil {
			return object.None
		}
		return typ.Base.Value()
	})
	object.Field(d, "__flags__", flagsOf)
	object.Field(d, "__basicsize__", func(typ *object.Type) object.Value { return object.Int(basicSize(typ)) })
	object.Field(d, "__itemsize__", func(typ *object.Type) object.Value { return object.Int(itemSize(typ)) })
	// Negative offsets say that the engine manages the storage.
	for name, flag := range map[string]object.TypeFlags{"__dictoffset__": object.HasDict, "__weakrefoffset__": object.WeakReferable} {
		object.Field(d, name, func(typ *object.Type) object.Value {
			if typ.Is(flag) {
				return object.Int(-1)
			}
			return object.Int(0)
		})
	}
}

func required(v object.Value, name *object.Str) (object.Value, error) {
	if v.IsNil() {
		return object.Nil, object.NewException(object.AttributeError, name.Value())
	}
	return v, nil
}

func optionalString(s string) object.Value {
	if s == "" {
		return object.None
	}
	return object.String(s)
}

func ownOfHeapType(typ *object.Type, name *object.Str) object.Value {
	if !typ.Is(object.HeapType) {
		return object.Nil
	}
	return typ.Dict().GetStr(name)
}

func storeOwn(t *object.Thread, typ *object.Type, name *object.Str, value object.Value) error {
	if value.IsNil() && typ.Dict().GetStr(name).IsNil() {
		return object.NewException(object.AttributeError, name.Value())
	}
	t.SetOwn(typ, name, value)
	return nil
}

func setAbstractMethods(t *object.Thread, typ *object.Type, value object.Value) error {
	abstract, err := t.Truth(value.OrNone())
	if err == nil {
		err = storeOwn(t, typ, nameAbstractMethods, value)
	}
	if err == nil && abstract != typ.Is(object.Abstract) {
		typ.Flags ^= object.Abstract
		t.Changed(typ)
	}
	return err
}

func typeDoc(t *object.Thread, typ *object.Type) (object.Value, error) {
	doc := typ.Dict().GetStr(nameDoc).OrNone()
	if !typ.Is(object.HeapType) && (typ.Doc != "" || doc.Kind() != object.KindStr) {
		_, text := typ.SplitDoc()
		return optionalString(text), nil
	}
	return t.Describe(doc, object.Nil, typ.Value())
}

func typeAnnotations(t *object.Thread, typ *object.Type) (object.Value, error) {
	if !typ.Is(object.HeapType) {
		return object.Nil, t.NoAttribute(typ.Value(), nameAnnotations)
	}
	if typ.Dict().GetStr(nameAnnotations).IsNil() {
		t.SetOwn(typ, nameAnnotations, object.NewDict().Value())
	}
	return t.Describe(typ.Dict().GetStr(nameAnnotations), object.Nil, typ.Value())
}

func basicSize(typ *object.Type) int {
	if typ.IsSubtype(object.IntType) {
		return 24 // what int.__sizeof__ adds its digits to
	}
	return int(typ.Layout.Size()) + typ.NumSlots*object.ValueSize
}

func itemSize(typ *object.Type) int {
	switch typ.InstanceShape().Kind {
	case object.KindTuple:
		return object.ValueSize
	case object.KindInt, object.KindBool:
		return 4 // the digit that sys.int_info describes
	case object.KindBytes:
		return 1
	}
	return 0
}

// flagsOf returns the bits of CPython's __flags__ that the library reads.
func flagsOf(typ *object.Type) object.Value {
	const (
		inlineValues, managedDict                 = 1 << 2, 1 << 4
		sequence, mapping, noInstances, immutable = 1 << 5, 1 << 6, 1 << 7, 1 << 8
		heap, base, ready, abstract, matchesSelf  = 1 << 9, 1 << 10, 1 << 12, 1 << 20, 1 << 22
	)
	bits := ready
	for _, fact := range [...]struct {
		bit   int
		holds bool
	}{
		{inlineValues | managedDict, typ.Is(object.HasDict) && typ.InstanceShape().Kind == object.KindInstance},
		{sequence, typ.Is(object.IsSequence)}, {mapping, typ.Is(object.IsMapping)}, {noInstances, typ.New == nil},
		{immutable, !typ.Is(object.HeapType)}, {heap, typ.Is(object.HeapType)}, {base, typ.Is(object.Subclassable)},
		{abstract, typ.Is(object.Abstract)}, {matchesSelf, typ.Is(object.MatchesSelf)},
	} {
		if fact.holds {
			bits |= fact.bit
		}
	}
	return object.Int(bits)
}
