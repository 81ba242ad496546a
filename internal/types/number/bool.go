package number

import "github.com/krait/krait/internal/object"

var boolNames = [...]*object.Str{object.Name("False"), object.Name("True")}

func init() {
	typ := object.BoolType
	typ.Doc = "Return True if the argument is true, and otherwise False.\n\nbool is a subclass of int with just those two instances."
	typ.New = object.Fn2("bool($type, object=False, /)", func(_ *object.Thread, _ *object.Type, truth bool) (object.Value, error) {
		return object.Bool(truth), nil
	}).Call
	typ.Repr = func(_ *object.Thread, v object.Value) (object.Value, error) {
		return boolNames[v.Payload()].Value(), nil
	}
	typ.SetBinary(object.And, logical(intAnd))
	typ.SetBinary(object.Or, logical(intOr))
	typ.SetBinary(object.Xor, logical(intXor))
	typ.Unary[object.Invert] = func(t *object.Thread, v object.Value) (object.Value, error) {
		const message = "Bitwise inversion '~' on bool is deprecated and will be removed in Python 3.16. " +
			"This returns the bitwise inversion of the underlying int object and is usually not what you expect from negating a bool. " +
			"Use the 'not' operator for boolean negation or ~int(x) if you really want the bitwise inversion of the underlying int."
		if err := t.Warn(object.DeprecationWarning, message); err != nil {
			return object.Nil, err
		}
		return intInvert(t, v)
	}
}

// logical makes a bitwise operator give a bool for two bools.
func logical(op object.BinaryFunc) object.BinaryFunc {
	return func(t *object.Thread, a, b object.Value) (object.Value, error) {
		v, err := op(t, a, b)
		if a.IsBool() && b.IsBool() {
			return object.Bool(v.Payload() != 0), nil
		}
		return v, err
	}
}
