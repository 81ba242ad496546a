package containers

import (
	"math"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/alias"
)

func itemsOf(tuple object.Value) values { return object.As[object.Tuple](tuple).Items() }

func init() {
	typ := object.TupleType
	typ.Doc = "tuple(iterable=(), /)\n--\n\nBuilt-in immutable sequence.\n\nWith no argument it is empty; otherwise it has the items of the iterable."
	typ.New = Positional(typ, object.Fn2("tuple($type, iterable=(), /)", newTuple))
	typ.Construct = func(t *object.Thread, iterable object.Value) (object.Value, error) { return newTuple(t, typ, iterable) }
	typ.Direct = object.Direct{func(_ *object.Thread, l *object.List) *object.Tuple { return tupleOfList(l) }}
	typ.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		if len(itemsOf(self)) == 1 {
			return reprItems(t, self, itemsOf(self), "(", ",)", "(...)")
		}
		return reprItems(t, self, itemsOf(self), "(", ")", "(...)")
	}
	typ.Hash = func(t *object.Thread, self object.Value) (int64, error) {
		return object.As[object.Tuple](self).Hash(t)
	}
	typ.Compare = func(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
		if other.Kind() != object.KindTuple {
			return object.NotImplemented, nil
		}
		return compareValues(t, itemsOf(self), itemsOf(other), op)
	}
	typ.Len = func(_ *object.Thread, self object.Value) (int, error) { return len(itemsOf(self)), nil }
	typ.Iter = func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.NewSeqIter(object.TupleIterType, self, 0).Value(), nil
	}
	typ.Contains = func(t *object.Thread, self, v object.Value) (bool, error) {
		for _, item := range itemsOf(self) {
			if equal, err := t.Equal(item, v); equal || err != nil {
				return equal, err
			}
		}
		return false, nil
	}
	typ.GetItem, typ.Concat, typ.Repeat = tupleItem, concatTuples, repeatTuple
	typ.Define(func(d *object.Definition) {
		alias.Generic(d)
		d.Methods(
			object.Fn2("count($self, value, /)", func(t *object.Thread, self, v object.Value) (object.Value, error) {
				return CountMatches(func(start int) (int, error) { return find(t, itemsOf(self), v, start, math.MaxInt) })
			}).WithDoc("Return how many items equal value."),
			object.Fn4("index($self, value, start=0, stop=9223372036854775807, /)", tupleIndex).
				WithDoc("Return the first index of value, or raise ValueError."),
			object.Fn1("__getnewargs__($self, /)", func(_ *object.Thread, self object.Value) (object.Value, error) {
				return object.TupleOf(exactTuple(self)), nil
			}),
			sizeOf(func(tuple *object.Tuple) int { return tuple.Len() * object.ValueSize }),
		)
	})
}

func newTuple(t *object.Thread, class *object.Type, iterable object.Value) (object.Value, error) {
	if iterable.Exact() == object.KindTuple && class == object.TupleType {
		return iterable, nil
	}
	if iterable.Exact() == object.KindTuple {
		return object.NewTupleOf(class, itemsOf(iterable)).Value(), nil
	}
	l := iterable.List()
	if iterable.Exact() != object.KindList {
		var err error
		if l, err = t.Gather(iterable); err != nil {
			return object.Nil, err
		}
		defer t.Scrap(l)
	}
	if class != object.TupleType {
		return object.NewTupleOf(class, l.AppendTo(make([]object.Value, 0, 8))).Value(), nil
	}
	return tupleOfList(l).Value(), nil
}

func tupleOfList(l *object.List) *object.Tuple {
	tuple := object.MakeTuple(l.Len())
	l.AppendTo(tuple.Items()[:0])
	return tuple
}

func exactTuple(tuple object.Value) object.Value {
	if tuple.Exact() == object.KindTuple {
		return tuple
	}
	return object.TupleOf(itemsOf(tuple)...)
}

func compareValues(t *object.Thread, a, b []object.Value, op object.CompareOp) (object.Value, error) {
	for i := range min(len(a), len(b)) {
		switch equal, err := t.Equal(a[i], b[i]); {
		case err != nil:
			return object.Nil, err
		case equal:
		case op == object.Eq || op == object.Ne:
			return object.Bool(op == object.Ne), nil
		default:
			return t.Compare(a[i], b[i], op)
		}
	}
	return object.Bool(op.Holds(len(a) - len(b))), nil
}

func tupleIndex(t *object.Thread, self, v, start, stop object.Value) (object.Value, error) {
	lo, hi, err := SearchBounds(t, start, stop, itemsOf(self).Len)
	if err != nil {
		return object.Nil, err
	}
	i, err := find(t, itemsOf(self), v, lo, hi)
	switch {
	case err != nil:
		return object.Nil, err
	case i < 0:
		return object.Nil, object.ValueError.Exception("tuple.index(x): x not in tuple")
	}
	return object.Int(i), nil
}

func tupleItem(t *object.Thread, self, key object.Value) (object.Value, error) {
	items := itemsOf(self)
	if slice := key.Slice(); slice != nil {
		start, _, step, n, err := slice.Indices(t, len(items))
		if err != nil {
			return object.Nil, err
		}
		if n == len(items) && step == 1 {
			return exactTuple(self), nil
		}
		sub := object.MakeTuple(n)
		gather(sub.Items(), items, start, step)
		return sub.Value(), nil
	}
	i, err := subscript(t, "tuple", key)
	if err != nil {
		return object.Nil, err
	}
	if i, ok := Position(i, len(items)); ok {
		return items[i], nil
	}
	return object.Nil, object.IndexError.Exception("tuple index out of range")
}

func concatTuples(t *object.Thread, self, other object.Value) (object.Value, error) {
	if other.Kind() != object.KindTuple {
		return object.Nil, object.TypeError.Errorf(`can only concatenate tuple (not "%s") to tuple`, other.TypeName())
	}
	a, b := itemsOf(self), itemsOf(other)
	switch {
	case len(a) == 0:
		return exactTuple(other), nil
	case len(b) == 0:
		return exactTuple(self), nil
	}
	if err := t.CheckSize(len(a)+len(b), object.ValueSize); err != nil {
		return object.Nil, err
	}
	sum := object.MakeTuple(len(a) + len(b))
	copy(sum.Items()[copy(sum.Items(), a):], b)
	return sum.Value(), nil
}

func repeatTuple(t *object.Thread, self object.Value, times int) (object.Value, error) {
	items := itemsOf(self)
	switch {
	case times == 1:
		return exactTuple(self), nil
	case times <= 0 || len(items) == 0:
		return object.EmptyTuple.Value(), nil
	}
	if err := t.CheckSize(times, len(items)*object.ValueSize); err != nil {
		return object.Nil, err
	}
	repeated := object.MakeTuple(times * len(items))
	tile(repeated.Items(), copy(repeated.Items(), items))
	return repeated.Value(), nil
}
