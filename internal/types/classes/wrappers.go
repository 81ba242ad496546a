package classes

import (
	"strings"

	"github.com/krait/krait/internal/object"
)

// The signatures of the slots that package object leaves nameless.
type (
	hashFunc     = func(*object.Thread, object.Value) (int64, error)
	lenFunc      = func(*object.Thread, object.Value) (int, error)
	boolFunc     = func(*object.Thread, object.Value) (bool, error)
	containsFunc = func(t *object.Thread, self, item object.Value) (bool, error)
	setAttrFunc  = func(t *object.Thread, self object.Value, name *object.Str, value object.Value) error
	storeFunc    = func(t *object.Thread, self, key, value object.Value) error
	ternaryFunc  = func(t *object.Thread, a, b, c object.Value) (object.Value, error)
	repeatFunc   = func(t *object.Thread, self object.Value, count int) (object.Value, error)
	bufferFunc   = func(*object.Thread, object.Value) (object.Buffer, error)
)

// wrapper is a special method of a built-in type. One of its fields is set.
type wrapper struct {
	fixed    ternaryFunc // takes self and two arguments, Nil if they were not given
	variadic object.Func
}

const anyParams = "*args, **kwargs"

func defineWrapper(d *object.Definition, m method, w wrapper) {
	name, params, call := m.name.String(), "($self, /)", w.variadic
	switch {
	case m.params == anyParams:
		params = "($self, /, " + anyParams + ")"
	case m.params != "":
		params = "($self, " + m.params + ", /)"
	}
	if call == nil {
		most := strings.Count(params, ",") - 1
		call = checkArguments(name, most-strings.Count(params, "="), most, w.fixed)
	}
	spec := object.Raw(name+params, call).WithDoc(m.doc)
	spec.Owner = d.Type
	d.SetStr(m.name, object.NewMethodDescriptor(object.WrapperDescriptorType, spec).Value())
}

func checkArguments(name string, least, most int, f ternaryFunc) object.Func {
	return func(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
		if kw.Len() > 0 {
			return object.Nil, object.TypeError.Errorf("wrapper %s() takes no keyword arguments", name)
		}
		if len(args) < least || len(args) > most {
			return object.Nil, countError(name, least, most, len(args))
		}
		var given [2]object.Value
		copy(given[:], args)
		return f(t, self, given[0], given[1])
	}
}

func countError(name string, least, most, given int) error {
	bound, want, plural := "at most ", most, "s"
	if given < least {
		bound, want = "at least ", least
	}
	if least == most {
		bound = ""
	}
	if want == 1 {
		plural = ""
	}
	if name += " "; most < 2 {
		name = ""
	}
	return object.TypeError.Errorf("%sexpected %s%d argument%s, got %d", name, bound, want, plural, given)
}

func wrapUnary(f object.UnaryFunc, _ int, _ *object.Slots) wrapper {
	return wrapper{fixed: func(t *object.Thread, self, _, _ object.Value) (object.Value, error) {
		v, err := f(t, self)
		if err != nil {
			return object.Nil, err
		}
		return v.OrNone(), nil
	}}
}

func wrapNext(f object.UnaryFunc, _ int, _ *object.Slots) wrapper {
	return wrapper{fixed: func(t *object.Thread, self, _, _ object.Value) (object.Value, error) {
		v, err := f(t, self)
		if v.IsNil() && err == nil {
			return object.Nil, object.NewStopIteration(object.Nil)
		}
		return v, err
	}}
}

func wrapInteger[T int | int64](f func(*object.Thread, object.Value) (T, error), _ int, _ *object.Slots) wrapper {
	return wrapper{fixed: func(t *object.Thread, self, _, _ object.Value) (object.Value, error) { return integer(f(t, self)) }}
}

func wrapBool(f boolFunc, _ int, _ *object.Slots) wrapper {
	return wrapper{fixed: func(t *object.Thread, self, _, _ object.Value) (object.Value, error) { return boolean(f(t, self)) }}
}

func wrapContains(f containsFunc, _ int, _ *object.Slots) wrapper {
	return wrapper{fixed: func(t *object.Thread, self, item, _ object.Value) (object.Value, error) {
		return boolean(f(t, self, item))
	}}
}

func wrapBinary(f object.BinaryFunc, _ int, _ *object.Slots) wrapper {
	return wrapper{fixed: func(t *object.Thread, self, other, _ object.Value) (object.Value, error) { return f(t, self, other) }}
}

func wrapReflected(f object.BinaryFunc, _ int, _ *object.Slots) wrapper {
	return wrapper{fixed: func(t *object.Thread, self, other, _ object.Value) (object.Value, error) { return f(t, other, self) }}
}

