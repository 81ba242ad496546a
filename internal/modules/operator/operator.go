// Package operator is the module _operator.
//
// It is part of the engine's insides and is not offered as an API.
package operator

import (
	"crypto/subtle"
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/containers"
)

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	m.Set("__doc__", object.String("Operator interface: functions that correspond to Python's operators."))
	m.Types(attrGetterType, itemGetterType, methodCallerType)
	addOperators(m)
	m.Functions(
		unary("index", "a.__index__()", (*object.Thread).Index),
		unary("truth", "bool(a)", func(t *object.Thread, a object.Value) (object.Value, error) { return containers.Truth(t.Truth(a)) }),
		unary("not_", "not a", func(t *object.Thread, a object.Value) (object.Value, error) {
			truth, err := t.Truth(a)
			return containers.Truth(!truth, err)
		}),
		binary("is_", "a is b", func(_ *object.Thread, a, b object.Value) (object.Value, error) { return object.Bool(a.Is(b)), nil }),
		binary("is_not", "a is not b", func(_ *object.Thread, a, b object.Value) (object.Value, error) { return object.Bool(!a.Is(b)), nil }),
		binary("contains", "b in a", func(t *object.Thread, a, b object.Value) (object.Value, error) {
			return containers.Truth(t.Contains(a, b))
		}),
		binary("getitem", "a[b]", (*object.Thread).GetItem),
		binary("delitem", "del a[b]", func(t *object.Thread, a, b object.Value) (object.Value, error) {
			return containers.Done(t.DelItem(a, b))
		}),
		object.Fn3("setitem(a, b, c, /)", func(t *object.Thread, a, b, c object.Value) (object.Value, error) {
			return containers.Done(t.SetItem(a, b, c))
		}).WithDoc("Same as a[b] = c."),
		binary("concat", "a + b, for a and b sequences", concatenation((*object.Thread).Binary)),
		binary("iconcat", "a += b, for a and b sequences", concatenation((*object.Thread).InPlace)),
		object.Fn2("countOf(a, b, /)", countOf).WithDoc("Return the number of items in a which are, or which equal, b."),
		object.Fn2("indexOf(a, b, /)", indexOf).WithDoc("Return the first index of b in a."),
		object.Fn2("length_hint(obj, default=0, /)", func(t *object.Thread, v object.Value, fallback int) (object.Value, error) {
			return containers.Count(t.LengthHint(v, fallback))
		}).WithDoc("Return an estimate of the number of items in obj."),
		object.Raw("call(obj, /, *args, **kwargs)", call).WithDoc("Same as obj(*args, **kwargs)."),
		object.Fn2("_compare_digest(a, b, /)", CompareDigest).WithDoc("Return a == b, in a time that does not depend on where they differ."),
	)
	return nil
}

func unary(name, meaning string, f object.UnaryFunc) *object.Spec {
	return object.Fn1(name+"(a, /)", f).WithDoc("Same as " + meaning + ".")
}

func binary(name, meaning string, f object.BinaryFunc) *object.Spec {
	return object.Fn2(name+"(a, b, /)", f).WithDoc("Same as " + meaning + ".")
}

// addOperators adds the functions that are named after the operators' special methods.
func addOperators(m *object.Module) {
	stem := func(method *object.Str) string { return strings.Trim(method.String(), "_") }
	for op := range object.DivMod {
		name, symbol := stem(object.LeftNames[op]), strings.Fields(op.String())[0]
		if op == object.And || op == object.Or {
			name += "_"
		}
		m.Functions(
			binary(name, "a "+symbol+" b", func(t *object.Thread, a, b object.Value) (object.Value, error) { return t.Binary(op, a, b) }),
			binary(stem(object.InPlaceNames[op]), "a "+symbol+"= b", func(t *object.Thread, a, b object.Value) (object.Value, error) {
				return t.InPlace(op, a, b)
			}),
		)
	}
	for op := range object.Ge + 1 {
		m.Functions(binary(stem(object.CompareNames[op]), "a "+op.String()+" b", func(t *object.Thread, a, b object.Value) (object.Value, error) {
			return t.Compare(a, b, op)
		}))
	}
	for op, meaning := range [...]string{object.Neg: "-a", object.Pos: "+a", object.Invert: "~a", object.Abs: "abs(a)"} {
		apply := func(t *object.Thread, a object.Value) (object.Value, error) { return t.Unary(object.UnaryOp(op), a) }
		if m.Functions(unary(stem(object.UnaryNames[op]), meaning, apply)); object.UnaryOp(op) == object.Invert {
			m.Functions(unary("inv", meaning, apply))
		}
	}
}

func concatenation(operate func(*object.Thread, object.BinaryOp, object.Value, object.Value) (object.Value, error)) object.BinaryFunc {
	return func(t *object.Thread, a, b object.Value) (object.Value, error) {
		if a.Type().Concat == nil && (!containers.IsSequence(a) || !containers.IsSequence(b)) {
			return object.Nil, object.TypeError.Errorf("'%s' object can't be concatenated", a.TypeName())
		}
		return operate(t, object.Add, a, b)
	}
}

// matcher returns a function that gives the position of the next item of a that equals b, or -1.
func matcher(t *object.Thread, a, b object.Value) func(int) (int, error) {
	it, err := t.Iter(a)
	if object.Matches(err, object.TypeError) {
		err = object.TypeError.Errorf("argument of type '%s' is not iterable", a.TypeName())
	}
	return func(position int) (int, error) {
		for equal := false; err == nil; position++ {
			var item object.Value
			if item, err = t.Next(it); item.IsNil() {
				break
			}
			if equal, err = t.Equal(item, b); equal {
				return position, nil
			}
		}
		return -1, err
	}
}

func countOf(t *object.Thread, a, b object.Value) (object.Value, error) {
	return containers.CountMatches(matcher(t, a, b))
}

func indexOf(t *object.Thread, a, b object.Value) (object.Value, error) {
	i, err := matcher(t, a, b)(0)
	if i < 0 && err == nil {
		err = object.ValueError.Exception("sequence.index(x): x not in sequence")
	}
	return containers.Count(i, err)
}

func call(t *object.Thread, _ object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if len(args) == kw.Len() {
		return object.Nil, object.TypeError.Exception("call expected at least 1 argument, got 0")
	}
	return t.CallWith(args[0], object.Nil, args[1:], kw)
}

// CompareDigest compares two ASCII strs or two bytes-like objects in constant time.
func CompareDigest(t *object.Thread, a, b object.Value) (object.Value, error) {
	var x, y []byte
	var err error
	switch {
	case a.Str() != nil && b.Str() != nil && a.Str().IsASCII() && b.Str().IsASCII():
		x, y = object.ReadOnly(a.Str().String()), object.ReadOnly(b.Str().String())
	case a.Str() != nil && b.Str() != nil:
		err = object.TypeError.Exception("comparing strings with non-ASCII characters is not supported")
	case a.Type().Buffer == nil && b.Type().Buffer == nil:
		err = object.TypeError.Errorf("unsupported operand types(s) or combination of types: '%s' and '%s'", a.TypeName(), b.TypeName())
	default:
		if x, err = t.BytesOf(a); err == nil {
			y, err = t.BytesOf(b)
		}
	}
	return containers.Truth(subtle.ConstantTimeCompare(x, y) == 1, err)
}
