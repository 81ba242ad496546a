package ops

import "github.com/krait/krait/internal/object"

// Binary implements a binary operator.
func Binary(t *object.Thread, op object.BinaryOp, a, b object.Value) (object.Value, error) {
	if method := SharedMethod(op, a, b); method != nil {
		return method(t, a, b)
	}
	return t.Binary(op, a, b)
}

// InPlace is Binary for an augmented assignment.
func InPlace(t *object.Thread, op object.BinaryOp, a, b object.Value) (object.Value, error) {
	if method := SharedMethod(op, a, b); method != nil {
		return method(t, a, b)
	}
	return t.InPlace(op, a, b)
}

// SharedMethod returns the method that applies an operator to two numbers or two strs, or nil.
func SharedMethod(op object.BinaryOp, a, b object.Value) object.BinaryFunc {
	switch x, y := a.Exact(), b.Exact(); {
	case x == object.KindInt && y == object.KindInt:
		return object.IntType.Left[op]
	case x == object.KindFloat && (y == object.KindFloat || y == object.KindInt):
		return object.FloatType.Left[op]
	case x == object.KindInt && y == object.KindFloat:
		return object.FloatType.Right[op]
	case x == object.KindStr && y == object.KindStr && op == object.Add:
		return object.StrType.Concat
	}
	return nil
}

// ListAppend adds to the list that a comprehension is building.
func ListAppend(t *object.Thread, list, item object.Value) error {
	if list.Kind() != object.KindList {
		return object.SystemError.Exception("bad bytecode: LIST_APPEND needs a list")
	}
	return list.List().Push(t, item)
}
