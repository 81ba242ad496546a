// Package bisect is the module _bisect.
//
// It is part of the engine's insides and is not offered as an API.
package bisect

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/containers"
)

var nameInsert = object.Name("insert")

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	const params = "(a, x, lo=0, hi=None, *, key=None)"
	m.Set("__doc__", object.String("Bisection algorithms, for keeping a list in sorted order."))
	m.Functions(
		object.Fn5("bisect_left"+params, left.bisect).WithDoc("Return the index at which to insert x in the sorted list a, before any equal items."),
		object.Fn5("bisect_right"+params, right.bisect).WithDoc("Return the index at which to insert x in the sorted list a, after any equal items."),
		object.Fn5("insort_left"+params, left.insort).WithDoc("Insert x in the sorted list a, before any equal items."),
		object.Fn5("insort_right"+params, right.insort).WithDoc("Insert x in the sorted list a, after any equal items."),
	)
	return nil
}

// side says where a value goes among the items that equal it.
type side bool

const (
	left  side = false
	right side = true
)

func (s side) bisect(t *object.Thread, a, x object.Value, lo int, hi, key object.Value) (object.Value, error) {
	return containers.Count(s.search(t, a, x, lo, hi, key))
}

func (s side) insort(t *object.Thread, a, x object.Value, lo int, hi, key object.Value) (_ object.Value, err error) {
	sought := x
	if !key.IsNone() {
		if sought, err = t.Call(key, x); err != nil {
			return object.Nil, err
		}
	}
	i, err := s.search(t, a, sought, lo, hi, key)
	switch {
	case err != nil:
	case a.Exact() == object.KindList && a.List().CheckRoom(t) == nil:
		a.List().Insert(min(i, a.List().Len()), x)
	default:
		_, err = t.CallMethod(a, nameInsert, object.Int(i), x)
	}
	return containers.Done(err)
}

func (s side) search(t *object.Thread, a, x object.Value, lo int, end, key object.Value) (_ int, err error) {
	hi := -1
	if !end.IsNone() {
		if end.Type().Index == nil {
			return 0, object.TypeError.Errorf("argument should be integer or None, not '%s'", end.TypeName())
		}
		hi, err = t.AsIndex(end, object.OverflowError)
	}
	switch {
	case err != nil:
	case lo < 0:
		err = object.ValueError.Exception("lo must be non-negative")
	case hi == -1:
		hi, err = t.Len(a)
	}
	if err != nil {
		return 0, err
	}
	if n, ok := x.Small(); ok && key.IsNone() && a.Exact() == object.KindList && a.List().Tag() == x.Head() && hi <= a.List().Len() {
		return s.searchInts(a.List().Words(), n, lo, hi), nil
	}
	for lo < hi {
		middle := lo + (hi-lo)/2
		item, err := itemAt(t, a, middle)
		if err == nil && !key.IsNone() {
			item, err = t.Call(key, item)
		}
		if err != nil {
			return 0, err
		}
		lesser, greater := item, x
		if s == right {
			lesser, greater = x, item
		}
		if less, err := containers.Less(t, lesser, greater); err != nil {
			return 0, err
		} else if less == bool(s) {
			hi = middle
		} else {
			lo = middle + 1
		}
	}
	return lo, nil
}

func itemAt(t *object.Thread, a object.Value, i int) (object.Value, error) {
	switch {
	case a.Exact() == object.KindList && i < a.List().Len():
		return a.List().At(i), nil
	case !containers.IsSequence(a):
		return object.Nil, object.TypeError.Errorf("'%s' object does not support indexing", a.TypeName())
	}
	return t.GetItem(a, object.Int(i))
}

func (s side) searchInts(words []uint64, x int64, lo, hi int) int {
	for lo < hi {
		middle := int(uint(lo+hi) / 2)
		if item := int64(words[middle]); item < x || item == x && s == right {
			lo = middle + 1
		} else {
			hi = middle
		}
	}
	return lo
}
