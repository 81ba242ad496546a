package containers

import (
	"math"

	"github.com/krait/krait/internal/object"
)

// Iterator makes typ, whose layout is T, an iterator.
func Iterator[T any](typ *object.Type, next func(*object.Thread, *T) (object.Value, error)) {
	typ.Iter = object.SelfIter
	typ.Next = func(t *object.Thread, self object.Value) (object.Value, error) { return next(t, object.As[T](self)) }
}

// LengthHint declares __length_hint__.
func LengthHint[T any](remaining func(*T) int) *object.Spec {
	return object.Fn1("__length_hint__($self, /)", func(_ *object.Thread, it *T) (object.Value, error) {
		return object.Int(max(remaining(it), 0)), nil
	}).WithDoc("Return an estimate of len(list(it)).")
}

// Reduce declares __reduce__.
func Reduce[T any](reduce func(*object.Thread, *T) (object.Value, error)) *object.Spec {
	return object.Fn1("__reduce__($self, /)", reduce).WithDoc("Return the state for pickling.")
}

// SetState declares __setstate__.
func SetState[T, State any](restore func(*object.Thread, *T, State) error) *object.Spec {
	return object.Fn2("__setstate__($self, state, /)", func(t *object.Thread, it *T, state State) (object.Value, error) {
		return Done(restore(t, it, state))
	}).WithDoc("Set the state for unpickling.")
}

// ReduceIterator declares the __reduce__ of an iterator that a built-in function makes from a
// sequence. where gives that sequence and a state, which may be Nil.
func ReduceIterator[T any](function string, where func(*object.Thread, *T) (seq, state object.Value, err error)) *object.Spec {
	return Reduce(func(t *object.Thread, it *T) (object.Value, error) {
		// The look-up comes first, since it can run code that moves the iterator.
		maker, err := t.OptionalItem(t.CurrentBuiltins(), object.String(function))
		if maker.IsNil() && err == nil {
			err = object.AttributeError.Exception(function)
		}
		if err != nil {
			return object.Nil, err
		}
		seq, state, err := where(t, it)
		switch {
		case err != nil:
			return object.Nil, err
		case state.IsNil():
			return object.TupleOf(maker, object.TupleOf(seq)), nil
		}
		return object.TupleOf(maker, object.TupleOf(seq), state), nil
	})
}

func init() {
	object.ListIterType.Next = func(_ *object.Thread, self object.Value) (object.Value, error) {
		return stepList(object.As[object.SeqIter](self), 1), nil
	}
	object.ReversedListIterType.Next = func(_ *object.Thread, self object.Value) (object.Value, error) {
		return stepList(object.As[object.SeqIter](self), -1), nil
	}
	object.TupleIterType.Next = func(_ *object.Thread, self object.Value) (object.Value, error) {
		it := object.As[object.SeqIter](self)
		if items := itemsOf(it.Seq.Value()); it.Index < len(items) {
			it.Index++
			return items[it.Index-1], nil
		}
		it.Seq = nil
		return object.Nil, nil
	}
	for _, typ := range []*object.Type{object.ListIterType, object.ReversedListIterType, object.TupleIterType} {
		typ.Iter = object.SelfIter
		typ.Define(defineSeqIter)
	}

	Iterator(object.GetItemIterType, nextByIndex)
	object.GetItemIterType.Define(defineGetItemIter)
}

func stepList(it *object.SeqIter, step int) object.Value {
	if l := object.As[object.List](it.Seq.Value()); l != nil && uint(it.Index) < uint(l.Len()) {
		it.Index += step
		return l.At(it.Index - step)
	}
	it.Seq = nil
	return object.Nil
}

func defineSeqIter(d *object.Definition) {
	backwards, function := d.Type == object.ReversedListIterType, "iter"
	if backwards {
		function = "reversed"
	}
	length := func(it *object.SeqIter) int {
		switch {
		case it.Seq == nil:
			return 0
		case d.Type == object.TupleIterType:
			return it.Seq.Value().Tuple().Len()
		}
		return it.Seq.Value().List().Len()
	}
	d.Methods(
		LengthHint(func(it *object.SeqIter) int {
			if backwards && it.Index < length(it) {
				return it.Index + 1
			}
			return length(it) - max(it.Index, 0)
		}),
		ReduceIterator(function, func(_ *object.Thread, it *object.SeqIter) (seq, state object.Value, err error) {
			switch {
			case it.Seq != nil:
				return it.Seq.Value(), object.Int(it.Index), nil
			case d.Type == object.TupleIterType:
				return object.EmptyTuple.Value(), object.Nil, nil
			}
			return object.NewList().Value(), object.Nil, nil
		}),
		SetState(func(_ *object.Thread, it *object.SeqIter, index int) error {
			if it.Index = min(max(index, 0), length(it)); backwards {
				it.Index = min(max(index, -1), length(it)-1)
			}
			return nil
		}),
	)
}

// itemOrEnd returns seq[i], or Nil if that raises an error that ends an iteration.
func itemOrEnd(t *object.Thread, seq object.Value, i int64) (object.Value, error) {
	v, err := t.GetItem(seq, object.Int(i))
	if object.Matches(err, object.IndexError) || object.Matches(err, object.StopIteration) {
		return object.Nil, nil
	}
	return v, err
}

func nextByIndex(t *object.Thread, it *object.GetItemIter) (object.Value, error) {
	if it.Seq.IsNil() {
		return object.Nil, nil
	}
	if it.Index == math.MaxInt64 {
		return object.Nil, object.OverflowError.Exception("iter index too large")
	}
	v, err := itemOrEnd(t, it.Seq, it.Index)
	if !v.IsNil() {
		it.Index++
	} else if err == nil {
		it.Seq = object.Nil
	}
	return v, err
}

func defineGetItemIter(d *object.Definition) {
	d.Methods(
		object.Fn1("__length_hint__($self, /)", func(t *object.Thread, it *object.GetItemIter) (object.Value, error) {
			switch {
			case it.Seq.IsNil():
				return object.Int(0), nil
			case it.Seq.Type().Len == nil:
				return object.NotImplemented, nil
			}
			n, err := t.Len(it.Seq)
			return Count(int(max(int64(n)-it.Index, 0)), err)
		}),
		ReduceIterator("iter", func(_ *object.Thread, it *object.GetItemIter) (seq, state object.Value, err error) {
			if it.Seq.IsNil() {
				return object.EmptyTuple.Value(), object.Nil, nil
			}
			return it.Seq, object.Int(it.Index), nil
		}),
		SetState(func(_ *object.Thread, it *object.GetItemIter, index int64) error {
			it.Index = max(index, 0)
			return nil
		}),
	)
}
