package collections

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/alias"
	"github.com/krait/krait/internal/types/containers"
)

type defaultDict struct {
	object.Dict
	factory object.Value // Nil or None if there is none
}

var defaultDictType = object.NewType[defaultDict]("collections.defaultdict", object.DictType, object.Subclassable)

func init() {
	typ := defaultDictType
	typ.Doc = "defaultdict(default_factory=None, /, [...]) --> dict with default factory\n\n" +
		"Subscripting with a missing key calls the factory and stores the result. The other arguments are those of dict."
	typ.New, typ.Init, typ.Repr = containers.Allocate[defaultDict], initDefaultDict, reprDefaultDict
	typ.SetBinary(object.Or, func(t *object.Thread, a, b object.Value) (object.Value, error) {
		if a.Dict() == nil || b.Dict() == nil {
			return object.NotImplemented, nil
		}
		self := object.Cast[defaultDict](a, typ)
		if self == nil {
			self = object.As[defaultDict](b)
		}
		union, err := self.like(t, a)
		if err != nil {
			return object.Nil, err
		}
		if union.Dict() == nil {
			return object.Nil, object.TypeError.Errorf("%s() did not return a dict", self.Class().Name)
		}
		return object.Result(union.Dict(), union.Dict().Merge(t, b, nil))
	})
	typ.Define(func(d *object.Definition) {
		alias.Generic(d)
		object.MutableField(d, "default_factory", func(d *defaultDict) *object.Value { return &d.factory })
		clone := func(t *object.Thread, d *defaultDict) (object.Value, error) { return d.like(t, d.Value()) }
		d.Methods(
			object.Fn2("__missing__($self, key, /)", missing).WithDoc("Store and return the factory's result for a missing key."),
			object.Fn1("copy($self, /)", clone).WithDoc("Return a shallow copy."),
			object.Fn1("__copy__($self, /)", clone).WithDoc("Return a shallow copy."),
			containers.Reduce(func(t *object.Thread, d *defaultDict) (object.Value, error) {
				if d.factory.Absent() {
					return reduceMapping(t, d.Value(), object.TupleOf(), object.None)
				}
				return reduceMapping(t, d.Value(), object.TupleOf(d.factory), object.None)
			}),
		)
	})
}

func initDefaultDict(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	factory := object.None
	if len(args) > kw.Len() {
		factory, args = args[0], args[1:]
	}
	if !factory.IsNone() && !object.Callable(factory) {
		return object.Nil, object.TypeError.Exception("first argument must be callable or None")
	}
	object.As[defaultDict](self).factory = factory
	return object.DictType.Init(t, self, args, kw)
}

// like returns a dict with d's class and factory, and the given items.
func (d *defaultDict) like(t *object.Thread, items object.Value) (object.Value, error) {
	return t.Call(d.Class().Value(), d.factory.OrNone(), items)
}

func missing(t *object.Thread, d *defaultDict, key object.Value) (v object.Value, err error) {
	switch d.factory {
	case object.Nil, object.None:
		return object.Nil, object.NewKeyError(key)
	case object.IntType.Value():
		v = object.Int(0)
	case object.ListType.Value():
		v = object.NewList().Value()
	default:
		v, err = t.Call(d.factory)
	}
	if err == nil {
		err = t.SetItem(d.Value(), key, v)
	}
	if err != nil {
		return object.Nil, err
	}
	return v, nil
}

func reprDefaultDict(t *object.Thread, self object.Value) (object.Value, error) {
	items, err := object.DictType.Repr(t, self)
	if err != nil {
		return object.Nil, err
	}
	text := []byte(self.Type().Name + "(")
	if factory := object.As[defaultDict](self).factory.OrNone(); !t.EnterRepr(factory) {
		text = append(text, "..."...)
	} else {
		text, err = containers.AppendRepr(t, text, factory)
		t.LeaveRepr()
	}
	return object.Result(object.NewStr(string(text)+", "+items.Str().String()+")"), err)
}
