package object

import (
	"math"

	"github.com/krait/krait/internal/arith"
)

// Binary implements a binary operator.
func (t *Thread) Binary(op BinaryOp, a, b Value) (Value, error) {
	v, err := t.numeric(op, a, b, false)
	if v.IsNotImplemented() {
		return t.sequenceOperator(op, a, b, false)
	}
	return v, err
}

// InPlace implements an augmented assignment's operator.
func (t *Thread) InPlace(op BinaryOp, a, b Value) (Value, error) {
	if own := a.Type().InPlace[op]; own != nil {
		if v, err := own(t, a, b); !v.IsNotImplemented() {
			return v, err
		}
	}
	v, err := t.numeric(op, a, b, false)
	if v.IsNotImplemented() {
		return t.sequenceOperator(op, a, b, true)
	}
	return v, err
}

// BinaryAfterLeft finishes an operator whose left operand's method has returned NotImplemented.
func (t *Thread) BinaryAfterLeft(op BinaryOp, a, b Value, inPlace bool) (Value, error) {
	v, err := t.numeric(op, a, b, true)
	if v.IsNotImplemented() {
		return t.sequenceOperator(op, a, b, inPlace)
	}
	return v, err
}

// numeric tries both operands' methods, and may return NotImplemented.
func (t *Thread) numeric(op BinaryOp, a, b Value, skipLeft bool) (Value, error) {
	ta, tb := a.Type(), b.Type()
	left, right := ta.Left[op], tb.Right[op]
	if ta == tb {
		right = nil
	}
	if left != nil && !skipLeft {
		if right != nil && tb.IsSubtype(ta) && t.Lookup(tb, RightNames[op]) != t.Lookup(ta, RightNames[op]) {
			if v, err := right(t, a, b); !v.IsNotImplemented() {
				return v, err
			}
			right = nil
		}
		if v, err := left(t, a, b); !v.IsNotImplemented() {
			return v, err
		}
	}
	if right != nil {
		return right(t, a, b)
	}
	return NotImplemented, nil
}

func (t *Thread) sequenceOperator(op BinaryOp, a, b Value, inPlace bool) (Value, error) {
	switch ta, tb := a.Type(), b.Type(); {
	case op == Add && inPlace && ta.InPlaceConcat != nil:
		return ta.InPlaceConcat(t, a, b)
	case op == Add && ta.Concat != nil:
		return ta.Concat(t, a, b)
	case op == Mul && inPlace && ta.InPlaceRepeat != nil:
		return t.repeat(ta.InPlaceRepeat, a, b)
	case op == Mul && ta.Repeat != nil:
		return t.repeat(ta.Repeat, a, b)
	case op == Mul && tb.Repeat != nil:
		return t.repeat(tb.Repeat, b, a)
	}
	symbol, hint := op.String(), ""
	if inPlace && op == Pow {
		symbol = "**="
	} else if inPlace {
		symbol += "="
	} else if op == Rshift && a.Kind() == KindBuiltin && As[Builtin](a).Spec.Name == "print" {
		hint = `. Did you mean "print(<message>, file=<output_stream>)"?`
	}
	return Nil, TypeError.Errorf("unsupported operand type(s) for %s: '%s' and '%s'%s", symbol, a.TypeName(), b.TypeName(), hint)
}

func (t *Thread) repeat(slot func(*Thread, Value, int) (Value, error), sequence, count Value) (Value, error) {
	if count.Type().Index == nil {
		return Nil, TypeError.Errorf("can't multiply sequence by non-int of type '%s'", count.TypeName())
	}
	n, err := t.AsIndex(count, OverflowError)
	if err != nil {
		return Nil, err
	}
	return slot(t, sequence, n)
}

// Unary implements a unary operator.
func (t *Thread) Unary(op UnaryOp, v Value) (Value, error) {
	if slot := v.Type().Unary[op]; slot != nil {
		return slot(t, v)
	}
	return Nil, TypeError.Errorf("bad operand type for %s: '%s'", op, v.TypeName())
}

// Compare implements a rich comparison.
func (t *Thread) Compare(a, b Value, op CompareOp) (Value, error) {
	if holds, ok := QuickCompare(a, b, op); ok {
		return Bool(holds), nil
	}
	if err := t.Halted(); err != nil {
		return Nil, err
	}
	if err := t.Enter(" in comparison"); err != nil {
		return Nil, err
	}
	v, err := t.richCompare(a, b, op)
	t.Leave()
	return v, err
}

// QuickCompare compares two small ints, two floats or two strs.
func QuickCompare(a, b Value, op CompareOp) (holds, ok bool) {
	switch {
	case a.p == &intTag && b.p == &intTag:
		return ordered(int64(a.n), int64(b.n), op), true
	case a.p == &floatTag && b.p == &floatTag:
		return ordered(math.Float64frombits(a.n), math.Float64frombits(b.n), op), true
	case a.p.shape == StrType.instances && b.p.shape == StrType.instances:
		return ordered(As[Str](a).s, As[Str](b).s, op), true // WTF-8 sorts by code point
	}
	return false, false
}

func ordered[T int64 | float64 | string](a, b T, op CompareOp) bool {
	switch op {
	case Lt:
		return a < b
	case Le:
		return a <= b
	case Eq:
		return a == b
	case Ne:
		return a != b
	case Gt:
		return a > b
	}
	return a >= b
}

