package classes

import (
	"fmt"
	"strings"

	"github.com/krait/krait/internal/object"
)

func init() {
	method := object.MethodType
	method.Doc = "method(function, instance, /)\n--\n\nCreate a bound instance method object."
	method.New = object.Fn3("method($type, function, instance, /)", methodNew).Call
	method.Repr, method.Hash, method.Compare, method.GetAttr = methodRepr, methodHash, methodCompare, methodGetAttr
	method.Get = func(_ *object.Thread, self, _, _ object.Value) (object.Value, error) { return self, nil }
	method.Define(defineMethod)

	for _, typ := range [...]*object.Type{object.BuiltinType, object.MethodWrapperType} {
		typ.Repr, typ.Hash, typ.Compare = builtinRepr, builtinHash, builtinCompare
		typ.Define(defineBuiltin)
	}

	object.ClassMethodDescriptorType.Get, object.ClassMethodDescriptorType.Call = classMethodGet, classMethodCall
	describe(object.MethodDescriptorType, "method", methodIdentity)
	describe(object.ClassMethodDescriptorType, "method", methodIdentity)
	describe(object.WrapperDescriptorType, "slot wrapper", methodIdentity)
	describe(object.GetSetType, "attribute", getSetIdentity)
	describe(object.MemberType, "member", getSetIdentity)
}

func methodNew(_ *object.Thread, _, f, self object.Value) (object.Value, error) {
	switch {
	case !object.Callable(f):
		return object.Nil, object.TypeError.Exception("first argument must be callable")
	case self.IsNone():
		return object.Nil, object.TypeError.Exception("instance must not be None")
	}
	return object.NewMethod(f, self).Value(), nil
}

func methodRepr(t *object.Thread, self object.Value) (object.Value, error) {
	m := object.As[object.Method](self)
	name, err := t.OptionalAttr(m.Func, nameQualName)
	if name.IsNil() && err == nil {
		name, err = t.OptionalAttr(m.Func, nameName)
	}
	if err != nil {
		return object.Nil, err
	}
	if name.OrNone().Kind() != object.KindStr {
		name = object.String("?")
	}
	receiver, err := t.Repr(m.Self)
	if err != nil {
		return object.Nil, err
	}
	return object.String("<bound method " + name.Str().String() + " of " + receiver.String() + ">"), nil
}

// hashWithIdentity mixes the identity of v, which may be Nil, into a hash.
func hashWithIdentity(hash int64, v object.Value) int64 {
	if !v.IsNil() && (v.Exact() != object.KindInt || v.BigInt() == nil) {
		hash ^= object.HashAddress(v) ^ int64(v.Payload())
	}
	if hash == -1 {
		return -2
	}
	return hash
}

func methodHash(t *object.Thread, self object.Value) (int64, error) {
	if err := t.Enter(" while hashing"); err != nil {
		return 0, err
	}
	defer t.Leave()
	m := object.As[object.Method](self)
	hash, err := t.Hash(m.Func)
	return hashWithIdentity(hash, m.Self), err
}

func methodCompare(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	if other.Type() != self.Type() || op != object.Eq && op != object.Ne {
		return object.NotImplemented, nil
	}
	a, b := object.As[object.Method](self), object.As[object.Method](other)
	equal, err := t.Equal(a.Func, b.Func)
	return boolean((equal && a.Self.Is(b.Self)) == (op == object.Eq), err)
}

func methodGetAttr(t *object.Thread, self object.Value, name *object.Str) (object.Value, error) {
	if err := t.Enter(""); err != nil {
		return object.Nil, err
	}
	defer t.Leave()
	if attr := t.Lookup(object.MethodType, name); !attr.IsNil() {
		return t.Describe(attr, self, object.MethodType.Value())
	}
	return t.GetAttr(object.As[object.Method](self).Func, name)
}

// viaGetAttr is the __reduce__ of something that getattr(owner, name) finds again.
func viaGetAttr(t *object.Thread, owner, name object.Value) object.Value {
	return object.TupleOf(t.Engine.Builtins.Get("getattr").OrNone(), object.TupleOf(owner, name))
}

