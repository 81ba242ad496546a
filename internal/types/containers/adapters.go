package containers

import (
	"math"
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/alias"
)

type mapIter struct {
	object.Header
	function object.Value
	sources  *object.Tuple
}

type filterIter struct {
	object.Header
	function, source object.Value
}

type reversedIter struct {
	object.Header
	seq   object.Value // Nil at the end
	index int
}

// callIter is what iter makes of a callable and a sentinel.
type callIter struct {
	object.Header
	function, sentinel object.Value // Nil at the end
}

var (
	mapType      = object.NewType[mapIter]("map", object.ObjectType, object.Subclassable)
	filterType   = object.NewType[filterIter]("filter", object.ObjectType, object.Subclassable)
	reversedType = object.NewType[reversedIter]("reversed", object.ObjectType, object.Subclassable)
	callIterType = object.NewType[callIter]("callable_iterator", object.ObjectType, 0)

	nameReversed = object.Name("__reversed__")
)

func init() {
	typ := object.EnumerateType
	typ.Doc = "enumerate(iterable, start=0)\n--\n\nReturn an iterator of (count, item) pairs, counting from start."
	typ.New = object.Fn3("enumerate($type, /, iterable, start=0)", newEnumerate).Call
	Iterator(typ, nextEnumerated)
	typ.Define(func(d *object.Definition) {
		alias.Generic(d)
		d.Methods(Reduce(func(_ *object.Thread, e *object.Enumerate) (object.Value, error) {
			return object.TupleOf(e.Class().Value(), object.TupleOf(e.Source, e.Count)), nil
		}))
	})

	typ = object.ZipType
	typ.Doc = "zip(*iterables, strict=False)\n--\n\nReturn an iterator of tuples that take one item from each iterable, until the shortest ends.\n\n" +
		"With strict, iterables of different lengths raise ValueError."
	typ.Doc = "Yield tuples with an item from each iterable, until one of them ends. With strict, all must end together.\n\n>>> list(zip('ab', range(5)))\n[('a', 0), ('b', 1)]"
	typ.New = object.Fn3("zip($type, /, *iterables, strict=False)", newZip).Call
	Iterator(typ, nextZipped)
	typ.Define(defineZip)

	mapType.Doc = "map(function, iterable, /, *iterables)\n--\n\nReturn an iterator of the function's results for arguments from each iterable, until the shortest ends."
	mapType.New = Positional(mapType, object.Fn2("map($type, /, *args)", newMap))
	Iterator(mapType, nextMapped)
	mapType.Define(func(d *object.Definition) {
		d.Methods(Reduce(func(_ *object.Thread, m *mapIter) (object.Value, error) {
			return object.TupleOf(m.Class().Value(), object.TupleOf(slices.Concat([]object.Value{m.function}, m.sources.Items())...)), nil
		}))
	})

	filterType.Doc = "filter(function, iterable, /)\n--\n\nReturn an iterator of the items for which function(item) is true, or that are true if function is None."
	filterType.New = Positional(filterType, object.Fn3("filter($type, function, iterable, /)", newFilter))
	Iterator(filterType, func(t *object.Thread, f *filterIter) (object.Value, error) {
		return NextWhere(t, f.source, f.function, true)
	})
	filterType.Define(func(d *object.Definition) {
		d.Methods(Reduce(func(_ *object.Thread, f *filterIter) (object.Value, error) {
			return object.TupleOf(f.Class().Value(), object.TupleOf(f.function, f.source)), nil
		}))
	})

	reversedType.Doc = "reversed(sequence, /)\n--\n\nReturn a reverse iterator over the values of the given sequence."
	reversedType.New = Positional(reversedType, object.Fn2("reversed($type, sequence, /)", newReversed))
	Iterator(reversedType, nextReversed)
	reversedType.Define(defineReversed)

	Iterator(callIterType, nextCalled)
	callIterType.Define(func(d *object.Definition) { d.Methods(Reduce(reduceCallIter)) })
}

