package containers

import (
	"math"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/stablesort"
)

// Builtins returns the built-in functions that work on containers and iterators.
func Builtins() []*object.Spec {
	return []*object.Spec{
		object.Fn1("all(iterable, /)", func(t *object.Thread, iterable object.Value) (object.Value, error) {
			found, err := anyWithTruth(t, iterable, false)
			return Truth(!found, err)
		}).WithDoc("Return True if bool(x) is True for all values x in the iterable."),
		object.Fn1("any(iterable, /)", func(t *object.Thread, iterable object.Value) (object.Value, error) {
			return Truth(anyWithTruth(t, iterable, true))
		}).WithDoc("Return True if bool(x) is True for any x in the iterable."),
		object.Fn2("iter(object, sentinel=?, /)", iter).
			WithDoc("Return an iterator for an iterable, or one that calls a callable until it returns the sentinel."),
		object.Fn1("len(obj, /)", func(t *object.Thread, v object.Value) (object.Value, error) { return Count(t.Len(v)) }).
			WithDoc("Return the number of items in a container."),
		extremum("max", object.Gt).WithDoc(extremumDoc("max", "biggest")),
		extremum("min", object.Lt).WithDoc(extremumDoc("min", "smallest")),
		object.Fn2("next(iterator, default=?, /)", next).
			WithDoc("Return the next item from the iterator or, if it is exhausted and that is given, default."),
		object.Fn3("sorted(iterable, /, *, key=None, reverse=False)", sorted).
			WithDoc("Return a new list containing all items from the iterable in ascending order."),
	}
}

// anyItem reports whether test holds for any item of an iterable, and stops at the first such.
func anyItem(t *object.Thread, iterable object.Value, test func(object.Value) (bool, error)) (bool, error) {
	it, err := t.Iter(iterable)
	if err != nil {
		return false, err
	}
	for {
		item, err := t.Next(it)
		if item.IsNil() {
			return false, err
		}
		if holds, err := test(item); holds || err != nil {
			return err == nil, err
		}
	}
}

func anyWithTruth(t *object.Thread, iterable object.Value, wanted bool) (bool, error) {
	if iterable.Exact() == object.KindList {
		for l, i := iterable.List(), 0; i < l.Len(); i++ {
			if truth, err := t.Truth(l.At(i)); truth == wanted || err != nil {
				return err == nil, err
			}
		}
		return false, nil
	}
	it, err := t.Iter(iterable)
	for err == nil {
		var item object.Value
		if item, err = t.NextPast(it, nil, object.Bool(!wanted)); item.IsNil() || err != nil {
			break
		}
		var truth bool
		if truth, err = t.Truth(item); truth == wanted && err == nil {
			return true, nil
		}
	}
	return false, err
}

func iter(t *object.Thread, v, sentinel object.Value) (object.Value, error) {
	if sentinel.IsNil() {
		return t.Iter(v)
	}
	if !object.Callable(v) {
		return object.Nil, object.TypeError.Exception("iter(v, w): v must be callable")
	}
	it := object.New[callIter](callIterType)
	it.function, it.sentinel = v, sentinel
	return it.Value(), nil
}

func next(t *object.Thread, it, fallback object.Value) (object.Value, error) {
	slot := it.Type().Next
	if slot == nil {
		return t.Next(it)
	}
	v, err := slot(t, it) // directly, to keep the value of a StopIteration
	switch {
	case !v.IsNil():
		return v, nil
	case !fallback.IsNil() && (err == nil || object.Matches(err, object.StopIteration)):
		return fallback, nil
	case err == nil:
		err = object.NewStopIteration(object.None)
	}
	return object.Nil, err
}

func sorted(t *object.Thread, iterable, key object.Value, descending bool) (object.Value, error) {
	if s := iterable.Str(); iterable.Exact() == object.KindStr && key.IsNone() && !descending && s.IsASCII() && s.Len() <= fewItems {
		return sortedLetters(s.String()).Value(), nil
	}
	l, err := listFrom(t, iterable)
	if err != nil {
		return object.Nil, err
	}
	if key.Absent() && sortBare(l, descending) {
		return l.Value(), nil
	}
	defer t.Unpin(t.Pin(l.Value()))
	return object.Result(l, sortDetached(t, l, key, descending))
}

func extremumDoc(name, superlative string) string {
	return name + "(iterable, *[, default=obj, key=func]) -> value\n" + name + "(arg1, arg2, *args, *[, key=func]) -> value\n\n" +
		"Return the " + superlative + " item of an iterable, or the " + superlative + " of two or more arguments."
}

// NoExtremum is the error of min or max for an empty iterable.
func NoExtremum(name string) error {
	return object.ValueError.Errorf("%s() iterable argument is empty", name)
}

// extremum declares min or max, whose result is the item for which better holds against all before it.
func extremum(name string, better object.CompareOp) *object.Spec {
	spec := object.Fn3(name+"(*args, key=None, default=?)", func(t *object.Thread, args []object.Value, key, fallback object.Value) (object.Value, error) {
		var best, bestKey object.Value
		mark := t.Pin()
		defer t.Unpin(mark)
		consider := func(item object.Value) (err error) {
			itemKey, wins := item, true
			if !key.IsNone() {
				itemKey, err = t.Call(key, item)
			}
			if err == nil && !best.IsNil() {
				wins, err = t.Holds(itemKey, bestKey, better)
			}
			if wins {
				best, bestKey = item, itemKey
				t.Unpin(mark)
				t.Pin(best, bestKey)
			}
			return err
		}
		var err error
		switch {
		case len(args) == 0:
			err = object.TypeError.Errorf("%s expected at least 1 argument, got 0", name)
		case len(args) == 1:
			plain := func() bool { return key.IsNone() && (best.IsNil() || !best.OnHeap() && !best.IsNone()) }
			err = t.EachBatch(args[0], plain, consider, func(run *object.List) error { return t.Each(run.Value(), consider) })
		case !fallback.IsNil():
			err = object.TypeError.Errorf("Cannot specify a default for %s() with multiple positional arguments", name)
		default:
			for i := 0; i < len(args) && err == nil; i++ {
				err = consider(args[i])
			}
		}
		switch {
		case err != nil:
			return object.Nil, err
		case !best.IsNil():
			return best, nil
		case fallback.IsNil():
			return object.Nil, NoExtremum(name)
		}
		return fallback, nil
	})
	general := spec.Call
	spec.Call = func(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
		if kw == nil && len(args) == 2 {
			if wins, ok := object.QuickCompare(args[1], args[0], better); wins {
				return args[1], nil
			} else if ok {
				return args[0], nil
			}
		}
		if kw == nil && len(args) == 1 && args[0].Exact() == object.KindList && args[0].List().Tag() != nil && args[0].List().Len() > 0 {
			return bareExtremum(args[0].List(), better), nil
		}
		return general(t, self, args, kw)
	}
	return spec
}

// bareExtremum returns the first smallest or biggest item of a list that keeps only payloads.
func bareExtremum(l *object.List, better object.CompareOp) object.Value {
	var flip uint64
	if better == object.Gt {
		flip = math.MaxUint64
	}
	floats := l.At(0).Kind() == object.KindFloat
	best, lowest := 0, uint64(math.MaxUint64)
	for i, word := range l.Words() {
		rank := stablesort.IntRank(int64(word))
		if floats {
			rank = stablesort.FloatRank(math.Float64frombits(word))
		}
		if rank ^= flip; rank < lowest {
			best, lowest = i, rank
		}
	}
	return l.At(best)
}