func defineMethod(d *object.Definition) {
	object.Field(d, "__func__", func(m *object.Method) object.Value { return m.Func })
	object.Field(d, "__self__", func(m *object.Method) object.Value { return m.Self })
	d.Getter("__doc__", func(t *object.Thread, self object.Value) (object.Value, error) {
		return t.GetAttr(object.As[object.Method](self).Func, nameDoc)
	})
	d.Methods(object.Fn1("__reduce__($self, /)", func(t *object.Thread, m *object.Method) (object.Value, error) {
		name, err := t.GetAttr(m.Func, nameName)
		if err != nil {
			return object.Nil, err
		}
		return viaGetAttr(t, m.Self, name), nil
	}))
}

// isFunction reports whether b is bound to nothing but its module.
func isFunction(b *object.Builtin) bool {
	return b.Self.IsNil() || b.Self.Kind() == object.KindModule && b.Spec.Owner == nil
}

func builtinRepr(_ *object.Thread, self object.Value) (object.Value, error) {
	b, format := object.As[object.Builtin](self), "<built-in method %s of %s object at %#x>"
	switch {
	case self.Type() == object.MethodWrapperType:
		format = "<method-wrapper '%s' of %s object at %#x>"
	case b.Self.IsNil() && b.Spec.Owner != nil:
		return object.String(fmt.Sprintf(format, b.Spec.Name, "type", b.Spec.Owner.Value().Address())), nil
	case isFunction(b):
		return object.String("<built-in function " + b.Spec.Name + ">"), nil
	}
	return object.String(fmt.Sprintf(format, b.Spec.Name, b.Self.TypeName(), b.Self.Address())), nil
}

func builtinHash(_ *object.Thread, self object.Value) (int64, error) {
	b := object.As[object.Builtin](self)
	return hashWithIdentity(object.HashString(b.Spec.Name), b.Self), nil
}

func builtinCompare(_ *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	if other.Type() != self.Type() || op != object.Eq && op != object.Ne {
		return object.NotImplemented, nil
	}
	a, b := object.As[object.Builtin](self), object.As[object.Builtin](other)
	return object.Bool((a.Spec == b.Spec && a.Self.OrNone().Is(b.Self.OrNone())) == (op == object.Eq)), nil
}

// textSignature returns __text_signature__, in which $module stands for the receiver of a function.
func textSignature(spec *object.Spec, ofModule bool) object.Value {
	params, ok := strings.CutPrefix(spec.Signature, spec.Name+"(")
	if !ok {
		return object.None
	}
	switch params = strings.ReplaceAll(params, "=?", "=<unrepresentable>"); {
	case !ofModule || strings.HasPrefix(params, "$"):
	case params == ")":
		params = "$module, /)"
	case strings.Contains(params, ", /"):
		params = "$module, " + params
	default:
		params = "$module, /, " + params
	}
	return object.String("(" + params)
}

func computed[T any](d *object.Definition, name string, get func(*T) object.Value) {
	d.Getter(name, func(_ *object.Thread, self object.Value) (object.Value, error) {
		return get(object.As[T](self)).OrNone(), nil
	})
}

func defineBuiltin(d *object.Definition) {
	computed(d, "__name__", func(b *object.Builtin) object.Value { return object.String(b.Spec.Name) })
	computed(d, "__doc__", func(b *object.Builtin) object.Value { return optionalString(b.Spec.Doc) })
	computed(d, "__self__", func(b *object.Builtin) object.Value { return b.Self })
	computed(d, "__text_signature__", func(b *object.Builtin) object.Value {
		return textSignature(b.Spec, !b.Self.IsNil() && isFunction(b))
	})
	computed(d, "__qualname__", func(b *object.Builtin) object.Value {
		switch {
		case isFunction(b) || b.Class() == object.MethodWrapperType:
			return object.String(b.Spec.QualName())
		case b.Self.Kind() == object.KindType:
			return object.String(b.Self.AsType().QualName + "." + b.Spec.Name)
		}
		return object.String(b.Self.Type().QualName + "." + b.Spec.Name)
	})
	if d.Type == object.MethodWrapperType {
		computed(d, "__objclass__", func(b *object.Builtin) object.Value { return b.Spec.Owner.Value() })
	} else {
		object.MutableField(d, "__module__", func(b *object.Builtin) *object.Value { return &b.Module })
	}
	d.Methods(object.Fn1("__reduce__($self, /)", func(t *object.Thread, b *object.Builtin) (object.Value, error) {
		switch name := object.String(b.Spec.Name); {
		case b.Self.IsNil() && b.Spec.Owner != nil:
			return viaGetAttr(t, b.Spec.Owner.Value(), name), nil
		case isFunction(b):
			return name, nil
		default:
			return viaGetAttr(t, b.Self, name), nil
		}
	}))
}

