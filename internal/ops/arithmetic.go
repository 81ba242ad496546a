package ops

import "github.com/krait/krait/internal/object"

// Binary implements a binary operator, going straight to the method that two like numbers or
// strings share.
func Binary(t *object.Thread, op object.BinaryOp, a, b object.Value) (object.Value, error) {
	if v, ok, err := immutableOperator(t, op, a, b); ok {
		return v, err
	}
	return t.Binary(op, a, b)
}

// InPlace is Binary for an augmented assignment.
func InPlace(t *object.Thread, op object.BinaryOp, a, b object.Value) (object.Value, error) {
	if v, ok, err := immutableOperator(t, op, a, b); ok {
		return v, err
	}
	return t.InPlace(op, a, b)
}

func immutableOperator(t *object.Thread, op object.BinaryOp, a, b object.Value) (v object.Value, ok bool, err error) {
	var method object.BinaryFunc
	switch x, y := a.Exact(), b.Exact(); {
	case x == object.KindInt && y == object.KindInt:
		method = object.IntType.Left[op]
	case x == object.KindFloat && (y == object.KindFloat || y == object.KindInt):
		method = object.FloatType.Left[op]
	case x == object.KindInt && y == object.KindFloat:
		method = object.FloatType.Right[op]
	case x == object.KindStr && y == object.KindStr && op == object.Add:
		method = object.StrType.Concat
	}
	if method == nil {
		return v, false, nil
	}
	v, err = method(t, a, b)
	return v, true, err
}

// ListAppend adds to the list that a comprehension is building.
func ListAppend(list, item object.Value) error {
	if list.Kind() != object.KindList {
		return object.SystemError.Exception("bad bytecode: LIST_APPEND needs a list")
	}
	list.List().Append(item)
	return nil
}
