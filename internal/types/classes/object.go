package classes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/krait/krait/internal/object"
)

func init() {
	typ := object.ObjectType
	typ.Doc = "object()\n--\n\nThe base class of the class hierarchy.\n\nWhen called, it accepts no arguments and returns a new featureless\ninstance that has no instance attributes and cannot be given any.\n"
	typ.New, typ.Init, typ.Compare = objectNew, objectInit, objectCompare
	typ.Repr = func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.String(fmt.Sprintf("<%s object at %#x>", qualifiedName(self.Type()), self.Address())), nil
	}
	typ.Str = func(t *object.Thread, self object.Value) (object.Value, error) { return self.Type().Repr(t, self) }
	typ.Hash = func(_ *object.Thread, self object.Value) (int64, error) { return object.HashAddress(self), nil }
	typ.Define(defineObject)
}

func objectNew(t *object.Thread, class object.Value, args []object.Value, _ *object.Tuple) (object.Value, error) {
	typ := object.As[object.Type](class)
	switch {
	case len(args) > 0 && !object.SameFunc(typ.New, objectNew):
		return object.Nil, object.TypeError.Exception("object.__new__() takes exactly one argument (the type to instantiate)")
	case len(args) > 0 && object.SameFunc(typ.Init, objectInit):
		return object.Nil, object.TypeError.Errorf("%s() takes no arguments", typ.FullName())
	case typ.Is(object.Abstract):
		return object.Nil, abstractError(t, typ)
	}
	return object.NewInstance(typ.InstanceShape()).Value(), nil
}

func abstractError(t *object.Thread, typ *object.Type) error {
	items, err := t.Collect(typ.Dict().GetStr(nameAbstractMethods).OrNone())
	if err != nil {
		return err
	}
	names := make([]string, len(items))
	for i, item := range items {
		if item.Kind() != object.KindStr {
			return object.TypeError.Errorf("sequence item %d: expected str instance, %s found", i, item.TypeName())
		}
		names[i] = item.Str().String()
	}
	slices.Sort(names)
	noun := "method"
	if len(names) > 1 {
		noun = "methods"
	}
	return object.TypeError.Errorf("Can't instantiate abstract class %s without an implementation for abstract %s '%s'", typ.Name, noun, strings.Join(names, "', '"))
}

func objectInit(_ *object.Thread, self object.Value, args []object.Value, _ *object.Tuple) (object.Value, error) {
	const message = "%s.__init__() takes exactly one argument (the instance to initialize)"
	switch typ := self.Type(); {
	case len(args) > 0 && !object.SameFunc(typ.Init, objectInit):
		return object.Nil, object.TypeError.Errorf(message, "object")
	case len(args) > 0 && object.SameFunc(typ.New, objectNew):
		return object.Nil, object.TypeError.Errorf(message, typ.FullName())
	}
	return object.None, nil
}

func objectCompare(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	if op == object.Eq && self.Is(other) {
		return object.True, nil
	}
	if op != object.Ne {
		return object.NotImplemented, nil
	}
	equal, err := self.Type().Compare(t, self, other, object.Eq)
	if err != nil || equal.IsNotImplemented() {
		return equal, err
	}
	holds, err := t.Truth(equal)
	return boolean(!holds, err)
}

// defineStandardGetAttr adds the __getattribute__ for which a nil slot stands.
func defineStandardGetAttr(d *object.Definition, kind object.Kind) {
	defineWrapper(d, getAttribute, wrapGetAttr(func(t *object.Thread, self object.Value, name *object.Str) (object.Value, error) {
		return t.StandardGetAttr(self, name, kind)
	}, 0, nil))
}