func wrapPower(f object.BinaryFunc, _ int, own *object.Slots) wrapper {
	return wrapper{fixed: func(t *object.Thread, base, exponent, modulus object.Value) (object.Value, error) {
		switch {
		case modulus.Absent():
			return f(t, base, exponent)
		case own.Power == nil:
			return object.NotImplemented, nil
		}
		return own.Power(t, base, exponent, modulus)
	}}
}

func wrapReflectedPower(f object.BinaryFunc, i int, own *object.Slots) wrapper {
	power := wrapPower(f, i, own).fixed
	return wrapper{fixed: func(t *object.Thread, exponent, base, modulus object.Value) (object.Value, error) {
		return power(t, base, exponent, modulus)
	}}
}

func wrapRepeat(f repeatFunc, _ int, _ *object.Slots) wrapper {
	return wrapper{fixed: func(t *object.Thread, self, count, _ object.Value) (object.Value, error) {
		n, err := t.AsIndex(count, object.OverflowError)
		if err != nil {
			return object.Nil, err
		}
		return f(t, self, n)
	}}
}

func wrapCompare(f object.CompareFunc, op int, _ *object.Slots) wrapper {
	return wrapper{fixed: func(t *object.Thread, self, other, _ object.Value) (object.Value, error) {
		return f(t, self, other, object.CompareOp(op))
	}}
}

func wrapStore(f storeFunc, _ int, _ *object.Slots) wrapper {
	return wrapper{fixed: func(t *object.Thread, self, key, value object.Value) (object.Value, error) {
		return none(f(t, self, key, value))
	}}
}

func wrapGetAttr(f object.AttrFunc, _ int, _ *object.Slots) wrapper {
	return wrapper{fixed: func(t *object.Thread, self, nameArg, _ object.Value) (object.Value, error) {
		name, err := attributeName(nameArg)
		if err != nil {
			return object.Nil, err
		}
		attr, err := f(t, self, name)
		if attr.IsNil() && err == nil {
			err = t.NoAttribute(self, name)
		}
		return attr, err
	}}
}

func wrapSetAttr(f setAttrFunc, i int, own *object.Slots) wrapper {
	return wrapper{fixed: func(t *object.Thread, self, nameArg, value object.Value) (object.Value, error) {
		if self.Kind() == object.KindType && own == &object.ObjectType.Slots {
			return object.Nil, object.TypeError.Errorf("can't apply this %s to %s object", setAttributes[i].name, self.TypeName())
		}
		name, err := attributeName(nameArg)
		if err != nil {
			return object.Nil, err
		}
		return none(f(t, self, name, value))
	}}
}

func wrapGet(f ternaryFunc, _ int, _ *object.Slots) wrapper {
	return wrapper{fixed: func(t *object.Thread, self, instance, owner object.Value) (object.Value, error) {
		switch {
		case instance.IsNone() && owner.Absent():
			return object.Nil, object.TypeError.Exception("__get__(None, None) is invalid")
		case instance.IsNone():
			instance = object.Nil
		case owner.Absent():
			owner = instance.Type().Value()
		}
		return f(t, self, instance, owner)
	}}
}

func wrapCall(f object.Func, _ int, _ *object.Slots) wrapper { return wrapper{variadic: f} }

func wrapInit(f object.Func, _ int, _ *object.Slots) wrapper {
	return wrapper{variadic: func(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
		_, err := f(t, self, args, kw)
		return none(err)
	}}
}

// wrapNew is the __new__ of the built-in type self.
func wrapNew(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	owner := self.AsType()
	if len(args) == kw.Len() {
		return object.Nil, object.TypeError.Errorf("%s.__new__(): not enough arguments", owner.FullName())
	}
	class := args[0].AsType()
	switch {
	case class == nil:
		return object.Nil, object.TypeError.Errorf("%s.__new__(X): X is not a type object (%s)", owner.FullName(), args[0].TypeName())
	case !class.IsSubtype(owner):
		return object.Nil, object.TypeError.Errorf("%[1]s.__new__(%[2]s): %[2]s is not a subtype of %[1]s", owner.FullName(), class.FullName())
	case !object.SameFunc(builtinBase(class).New, owner.New):
		return object.Nil, object.TypeError.Errorf("%s.__new__(%s) is not safe, use %s.__new__()", owner.FullName(), class.FullName(), builtinBase(class).FullName())
	}
	v, err := owner.New(t, args[0], args[1:], kw)
	if err == nil {
		noteMortal(t, v)
	}
	return v, err
}

// IsPlainlyMade reports whether object.__new__(class) only allocates.
func IsPlainlyMade(class *object.Type) bool {
	return class.Is(object.HeapType) && builtinBase(class) == object.ObjectType && class.InstanceShape().Kind == object.KindInstance &&
		!class.Is(object.Abstract) && class.Del == nil
}

// noteMortal registers a new instance of a class with a __del__.
func noteMortal(t *object.Thread, v object.Value) {
	if typ := v.Type(); typ.Del != nil && typ.Is(object.HeapType) {
		t.Engine.Mortal(t, v)
	}
}
