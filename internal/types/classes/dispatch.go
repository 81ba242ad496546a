package classes

import "github.com/krait/krait/internal/object"

// invoke calls a special method that self's class is expected to have.
func invoke(t *object.Thread, self object.Value, name *object.Str, args ...object.Value) (object.Value, error) {
	return invokeWith(t, self, name, args, nil)
}

func invokeWith(t *object.Thread, self object.Value, name *object.Str, args []object.Value, kw *object.Tuple) (object.Value, error) {
	attr := t.Lookup(self.Type(), name)
	if attr.IsNil() {
		return object.Nil, object.NewException(object.AttributeError, name.Value())
	}
	return t.CallBound(attr, self, args, kw)
}

// operate calls an operator's method, which may be missing.
func operate(t *object.Thread, self object.Value, name *object.Str, args ...object.Value) (object.Value, error) {
	attr := t.Lookup(self.Type(), name)
	if attr.IsNil() {
		return object.NotImplemented, nil
	}
	return t.CallBound(attr, self, args, nil)
}

// withdrawn reports whether self's class has set a special method to None.
func withdrawn(t *object.Thread, self object.Value, name *object.Str) bool {
	return t.Lookup(self.Type(), name).IsNone()
}

func dispatchUnary(name *object.Str) object.UnaryFunc {
	return func(t *object.Thread, self object.Value) (object.Value, error) { return invoke(t, self, name) }
}

func dispatchLeft(name *object.Str) object.BinaryFunc {
	return func(t *object.Thread, a, b object.Value) (object.Value, error) { return operate(t, a, name, b) }
}

func dispatchRight(name *object.Str) object.BinaryFunc {
	return func(t *object.Thread, a, b object.Value) (object.Value, error) { return operate(t, b, name, a) }
}

// dispatchPower answers only for the base: pow with a modulus has no reflected form.
func dispatchPower(t *object.Thread, base, exponent, modulus object.Value) (object.Value, error) {
	if !object.SameFunc(base.Type().Power, dispatchPower) {
		return object.NotImplemented, nil
	}
	return operate(t, base, object.LeftNames[object.Pow], exponent, modulus)
}

func dispatchCompare(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	attr := t.Lookup(self.Type(), object.CompareNames[op])
	if !attr.IsNil() && object.BindsSelf(attr, self.Type()) {
		return t.Call(attr, self, other)
	}
	// As in CPython, a method that fails to bind counts as missing.
	if method, _ := t.LookupSpecial(self, object.CompareNames[op]); !method.IsNil() {
		return t.Call(method, other)
	}
	return object.NotImplemented, nil
}

func dispatchCall(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	return invokeWith(t, self, nameCall, args, kw)
}

func dispatchNew(t *object.Thread, class object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	allocate, err := t.GetAttr(class, nameNew)
	if err != nil {
		return object.Nil, err
	}
	return t.CallWith(allocate, class, args, kw)
}

func dispatchInit(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	result, err := invokeWith(t, self, nameInit, args, kw)
	if err == nil && !result.IsNone() {
		return object.Nil, object.TypeError.Errorf("__init__() should return None, not '%s'", result.TypeName())
	}
	return result, err
}

func dispatchHash(t *object.Thread, self object.Value) (int64, error) {
	result, err := invoke(t, self, nameHash)
	switch {
	case err != nil:
		return 0, err
	case !result.IsInt():
		return 0, object.TypeError.Exception("__hash__ method should return an integer")
	}
	if hash, fits := result.Int64(); fits && hash != -1 {
		return hash, nil
	}
	return t.Hash(result.ExactInt())
}

func dispatchBool(t *object.Thread, self object.Value) (bool, error) {
	if withdrawn(t, self, nameBool) {
		return false, object.TypeError.Errorf("'%s' cannot be interpreted as a boolean", self.TypeName())
	}
	result, err := invoke(t, self, nameBool)
	if err == nil && !result.IsBool() {
		err = object.TypeError.Errorf("__bool__ should return bool, returned %s", result.TypeName())
	}
	return result == object.True, err
}

func dispatchLen(t *object.Thread, self object.Value) (int, error) {
	result, err := invoke(t, self, nameLen)
	if err == nil {
		result, err = t.Index(result)
	}
	switch {
	case err != nil:
		return 0, err
	case result.Sign() < 0:
		return 0, object.ValueError.Exception("__len__() should return >= 0")
	}
	return t.AsIndex(result, object.OverflowError)
}

func dispatchGetItem(t *object.Thread, self, key object.Value) (object.Value, error) {
	return invoke(t, self, nameGetItem, key)
}

func dispatchStore(set, remove *object.Str) storeFunc {
	return func(t *object.Thread, self, key, value object.Value) (err error) {
		if value.IsNil() {
			_, err = invoke(t, self, remove, key)
		} else {
			_, err = invoke(t, self, set, key, value)
		}
		return err
	}
}

func dispatchContains(t *object.Thread, self, item object.Value) (bool, error) {
	if withdrawn(t, self, nameContains) {
		return false, object.TypeError.Errorf("'%s' object is not a container", self.TypeName())
	}
	result, err := invoke(t, self, nameContains, item)
	if err != nil {
		return false, err
	}
	return t.Truth(result)
}

func dispatchIter(t *object.Thread, self object.Value) (object.Value, error) {
	if withdrawn(t, self, nameIter) {
		return object.Nil, object.TypeError.Errorf("'%s' object is not iterable", self.TypeName())
	}
	return invoke(t, self, nameIter)
}

func dispatchGetAttr(method *object.Str) object.AttrFunc {
	return func(t *object.Thread, self object.Value, name *object.Str) (object.Value, error) {
		return invoke(t, self, method, name.Value())
	}
}

func dispatchSetAttr(t *object.Thread, self object.Value, name *object.Str, value object.Value) (err error) {
	if value.IsNil() {
		_, err = invoke(t, self, nameDelAttr, name.Value())
	} else {
		_, err = invoke(t, self, nameSetAttr, name.Value(), value)
	}
	return err
}

// dispatchGet does not bind __get__, which would take another __get__.
func dispatchGet(t *object.Thread, self, instance, owner object.Value) (object.Value, error) {
	get := t.Lookup(self.Type(), nameGet)
	if get.IsNil() {
		return self, nil
	}
	return t.Call(get, self, instance.OrNone(), owner.OrNone())
}
