package classes

import "github.com/krait/krait/internal/object"

// noneHash is fixed, so that the order of a set with None in it is the same in each run.
const noneHash = 0xfca86420

func init() {
	singleton(object.NoneType, object.None, "None", "NoneType")
	singleton(object.EllipsisType, object.Ellipsis, "Ellipsis", "EllipsisType")
	singleton(object.NotImplementedType, object.NotImplemented, "NotImplemented", "NotImplementedType")
	object.NoneType.Hash = func(*object.Thread, object.Value) (int64, error) { return noneHash, nil }
	object.NoneType.Compare = objectCompare
	object.NoneType.Bool = func(*object.Thread, object.Value) (bool, error) { return false, nil }
	object.NotImplementedType.Bool = func(t *object.Thread, _ object.Value) (bool, error) {
		return true, t.Warn(object.DeprecationWarning, "NotImplemented should not be used in a boolean context")
	}
}

// singleton completes the type whose only instance is v.
func singleton(typ *object.Type, v object.Value, name, typeName string) {
	text := object.Name(name).Value()
	spell := func(*object.Thread, object.Value) (object.Value, error) { return text, nil }
	typ.Doc, typ.Repr = typ.Name+"()\n--\n\nThe type of the "+name+" singleton.", spell
	typ.New = func(_ *object.Thread, _ object.Value, args []object.Value, _ *object.Tuple) (object.Value, error) {
		if len(args) > 0 {
			return object.Nil, object.TypeError.Errorf("%s takes no arguments", typeName)
		}
		return v, nil
	}
	if !v.IsNone() {
		typ.Define(func(d *object.Definition) { d.Methods(object.Fn1("__reduce__($self, /)", spell)) })
	}
}