// Iterators returns a tuple of an iterator for each iterable.
func Iterators(t *object.Thread, iterables []object.Value) (*object.Tuple, error) {
	sources := object.MakeTuple(len(iterables))
	for i, iterable := range iterables {
		var err error
		if sources.Items()[i], err = t.Iter(iterable); err != nil {
			return nil, err
		}
	}
	return sources, nil
}

func newEnumerate(t *object.Thread, class *object.Type, iterable, start object.Value) (_ object.Value, err error) {
	e := object.New[object.Enumerate](class)
	if e.Count, err = t.Index(start); err == nil {
		e.Source, err = t.Iter(iterable)
	}
	return object.Result(e, err)
}

func nextEnumerated(t *object.Thread, e *object.Enumerate) (object.Value, error) {
	item, err := t.Next(e.Source)
	if item.IsNil() {
		return object.Nil, err
	}
	return Enumerated(e, item), nil
}

// Enumerated counts an item of the source.
func Enumerated(e *object.Enumerate, item object.Value) object.Value {
	pair := object.TupleOf(e.Count, item)
	if n, ok := e.Count.Small(); ok && n < math.MaxInt64 {
		e.Count = object.Int(n + 1)
	} else {
		e.Count = advance(e.Count, object.Int(1), object.Int(1))
	}
	return pair
}

func newZip(t *object.Thread, class *object.Type, iterables []object.Value, strict bool) (_ object.Value, err error) {
	z := object.New[object.Zip](class)
	z.Strict = strict
	z.Sources, err = Iterators(t, iterables)
	return object.Result(z, err)
}

func defineZip(d *object.Definition) {
	d.Methods(
		Reduce(func(_ *object.Thread, z *object.Zip) (object.Value, error) {
			if z.Strict {
				return object.TupleOf(z.Class().Value(), z.Sources.Value(), object.True), nil
			}
			return object.TupleOf(z.Class().Value(), z.Sources.Value()), nil
		}),
		SetState(func(_ *object.Thread, z *object.Zip, strict bool) error {
			z.Strict = strict
			return nil
		}),
	)
}

func nextZipped(t *object.Thread, z *object.Zip) (object.Value, error) {
	sources := z.Sources.Items()
	if len(sources) == 0 {
		return object.Nil, nil
	}
	var row *object.Tuple
	for i, source := range sources {
		item, err := t.Next(source)
		if item.IsNil() {
			if err == nil && z.Strict {
				err = CheckZipEnd(t, sources, i)
			}
			return object.Nil, err
		}
		if i == 0 {
			row = object.MakeTuple(len(sources))
		}
		row.Items()[i] = item
	}
	return row.Value(), nil
}

// CheckZipEnd makes sure that all sources of a strict zip end together, given the first that has.
func CheckZipEnd(t *object.Thread, sources []object.Value, ended int) error {
	mismatch := func(i int, how string) error {
		if i == 1 {
			return object.ValueError.Errorf("zip() argument 2 is %s than argument 1", how)
		}
		return object.ValueError.Errorf("zip() argument %d is %s than arguments 1-%d", i+1, how, i)
	}
	if ended > 0 {
		return mismatch(ended, "shorter")
	}
	for i := 1; i < len(sources); i++ {
		if item, err := t.Next(sources[i]); err != nil {
			return err
		} else if !item.IsNil() {
			return mismatch(i, "longer")
		}
	}
	return nil
}

func newMap(t *object.Thread, class *object.Type, args []object.Value) (_ object.Value, err error) {
	if len(args) < 2 {
		return object.Nil, object.TypeError.Exception("map() must have at least two arguments.")
	}
	m := object.New[mapIter](class)
	m.function = args[0]
	m.sources, err = Iterators(t, args[1:])
	return object.Result(m, err)
}

func nextMapped(t *object.Thread, m *mapIter) (object.Value, error) {
	args := make([]object.Value, 0, 4)
	for _, source := range m.sources.Items() {
		item, err := t.Next(source)
		if item.IsNil() {
			return object.Nil, err
		}
		args = append(args, item)
	}
	return t.Call(m.function, args...)
}

func newFilter(t *object.Thread, class *object.Type, function, iterable object.Value) (_ object.Value, err error) {
	f := object.New[filterIter](class)
	f.function = function
	f.source, err = t.Iter(iterable)
	return object.Result(f, err)
}