func defineObject(d *object.Definition) {
	defineStandardGetAttr(d, object.KindInstance)
	for i, m := range setAttributes {
		defineWrapper(d, m, wrapSetAttr((*object.Thread).StandardSetAttr, i, &d.Type.Slots))
	}
	d.GetSet("__class__", func(_ *object.Thread, self object.Value) (object.Value, error) { return self.Type().Value(), nil }, setClass)
	d.Methods(
		object.Fn2("__reduce_ex__($self, protocol, /)", reduceEx).WithDoc("Helper for pickle."),
		object.Fn1("__reduce__($self, /)", func(t *object.Thread, self object.Value) (object.Value, error) {
			return reduce(t, self, 0)
		}).WithDoc("Helper for pickle."),
		object.Fn1("__getstate__($self, /)", func(t *object.Thread, self object.Value) (object.Value, error) {
			return defaultState(t, self, false)
		}).WithDoc("Helper for pickle."),
		object.Fn2("__subclasshook__($type, object, /)", func(_ *object.Thread, _, _ object.Value) (object.Value, error) {
			return object.NotImplemented, nil
		}).WithDoc("Abstract classes can override this to customize issubclass()."),
		object.Raw("__init_subclass__($type, /)", initSubclass).WithDoc("This method is called when a class is subclassed.\n\nThe default implementation does nothing. It may be\noverridden to extend subclasses.\n"),
		object.Fn2("__format__($self, format_spec, /)", func(t *object.Thread, self object.Value, spec string) (object.Value, error) {
			if spec != "" {
				return object.Nil, object.TypeError.Errorf("unsupported format string passed to %s.__format__", self.TypeName())
			}
			return object.Result(t.Str(self))
		}).WithDoc("Default object formatter.\n\nReturn str(self) if format_spec is empty. Raise TypeError otherwise."),
		object.Fn1("__sizeof__($self, /)", func(_ *object.Thread, self object.Value) (object.Value, error) {
			return object.Int(basicSize(self.Type()) + self.Tuple().Len()*object.ValueSize), nil
		}).WithDoc("Size of object in memory, in bytes."),
		object.Fn1("__dir__($self, /)", objectDir).WithDoc("Default dir() implementation."),
	)
}

func initSubclass(_ *object.Thread, class object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if len(args) == 0 {
		return object.None, nil
	}
	name := class.AsType().QualName + ".__init_subclass__"
	if kw.Len() > 0 {
		return object.Nil, object.NoKeywords(name, kw)
	}
	return object.Nil, object.TypeError.Errorf("%s() takes no arguments (%d given)", name, len(args))
}

func setClass(t *object.Thread, self, value object.Value) error {
	if value.IsNil() {
		return object.TypeError.Exception("can't delete __class__ attribute")
	}
	old, class := self.Type(), value.AsType()
	if class == nil {
		return object.TypeError.Errorf("__class__ must be set to a class, not '%s' object", value.TypeName())
	}
	modules := self.Kind() == object.KindModule && class.IsSubtype(object.ModuleType)
	if !modules && (!old.Is(object.HeapType) || !class.Is(object.HeapType)) {
		return object.TypeError.Exception("__class__ assignment only supported for mutable types or ModuleType subclasses")
	}
	err := checkInterchangeable(old, class, "__class__")
	if err == nil && class != old {
		t.SetClass(self, class)
		noteMortal(t, self)
	}
	return err
}

func objectDir(t *object.Thread, self object.Value) (object.Value, error) {
	own, err := t.OptionalAttr(self, nameDict)
	if err != nil {
		return object.Nil, err
	}
	class, err := t.OptionalAttr(self, nameClass)
	if err != nil {
		return object.Nil, err
	}
	return listNames(t, own.OrNone().Dict().Copy(), class)
}

// listNames returns the keys of names and the attributes of class, which may be Nil or any object.
func listNames(t *object.Thread, names *object.Dict, class object.Value) (object.Value, error) {
	if !class.IsNil() {
		if err := addClassNames(t, names, class, map[object.Value]bool{}); err != nil {
			return object.Nil, err
		}
	}
	return keysOf(names), nil
}

func keysOf(dict *object.Dict) object.Value {
	keys := object.NewList()
	for key := range dict.All() {
		keys.Append(key)
	}
	return keys.Value()
}

func addClassNames(t *object.Thread, names *object.Dict, class object.Value, seen map[object.Value]bool) error {
	if seen[class] {
		return nil
	}
	seen[class] = true
	if err := t.Enter(" in __dir__"); err != nil {
		return err
	}
	defer t.Leave()
	dict, err := t.OptionalAttr(class, nameDict)
	if !dict.IsNil() {
		err = names.Merge(t, dict, nil)
	}
	if err != nil {
		return err
	}
	bases, err := t.OptionalAttr(class, nameBases)
	if bases.IsNil() {
		return err
	}
	return t.Each(bases, func(base object.Value) error { return addClassNames(t, names, base, seen) })
}