func checkClassReceiver(spec *object.Spec, class object.Value) error {
	switch typ := class.AsType(); {
	case typ == nil:
		return object.TypeError.Errorf("descriptor '%s' for type '%s' needs a type, not a '%s' as arg 2", spec.Name, spec.Owner.FullName(), class.TypeName())
	case !typ.IsSubtype(spec.Owner):
		return object.TypeError.Errorf("descriptor '%s' requires a subtype of '%s' but received '%s'", spec.Name, spec.Owner.FullName(), typ.FullName())
	}
	return nil
}

func classMethodGet(_ *object.Thread, self, _, owner object.Value) (object.Value, error) {
	spec := object.As[object.MethodDescriptor](self).Spec
	if err := checkClassReceiver(spec, owner); err != nil {
		return object.Nil, err
	}
	return object.NewBuiltin(spec, owner).Value(), nil
}

func classMethodCall(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	spec := object.As[object.MethodDescriptor](self).Spec
	if len(args) == kw.Len() {
		return object.Nil, object.TypeError.Errorf("descriptor '%s' of '%s' object needs an argument", spec.Name, spec.Owner.FullName())
	}
	if err := checkClassReceiver(spec, args[0]); err != nil {
		return object.Nil, err
	}
	return spec.Call(t, args[0], args[1:], kw)
}

func methodIdentity(v object.Value) *object.Spec { return object.As[object.MethodDescriptor](v).Spec }

func getSetIdentity(v object.Value) *object.Spec {
	g := object.As[object.GetSet](v)
	return &object.Spec{Name: g.Name, Owner: g.Owner}
}

// describe gives a type of built-in descriptors what they all have. identity tells an instance's
// name, owner and docstring.
func describe(typ *object.Type, noun string, identity func(object.Value) *object.Spec) {
	typ.Repr = func(_ *object.Thread, self object.Value) (object.Value, error) {
		s := identity(self)
		return object.String("<" + noun + " '" + s.Name + "' of '" + s.Owner.FullName() + "' objects>"), nil
	}
	typ.Define(func(d *object.Definition) {
		of := func(get func(*object.Spec) object.Value) func(*object.Header) object.Value {
			return func(h *object.Header) object.Value { return get(identity(h.Value())) }
		}
		object.Field(d, "__objclass__", of(func(s *object.Spec) object.Value { return s.Owner.Value() }))
		object.Field(d, "__name__", of(func(s *object.Spec) object.Value { return object.String(s.Name) }))
		computed(d, "__doc__", of(func(s *object.Spec) object.Value { return optionalString(s.Doc) }))
		computed(d, "__qualname__", of(func(s *object.Spec) object.Value { return object.String(s.QualName()) }))
		if typ.Call != nil {
			computed(d, "__text_signature__", of(func(s *object.Spec) object.Value { return textSignature(s, false) }))
		}
		if typ != object.GetSetType && typ != object.ClassMethodDescriptorType {
			d.Methods(object.Fn1("__reduce__($self, /)", func(t *object.Thread, self object.Value) (object.Value, error) {
				s := identity(self)
				return viaGetAttr(t, s.Owner.Value(), object.String(s.Name)), nil
			}))
		}
	})
}