// Satisfies returns the truth of predicate(item).
func Satisfies(t *object.Thread, predicate, item object.Value) (bool, error) {
	verdict, err := t.Call(predicate, item)
	if err != nil {
		return false, err
	}
	return t.Truth(verdict)
}

// NextWhere returns the next item whose truth, or that of predicate(item), is as wanted.
func NextWhere(t *object.Thread, source, predicate object.Value, wanted bool) (object.Value, error) {
	for {
		item, err := t.Next(source)
		if item.IsNil() {
			return object.Nil, err
		}
		var holds bool
		if predicate.IsNone() {
			holds, err = t.Truth(item)
		} else {
			holds, err = Satisfies(t, predicate, item)
		}
		if err != nil {
			return object.Nil, err
		}
		if holds == wanted {
			return item, nil
		}
	}
}

// IsSequence reports whether v can be subscripted by position.
func IsSequence(v object.Value) bool {
	typ := v.Type()
	return typ.GetItem != nil && v.Kind() != object.KindDict && (typ.Is(object.HeapType) || typ.Len != nil && !typ.Is(object.IsMapping))
}

func newReversed(t *object.Thread, class *object.Type, seq object.Value) (object.Value, error) {
	method := t.Lookup(seq.Type(), nameReversed)
	if !method.Absent() {
		return t.CallBound(method, seq, nil, nil)
	}
	if method.IsNone() || !IsSequence(seq) {
		return object.Nil, object.TypeError.Errorf("'%s' object is not reversible", seq.TypeName())
	}
	n, err := t.Len(seq)
	r := object.New[reversedIter](class)
	r.seq, r.index = seq, n-1
	return object.Result(r, err)
}

func nextReversed(t *object.Thread, r *reversedIter) (v object.Value, err error) {
	if r.index >= 0 && !r.seq.IsNil() {
		v, err = itemOrEnd(t, r.seq, int64(r.index))
	}
	if r.index--; v.IsNil() {
		r.seq, r.index = object.Nil, -1
	}
	return v, err
}

func defineReversed(d *object.Definition) {
	d.Methods(
		object.Fn1("__length_hint__($self, /)", func(t *object.Thread, r *reversedIter) (object.Value, error) {
			if r.seq.IsNil() {
				return object.Int(0), nil
			}
			if n, err := t.Len(r.seq); n <= r.index || err != nil {
				return Count(0, err)
			}
			return object.Int(r.index + 1), nil
		}),
		Reduce(func(_ *object.Thread, r *reversedIter) (object.Value, error) {
			if r.seq.IsNil() {
				return object.TupleOf(r.Class().Value(), object.TupleOf(object.EmptyTuple.Value())), nil
			}
			return object.TupleOf(r.Class().Value(), object.TupleOf(r.seq), object.Int(r.index)), nil
		}),
		SetState(func(t *object.Thread, r *reversedIter, index int) error {
			if r.seq.IsNil() {
				return nil
			}
			n, err := t.Len(r.seq)
			r.index = min(max(index, -1), n-1)
			return err
		}),
	)
}

func nextCalled(t *object.Thread, it *callIter) (object.Value, error) {
	if it.function.IsNil() {
		return object.Nil, nil
	}
	v, err := t.Call(it.function)
	ended := object.Matches(err, object.StopIteration) || err == nil && it.sentinel.IsNil()
	if err == nil && !ended {
		ended, err = t.Equal(it.sentinel, v)
	}
	switch {
	case ended:
		it.function, it.sentinel = object.Nil, object.Nil
		return object.Nil, nil
	case err != nil:
		return object.Nil, err
	}
	return v, nil
}

func reduceCallIter(t *object.Thread, it *callIter) (object.Value, error) {
	maker, err := t.GetItem(t.CurrentBuiltins(), object.String("iter"))
	switch {
	case err != nil:
		return object.Nil, err
	case it.function.IsNil():
		return object.TupleOf(maker, object.TupleOf(object.EmptyTuple.Value())), nil
	}
	return object.TupleOf(maker, object.TupleOf(it.function, it.sentinel)), nil
}