func (t *Thread) richCompare(a, b Value, op CompareOp) (Value, error) {
	ta, tb := a.Type(), b.Type()
	rightFirst := ta != tb && tb.Compare != nil && tb.IsSubtype(ta)
	if rightFirst {
		if v, err := tb.Compare(t, b, a, op.Swapped()); !v.IsNotImplemented() {
			return v, err
		}
	}
	if ta.Compare != nil {
		if v, err := ta.Compare(t, a, b, op); !v.IsNotImplemented() {
			return v, err
		}
	}
	if rightFirst {
		return compareIdentity(a, b, op)
	}
	return t.CompareAfterLeft(a, b, op)
}

// CompareAfterLeft finishes a comparison whose left operand's method has returned NotImplemented.
func (t *Thread) CompareAfterLeft(a, b Value, op CompareOp) (Value, error) {
	if compare := b.Type().Compare; compare != nil {
		if v, err := compare(t, b, a, op.Swapped()); !v.IsNotImplemented() {
			return v, err
		}
	}
	return compareIdentity(a, b, op)
}

func compareIdentity(a, b Value, op CompareOp) (Value, error) {
	if op == Eq || op == Ne {
		return Bool(a.Is(b) == (op == Eq)), nil
	}
	return Nil, TypeError.Errorf("'%s' not supported between instances of '%s' and '%s'", op, a.TypeName(), b.TypeName())
}

// Holds returns the truth of a comparison.
func (t *Thread) Holds(a, b Value, op CompareOp) (bool, error) {
	if holds, ok := QuickCompare(a, b, op); ok {
		return holds, nil
	}
	if a.Exact() == KindTuple && b.Exact() == KindTuple { // most differ first in a small int
		xs, ys := As[Tuple](a).Items(), As[Tuple](b).Items()
		for i := range min(len(xs), len(ys)) {
			if x, y := xs[i], ys[i]; x.p == &intTag && y.p == &intTag && x.n != y.n {
				return ordered(int64(x.n), int64(y.n), op), nil
			} else if x != y {
				break
			}
		}
	}
	v, err := t.Compare(a, b, op)
	if err != nil {
		return false, err
	}
	return t.Truth(v)
}

// Equal is equality as containers see it: an object is equal to itself.
func (t *Thread) Equal(a, b Value) (bool, error) {
	if a == b {
		return true, nil
	}
	return t.Holds(a, b, Eq)
}

// Index implements operator.index. The result is an exact int.
func (t *Thread) Index(v Value) (Value, error) {
	if v.IsInt() {
		return v.ExactInt(), nil
	}
	index := v.Type().Index
	if index == nil {
		return Nil, TypeError.Errorf("'%s' object cannot be interpreted as an integer", v.TypeName())
	}
	i, err := index(t, v)
	switch {
	case err != nil:
		return Nil, err
	case !i.IsInt():
		return Nil, TypeError.Errorf("__index__ returned non-int (type %s)", i.TypeName())
	case i.Exact() != KindInt:
		err = t.Warn(DeprecationWarning, "__index__ returned non-int (type "+i.TypeName()+").  "+
			"The ability to return an instance of a strict subclass of int is deprecated, and may be removed in a future version of Python.")
	}
	return i.ExactInt(), err
}

// AsInt converts an argument through __index__.
func (t *Thread) AsInt(v Value) (int, error) {
	if v.p == &intTag {
		return int(v.n), nil
	}
	i, err := t.Index(v)
	if err == nil && i.p != &intTag {
		return 0, OverflowError.Exception("Python int too large to convert to C ssize_t")
	}
	return int(i.n), err
}

// AsIndex converts a subscript through __index__. One that does not fit raises overflow or, if that
// is nil, is clamped.
func (t *Thread) AsIndex(v Value, overflow *Type) (int, error) {
	if v.p == &intTag {
		return int(v.n), nil
	}
	i, err := t.Index(v)
	switch {
	case err != nil || i.p == &intTag:
		return int(i.n), err
	case overflow != nil:
		return 0, overflow.Errorf("cannot fit '%s' into an index-sized integer", v.TypeName())
	case i.Sign() < 0:
		return math.MinInt, nil
	}
	return math.MaxInt, nil
}

// AsFloat converts an argument through __float__ or __index__.
func (t *Thread) AsFloat(v Value) (float64, error) {
	if f, ok := v.Float64(); ok {
		return f, nil
	}
	if v.p == &intTag {
		return float64(int64(v.n)), nil
	}
	typ := v.Type()
	if typ.Float == nil {
		if typ.Index == nil {
			return 0, TypeError.Errorf("must be real number, not %s", v.TypeName())
		}
		i, err := t.Index(v)
		if err != nil {
			return 0, err
		}
		return IntToFloat(i)
	}
	result, err := typ.Float(t, v)
	if err != nil {
		return 0, err
	}
	f, ok := result.Float64()
	if !ok {
		return 0, TypeError.Errorf("%s.__float__ returned non-float (type %s)", v.TypeName(), result.TypeName())
	}
	if result.Exact() != KindFloat {
		err = t.Warn(DeprecationWarning, v.TypeName()+".__float__ returned non-float (type "+result.TypeName()+").  "+
			"The ability to return an instance of a strict subclass of float is deprecated, and may be removed in a future version of Python.")
	}
	return f, err
}

// IntToFloat converts anything that IsInt.
func IntToFloat(v Value) (float64, error) {
	if i, ok := v.Int64(); ok {
		return float64(i), nil
	}
	if u, ok := v.Wide(); ok {
		return float64(u), nil
	}
	f, ok := arith.BigToFloat(v.Big())
	if !ok {
		return 0, OverflowError.Exception("int too large to convert to float")
	}
	return f, nil
}
